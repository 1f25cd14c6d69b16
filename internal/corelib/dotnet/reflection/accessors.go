package reflection

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

const compilerServices = "System.Runtime.CompilerServices"

// The values of UnsafeAccessorKind.
const (
	accessConstructor = iota
	accessMethod
	accessStaticMethod
	accessField
	accessStaticField
)

// BindAccessor writes the body of an [UnsafeAccessor] method, and returns the zero Binding for any other.
func (r *Reflector) BindAccessor(m *types.Method) vm.Binding {
	if m.Token == 0 || m.IsAbstract() || m.IsRuntime() || m.Module.File().MethodDef(m.Token.Row()).RVA != 0 {
		return vm.Binding{}
	}
	file := m.Module.File()
	row := file.FindAttribute(m.Token, compilerServices, "UnsafeAccessorAttribute")
	if row == 0 {
		return vm.Binding{}
	}
	a := accessor{name: m.Name, declared: vm.Must(m.Signature())}
	a.types = slices.Concat([]*types.Type{a.declared.Return}, a.declared.Params)
	attribute := vm.Must(file.DecodeAttribute(file.CustomAttribute(row), func(metadata.Token, string) (metadata.ElementType, error) {
		return metadata.ElemI4, nil
	}))
	a.kind = int(attribute.Fixed[0].Int())
	for _, named := range attribute.Named {
		if named.Name == "Name" && !named.Value.Null {
			a.name = named.Value.Text
		}
	}
	names := accessorTypeNames(m)
	if len(names) == 0 {
		return a.bind(r.rt, m)
	}
	// Only the library can look up a type's name, so that waits for the first call.
	var resolved atomic.Pointer[types.Method]
	return vm.Binding{Native: func(c *vm.Call) {
		if resolved.Load() == nil {
			a := a
			a.types = slices.Clone(a.types)
			for index, name := range names {
				a.types[index] = r.accessorType(c.Thread, m, name)
			}
			resolved.Store(c.NewMethod(m.Owner, m.Name, a.declared, func() vm.Binding { return a.bind(r.rt, m) }))
		}
		corelib.Forward(c, resolved.Load())
	}}
}

// accessor writes one such method.
type accessor struct {
	*corelib.Stub
	kind     int
	name     string
	declared *types.Signature
	types    []*types.Type // the result and parameters, as [UnsafeAccessorType] replaces them
}

func (a accessor) bind(rt *vm.Runtime, m *types.Method) vm.Binding {
	return corelib.Generate(rt, m, func(s *corelib.Stub) {
		a.Stub = s
		a.write()
	})
}

// accessorTypeNames returns what [UnsafeAccessorType] says of each parameter; the result is number 0.
func accessorTypeNames(m *types.Method) map[int]string {
	file, names := m.Module.File(), map[int]string{}
	for row := range file.Params(m.Token.Row()).All() {
		blob, ok := m.Module.Attribute(metadata.TableParam.Token(row), compilerServices, "UnsafeAccessorTypeAttribute")
		if index := int(file.Param(row).Sequence); ok && index <= m.ParamCount() {
			names[index] = firstString(file, blob)
		}
	}
	return names
}

func (r *Reflector) accessorType(t *vm.Thread, m *types.Method, name string) *types.Type {
	loader := t.Loader
	resolve := t.Class("System.Reflection.TypeNameResolver").FindMethodBySig("GetTypeHelper",
		loader.Primitive(types.Char).PointerTo(), t.Class("System.Reflection.RuntimeAssembly"),
		loader.Primitive(types.Bool), loader.Primitive(types.Bool), loader.Primitive(types.I))
	object := t.Call(resolve, uint64(qcall.NewUTF16(t, name)), uint64(r.AssemblyObject(t, m.Module)), 1, 0, uint64(t.MethodHandle(m)))
	return t.TypeFromObject(abi.Ref(object))
}

// resolveAccessorParameter gives the meaning of !0 or !!0 in the name of an accessor's type.
func resolveAccessorParameter(c *vm.Call) {
	m := methodArg(c, 0)
	args := m.Owner.Args
	if qcall.Bool(c, 1) {
		args = m.Args
	}
	var arg *types.Type
	if index := int(c.Uint32(2)); index < len(args) {
		arg = args[index]
	}
	returnHandle(c, arg)
}

func (a *accessor) throw(class, format string, args ...any) {
	a.Throw(class, fmt.Sprintf(format, args...))
}

func (a *accessor) write() {
	result, params := a.types[0], a.types[1:]
	isField := a.kind == accessField || a.kind == accessStaticField
	switch {
	case !a.For.IsStatic(), a.kind != accessConstructor && len(params) == 0, isField && (len(params) != 1 || result.Kind != types.ByRef),
		(a.kind == accessMethod || a.kind == accessField) && params[0].IsValueType():
		a.throw("System.BadImageFormatException", "Invalid usage of UnsafeAccessorAttribute.")
	case a.kind == accessConstructor:
		a.name = ".ctor"
		a.writeCall(opcode.Newobj, result, a.Runtime.Loader.Primitive(types.Void), 0)
	case isField:
		a.writeField(referent(params[0]), result.Elem)
	case a.kind == accessStaticMethod:
		a.writeCall(opcode.Call, referent(params[0]), result, 1)
	default:
		a.writeCall(opcode.Callvirt, referent(params[0]), result, 1)
	}
}

func referent(t *types.Type) *types.Type {
	if t.Kind == types.ByRef {
		return t.Elem
	}
	return t
}

// argument pushes an argument, cast to the type that it stands for.
func (a *accessor) argument(i int) {
	a.Arg(i)
	if wanted := a.types[i+1]; wanted != a.declared.Params[i] && wanted.IsReference() {
		a.Type(opcode.Castclass, wanted)
	}
}

func (a *accessor) writeField(owner, of *types.Type) {
	field := owner.FindField(a.name)
	switch {
	case field == nil || field.Owner != owner || field.IsStatic() != (a.kind == accessStaticField) || vm.Must(field.Type()) != of:
		a.throw("System.MissingFieldException", "Field not found: '%s.%s'.", owner.Name, a.name)
		return
	case field.IsStatic():
		a.Field(opcode.Ldsflda, field)
	default:
		a.argument(0)
		a.Field(opcode.Ldflda, field)
	}
	a.Op(opcode.Ret)
}

// writeCall calls the method whose parameters are the accessor's from first on.
func (a *accessor) writeCall(call opcode.Op, owner, result *types.Type, first int) {
	for _, m := range owner.MethodsNamed(a.name) {
		if len(m.Args) > 0 && len(m.Args) == len(a.For.Args) {
			m = vm.Must(m.Instantiate(a.For.Args...))
		}
		sig := vm.Must(m.Signature())
		if m.IsOpen() || m.IsStatic() != (a.kind == accessStaticMethod) || sig.Return != result || !slices.Equal(sig.Params, a.types[1+first:]) {
			continue
		}
		if a.kind == accessMethod {
			first = 0
			if owner.IsValueType() {
				call = opcode.Call
			}
		}
		for i := first; i < len(a.declared.Params); i++ {
			a.argument(i)
		}
		a.Method(call, m)
		a.Op(opcode.Ret)
		return
	}
	a.throw("System.MissingMethodException", "Method not found: '%s.%s'.", owner.Name, a.name)
}
