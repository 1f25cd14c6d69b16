package builtin

import (
	"fmt"
	"math"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func signature(c *vm.Call) *types.Signature { return vm.Must(c.Method.Signature()) }

// firstParameter is the index of the first argument after "this".
func firstParameter(c *vm.Call) int {
	if c.Method.IsStatic() {
		return 0
	}
	return 1
}

// argumentCount counts "this" too.
func argumentCount(c *vm.Call) int { return firstParameter(c) + len(signature(c).Params) }

func argumentType(c *vm.Call, i int) *types.Type {
	if i < firstParameter(c) {
		return c.Method.Owner
	}
	return signature(c).Params[i-firstParameter(c)]
}

// optional finds the last argument whose type has a name, such as "Boolean".
func optional(c *vm.Call, typeName string) (i int, ok bool) {
	for i := argumentCount(c) - 1; i >= firstParameter(c); i-- {
		if argumentType(c, i).Name == typeName {
			return i, true
		}
	}
	return 0, false
}

// option returns such an argument, which is a bool, an int32 or an enum, or else zero.
func option(c *vm.Call, typeName string) int {
	if i, ok := optional(c, typeName); ok {
		return c.Int(i)
	}
	return 0
}

// required returns an argument that must not be null.
func required(c *vm.Call, i int, name string) vm.Ref {
	if c.Ref(i) == 0 {
		throwArgument(c, "System.ArgumentNullException", name, "")
	}
	return c.Ref(i)
}

// payload is the address of a boxed value.
func payload(box vm.Ref) uintptr { return uintptr(box) + abi.DataOffset }

func argumentException(c *vm.Call, class, name, message string) vm.Ref {
	exception := c.NewException(class, message)
	c.SetRef(exception, "_paramName", c.NewString(name))
	return exception
}

func throwArgument(c *vm.Call, class, name, message string) {
	c.ThrowObject(argumentException(c, class, name, message))
}

func throwBadArgument(c *vm.Call, name, message string) {
	throwArgument(c, "System.ArgumentException", name, message)
}

func throwCast(c *vm.Call, object vm.Ref, to string) {
	c.Throw("System.InvalidCastException", "Unable to cast object of type '%s' to type '%s'.", c.TypeOf(object).ReflectionName(), to)
}

// checkRange throws ArgumentOutOfRangeException unless ok.
func checkRange(c *vm.Call, ok bool, name, message string) {
	if !ok {
		throwArgument(c, "System.ArgumentOutOfRangeException", name, message)
	}
}

// throwValue throws an ArgumentOutOfRangeException that shows the value, and says what it must be.
func throwValue[T int | uint32](c *vm.Call, name string, n T, must string) {
	exception := argumentException(c, "System.ArgumentOutOfRangeException", name, fmt.Sprintf("%s ('%d') must be %s.", name, n, must))
	kind := types.I4
	if n > math.MaxInt32 {
		kind = types.U4
	}
	box := c.New(c.Loader.Primitive(kind))
	*abi.At[int32](payload(box)) = int32(n)
	c.SetRef(exception, "_actualValue", box)
	c.ThrowObject(exception)
}

func nonNegative(c *vm.Call, i int, name string) int {
	if c.Int(i) < 0 {
		throwValue(c, name, c.Int(i), "a non-negative value")
	}
	return c.Int(i)
}

func atMost(c *vm.Call, name string, n, limit int) {
	if n > limit || n < 0 {
		throwValue(c, name, n, fmt.Sprintf("less than or equal to '%d'", limit))
	}
}

const (
	indexAtMostSize = "Index was out of range. Must be non-negative and less than or equal to the size of the collection."
	indexBelowSize  = "Index was out of range. Must be non-negative and less than the size of the collection."
)
