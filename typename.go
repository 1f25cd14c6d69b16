package cil

import (
	"fmt"
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// maxTypeName bounds how deeply a name can nest.
const maxTypeName = 4096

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
	if len(text) > maxTypeName {
		return nil, fmt.Errorf("a type name of %d bytes is over the limit of %d", len(text), maxTypeName)
	}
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

// keywords are the names that C# has for types of the System namespace.
var keywords = [...]struct{ word, name string }{
	{"bool", "Boolean"}, {"char", "Char"}, {"sbyte", "SByte"}, {"byte", "Byte"}, {"short", "Int16"},
	{"ushort", "UInt16"}, {"int", "Int32"}, {"uint", "UInt32"}, {"long", "Int64"}, {"ulong", "UInt64"},
	{"nint", "IntPtr"}, {"nuint", "UIntPtr"}, {"float", "Single"}, {"double", "Double"}, {"decimal", "Decimal"},
	{"string", "String"}, {"object", "Object"},
}

func (r resolver) find(name string, arity int) *types.Type {
	for _, keyword := range keywords {
		if name == keyword.word {
			name = "System." + keyword.name
		}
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
