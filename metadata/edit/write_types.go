package edit

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

func (w *writer) next(t metadata.Table) uint32 { return w.RowCount(t) + 1 }

func (w *writer) writeType(t *TypeDef) {
	w.place = t.String()
	token := w.Add(metadata.TableTypeDef, uint32(t.Flags), w.String(t.Name), w.String(t.Namespace), uint32(w.token(t.Base)),
		w.next(metadata.TableField), w.next(metadata.TableMethodDef))
	row := token.Row()
	w.attributes(token, t.Attributes)
	w.security(token, t.Security)
	w.genericParams(token, t.GenericParams)
	w.supertypes(metadata.TableInterfaceImpl, row, t.Interfaces)
	if t.Enclosing != nil {
		w.Add(metadata.TableNestedClass, row, w.token(t.Enclosing).Row())
	}
	if t.Layout != nil {
		w.Add(metadata.TableClassLayout, uint32(t.Layout.Packing), t.Layout.Size, row)
	}
	for _, o := range t.Overrides {
		w.Add(metadata.TableMethodImpl, row, uint32(w.token(o.Body)), uint32(w.token(o.Declaration)))
	}
	for _, f := range t.Fields {
		w.writeField(f)
	}
	if len(t.Properties) > 0 {
		w.Add(metadata.TablePropertyMap, row, w.next(metadata.TableProperty))
	}
	for _, p := range t.Properties {
		token := w.Add(metadata.TableProperty, uint32(p.Flags), w.String(p.Name), w.methodSig(p.Sig))
		w.valueDetails(token, p.Constant, nil, p.Attributes)
		w.accessors(token, p.Accessors)
	}
	if len(t.Events) > 0 {
		w.Add(metadata.TableEventMap, row, w.next(metadata.TableEvent))
	}
	for _, e := range t.Events {
		token := w.Add(metadata.TableEvent, uint32(e.Flags), w.String(e.Name), uint32(w.token(e.Type)))
		w.attributes(token, e.Attributes)
		w.accessors(token, e.Accessors)
	}
	owner := w.place + "::"
	for _, m := range t.Methods {
		w.place = owner + m.Name
		w.writeMethod(m)
	}
}

func (w *writer) writeField(f *FieldDef) {
	token := w.Add(metadata.TableField, uint32(f.Flags), w.String(f.Name), w.fieldSig(f.Type))
	w.valueDetails(token, f.Constant, f.Marshal, f.Attributes)
	w.pinvoke(token, f.Import)
	if f.Offset != nil {
		w.Add(metadata.TableFieldLayout, *f.Offset, token.Row())
	}
	if f.Data != nil {
		w.data = append(w.data, f)
	}
}

func (w *writer) writeMethod(m *MethodDef) {
	token := w.Add(metadata.TableMethodDef, uint32(w.body(m)), uint32(m.ImplFlags), uint32(m.Flags), w.String(m.Name),
		w.methodSig(m.Sig), w.next(metadata.TableParam))
	w.attributes(token, m.Attributes)
	w.security(token, m.Security)
	w.genericParams(token, m.GenericParams)
	w.pinvoke(token, m.Import)
	for _, p := range m.Params {
		w.valueDetails(w.Add(metadata.TableParam, uint32(p.Flags), uint32(p.Sequence), w.String(p.Name)), p.Constant, p.Marshal, p.Attributes)
	}
}

func (w *writer) valueDetails(owner metadata.Token, constant *Constant, marshal []byte, attributes []*Attribute) {
	if constant != nil {
		w.Add(metadata.TableConstant, uint32(constant.Type), uint32(owner), w.Blob(constant.Value))
	}
	if len(marshal) > 0 {
		w.Add(metadata.TableFieldMarshal, uint32(owner), w.Blob(marshal))
	}
	w.attributes(owner, attributes)
}

func (w *writer) pinvoke(member metadata.Token, p *PInvoke) {
	if p != nil {
		w.Add(metadata.TableImplMap, uint32(p.Flags), uint32(member), w.String(p.Name), w.token(p.Library).Row())
	}
}

func (w *writer) accessors(owner metadata.Token, list []Accessor) {
	for _, a := range list {
		w.Add(metadata.TableMethodSemantics, uint32(a.Role), w.token(a.Method).Row(), uint32(owner))
	}
}

func (w *writer) genericParams(owner metadata.Token, list []*GenericParam) {
	for i, p := range list {
		token := w.Add(metadata.TableGenericParam, uint32(i), uint32(p.Flags), uint32(owner), w.String(p.Name))
		w.attributes(token, p.Attributes)
		w.supertypes(metadata.TableGenericParamConstraint, token.Row(), p.Constraints)
	}
}

func (w *writer) supertypes(table metadata.Table, owner uint32, list []Supertype) {
	for _, s := range list {
		w.attributes(w.Add(table, owner, uint32(w.token(s.Type))), s.Attributes)
	}
}

// writeData places the data of fields. Those that overlapped or adjoined in the file still do,
// and each such run keeps its alignment, since code may depend on both.
func (w *writer) writeData() {
	var asRead []*FieldDef
	for _, f := range w.data {
		if w.hasDataAsRead(f) {
			asRead = append(asRead, f)
			continue
		}
		w.Add(metadata.TableFieldRVA, uint32(w.AddData(metadata.AreaWritable, f.Data, 8)), w.tokens[f].Row())
	}
	slices.SortStableFunc(asRead, func(a, b *FieldDef) int { return cmp.Compare(a.rva, b.rva) })
	for len(asRead) > 0 {
		file, start := w.module.source.f, asRead[0].rva
		data, end, count := file.At(start), start, 0
		for _, f := range asRead {
			after := f.rva + uint32(len(f.Data))
			if count > 0 && (f.rva > end || int(after-start) > len(data)) {
				break
			}
			end, count = max(end, after), count+1
		}
		padded := append(make([]byte, start%metadata.MaxAlignment), data[:end-start]...)
		address := uint32(w.AddData(areaOf(file, start), padded, metadata.MaxAlignment)) + start%metadata.MaxAlignment
		for _, f := range asRead[:count] {
			w.Add(metadata.TableFieldRVA, address+f.rva-start, w.tokens[f].Row())
		}
		asRead = asRead[count:]
	}
}

func (w *writer) hasDataAsRead(f *FieldDef) bool {
	if f.rva == 0 || len(f.Data) == 0 || w.module.source == nil {
		return false
	}
	original := w.module.source.f.At(f.rva)
	return len(original) >= len(f.Data) && &original[0] == &f.Data[0]
}

func areaOf(f *metadata.File, rva uint32) metadata.Area {
	const writable = 0x80000000
	for _, s := range f.PE.Sections {
		switch {
		case rva-s.RVA >= s.FileSize:
		case s.Name == ".tls":
			return metadata.AreaThread
		case s.Characteristics&writable != 0:
			return metadata.AreaWritable
		}
	}
	return metadata.AreaReadOnly
}
