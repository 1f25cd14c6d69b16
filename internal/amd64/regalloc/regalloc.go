// Package regalloc gives registers to SSA values.
//
// It scans the blocks once, in layout order, and knows at each instruction which
// value each register holds. A block starts from the state of its likeliest
// predecessor, and moves on the other edges are added afterwards, so cold paths
// pay for their own calls. A live value that is in no register is in its home: a
// spill slot or, for a constant, the instruction that makes it.
//
// Block weights decide where the remaining cost falls:
//   - the head of a loop loads the values that the loop uses most (enter.go);
//   - a value evicted before a loop has used it leaves at the loop's entry (evict.go);
//   - a spilled value is stored once where it is defined, unless storing it at
//     each eviction is cheaper (slots.go).
//
// Each block must follow its dominator, and no edge may be critical.
package regalloc

import "math/bits"

// Reg is a register: general below 16, vector from there.
type Reg = uint8

const (
	numRegs = 32

	// NoReg leaves the choice of register open. After Run it means the value's home.
	NoReg Reg = 0xFF
)

// Set is a set of registers.
type Set uint32

// Of returns the set that holds only r, or nothing for NoReg.
func Of(r Reg) Set { return 1 << r }

// Has reports whether r is in s.
func (s Set) Has(r Reg) bool { return s&Of(r) != 0 }

// First returns the lowest register of a set that is not empty.
func (s Set) First() Reg { return Reg(bits.TrailingZeros32(uint32(s))) }

// Last returns the highest register of a set that is not empty.
func (s Set) Last() Reg { return Reg(bits.Len32(uint32(s)) - 1) }

// Rest returns s without its lowest register.
func (s Set) Rest() Set { return s & (s - 1) }

// Len returns the number of registers.
func (s Set) Len() int { return bits.OnesCount32(uint32(s)) }

// Machine describes the registers that can be given out.
type Machine struct {
	General, Vector Set
	Saved           Set // kept by calls, at the price of saving them on entry
}

// Value is a virtual register. Zero is none.
type Value int32

// Role says how an instruction treats an operand.
type Role uint8

// An operand is a Use, Temp, Def or Phi. The other flags qualify a Use.
const (
	Use    Role = 1 << iota
	Temp        // differs from every other operand
	Def         // may share a register with a Use that is not Late
	Phi         // defined by the label of a block
	Late        // read after a Def has been written
	Memory      // may stay in its home
	Tie         // the instruction is cheaper if the Def takes its register
	onEdge      // the argument of a Phi
)

// Operand is a value as one instruction sees it.
type Operand struct {
	Value Value
	Role  Role
	// Reg is what the instruction demands, which it must also clobber; Run fills in the rest.
	Reg Reg
}

// ReadsHome reports, after Run, whether the instruction finds the value in memory.
func (op Operand) ReadsHome() bool { return op.Reg == NoReg && op.Role&onEdge == 0 }

// Inst is an instruction. Its index is its position.
type Inst struct {
	Operands int32 // the index of the first; they end where the next instruction's begin
	Clobbers Set
	Live     Set // after Run: the registers that hold something while it runs
	call     bool
}

// Block is a label, which defines the phis, and the instructions up to a terminator.
type Block struct {
	Start, End int32
	Weight     float32
	// Head runs after the label, and Tail just before the terminator, whose operands it keeps.
	Head, Tail []Move

	preds, predsEnd   int32
	numSuccs, succSum int32 // of their indexes, which gives either of two from the other
	loop              int32 // the innermost, or -1
	inLoop            int32 // a stamp of the search for loops
	liveIn, liveOut   Value // stamps of the liveness search
}

// Info is what the allocator knows of a value.
type Info struct {
	Size     uint8 // of its spill slot
	Constant bool
	Spilled  bool // after Run: it has a slot
	// StoreAtDef asks, after Run, for a store to the slot straight after the definition.
	StoreAtDef bool
	Slot       int32

	vector  bool
	isPhi   bool
	reg     Reg // where it is now
	wish    Reg // where it, and whatever flows into it, should be
	shelter Reg // where it last went to outlive a call

	def, block          int32
	uses, usesEnd, next int32 // in Allocator.uses
	spans, spansEnd     int32 // in Allocator.spans
	cursor              int32 // the first span that does not lie behind the scan
	touched             int32 // the last position at which its register was read or written
	until               int32 // a constant stays in its register up to here
	stamp               int32
	target              Value // the phi or two-address result that it turns into
	web                 Value // union-find over phis and their arguments
	crossing            float32
	spillCost           float32
}

// Allocator holds one function at a time, and keeps its memory for the next.
type Allocator struct {
	Blocks   []Block
	Insts    []Inst
	Operands []Operand
	Values   []Info

	// The results of Run.
	Moves     []Move  // in order, each before the instruction At
	Slots     []uint8 // their sizes
	UsedSaved Set

	// ShareSlots lets values that are never live together use one slot.
	ShareSlots bool

	machine  Machine
	preds    []int32
	tied     Value
	calls    []float64 // calls[i] is the weight of the calls before position i
	uses     []use
	unsorted []unsortedUse
	spans    []Span
	loops    []loop
	work     []int32

	scan
	resolver
	slotter
}

// Reset starts a function.
func (a *Allocator) Reset(m Machine) {
	a.machine = m
	a.Blocks, a.Insts, a.Operands, a.preds = a.Blocks[:0], a.Insts[:0], a.Operands[:0], a.preds[:0]
	a.unsorted, a.calls = a.unsorted[:0], append(a.calls[:0], 0)
	a.Values = append(a.Values[:0], Info{reg: NoReg, wish: NoReg})
	a.Moves, a.Slots, a.UsedSaved = a.Moves[:0], a.Slots[:0], 0
}

// NewValue adds a value. A constant has no definition and no slot.
func (a *Allocator) NewValue(size int, vector, constant bool) Value {
	a.Values = append(a.Values, Info{Size: uint8(size), vector: vector, Constant: constant, reg: NoReg, wish: NoReg, shelter: NoReg})
	return Value(len(a.Values) - 1)
}

// StartBlock adds a block and its label.
func (a *Allocator) StartBlock(weight float32) {
	n := int32(len(a.preds))
	a.Blocks = append(a.Blocks, Block{Start: int32(len(a.Insts)), Weight: weight, preds: n, predsEnd: n})
	a.StartInst()
}

// AddPred gives the current block a predecessor, by index.
func (a *Allocator) AddPred(block int32) {
	a.preds = append(a.preds, block)
	a.Blocks[len(a.Blocks)-1].predsEnd++
}

// StartInst adds an instruction.
func (a *Allocator) StartInst() {
	a.Insts = append(a.Insts, Inst{Operands: int32(len(a.Operands))})
	a.calls, a.tied = append(a.calls, a.calls[len(a.calls)-1]), 0
}

// Clobber says that the current instruction destroys registers.
func (a *Allocator) Clobber(regs Set) { a.Insts[len(a.Insts)-1].Clobbers |= regs }

// Call says that the current instruction destroys every register that is not Saved.
func (a *Allocator) Call() {
	a.Clobber((a.machine.General | a.machine.Vector) &^ a.machine.Saved)
	a.Insts[len(a.Insts)-1].call = true
	a.calls[len(a.Insts)] += float64(a.Blocks[len(a.Blocks)-1].Weight)
}

// Add gives the current instruction an operand. A Temp's value only names its class.
func (a *Allocator) Add(v Value, role Role, reg Reg) {
	a.Operands = append(a.Operands, Operand{v, role, reg})
	info := &a.Values[v]
	switch {
	case role&Use != 0:
		info.usesEnd++
		a.unsorted = append(a.unsorted, unsortedUse{use{int32(len(a.Insts) - 1), int32(len(a.Blocks) - 1)}, v})
		if info.wish == NoReg {
			info.wish = reg
		}
		if role&Tie != 0 && a.tied == 0 {
			a.tied = v
		}
	case role&(Def|Phi) != 0:
		info.def, info.block = int32(len(a.Insts)-1), int32(len(a.Blocks)-1)
		info.isPhi = role == Phi
		if source := &a.Values[a.tied]; a.tied != 0 && source.block == info.block && !source.isPhi && source.vector == info.vector {
			source.target = v
		}
	}
}

// AddPhiArg gives the current instruction, a jump, the argument of its successor's next phi.
func (a *Allocator) AddPhiArg(v, phi Value) {
	a.Add(v, Use|onEdge, NoReg)
	info := &a.Values[v]
	if info.Constant {
		return
	}
	if info.target == 0 || a.Blocks[len(a.Blocks)-1].Weight*2 >= a.Blocks[info.block].Weight {
		info.target = phi
	}
	if x, y := a.find(v), a.find(phi); x != y {
		a.Values[max(x, y)].web = min(x, y)
	}
}

func (a *Allocator) find(v Value) Value {
	root := v
	for a.Values[root].web != 0 {
		root = a.Values[root].web
	}
	for v != root {
		v, a.Values[v].web = a.Values[v].web, root
	}
	return root
}

// OperandsOf returns the operands of the instruction at a position.
func (a *Allocator) OperandsOf(position int32) []Operand {
	return a.Operands[a.Insts[position].Operands:a.Insts[position+1].Operands]
}

// Run allocates.
func (a *Allocator) Run() {
	end := int32(len(a.Insts))
	a.StartInst()
	for i := len(a.Blocks) - 1; i >= 0; i-- {
		a.Blocks[i].End, end = end, a.Blocks[i].Start
	}
	a.findLoops()
	a.collectUses()
	a.computeSpans()
	a.scanBlocks()
	a.collectEdges()
	a.assignSlots()
	a.resolve()
}

func (a *Allocator) predsOf(b *Block) []int32 { return a.preds[b.preds:b.predsEnd] }

func (a *Allocator) class(info *Info) Set {
	if info.vector {
		return a.machine.Vector
	}
	return a.machine.General
}

// resize returns a slice of n elements, which hold anything.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/2)
}
