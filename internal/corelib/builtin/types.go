package builtin

import (
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func thisType(c *vm.Call) *types.Type { return c.TypeFromObject(c.This()) }

func typeArgument(c *vm.Call, i int, name string) *types.Type {
	return c.TypeFromObject(required(c, i, name))
}

func returnType(c *vm.Call, t *types.Type) {
	if t != nil {
		c.ReturnRef(c.TypeObject(t))
	}
}

func typeNatives() corelib.Natives {
	is := func(test func(*types.Type) bool) vm.Native {
		return func(c *vm.Call) { c.ReturnBool(test(thisType(c))) }
	}
	isKind := func(kind types.Kind) vm.Native {
		return is(func(t *types.Type) bool { return t.Kind == kind })
	}
	return corelib.Natives{
		"RuntimeTypeHandle::get_Value": func(c *vm.Call) {
			if t := c.TypeFromObject(*abi.At[vm.Ref](c.Ptr(0))); t != nil {
				c.ReturnPtr(c.TypeHandle(t))
			}
		},
		"MemberInfo::get_Name": func(c *vm.Call) { c.ReturnString(simpleName(thisType(c))) },
		"Type::ToString":       func(c *vm.Call) { c.ReturnString(thisType(c).ReflectionName()) },
		"Type::get_FullName":   func(c *vm.Call) { c.ReturnString(fullName(thisType(c))) },
		"Type::get_Namespace": func(c *vm.Call) {
			t := innermost(thisType(c))
			for t.Enclosing() != nil {
				t = t.Enclosing()
			}
			if t.Namespace != "" {
				c.ReturnString(t.Namespace)
			}
		},
		"Type::get_BaseType":   func(c *vm.Call) { returnType(c, thisType(c).Base()) },
		"Type::GetElementType": func(c *vm.Call) { returnType(c, thisType(c).Elem) },
		"Type::MakeArrayType":  func(c *vm.Call) { returnType(c, thisType(c).VectorOf()) },
		"Type::GetGenericArguments": func(c *vm.Call) {
			var objects []vm.Ref
			for _, argument := range innermost(thisType(c)).Args {
				objects = append(objects, c.TypeObject(argument))
			}
			c.ReturnRef(c.NewRefs(c.Loader.Core(types.SystemType), objects))
		},
		"Type::get_IsAbstract": is((*types.Type).IsAbstract), "Type::get_IsSealed": is((*types.Type).IsSealed),
		"Type::get_IsArray": is((*types.Type).IsArray), "Type::get_IsEnum": is((*types.Type).IsEnum),
		"Type::get_IsByRef": isKind(types.ByRef), "Type::get_IsPointer": isKind(types.Pointer),
		"Type::get_IsInterface":   isKind(types.Interface),
		"Type::get_IsValueType":   is((*types.Type).IsValueType),
		"Type::get_IsClass":       is(func(t *types.Type) bool { return !t.IsValueType() && t.Kind != types.Interface }),
		"Type::get_IsGenericType": is(func(t *types.Type) bool { return len(t.Args) > 0 }),
		"Type::get_IsPrimitive":   is(func(t *types.Type) bool { return t.Kind.IsPrimitive() }),
		"Type::IsAssignableFrom": func(c *vm.Call) {
			other := c.TypeFromObject(c.Ref(1))
			c.ReturnBool(other != nil && other.CanCastTo(thisType(c)))
		},
		"Type::IsSubclassOf": func(c *vm.Call) {
			base := typeArgument(c, 1, "type")
			c.ReturnBool(thisType(c) != base && thisType(c).DerivesFrom(base))
		},
		"Type::IsInstanceOfType":    func(c *vm.Call) { c.ReturnBool(c.IsInstance(c.Ref(1), thisType(c))) },
		"Activator::CreateInstance": createInstance,
	}
}

// innermost returns a type without its array, pointer and byref marks.
func innermost(t *types.Type) *types.Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// marks returns those, as in "[]*".
func marks(t *types.Type) string {
	return strings.TrimPrefix(t.ReflectionName(), innermost(t).ReflectionName())
}

func simpleName(t *types.Type) string { return innermost(t).Name + marks(t) }

// fullName differs from .NET's in naming no assemblies among the type arguments.
func fullName(t *types.Type) string {
	if t.IsGenericDefinition() {
		return t.FullName()
	}
	return t.ReflectionName()
}

func createInstance(c *vm.Call) {
	t := typeArgument(c, 0, "type")
	const cannot = "Cannot dynamically create an instance of type '%s'. Reason: %s."
	switch constructor := t.DefaultConstructor(); {
	case t.IsNullable():
	case t.Kind == types.Interface:
		c.Throw("System.MissingMethodException", cannot, t.ReflectionName(), "Cannot create an instance of an interface")
	case t.IsAbstract():
		c.Throw("System.MissingMethodException", cannot, t.ReflectionName(), "Cannot create an abstract class")
	case t.IsOpen() || t.IsByRefLike() || constructor == nil && !t.IsValueType():
		c.Throw("System.MissingMethodException", cannot, t.ReflectionName(), "No parameterless constructor defined")
	case constructor == nil:
		c.ReturnRef(c.New(t))
	default:
		var object vm.Ref
		if thrown := c.Try(func() { object = c.Construct(constructor) }); thrown != 0 {
			const message = "Exception has been thrown by the target of an invocation."
			c.ThrowObject(c.ConstructException(c.Class("System.Reflection.TargetInvocationException"), message, thrown))
		}
		c.ReturnRef(object)
	}
}
