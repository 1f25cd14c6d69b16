package x64

import "encoding/binary"

// Assembler collects instructions. Branches and padding take no room in code:
// they are gaps, which Layout sizes once every label is known.
type Assembler struct {
	// AVX selects the VEX encodings of vector instructions.
	AVX bool

	code       []byte
	gaps       []gap
	labels     []Point
	references []reference
	shifts     []int32 // shifts[i] is the total size of the first i gaps
}

// Label names a place in the code. The zero Label is never handed out.
type Label int32

// Point is a place in the code, before Layout has fixed its offset.
type Point struct{ at, gaps int32 }

type gap struct {
	at    int32
	label Label // of a branch, its target; of padding, the end of the loop or zero
	cond  Cond
	size  uint8
	align uint8
}

type reference struct {
	field  Point
	target Operand
}

// Relocation is a 32-bit field to which the distance from it to an External must be added.
type Relocation struct{ Offset, Target int32 }

const (
	shortBranch = 2
	longJump    = 5
	longBranch  = 6

	// CacheLine is the unit in which the processor fetches instructions.
	CacheLine = 64
)

// Reset empties the assembler and keeps its memory.
func (a *Assembler) Reset() {
	a.code, a.gaps, a.references = a.code[:0], a.gaps[:0], a.references[:0]
	a.labels = append(a.labels[:0], Point{})
}

// Here returns the place of the next instruction.
func (a *Assembler) Here() Point { return Point{int32(len(a.code)), int32(len(a.gaps))} }

// NewLabel makes a label, to be bound later.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, Point{})
	return Label(len(a.labels) - 1)
}

// Bind puts a label at the next instruction.
func (a *Assembler) Bind(l Label) { a.labels[l] = a.Here() }

// Mark returns a new label at the next instruction.
func (a *Assembler) Mark() Label {
	a.labels = append(a.labels, a.Here())
	return Label(len(a.labels) - 1)
}

// Jump goes to a label.
func (a *Assembler) Jump(to Label) {
	a.gaps = append(a.gaps, gap{at: int32(len(a.code)), label: to, cond: always, size: longJump})
}

// Branch goes to a label if the condition holds.
func (a *Assembler) Branch(c Cond, to Label) {
	switch c {
	case OrderedEqual:
		unordered := a.Skip(Parity)
		a.Branch(Equal, to)
		a.Bind(unordered)
	case UnorderedOrNotEqual:
		a.Branch(NotEqual, to)
		a.Branch(Parity, to)
	default:
		a.gaps = append(a.gaps, gap{at: int32(len(a.code)), label: to, cond: c, size: longBranch})
	}
}

// Skip branches to a new label, which the caller binds.
func (a *Assembler) Skip(c Cond) Label {
	l := a.NewLabel()
	a.Branch(c, l)
	return l
}

// Align pads to a multiple of n bytes, at most CacheLine.
func (a *Assembler) Align(n int) {
	a.gaps = append(a.gaps, gap{at: int32(len(a.code)), cond: padding, size: uint8(n - 1), align: uint8(n)})
}

// AlignLoop pads to a cache line if the code from here to end then spans fewer of them.
func (a *Assembler) AlignLoop(end Label) {
	a.Align(CacheLine)
	a.gaps[len(a.gaps)-1].label = end
}

// Layout sizes the gaps and returns the size of the code.
//
// Every gap starts at its greatest size and can only shrink, so a branch that
// is found to be short stays within reach.
func (a *Assembler) Layout() int {
	a.sumGaps()
	for range 2 {
		if !a.shorten() {
			break
		}
		a.sumGaps()
	}
	total := int32(0)
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.cond == padding {
			g.size = a.padding(i, g.at+total)
		}
		a.shifts[i] = total
		total += int32(g.size)
	}
	a.shifts[len(a.gaps)] = total
	return len(a.code) + int(total)
}

func (a *Assembler) sumGaps() {
	total := int32(0)
	a.shifts = append(a.shifts[:0], 0)
	for i := range a.gaps {
		total += int32(a.gaps[i].size)
		a.shifts = append(a.shifts, total)
	}
}

// shorten reports whether another round may find more short branches.
func (a *Assembler) shorten() bool {
	changed, nearly := false, false
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.cond == padding || g.size == shortBranch {
			continue
		}
		distance := a.LabelOffset(g.label) - (g.at + a.shifts[i+1])
		if distance == int32(int8(distance)) {
			g.size, changed = shortBranch, true
		} else if distance > -256 && distance < 256 {
			nearly = true
		}
	}
	if changed && !nearly {
		a.sumGaps()
	}
	return changed && nearly
}

// padding returns the size of gap i, which starts at offset.
func (a *Assembler) padding(i int, offset int32) uint8 {
	g := &a.gaps[i]
	pad := -offset & int32(g.align-1)
	if g.label != 0 {
		const longestAligned, mostPadding = 2 * CacheLine, 30 // padding runs each time the loop is entered
		size := a.LabelOffset(g.label) - (g.at + a.shifts[i+1])
		if size > longestAligned || pad > mostPadding || (size-1)%CacheLine < pad {
			return 0
		}
	}
	return uint8(pad)
}

// Offset returns where a point lies, after Layout.
func (a *Assembler) Offset(p Point) int32 { return p.at + a.shifts[p.gaps] }

// LabelOffset returns where a label lies, after Layout.
func (a *Assembler) LabelOffset(l Label) int32 { return a.Offset(a.labels[l]) }

// Finish appends the code, after Layout, to out and its relocations to relocations.
func (a *Assembler) Finish(out []byte, relocations []Relocation) ([]byte, []Relocation) {
	start, copied := len(out), int32(0)
	for i := range a.gaps {
		g := &a.gaps[i]
		out = append(out, a.code[copied:g.at]...)
		copied = g.at
		if g.cond == padding {
			out = appendNops(out, int(g.size))
		} else {
			out = appendBranch(out, g, a.LabelOffset(g.label)-(g.at+a.shifts[i+1]))
		}
	}
	out = append(out, a.code[copied:]...)
	for _, r := range a.references {
		offset := a.Offset(r.field)
		if r.target&kindMask == external {
			relocations = append(relocations, Relocation{offset, r.target.target()})
			continue
		}
		Relocate(out[start+int(offset):], a.LabelOffset(Label(r.target.target()))-offset)
	}
	return out, relocations
}

// Relocate adds to a field the distance from it to its target.
func Relocate(field []byte, distance int32) {
	binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+uint32(distance))
}

func appendBranch(out []byte, g *gap, distance int32) []byte {
	switch {
	case g.size == shortBranch && g.cond == always:
		return append(out, 0xEB, byte(distance))
	case g.size == shortBranch:
		return append(out, 0x70|byte(g.cond), byte(distance))
	case g.cond == always:
		out = append(out, 0xE9)
	default:
		out = append(out, 0x0F, 0x80|byte(g.cond))
	}
	return binary.LittleEndian.AppendUint32(out, uint32(distance))
}

var nops = [...]string{
	"",
	"\x90",
	"\x66\x90",
	"\x0F\x1F\x00",
	"\x0F\x1F\x40\x00",
	"\x0F\x1F\x44\x00\x00",
	"\x66\x0F\x1F\x44\x00\x00",
	"\x0F\x1F\x80\x00\x00\x00\x00",
	"\x0F\x1F\x84\x00\x00\x00\x00\x00",
	"\x66\x0F\x1F\x84\x00\x00\x00\x00\x00",
	"\x66\x2E\x0F\x1F\x84\x00\x00\x00\x00\x00",
}

func appendNops(out []byte, n int) []byte {
	for n > 0 {
		size := min(n, len(nops)-1)
		out = append(out, nops[size]...)
		n -= size
	}
	return out
}
