package disasm

import (
	"io"
	"runtime"
	"slices"
	"sync"
)

const (
	// stepsPerChunk makes a chunk of about 150 kB, which stays in the cache until it is written.
	stepsPerChunk = 128
	// maxWorkers is about where the one writer becomes the limit.
	maxWorkers = 8
	// flushSize is the most text that a worker holds before it waits for its turn.
	flushSize = 1 << 20
	// maxProblems keeps a file of rubbish from filling memory with complaints.
	maxProblems = 10_000
)

// A sequencer lets workers print chunks in any order and writes them in the
// right one. A worker does not wait for its turn: it leaves its chunk for
// whoever finishes the one before, and goes on with another printer.
type sequencer struct {
	w      io.Writer
	chunks [][]step
	idle   chan *printer // bounds the text that waits

	mu       sync.Mutex
	advanced sync.Cond
	taken    int        // chunks handed out
	turn     int        // the chunk that may write
	waiting  []*printer // by chunk, finished before their turn
	failed   bool

	// Only the worker whose turn it is touches these.
	written  int
	err      error
	problems []Problem
}

func (m *module) render(w io.Writer, steps []step) ([]Problem, error) {
	chunks := slices.Collect(slices.Chunk(steps, stepsPerChunk))
	count := min(runtime.GOMAXPROCS(0), maxWorkers, len(chunks))
	s := &sequencer{w: w, chunks: chunks, idle: make(chan *printer, 2*count+1), waiting: make([]*printer, len(chunks)+1)}
	s.advanced.L = &s.mu
	for range cap(s.idle) {
		s.idle <- &printer{module: m}
	}
	var workers sync.WaitGroup
	for range count - 1 {
		workers.Go(s.work)
	}
	s.work()
	workers.Wait()
	return s.problems, s.err
}

func (s *sequencer) work() {
	for {
		p := <-s.idle // before taking a chunk, so that the earliest always has a printer
		s.mu.Lock()
		chunk, done := s.taken, s.taken >= len(s.chunks) || s.failed
		s.taken++
		s.mu.Unlock()
		if done {
			s.idle <- p
			return
		}
		if p.out == nil && len(s.chunks) > 1 {
			p.out = make([]byte, 0, flushSize+flushSize/4)
		}
		p.spill = func() {
			s.awaitTurn(chunk)
			s.write(p)
		}
		for _, step := range s.chunks[chunk] {
			p.step(step)
			p.spillIfFull()
		}
		s.finish(chunk, p)
	}
}

func (s *sequencer) awaitTurn(chunk int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.turn != chunk {
		s.advanced.Wait()
	}
}

// finish writes a chunk and those waiting after it, or leaves it to wait.
func (s *sequencer) finish(chunk int, p *printer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn != chunk {
		s.waiting[chunk] = p
		return
	}
	for ; p != nil; p = s.waiting[s.turn] {
		s.mu.Unlock()
		s.write(p)
		s.idle <- p
		s.mu.Lock()
		s.turn++
		s.failed = s.err != nil
	}
	s.advanced.Broadcast()
}

func (s *sequencer) write(p *printer) {
	if s.written += len(p.out); s.written > p.maxText && s.err == nil {
		s.err = errTooLong
	}
	if s.err == nil {
		_, s.err = s.w.Write(p.out)
	}
	for _, problem := range p.problems {
		if len(s.problems) < maxProblems || problem.Damage && !s.problems[len(s.problems)-1].Damage {
			s.problems = append(s.problems, problem)
		}
	}
	p.out, p.problems, p.spent = p.out[:0], p.problems[:0], s.written
}
