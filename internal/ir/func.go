// Package ir is the typed SSA form between CIL and the back ends.
//
// A block is an ordered list of values, and that order is the order of memory
// accesses and exceptions. Values are scalars or vectors: a struct lives in a
// Slot or in the heap, and crosses a call as its pieces or by address. The
// translation puts every variable in a Slot, so it makes no phis; the optimiser
// turns slots into values.
//
// The entry of a handler or filter is a root of the graph, like the function's
// own. No value reaches it, other than the floating ones: only slots do.
package ir

import "github.com/cil/cil/internal/types"

// Func is one method, with whatever was inlined into it.
type Func struct {
	Method  *types.Method // nil in tests
	Sig     Signature
	Blocks  []*Block // the entry first; a back end lays them out in this order
	Slots   []*Slot
	Regions []*Region
	Sites   []Site // indexed by Pos; the first is "nowhere"

	// Optimize says that the function is worth a back end's time.
	Optimize bool
	// Vectors says that the back end has OpVector, on V128 and V256.
	Vectors bool

	numValues, numBlocks int32
	constants            map[constantKey]*Value
	store                storage
}

// Signature is a calling convention after structs have been taken apart. The
// receiver, if any, is first. The address for a large struct result is last.
type Signature struct {
	Params  []Type
	Results []Type // at most MaxResults
}

// MaxResults is the most pieces that a struct is passed or returned in.
const MaxResults = 4

// Block is a run of values: phis first, and exactly one terminator, last.
type Block struct {
	ID     int32
	Values []*Value
	Preds  []*Block // a phi's arguments are in this order; a block is here once for each edge
	Succs  []*Block
	Region *Region // the first clause that an exception thrown here is offered to
	// Weight estimates how often the block runs for each run of the entry.
	// Zero marks a cold block, such as one that throws.
	Weight float32
}

// Terminator returns the last value of a finished block.
func (b *Block) Terminator() *Value { return b.Values[len(b.Values)-1] }

// Slot is memory in the frame. It is not cleared unless the IR clears it.
type Slot struct {
	ID          int32
	Size, Align int32
	HasRefs     bool // it can hold references or managed pointers, so the collector scans it
	// Fixed keeps the slot in memory with every store: a pinned local, or one that a debugger shows.
	Fixed bool
	Addr  *Value // its one OpSlotAddr
}

// Region is an exception clause. The normal path through a finally is ordinary
// code, and its exceptional path is a Fault, which ends by asking the runtime to
// go on unwinding.
type Region struct {
	Index   int32   // in Func.Regions
	Next    *Region // the clause to try after this one: a sibling, or an enclosing one
	Kind    RegionKind
	Class   *types.Type // what a Catch catches
	Filter  *Block      // runs in the first pass, in this frame but on top of the stack
	Handler *Block      // entered in the second pass, with the frames above it gone
}

// RegionKind says when a Region's handler runs.
type RegionKind uint8

// The kinds of Region.
const (
	Catch RegionKind = iota
	Filter
	Fault
)

// Pos is an index in Func.Sites.
type Pos int32

// Site is a CIL instruction, for stack traces and listings.
type Site struct {
	Method *types.Method
	Offset int32
	Caller Pos // the call that Method was inlined at, or zero
}

// NewFunc returns an empty function. Reset reuses one, which is much cheaper.
func NewFunc() *Func {
	f := &Func{constants: map[constantKey]*Value{}}
	f.Reset()
	return f
}

// Reset empties f and recycles its values, blocks and slots.
func (f *Func) Reset() {
	clear(f.constants)
	f.store.reset()
	*f = Func{
		Blocks: f.Blocks[:0], Slots: f.Slots[:0], Regions: f.Regions[:0], Sites: append(f.Sites[:0], Site{}),
		constants: f.constants, store: f.store,
	}
}

// NumValues bounds the IDs of values, for side tables.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks bounds the IDs of blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// NewBlock appends an empty block of weight 1.
func (f *Func) NewBlock(region *Region) *Block {
	b := f.store.blocks.next()
	*b = Block{ID: f.numBlocks, Region: region, Weight: 1, Values: b.Values[:0], Preds: b.Preds[:0], Succs: b.Succs[:0]}
	f.numBlocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewSlot adds memory to the frame. Its ID is its index in Slots.
func (f *Func) NewSlot(size, align int, hasRefs bool) *Slot {
	s := f.store.slots.next()
	*s = Slot{ID: int32(len(f.Slots)), Size: int32(size), Align: int32(align), HasRefs: hasRefs}
	s.Addr = f.NewValue(OpSlotAddr, Ptr)
	s.Addr.Aux = int64(s.ID)
	f.Slots = append(f.Slots, s)
	return s
}

// NewRegion adds a clause, whose blocks the caller fills in.
func (f *Func) NewRegion(kind RegionKind, next *Region) *Region {
	r := &Region{Index: int32(len(f.Regions)), Kind: kind, Next: next}
	f.Regions = append(f.Regions, r)
	return r
}

// NewPos records a site.
func (f *Func) NewPos(site Site) Pos {
	f.Sites = append(f.Sites, site)
	return Pos(len(f.Sites) - 1)
}
