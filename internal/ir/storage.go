package ir

// storage is the memory of a Func, kept from one compilation to the next.
type storage struct {
	values slab[Value]
	blocks slab[Block]
	slots  slab[Slot]
	args   []*Value
}

func (s *storage) reset() {
	s.values.used, s.blocks.used, s.slots.used = 0, 0, 0
	s.args = s.args[:0]
}

func (s *storage) arguments(n int) []*Value {
	if len(s.args)+n > cap(s.args) {
		s.args = make([]*Value, 0, max(n, 64, 2*cap(s.args)))
	}
	start := len(s.args)
	s.args = s.args[:start+n]
	return s.args[start : start+n : start+n]
}

const slabChunk = 64

// slab hands out elements that never move. They hold whatever their last user left.
type slab[T any] struct {
	chunks []*[slabChunk]T
	used   uint
}

func (s *slab[T]) next() *T {
	if s.used == uint(len(s.chunks))*slabChunk {
		s.chunks = append(s.chunks, new([slabChunk]T))
	}
	element := &s.chunks[s.used/slabChunk][s.used%slabChunk]
	s.used++
	return element
}
