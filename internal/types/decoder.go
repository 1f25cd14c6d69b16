package types

import (
	"encoding/binary"

	"github.com/cil/cil/metadata"
)

// A decoder reads one blob. After an error it yields Object, so that only finish need check.
type decoder struct {
	metadata.SigReader
	scope       SigReader
	err         error
	usedContext bool
}

func (r SigReader) start(blob []byte) decoder {
	return decoder{SigReader: metadata.NewSigReader(blob), scope: r}
}

func (d *decoder) finish() error {
	if d.err == nil && d.Err() != nil {
		return d.scope.Module.badImage("%v", d.Err())
	}
	return d.err
}

func (d *decoder) expect(kind metadata.CallConv) {
	if metadata.CallConv(d.Byte()).Kind() != kind {
		d.Fail("the wrong kind of signature")
	}
}

func (d *decoder) check(t *Type, err error) *Type {
	if err == nil {
		return t
	}
	if d.err == nil && d.Err() == nil {
		d.err = err
	}
	return d.fail("")
}

func (d *decoder) fail(problem string) *Type {
	d.Fail(problem)
	return d.scope.Module.Loader.Core(Object)
}

func primitiveKind(e metadata.ElementType) (kind Kind, ok bool) {
	switch {
	case metadata.ElemVoid <= e && e <= metadata.ElemR8:
		return Kind(e - metadata.ElemVoid), true
	case e == metadata.ElemI:
		return I, true
	case e == metadata.ElemU:
		return U, true
	}
	return Void, false
}

func (d *decoder) typeAt(depth int) *Type {
	l := d.scope.Module.Loader
	e := d.Element()
	if kind, ok := primitiveKind(e); ok {
		return l.primitives[kind]
	}
	if depth++; depth > metadata.MaxNesting {
		return d.fail("nested too deeply")
	}
	switch e {
	case metadata.ElemClass, metadata.ElemValueType:
		return d.named()
	case metadata.ElemGenericInst:
		return d.instance(depth)
	case metadata.ElemString:
		return l.Core(String)
	case metadata.ElemObject:
		return l.Core(Object)
	case metadata.ElemTypedByRef:
		return d.check(l.core.FindType("System", "TypedReference"))
	case metadata.ElemVar:
		return d.argument(d.scope.Context.TypeArgs, TypeParam)
	case metadata.ElemMVar:
		return d.argument(d.scope.Context.MethodArgs, MethodParam)
	case metadata.ElemByRef:
		return d.referent(depth).ByRefTo()
	case metadata.ElemPtr:
		return d.referent(depth).PointerTo()
	case metadata.ElemSZArray:
		return d.element(depth).VectorOf()
	case metadata.ElemArray:
		element := d.element(depth)
		rank := d.ArrayShape().Rank
		if rank == 0 || rank > MaxRank {
			return d.check(nil, element.loadError("an array of it cannot have %d dimensions", rank))
		}
		return element.ArrayOf(int(rank))
	case metadata.ElemFnPtr:
		return l.FnPtrTo(d.method(depth))
	case metadata.ElemCModReqd, metadata.ElemCModOpt:
		d.Uint()
		return d.typeAt(depth)
	case metadata.ElemPinned:
		return d.typeAt(depth)
	case elemInternal:
		return d.internal()
	case elemInternalModifier:
		d.Bytes(1 + PointerSize)
		return d.typeAt(depth)
	}
	return d.fail("unknown element type")
}

func (d *decoder) named() *Type {
	token := d.TypeToken()
	switch m := d.scope.Module; {
	case d.scope.Token != nil:
		return d.check(d.scope.Token(token))
	case token.Table() == metadata.TableTypeSpec:
		return d.fail("a TypeSpec where a class or value type must be named") // II.23.2.8; it could refer to itself
	default:
		return d.check(m.namedType(token, 0))
	}
}

func (d *decoder) instance(depth int) *Type {
	generic := d.typeAt(depth)
	var buf [4]*Type
	args := buf[:0]
	for count := d.Count(); len(args) < count && d.Err() == nil; {
		args = append(args, d.typeAt(depth))
	}
	if d.Err() != nil {
		return generic
	}
	return d.check(generic.Instantiate(args...))
}

func (d *decoder) argument(args []*Type, kind Kind) *Type {
	d.usedContext = true
	index := int(d.Uint())
	if index < len(args) {
		return args[index]
	}
	if d.scope.placeholders {
		p := &Type{Kind: kind, Module: d.scope.Module, Index: index, open: true}
		p.Definition = p
		return p
	}
	return d.fail("a generic parameter that the enclosing type or method does not have")
}

func (d *decoder) referent(depth int) *Type {
	t := d.typeAt(depth)
	if t.Kind == ByRef {
		return d.check(nil, t.loadError("nothing can point to a managed pointer"))
	}
	return t
}

func (d *decoder) element(depth int) *Type {
	t := d.typeAt(depth)
	if t.Kind == ByRef || t.Kind == Void || t.IsByRefLike() {
		return d.check(nil, t.loadError("it cannot be the element of an array"))
	}
	return t
}

func (d *decoder) internal() *Type {
	if handle := d.Bytes(PointerSize); handle != nil && d.scope.Internal != nil {
		if t := d.scope.Internal(binary.LittleEndian.Uint64(handle)); t != nil {
			return t
		}
	}
	return d.fail("unknown type handle")
}

func (d *decoder) method(depth int) *Signature {
	conv, _, count := d.MethodHeader()
	sig := newSignature(count)
	sig.CallConv, sig.HasThis, sig.ExplicitThis, sig.Fixed = conv.Kind(), conv.HasThis(), conv.ExplicitThis(), count
	sig.Return = d.modified(sig, -1, depth)
	for i := 0; i < count && d.Err() == nil; i++ {
		if d.Peek() == metadata.ElemSentinel {
			d.Byte()
			sig.Fixed = i
		}
		param := d.modified(sig, i, depth)
		if param.Kind == Void {
			d.Fail("a parameter of type void")
		}
		sig.Params = append(sig.Params, param)
	}
	return sig
}

func (d *decoder) locals() ([]Local, error) {
	d.expect(metadata.CallLocals)
	locals := make([]Local, d.Count())
	for i := range locals {
		d.SkipModifiers()
		locals[i].Pinned = d.Peek() == metadata.ElemPinned
		locals[i].Type = d.typeAt(0)
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	return locals, nil
}

// newSignature allocates a short parameter list with its signature.
func newSignature(params int) *Signature {
	if params == 0 {
		return new(Signature)
	}
	if params > 2 {
		return &Signature{Params: make([]*Type, 0, min(params, 16))} // A damaged count must not allocate much.
	}
	both := &struct {
		Signature
		params [2]*Type
	}{}
	both.Params = both.params[:0:params]
	return &both.Signature
}

func (d *decoder) modified(sig *Signature, param, depth int) *Type {
	d.modifiers(sig, param)
	if d.Peek() != metadata.ElemByRef {
		return d.typeAt(depth)
	}
	d.Byte()
	d.modifiers(sig, param)
	return d.referent(depth).ByRefTo()
}

func (d *decoder) modifiers(sig *Signature, param int) {
	for d.Peek() == metadata.ElemCModReqd || d.Peek() == metadata.ElemCModOpt {
		required := d.Element() == metadata.ElemCModReqd
		sig.Modifiers = append(sig.Modifiers, Modifier{param, required, d.scope.Module, d.TypeToken()})
	}
}

// fieldElement returns how a field's type starts, looking through modifiers and generic instantiation.
func fieldElement(signature []byte) metadata.ElementType {
	r := metadata.NewSigReader(signature)
	r.Byte()
	r.SkipModifiers()
	if e := r.Element(); e != metadata.ElemGenericInst {
		return e
	}
	return r.Element()
}

func paramCount(signature []byte) int {
	r := metadata.NewSigReader(signature)
	_, _, count := r.MethodHeader()
	return count
}
