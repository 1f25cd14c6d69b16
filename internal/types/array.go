package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// ArrayOp names a method that the runtime gives every array type (II.14.2).
type ArrayOp uint8

// The methods of an array.
const (
	NotArrayOp ArrayOp = iota
	ArrayGet
	ArraySet
	ArrayAddress
	ArrayCtor // takes lengths, or pairs of lower bound and length; for a vector of vectors, a length for each level
)

var arrayOpNames = [...]string{ArrayGet: "Get", ArraySet: "Set", ArrayAddress: "Address", ArrayCtor: ".ctor"}

func (t *Type) arrayMethods() []*Method {
	methods := []*Method{t.arrayOp(ArrayGet, t.Rank), t.arrayOp(ArraySet, t.Rank), t.arrayOp(ArrayAddress, t.Rank)}
	if t.Kind == Array {
		return append(methods, t.arrayOp(ArrayCtor, t.Rank), t.arrayOp(ArrayCtor, 2*t.Rank))
	}
	for levels, inner := 1, t; inner.Kind == Vector; levels, inner = levels+1, inner.Elem {
		methods = append(methods, t.arrayOp(ArrayCtor, levels))
	}
	return methods
}

func (t *Type) arrayMethod(name string, params int) *Method {
	for _, m := range t.arrayMethods() {
		if m.Name == name && (params < 0 || m.ParamCount() == params) {
			return m
		}
	}
	return nil
}

func (t *Type) arrayOp(op ArrayOp, integers int) *Method {
	l := t.Loader()
	matches := func(m *Method) bool {
		return m.Owner == t && m.ArrayOp == op && (op != ArrayCtor || m.ParamCount() == integers)
	}
	return l.methods.intern(mix(mix(uint32(op), t.ID), uint32(integers)), matches, func() *Method {
		m := &Method{
			Owner: t, Module: t.Module, Name: arrayOpNames[op], ArrayOp: op,
			Flags: metadata.MethodPublic, ImplFlags: metadata.ImplRuntime,
		}
		m.Definition = m
		sig := &Signature{HasThis: true, Return: l.primitives[Void], Params: slices.Repeat([]*Type{l.primitives[I4]}, integers)}
		switch op {
		case ArrayGet:
			sig.Return = t.Elem
		case ArraySet:
			sig.Params = append(sig.Params, t.Elem)
		case ArrayAddress:
			sig.Return = t.Elem.ByRefTo()
		default:
			m.Flags |= metadata.MethodRTSpecialName | metadata.MethodSpecialName
		}
		sig.Fixed = len(sig.Params)
		m.signature.Store(sig)
		return l.methodIDs.add(m, &m.ID)
	})
}
