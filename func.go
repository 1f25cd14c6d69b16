package cil

import (
	"context"
	"reflect"
	"unsafe"

	"github.com/cil/cil/internal/bridge"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Func0 binds a method of no parameters to a Go function. It chooses the method
// and checks the conversions now, as Call would, so each call is quick: one that
// passes only numbers and bools allocates nothing.
func Func0[R any](target Target, method string) (func(context.Context) (R, error), error) {
	f, err := bind[R](target, method)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		if f.isScalar {
			return f.callScalars(ctx, 0)
		}
		return f.call(ctx)
	}, nil
}

// Func1 is Func0 for one parameter.
func Func1[A, R any](target Target, method string) (func(context.Context, A) (R, error), error) {
	f, err := bind[R](target, method, reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		if f.isScalar {
			return f.callScalars(ctx, 0, toWord(a))
		}
		return f.call(ctx, valueOf(a))
	}, nil
}

// Func2 is Func0 for two parameters.
func Func2[A, B, R any](target Target, method string) (func(context.Context, A, B) (R, error), error) {
	f, err := bind[R](target, method, reflect.TypeFor[A](), reflect.TypeFor[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		if f.isScalar {
			return f.callScalars(ctx, 0, toWord(a), toWord(b))
		}
		return f.call(ctx, valueOf(a), valueOf(b))
	}, nil
}

// Func3 is Func0 for three parameters.
func Func3[A, B, C, R any](target Target, method string) (func(context.Context, A, B, C) (R, error), error) {
	f, err := bind[R](target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		if f.isScalar {
			return f.callScalars(ctx, 0, toWord(a), toWord(b), toWord(c))
		}
		return f.call(ctx, valueOf(a), valueOf(b), valueOf(c))
	}, nil
}

// Func4 is Func0 for four parameters.
func Func4[A, B, C, D, R any](target Target, method string) (func(context.Context, A, B, C, D) (R, error), error) {
	f, err := bind[R](target, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C](), reflect.TypeFor[D]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		if f.isScalar {
			return f.callScalars(ctx, 0, toWord(a), toWord(b), toWord(c), toWord(d))
		}
		return f.call(ctx, valueOf(a), valueOf(b), valueOf(c), valueOf(d))
	}, nil
}

// bound is a method that has been chosen.
type bound[R any] struct {
	runtime  *Runtime
	receiver *Object // nil for a static method
	callee   *bridge.Callee
	isScalar bool
}

func bind[R any](target Target, method string, params ...reflect.Type) (*bound[R], error) {
	f := &bound[R]{}
	f.receiver, _ = target.(*Object)
	return f, visit(context.Background(), target, func(t *vm.Thread, r *Runtime, class *types.Type, receiver vm.Ref) (err error) {
		request := bridge.Request{Class: class, Static: receiver == 0, Result: resultType[R]()}
		for _, param := range params {
			request.Arguments = append(request.Arguments, bridge.Argument{Type: param})
		}
		if f.callee, err = r.choose(t, request, method); err == nil {
			f.runtime, f.isScalar = r, f.callee.IsScalar()
		}
		return err
	})
}

func (f *bound[R]) this(t *vm.Thread) (receiver vm.Ref) {
	if f.receiver != nil {
		_, receiver = f.receiver.members(t)
	}
	return receiver
}

func (f *bound[R]) call(ctx context.Context, args ...reflect.Value) (result R, err error) {
	err = f.runtime.vm.Visit(ctx, func(t *vm.Thread) { f.callee.Call(t, f.this(t), args, reflect.ValueOf(&result).Elem()) })
	return wholeOrZero(result, publicError(err))
}

// callScalars takes a spare word, and then the arguments.
func (f *bound[R]) callScalars(ctx context.Context, words ...uint64) (R, error) {
	var word uint64
	err := f.runtime.vm.Visit(ctx, func(t *vm.Thread) { word = f.callee.CallScalars(t, f.this(t), words) })
	return fromWord[R](word), publicError(err)
}

// valueOf keeps the static type of an interface.
func valueOf[T any](value T) reflect.Value { return reflect.ValueOf(&value).Elem() }

// toWord returns the bits of a number or bool.
func toWord[T any](value T) uint64 {
	switch address := unsafe.Pointer(&value); unsafe.Sizeof(value) {
	case 1:
		return uint64(*(*uint8)(address))
	case 2:
		return uint64(*(*uint16)(address))
	case 4:
		return uint64(*(*uint32)(address))
	default:
		return *(*uint64)(address)
	}
}

// fromWord is the inverse of toWord. Every supported processor is little-endian.
func fromWord[T any](word uint64) (value T) {
	if unsafe.Sizeof(value) <= unsafe.Sizeof(word) {
		value = *(*T)(unsafe.Pointer(&word))
	}
	return value
}
