package codegen

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// analyse counts uses, and decides which values become part of their user's instruction.
func (c *Compiler) analyse() {
	c.folders = c.folders[:0]
	for i, b := range c.f.Blocks {
		c.blocks[b.ID].index = int32(i)
		if len(b.Preds) > 1 {
			for j, p := range b.Preds {
				if len(p.Succs) > 1 {
					panic(unsupported("a critical edge"))
				}
				c.blocks[p.ID].predIndex = int32(j)
			}
		}
		c.countUses(b)
	}
	// Users come first, since what is folded folds nothing itself.
	for _, v := range slices.Backward(c.folders) {
		if c.block = v.Block; !c.values[v.ID].folded {
			c.fold(v)
		}
	}
}

// countUses also notes the values that may fold an operand: those with one from their own block.
func (c *Compiler) countUses(b *ir.Block) {
	epoch := int32(0)
	for at, v := range b.Values {
		if v.Op == ir.OpNullCheck && leaveToAccess(v, b.Values[at+1:]) {
			c.values[v.ID].folded = true
			continue
		}
		c.values[v.ID].epoch = epoch
		if v.Op == ir.OpLoad && v.Has(ir.Volatile) || v.Op != ir.OpLoad && v.HasEffect() {
			epoch++
		}
		local := v.Op == ir.OpThread
		for j, arg := range v.Args {
			for arg.Op == ir.OpPhi && len(arg.Args) == 1 {
				arg = arg.Args[0]
				v.Args[j] = arg
			}
			if j > 0 || arg.Op != ir.OpThread || v.Op != ir.OpLoad && v.Op != ir.OpStore {
				c.values[arg.ID].uses++
			}
			local = local || arg.Block == b
		}
		if local && v.Op != ir.OpLoad && !v.Op.IsCall() {
			c.folders = append(c.folders, v)
		}
	}
}

// leaveToAccess reports whether the next thing to happen is an access that faults when check would, and makes it stand for check.
func leaveToAccess(check *ir.Value, rest []*ir.Value) bool {
	const lookahead = 4
	for _, v := range rest[:min(len(rest), lookahead)] {
		if v.IsPure() {
			continue
		}
		if v.Op != ir.OpLoad && v.Op != ir.OpStore || v.Args[0] != check.Args[0] || v.Scale != 0 || v.Aux < 0 || v.Aux >= abi.NullPage/2 {
			return false
		}
		v.Flags, v.Pos = v.Flags|ir.MayFault, check.Pos
		return true
	}
	return false
}

func (c *Compiler) fold(v *ir.Value) {
	switch v.Op {
	case ir.OpThread:
		c.values[v.ID].folded = c.values[v.ID].uses == 0
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		c.foldCommutative(v)
	case ir.OpSub, ir.OpSubChecked, ir.OpUSubChecked, ir.OpAddChecked, ir.OpUAddChecked:
		c.foldLoad(v, v.Args[1])
	case ir.OpDiv:
		if v.Type.IsFloat() {
			c.foldLoad(v, v.Args[1])
		}
	case ir.OpSignExtend:
		c.foldLoad(v, v.Args[0])
	case ir.OpCompare, ir.OpSelect, ir.OpIf, ir.OpCheck, ir.OpBoundsCheck:
		c.foldComparison(v)
	case ir.OpVector:
		c.foldVector(v)
	case ir.OpStore:
		c.foldUpdate(v)
	case ir.OpCopyMem, ir.OpZeroMem:
		for _, pointer := range v.Args {
			if v.Extra.Layout.Size <= inlineCopyLimit && pointer.Op == ir.OpAddr && pointer.Aux < abi.NullPage/2 && c.private(pointer) {
				c.values[pointer.ID].folded = true
			}
		}
	}
}

// private reports whether v has one use, and is in the current block.
func (c *Compiler) private(v *ir.Value) bool {
	return v.Block == c.block && c.values[v.ID].uses == 1
}

// movable reports whether a load can wait until its user.
func (c *Compiler) movable(user, load *ir.Value) bool {
	return load.Op == ir.OpLoad && c.private(load) && !load.Has(ir.Volatile) && !farFromNull(load) &&
		(c.values[load.ID].epoch == c.values[user.ID].epoch || load.Alias == ir.Immutable && !load.Has(ir.MayFault))
}

// farFromNull reports whether an access through a null object would miss the null page.
// Any other base may well be zero: it can be the offset, with the pointer in the index or the displacement.
func farFromNull(access *ir.Value) bool {
	return access.Has(ir.MayFault) && access.Args[0].Type == ir.Ref && (access.Aux < 0 || access.Aux >= abi.NullPage-32)
}

// foldLoad makes a whole-width load a memory operand of its user.
func (c *Compiler) foldLoad(user, load *ir.Value) bool {
	if !c.movable(user, load) || int(load.Width) != load.Type.Size() || load.Type.Size() > 8 && !c.AVX2 {
		return false
	}
	c.values[load.ID].folded = true
	return true
}

// foldCommutative leaves whatever it folds as the second operand.
func (c *Compiler) foldCommutative(v *ir.Value) {
	if _, ok := immediate(v.Args[1]); ok {
		switch x := v.Args[0]; {
		case v.Op == ir.OpMul:
			c.foldLoad(v, x)
		case v.Op == ir.OpAdd && c.private(x) && (isScaling(x) || isSelfSum(x) || x.Op == ir.OpAdd && !x.Args[1].IsConst()) && x.Type.Size() == v.Type.Size():
			c.values[x.ID].folded = true
		}
		return
	}
	for range 2 {
		y := v.Args[1]
		if c.foldLoad(v, y) {
			return
		}
		if c.private(y) && y.Type.Size() == v.Type.Size() && (v.Op == ir.OpAdd && isScaling(y) || v.Op == ir.OpAnd && c.AVX2 && isBMIMask(v.Args[0], y)) {
			c.values[y.ID].folded = true
			return
		}
		// Of two NaNs the first survives, but ECMA-335 promises nothing about which.
		v.Args[0], v.Args[1] = y, v.Args[0]
	}
}

// isScaling reports whether an address can do a shift.
func isScaling(v *ir.Value) bool {
	return v.Op == ir.OpShl && v.Args[1].IsConst() && v.Args[1].Aux >= 1 && v.Args[1].Aux <= 3
}

// isSelfSum reports whether an address can do a multiplication.
func isSelfSum(v *ir.Value) bool {
	return v.Op == ir.OpMul && (v.Args[1].Is(3) || v.Args[1].Is(5) || v.Args[1].Is(9))
}

// isBMIMask reports whether one instruction does x&mask: for ^y, x-1 and -x.
func isBMIMask(x, mask *ir.Value) bool {
	switch mask.Op {
	case ir.OpAdd:
		return mask.Args[0] == x && mask.Args[1].Is(-1)
	case ir.OpNeg:
		return mask.Args[0] == x
	}
	return mask.Op == ir.OpNot
}

func (c *Compiler) foldComparison(v *ir.Value) {
	x, y, cond := comparands(v)
	imm, isImm := immediate(y)
	switch {
	case x.Type.IsFloat():
		c.foldLoad(v, y)
	case !isImm:
		if x.Type.Size() == y.Type.Size() && !c.foldLoad(v, y) {
			c.foldLoad(v, x)
		}
	case imm == 0 && cond <= ir.NE && x.Op == ir.OpAnd && c.private(x):
		c.values[x.ID].folded = true
		c.foldLoad(v, x.Args[0])
	case imm == 0 && cond <= ir.NE && x.Op == ir.OpAsType && v.Op == ir.OpIf && c.private(x):
		c.values[x.ID].folded = true
	case c.movable(v, x) && x.Width < 4:
		// Unextended, a narrow value compares the same with a small constant only for equality.
		c.values[x.ID].folded = cond <= ir.NE && imm >= 0 && imm < 0x80
	default:
		c.foldLoad(v, x)
	}
}

// foldUpdate finds "*p = *p op y".
func (c *Compiler) foldUpdate(store *ir.Value) {
	value := store.Stored()
	if _, ok := aluFor(value.Op); !ok || !value.Type.IsInteger() || !c.private(value) || store.Has(ir.Barrier|ir.Volatile) {
		return
	}
	for i, load := range value.Args {
		if (i == 0 || value.Op != ir.OpSub) && c.movable(store, load) && load.Width == store.Width &&
			load.Args[0] == store.Args[0] && load.Index() == store.Index() && load.Scale == store.Scale && load.Aux == store.Aux {
			value.Args[0], value.Args[1] = load, value.Args[1-i]
			c.values[load.ID].folded, c.values[value.ID].folded = true, true
			c.values[store.ID].update = true
			return
		}
	}
}
