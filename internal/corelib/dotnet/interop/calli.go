package interop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Marshaller returns a static method that takes the arguments of an unmanaged calli and
// then the function, and converts them. It returns nil if they pass as they are.
func (l *Linker) Marshaller(from *types.Module, sig *types.Signature) *types.Method {
	n := l.describeSignature(from, sig)
	if n.isBlittable() {
		return nil
	}
	// Types are unique, so their numbers identify a signature.
	var name strings.Builder
	fmt.Fprint(&name, "Calli ", n.raw)
	for _, param := range sig.Params {
		fmt.Fprint(&name, " ", param.ID)
	}
	return l.stub(stubKey{name.String(), sig.Return}, func() *types.Method {
		params := slices.Concat(sig.Params, []*types.Type{n.primitive(types.I)})
		var m *types.Method
		m = l.rt.NewMethod(l.rt.Loader.Core(types.Object), "calli", &types.Signature{Return: sig.Return, Params: params, Fixed: len(params)}, func() vm.Binding {
			return l.bindCall(m, n, false, func(s *corelib.Stub) { s.Arg(len(sig.Params)) })
		})
		return m
	})
}

func (n *nativeSignature) isBlittable() bool {
	return !slices.ContainsFunc(append([]parameter{n.result}, n.params...), func(p parameter) bool {
		if p.isByRef() || p.declared.IsReference() {
			return true
		}
		blittable := p.declared.Kind == types.Void
		if !blittable {
			attempt(func() { blittable = n.convert(p.declared, p.as).blittable })
		}
		return !blittable
	})
}
