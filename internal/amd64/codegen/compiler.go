// Package codegen turns IR into x86-64 code.
//
// Each operation has one method, which runs twice. The first time, while
// planning, its requests for operands (c.use, c.def, c.temp) are only recorded,
// and it returns before emitting anything. The register allocator then answers
// them all, and the second time the same requests, in the same order, return
// registers. So there is no machine IR, and an operation's constraints stand
// beside the instructions that need them.
package codegen

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// Options choose the code that a Compiler makes.
type Options struct {
	// AVX2 allows x86-64-v3: AVX2, BMI, FMA and LZCNT. Otherwise code needs only SSE4.2 and POPCNT.
	AVX2 bool
	// MarkAll records the source position of every operation, for listings and profiles.
	MarkAll bool
}

// Compiler compiles one function at a time, and keeps its memory for the next.
type Compiler struct {
	Options

	f     *ir.Func
	asm   x64.Assembler
	alloc regalloc.Allocator

	values   []valueInfo // by the IR's ID
	blocks   []blockInfo // likewise
	folders  []*ir.Value
	sources  []*ir.Value // by the allocator's number
	planning bool
	block    *ir.Block
	placed   *ir.Block // differs from block while that is repeated
	repeats  int
	rest     []*ir.Value    // what follows the current value in its block
	position int32          // of the current instruction
	operand  int32          // the next in alloc.Operands
	move     int            // the next in alloc.Moves
	general  regalloc.Value // names the class of temporaries

	knownFlags
	frame
	output
	slow  []slowPath
	stack []*ir.Block
}

type valueInfo struct {
	reg    regalloc.Value
	uses   int32
	epoch  int32 // the number of effects before it in its block
	folded bool  // its one user computes it
	update bool  // a store that changes memory in place
}

type blockInfo struct {
	index     int32
	predIndex int32     // among the predecessors of a successor with phis
	forward   *ir.Block // where to go instead, if the block is empty
	label     x64.Label
	loopEnd   x64.Label // if the block starts a loop that is worth aligning
	endsLoop  x64.Label
	tableEnd  int32 // of its switch, in jumpTargets
	isFilter  bool
	calls     bool
	usesFrame bool // for anything but what the register allocator did
	framed    bool // it runs with the frame built
}

var machine = regalloc.Machine{
	General: 0xFFFF &^ (1<<x64.RSP | 1<<x64.RBP | 1<<link.ThreadReg),
	Vector:  0xFFFF_0000 &^ (1 << link.VectorScratch),
	Saved:   link.SavedRegs,
}

// unsupported unwinds a compilation; Compile turns it into an error.
type unsupported string

// Compile compiles f, which must be as the optimiser leaves it.
func (c *Compiler) Compile(f *ir.Func) (object *engine.Object, err error) {
	defer func() {
		if r := recover(); r != nil {
			what, ok := r.(unsupported)
			if !ok {
				panic(r)
			}
			err = fmt.Errorf("the x86-64 back end does not support %s", string(what))
		}
	}()
	c.reset(f)
	c.analyse()
	c.plan()
	c.alloc.Run()
	c.layOutFrame()
	c.placePrologues()
	c.arrangeBlocks()
	c.emit()
	return c.finish(), nil
}

func (c *Compiler) reset(f *ir.Func) {
	c.f = f
	c.asm.Reset()
	c.asm.AVX = c.AVX2
	c.alloc.Reset(machine)
	c.values, c.blocks = cleared(c.values, f.NumValues()), cleared(c.blocks, f.NumBlocks())
	c.alloc.ShareSlots = true
	for _, r := range f.Regions {
		if r.Filter != nil {
			// A frame may resume after one of its filters has run.
			c.alloc.ShareSlots, c.blocks[r.Filter.ID].isFilter = false, true
		}
	}
	c.sources = append(c.sources[:0], nil, nil)
	c.general = c.alloc.NewValue(8, false, true)
	c.frame = frame{slots: c.slots[:0], spills: c.spills[:0], places: c.places}
	c.output.reset()
	c.slow = c.slow[:0]
}

func cleared[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (c *Compiler) plan() {
	c.planning = true
	for _, b := range c.f.Blocks {
		c.alloc.StartBlock(b.Weight)
		for _, p := range b.Preds {
			c.alloc.AddPred(c.blocks[p.ID].index)
		}
		c.lowerBlock(b)
	}
}

func (c *Compiler) emit() {
	c.planning, c.move = false, 0
	for _, b := range c.f.Blocks {
		info := &c.blocks[b.ID]
		if info.forward != nil {
			continue
		}
		c.startBlock(b)
		c.lowerBlock(b)
		if info.endsLoop != 0 {
			c.asm.Bind(info.endsLoop)
		}
	}
	c.emitSlowPaths()
}

// lowerBlock plans or emits the values of a block, whose label is the current instruction.
func (c *Compiler) lowerBlock(b *ir.Block) {
	c.block, c.rest = b, b.Values
	for ; c.rest[0].Op == ir.OpPhi; c.rest = c.rest[1:] {
		if c.planning && len(b.Preds) > 1 {
			c.alloc.Add(c.reg(c.rest[0]), regalloc.Phi, regalloc.NoReg)
		}
	}
	if b == c.f.Blocks[0] {
		c.parameters()
	}
	for len(c.rest) > 0 {
		v := c.rest[0]
		if c.rest = c.rest[1:]; c.values[v.ID].folded {
			continue
		}
		if c.begin(); len(c.rest) == 0 && !c.planning {
			c.emitMoves(c.alloc.Blocks[c.blocks[b.ID].index].Tail)
		}
		if c.MarkAll && !c.planning {
			c.mark(v.Pos, 0)
		}
		c.lower(v)
	}
}

// begin starts an instruction, as the allocator counts them.
func (c *Compiler) begin() {
	if c.planning {
		c.alloc.StartInst()
		return
	}
	if len(c.alloc.Slots) > 0 {
		c.storeDefinitions()
	}
	c.position++
	c.operand = c.alloc.Insts[c.position].Operands
	for ; c.move < len(c.alloc.Moves) && c.alloc.Moves[c.move].At <= c.position; c.move++ {
		c.emitMove(&c.alloc.Moves[c.move])
	}
}

func (c *Compiler) lower(v *ir.Value) {
	switch v.Op {
	case ir.OpException:
		c.defIn(v, x64.RAX)
		c.clobber(1 << x64.RAX)
	case ir.OpThread:
		if d := c.def(v); !c.planning {
			c.asm.Mov(8, d, x64.R(link.ThreadReg))
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpDiv, ir.OpRem, ir.OpNeg, ir.OpNot:
		if v.Type.IsInteger() {
			c.integerArithmetic(v)
		} else {
			c.floatArithmetic(v)
		}
	case ir.OpUDiv, ir.OpURem:
		c.divide(v)
	case ir.OpMulHigh, ir.OpUMulHigh, ir.OpUMulChecked:
		c.multiplyWide(v)
	case ir.OpShl, ir.OpShr, ir.OpUShr, ir.OpRotl:
		c.shift(v)
	case ir.OpAddChecked, ir.OpUAddChecked, ir.OpSubChecked, ir.OpUSubChecked, ir.OpMulChecked:
		c.checked(v)
	case ir.OpLeadingZeros, ir.OpTrailingZeros, ir.OpPopCount:
		c.countBits(v)
	case ir.OpByteSwap:
		c.byteSwap(v)
	case ir.OpSqrt, ir.OpRound, ir.OpFloatResize:
		c.floatUnary(v)
	case ir.OpAbs:
		c.floatArithmetic(v)
	case ir.OpSignExtend, ir.OpZeroExtend, ir.OpTruncate:
		c.extend(v)
	case ir.OpIntToFloat, ir.OpUIntToFloat:
		c.intToFloat(v)
	case ir.OpFloatToInt, ir.OpFloatToUInt:
		c.floatToInt(v)
	case ir.OpBitcast, ir.OpCopy:
		c.bitcast(v)
	case ir.OpFusedMulAdd:
		c.fusedMulAdd(v)
	case ir.OpVector:
		c.vector(v)
	case ir.OpCompare:
		c.compareToValue(v)
	case ir.OpSelect:
		c.choose(v)
	case ir.OpAddr:
		c.addressOf(v)
	case ir.OpLoad:
		c.load(v)
	case ir.OpStore:
		c.store(v)
	case ir.OpCopyMem:
		c.copyMem(v)
	case ir.OpZeroMem:
		c.zeroMem(v)
	case ir.OpMoveBytes, ir.OpFillBytes:
		c.bulk(v)
	case ir.OpAlloca:
		c.alloca(v)
	case ir.OpCompareExchange, ir.OpExchange, ir.OpAtomicAdd:
		c.atomic(v)
	case ir.OpFence:
		c.fence(v)
	case ir.OpKeepAlive:
		c.keepAlive(v)
	case ir.OpNullCheck:
		c.nullCheck(v.Args[0], v.Pos)
	case ir.OpBoundsCheck:
		c.check(v, ir.IndexOutOfRange)
	case ir.OpCheck:
		c.check(v, ir.Trap(v.Aux))
	case ir.OpNew:
		c.allocate(v, v.Aux, 0)
	case ir.OpNewArray:
		c.newArray(v)
	case ir.OpAsType, ir.OpCast:
		c.cast(v)
	case ir.OpCheckArrayStore:
		c.checkArrayStore(v)
	case ir.OpLookup:
		c.lookup(v)
	case ir.OpInitType:
		c.initType(v)
	case ir.OpTick:
		c.tick(v)
	case ir.OpCall, ir.OpCallIndirect, ir.OpCallVirtual:
		c.call(v)
	case ir.OpCallHost:
		c.callHost(v)
	case ir.OpCallC:
		c.callC(v)
	case ir.OpJump:
		c.jump()
	case ir.OpIf:
		c.branch(v)
	case ir.OpSwitch:
		c.jumpTable(v)
	case ir.OpReturn:
		c.ret(v)
	case ir.OpEndFilter:
		c.endFilter(v)
	case ir.OpUnreachable:
		if !c.planning {
			c.asm.Breakpoint()
		}
	default:
		panic(unsupported(fmt.Sprintf("operation %v", v.Op)))
	}
}
