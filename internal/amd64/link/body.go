package link

import (
	"encoding/binary"
	"errors"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// Header describes a method's code and frame.
type Header struct {
	Align    int32
	TextSize int32 // constants follow the instructions
	// The code ends with JumpTargets words, each an offset in it that becomes an address.
	JumpTargets int32

	FrameSize int32 // from RBP down to RSP
	Outgoing  int32 // the last bytes of that
	Saved     int32 // the set of registers pushed after RBP, lowest first
	// The slots that can hold references are RefSize bytes from RBP-RefDepth up.
	RefDepth, RefSize int32
}

func (h *Header) fields() [8]*int32 {
	return [...]*int32{&h.Align, &h.TextSize, &h.JumpTargets, &h.FrameSize, &h.Outgoing, &h.Saved, &h.RefDepth, &h.RefSize}
}

// Mark describes the code from its offset to that of the next.
type Mark struct {
	Offset int32
	Pos    ir.Pos
	Clause int32
	Flags  MarkFlags

	// The rest is only known at a Precise mark.
	Live     uint16 // the general registers in use
	Position int32  // to compare with those of a Spill
	Outgoing int32  // words of arguments at RSP
}

// MarkFlags qualify a Mark.
type MarkFlags uint8

// The flags of a Mark.
const (
	Precise   MarkFlags = 1 << iota // the code is a call, and what is live during it is known
	Frameless                       // the return address is at RSP, and RBP is the caller's
	Atomic                          // a thread must not stop here unless it asks to
)

// Spill is a slot that holds a live reference at the positions strictly between From and To.
type Spill struct{ Depth, From, To int32 }

// Handler gives the offsets of a clause's code.
type Handler struct{ Filter, Handler int32 }

// Tables is what is needed only to walk a stack.
type Tables struct {
	Handlers []Handler
	Marks    []Mark // ascending; the first is at offset 0
	Spills   []Spill
}

// MarkAt returns the mark that covers an offset.
func (t *Tables) MarkAt(offset int32) *Mark {
	marks := t.Marks
	for len(marks) > 1 {
		if middle := len(marks) / 2; marks[middle].Offset <= offset {
			marks = marks[middle:]
		} else {
			marks = marks[:middle]
		}
	}
	return &marks[0]
}

// Body is the stored form of a method, taken apart.
type Body struct {
	Header
	Code []byte

	relocations, tables []byte
}

// AppendBody encodes a method, as varints but for the code.
func AppendBody(out []byte, h *Header, code []byte, relocations []x64.Relocation, t *Tables) []byte {
	for _, field := range h.fields() {
		out = appendUint(out, *field)
	}
	out = append(appendUint(out, int32(len(code))), code...)

	// The size of the relocations comes first, so that they can be skipped.
	start := len(out)
	out = append(out, 0, 0, 0, 0)
	offset := int32(0)
	for _, r := range relocations {
		out = appendUint(appendUint(out, r.Offset-offset), r.Target)
		offset = r.Offset
	}
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-4))

	out = appendUint(out, int32(len(t.Handlers)))
	for _, h := range t.Handlers {
		out = appendUint(appendUint(out, h.Filter), h.Handler)
	}
	out, offset = appendUint(out, int32(len(t.Marks))), 0
	for i := range t.Marks {
		m := &t.Marks[i]
		out = appendUint(appendUint(appendUint(out, m.Offset-offset), int32(m.Pos)), (m.Clause+1)<<3|int32(m.Flags))
		if offset = m.Offset; m.Flags&Precise != 0 {
			out = appendUint(appendUint(appendUint(out, int32(m.Live)), m.Position), m.Outgoing)
		}
	}
	out = appendUint(out, int32(len(t.Spills)))
	for _, s := range t.Spills {
		out = appendUint(appendUint(appendUint(out, s.Depth), s.From), s.To-s.From)
	}
	return out
}

func appendUint(out []byte, x int32) []byte { return binary.AppendUvarint(out, uint64(uint32(x))) }

// ErrDamaged reports a body that AppendBody did not write.
var ErrDamaged = errors.New("stored machine code is damaged")

// reader gives zeros once its data has run out.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) uint() int32 {
	x, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.bad = true
		return 0
	}
	r.data = r.data[n:]
	return int32(x)
}

// count reads the length of a list, whose items take a byte or more each.
func (r *reader) count() int { return min(int(uint32(r.uint())), len(r.data)) }

func (r *reader) bytes(n uint32) []byte {
	if int(n) > len(r.data) {
		r.bad = true
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// ParseBody takes a stored method apart, without copying it or reading its tables.
func ParseBody(data []byte) (Body, error) {
	var b Body
	r := reader{data: data}
	for _, field := range b.fields() {
		*field = r.uint()
	}
	b.Code = r.bytes(uint32(r.uint()))
	if size := r.bytes(4); size != nil {
		b.relocations = r.bytes(binary.LittleEndian.Uint32(size))
	}
	b.tables = r.data
	if r.bad || b.Align <= 0 || b.Align > x64.CacheLine || uint32(b.JumpTargets) > uint32(len(b.Code)/8) {
		return b, ErrDamaged
	}
	return b, nil
}

// Relocations yields the offset of each relocation, in order, and the number of its target.
func (b *Body) Relocations(yield func(offset, target int) bool) {
	offset := 0
	for r := (reader{data: b.relocations}); len(r.data) > 0 && !r.bad; {
		offset += int(uint32(r.uint()))
		if !yield(offset, int(uint32(r.uint()))) {
			return
		}
	}
}

// Link copies the code to out, which will run at address.
func (b *Body) Link(out []byte, address uintptr, stubs *[NumStubs]uintptr, symbols []uintptr) error {
	copy(out, b.Code)
	for offset, index := range b.Relocations {
		if offset+4 > len(b.Code) || index >= len(stubs)+len(symbols) {
			return ErrDamaged
		}
		var target uintptr
		if index < len(stubs) {
			target = stubs[index]
		} else {
			target = symbols[index-len(stubs)]
		}
		distance := int64(target-address) - int64(offset)
		if distance != int64(int32(distance)) {
			return errors.New("a symbol lies outside the engine's memory")
		}
		x64.Relocate(out[offset:], int32(distance))
	}
	for at := len(b.Code) - 8*int(b.JumpTargets); at < len(b.Code); at += 8 {
		binary.LittleEndian.PutUint64(out[at:], binary.LittleEndian.Uint64(out[at:])+uint64(address))
	}
	return nil
}

// Tables decodes the tables.
func (b *Body) Tables() Tables {
	r := reader{data: b.tables}
	t := Tables{Handlers: make([]Handler, r.count())}
	for i := range t.Handlers {
		t.Handlers[i] = Handler{r.uint(), r.uint()}
	}
	t.Marks = make([]Mark, r.count())
	offset := int32(0)
	for i := range t.Marks {
		m := &t.Marks[i]
		offset += r.uint()
		m.Offset, m.Pos = offset, ir.Pos(r.uint())
		packed := r.uint()
		if m.Clause, m.Flags = packed>>3-1, MarkFlags(packed&7); m.Flags&Precise != 0 {
			m.Live, m.Position, m.Outgoing = uint16(r.uint()), r.uint(), r.uint()
		}
	}
	t.Spills = make([]Spill, r.count())
	for i := range t.Spills {
		s := &t.Spills[i]
		s.Depth, s.From = r.uint(), r.uint()
		s.To = s.From + r.uint()
	}
	return t
}
