package corelib

import (
	"sync"

	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Shortcut returns the stub of a method that tries a native first, and runs its own CIL if that declines.
func Shortcut(try func(*vm.Call) bool) func(*Stub) {
	return func(s *Stub) {
		rt, m := s.Runtime, s.For
		original := sync.OnceValue(func() *types.Method {
			return rt.NewMethod(m.Owner, m.Name, vm.Must(m.Signature()), func() vm.Binding { return vm.Binding{Body: vm.Must(il.Of(m))} })
		})
		s.native = func(c *vm.Call) {
			if !try(c) {
				Forward(c, original())
			}
		}
	}
}

// IsStruct says whether values of a type cross into Go by address.
func IsStruct(t *types.Type) bool { return t.Underlying().Kind == types.ValueType }

// ArgumentTypes returns a method's parameters, after "this".
func ArgumentTypes(m *types.Method) []*types.Type {
	params := vm.Must(m.Signature()).Params
	if m.IsStatic() {
		return params
	}
	return append([]*types.Type{m.ThisType()}, params...)
}

// Arguments returns a native's arguments as Thread.Call takes them.
func Arguments(c *vm.Call) []uint64 {
	var args []uint64
	for i, t := range ArgumentTypes(c.Method) {
		if IsStruct(t) {
			args = append(args, uint64(c.Struct(i)))
		} else {
			args = append(args, c.Uint64(i))
		}
	}
	return args
}

// Forward ends a native by calling a method that has its signature.
func Forward(c *vm.Call, target *types.Method) {
	if result := c.Call(target, Arguments(c)...); IsStruct(vm.Must(target.Signature()).Return) {
		c.ReturnStruct(uintptr(result))
	} else {
		c.ReturnUint64(result)
	}
}
