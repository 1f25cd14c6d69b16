package cil

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/bridge"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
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
	return wholeOrZero(result, err)
}

// wholeOrZero keeps a result that was copied only in part from the caller.
func wholeOrZero[R any](result R, err error) (R, error) {
	if err != nil {
		var zero R
		return zero, err
	}
	return result, nil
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

// Get reads a property, field or constant.
func Get[R any](ctx context.Context, target Target, name string) (result R, err error) {
	isField := false
	err = visit(ctx, target, func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) error {
		f := findField(class, name, receiver == 0)
		if isField = f != nil; !isField {
			return nil
		}
		return r.bridge.Load(t, fieldAddress(t, f, receiver), vm.Must(f.Type()), reflect.ValueOf(&result).Elem())
	})
	if err != nil || isField {
		return wholeOrZero(result, err)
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
	switch {
	case f.IsLiteral():
		return constantAddress(t, f)
	case receiver == 0:
		return t.StaticAddress(f)
	}
	return t.Field(receiver, f.Name)
}

// constantAddress copies the value of a literal field, which has no storage, from the metadata (II.22.9).
func constantAddress(t *vm.Thread, f *types.Field) uintptr {
	constant, _ := f.Module.File().ConstantOf(f.Token)
	class := vm.Must(f.Type())
	size := vm.Must(class.Layout()).Size
	address := t.Scratch(size)
	switch {
	case class.Underlying().Kind.IsPrimitive():
		copy(abi.Slice[byte](address, size), constant.Value)
	case class.Is(types.String) && constant.Type == metadata.ElemString:
		chars := make([]uint16, len(constant.Value)/2)
		_, _ = binary.Decode(constant.Value, binary.LittleEndian, chars) // The length fits.
		t.StoreRef(address, t.NewStringUTF16(chars))
	}
	return address
}
