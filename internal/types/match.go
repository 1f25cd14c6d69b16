package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// Signatures are matched as blobs, modifiers included, so that finding a
// method loads none of the types that it mentions.

// A sigSide is a signature, the module it is in, and what its !N stand for.
type sigSide struct {
	module   *Module
	blob     []byte
	typeArgs []*Type
}

type sigCursor struct {
	metadata.SigReader
	module   *Module
	typeArgs []*Type
}

type matcher struct{ a, b sigCursor }

func newMatcher(a, b sigSide) matcher {
	return matcher{
		sigCursor{metadata.NewSigReader(a.blob), a.module, a.typeArgs},
		sigCursor{metadata.NewSigReader(b.blob), b.module, b.typeArgs},
	}
}

// sameMethodSig compares two methods. The first may be a vararg call site, whose extra arguments do not count.
func sameMethodSig(a, b sigSide) bool {
	m := newMatcher(a, b)
	return m.method(0, true) && m.sound()
}

// sameParams is sameMethodSig without the return types.
func sameParams(a, b sigSide) bool {
	m := newMatcher(a, b)
	return m.method(0, false) && m.sound()
}

func sameFieldSig(a, b sigSide) bool {
	m := newMatcher(a, b)
	return m.a.Byte() == m.b.Byte() && m.sameType(0) && m.sound()
}

func (m *matcher) sound() bool { return m.a.Err() == nil && m.b.Err() == nil }

func (m *matcher) method(depth int, withReturn bool) bool {
	convA, genericsA, countA := m.a.MethodHeader()
	convB, genericsB, countB := m.b.MethodHeader()
	extras := depth == 0 && convA.Kind() == VarArg && countA > countB
	if convA != convB || genericsA != genericsB || countA != countB && !extras {
		return false
	}
	if !withReturn {
		m.a.SkipType()
		m.b.SkipType()
	} else if !m.sameType(depth) {
		return false
	}
	return m.sameTypes(countB, depth) && (!extras || m.a.Peek() == metadata.ElemSentinel)
}

func (m *matcher) sameTypes(count, depth int) bool {
	for range count {
		if !m.sameType(depth) {
			return false
		}
	}
	return true
}

func (m *matcher) sameType(depth int) bool {
	e := m.a.Peek()
	if e == metadata.ElemVar || m.b.Peek() == metadata.ElemVar {
		a, b := m.a.resolve(), m.b.resolve()
		return a != nil && a == b
	}
	if depth++; m.a.Element() != m.b.Element() || depth > metadata.MaxNesting {
		return false
	}
	switch e {
	case metadata.ElemClass, metadata.ElemValueType:
		return m.sameToken()
	case metadata.ElemCModReqd, metadata.ElemCModOpt:
		return m.sameToken() && m.sameType(depth)
	case metadata.ElemMVar:
		return m.a.Uint() == m.b.Uint()
	case metadata.ElemPtr, metadata.ElemByRef, metadata.ElemSZArray, metadata.ElemPinned, metadata.ElemSentinel:
		return m.sameType(depth)
	case metadata.ElemArray:
		return m.sameType(depth) && sameShape(m.a.ArrayShape(), m.b.ArrayShape())
	case metadata.ElemGenericInst:
		if !m.sameType(depth) {
			return false
		}
		count := m.a.Count()
		return count == m.b.Count() && m.sameTypes(count, depth)
	case metadata.ElemFnPtr:
		return m.method(depth, true)
	}
	return e.IsSimple()
}

// sameShape takes an absent lower bound for zero, since compilers spell [,] both ways.
func sameShape(a, b metadata.ArrayShape) bool {
	trim := func(bounds []int32) []int32 {
		for len(bounds) > 0 && bounds[len(bounds)-1] == 0 {
			bounds = bounds[:len(bounds)-1]
		}
		return bounds
	}
	return a.Rank == b.Rank && slices.Equal(a.Sizes, b.Sizes) && slices.Equal(trim(a.LowerBounds), trim(b.LowerBounds))
}

// resolve reads one type, or returns nil if it cannot equal a type argument.
func (c *sigCursor) resolve() *Type {
	switch c.Peek() {
	case metadata.ElemVar:
		c.Byte()
		if index := int(c.Uint()); index < len(c.typeArgs) {
			return c.typeArgs[index]
		}
		return nil
	case metadata.ElemCModReqd, metadata.ElemCModOpt, metadata.ElemMVar:
		return nil
	}
	t, _ := SigReader{Module: c.module, Context: Context{TypeArgs: c.typeArgs}}.Type(c.SkipType())
	return t
}

func (m *matcher) sameToken() bool {
	a, b := m.a.TypeToken(), m.b.TypeToken()
	if a == b && m.a.module == m.b.module {
		return true
	}
	spaceA, nameA := m.a.module.File().TypeName(a)
	spaceB, nameB := m.b.module.File().TypeName(b)
	if nameA != nameB || spaceA != spaceB {
		return false
	}
	homeA, rowA := m.a.module.home(a)
	homeB, rowB := m.b.module.home(b)
	// A type that cannot be found matches by name: its absence is reported where it is used.
	return homeA == nil || homeB == nil || homeA == homeB && rowA == rowB
}

// home returns where the type behind a TypeDef or TypeRef is defined, or nil.
func (m *Module) home(token metadata.Token) (*Module, uint32) {
	switch token.Table() {
	case metadata.TableTypeDef:
		return m, token.Row()
	case metadata.TableTypeRef:
		home, row, _ := m.locateTypeRef(token, 0)
		return home, row
	}
	return nil, 0
}
