package vm

import (
	"unsafe"

	"github.com/cil/cil/internal/abi"
)

// The collector cannot see Go's stack, so whatever Go code holds is also in its
// thread's scope, which is scanned conservatively and released like a stack.
type scope struct {
	pins    []uintptr
	scratch []uint64   // the chunk in use
	full    [][]uint64 // earlier chunks
	calls   []*Call    // reused by natives; the first depth are running
	depth   int
}

type mark struct{ pins, scratch, full, depth int32 }

const scratchChunkWords = 512

func (s *scope) mark() mark {
	return mark{int32(len(s.pins)), int32(len(s.scratch)), int32(len(s.full)), int32(s.depth)}
}

func (s *scope) release(m mark) {
	if int(m.full) != len(s.full) {
		if m.scratch != 0 { // Otherwise keep the newer, larger chunk.
			s.scratch = s.full[m.full]
		}
		clear(s.full[m.full:])
		s.full = s.full[:m.full]
	}
	s.pins, s.scratch, s.depth = s.pins[:m.pins], s.scratch[:m.scratch], int(m.depth)
}

// words returns n zeroed words.
func (s *scope) words(n int) []uint64 {
	start := len(s.scratch)
	if start+n > cap(s.scratch) {
		s.full = append(s.full, s.scratch)
		s.scratch, start = make([]uint64, 0, max(n, scratchChunkWords)), 0
	}
	s.scratch = s.scratch[:start+n]
	words := s.scratch[start:]
	clear(words)
	return words
}

func (s *scope) scan(visit func(words []uintptr)) {
	visitWords := func(words []uint64) {
		visit(unsafe.Slice((*uintptr)(unsafe.Pointer(unsafe.SliceData(words))), len(words)))
	}
	visit(s.pins)
	visitWords(s.scratch)
	for _, chunk := range s.full {
		visitWords(chunk)
	}
}

// Pin keeps an object alive and in place until the native returns. Every reference that a Thread returns is pinned already.
func (t *Thread) Pin(r Ref) Ref {
	t.pins = append(t.pins, uintptr(r))
	return r
}

// Scope runs f, and then releases what it pinned and its scratch memory.
func (t *Thread) Scope(f func()) {
	m := t.mark()
	f()
	t.release(m)
}

// Scratch returns zeroed memory, aligned to 16, that lasts until the native returns and pins what it refers to.
func (t *Thread) Scratch(size int) uintptr {
	words := t.words(size/abi.WordSize + 2)
	return (abi.AddressOf(&words[0]) + 15) &^ 15
}
