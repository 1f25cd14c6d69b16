package vm

import (
	"bytes"
	"errors"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// environment is the runtime as the translation sees it. Its caller never counts as a running thread.
type environment struct{ rt *Runtime }

var errModuleNotStarted = errors.New("its module's initialiser has not run")

func (e environment) IsNative(m *types.Method) (native bool) {
	// A method that cannot be bound says why when it is compiled.
	_ = attempt(func() {
		b := e.rt.binding(m)
		native = b.Native != nil && b.Body == nil
	})
	return native
}

func (e environment) Body(m *types.Method) (body *il.Body, err error) {
	if m.Token != 0 && !e.rt.mayRun(m.Module) {
		return nil, errModuleNotStarted
	}
	err = attempt(func() {
		e.rt.validateOwner(m)
		body = e.rt.body(m)
	})
	return body, err
}

func (e environment) Validate(t *types.Type) error {
	if len(t.Args) == 0 && t.Elem == nil && t.Module != nil && e.rt.IsLibrary(t.Module) {
		return nil
	}
	return t.Validate()
}

func (e environment) OpenDelegateThunk(delegate *types.Type) (thunk *types.Method, err error) {
	err = attempt(func() { thunk = e.rt.openThunk(delegate) })
	return thunk, err
}

func (e environment) Marshaller(from *types.Module, sig *types.Signature) (stub *types.Method, err error) {
	if library, ok := e.rt.Library.(Marshalling); ok {
		err = attempt(func() { stub = library.Marshaller(from, sig) })
	}
	return stub, err
}

func (e environment) ThreadStaticOffset(f *types.Field) (offset int, err error) {
	err = attempt(func() { offset = e.rt.threadStaticBlock(f.Owner).offsets[f] })
	return offset, err
}

func (e environment) Initialized(t *types.Type) bool { return e.rt.IsInitialized(t) }

func (e environment) StaticValue(f *types.Field) (value translate.StaticValue, known bool) {
	_ = attempt(func() { value, known = e.rt.staticValue(f) }) // The load reports the error.
	return value, known
}

func (rt *Runtime) staticValue(f *types.Field) (value translate.StaticValue, known bool) {
	if f.IsThreadStatic() {
		return value, false
	}
	address, layout := rt.staticStorage(f), fieldLayout(f)
	if !Must(f.Type()).IsReference() {
		if layout.HasPointers() {
			return value, false
		}
		return translate.StaticValue{Bytes: bytes.Clone(abi.Slice[byte](address, layout.Size))}, true
	}
	rt.world.RLock() // The object must not move while it is read.
	defer rt.world.RUnlock()
	if object := *abi.At[Ref](address); object != 0 {
		value.Class = rt.TypeOf(object)
		if object.Table().Flags&abi.HasElements != 0 {
			value.Length = object.Length()
		}
	}
	return value, true
}
