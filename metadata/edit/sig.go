package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// A Sig is a type in a signature. It is a [metadata.TypeSig] with a Type for the token, and
// Kind says in the same way which other fields apply.
type Sig struct {
	Kind   metadata.ElementType
	Number uint32
	Type   Type
	Elem   *Sig
	Args   []*Sig
	Shape  *metadata.ArrayShape
	Method *MethodSig
}

// A MethodSig is the signature of a method, call site or property.
type MethodSig struct {
	CallConv      metadata.CallConv
	GenericParams int
	Return        *Sig
	Params        []*Sig
	VarArgs       []*Sig
}

// Simple returns a type that one element names, such as metadata.ElemI4 or metadata.ElemString.
func Simple(kind metadata.ElementType) *Sig { return &Sig{Kind: kind} }

// Class returns a reference type.
func Class(t Type) *Sig { return &Sig{Kind: metadata.ElemClass, Type: t} }

// ValueType returns a value type.
func ValueType(t Type) *Sig { return &Sig{Kind: metadata.ElemValueType, Type: t} }

// ArrayOf returns a vector: an array of one dimension that starts at 0.
func ArrayOf(elem *Sig) *Sig { return &Sig{Kind: metadata.ElemSZArray, Elem: elem} }

// StaticSig returns the signature of a static method.
func StaticSig(result *Sig, params ...*Sig) *MethodSig {
	return &MethodSig{Return: result, Params: params}
}

// InstanceSig returns the signature of an instance method.
func InstanceSig(result *Sig, params ...*Sig) *MethodSig {
	return &MethodSig{CallConv: metadata.CallHasThis, Return: result, Params: params}
}

// Unmodified returns the type under any modreq, modopt and pinned.
func (s *Sig) Unmodified() *Sig {
	for s.Kind == metadata.ElemCModReqd || s.Kind == metadata.ElemCModOpt || s.Kind == metadata.ElemPinned {
		s = s.Elem
	}
	return s
}

// Named returns the class or value type that s is, or is an instance of, and otherwise nil.
func (s *Sig) Named() Type {
	if s = s.Unmodified(); s.Kind == metadata.ElemGenericInst {
		return s.Elem.Type
	}
	return s.Type
}

// String spells the type for a message.
func (s *Sig) String() string {
	switch s.Kind {
	case metadata.ElemClass, metadata.ElemValueType:
		return fmt.Sprint(s.Type)
	case metadata.ElemVar:
		return fmt.Sprint("!", s.Number)
	case metadata.ElemMVar:
		return fmt.Sprint("!!", s.Number)
	case metadata.ElemPtr:
		return s.Elem.String() + "*"
	case metadata.ElemByRef:
		return s.Elem.String() + "&"
	case metadata.ElemSZArray:
		return s.Elem.String() + "[]"
	case metadata.ElemArray:
		return fmt.Sprintf("%v[rank %d]", s.Elem, s.Shape.Rank)
	case metadata.ElemGenericInst:
		return s.Elem.String() + "<" + joinSigs(s.Args) + ">"
	case metadata.ElemFnPtr:
		return fmt.Sprintf("method %v *(%s)", s.Method.Return, joinSigs(s.Method.Params))
	case metadata.ElemCModReqd, metadata.ElemCModOpt, metadata.ElemPinned:
		return s.Elem.String()
	default:
	}
	if int(s.Kind) < len(simpleNames) {
		return simpleNames[s.Kind]
	}
	return "?"
}

var simpleNames = [...]string{
	"?", "void", "bool", "char", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
	"float32", "float64", "string", metadata.ElemTypedByRef: "typedref", metadata.ElemI: "native int",
	metadata.ElemU: "native uint", metadata.ElemObject: "object",
}

func joinSigs(sigs []*Sig) string {
	names := make([]string, len(sigs))
	for i, s := range sigs {
		names[i] = s.String()
	}
	return strings.Join(names, ", ")
}

// A typeEquality decides whether two named types, perhaps of different modules, are one.
type typeEquality func(a, b Type) bool

func sameSigs(a, b []*Sig) bool { return typeEquality(sameName).sigs(a, b) }

func (same typeEquality) sigs(a, b []*Sig) bool { return slices.EqualFunc(a, b, same.sig) }

func (same typeEquality) sig(a, b *Sig) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.Kind == b.Kind && a.Number == b.Number && (a.Type == nil || same(a.Type, b.Type)) &&
		same.sig(a.Elem, b.Elem) && same.sigs(a.Args, b.Args) &&
		(a.Shape == nil || a.Shape.Rank == b.Shape.Rank) && (a.Method == nil || same.method(a.Method, b.Method))
}

func (same typeEquality) method(a, b *MethodSig) bool {
	return a.CallConv == b.CallConv && a.GenericParams == b.GenericParams && same.sigs(a.Params, b.Params) && same.sig(a.Return, b.Return)
}

// sameName ignores assemblies, since forwarding lets one type be named through several.
func sameName(a, b Type) bool {
	namespaceA, nameA := TypeName(a)
	namespaceB, nameB := TypeName(b)
	return a == b || nameA == nameB && namespaceA == namespaceB && a.String() == b.String()
}
