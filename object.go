package cil

import (
	"context"
	"reflect"
	"runtime"
	"sync"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Object is a handle to a managed object, or to a boxed struct; nil stands for
// null. As a Target, it has its instance members.
//
// The handle keeps the object alive until Release, or until Go's collector finds the handle unreachable.
type Object struct {
	runtime *Runtime
	class   *types.Type
	cleanup runtime.Cleanup

	mu     sync.RWMutex
	handle heap.Handle // zero once released
}

func (r *Runtime) newObject(t *vm.Thread, object vm.Ref) *Object {
	o := &Object{runtime: r, class: t.TypeOf(object), handle: vm.Must(t.Heap.NewHandle(heap.Strong, object))}
	o.cleanup = runtime.AddCleanup(o, r.freeHandle, o.handle)
	return o
}

// Release lets the object be collected. Using the handle afterward gives an
// ObjectDisposedException. It does not call Dispose, and may be repeated.
func (o *Object) Release() {
	if o == nil {
		return
	}
	o.mu.Lock()
	handle := o.handle
	o.handle = 0
	o.mu.Unlock()
	if handle != 0 {
		o.cleanup.Stop()
		o.runtime.vm.FreeHandle(handle)
	}
	runtime.KeepAlive(o) // or Stop could come too late
}

// target returns the pinned object, or null if the handle has been released.
func (o *Object) target(t *vm.Thread) vm.Ref {
	o.mu.RLock()
	defer o.mu.RUnlock()
	if o.handle == 0 {
		return 0
	}
	return t.Pin(o.handle.Target())
}

func (o *Object) owner() *Runtime {
	if o == nil {
		return nil
	}
	return o.runtime
}

func (o *Object) members(t *vm.Thread) (*types.Type, vm.Ref) {
	object := o.target(t)
	if object == 0 {
		t.Throw("System.ObjectDisposedException", "The Go handle to this object has been released.")
	}
	return o.class, object
}

func (r *Runtime) wrap(t *vm.Thread, object vm.Ref) reflect.Value {
	return reflect.ValueOf(r.newObject(t, object))
}

func (r *Runtime) unwrap(t *vm.Thread, handle reflect.Value) vm.Ref {
	o := (*Object)(handle.UnsafePointer())
	if o.runtime != r {
		t.Throw("System.ArgumentException", "The object belongs to another runtime.")
	}
	_, object := o.members(t)
	return object
}

// As copies an object into a Go value, as if it were a method's result.
func As[R any](o *Object) (result R, err error) {
	if o == nil {
		return result, nil
	}
	err = o.runtime.do(context.Background(), func(t *vm.Thread) error {
		_, object := o.members(t)
		location := t.Scratch(8)
		t.StoreRef(location, object)
		return o.runtime.bridge.Load(t, location, t.Loader.Core(types.Object), reflect.ValueOf(&result).Elem())
	})
	return wholeOrZero(result, err)
}

// Await waits for a Task or ValueTask, and returns its result or its exception.
// If ctx ends first, the task goes on and the runtime stays usable.
func Await[R any](ctx context.Context, task *Object) (result R, err error) {
	brief := context.WithoutCancel(ctx)
	awaiter, err := Call[*Object](brief, task, "GetAwaiter")
	if err != nil {
		return result, err
	}
	defer awaiter.Release()
	completed, err := Get[bool](brief, awaiter, "IsCompleted")
	if err == nil && !completed {
		done := make(chan struct{})
		if _, err := Call[Void](brief, awaiter, "OnCompleted", sync.OnceFunc(func() { close(done) })); err != nil {
			return result, err
		}
		select {
		case <-done:
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-task.runtime.Done():
			err = task.runtime.Err()
		}
	}
	if err != nil {
		return result, err
	}
	return Call[R](brief, awaiter, "GetResult")
}
