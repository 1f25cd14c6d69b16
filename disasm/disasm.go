// Package disasm prints an assembly as ILAsm text that assembles back to the
// same assembly. It needs none of the assemblies that the file refers to.
//
// [Write] prints a whole module or a selection of it, [Names] prints single
// types, members and instructions, and [Diff] compares two modules.
package disasm

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Options adjusts the text. The zero value gives all of a module and nothing else.
type Options struct {
	// PDB supplies the names of locals and .line directives.
	PDB *metadata.PDB
	// NoLines takes only the names of locals from PDB.
	NoLines bool
	// Source, if set, returns the text of a Document row of PDB, or nil. Its
	// lines are shown above their code. It may be called concurrently.
	Source func(document uint32) []byte

	// SaveResource stores a resource beside the text and returns the file name
	// that it chose. The name it is given comes from the assembly and is not
	// safe as a path. If it is nil, leaving a resource out is a warning.
	SaveResource func(name string, data []byte) (file string, err error)

	// Only selects types and members, in place of the whole module. A pattern is
	// TYPE or TYPE::MEMBER, in which * and ? are wildcards. TYPE may leave out
	// the namespace, enclosing types and `N. MEMBER may end in a signature, as in
	// Max(int32(int32,int32)).
	Only []string
	// Access selects types and members by accessibility. 0 selects all.
	Access Access

	Bytes   bool // show the bytes of each instruction
	Tokens  bool // show metadata tokens
	Headers bool // show the PE, CLI and metadata headers
	Tables  bool // show every row of every table

	VerbalAttributes bool // spell out attribute arguments where the syntax allows
	RawClauses       bool // give exception clauses by label, not as blocks
	QuoteAllNames    bool
	TypeList         bool // list the types in their order first, with .typelist
	Forward          bool // declare the types before defining them

	NoCode       bool // leave out method bodies
	NoAttributes bool // leave out custom attributes
}

// A Problem is something that the text does not carry faithfully. It is marked there too.
type Problem struct {
	Damage  bool           // the file is at fault; otherwise ILAsm cannot say the thing
	Token   metadata.Token // of the type or member, or 0
	Message string
}

func (p Problem) String() string {
	if p.Token == 0 {
		return p.Message
	}
	return p.Token.Table().String() + " " + p.Token.String() + ": " + p.Message
}

// ErrNoMatch is wrapped by the error for a pattern that selects nothing.
var ErrNoMatch = errors.New("no type or member matches")

// Write prints f to w, in whole lines and using several cores. A damaged file
// is printed as far as it can be read, and is no error: check the problems.
func Write(w io.Writer, f *metadata.File, options Options) ([]Problem, error) {
	m := newModule(f, options)
	steps, err := m.plan()
	if err != nil {
		return nil, err
	}
	m.index()
	if err := m.saveResources(); err != nil {
		return nil, err
	}
	return m.render(w, chunks(steps))
}

const (
	// stepsPerChunk makes a chunk of about 200 kB, which stays in the cache until it is written.
	stepsPerChunk = 128
	// maxWorkers is about where the one writer becomes the limit.
	maxWorkers = 8
	// flushSize is the most text that a worker holds before it waits for its turn.
	flushSize = 1 << 20
	// maxProblems keeps a file of rubbish from filling memory with complaints.
	maxProblems = 10_000
)

func chunks(steps []step) [][]step {
	var all [][]step
	for len(steps) > stepsPerChunk {
		all, steps = append(all, steps[:stepsPerChunk]), steps[stepsPerChunk:]
	}
	return append(all, steps)
}

// A sequencer lets workers print chunks in any order and write them in the right one.
type sequencer struct {
	w        io.Writer
	turns    []chan struct{} // turns[i] is closed when chunk i may write
	failed   atomic.Bool
	err      error
	problems []Problem
}

func (s *sequencer) flush(chunk int, p *printer) {
	<-s.turns[chunk]
	if s.err == nil {
		_, s.err = s.w.Write(p.out)
		s.failed.Store(s.err != nil)
	}
	for _, problem := range p.problems {
		if len(s.problems) < maxProblems || problem.Damage && !s.problems[len(s.problems)-1].Damage {
			s.problems = append(s.problems, problem)
		}
	}
	p.out, p.problems = p.out[:0], p.problems[:0]
}

func (m *module) render(w io.Writer, chunks [][]step) ([]Problem, error) {
	s := &sequencer{w: w, turns: make([]chan struct{}, len(chunks)+1)}
	for i := range s.turns {
		s.turns[i] = make(chan struct{})
	}
	close(s.turns[0])
	var next atomic.Int64
	work := func() {
		p := &printer{module: m}
		if len(chunks) > 1 {
			p.out = make([]byte, 0, flushSize+flushSize/4)
		}
		for chunk := int(next.Add(1) - 1); chunk < len(chunks); chunk = int(next.Add(1) - 1) {
			p.spill = func() { s.flush(chunk, p) }
			for _, step := range chunks[chunk] {
				if !s.failed.Load() {
					p.step(step)
					p.spillIfFull()
				}
			}
			p.spill()
			close(s.turns[chunk+1])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(chunks)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return s.problems, s.err
}
