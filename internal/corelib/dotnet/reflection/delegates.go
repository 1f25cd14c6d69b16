package reflection

import (
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// bindingFlags is CoreLib's DelegateBindingFlags.
type bindingFlags int

const (
	staticOnly bindingFlags = 1 << iota
	instanceOnly
	openOnly
	closedOnly
	neverCloseOverNull
	ignoringCase
	relaxedSignature
)

func (r *Reflector) bindDelegates(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"Delegate_FindMethodHandle": func(c *vm.Call) {
			qcall.SetObject(c, 1, r.MethodObject(c.Thread, c.DelegateMethod(qcall.Object(c, 0))))
		},
		"Delegate_InternalEqualMethodHandles": func(c *vm.Call) {
			c.ReturnBool(c.DelegateMethod(qcall.Object(c, 0)) == c.DelegateMethod(qcall.Object(c, 1)))
		},
		"Delegate_BindToMethodInfo": func(c *vm.Call) { c.ReturnBool(tryBind(c, methodArg(c, 2), bindingFlags(c.Int(4)))) },
		"Delegate_BindToMethodName": func(c *vm.Call) {
			name, flags := qcall.UTF8(c.Ptr(3)), bindingFlags(c.Int(4))
			for class := qcall.Type(c, 2); class != nil; class = class.Base() {
				for _, m := range class.Methods() {
					named := m.Name == name || flags&ignoringCase != 0 && strings.EqualFold(m.Name, name)
					if named && len(m.Args) == 0 && tryBind(c, m, flags) {
						c.ReturnBool(true)
						return
					}
				}
			}
			c.ReturnBool(false)
		},
	})
}

// tryBind points a new delegate, the first argument, at m and the second argument, if they suit it.
func tryBind(c *vm.Call, m *types.Method, flags bindingFlags) bool {
	delegate, target := qcall.Object(c, 0), qcall.Object(c, 1)
	if m.IsOpen() || flags&staticOnly != 0 && !m.IsStatic() || flags&instanceOnly != 0 && m.IsStatic() {
		return false
	}
	invoke := vm.Must(c.TypeOf(delegate).FindMethod("Invoke", -1).Signature())
	sig := vm.Must(m.Signature())
	params := corelib.ArgumentTypes(m)
	closed := len(params) == len(invoke.Params)+1
	switch {
	case closed && (flags&openOnly != 0 || !canCloseOver(c, m, params[0], target, flags)):
		return false
	case closed:
		params = params[1:]
	case len(params) != len(invoke.Params) || target != 0 || flags&closedOnly != 0:
		return false
	}
	relaxed := flags&relaxedSignature != 0
	for i, param := range params {
		if !isAssignable(invoke.Params[i], param, relaxed) {
			return false
		}
	}
	if !isAssignable(sig.Return, invoke.Return, relaxed) {
		return false
	}
	c.BindDelegate(delegate, m, target, closed)
	return true
}

func canCloseOver(c *vm.Call, m *types.Method, first *types.Type, target abi.Ref, flags bindingFlags) bool {
	if !m.IsStatic() {
		first = m.Owner
	} else if !first.IsReference() {
		return false
	}
	if target == 0 {
		return flags&neverCloseOverNull == 0
	}
	return c.IsInstance(target, first)
}

// isAssignable says whether a value can pass from one type to another unchanged.
func isAssignable(from, to *types.Type, relaxed bool) bool {
	if from.IsReference() && to.IsReference() {
		return from == to || relaxed && from.CanCastTo(to)
	}
	return from.Underlying() == to.Underlying()
}
