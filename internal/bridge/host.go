package bridge

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// hostPlan says how managed code calls Go functions of one type.
type hostPlan struct {
	*Bridge
	goType               reflect.Type
	hasContext, hasError bool
	params               []*decoder
	result               *encoder // nil if there is none
	resultSize           int
	direct               *directPlan // nil unless everything is a scalar
}

func (p *planner) hostPlan(goType reflect.Type, sig *types.Signature) (*hostPlan, error) {
	h := &hostPlan{Bridge: p.Bridge, goType: goType}
	in, out := 0, goType.NumOut()
	if h.hasContext = goType.NumIn() > 0 && goType.In(0) == reflect.TypeFor[context.Context](); h.hasContext {
		in++
	}
	if h.hasError = out > 0 && goType.Out(out-1) == reflect.TypeFor[error](); h.hasError {
		out--
	}
	if goType.NumIn()-in != len(sig.Params) || goType.IsVariadic() || out > 1 || (out == 0) != (sig.Return.Kind == types.Void) {
		return nil, fmt.Errorf("%v does not take %v and return %v", goType, sig.Params, sig.Return)
	}
	for i, param := range sig.Params {
		d, err := p.decoder(goType.In(in+i), param)
		if err != nil {
			return nil, fmt.Errorf("parameter %d of %v: %w", i+1, goType, err)
		}
		h.params = append(h.params, d)
	}
	if out == 1 {
		var err error
		if h.result, err = p.encoder(goType.Out(0), sig.Return); err != nil {
			return nil, fmt.Errorf("the result of %v: %w", goType, err)
		}
		h.resultSize = sizeOf(sig.Return)
	}
	h.direct = planDirect(h, sig)
	return h, nil
}

// Import returns a native that calls a Go function.
func (b *Bridge) Import(function any) vm.Native {
	var known atomic.Pointer[hostPlan]
	return func(c *vm.Call) {
		h := known.Load()
		if h == nil {
			var err error
			if h, err = b.planner(c.Thread).hostPlan(reflect.TypeOf(function), vm.Must(c.Method.Signature())); err != nil {
				c.Throw("System.InvalidCastException", "The Go function for '%v' does not fit it: %v.", c.Method, err)
			}
			known.Store(h)
		}
		h.call(c, function, 0)
	}
}

// delegateEncoder makes delegates that are closed over a plain object, to which the function is attached.
func (p *planner) delegateEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	invoke := managed.FindMethod("Invoke", -1)
	if invoke == nil {
		return encoder{}, mismatch(goType, managed)
	}
	sig, object := vm.Must(invoke.Signature()), p.t.Loader.Core(types.Object)
	h, err := p.hostPlan(goType, sig)
	if err != nil {
		return encoder{}, err
	}
	params := append([]*types.Type{object}, sig.Params...)
	method := p.t.NewMethod(nil, "GoFunction", &types.Signature{Return: sig.Return, Params: params, Fixed: len(params)}, func() vm.Binding {
		return vm.Binding{Native: func(c *vm.Call) { h.call(c, h.attached.find(c.Thread, c.Ref(0)), 1) }}
	})
	return encoder{store: func(t *vm.Thread, to uintptr, v reflect.Value, _ int) {
		if v.IsNil() {
			t.StoreRef(to, 0)
			return
		}
		target := t.New(object)
		h.attached.attach(t, target, v.Interface())
		t.StoreRef(to, t.NewDelegate(managed, method, target, true))
	}}, nil
}

// call passes a native's arguments, from the first, to a function.
func (h *hostPlan) call(c *vm.Call, function any, first int) {
	if h.direct != nil {
		h.direct.call(c, function, first)
		return
	}
	args := make([]reflect.Value, 0, h.goType.NumIn())
	if h.hasContext {
		args = append(args, reflect.ValueOf(c.Context()))
	}
	for i, param := range h.params {
		arg := reflect.New(h.goType.In(len(args))).Elem()
		param.load(c.Thread, c.Struct(first+i), arg, 0)
		args = append(args, arg)
	}
	var results []reflect.Value
	h.run(c, func() (err error) {
		if results = reflect.ValueOf(function).Call(args); h.hasError {
			err, _ = reflect.TypeAssert[error](results[len(results)-1])
		}
		return err
	})
	if h.result != nil {
		value := c.Scratch(max(h.resultSize, abi.WordSize))
		h.result.store(c.Thread, value, results[0], 0)
		c.ReturnStruct(value)
	}
}

// run calls the embedder's code, which may wait or call back, and throws its error or panic.
func (b *Bridge) run(c *vm.Call, f func() error) {
	var err error
	c.Blocking(func() {
		defer func() {
			if p := recover(); p != nil {
				err = &PanicError{p, string(debug.Stack())}
			}
		}()
		err = f()
	})
	if err == nil {
		return
	}
	exception := b.Handles.Thrown(c.Thread, err)
	if exception == 0 {
		exception = c.NewException("System.Exception", fmt.Sprint(err))
		b.attached.attach(c.Thread, exception, err)
	} else {
		c.PreserveTrace()
	}
	c.ThrowObject(exception)
}

// PanicError is the panic of a Go function that managed code called.
type PanicError struct {
	Value any
	Stack string // Go's
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Unwrap returns the value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}
