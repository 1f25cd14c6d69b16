package translate

import (
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

func (t *Translator) typeOperand(token metadata.Token) *types.Type {
	f := t.frame
	class := must(f.body.Tokens.Type(token, f.body.Context))
	if t.validate(class); f.body.Checked && !types.CanAccessType(f.method.Owner, class) {
		t.denyAccess(types.TypeAccess, token, class)
	}
	return class
}

// validate makes sure that a type can have instances, as .NET does when a method that names it is compiled.
func (t *Translator) validate(class *types.Type) {
	if class.IsOpen() {
		check(&types.Error{Kind: types.TypeLoad, Name: class.Name, Message: fmt.Sprintf("The type '%s' lacks its generic arguments.", class)})
	}
	if t.frame.body.Checked {
		check(t.shared.env.Validate(class))
	}
}

func (t *Translator) methodOperand() *types.Method {
	f := t.frame
	m := must(f.body.Tokens.Method(f.instr.Token(), f.body.Context))
	if t.validate(m.Owner); m.IsOpen() {
		check(&types.Error{Kind: types.BadImage, Message: fmt.Sprintf("The method '%s' lacks its generic arguments.", m)})
	}
	if f.body.Checked && m.IsGeneric() {
		check(m.CheckConstraints())
	}
	if f.body.Checked && m.Owner != f.method.Owner && !types.CanAccessMethod(f.method.Owner, m, nil) {
		t.denyAccess(types.MethodAccess, f.instr.Token(), m)
	}
	return m
}

func (t *Translator) fieldOperand() *types.Field {
	f := t.frame
	field := must(f.body.Tokens.Field(f.instr.Token(), f.body.Context))
	if t.validate(field.Owner); f.body.Checked && field.Owner != f.method.Owner && !types.CanAccessField(f.method.Owner, field, nil) {
		t.denyAccess(types.FieldAccess, f.instr.Token(), field)
	}
	return field
}

// denyAccess throws when the instruction runs, as .NET does, unless all that is
// out of reach is one of the method's own generic arguments.
func (t *Translator) denyAccess(kind types.ErrorKind, token metadata.Token, member types.Member) {
	definition := t.frame.method.Definition
	var what string
	var allowed bool
	switch open := must(t.frame.body.Tokens.Member(token, definition.Context())).(type) {
	case *types.Type:
		what, allowed = "type", types.CanAccessType(definition.Owner, open)
	case *types.Method:
		what, allowed = "method", types.CanAccessMethod(definition.Owner, open, nil)
	case *types.Field:
		what, allowed = "field", types.CanAccessField(definition.Owner, open, nil)
	}
	if !allowed {
		message := fmt.Sprintf("Attempt by method '%s' to access %s '%s' failed.", t.frame.method, what, member)
		t.raiseLoadError(&types.Error{Kind: kind, Message: message})
	}
}

// coreMethod finds a method that the translation itself calls.
func (t *Translator) coreMethod(owner *types.Type, name string, params int) *types.Method {
	m := owner.FindMethod(name, params)
	if m == nil {
		check(missingMethod(owner, name))
	}
	return m
}

func missingMethod(owner *types.Type, name string) error {
	return &types.Error{Kind: types.MissingMethod, Name: name, Message: fmt.Sprintf("Method not found: '%s.%s'.", owner.FullName(), name)}
}

// callsCore returns the method that a later instruction calls, if that is in the core library.
func (t *Translator) callsCore(in *flow.Instr) *types.Method {
	if in.Op != opcode.Call || t.frame.body.Primitive(in.Token()) != nil {
		return nil
	}
	m, err := t.frame.body.Tokens.Method(in.Token(), t.frame.body.Context)
	if err != nil || m.Module != t.shared.loader.CoreModule() {
		return nil
	}
	return m
}

// literal returns the interned string for text in UTF-16.
func (t *Translator) literal(text string) item {
	class := t.shared.loader.Core(types.String)
	if t.shared.env.IsInterned(text) {
		handle := t.loadWord(constantAt(t.address(ir.Symbol{Kind: ir.SymInterned, Text: text}), 0))
		return object(t.b.Load(ir.Ref, ir.Place{Base: handle}, abi.WordSize, false), class, exact|nonNull)
	}
	return object(t.address(ir.Symbol{Kind: ir.SymString, Text: text}), class, exact|nonNull)
}

func (t *Translator) typeObject(class *types.Type) item {
	return object(t.address(ir.Symbol{Kind: ir.SymTypeObject, Type: class}), t.shared.loader.Core(types.RuntimeType), exact|nonNull)
}

// knownType returns the type that an item is the System.Type of, or nil.
func knownType(it item) *types.Type {
	if v := it.value; v != nil && v.Op == ir.OpSymbol && v.Sym.Kind == ir.SymTypeObject {
		return v.Sym.Type
	}
	return nil
}

func (t *Translator) loadToken(in *flow.Instr) {
	switch member := must(t.frame.body.Tokens.Member(in.Token(), t.frame.body.Context)).(type) {
	case *types.Type:
		if t.frame.body.Checked {
			check(t.shared.env.Validate(member))
		}
		t.push(t.structOf(t.core(types.RuntimeTypeHandle), t.typeObject(member).value))
	case *types.Method:
		t.pushHandle(types.RuntimeMethodHandle, HelperMethodObject, ir.Symbol{Kind: ir.SymMethodHandle, Method: member})
	case *types.Field:
		if !t.expandFieldData(member) {
			t.pushHandle(types.RuntimeFieldHandle, HelperFieldObject, ir.Symbol{Kind: ir.SymFieldHandle, Field: member})
		}
	}
}

func (t *Translator) pushHandle(wrapper types.CoreType, toObject Helper, sym ir.Symbol) {
	class, handle := t.core(wrapper), t.address(sym)
	if t.shape(class).hasRefs() {
		handle = t.helper(toObject, ir.Ref, handle)
	}
	t.push(t.structOf(class, handle))
}

// popTypedReference takes the address and the type handle of a TypedReference.
func (t *Translator) popTypedReference() (address, handle *ir.Value) {
	it := t.popAs(t.shape(t.core(types.TypedReference)))
	return it.pieces[0], it.pieces[1]
}

func (t *Translator) referenceValue(class *types.Type) {
	address, handle := t.popTypedReference()
	done := t.newJoin()
	if t.fork(ir.EQ, handle, t.table(class), &done) {
		t.raise("System.InvalidCastException", "", "")
		t.neverReturns()
	}
	if t.land(&done) {
		t.pushValue(address)
	}
}

func (t *Translator) referenceType() {
	_, handle := t.popTypedReference()
	unset, done := t.newJoin(), t.newJoin()
	if t.fork(ir.EQ, handle, t.int64(0), &unset) {
		t.pushValue(t.helper(HelperTypeObject, ir.Ref, handle))
		t.jump(&done)
	}
	if t.landCold(&unset) {
		t.pushValue(t.null())
		t.jump(&done)
	}
	t.land(&done)
	t.push(t.structOf(t.core(types.RuntimeTypeHandle), t.pop().value))
}
