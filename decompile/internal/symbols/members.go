package symbols

import (
	"strconv"
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Is reports whether t is, or instantiates, the type of that name in the namespace System.
func Is(t *types.Type, name string) bool {
	return t != nil && t.Name == name && t.Namespace == "System"
}

// IsSpan reports whether t is a Span or a ReadOnlySpan.
func IsSpan(t *types.Type) bool { return Is(t, "Span`1") || Is(t, "ReadOnlySpan`1") }

// TupleElements returns the types of the elements of a tuple of two or more, and nil for another type.
func TupleElements(t *types.Type) []*types.Type {
	if t == nil || len(t.Args) < 2 || len(t.Args) > 7 || t.Namespace != "System" || !strings.HasPrefix(t.Name, "ValueTuple`") {
		return nil
	}
	return t.Args
}

// Accessor is the part that a method plays in a property or an event.
type Accessor uint8

// The accessors.
const (
	NoAccessor Accessor = iota
	Getter
	Setter
	Adder
	Remover
)

// AccessorOf tells how C# uses m, and the name of its property or event without any interface's.
// A property that has parameters but is not the indexer is, to C#, a pair of methods.
func AccessorOf(m *types.Method) (Accessor, string) {
	if m.Flags&metadata.MethodSpecialName == 0 {
		return NoAccessor, ""
	}
	dot := strings.LastIndexByte(m.Name, '.')
	prefix, name, _ := strings.Cut(m.Name[dot+1:], "_")
	kind, indexes := NoAccessor, m.ParamCount()-1
	switch prefix {
	case "get":
		kind, indexes = Getter, indexes+1
	case "set":
		kind = Setter
	case "add":
		kind = Adder
	case "remove":
		kind = Remover
	}
	if name == "" || indexes < 0 || indexes > 0 && (kind > Setter || m.IsStatic() || dot < 0 && !isIndexer(m.Owner, name)) {
		return NoAccessor, ""
	}
	return kind, name
}

func isIndexer(t *types.Type, name string) bool {
	if name == "Item" {
		return true
	}
	blob, ok := t.Module.Attribute(t.Token, "System.Reflection", "DefaultMemberAttribute")
	return ok && strings.Contains(string(blob), name)
}

// Operator returns the symbol of the operator that m defines, "implicit" or "explicit" for a
// conversion, or "". The flag tells the checked form.
func Operator(m *types.Method) (symbol string, checked bool) {
	name, ok := strings.CutPrefix(m.Name[strings.LastIndexByte(m.Name, '.')+1:], "op_")
	if !ok || !m.IsStatic() || m.Flags&metadata.MethodSpecialName == 0 && !strings.Contains(m.Name, ".") {
		return "", false
	}
	name, checked = strings.CutPrefix(name, "Checked")
	for _, operator := range operators {
		if operator.name == name && operator.operands == m.ParamCount() {
			return operator.symbol, checked
		}
	}
	return "", false
}

var operators = [...]struct {
	name, symbol string
	operands     int
}{
	{"Equality", "==", 2}, {"Inequality", "!=", 2}, {"Implicit", "implicit", 1}, {"Explicit", "explicit", 1},
	{"Addition", "+", 2}, {"Subtraction", "-", 2}, {"Multiply", "*", 2}, {"Division", "/", 2}, {"Modulus", "%", 2},
	{"BitwiseAnd", "&", 2}, {"BitwiseOr", "|", 2}, {"ExclusiveOr", "^", 2},
	{"LeftShift", "<<", 2}, {"RightShift", ">>", 2}, {"UnsignedRightShift", ">>>", 2},
	{"LessThan", "<", 2}, {"GreaterThan", ">", 2}, {"LessThanOrEqual", "<=", 2}, {"GreaterThanOrEqual", ">=", 2},
	{"UnaryNegation", "-", 1}, {"UnaryPlus", "+", 1}, {"LogicalNot", "!", 1}, {"OnesComplement", "~", 1},
	{"Increment", "++", 1}, {"Decrement", "--", 1}, {"True", "true", 1}, {"False", "false", 1},
}

// Param returns the row of m's parameter i, or for -1 of its result. The token is 0 if there is none.
func Param(m *types.Method, i int) (metadata.Token, metadata.ParamRow) {
	if m.Token != 0 {
		f := m.Module.File()
		rows := f.Params(m.Token.Row())
		for k := min(i+1, rows.Len()-1); k >= 0; k-- {
			if row := f.Param(rows.At(k)); int(row.Sequence) == i+1 {
				return metadata.TableParam.Token(rows.At(k)), row
			}
		}
	}
	return 0, metadata.ParamRow{}
}

// Passing is the keyword of a parameter that is passed by reference.
type Passing string

// The ways of passing a reference.
const (
	Ref         Passing = "ref"
	Out         Passing = "out"
	In          Passing = "in"
	RefReadOnly Passing = "ref readonly"
)

// IsReadOnly reports whether the callee cannot write through the reference.
func (p Passing) IsReadOnly() bool { return p == In || p == RefReadOnly }

// PassingOf tells how m takes the reference that is its parameter i, or for -1 gives its result.
func PassingOf(m *types.Method, i int) Passing {
	token, row := Param(m, i)
	switch {
	case token == 0:
	case row.Flags&(metadata.ParamIn|metadata.ParamOut) == metadata.ParamOut:
		return Out
	case m.Module.HasAttribute(token, CompilerServices, "IsReadOnlyAttribute"):
		if i < 0 {
			return RefReadOnly
		}
		return In
	case m.Module.HasAttribute(token, CompilerServices, "RequiresLocationAttribute"):
		return RefReadOnly
	}
	return Ref
}

// IsInitOnly reports whether m is an init accessor.
func IsInitOnly(m *types.Method) bool {
	sig, err := m.Signature()
	return err == nil && sig.HasModifier(-1, CompilerServices, "IsExternalInit")
}

// LeavesReceiver reports whether a method of a struct is known not to change it.
func LeavesReceiver(m *types.Method) bool {
	t := m.Owner
	return t.Kind.IsPrimitive() || t.IsNullable() || t.Is(types.Enum) || t.HasAttribute(CompilerServices, "IsReadOnlyAttribute") ||
		m.HasAttribute(CompilerServices, "IsReadOnlyAttribute")
}

// IsOverride reports whether m takes over a slot of a base class.
func IsOverride(m *types.Method) bool {
	return m.IsVirtual() && !m.IsStatic() && m.Owner.Kind != types.Interface &&
		(m.Flags&metadata.MethodNewSlot == 0 || m.HasAttribute(CompilerServices, "PreserveBaseOverridesAttribute"))
}

// Supertypes returns t and the types in which C# looks for its members.
func Supertypes(t *types.Type) []*types.Type {
	var all []*types.Type
	if t.IsGenericParam() {
		for _, bound := range t.Bounds() {
			if !bound.IsGenericParam() {
				all = append(all, Supertypes(bound)...)
			}
		}
		return all
	}
	for c := t; c != nil; c = c.Base() {
		all = append(all, c)
	}
	if t.Kind == types.Interface {
		all = append(all, t.Interfaces()...)
	}
	return all
}

// Invoke returns the method that calls a delegate type, or nil.
func Invoke(t *types.Type) *types.Method {
	if t == nil || !t.IsDelegate() {
		return nil
	}
	return t.FindMethod("Invoke", -1)
}

// IsVolatile reports whether f is declared volatile.
func IsVolatile(f *types.Field) bool {
	file := f.Module.File()
	r := metadata.NewSigReader(file.Field(f.Token.Row()).Signature)
	if r.Byte(); r.Element() != metadata.ElemCModReqd {
		return false
	}
	_, name := file.TypeName(r.TypeToken())
	return name == "IsVolatile"
}

// Reaches reports whether C# finds m, or an override of it, when it is named on a receiver of type t.
func Reaches(t *types.Type, m *types.Method) bool {
	if t == m.Owner {
		return true
	}
	if m.Owner.Is(types.Object) && !t.IsReference() || m.Owner.Is(types.Object) && t.Kind == types.Interface {
		return true
	}
	supers, reached := Supertypes(t), false
	for _, super := range supers {
		if super == m.Owner {
			if reached = true; super.Kind != types.Interface {
				break
			}
			continue
		}
		if m.Owner.Kind == types.Interface && m.Owner.Implements(super) {
			continue
		}
		for _, rival := range super.MethodsNamed(m.Name) {
			if !IsOverride(rival) && rival.ParamCount() == m.ParamCount() {
				return false
			}
		}
	}
	return reached || IsGuessed(t)
}

// ParamName returns the name of m's parameter i, or makes one up.
func ParamName(m *types.Method, i int) string {
	if _, row := Param(m, i); row.Name != "" {
		return row.Name
	}
	return "arg" + strconv.Itoa(i+1)
}

// HasParams reports whether m's last parameter takes any number of arguments.
func HasParams(m *types.Method) bool {
	token, _ := Param(m, m.ParamCount()-1)
	return token != 0 && (m.Module.HasAttribute(token, "System", "ParamArrayAttribute") || m.Module.HasAttribute(token, CompilerServices, "ParamCollectionAttribute"))
}

// ExplicitlyImplemented returns the method of an interface through which alone C# can call m, or nil.
func ExplicitlyImplemented(m *types.Method) *types.Method {
	if m.Flags&metadata.MethodAccessMask != metadata.MethodPrivate || strings.LastIndexByte(m.Name, '.') <= 0 {
		return nil
	}
	f := m.Module.File()
	for i := range f.MethodImpls(m.Owner.Token.Row()).All() {
		if row := f.MethodImpl(i); row.Body == m.Token {
			if declared, err := m.Module.Method(row.Declaration, m.Owner.Context()); err == nil && declared.Owner.Kind == types.Interface && !m.IsGeneric() {
				return declared
			}
		}
	}
	return nil
}

// HasBody reports whether m is written in CIL.
func HasBody(m *types.Method) bool { return m.Module.File().MethodDef(m.Token.Row()).HasBody() }
