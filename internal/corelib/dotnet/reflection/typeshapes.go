package reflection

import (
	"slices"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

const maxRank = 32

// bindTypeShapes binds the natives that make one type from others.
func (r *Reflector) bindTypeShapes(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeTypeHandle_Instantiate": func(c *vm.Call) {
			made := vm.Must(qcall.Type(c, 0).Instantiate(handlesArg(c, 1)...))
			c.Check(made.CheckConstraints())
			qcall.SetType(c, 3, made)
		},
		"RuntimeTypeHandle_MakeSZArray": func(c *vm.Call) { qcall.SetType(c, 1, elementArg(c).VectorOf()) },
		"RuntimeTypeHandle_MakeArray": func(c *vm.Call) {
			element, rank := elementArg(c), c.Int(1)
			if rank > maxRank {
				throwUnloadable(c, element, "has too many dimensions")
			}
			qcall.SetType(c, 2, element.ArrayOf(rank))
		},
		"RuntimeTypeHandle_MakeByRef":   func(c *vm.Call) { qcall.SetType(c, 1, referentArg(c).ByRefTo()) },
		"RuntimeTypeHandle_MakePointer": func(c *vm.Call) { qcall.SetType(c, 1, referentArg(c).PointerTo()) },
		"RuntimeTypeHandle_SatisfiesConstraints": func(c *vm.Call) {
			c.ReturnBool(satisfies(qcall.Type(c, 3), qcall.Type(c, 0)))
		},
	})
}

func elementArg(c *vm.Call) *types.Type {
	element := qcall.Type(c, 0)
	if element.Kind == types.ByRef || element.Kind == types.Void || element.IsByRefLike() {
		throwUnloadable(c, element, "cannot be the element of an array")
	}
	return element
}

func referentArg(c *vm.Call) *types.Type {
	referent := qcall.Type(c, 0)
	if referent.Kind == types.ByRef || referent.Is(types.TypedReference) {
		throwUnloadable(c, referent, "cannot be pointed at")
	}
	return referent
}

func throwUnloadable(c *vm.Call, t *types.Type, reason string) {
	c.Throw("System.TypeLoadException", "Type '%s' from assembly '%s' %s.", typeName(t, withNamespace), DisplayName(NameOf(moduleOf(t))), reason)
}

// satisfies says whether one argument suits its parameter, whatever the others are.
// The library asks only to find the culprit of an instantiation that failed.
func satisfies(arg, param *types.Type) bool {
	flags := param.ParamFlags()
	switch {
	case arg.IsGenericParam():
		return true
	case flags&metadata.GenericReferenceType != 0 && !arg.IsReference(),
		flags&metadata.GenericValueType != 0 && (!arg.IsValueType() || arg.IsNullable()),
		flags&metadata.GenericAllowByRefLike == 0 && arg.IsByRefLike():
		return false
	case flags&metadata.GenericDefaultConstructor != 0 && !arg.IsValueType():
		if constructor := arg.DefaultConstructor(); arg.IsAbstract() || constructor == nil || !isPublic(constructor) {
			return false
		}
	}
	var context types.Context
	switch owner := param.ParamOwner().(type) {
	case *types.Type:
		context.TypeArgs = slices.Clone(owner.Args)
		context.TypeArgs[param.Index] = arg
	case *types.Method:
		context = types.Context{TypeArgs: owner.Owner.Args, MethodArgs: slices.Clone(owner.Args)}
		context.MethodArgs[param.Index] = arg
	}
	return !slices.ContainsFunc(vm.Must(param.Constraints()), func(constraint *types.Type) bool {
		constraint = constraint.Substitute(context)
		return !constraint.IsOpen() && !arg.CanCastTo(constraint)
	})
}

func isPublic(m *types.Method) bool {
	return m.Flags&metadata.MethodAccessMask == metadata.MethodPublic
}
