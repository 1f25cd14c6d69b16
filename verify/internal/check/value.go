package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// A value is what is known of a stack slot (III.1.8.1.2).
type value struct {
	// typ is the class of an object (nil for null; a value type if boxed), the
	// referent of a managed pointer, a value type, or the type of a function pointer.
	typ   *types.Type
	kind  flow.StackKind // Invalid after an error, which then fits everywhere so that it is reported once
	flags valueFlags
	reach
}

type valueFlags uint8

const (
	isThis     valueFlags = 1 << iota
	unready               // this, in a constructor, loaded before the base constructor ran
	controlled            // a controlled-mutability pointer (III.1.8.1.2.2)
	readOnly              // an in parameter or a ref readonly
	initOnly              // the address of an initonly field, outside its constructor
	partial               // it points to a field of its targets, or only may point to them
	allocated             // an address from localloc; targets is its key in Checker.rooms
	published             // it was loaded from where others can see it

	unwritable = controlled | readOnly | initOnly
)

func valueOf(t *types.Type) value {
	switch kind := t.StackKind(); kind {
	case flow.ByRef:
		return value{kind: kind, typ: t.Elem}
	case flow.ObjRef, flow.Value:
		return value{kind: kind, typ: t}
	case flow.NativeInt:
		if t.Kind == types.FnPtr {
			return value{kind: kind, typ: t}
		}
		return value{kind: kind}
	default:
		return value{kind: kind}
	}
}

func (v value) isUnknown() bool { return v.kind == flow.Invalid }

func (v value) isNull() bool { return v.kind == flow.ObjRef && v.typ == nil }

func (v value) isBoxed() bool { return v.kind == flow.ObjRef && v.typ != nil && !v.typ.IsReference() }

func (v value) String() string {
	switch {
	case v.isUnknown():
		return "unknown"
	case v.isNull():
		return "null"
	case v.typ == nil:
		return v.kind.String()
	case v.flags&unready != 0:
		return "uninitialised " + v.typ.String()
	case v.isBoxed():
		return "boxed " + v.typ.String()
	case v.kind == flow.ByRef && v.flags&unwritable != 0:
		return "readonly " + v.typ.String() + "&"
	case v.kind == flow.ByRef:
		return v.typ.String() + "&"
	}
	return v.typ.String()
}

func describe(stack []value) []string {
	const shown = 32
	names := make([]string, 0, min(len(stack), shown+1))
	if len(stack) > shown {
		names, stack = append(names, "..."), stack[len(stack)-shown:]
	}
	for _, v := range stack {
		names = append(names, v.String())
	}
	return names
}

// storageKind is the verification type of a primitive or enum (I.8.7), and ValueType or beyond for others.
func storageKind(t *types.Type) types.Kind {
	switch kind := t.Underlying().Kind; kind {
	case types.Bool:
		return types.I1
	case types.Char:
		return types.I2
	default:
		return kind.Signed()
	}
}

// sameStorage reports whether a pointer to a may serve as a pointer to b.
func sameStorage(a, b *types.Type) bool {
	return a == b || storageKind(a).IsPrimitive() && storageKind(a) == storageKind(b)
}

// canCopy reports whether what is in a location of one type may be read as, or copied to, another.
func canCopy(from, to *types.Type) bool {
	return sameStorage(from, to) || from.IsReference() && to.IsReference() && from.CanCastTo(to)
}

// misfit grades v as a value for a location of type t (III.1.8.1.2.3). What
// .NET coerces, or what is merely not known to be safe, is unverifiable; what
// has the wrong size or kind is invalid.
func misfit(v value, t *types.Type) Level {
	kind := t.StackKind()
	switch {
	case v.kind == kind:
		if fitsSameKind(v, t) {
			return fine
		}
		if kind == flow.Value && !v.typ.IsOpen() && !t.IsOpen() {
			return Invalid
		}
		return Unverifiable
	case v.isUnknown():
		return fine
	case v.kind.IsInteger() && kind.IsInteger():
		if v.kind == flow.Int64 || kind == flow.Int64 || t.Kind == types.Pointer || t.Kind == types.FnPtr {
			return Unverifiable
		}
		return fine
	case v.kind == flow.ObjRef && v.typ == t && t.IsKnownReference():
		return fine // Boxing a reference changes nothing.
	case t.IsGenericParam() || v.kind == flow.Value && v.typ.IsGenericParam():
		return Unverifiable
	case flow.Coerces(v.kind, kind):
		return Unverifiable
	}
	return Invalid
}

func fitsSameKind(v value, t *types.Type) bool {
	switch v.kind {
	case flow.ObjRef:
		return v.typ == nil || v.typ == t || v.typ.CanCastTo(t)
	case flow.ByRef:
		return sameStorage(v.typ, t.Elem)
	case flow.Value:
		return v.typ == t
	case flow.NativeInt:
		if t.Kind == types.FnPtr {
			return v.typ != nil && canCallAs(v.typ.Sig, t.Sig)
		}
		return t.Kind != types.Pointer
	default:
		return true
	}
}

// canCallAs reports whether a function may be called through another signature (I.8.7.1).
func canCallAs(function, call *types.Signature) bool {
	return function.CallConv == call.CallConv && function.HasThis == call.HasThis && !call.HasThis &&
		acceptsCall(function.Return, function.Params, call)
}

func acceptsCall(result *types.Type, params []*types.Type, call *types.Signature) bool {
	if len(params) != len(call.Params) || !converts(result, call.Return) {
		return false
	}
	for i, param := range params {
		if !converts(call.Params[i], param) {
			return false
		}
	}
	return true
}

// converts reports an identity or reference conversion, which needs no code.
func converts(from, to *types.Type) bool {
	return from == to || from.IsKnownReference() && from.CanCastTo(to) && !to.IsValueType()
}

// mergeValues gives the value where two paths join (III.1.8.1.3).
func mergeValues(a, b value) (value, Level) {
	if a == b {
		return a, fine
	}
	if a.isUnknown() || b.isUnknown() {
		return value{}, fine
	}
	if a.flags&allocated != 0 {
		a = value{kind: a.kind, typ: a.typ}
	}
	if b.flags&allocated != 0 {
		b = value{kind: b.kind, typ: b.typ}
	}
	merged := value{kind: a.kind, typ: a.typ, flags: mergeFlags(a, b), reach: a.join(b.reach)}
	switch {
	case a.kind != b.kind:
		kind, validity := flow.Merge(a.kind, b.kind)
		if validity == flow.Verifiable {
			return value{kind: kind}, fine
		}
		if a.typ != nil && a.typ.IsGenericParam() || b.typ != nil && b.typ.IsGenericParam() {
			return value{}, Unverifiable
		}
		return value{}, levelOf(validity)
	case a.typ == b.typ:
	case a.kind == flow.NativeInt:
		merged.typ = nil
	case a.kind == flow.ObjRef:
		merged.typ = mergeClasses(a.typ, b.typ)
	case a.kind == flow.Value && !a.typ.IsOpen() && !b.typ.IsOpen():
		return value{}, Invalid
	case !sameStorage(a.typ, b.typ):
		return value{}, Unverifiable
	}
	return merged, fine
}

func mergeFlags(a, b value) valueFlags {
	const onBoth = isThis
	flags := (a.flags|b.flags)&^onBoth | a.flags&b.flags&onBoth
	if a.targets != b.targets || a.external != b.external {
		flags |= partial
	}
	return flags
}

func mergeClasses(a, b *types.Type) *types.Type {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return types.CommonBase(b, a) // It prefers its second argument, so what is recorded stays put.
}

func levelOf(validity flow.Validity) Level {
	switch validity {
	case flow.Verifiable:
		return fine
	case flow.Illegal:
		return Invalid
	default:
		return Unverifiable
	}
}
