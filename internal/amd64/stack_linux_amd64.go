package amd64

import (
	"iter"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
)

// unwinding is a method's tables, decoded when its frame is first walked.
type unwinding struct {
	link.Header
	link.Tables
}

func (m *method) tables() *unwinding {
	u := m.unwinding.Load()
	if u == nil {
		body, _ := link.ParseBody(m.Body) // Install has checked it
		u = &unwinding{body.Header, body.Tables()}
		m.unwinding.Store(u)
	}
	return u
}

// locate returns the method and the mark that cover an address.
func (t *thread) locate(address uintptr) (*method, *link.Mark) {
	m := t.engine.methodAt(address)
	if m == nil {
		return nil, nil
	}
	return m, m.tables().MarkAt(int32(address - m.Entry))
}

// cursor walks the frames of one activation, innermost first.
type cursor struct {
	thread     *thread
	activation *activation
	pc, sp, bp uintptr
	// method is nil for a frame that only holds the arguments of a tail call.
	method *method
	mark   *link.Mark
}

// context returns where the activation at a level left off.
func (t *thread) context(level int) *link.Context {
	if level == t.depth-1 {
		return &t.state.Context
	}
	return &t.activations[level].suspended
}

// walk returns a cursor at the innermost frame of an activation, and whether there is one.
func (t *thread) walk(level int) (cursor, bool) {
	context := t.context(level)
	c := cursor{thread: t, activation: t.activations[level], pc: context.PC, sp: context.Regs[x64.RSP], bp: context.Regs[x64.RBP]}
	if context.Request == link.Interrupted {
		c.pc++
	}
	return c, c.identify()
}

func (c *cursor) identify() bool {
	c.method, c.mark = c.thread.locate(c.pc - 1)
	return c.method != nil || c.pc == c.thread.engine.stubs[link.TailReturn]
}

func (c *cursor) frameless() bool { return c.method != nil && c.mark.Flags&link.Frameless != 0 }

// inFilter reports whether the frame is that of a method whose filter is running.
func (c *cursor) inFilter() bool {
	return c.activation.filter && c.bp > c.activation.base
}

// next moves to the caller, and reports whether there is one in this activation.
func (c *cursor) next() bool {
	switch {
	case c.frameless():
		c.pc, c.sp = *abi.At[uintptr](c.sp), c.sp+abi.WordSize
	case c.inFilter():
		return false
	default:
		links := abi.Slice[uintptr](c.bp, 2)
		c.pc, c.sp, c.bp = links[1], c.bp+2*abi.WordSize, links[0]
	}
	return c.identify()
}

func (t *thread) Frames() iter.Seq[engine.Frame] {
	return func(yield func(engine.Frame) bool) {
		for level := t.depth - 1; level >= 0; level-- {
			for c, ok := t.walk(level); ok; ok = c.next() {
				if c.method == nil {
					continue
				}
				frame := engine.Frame{Code: &c.method.Code, Pos: c.mark.Pos, Clause: c.mark.Clause, Base: c.bp}
				if c.frameless() {
					frame.Base = c.sp - abi.WordSize
				}
				if !yield(frame) {
					return
				}
			}
			if !yield(engine.Frame{Clause: -1, Base: t.activations[level].base}) {
				return
			}
		}
	}
}

// scanner visits what may hold references in one activation.
type scanner struct {
	cursor
	visit func(words []uintptr)
	// regs says where the value that each register had in the current frame is now.
	regs [16]*uintptr
}

func (t *thread) ScanStack(visit func(words []uintptr)) {
	for level := t.depth - 1; level >= 0; level-- {
		context := t.context(level)
		s := scanner{visit: visit}
		var ok bool
		s.cursor, ok = t.walk(level)
		for r := range s.regs {
			s.regs[r] = &context.Regs[r]
		}
		if s.activation.overflowed {
			// The innermost frame may be half built.
			visit(context.Regs[:])
			s.scan(max(s.sp, s.activation.limit), s.activation.base)
			continue
		}
		exact := true
		switch context.Request {
		case link.Prepare, link.ResolveSlot:
			s.scanRegs(link.ArgumentRegs)
		case link.Interrupted, link.Faulted:
			exact = false
			t.scanEverySaved(level, visit)
		}
		for ; ok; ok = s.next() {
			s.scanFrame(exact)
			exact = true
		}
		if s.method == nil {
			s.scan(s.sp, s.activation.base) // the arguments from Go
		}
	}
}

// scanEverySaved visits all that a thread may have been working on when a signal came.
func (t *thread) scanEverySaved(level int, visit func(words []uintptr)) {
	context, scratch := t.context(level), &t.activations[level].scratch
	if level == t.depth-1 {
		scratch = &t.state.Scratch
	}
	visit(context.Regs[:])
	visit(unsafe.Slice(&context.Vectors[0][0], len(context.Vectors)*len(context.Vectors[0])))
	visit(unsafe.Slice((*uintptr)(unsafe.Pointer(scratch)), len(scratch)))
}

func (s *scanner) scan(from, to uintptr) {
	if from < to {
		s.visit(abi.Slice[uintptr](from, int(to-from)/abi.WordSize))
	}
}

func (s *scanner) scanRegs(regs regalloc.Set) {
	for ; regs != 0; regs = regs.Rest() {
		s.visit(unsafe.Slice(s.regs[regs.First()], 1))
	}
}

// scanFrame skips what is stale only if the frame stopped exactly at a call.
func (s *scanner) scanFrame(exact bool) {
	if s.method == nil {
		s.scan(s.sp, s.bp)
		return
	}
	u := s.method.tables()
	if exact = exact && s.mark.Flags&link.Precise != 0; exact {
		s.scanRegs(regalloc.Set(s.mark.Live))
	} else {
		s.scanRegs(link.SavedRegs)
	}
	if s.frameless() {
		return
	}
	if exact {
		s.scan(s.sp, s.sp+uintptr(s.mark.Outgoing)*abi.WordSize)
		refs := s.bp - uintptr(u.RefDepth)
		s.scan(refs, refs+uintptr(u.RefSize))
		for _, spill := range u.Spills {
			if spill.From < s.mark.Position && s.mark.Position < spill.To {
				s.visit(abi.Slice[uintptr](s.bp-uintptr(spill.Depth), 1))
			}
		}
	} else {
		s.scan(s.sp, s.sp+uintptr(u.Outgoing))
		s.scan(s.bp-uintptr(u.FrameSize), s.bp)
	}
	saved := s.bp
	for set := regalloc.Set(u.Saved); set != 0; set = set.Rest() {
		saved -= abi.WordSize
		s.regs[set.First()] = abi.At[uintptr](saved)
	}
}
