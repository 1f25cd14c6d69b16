package cil

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/cil/cil/internal/bridge"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Target is what has members: an *Object, a *Type or an *Assembly.
type Target interface {
	owner() *Runtime
	members(t *vm.Thread) (class *types.Type, receiver vm.Ref)
}

// Void is the result type that drops a method's result, or stands for having none.
type Void struct{}

func resultType[R any]() reflect.Type {
	if result := reflect.TypeFor[R](); result != reflect.TypeFor[Void]() {
		return result
	}
	return nil
}

// visit runs f as a managed thread, with a target's class and object.
func visit(ctx context.Context, target Target, f func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) error) error {
	if target == nil || reflect.ValueOf(target).IsNil() {
		return errors.New("cil: the target is nil")
	}
	r := target.owner()
	return r.do(ctx, func(t *vm.Thread) error {
		class, receiver := target.members(t)
		return f(t, r, class, receiver)
	})
}

// Call calls a method, virtually if the target is an object. Of its overloads, it
// chooses the one to which the arguments convert most directly. Type arguments
// are inferred, or follow the name: "Parse<int>".
//
// The error is an *Exception if the method throws, and an *ExitError if the
// runtime has ended. If ctx ends during the call, the runtime ends too.
func Call[R any](ctx context.Context, target Target, method string, args ...any) (result R, err error) {
	err = visit(ctx, target, func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) error {
		request, values := r.request(args)
		request.Class, request.Static, request.Result = class, receiver == 0, resultType[R]()
		callee, err := r.choose(t, request, method)
		if err == nil {
			callee.Call(t, receiver, values, reflect.ValueOf(&result).Elem())
		}
		return err
	})
	return result, err
}

func (r *Runtime) request(args []any) (request bridge.Request, values []reflect.Value) {
	for _, arg := range args {
		argument := bridge.Argument{Type: reflect.TypeOf(arg)}
		if o, ok := arg.(*Object); ok && o.owner() == r {
			argument.Class = o.class
		}
		request.Arguments, values = append(request.Arguments, argument), append(values, reflect.ValueOf(arg))
	}
	return request, values
}

func (r *Runtime) choose(t *vm.Thread, request bridge.Request, method string) (callee *bridge.Callee, err error) {
	if request.Name, request.TypeArgs, err = r.resolver(t, request.Class.Module).parseGeneric(method); err != nil {
		return nil, err
	}
	return r.bridge.Choose(t, request)
}

// Get reads a property or field.
func Get[R any](ctx context.Context, target Target, name string) (result R, err error) {
	isField := false
	err = visit(ctx, target, func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) error {
		f := findField(class, name, receiver == 0)
		if isField = f != nil; !isField {
			return nil
		}
		if f.IsLiteral() {
			return fmt.Errorf("%v is a constant, which has no storage", f)
		}
		return r.bridge.Load(t, fieldAddress(t, f, receiver), vm.Must(f.Type()), reflect.ValueOf(&result).Elem())
	})
	if err != nil || isField {
		return result, err
	}
	return Call[R](ctx, target, "get_"+name)
}

// Set writes a property or field.
func Set(ctx context.Context, target Target, name string, value any) error {
	isField := false
	err := visit(ctx, target, func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) error {
		f := findField(class, name, receiver == 0)
		if isField = f != nil; !isField {
			return nil
		}
		if f.IsLiteral() || f.IsInitOnly() {
			return fmt.Errorf("%v is read-only", f)
		}
		return r.bridge.Store(t, fieldAddress(t, f, receiver), vm.Must(f.Type()), reflect.ValueOf(&value).Elem())
	})
	if err == nil && !isField {
		_, err = Call[Void](ctx, target, "set_"+name, value)
	}
	return err
}

func findField(class *types.Type, name string, static bool) *types.Field {
	for ; class != nil; class = class.Base() {
		if f := class.FindField(name); f != nil && f.IsStatic() == static {
			return f
		}
	}
	return nil
}

func fieldAddress(t *vm.Thread, f *types.Field, receiver vm.Ref) uintptr {
	if receiver == 0 {
		return t.StaticAddress(f)
	}
	return t.Field(receiver, f.Name)
}
