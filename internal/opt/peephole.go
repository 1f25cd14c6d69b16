package opt

import (
	"math/bits"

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
