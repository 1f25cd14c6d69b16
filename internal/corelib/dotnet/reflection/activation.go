package reflection

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

func (r *Reflector) bindActivation(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeTypeHandle_GetActivationInfo": r.getActivationInfo,
		"ReflectionSerialization_GetCreateUninitializedObjectInfo": func(c *vm.Call) {
			class := qcall.Type(c, 0)
			checkAllocatable(c, class, "System.MemberAccessException")
			if class.IsByRefLike() {
				c.Throw("System.NotSupportedException", "Cannot create boxed ByRef-like values.")
			}
			if !class.IsBeforeFieldInit() {
				c.InitType(class)
			}
			qcall.Set(c, 1, r.allocator(boxedAs(class)))
		},
		"ReflectionInvocation_GetBoxInfo": func(c *vm.Call) {
			class := qcall.Type(c, 0)
			checkAllocatable(c, class, "System.MemberAccessException")
			if class.IsByRefLike() {
				c.Throw("System.NotSupportedException", "Cannot create boxed ByRef-like values.")
			}
			qcall.Set(c, 1, r.allocator(boxedAs(class)))
			if class.IsNullable() {
				qcall.Set(c, 3, int32(vm.Must(class.Fields()[1].Offset())))
			}
			qcall.Set(c, 4, uint32(vm.Must(boxedAs(class).Layout()).Size))
		},
		"RuntimeTypeHandle_CreateInstanceForAnotherGenericParameter": func(c *vm.Call) {
			class := vm.Must(qcall.Type(c, 0).Definition.Instantiate(handlesArg(c, 1)...))
			qcall.SetObject(c, 3, c.Construct(class.DefaultConstructor()))
		},
		"RuntimeTypeHandle_InternalAlloc": func(c *vm.Call) { qcall.SetObject(c, 1, c.New(qcall.Handle(c, 0))) },
		"Array_CreateInstance":            createArray,
		"Array_GetElementConstructorEntrypoint": func(c *vm.Call) {
			c.ReturnPtr(c.FunctionPointer(qcall.Type(c, 0).Elem.DefaultConstructor()))
		},
	})
	t.Overrides(corelib.Stubs{"Activator::CreateInstance": writeCreateInstance})
}

func boxedAs(t *types.Type) *types.Type {
	if t.IsNullable() {
		return t.Args[0]
	}
	return t
}

// allocator returns a function that ignores its argument and gives a zeroed instance.
func (r *Reflector) allocator(class *types.Type) uintptr {
	return r.rt.FunctionPointer(r.allocatorStub(class))
}

func (r *Reflector) allocatorStub(class *types.Type) *types.Method {
	loader := r.rt.Loader
	params := []*types.Type{loader.Primitive(types.I)}
	return r.stub(image.Stub{Kind: stubAllocate, Of: class}, "Allocate", loader.Core(types.Object), params, func(s *corelib.Stub) {
		s.Allocate(class)
		s.Op(opcode.Ret)
	})
}

// checkAllocatable refuses a type that has no plain instances; an abstract one gets the given exception.
func checkAllocatable(c *vm.Call, class *types.Type, abstract string) {
	switch {
	case class.Kind == types.Void:
		c.Throw("System.ArgumentException", "Type is not supported.")
	case !hasTable(class) || class.IsArray():
		c.Throw(wrongKind(abstract), "Type is not supported.")
	case class.IsDelegate():
		c.Throw("System.ArgumentException", "Type is not supported.")
	case class.Is(types.String):
		c.Throw(wrongKind(abstract), "Uninitialized Strings cannot be created.")
	case class.Kind == types.Interface:
		c.Throw(abstract, "Cannot create an instance of an interface.")
	case class.IsAbstract():
		c.Throw(abstract, "Cannot create an abstract class.")
	case class.IsOpen():
		c.Throw("System.MemberAccessException", "Cannot create a type for which Type.ContainsGenericParameters is true.")
	}
}

func wrongKind(abstract string) string {
	if abstract == "System.MissingMethodException" {
		return abstract
	}
	return "System.ArgumentException"
}

func (r *Reflector) getActivationInfo(c *vm.Call) {
	class := c.TypeFromObject(qcall.Object(c, 0))
	checkAllocatable(c, class, "System.MissingMethodException")
	constructor := class.DefaultConstructor()
	if constructor == nil && !class.IsValueType() {
		c.Throw("System.MissingMethodException", "No parameterless constructor defined.")
	}
	if !class.IsNullable() {
		qcall.Set(c, 1, r.allocator(class))
	}
	if constructor != nil {
		qcall.Set(c, 3, c.BoxedFunctionPointer(constructor))
		if class.IsValueType() {
			qcall.Set(c, 4, c.FunctionPointer(constructor))
		}
	}
	qcall.Set(c, 5, qcall.BoolOf(constructor == nil || isPublic(constructor)))
}

// invocationException returns the constructor that wraps what a reflected call has thrown.
func invocationException(rt *vm.Runtime) *types.Method {
	return rt.Class("System.Reflection.TargetInvocationException").FindMethodBySig(".ctor", rt.Loader.Core(types.Exception))
}

// writeCreateInstance makes C#'s "new T()" a plain construction. The library deals with a T that has none.
func writeCreateInstance(s *corelib.Stub) {
	if len(s.For.Args) != 1 {
		return
	}
	class := s.For.Args[0]
	constructor := class.DefaultConstructor()
	switch {
	case constructor == nil && class.IsValueType():
		s.Load(s.NewLocal(class))
		s.Op(opcode.Ret)
	case constructor != nil && isPublic(constructor) && !class.IsAbstract():
		result := s.NewLocal(class)
		s.TryCatch(func() {
			s.Method(opcode.Newobj, constructor)
			s.Store(result)
		}, s.Runtime.Loader.Core(types.Exception), func() {
			s.Method(opcode.Newobj, invocationException(s.Runtime))
			s.Op(opcode.Throw)
		})
		s.Load(result)
		s.Op(opcode.Ret)
	}
}

func createArray(c *vm.Call) {
	element, rank := qcall.Type(c, 0), c.Int(1)
	if qcall.Bool(c, 4) {
		element = element.Elem
	}
	switch {
	case element.Kind == types.ByRef:
		c.Throw("System.NotSupportedException", "Type is not supported.")
	case element.Kind == types.Void:
		c.Throw("System.NotSupportedException", "Arrays of System.Void are not supported.")
	case element.IsByRefLike():
		c.Throw("System.NotSupportedException", "Cannot create arrays of ByRef-like values.")
	case element.IsOpen():
		c.Throw("System.NotSupportedException", "Cannot create arrays of open type.")
	case rank > maxRank:
		throwUnloadable(c, element, "has too many dimensions")
	}
	lengths := abi.Slice[int32](c.Ptr(2), rank)
	var lowerBounds []int32
	if c.Ptr(3) != 0 {
		lowerBounds = abi.Slice[int32](c.Ptr(3), rank)
	}
	if rank == 1 && (lowerBounds == nil || lowerBounds[0] == 0) {
		qcall.SetObject(c, 5, c.NewVector(element, int(lengths[0])))
	} else {
		qcall.SetObject(c, 5, c.NewArray(element.ArrayOf(rank), lengths, lowerBounds))
	}
}
