package vm

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// Optimized returns a method's IR after the optimiser, for a listing. It runs
// no managed code, so there is no profile and no type is initialised.
func (rt *Runtime) Optimized(m *types.Method) (*ir.Func, error) {
	f := ir.NewFunc()
	options := translate.Options{Optimize: true, MarkAll: true, DeferLoadErrors: rt.Config.DeferLoadErrors}
	return f, attempt(func() {
		check(rt.translation.NewTranslator().Translate(f, m, options))
		rt.optimize(new(opt.Optimizer), f)
	})
}
