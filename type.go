package cil

import (
	"context"
	"fmt"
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

// resolver finds types by name.
type resolver struct {
	t       *vm.Thread
	modules []*types.Module
}

func (r *Runtime) resolver(t *vm.Thread, first *types.Module) resolver {
	res := resolver{t: t}
	if first != nil {
		res.modules = append(res.modules, first)
	}
	for _, a := range r.loaded() {
		res.modules = append(res.modules, a.module)
	}
	res.modules = append(res.modules, t.Loader.CoreModule())
	return res
}

func (r resolver) parseType(text string) (*types.Type, error) {
	text = strings.TrimSpace(text)
	if element, ok := strings.CutSuffix(text, "[]"); ok {
		class, err := r.parseType(element)
		if err != nil {
			return nil, err
		}
		return class.VectorOf(), nil
	}
	name, args, err := r.parseGeneric(text)
	if err != nil {
		return nil, err
	}
	class := r.find(name, len(args))
	switch {
	case class == nil || class.IsOpen() && args == nil:
		return nil, fmt.Errorf("there is no type %q in the loaded assemblies or the class library", text)
	case args == nil:
		return class, nil
	}
	if class, err = class.Instantiate(args...); err != nil {
		return nil, err
	}
	return class, class.CheckConstraints()
}

// parseGeneric splits "Name<A, B>".
func (r resolver) parseGeneric(text string) (name string, args []*types.Type, err error) {
	name, list, generic := strings.Cut(text, "<")
	if !generic || !strings.HasSuffix(list, ">") {
		return text, nil, nil
	}
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case depth == 0 && (c == ',' || i == len(list)-1):
			arg, err := r.parseType(list[start:i])
			if err != nil {
				return "", nil, err
			}
			args, start = append(args, arg), i+1
		case c == '<':
			depth++
		case c == '>':
			depth--
		}
	}
	if start != len(list) {
		return "", nil, fmt.Errorf("the angle brackets of %q do not match", text)
	}
	return name, args, nil
}

const keywords = " bool=Boolean char=Char sbyte=SByte byte=Byte short=Int16 ushort=UInt16 int=Int32 uint=UInt32 long=Int64 ulong=UInt64" +
	" nint=IntPtr nuint=UIntPtr float=Single double=Double decimal=Decimal string=String object=Object "

func (r resolver) find(name string, arity int) *types.Type {
	if _, rest, ok := strings.Cut(keywords, " "+name+"="); ok {
		name = "System." + rest[:strings.IndexByte(rest, ' ')]
	}
	if arity > 0 {
		name += fmt.Sprintf("`%d", arity)
	}
	for _, m := range r.modules {
		if class := vm.FindType(m, name); class != nil {
			return class
		}
	}
	// The library's other assemblies are named for a type or a namespace, or listed by this facade.
	for assembly := name; assembly != ""; assembly = assembly[:max(0, strings.LastIndexByte(assembly, '.'))] {
		if class := r.findIn(assembly, name); class != nil {
			return class
		}
	}
	return r.findIn("netstandard", name)
}

func (r resolver) findIn(assembly, name string) *types.Type {
	if m := r.t.FindAssembly(types.AssemblyName{Name: assembly}); m != nil {
		return vm.FindType(m, name)
	}
	return nil
}
