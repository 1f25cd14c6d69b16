package builtin

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func delegateNatives() corelib.Natives {
	return corelib.Natives{
		"Delegate::Combine": func(c *vm.Call) {
			first, second := delegateOperands(c)
			c.ReturnRef(multicast(c, append(first, second...)))
		},
		"Delegate::Remove": func(c *vm.Call) {
			list, part := delegateOperands(c)
			for at := len(list) - len(part); at >= 0 && len(part) > 0; at-- {
				if sameCalls(c, list[at:at+len(part)], part) {
					c.ReturnRef(multicast(c, slices.Delete(list, at, at+len(part))))
					return
				}
			}
			c.ReturnRef(c.Ref(0))
		},
		"Delegate::GetInvocationList": func(c *vm.Call) {
			c.ReturnRef(c.NewRefs(c.Loader.Core(types.Delegate), invocationList(c, c.This())))
		},
		"Delegate::get_Target": func(c *vm.Call) {
			list := invocationList(c, c.This())
			c.ReturnRef(delegateTarget(c, list[len(list)-1]))
		},
		"Delegate::Equals": func(c *vm.Call) {
			a, b := c.This(), c.Ref(1)
			c.ReturnBool(b != 0 && a.Table() == b.Table() && sameCalls(c, invocationList(c, a), invocationList(c, b)))
		},
	}
}

func delegateOperands(c *vm.Call) (first, second []vm.Ref) {
	a, b := c.Ref(0), c.Ref(1)
	if a != 0 && b != 0 && a.Table() != b.Table() {
		c.Throw("System.ArgumentException", "Delegates must be of the same type.")
	}
	return invocationList(c, a), invocationList(c, b)
}

// invocationList returns the single-cast delegates that one calls. Null calls none.
func invocationList(c *vm.Call, delegate vm.Ref) (list []vm.Ref) {
	if delegate == 0 {
		return nil
	}
	array := c.GetRef(delegate, "_invocationList")
	if array == 0 {
		return []vm.Ref{delegate}
	}
	for i := range array.Length() {
		list = append(list, c.Element(array, i))
	}
	return list
}

// delegateTarget is null for a delegate that passes on its arguments alone, and so is its own _target.
func delegateTarget(c *vm.Call, delegate vm.Ref) vm.Ref {
	if *abi.At[uintptr](c.Field(delegate, "_methodPtrAux")) != 0 {
		return 0
	}
	return c.GetRef(delegate, "_target")
}

func sameCalls(c *vm.Call, first, second []vm.Ref) bool {
	return slices.EqualFunc(first, second, func(a, b vm.Ref) bool {
		return delegateTarget(c, a) == delegateTarget(c, b) && c.DelegateMethod(a) == c.DelegateMethod(b)
	})
}

// multicast is the inverse of invocationList.
func multicast(c *vm.Call, list []vm.Ref) vm.Ref {
	switch len(list) {
	case 0:
		return 0
	case 1:
		return list[0]
	}
	class := c.TypeOf(list[0])
	delegate := c.New(class)
	c.SetRef(delegate, "_target", delegate)
	c.SetRef(delegate, "_invocationList", c.NewRefs(c.Loader.Core(types.Object), list))
	*abi.At[int](c.Field(delegate, "_invocationCount")) = len(list)
	*abi.At[uintptr](c.Field(delegate, "_methodPtr")) = c.MulticastInvoke(class)
	return delegate
}
