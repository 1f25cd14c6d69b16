package edit

import (
	"fmt"

	"github.com/cil/cil/metadata"
)

func (r *reader) readTypes() {
	f := r.f
	for row := range f.Rows(metadata.TableTypeDef).All() {
		t, def, token := &r.types[row-1], f.TypeDef(row), metadata.TableTypeDef.Token(row)
		t.row, t.Flags, t.Namespace, t.Name, t.Base = row, def.Flags, def.Namespace, def.Name, r.optionalType(def.Extends)
		t.GenericParams, t.Security = r.genericParams(token), r.security(token)
		r.hold(token, &t.Attributes)
		if outer := f.EnclosingType(row); outer == 0 || int(outer) > len(r.types) {
			t.position = len(r.module.Types)
			r.module.AddType(t)
		} else {
			r.types[outer-1].AddNested(t)
		}
		if layout, ok := f.ClassLayoutOf(row); ok {
			t.Layout = &Layout{layout.PackingSize, layout.ClassSize}
		}
		t.Interfaces = r.supertypes(metadata.TableInterfaceImpl, f.InterfaceImpls(row))
		for impl := range f.MethodImpls(row).All() {
			o := f.MethodImpl(impl)
			t.Overrides = append(t.Overrides, Override{required[Method](r, o.Declaration, "method"), required[Method](r, o.Body, "method")})
		}
		r.readMembers(t)
	}
	r.checkOwners()
}

func (r *reader) checkOwners() {
	for i := range r.types {
		depth := 0
		for t := &r.types[i]; t != nil && r.err == nil; t = t.Enclosing {
			if depth++; depth > metadata.MaxNesting {
				r.failf("damaged metadata: type %q is nested in itself, or more than %d deep", t.Name, metadata.MaxNesting)
			}
		}
	}
	for i := range r.methods {
		if r.methods[i].Owner == nil {
			r.failf("damaged metadata: method %d belongs to no type", i+1)
		}
	}
	for i := range r.fields {
		if r.fields[i].Owner == nil {
			r.failf("damaged metadata: field %d belongs to no type", i+1)
		}
	}
}

func (r *reader) readMembers(t *TypeDef) {
	f := r.f
	t.Fields, t.Methods = make([]*FieldDef, 0, f.Fields(t.row).Len()), make([]*MethodDef, 0, f.Methods(t.row).Len())
	for row := range f.Fields(t.row).All() {
		if field := required[*FieldDef](r, metadata.TableField.Token(row), "field"); field != nil && r.unowned(field.Owner) {
			r.readField(t.AddField(field), row)
		}
	}
	for row := range f.Methods(t.row).All() {
		if method := required[*MethodDef](r, metadata.TableMethodDef.Token(row), "method"); method != nil && r.unowned(method.Owner) {
			r.readMethod(t.AddMethod(method), row)
		}
	}
	for row := range f.Properties(t.row).All() {
		def, token := f.Property(row), metadata.TableProperty.Token(row)
		p := &Property{Flags: def.Flags, Name: def.Name, Sig: r.methodSig(def.Signature), Accessors: r.accessors(token)}
		p.Constant = r.constant(token)
		t.Properties = append(t.Properties, p)
		r.hold(token, &p.Attributes)
	}
	for row := range f.Events(t.row).All() {
		def, token := f.Event(row), metadata.TableEvent.Token(row)
		e := &Event{Flags: def.Flags, Name: def.Name, Type: r.optionalType(def.Type), Accessors: r.accessors(token)}
		t.Events = append(t.Events, e)
		r.hold(token, &e.Attributes)
	}
}

func (r *reader) unowned(owner *TypeDef) bool {
	if owner != nil {
		r.failf("damaged metadata: a member of %q also belongs to another type", owner.Name)
	}
	return owner == nil
}

func (r *reader) readField(field *FieldDef, row uint32) {
	def, token := r.f.Field(row), metadata.TableField.Token(row)
	field.Flags, field.Name, field.Type = def.Flags, def.Name, r.fieldSig(def.Signature)
	field.Constant, field.Import = r.constant(token), r.pinvoke(token)
	field.Marshal, _ = r.f.MarshalOf(token)
	r.hold(token, &field.Attributes)
	if offset, ok := r.f.FieldOffsetOf(row); ok {
		field.Offset = new(offset)
	}
	if rva, ok := r.f.FieldRVAOf(row); ok {
		size, exact := r.sizer.Size(row)
		data := r.f.At(rva)
		if exact && len(data) < int(size) || len(data) == 0 {
			r.unwritable = fmt.Errorf("the data of field %q is not all in the file", def.Name)
		}
		size = min(size, uint32(len(data)))
		field.rva, field.Data = rva, data[:size:size]
	}
}

func (r *reader) readMethod(m *MethodDef, row uint32) {
	def, token := r.f.MethodDef(row), metadata.TableMethodDef.Token(row)
	m.row, m.Flags, m.ImplFlags, m.Name, m.Sig = row, def.Flags, def.ImplFlags, def.Name, r.methodSig(def.Signature)
	m.GenericParams, m.Security, m.Import = r.genericParams(token), r.security(token), r.pinvoke(token)
	r.hold(token, &m.Attributes)
	if def.HasBody() {
		m.source = r
	} else if def.RVA != 0 {
		r.unwritable = fmt.Errorf("method %q is native code, which cannot be rewritten", def.Name)
	}
	rows := r.f.Params(row)
	params := make([]Param, rows.Len())
	m.Params = make([]*Param, len(params))
	for i := range params {
		p, def, token := &params[i], r.f.Param(rows.At(i)), metadata.TableParam.Token(rows.At(i))
		m.Params[i], p.Sequence, p.Name, p.Flags, p.Constant = p, def.Sequence, def.Name, def.Flags, r.constant(token)
		p.Marshal, _ = r.f.MarshalOf(token)
		r.hold(token, &p.Attributes)
	}
}

func (r *reader) constant(owner metadata.Token) *Constant {
	if c, ok := r.f.ConstantOf(owner); ok {
		return &Constant{c.Type, c.Value}
	}
	return nil
}

func (r *reader) pinvoke(member metadata.Token) *PInvoke {
	if i, ok := r.f.ImplMapOf(member); ok {
		return &PInvoke{i.Flags, required[*ModuleRef](r, metadata.TableModuleRef.Token(i.ImportScope), "library"), i.ImportName}
	}
	return nil
}

func (r *reader) accessors(owner metadata.Token) (list []Accessor) {
	for row := range r.f.Accessors(owner).All() {
		s := r.f.MethodSemantics(row)
		list = append(list, Accessor{s.Semantics, required[*MethodDef](r, metadata.TableMethodDef.Token(s.Method), "accessor")})
	}
	return list
}

func (r *reader) security(owner metadata.Token) []Security {
	rows := r.f.DeclSecurities(owner)
	list := make([]Security, rows.Len())
	for i := range list {
		s := r.f.DeclSecurity(rows.At(i))
		list[i].Action, list[i].PermissionSet = s.Action, s.PermissionSet
		r.hold(metadata.TableDeclSecurity.Token(rows.At(i)), &list[i].Attributes)
	}
	return list
}

func (r *reader) genericParams(owner metadata.Token) (list []*GenericParam) {
	for row := range r.f.GenericParams(owner).All() {
		def := r.f.GenericParam(row)
		if int(def.Number) != len(list) {
			r.failf("damaged metadata: generic parameter %q is out of order", def.Name)
		}
		p := &GenericParam{Name: def.Name, Flags: def.Flags}
		p.Constraints = r.supertypes(metadata.TableGenericParamConstraint, r.f.Constraints(row))
		r.hold(metadata.TableGenericParam.Token(row), &p.Attributes)
		list = append(list, p)
	}
	return list
}

// supertypes reads rows of InterfaceImpl or GenericParamConstraint, which have the same columns.
func (r *reader) supertypes(table metadata.Table, rows metadata.RowList) []Supertype {
	list := make([]Supertype, rows.Len())
	for i := range list {
		list[i].Type = required[Type](r, metadata.CodedTypeDefOrRef.Decode(r.f.Cell(table, rows.At(i), 1)), "type")
		r.hold(table.Token(rows.At(i)), &list[i].Attributes)
	}
	return list
}
