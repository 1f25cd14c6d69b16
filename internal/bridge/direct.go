package bridge

import (
	"context"
	"math"
	"runtime"
	"unsafe"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Reflection takes longer than the rest of a call together, so a function of scalars is called without it.
//
// On amd64 and arm64, Go passes integers and floats in two separate runs of
// registers, and the caller provides room to spill them. A function can therefore
// be called as if it took more of each, and returned more, so long as every
// pointer (here a context or an error) is declared in its true place.
// See src/cmd/compile/abi-internal.md in Go's sources.
const hasRegisterConvention = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

const maxDirectIntegers, maxDirectFloats = 6, 4

type registers struct {
	i [maxDirectIntegers]uint64
	f [maxDirectFloats]float64
}

type directPlan struct {
	*hostPlan
	arguments []conversion
	returned  conversion // the zero value if there is no result
}

func planDirect(h *hostPlan, sig *types.Signature) *directPlan {
	d := &directPlan{hostPlan: h}
	floats, first := 0, h.goType.NumIn()-len(sig.Params)
	for i, param := range sig.Params {
		c := conversion{managedScalar(param), goScalar(h.goType.In(first + i))}
		if !c.isPossible() {
			return nil
		}
		if d.arguments = append(d.arguments, c); c.to.kind == float {
			floats++
		}
	}
	if h.result != nil {
		if d.returned = (conversion{goScalar(h.goType.Out(0)), managedScalar(sig.Return)}); !d.returned.isPossible() {
			return nil
		}
	}
	if !hasRegisterConvention || floats > maxDirectFloats || len(d.arguments)-floats > maxDirectIntegers {
		return nil
	}
	return d
}

func (d *directPlan) call(c *vm.Call, function any, first int) {
	var r registers
	integers, floats := 0, 0
	for i, argument := range d.arguments {
		if word := argument.apply(c.Uint64(first + i)); argument.to.kind == float {
			r.f[floats] = math.Float64frombits(word)
			floats++
		} else {
			r.i[integers] = word
			integers++
		}
	}
	var ctx context.Context
	if d.hasContext {
		ctx = c.Context()
	}
	var word uint64
	d.run(c, func() (err error) {
		word, err = d.invoke(ctx, (*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1], &r)
		return err
	})
	if d.result != nil {
		c.ReturnUint64(d.returned.apply(word))
	}
}

func (d *directPlan) invoke(ctx context.Context, function unsafe.Pointer, r *registers) (word uint64, err error) {
	isFloat, x := d.returned.from.kind == float, 0.0
	switch {
	case !d.hasError:
		word, x = callAs[uint64, float64](ctx, function, r)
	case d.result != nil && !isFloat:
		word, err = callAs[uint64, error](ctx, function, r)
	default:
		x, err = callAs[float64, error](ctx, function, r)
	}
	if isFloat {
		word = math.Float64bits(x)
	}
	return word, err
}

func callAs[A, B any](ctx context.Context, function unsafe.Pointer, r *registers) (A, B) {
	if ctx != nil {
		f := *(*func(context.Context, uint64, uint64, uint64, uint64, uint64, uint64, float64, float64, float64, float64) (A, B))(unsafe.Pointer(&function))
		return f(ctx, r.i[0], r.i[1], r.i[2], r.i[3], r.i[4], r.i[5], r.f[0], r.f[1], r.f[2], r.f[3])
	}
	f := *(*func(uint64, uint64, uint64, uint64, uint64, uint64, float64, float64, float64, float64) (A, B))(unsafe.Pointer(&function))
	return f(r.i[0], r.i[1], r.i[2], r.i[3], r.i[4], r.i[5], r.f[0], r.f[1], r.f[2], r.f[3])
}
