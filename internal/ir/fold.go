package ir

import "math/bits"

// Fold simplifies v by looking at its operands. It returns v, perhaps rewritten
// in place; or an earlier or floating value that is equal to it; or nil for a
// check that cannot fail. It never needs to add a value to a block.
func (f *Func) Fold(v *Value) *Value {
	switch op := v.Op; {
	case op >= OpAdd && op <= OpUMulChecked:
		if op.IsCommutative() && v.Args[0].IsConst() && v.Type.IsInteger() {
			v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		}
		if v.Type.IsFloat() {
			return f.foldFloat(v)
		}
		return f.foldInteger(v)
	case op >= OpNeg && op <= OpRound:
		return f.foldUnary(v)
	case op >= OpSignExtend && op <= OpBitcast:
		return f.foldConversion(v)
	case op == OpCompare, op == OpSelect, op == OpCheck, op == OpIf:
		return f.foldComparison(v)
	case op == OpVector:
		return f.foldVector(v)
	case op >= OpAddr && op <= OpStore:
		return f.foldAccess(v)
	}
	return f.foldCheck(v)
}

// as returns x as the result of v, whose type may be another of the same size.
func (f *Func) as(v, x *Value) *Value {
	switch {
	case x.Type == v.Type:
		return x
	case x.IsConst():
		return f.Const(v.Type, x.Aux)
	}
	v.Aux, v.Scale = 0, 0
	return f.rewrite(v, OpBitcast, x)
}

// rewrite gives v another pure operation and folds that.
func (f *Func) rewrite(v *Value, op Op, args ...*Value) *Value {
	v.Op, v.Flags = op, v.Flags&NonNull
	f.SetArgs(v, args...)
	return f.Fold(v)
}

// unsigned returns the bits of an integer constant, zero-extended.
func (v *Value) unsigned() uint64 {
	if v.Type == I32 {
		return uint64(uint32(v.Aux))
	}
	return uint64(v.Aux)
}

// offsetType is the type of a number that is added to a t.
func offsetType(t Type) Type { return min(t, I64) }

func (f *Func) foldInteger(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	if !y.IsConst() {
		switch {
		case x == y && (v.Op == OpSub || v.Op == OpXor):
			return f.Const(v.Type, 0)
		case x == y && (v.Op == OpAnd || v.Op == OpOr):
			return f.as(v, x)
		case v.Op == OpSub && x.Is(0):
			return f.rewrite(v, OpNeg, y)
		case v.Op == OpSub && x.Op == OpAdd && x.Args[0] == y && !x.Args[1].Type.IsTraced():
			return f.as(v, x.Args[1])
		case v.Op >= OpShl && v.Op <= OpRotl && y.Op == OpAnd && y.Args[1].Is(int64(v.Type.Size()*8-1)):
			v.Args[1] = y.Args[0]
		case v.Op == OpOr || v.Op == OpXor || v.Op == OpAdd:
			return f.foldRotation(v, x, y)
		}
		return v
	}
	if x.IsConst() {
		if result, ok := Evaluate(v.Op, v.Type, x.unsigned(), y.unsigned()); ok {
			return f.Const(v.Type, int64(result))
		}
		return v
	}
	return f.foldConstantOperand(v, x, y)
}

// foldRotation recognises x<<n | x>>(width-n).
func (f *Func) foldRotation(v, left, right *Value) *Value {
	if left.Op == OpUShr {
		left, right = right, left
	}
	if left.Op != OpShl || right.Op != OpUShr || left.Args[0] != right.Args[0] {
		return v
	}
	width, n, m := int64(v.Type.Size()*8), left.Args[1], right.Args[1]
	complements := func(a, b *Value) bool { return a.Op == OpSub && a.Args[0].Is(width) && a.Args[1] == b }
	// A count of zero gives x op x, which is x only for an or.
	if n.IsConst() && m.IsConst() && n.Aux+m.Aux == width || v.Op == OpOr && (complements(n, m) || complements(m, n)) {
		return f.rewrite(v, OpRotl, left.Args[0], n)
	}
	return v
}

func (f *Func) foldConstantOperand(v, x, y *Value) *Value {
	c, t := y.Aux, offsetType(v.Type)
	powerOfTwo := bits.OnesCount64(y.unsigned()) == 1
	chained := x.Op == v.Op && x.Args[1].IsConst()
	switch v.Op {
	case OpSub:
		return f.rewrite(v, OpAdd, x, f.Const(t, -c))
	case OpAdd, OpOr, OpXor:
		switch {
		case c == 0:
			return f.as(v, x)
		case chained:
			joined, _ := Evaluate(v.Op, t, x.Args[1].unsigned(), y.unsigned())
			return f.rewrite(v, v.Op, x.Args[0], f.Const(t, int64(joined)))
		case v.Op == OpXor && c == 1 && x.Op == OpCompare:
			v.Cond = x.Cond.Negate(x.Args[0].Type)
			return f.rewrite(v, OpCompare, x.Args[0], x.Args[1])
		}
	case OpAnd:
		switch possible := x.PossibleBits(); {
		case possible&y.unsigned() == 0:
			return f.Const(v.Type, 0)
		case possible&^y.unsigned() == 0:
			return f.as(v, x)
		case chained:
			return f.rewrite(v, OpAnd, x.Args[0], f.Const(t, c&x.Args[1].Aux))
		}
	case OpMul:
		switch {
		case c == 0:
			return f.Const(v.Type, 0)
		case c == -1:
			return f.rewrite(v, OpNeg, x)
		case powerOfTwo:
			return f.rewrite(v, OpShl, x, f.Const(I32, int64(bits.TrailingZeros64(y.unsigned()))))
		}
	case OpShl, OpShr, OpUShr, OpRotl:
		width := int64(t.Size() * 8)
		switch count := c & (width - 1); {
		case count == 0:
			return f.as(v, x)
		case chained && count+x.Args[1].Aux < width:
			return f.rewrite(v, v.Op, x.Args[0], f.Const(I32, count+x.Args[1].Aux))
		default:
			v.Args[1] = f.Const(I32, count)
		}
	case OpDiv, OpRem:
		if c > 0 && x.IsNonNegative() {
			return f.rewrite(v, v.Op+OpUDiv-OpDiv, x, y)
		}
		if c == 1 && v.Op == OpDiv {
			return f.as(v, x)
		}
		if c != 0 && c != -1 {
			v.Flags &^= MayFault
		}
	case OpUDiv, OpURem:
		switch {
		case powerOfTwo && v.Op == OpUDiv:
			return f.rewrite(v, OpUShr, x, f.Const(I32, int64(bits.TrailingZeros64(y.unsigned()))))
		case powerOfTwo:
			return f.rewrite(v, OpAnd, x, f.Const(t, c-1))
		case c != 0:
			v.Flags &^= MayFault
		}
	case OpAddChecked, OpUAddChecked, OpSubChecked, OpUSubChecked:
		if c == 0 {
			return f.as(v, x)
		}
	case OpMulChecked, OpUMulChecked:
		if c == 1 {
			return f.as(v, x)
		}
	}
	return v
}

func (f *Func) foldFloat(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	if !y.IsConst() {
		return v
	}
	if x.IsConst() {
		result, _ := Evaluate(v.Op, v.Type, x.unsigned(), y.unsigned())
		return f.Const(v.Type, int64(result))
	}
	if v.Op == OpDiv && hasExactReciprocal(y.Float()) {
		return f.rewrite(v, OpMul, x, f.Float(v.Type, 1/y.Float()))
	}
	return v
}

func (f *Func) foldUnary(v *Value) *Value {
	x := v.Args[0]
	if x.IsConst() {
		return f.Const(v.Type, int64(v.Unary().Evaluate(x.unsigned())))
	}
	if x.Op == v.Op && (v.Op == OpNeg || v.Op == OpNot) {
		return f.as(v, x.Args[0])
	}
	return v
}

func (f *Func) foldConversion(v *Value) *Value {
	x := v.Args[0]
	if x.IsConst() && v.Type < V128 {
		return f.Const(v.Type, int64(v.Unary().Evaluate(x.unsigned())))
	}
	extension := x.Op == OpSignExtend || x.Op == OpZeroExtend
	switch v.Op {
	case OpSignExtend, OpZeroExtend:
		kept := ^uint64(0) >> (64 - 8*v.Width)
		switch {
		case int(v.Width) == v.Type.Size() && x.Type.Size() == v.Type.Size():
			return f.as(v, x)
		case int(v.Width) == v.Type.Size():
			return f.rewrite(v, OpTruncate, x)
		case v.Op == OpSignExtend && x.PossibleBits()&kept <= kept>>1:
			return f.rewrite(v, OpZeroExtend, x)
		case x.Type == v.Type && (v.Op == OpZeroExtend && x.PossibleBits() <= kept || v.Op == OpSignExtend && x.isSignExtendedFrom(v.Width)):
			return x
		case extension && x.Width >= v.Width:
			return f.rewrite(v, v.Op, x.Args[0])
		}
	case OpTruncate:
		switch {
		case x.Type == I32:
			return x
		case extension && x.Width == 4:
			return f.rewrite(v, OpTruncate, x.Args[0])
		}
	case OpFloatResize:
		if x.Type == v.Type {
			return x
		}
		if x.Op == OpFloatResize && x.Type == F64 {
			return x.Args[0]
		}
	case OpBitcast:
		if x.Type == v.Type {
			return x
		}
		if x.Op == OpBitcast {
			return f.rewrite(v, OpBitcast, x.Args[0])
		}
	}
	return v
}

func (f *Func) foldComparison(v *Value) *Value {
	for {
		x, y := v.Args[0], v.Args[1]
		if x.Op.IsFloating() && !y.IsConst() && (x.IsConst() || !y.Op.IsFloating()) {
			x, y, v.Cond = y, x, v.Cond.Swap()
			v.Args[0], v.Args[1] = x, y
		}
		switch {
		case y.Is(0) && v.Cond == UGT:
			v.Cond = NE
		case y.Is(0) && v.Cond == ULE:
			v.Cond = EQ
		}
		if x.Op != OpCompare || v.Cond > NE || !y.Is(0) && !y.Is(1) {
			break
		}
		if (v.Cond == NE) == y.Is(0) {
			v.Cond = x.Cond
		} else {
			v.Cond = x.Cond.Negate(x.Args[0].Type)
		}
		v.Args[0], v.Args[1] = x.Args[0], x.Args[1]
	}
	holds, known := Decide(v.Cond, v.Args[0], v.Args[1])
	switch {
	case v.Op == OpSelect && (known && holds || v.Args[2] == v.Args[3]):
		return f.as(v, v.Args[2])
	case v.Op == OpSelect && known:
		return f.as(v, v.Args[3])
	case v.Op == OpSelect && v.Type == I32 && v.Args[2].Is(1) && v.Args[3].Is(0):
		return f.rewrite(v, OpCompare, v.Args[0], v.Args[1])
	case v.Op == OpSelect && v.Type == I32 && v.Args[2].Is(0) && v.Args[3].Is(1):
		v.Cond = v.Cond.Negate(v.Args[0].Type)
		return f.rewrite(v, OpCompare, v.Args[0], v.Args[1])
	case v.Op == OpCompare && known:
		return f.Const(I32, int64(boolBit(holds)))
	case v.Op == OpCompare && v.Cond == NE && v.Args[1].Is(0) && v.Args[0].Type == I32 && v.Args[0].PossibleBits() == 1:
		return v.Args[0]
	case v.Op == OpCheck && known && holds:
		return nil
	}
	return v
}

func (f *Func) foldCheck(v *Value) *Value {
	switch v.Op {
	case OpNullCheck:
		if v.Args[0].IsNonNull() {
			return nil
		}
	case OpBoundsCheck:
		if holds, known := Decide(ULT, v.Args[0], v.Args[1]); known && holds {
			return nil
		}
	case OpAsType, OpCast:
		return f.foldCast(v)
	case OpCheckArrayStore:
		if v.Args[1].Is(0) {
			return nil
		}
	case OpCopyMem, OpZeroMem:
		if root := v.Args[0].Root(); root.Op == OpSlotAddr || root.Op == OpSymbol {
			v.Flags &^= Barrier
		}
	}
	return v
}
