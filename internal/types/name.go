package types

import (
	"strconv"
	"strings"
)

// maxNameLength cuts the names of types whose arguments repeat, which can double with each level.
const maxNameLength = 1 << 16

// String names t as ILAsm does, without assemblies and keywords: System.Collections.Generic.List`1<int32>.
func (t *Type) String() string {
	var n namer
	n.ilasm(t)
	return n.String()
}

// ReflectionName names t as Type.ToString does: System.Collections.Generic.List`1[System.Int32].
func (t *Type) ReflectionName() string {
	var n namer
	n.reflection(t)
	return n.String()
}

// FullName names t's definition without arguments: Namespace.Outer+Inner.
func (t *Type) FullName() string {
	if t.def == nil {
		return t.ReflectionName()
	}
	return t.Module.TypeName(t.Token.Row(), "+")
}

// String names m as ILAsm does: void Namespace.Type::Name<int32>(string).
func (m *Method) String() string {
	var n namer
	sig, err := m.Signature()
	if err == nil {
		n.ilasm(sig.Return)
		n.WriteByte(' ')
	}
	n.memberName(m.Owner, m.Name)
	if len(m.Args) > 0 {
		n.list("<", m.Args, ", ", ">", n.ilasm)
	}
	if err == nil {
		n.list("(", sig.Params, ", ", ")", n.ilasm)
	}
	return n.String()
}

// String names f as ILAsm does: int32 Namespace.Type::name.
func (f *Field) String() string {
	var n namer
	if t, err := f.Type(); err == nil {
		n.ilasm(t)
		n.WriteByte(' ')
	}
	n.memberName(f.Owner, f.Name)
	return n.String()
}

// String gives the return and parameter types: void(int32, string).
func (s *Signature) String() string {
	var n namer
	n.ilasm(s.Return)
	n.list("(", s.Params, ", ", ")", n.ilasm)
	return n.String()
}

type namer struct{ strings.Builder }

func (n *namer) memberName(owner *Type, name string) {
	if !owner.IsGlobal() {
		n.ilasm(owner)
		n.WriteString("::")
	}
	n.WriteString(name)
}

func (n *namer) list(open string, list []*Type, separator, end string, each func(*Type)) {
	n.WriteString(open)
	for i, t := range list {
		if n.Len() > maxNameLength {
			n.WriteString("...")
			break
		}
		if i > 0 {
			n.WriteString(separator)
		}
		each(t)
	}
	n.WriteString(end)
}

func (n *namer) ilasm(t *Type) {
	switch {
	case t.Kind <= U:
		n.WriteString(primitives[t.Kind].keyword)
	case t.Is(Object):
		n.WriteString("object")
	case t.Is(String):
		n.WriteString("string")
	case t.Elem != nil:
		n.ilasm(t.Elem)
		n.suffix(t)
	case t.Kind == FnPtr:
		n.WriteString("method ")
		n.ilasm(t.Sig.Return)
		n.list(" *(", t.Sig.Params, ", ", ")", n.ilasm)
	case t.Kind == TypeParam:
		n.WriteString("!" + paramName(t))
	case t.Kind == MethodParam:
		n.WriteString("!!" + paramName(t))
	default:
		n.WriteString(t.Module.TypeName(t.Token.Row(), "/"))
		if len(t.Args) > 0 {
			n.list("<", t.Args, ", ", ">", n.ilasm)
		}
	}
}

func paramName(t *Type) string {
	if t.Name == "" {
		return strconv.Itoa(t.Index)
	}
	return t.Name
}

func (n *namer) reflection(t *Type) {
	switch {
	case t.Elem != nil:
		n.reflection(t.Elem)
		n.suffix(t)
	case t.Kind == FnPtr:
		n.reflection(t.Sig.Return)
		n.list("(", t.Sig.Params, ", ", ")", n.reflection)
	case t.IsGenericParam():
		n.WriteString(t.Name)
	default:
		n.WriteString(t.FullName())
		if len(t.Args) > 0 {
			n.list("[", t.Args, ",", "]", n.reflection)
		}
	}
}

func (n *namer) suffix(t *Type) {
	switch {
	case t.Kind == Pointer:
		n.WriteByte('*')
	case t.Kind == ByRef:
		n.WriteByte('&')
	case t.Kind == Array && t.Rank == 1:
		n.WriteString("[*]")
	default:
		n.WriteString("[" + strings.Repeat(",", t.Rank-1) + "]")
	}
}

func qualify(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}

// declare shows a method with this signature: instance void name(int32).
func (s *Signature) declare(name string) string {
	var n namer
	if s.HasThis {
		n.WriteString("instance ")
	}
	if s.CallConv == VarArg {
		n.WriteString("vararg ")
	}
	n.ilasm(s.Return)
	n.list(" "+name+"(", s.Params, ", ", ")", n.ilasm)
	return n.String()
}
