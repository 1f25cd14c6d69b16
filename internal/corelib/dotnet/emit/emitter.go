// Package emit supplies the natives behind System.Reflection.Emit: methods and
// assemblies that a program defines as it runs.
package emit

import (
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Emitter is one runtime's dynamic code. It is safe for concurrent use. Nothing in it is ever unloaded.
type Emitter struct {
	rt        *vm.Runtime
	reflector *reflection.Reflector
	methods   types.Table[dynamicMethod] // by the method's ID
	modules   types.Table[module]        // by the module's ID
}

// New returns an emitter with no code.
func New(rt *vm.Runtime, reflector *reflection.Reflector) *Emitter {
	return &Emitter{rt: rt, reflector: reflector}
}

// AddTo binds the natives of System.Reflection.Emit.
func (e *Emitter) AddTo(t *corelib.Table) {
	e.bindDynamicMethods(t)
	e.bindModules(t)
}
