package check

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/cil/cil/metadata"
)

// A declaration is a member, with 64 bits that stand for its name and signature.
type declaration struct {
	hash  uint64
	token metadata.Token
}

// Declarations returns the problems in the rows of a TypeDef and of its fields and methods (II.22.37, .15, .26).
func (c *Checker) Declarations(f *metadata.File, row uint32) []Problem {
	r, token, t := rowChecker{File: f}, metadata.TableTypeDef.Token(row), f.TypeDef(row)
	outer, nested := f.EnclosingType(row), t.Flags&metadata.TypeVisibilityMask > metadata.TypePublic
	r.require(t.Name != "", token, "a type has no name")
	r.require(nested == (outer != 0), token, "a type has nested visibility exactly if another encloses it")
	if t.Flags&metadata.TypeInterface != 0 {
		_, base := f.TypeName(t.Extends)
		r.require(t.Extends.IsNil() || base == "Object", token, "an interface has no base class")
		r.require(t.Flags&metadata.TypeAbstract != 0, token, "an interface must be abstract")
	}
	if !nested && f.FindTypeDef(t.Namespace, t.Name) != row {
		r.problems = append(r.problems, problemWith(token, Invalid, "Duplicate", "another type has the same name"))
	}
	c.declared = c.declared[:0]
	unique := func(member metadata.Token, name string, signature []byte) {
		c.declared = append(c.declared, declaration{3*maphash.String(c.seed, name) + maphash.Bytes(c.seed, signature), member})
	}
	for inner := range f.NestedTypes(row).All() {
		nested := f.TypeDef(inner)
		unique(metadata.TableTypeDef.Token(inner), nested.Name, []byte("/"+nested.Namespace))
	}
	for member := range f.Fields(row).All() {
		field, token := f.Field(member), metadata.TableField.Token(member)
		r.field(token, field, row == 1)
		if field.Flags&metadata.FieldAccessMask != metadata.FieldPrivateScope {
			unique(token, field.Name, field.Signature)
		}
	}
	for member := range f.Methods(row).All() {
		method, token := f.MethodDef(member), metadata.TableMethodDef.Token(member)
		r.method(token, method, row == 1)
		if method.Flags&metadata.MethodAccessMask != metadata.MethodPrivateScope {
			unique(token, method.Name, method.Signature)
		}
	}
	slices.SortFunc(c.declared, func(a, b declaration) int { return cmp.Compare(a.hash, b.hash) })
	for i := 1; i < len(c.declared); i++ {
		if a, b := c.declared[i-1], c.declared[i]; a.hash == b.hash {
			r.problems = append(r.problems, problemWith(max(a.token, b.token), Invalid, "Duplicate", "another member of the type has the same name and signature"))
		}
	}
	return r.problems
}

func (r *rowChecker) field(token metadata.Token, field metadata.FieldRow, global bool) {
	static, literal := field.Flags&metadata.FieldStatic != 0, field.Flags&metadata.FieldLiteral != 0
	r.require(field.Name != "", token, "a field has no name")
	r.require(field.Flags&metadata.FieldAccessMask <= metadata.FieldPublic, token, "a field has an unknown accessibility")
	r.require(static || !global, token, "a global field must be static")
	r.require(static || !literal, token, "a literal field must be static")
	if literal {
		if _, ok := r.ConstantOf(token); !ok {
			r.problems = append(r.problems, problemWith(token, Unverifiable, "MissingConstant", "a literal field has no value"))
		}
	}
	if field.Flags&metadata.FieldHasRVA != 0 {
		_, ok := r.FieldRVAOf(token.Row())
		r.require(ok && static, token, "a field with data must be static and have a FieldRVA row")
	}
	if conv, _, _, ok := r.memberSignature(token, field.Signature); ok {
		r.require(conv == metadata.CallField, token, "a field has the signature of a method")
	}
}

func (r *rowChecker) method(token metadata.Token, method metadata.MethodDefRow, global bool) {
	static := method.Flags&metadata.MethodStatic != 0
	r.require(method.Name != "", token, "a method has no name")
	r.require(method.Flags&metadata.MethodAccessMask <= metadata.MethodPublic, token, "a method has an unknown accessibility")
	r.require(static || !global, token, "a global method must be static")
	if method.Flags&metadata.MethodPInvokeImpl != 0 && method.RVA == 0 {
		_, ok := r.ImplMapOf(token)
		r.require(ok && static, token, "a pinvokeimpl method must be static and name a library")
		r.require(r.GenericParams(token).Len() == 0, token, "a pinvokeimpl method cannot be generic")
	}
	suppliedElsewhere := method.Flags&(metadata.MethodAbstract|metadata.MethodPInvokeImpl) != 0 ||
		method.ImplFlags&(metadata.ImplInternalCall|metadata.ImplCodeTypeMask) != 0
	switch {
	case method.RVA != 0 && method.ImplFlags&metadata.ImplCodeTypeMask == metadata.ImplNative:
		r.problems = append(r.problems, problemWith(token, Unverifiable, "Unverifiable", "the method is native code"))
	case method.RVA != 0 || suppliedElsewhere:
	case r.FindAttribute(token, compilerServices, "UnsafeAccessorAttribute") != 0:
		r.problems = append(r.problems, problemWith(token, Unverifiable, UnsafeCall, "[UnsafeAccessor] reaches members without regard to their accessibility"))
	default:
		r.problems = append(r.problems, problemWith(token, Invalid, "CodeSizeZero", "the method has no body, and is not abstract, pinvokeimpl or runtime"))
	}
	conv, generics, params, ok := r.memberSignature(token, method.Signature)
	if !ok {
		return
	}
	r.require(conv.Kind() == metadata.CallDefault || conv.Kind() == metadata.CallVarArg, token, "a method's signature must be default or vararg")
	r.require(!conv.ExplicitThis(), token, "only a function pointer's signature can be explicit")
	r.require(conv.HasThis() != static, token, "a method's signature and flags disagree on whether it is static")
	r.require(generics == r.GenericParams(token).Len(), token, "a method's signature and GenericParam rows disagree on its generic parameters")
	for row := range r.Params(token.Row()).All() {
		const columnSequence = 1
		r.require(int(r.Cell(metadata.TableParam, row, columnSequence)) <= params, token, "a Param row is numbered beyond the method's parameters")
	}
}
