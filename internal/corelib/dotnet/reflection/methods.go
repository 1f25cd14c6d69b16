package reflection

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

func (r *Reflector) bindMethods(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeMethodHandle::GetAttributes":       func(c *vm.Call) { c.ReturnInt(int(methodArg(c, 0).Flags)) },
		"RuntimeMethodHandle::GetImplAttributes":   func(c *vm.Call) { c.ReturnInt(int(MethodIn(c.Thread, c.Ref(0)).ImplFlags)) },
		"RuntimeMethodHandle::GetMethodTable":      func(c *vm.Call) { returnHandle(c, methodArg(c, 0).Owner) },
		"RuntimeMethodHandle::GetUtf8NameInternal": func(c *vm.Call) { c.ReturnPtr(r.cString(methodArg(c, 0).Name)) },
		"RuntimeMethodHandle::GetMethodDef": func(c *vm.Call) {
			c.ReturnInt(int(max(methodArg(c, 0).Token, metadata.TableMethodDef.Token(0))))
		},
		"RuntimeMethodHandle::GetSlot": func(c *vm.Call) {
			m := methodArg(c, 0)
			slot := vm.Must(m.Slot())
			if slot < 0 {
				slot = slotCount(m.Owner) + indexOf(m)
			}
			c.ReturnInt(slot)
		},
		"RuntimeMethodHandle::IsConstructor": func(c *vm.Call) {
			name := methodArg(c, 0).Name
			c.ReturnBool(name == ".ctor" || name == ".cctor")
		},
		"RuntimeMethodHandle::HasMethodInstantiation":   func(c *vm.Call) { c.ReturnBool(len(methodArg(c, 0).Args) > 0) },
		"RuntimeMethodHandle::GetGenericParameterCount": func(c *vm.Call) { c.ReturnInt(len(methodArg(c, 0).Args)) },
		"RuntimeMethodHandle::IsGenericMethodDefinition": func(c *vm.Call) {
			m := methodArg(c, 0)
			c.ReturnBool(len(m.Args) > 0 && m == m.Uninstantiated())
		},
		"RuntimeMethodHandle::IsTypicalMethodDefinition": func(c *vm.Call) {
			m := MethodIn(c.Thread, c.Ref(0))
			c.ReturnBool(m == m.Definition)
		},
		"RuntimeMethodHandle_GetTypicalMethodDefinition": func(c *vm.Call) {
			qcall.SetObject(c, 1, r.MethodObject(c.Thread, methodArg(c, 0).Definition))
		},
		"RuntimeMethodHandle_StripMethodInstantiation": func(c *vm.Call) {
			qcall.SetObject(c, 1, r.MethodObject(c.Thread, methodArg(c, 0).Uninstantiated()))
		},
		"RuntimeMethodHandle::GetStubIfNeededInternal": func(c *vm.Call) { c.ReturnPtr(c.Ptr(0)) },
		"RuntimeMethodHandle_GetStubIfNeededSlow": func(c *vm.Call) {
			m := methodArg(c, 0)
			if args := qcall.Object(c, 2); args != 0 && args.Length() > 0 {
				m = instantiate(c, m, typesIn(c.Thread, args))
			}
			returnMethod(c, m)
		},
		"RuntimeMethodHandle::GetMethodFromCanonical": func(c *vm.Call) {
			returnMethod(c, typeArg(c, 1).MethodFor(methodArg(c, 0).Uninstantiated()))
		},
		"RuntimeMethodHandle_GetMethodInstantiation": func(c *vm.Call) {
			qcall.SetObject(c, 1, typeArray(c.Thread, methodArg(c, 0).Args, qcall.Bool(c, 2)))
		},
		"RuntimeMethodHandle_ConstructInstantiation": func(c *vm.Call) {
			var b strings.Builder
			writeArguments(&b, methodArg(c, 0).Args, nameFormat(c.Int(1)))
			qcall.SetString(c, 2, b.String())
		},
		"RuntimeMethodHandle::GetLoaderAllocatorInternal": corelib.Zero,
		"RuntimeMethodHandle_GetIsCollectible": func(c *vm.Call) {
			m := methodArg(c, 0)
			c.ReturnBool(r.isCollectible(m.Owner) || slices.ContainsFunc(m.Args, r.isCollectible))
		},
		"RuntimeMethodHandle_GetFunctionPointer": func(c *vm.Call) {
			m := methodArg(c, 0)
			if m.IsOpen() {
				c.Throw("System.InvalidOperationException", "Could not execute the method because either the method itself or the containing type is not fully instantiated.")
			}
			c.ReturnPtr(c.FunctionPointer(m))
		},
		"RuntimeMethodHandle_GetMethodBody":               func(c *vm.Call) { qcall.SetObject(c, 2, bodyObject(c.Thread, methodArg(c, 0))) },
		"ReflectionInvocation_PrepareMethod":              prepareMethod,
		"ReflectionInvocation_PrepareDelegate":            corelib.Zero,
		"UnsafeAccessors_ResolveGenericParamToTypeHandle": resolveAccessorParameter,
		"MethodBase_GetCurrentMethod":                     func(c *vm.Call) { returnMethod(c, markedCaller(c, 0).Definition) },
	})
}

// methodArg reads a RuntimeMethodHandleInternal.
func methodArg(c *vm.Call, i int) *types.Method { return valid(c.Thread, c.MethodFromHandle(c.Ptr(i))) }

// MethodObject returns an IRuntimeMethodInfo.
func (*Reflector) MethodObject(t *vm.Thread, m *types.Method) abi.Ref {
	object := t.New(t.Class("System.RuntimeMethodInfoStub"))
	qcall.SetField(t, object, "m_value", t.MethodHandle(m))
	return object
}

// MethodIn reads an IRuntimeMethodInfo.
func MethodIn(t *vm.Thread, object abi.Ref) *types.Method {
	if object == 0 {
		return valid[types.Method](t, nil)
	}
	field := "m_handle" // of a RuntimeMethodInfo or RuntimeConstructorInfo
	if t.TypeOf(object).Name == "RuntimeMethodInfoStub" {
		field = "m_value"
	}
	return valid(t, t.MethodFromHandle(qcall.Field[uintptr](t, object, field)))
}

func instantiate(c *vm.Call, m *types.Method, args []*types.Type) *types.Method {
	made, err := m.Uninstantiated().Instantiate(args...)
	if err == nil {
		err = made.CheckConstraints()
	}
	if err != nil {
		c.Throw("System.Security.VerificationException", "%v", err)
	}
	return made
}

func prepareMethod(c *vm.Call) {
	m, args := methodArg(c, 0), handlesArg(c, 1)
	if m.IsAbstract() {
		c.Throw("System.ArgumentException", "Abstract methods cannot be prepared.")
	}
	if ownerCount := len(m.Owner.Args); len(args) > 0 && len(args) == ownerCount+len(m.Args) {
		if ownerCount > 0 {
			m = vm.Must(m.Owner.Definition.Instantiate(args[:ownerCount]...)).MethodFor(m.Definition)
		}
		if len(args) > ownerCount {
			m = instantiate(c, m, args[ownerCount:])
		}
	} else if len(args) > 0 || m.IsOpen() {
		c.Throw("System.ArgumentException", "The given generic instantiation was invalid.")
	}
	c.Prepare(m)
}

// markedCaller returns the method that a StackCrawlMarkHandle argument asks for.
// The mark is in a frame of the core library, which never asks about itself.
func markedCaller(c *vm.Call, i int) *types.Method {
	const lookForMyCallersCaller = 2
	core := c.Loader.CoreModule()
	wanted := 1
	if mark := c.Ptr(i); mark != 0 && *abi.At[int32](mark) == lookForMyCallersCaller {
		wanted = 2
	}
	found := c.Method
	c.Caller(func(m *types.Method) bool {
		if m.Module != core {
			found = m
			wanted--
		}
		return wanted > 0
	})
	return found
}

// bodyObject returns a RuntimeMethodBody, or null for a method without CIL.
func bodyObject(t *vm.Thread, m *types.Method) abi.Ref {
	body := vm.Must(m.Body())
	if body == nil {
		return 0
	}
	object := t.New(t.Class("System.Reflection.RuntimeMethodBody"))
	t.SetRef(object, "_IL", t.NewBytes(body.Code))
	qcall.SetField(t, object, "_localSignatureMetadataToken", body.Locals)
	qcall.SetField(t, object, "_maxStackSize", int32(body.MaxStack))
	qcall.SetField(t, object, "_initLocals", body.InitLocals)

	var clauses, locals []abi.Ref
	clauseClass := t.Class("System.Reflection.RuntimeExceptionHandlingClause")
	for _, clause := range body.Clauses {
		each := t.New(clauseClass)
		t.SetRef(each, "_methodBody", object)
		qcall.SetField(t, each, "_flags", clause.Kind)
		qcall.SetField(t, each, "_tryOffset", clause.TryOffset)
		qcall.SetField(t, each, "_tryLength", clause.TryLength)
		qcall.SetField(t, each, "_handlerOffset", clause.HandlerOffset)
		qcall.SetField(t, each, "_handlerLength", clause.HandlerLength)
		qcall.SetField(t, each, "_catchMetadataToken", clause.Class)
		qcall.SetField(t, each, "_filterOffset", clause.FilterOffset)
		clauses = append(clauses, each)
	}
	localClass := t.Class("System.Reflection.RuntimeLocalVariableInfo")
	for i, local := range vm.Must(m.Module.Locals(body.Locals, m.Context())) {
		each := t.New(localClass)
		t.SetRef(each, "_type", t.TypeObject(local.Type))
		qcall.SetField(t, each, "_localIndex", int32(i))
		qcall.SetField(t, each, "_isPinned", local.Pinned)
		locals = append(locals, each)
	}
	t.SetRef(object, "_exceptionHandlingClauses", t.NewRefs(clauseClass, clauses))
	t.SetRef(object, "_localVariables", t.NewRefs(localClass, locals))
	return object
}
