package cil

import (
	"context"
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Type is a managed type. As a Target, it has its static members.
type Type struct {
	runtime *Runtime
	class   *types.Type
	name    string
}

// Type finds a type in the loaded assemblies, in their order, or else in the class library.
// Names are written as in C#, in full, with + before a nested type:
// "Shop.Order+Line", "System.Collections.Generic.List<string>", "int[]".
func (r *Runtime) Type(name string) (*Type, error) { return r.findType(nil, name) }

// Type is Runtime.Type, looking in this assembly first.
func (a *Assembly) Type(name string) (*Type, error) { return a.runtime.findType(a.module, name) }

func (r *Runtime) findType(first *types.Module, name string) (found *Type, err error) {
	err = r.do(context.Background(), func(t *vm.Thread) error {
		class, err := r.resolver(t, first).parseType(name)
		if err == nil {
			t.TypeHandle(class)
			found = &Type{r, class, strings.Clone(class.ReflectionName())}
		}
		return err
	})
	return found, err
}

// String returns the name that .NET's Type.ToString gives.
func (t *Type) String() string { return t.name }

// New constructs an object, choosing the constructor as Call chooses a method. A struct is boxed.
func (t *Type) New(ctx context.Context, args ...any) (object *Object, err error) {
	r := t.runtime
	err = r.do(ctx, func(thread *vm.Thread) error {
		if t.class.IsValueType() && !t.class.IsByRefLike() && len(args) == 0 && t.class.DefaultConstructor() == nil {
			object = r.newObject(thread, thread.New(t.class))
			return nil
		}
		request, values := r.request(args)
		request.Class, request.Name = t.class, ".ctor"
		ctor, err := r.bridge.Choose(thread, request)
		if err == nil {
			object = r.newObject(thread, ctor.Construct(thread, values))
		}
		return err
	})
	return object, err
}

func (t *Type) owner() *Runtime { return t.runtime }

func (t *Type) members(*vm.Thread) (*types.Type, vm.Ref) { return t.class, 0 }
