package types

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

// Method resolves a MethodDef, MemberRef or MethodSpec token. A vararg call site gives the method that it calls.
func (m *Module) Method(token metadata.Token, ctx Context) (*Method, error) {
	switch token.Table() {
	case metadata.TableMethodDef:
		return m.methodDef(token.Row(), nil)
	case metadata.TableMemberRef:
		return m.methodRef(token, ctx)
	case metadata.TableMethodSpec:
		return m.methodSpec(token, ctx)
	}
	return nil, m.badToken(token, "a method")
}

// methodDef creates a method. The owner, if given, is the definition that declares it.
func (m *Module) methodDef(row uint32, owner *Type) (*Method, error) {
	if method := m.methodDefs.Get(row); method != nil {
		return method, nil
	}
	f, token := m.File(), metadata.TableMethodDef.Token(row)
	if !f.Has(token) {
		return nil, m.badToken(token, "a method")
	}
	if owner == nil {
		var err error
		if owner, err = m.typeDef(f.MethodOwner(row), 0); err != nil {
			return nil, err
		}
	}
	r := f.MethodDef(row)
	method := &Method{Owner: owner, Module: m, Token: token, Name: r.Name, Flags: r.Flags, ImplFlags: r.ImplFlags}
	method.Definition = method
	if len(r.Signature) > 0 && metadata.CallConv(r.Signature[0])&metadata.CallGeneric != 0 {
		method.Args = m.genericParams(token, MethodParam)
	}
	return m.methodDefs.Publish(row, m.Loader.methodIDs.add(method, &method.ID)), nil
}

func (m *Module) methodRef(token metadata.Token, ctx Context) (*Method, error) {
	row := token.Row()
	if method := m.methodRefs.Get(row); method != nil {
		return method, nil
	}
	f := m.File()
	ref := f.MemberRef(row)
	if !f.Has(token) || isFieldSignature(ref.Signature) {
		return nil, m.badToken(token, "a method")
	}
	if ref.Parent.Table() == metadata.TableMethodDef {
		method, err := m.methodDef(ref.Parent.Row(), nil)
		if err != nil {
			return nil, err
		}
		return m.methodRefs.Publish(row, method), nil
	}
	parent, err := m.memberParent(ref.Parent, ctx)
	if err != nil {
		return nil, err
	}
	if def := m.openMethodRefs.Get(row); def != nil {
		if method := parent.MethodFor(def); method != nil {
			return method, nil
		}
	}
	method := m.findMethod(parent, ref.Name, ref.Signature)
	switch {
	case method == nil:
		return nil, m.missingMember(MissingMethod, parent, ref)
	case !m.dependsOnContext(ref.Parent):
		m.methodRefs.Set(row, method)
	case m.namesOneDefinition(ref.Parent):
		m.openMethodRefs.Set(row, method.Definition)
	}
	return method, nil
}

// namesOneDefinition tells List<!0> from !0 and !0[], whose members differ with the context.
func (m *Module) namesOneDefinition(typeSpec metadata.Token) bool {
	r := metadata.NewSigReader(m.File().TypeSpec(typeSpec.Row()).Signature)
	return r.Peek() == metadata.ElemGenericInst
}

func (m *Module) memberParent(token metadata.Token, ctx Context) (*Type, error) {
	if token.Table() == metadata.TableModuleRef {
		other, err := m.Assembly(token)
		if err != nil {
			return nil, err
		}
		return other.GlobalType()
	}
	parent, err := m.Type(token, ctx)
	if err != nil {
		return nil, err
	}
	return parent, parent.Load()
}

// findMethod looks in parent and, as .NET does for all but constructors, in its base classes.
func (m *Module) findMethod(parent *Type, name string, signature []byte) *Method {
	if parent.IsArray() {
		if method := parent.arrayMethod(name, paramCount(signature)); method != nil {
			return method
		}
		parent = parent.Base()
	}
	if parent.def == nil {
		return nil
	}
	wanted := sigSide{m, signature, parent.Definition.Args}
	for c := parent.Definition; c != nil; c = c.Base() {
		f := c.Module.File()
		for row := range c.rowsNamed(methodsByName, name) {
			r := f.MethodDef(row)
			if r.Flags&metadata.MethodAccessMask != metadata.MethodPrivateScope && sameMethodSig(wanted, sigSide{c.Module, r.Signature, c.Args}) {
				return parent.ancestor(c.Depth()).methodAt(row)
			}
		}
		if name == ".ctor" || name == ".cctor" {
			break
		}
	}
	return nil
}

func (m *Module) methodSpec(token metadata.Token, ctx Context) (*Method, error) {
	if method := m.methodSpecs.Get(token.Row()); method != nil {
		return method, nil
	}
	f := m.File()
	if !f.Has(token) {
		return nil, m.badToken(token, "a method")
	}
	spec := f.MethodSpec(token.Row())
	generic, err := m.Method(spec.Method, ctx)
	if err != nil {
		return nil, err
	}
	d := SigReader{Module: m, Context: ctx}.start(spec.Instantiation)
	d.expect(metadata.CallMethodSpec)
	var buf [4]*Type
	args := buf[:0]
	for range d.Count() {
		args = append(args, d.typeAt(0))
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	method, err := generic.Instantiate(args...)
	closedOwner := spec.Method.Table() == metadata.TableMethodDef || m.methodRefs.Get(spec.Method.Row()) != nil
	if err == nil && closedOwner && !d.usedContext {
		m.methodSpecs.Set(token.Row(), method)
	}
	return method, err
}

// Field resolves a Field or MemberRef token.
func (m *Module) Field(token metadata.Token, ctx Context) (*Field, error) {
	switch token.Table() {
	case metadata.TableField:
		return m.fieldDef(token.Row(), nil)
	case metadata.TableMemberRef:
		return m.fieldRef(token, ctx)
	}
	return nil, m.badToken(token, "a field")
}

func (m *Module) fieldDef(row uint32, owner *Type) (*Field, error) {
	if field := m.fieldDefs.Get(row); field != nil {
		return field, nil
	}
	f, token := m.File(), metadata.TableField.Token(row)
	if !f.Has(token) {
		return nil, m.badToken(token, "a field")
	}
	if owner == nil {
		var err error
		if owner, err = m.typeDef(f.FieldOwner(row), 0); err != nil {
			return nil, err
		}
	}
	r := f.Field(row)
	field := &Field{Owner: owner, Module: m, Token: token, Name: r.Name, Flags: r.Flags}
	field.Definition = field
	return m.fieldDefs.Publish(row, m.Loader.fieldIDs.add(field, &field.ID)), nil
}

func (m *Module) fieldRef(token metadata.Token, ctx Context) (*Field, error) {
	row := token.Row()
	if field := m.fieldRefs.Get(row); field != nil {
		return field, nil
	}
	ref := m.File().MemberRef(row)
	if !isFieldSignature(ref.Signature) {
		return nil, m.badToken(token, "a field")
	}
	parent, err := m.memberParent(ref.Parent, ctx)
	if err != nil {
		return nil, err
	}
	if def := m.openFieldRefs.Get(row); def != nil {
		if field := parent.FieldFor(def); field != nil {
			return field, nil
		}
	}
	field := m.findField(parent, ref.Name, ref.Signature)
	switch {
	case field == nil:
		return nil, m.missingMember(MissingField, parent, ref)
	case !m.dependsOnContext(ref.Parent):
		m.fieldRefs.Set(row, field)
	case m.namesOneDefinition(ref.Parent):
		m.openFieldRefs.Set(row, field.Definition)
	}
	return field, nil
}

// findField looks only in parent: unlike methods, .NET does not find inherited fields by reference.
func (m *Module) findField(parent *Type, name string, signature []byte) *Field {
	if parent.def == nil {
		return nil
	}
	f, params := parent.Module.File(), parent.Definition.Args
	for row := range parent.rowsNamed(fieldsByName, name) {
		if sameFieldSig(sigSide{m, signature, params}, sigSide{parent.Module, f.Field(row).Signature, params}) {
			return parent.fieldAt(row)
		}
	}
	return nil
}

func (m *Module) missingMember(kind ErrorKind, parent *Type, ref metadata.MemberRefRow) *Error {
	name := parent.String() + "::" + ref.Name
	reader := SigReader{Module: m, Context: parent.Context(), placeholders: true}
	what, wanted := "Field", name
	alike := "" // how a member would print that differs only in what printing leaves out
	var others []string
	if kind == MissingMethod {
		what = "Method"
		if sig, err := reader.Method(ref.Signature); err == nil {
			wanted, alike = sig.declare(name), sig.declare(ref.Name)
		}
		for _, other := range parent.MethodsNamed(ref.Name) {
			if sig, err := other.Signature(); err == nil {
				others = append(others, sig.declare(other.Name))
			}
		}
	} else {
		if t, err := reader.Field(ref.Signature); err == nil {
			wanted = t.String() + " " + name
			alike = wanted
		}
		if other := parent.FindField(ref.Name); other != nil {
			others = append(others, other.String())
		}
	}
	message := fmt.Sprintf("%s not found: '%s' in assembly '%s'%s.", what, wanted, parent.Module.Name(), parent.Module.location())
	switch {
	case slices.Contains(others, alike):
		message += " A reference must spell the signature as it is declared: with !0 or !!0 for a generic parameter, the right one of class and valuetype, and any modifiers."
	case len(others) == 0:
		message += nearMember(kind, parent, ref.Name)
	default:
		message += alternatives(others)
	}
	return &Error{Kind: kind, Name: name, Message: message}
}

func nearMember(kind ErrorKind, parent *Type, name string) string {
	var names []string
	if kind == MissingMethod {
		for _, m := range parent.Methods() {
			names = append(names, m.Name)
		}
	} else {
		for _, f := range parent.Fields() {
			names = append(names, f.Name)
		}
	}
	if near := diag.Nearest(name, slices.Values(names)); near != "" {
		return " Did you mean " + near + "?"
	}
	return ""
}

func alternatives(others []string) string {
	const shown = 4
	text := ""
	for i, other := range others {
		switch i {
		case 0:
			text = " There is '" + other + "'"
		case shown:
			return fmt.Sprintf("%s and %d more.", text, len(others)-shown)
		default:
			text += ", '" + other + "'"
		}
	}
	if text != "" {
		text += "."
	}
	return text
}
