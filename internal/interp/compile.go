package interp

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

type compiler struct {
	frameLayout
	p           procedure
	place       place
	starts      []int32 // by block ID: its first instruction, or -1
	branches    []int32 // the instructions whose target is still a block ID
	scratchUsed int
}

// NewCompiler implements engine.Engine. The engine serves, as compiling for it keeps no state.
func (e *Engine) NewCompiler() engine.Compiler { return e }

// Compile implements engine.Compiler.
func (e *Engine) Compile(f *ir.Func) (*engine.Object, error) {
	c := compiler{starts: slices.Repeat([]int32{-1}, f.NumBlocks())}
	c.build(f)
	for i, b := range f.Blocks {
		c.starts[b.ID], c.place.clause = int32(len(c.p.instructions)), regionIndex(b.Region)
		for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
			if v.Type >= ir.V128 || v.Op == ir.OpVector {
				return nil, fmt.Errorf("the interpreter has no vector registers: %s", v.Definition())
			}
			c.place.pos, c.scratchUsed = v.Pos, 0
			c.value(v)
		}
		var next *ir.Block
		if i+1 < len(f.Blocks) {
			next = f.Blocks[i+1]
		}
		c.place.pos, c.scratchUsed = b.Terminator().Pos, 0
		c.terminator(b, next)
	}
	for _, i := range c.branches {
		c.p.instructions[i].to = c.starts[c.p.instructions[i].to]
	}
	object := &engine.Object{Sites: slices.Clone(f.Sites)}
	for _, r := range f.Regions {
		object.Clauses = append(object.Clauses, c.clause(r))
	}
	c.p.shape, c.p.template, c.p.symbolWords = c.shape, c.template, c.symbolWords
	object.Symbols, object.Body = c.symbols, c.p.encode()
	return object, nil
}

func regionIndex(r *ir.Region) int32 {
	if r == nil {
		return -1
	}
	return r.Index
}

func (c *compiler) clause(r *ir.Region) engine.Clause {
	clause, h := engine.Clause{Kind: r.Kind, Next: regionIndex(r.Next)}, handler{body: c.starts[r.Handler.ID]}
	if r.Filter != nil {
		h.filter = c.starts[r.Filter.ID]
	}
	if r.Kind == ir.Catch {
		clause.Class = c.symbol(ir.Symbol{Kind: ir.SymTable, Type: r.Class})
	}
	c.p.handlers = append(c.p.handlers, h)
	return clause
}

// emit appends an instruction. The result is good until the next one.
func (c *compiler) emit(op opcode, to, a, b, third int32) *instruction {
	c.p.instructions = append(c.p.instructions, instruction{op: op, to: to, a: a, b: b, c: third})
	c.p.places = append(c.p.places, c.place)
	return &c.p.instructions[len(c.p.instructions)-1]
}

func (c *compiler) nextScratch() cell {
	c.scratchUsed++
	return c.scratch[c.scratchUsed%numScratch]
}

// operand returns the cell that holds v.
func (c *compiler) operand(v *ir.Value) cell {
	if v.Op != ir.OpSlotAddr {
		return c.cells[v.ID]
	}
	return c.emit(opFrameAddress, c.nextScratch(), c.slots[v.Aux], 0, 0).to
}

// simple emits an instruction whose operands are v's, followed by any others.
func (c *compiler) simple(op opcode, v *ir.Value, others ...int32) *instruction {
	operands := make([]int32, 0, 3)
	for _, arg := range v.Args {
		operands = append(operands, c.operand(arg))
	}
	operands = append(operands, others...)[:3]
	return c.emit(op, c.cells[v.ID], operands[0], operands[1], operands[2])
}

func (c *compiler) value(v *ir.Value) {
	switch op := v.Op; {
	case op == ir.OpParam, op == ir.OpKeepAlive:
	case op == ir.OpException:
		c.simple(opException, v)
	case op == ir.OpThread:
		c.simple(opThread, v)
	case op == ir.OpResult:
		c.emit(opResult, c.cells[v.ID], int32(v.Aux), 0, 0)
	case op <= ir.OpUMulChecked:
		c.simple(binaryOpcode(v), v).detail = [3]uint8{uint8(op), uint8(v.Type)}
	case op <= ir.OpBitcast:
		c.unary(v)
	case op == ir.OpFusedMulAdd:
		c.simple(opFusedMulAdd, v).detail[0] = uint8(v.Type)
	case op == ir.OpCompare:
		c.simple(opCompare, v).detail = conditionOf(v)
	case op == ir.OpSelect:
		holds := c.emit(opCompare, c.nextScratch(), c.operand(v.Args[0]), c.operand(v.Args[1]), 0)
		holds.detail = conditionOf(v)
		choice := holds.to
		c.emit(opMoveIf, c.cells[v.ID], choice, c.operand(v.Args[2]), c.operand(v.Args[3]))
	case op <= ir.OpStore:
		c.access(v)
	case op.IsCall():
		c.call(v)
	default:
		c.service(v)
	}
}

func conditionOf(v *ir.Value) [3]uint8 {
	return [3]uint8{uint8(v.Cond), uint8(v.Args[0].Type), uint8(v.Aux)}
}

func binaryOpcode(v *ir.Value) opcode {
	wide := opcode(v.Type.Size() / 8)
	switch op := v.Op; {
	case v.Type == ir.F64 && op <= ir.OpDiv:
		return opAddF64 + opcode(op-ir.OpAdd)
	case v.Type == ir.F32 && op <= ir.OpDiv:
		return opAddF32 + opcode(op-ir.OpAdd)
	case v.Type.IsFloat():
	case op <= ir.OpMul:
		return opAdd32 + 2*opcode(op-ir.OpAdd) + wide
	case op <= ir.OpRem && v.Type == ir.I32:
		return opDiv32 + opcode(op-ir.OpDiv)
	case op >= ir.OpAnd && op <= ir.OpXor:
		return opAnd + opcode(op-ir.OpAnd)
	case op >= ir.OpShl && op <= ir.OpUShr:
		return opShl32 + 2*opcode(op-ir.OpShl) + wide
	}
	return opBinary
}

func (c *compiler) unary(v *ir.Value) {
	switch u := v.Unary(); {
	case u.Op == ir.OpBitcast, u.Op == ir.OpZeroExtend && u.From == ir.I32 && u.Detail == 4:
		c.simple(opMove, v)
	case u.Op == ir.OpTruncate:
		c.simple(opAdd32, v, c.constants[0])
	case u.Op == ir.OpSignExtend && u.Detail == 4 && u.To != ir.I32:
		c.simple(opSignExtend32, v)
	case u.Op == ir.OpIntToFloat && u.From == ir.I32 && u.To == ir.F64:
		c.simple(opInt32ToF64, v)
	case u.Op == ir.OpSqrt && u.To == ir.F64:
		c.simple(opSqrtF64, v)
	default:
		c.simple(opUnary, v, int32(u.Op)).detail = [3]uint8{uint8(u.From), uint8(u.To), u.Detail}
	}
}

func (c *compiler) access(v *ir.Value) {
	data, size := c.cells[v.ID], opcode(bits.TrailingZeros8(v.Width))
	op, inFrame := opLoad8+size, opLoadFrame32+size-2
	switch {
	case v.Op == ir.OpAddr:
		op = opAddress
	case v.Op == ir.OpStore && v.Has(ir.Barrier):
		op, data = opStoreRef, c.operand(v.Stored())
	case v.Op == ir.OpStore:
		op, inFrame, data = opStore8+size, opStoreFrame32+size-2, c.operand(v.Stored())
	case v.Has(ir.Signed):
		op = opLoadSigned
	}
	if base := v.Args[0]; base.Op == ir.OpSlotAddr && v.Scale == 0 && v.Width >= 4 && !v.Has(ir.Signed|ir.Barrier) {
		c.emit(inFrame, data, c.slots[base.Aux]+int32(v.Aux), 0, 0)
		return
	}
	index, shift := c.constants[0], 0
	if v.Scale != 0 {
		index, shift = c.operand(v.Index()), bits.TrailingZeros8(v.Scale)
	}
	// Other processors than amd64 may reorder even a volatile access.
	if v.Has(ir.Volatile) && v.Op == ir.OpStore {
		c.emit(opFence, 0, 0, 0, 0)
	}
	c.emit(op, data, c.operand(v.Args[0]), index, int32(v.Aux)).detail = [3]uint8{uint8(shift), v.Width, uint8(v.Type.Size())}
	if v.Has(ir.Volatile) && v.Op == ir.OpLoad {
		c.emit(opFence, 0, 0, 0, 0)
	}
}

// service emits the operations on blocks of memory, and those that may need the runtime.
func (c *compiler) service(v *ir.Value) {
	var symbol cell
	if v.Sym != nil {
		symbol = c.symbolCell(v.Sym)
	}
	switch v.Op {
	case ir.OpCopyMem:
		c.simple(opMoveBytes, v, c.constants[uint64(v.Extra.Layout.Size)]).detail[0] = uint8(v.Flags)
	case ir.OpZeroMem:
		c.simple(opFillBytes, v, c.constants[0], c.constants[uint64(v.Extra.Layout.Size)])
	case ir.OpMoveBytes:
		c.simple(opMoveBytes, v).detail[0] = uint8(v.Flags)
	case ir.OpFillBytes:
		c.simple(opFillBytes, v)
	case ir.OpAlloca:
		c.simple(opAlloca, v, int32(v.Aux))
	case ir.OpCompareExchange, ir.OpExchange, ir.OpAtomicAdd:
		c.simple(opAtomic, v).detail = [3]uint8{uint8(v.Op), v.Width, uint8(v.Flags)}
	case ir.OpFence:
		c.simple(opFence, v)
	case ir.OpNullCheck:
		c.simple(opNullCheck, v)
	case ir.OpBoundsCheck:
		c.simple(opBoundsCheck, v)
	case ir.OpCheck:
		c.simple(opCheck, v).detail = conditionOf(v)
	case ir.OpNew:
		c.simple(opNew, v, symbol, 0, int32(v.Aux))
	case ir.OpNewArray:
		c.simple(opNewArray, v, symbol)
	case ir.OpAsType:
		c.simple(opAsType, v, symbol, int32(v.Aux))
	case ir.OpCast:
		c.simple(opCast, v, symbol, int32(v.Aux))
	case ir.OpCheckArrayStore:
		c.simple(opCheckArrayStore, v)
	case ir.OpLookup:
		c.simple(opLookup, v, symbol)
	case ir.OpInitType:
		c.simple(opInitType, v, symbol)
	case ir.OpTick:
		c.simple(opTick, v, symbol)
	default:
		panic("interp: no instruction for " + v.Definition())
	}
}
