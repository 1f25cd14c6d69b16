package opt

import (
	"math/bits"
	"slices"

	"github.com/cil/cil/internal/ir"
)

// Unlike ir.Func.Fold, the rules here may add values. Each returns what replaces
// v, which is v itself if the rule has changed it in place, or else nil.
type rule func(b *ir.Builder, v *ir.Value) *ir.Value

func (o *optimizer) applyRule(apply rule) {
	changed := false
	for _, block := range o.Blocks {
		values, b := o.rewriteBlock(block)
		for _, v := range values {
			v.ResolveArgs()
			b.Pos = v.Pos
			better := apply(&b, v)
			if changed = changed || better != nil; better == nil || better == v {
				block.Values = append(block.Values, v)
			} else {
				v.Replace(better)
			}
		}
	}
	if changed {
		o.sweep()
	}
}

// simplifyTests runs before the passes that weigh branches against their arms.
func (o *optimizer) simplifyTests() { o.applyRule(testBits) }

// testBits turns "x % 2^k == 0", where the sign makes no difference, into a test of bits.
func testBits(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpIf && v.Op != ir.OpCompare && v.Op != ir.OpSelect || v.Cond > ir.NE || !v.Args[1].Is(0) {
		return nil
	}
	x := v.Args[0]
	if x.Op != ir.OpRem || !x.Args[1].IsConst() || !isPowerOfTwo(x.Args[1].Aux) {
		return nil
	}
	v.Args[0] = b.Op(ir.OpAnd, x.Type, x.Args[0], b.Const(x.Type, x.Args[1].Aux-1))
	return v
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

// shortenChains picks operations with less latency. It runs late, since other passes know only the plain forms.
func (o *optimizer) shortenChains() { o.applyRule(shorten) }

func shorten(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op == ir.OpStore && v.Width < 4 && v.Stored().Type == ir.I32 {
		if narrow := lowBytes(b, v.Stored(), v.Width, 3); narrow != v.Stored() {
			v.Args[len(v.Args)-1] = narrow
			return v
		}
	}
	if v.Op < ir.OpAdd || v.Op > ir.OpRotl {
		return nil
	}
	a, x, y := arithmetic{b, v.Type}, v.Args[0], v.Args[1]
	switch {
	case v.Type.IsFloat():
		for range 2 {
			if v.Op == ir.OpMul && y.IsConst() && y.Float() == 2 {
				return a.op(ir.OpAdd, x, x)
			}
			x, y = y, x
		}
	case v.Op == ir.OpSub && y.Op == ir.OpShl && y.Args[1].IsConst() && y.Args[0].Op == ir.OpUShr &&
		y.Args[0].Args[0] == x && y.Args[0].Args[1] == y.Args[1]:
		return a.by(ir.OpAnd, x, 1<<y.Args[1].Aux-1)
	case v.Op >= ir.OpDiv && v.Op <= ir.OpURem:
		return shareDivision(a, v)
	case v.Op == ir.OpUShr && y.Is(int64(8*v.Type.Size()-1)) && x.Op == ir.OpShr:
		return a.op(ir.OpUShr, x.Args[0], y) // only the sign is left either way
	case v.Op == ir.OpMul && x.Op == ir.OpPhi && y.IsConst() && y.Aux > 9 && isPowerOfTwo(y.Aux-1):
		return a.op(ir.OpAdd, a.shift(ir.OpShl, x, bits.TrailingZeros64(uint64(y.Aux-1))), x)
	case v.Op == ir.OpAdd && !v.Type.IsTraced():
		if step := hashStep(a, x, y); step != nil {
			return step
		}
		return hashStep(a, y, x)
	}
	return nil
}

// hashStep computes "h*31 + c" as "h<<5 + (c-h)", which a loop can do in two cycles instead of four.
func hashStep(a arithmetic, product, c *ir.Value) *ir.Value {
	if product.Op != ir.OpMul || product.Args[0].Op != ir.OpPhi || !product.Args[1].IsConst() || c.Op == ir.OpPhi {
		return nil
	}
	h, factor := product.Args[0], product.Args[1].Aux
	if factor < 7 || !isPowerOfTwo(factor+1) {
		return nil
	}
	return a.op(ir.OpAdd, a.shift(ir.OpShl, h, bits.TrailingZeros64(uint64(factor+1))), a.op(ir.OpSub, c, h))
}

// shareDivision makes one division serve for both the quotient and the remainder.
func shareDivision(a arithmetic, v *ir.Value) *ir.Value {
	const lookback = 16
	isQuotient := func(op ir.Op) bool { return op == ir.OpDiv || op == ir.OpUDiv }
	partner, values := v.Op-1, a.Block.Values
	if isQuotient(v.Op) {
		partner = v.Op + 1
	}
	for i := len(values) - 1; i >= max(0, len(values)-lookback); i-- {
		earlier := values[i]
		if earlier.Op != partner || !slices.Equal(earlier.Args, v.Args) {
			continue
		}
		if !isQuotient(v.Op) {
			return a.op(ir.OpSub, v.Args[0], a.op(ir.OpMul, earlier, v.Args[1]))
		}
		quotient := a.Clone(earlier)
		quotient.Op = v.Op
		product := a.NewValue(ir.OpMul, v.Type, quotient, v.Args[1])
		earlier.Op, earlier.Flags, earlier.Args[1] = ir.OpSub, 0, product
		a.Block.Insert(i, product)
		a.Block.Insert(i, quotient)
		return quotient
	}
	return nil
}

// lowBytes returns a value with the same low bytes as v, without the extensions that cannot affect them.
func lowBytes(b *ir.Builder, v *ir.Value, width uint8, depth int) *ir.Value {
	switch op := v.Op; {
	case depth == 0:
	case (op == ir.OpZeroExtend || op == ir.OpSignExtend) && v.Width >= width && v.Args[0].Type == ir.I32:
		return lowBytes(b, v.Args[0], width, depth)
	case op == ir.OpNot:
		if x := lowBytes(b, v.Args[0], width, depth-1); x != v.Args[0] {
			return b.Op(op, ir.I32, x)
		}
	case op >= ir.OpAnd && op <= ir.OpXor:
		if x, y := lowBytes(b, v.Args[0], width, depth-1), lowBytes(b, v.Args[1], width, depth-1); x != v.Args[0] || y != v.Args[1] {
			return b.Op(op, ir.I32, x, y)
		}
	}
	return v
}
