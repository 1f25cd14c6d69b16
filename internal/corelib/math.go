package corelib

import (
	"math"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/vm"
)

// AddMath binds the functions of Math and MathF that CoreLib leaves to its runtime.
func AddMath(t *Table) {
	natives := Natives{
		"Math::FusedMultiplyAdd": func(c *vm.Call) {
			c.ReturnFloat64(math.FMA(c.Float64(0), c.Float64(1), c.Float64(2)))
		},
		"Math::ModF": func(c *vm.Call) {
			whole, fraction := modF(c.Float64(0))
			*abi.At[float64](c.Ptr(1)) = whole
			c.ReturnFloat64(fraction)
		},
	}
	for name, f := range map[string]func(float64) float64{
		"Acos": math.Acos, "Acosh": math.Acosh, "Asin": math.Asin, "Asinh": math.Asinh,
		"Atan": math.Atan, "Atanh": math.Atanh, "Cbrt": math.Cbrt, "Ceiling": math.Ceil,
		"Cos": math.Cos, "Cosh": math.Cosh, "Exp": math.Exp, "Floor": math.Floor,
		"Log": math.Log, "Log2": math.Log2, "Log10": math.Log10, "Sin": math.Sin,
		"Sinh": math.Sinh, "Sqrt": math.Sqrt, "Tan": math.Tan, "Tanh": math.Tanh,
	} {
		natives["Math::"+name] = func(c *vm.Call) { c.ReturnFloat64(f(c.Float64(0))) }
		natives["MathF::"+name] = func(c *vm.Call) { c.ReturnFloat32(float32(f(float64(c.Float32(0))))) }
	}
	for name, f := range map[string]func(x, y float64) float64{"Atan2": math.Atan2, "Pow": math.Pow} {
		natives["Math::"+name] = func(c *vm.Call) { c.ReturnFloat64(f(c.Float64(0), c.Float64(1))) }
		natives["MathF::"+name] = func(c *vm.Call) {
			c.ReturnFloat32(float32(f(float64(c.Float32(0)), float64(c.Float32(1)))))
		}
	}
	t.Natives(natives)
}

// modF is C's modf, which gives an infinity no fraction.
func modF(x float64) (whole, fraction float64) {
	if math.IsInf(x, 0) {
		return x, math.Copysign(0, x)
	}
	return math.Modf(x)
}
