package metadata

// Columns that look-ups read on their own.
const (
	columnTypeFields   = 4
	columnTypeMethods  = 5
	columnMethodParams = 5
	columnMapMembers   = 1
)

// Fields returns the Field rows of a TypeDef row.
func (f *File) Fields(typeDef uint32) RowList { return f.run(TableTypeDef, typeDef, columnTypeFields) }

// Methods returns the MethodDef rows of a TypeDef row.
func (f *File) Methods(typeDef uint32) RowList {
	return f.run(TableTypeDef, typeDef, columnTypeMethods)
}

// Params returns the Param rows of a MethodDef row. A parameter may have none,
// and the return value may have one: go by [ParamRow.Sequence].
func (f *File) Params(method uint32) RowList {
	return f.run(TableMethodDef, method, columnMethodParams)
}

// Properties returns the Property rows of a TypeDef row.
func (f *File) Properties(typeDef uint32) RowList {
	return f.run(TablePropertyMap, f.withKey(TablePropertyMap, typeDef).At(0), columnMapMembers)
}

// Events returns the Event rows of a TypeDef row.
func (f *File) Events(typeDef uint32) RowList {
	return f.run(TableEventMap, f.withKey(TableEventMap, typeDef).At(0), columnMapMembers)
}

// FieldOwner returns the TypeDef row that declares a Field row, or 0.
func (f *File) FieldOwner(field uint32) uint32 {
	return f.runOwner(TableTypeDef, field, columnTypeFields)
}

// MethodOwner returns the TypeDef row that declares a MethodDef row, or 0.
func (f *File) MethodOwner(method uint32) uint32 {
	return f.runOwner(TableTypeDef, method, columnTypeMethods)
}

// ParamOwner returns the MethodDef row that a Param row belongs to, or 0.
func (f *File) ParamOwner(param uint32) uint32 {
	return f.runOwner(TableMethodDef, param, columnMethodParams)
}

// PropertyOwner returns the TypeDef row that declares a Property row, or 0.
func (f *File) PropertyOwner(property uint32) uint32 {
	return f.PropertyMap(f.runOwner(TablePropertyMap, property, columnMapMembers)).Parent
}

// EventOwner returns the TypeDef row that declares an Event row, or 0.
func (f *File) EventOwner(event uint32) uint32 {
	return f.EventMap(f.runOwner(TableEventMap, event, columnMapMembers)).Parent
}

// CustomAttributes returns the CustomAttribute rows of anything that can have them.
func (f *File) CustomAttributes(owner Token) RowList { return f.withOwner(TableCustomAttribute, owner) }

// DeclSecurities returns the DeclSecurity rows of a type, method or assembly.
func (f *File) DeclSecurities(owner Token) RowList { return f.withOwner(TableDeclSecurity, owner) }

// GenericParams returns the GenericParam rows of a TypeDef or MethodDef.
func (f *File) GenericParams(owner Token) RowList { return f.withOwner(TableGenericParam, owner) }

// Constraints returns the GenericParamConstraint rows of a GenericParam row.
func (f *File) Constraints(genericParam uint32) RowList {
	return f.withKey(TableGenericParamConstraint, genericParam)
}

// InterfaceImpls returns the InterfaceImpl rows of a TypeDef row.
func (f *File) InterfaceImpls(typeDef uint32) RowList { return f.withKey(TableInterfaceImpl, typeDef) }

// MethodImpls returns the MethodImpl rows, or explicit overrides, of a TypeDef row.
func (f *File) MethodImpls(typeDef uint32) RowList { return f.withKey(TableMethodImpl, typeDef) }

// Accessors returns the MethodSemantics rows of a property or event.
func (f *File) Accessors(owner Token) RowList { return f.withOwner(TableMethodSemantics, owner) }

// ClassLayoutOf returns the packing and size of a TypeDef row, if it states them.
func (f *File) ClassLayoutOf(typeDef uint32) (layout ClassLayoutRow, ok bool) {
	row := f.withKey(TableClassLayout, typeDef).At(0)
	return f.ClassLayout(row), row != 0
}

// FieldOffsetOf returns the explicit offset of a Field row, if it has one.
func (f *File) FieldOffsetOf(field uint32) (offset uint32, ok bool) {
	row := f.withKey(TableFieldLayout, field).At(0)
	return f.FieldLayout(row).Offset, row != 0
}

// FieldRVAOf returns where the data of a Field row is, if it has any. [File.At] reads it.
func (f *File) FieldRVAOf(field uint32) (rva uint32, ok bool) {
	row := f.withKey(TableFieldRVA, field).At(0)
	return f.FieldRVA(row).RVA, row != 0
}

// ConstantOf returns the default value of a field, parameter or property, if it has one.
func (f *File) ConstantOf(owner Token) (constant ConstantRow, ok bool) {
	row := f.withOwner(TableConstant, owner).At(0)
	return f.Constant(row), row != 0
}

// MarshalOf returns the marshalling descriptor of a field or parameter, if it has one.
func (f *File) MarshalOf(owner Token) (descriptor []byte, ok bool) {
	row := f.withOwner(TableFieldMarshal, owner).At(0)
	return f.FieldMarshal(row).NativeType, row != 0
}

// ImplMapOf returns the native import behind a method or field, if it has one.
func (f *File) ImplMapOf(member Token) (imported ImplMapRow, ok bool) {
	row := f.withOwner(TableImplMap, member).At(0)
	return f.ImplMap(row), row != 0
}

// EnclosingType returns the TypeDef row in which another is nested, or 0.
// In a damaged file the chain may be a cycle: stop after [MaxNesting] steps.
func (f *File) EnclosingType(typeDef uint32) uint32 {
	return f.NestedClass(f.withKey(TableNestedClass, typeDef).At(0)).Enclosing
}

// nestedTypes groups TypeDef rows by their enclosing row.
type nestedTypes struct{ starts, rows []uint32 }

// NestedTypes returns the TypeDef rows nested directly in one, in row order.
// For row 0 it returns the top-level types.
func (f *File) NestedTypes(typeDef uint32) RowList {
	if typeDef > f.RowCount(TableTypeDef) {
		return RowList{}
	}
	nested := f.nested.get(f.groupNestedTypes)
	return RowList{nested.starts[typeDef] + 1, nested.starts[typeDef+1] + 1, nested.rows}
}

func (f *File) groupNestedTypes() nestedTypes {
	count := f.RowCount(TableTypeDef)
	enclosing := make([]uint32, count+1)
	for row := f.RowCount(TableNestedClass); row > 0; row-- {
		if r := f.NestedClass(row); r.Nested <= count && r.Enclosing <= count {
			enclosing[r.Nested] = r.Enclosing
		}
	}
	// A counting sort: starts holds the end of each group until the rows are placed.
	starts, rows := make([]uint32, count+2), make([]uint32, count)
	for _, outer := range enclosing[1:] {
		starts[outer]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	for row := count; row > 0; row-- {
		starts[enclosing[row]]--
		rows[starts[enclosing[row]]] = row
	}
	return nestedTypes{starts, rows}
}
