package metadata

// Module decodes a row of the Module table.
func (f *File) Module(row uint32) ModuleRow {
	r := f.tables[TableModule].row(row)
	return ModuleRow{
		Generation: uint16(r.cell(0)),
		Name:       f.StringAt(r.cell(1)),
		MVID:       f.GUIDAt(r.cell(2)),
		EncID:      f.GUIDAt(r.cell(3)),
		EncBaseID:  f.GUIDAt(r.cell(4)),
	}
}

// TypeRef decodes a row of the TypeRef table.
func (f *File) TypeRef(row uint32) TypeRefRow {
	r := f.tables[TableTypeRef].row(row)
	return TypeRefRow{
		Scope:     CodedResolutionScope.Decode(r.cell(0)),
		Name:      f.StringAt(r.cell(1)),
		Namespace: f.StringAt(r.cell(2)),
	}
}

// TypeDef decodes a row of the TypeDef table.
func (f *File) TypeDef(row uint32) TypeDefRow {
	r := f.tables[TableTypeDef].row(row)
	return TypeDefRow{
		Flags:      TypeFlags(r.cell(0)),
		Name:       f.StringAt(r.cell(1)),
		Namespace:  f.StringAt(r.cell(2)),
		Extends:    CodedTypeDefOrRef.Decode(r.cell(3)),
		FieldList:  r.cell(4),
		MethodList: r.cell(5),
	}
}

// Field decodes a row of the Field table.
func (f *File) Field(row uint32) FieldRow {
	r := f.tables[TableField].row(row)
	return FieldRow{
		Flags:     FieldFlags(r.cell(0)),
		Name:      f.StringAt(r.cell(1)),
		Signature: f.BlobAt(r.cell(2)),
	}
}

// MethodDef decodes a row of the MethodDef table.
func (f *File) MethodDef(row uint32) MethodDefRow {
	r := f.tables[TableMethodDef].row(row)
	return MethodDefRow{
		RVA:       r.cell(0),
		ImplFlags: MethodImplFlags(r.cell(1)),
		Flags:     MethodFlags(r.cell(2)),
		Name:      f.StringAt(r.cell(3)),
		Signature: f.BlobAt(r.cell(4)),
		ParamList: r.cell(5),
	}
}

// Param decodes a row of the Param table.
func (f *File) Param(row uint32) ParamRow {
	r := f.tables[TableParam].row(row)
	return ParamRow{
		Flags:    ParamFlags(r.cell(0)),
		Sequence: uint16(r.cell(1)),
		Name:     f.StringAt(r.cell(2)),
	}
}

// InterfaceImpl decodes a row of the InterfaceImpl table.
func (f *File) InterfaceImpl(row uint32) InterfaceImplRow {
	r := f.tables[TableInterfaceImpl].row(row)
	return InterfaceImplRow{Class: r.cell(0), Interface: CodedTypeDefOrRef.Decode(r.cell(1))}
}

// MemberRef decodes a row of the MemberRef table.
func (f *File) MemberRef(row uint32) MemberRefRow {
	r := f.tables[TableMemberRef].row(row)
	return MemberRefRow{
		Parent:    CodedMemberRefParent.Decode(r.cell(0)),
		Name:      f.StringAt(r.cell(1)),
		Signature: f.BlobAt(r.cell(2)),
	}
}

// Constant decodes a row of the Constant table.
func (f *File) Constant(row uint32) ConstantRow {
	r := f.tables[TableConstant].row(row)
	return ConstantRow{
		Type:   ElementType(r.cell(0)),
		Parent: CodedHasConstant.Decode(r.cell(1)),
		Value:  f.BlobAt(r.cell(2)),
	}
}

// CustomAttribute decodes a row of the CustomAttribute table.
func (f *File) CustomAttribute(row uint32) CustomAttributeRow {
	r := f.tables[TableCustomAttribute].row(row)
	return CustomAttributeRow{
		Parent:      CodedHasCustomAttribute.Decode(r.cell(0)),
		Constructor: CodedCustomAttributeType.Decode(r.cell(1)),
		Value:       f.BlobAt(r.cell(2)),
	}
}

// FieldMarshal decodes a row of the FieldMarshal table.
func (f *File) FieldMarshal(row uint32) FieldMarshalRow {
	r := f.tables[TableFieldMarshal].row(row)
	return FieldMarshalRow{Parent: CodedHasFieldMarshal.Decode(r.cell(0)), NativeType: f.BlobAt(r.cell(1))}
}

// DeclSecurity decodes a row of the DeclSecurity table.
func (f *File) DeclSecurity(row uint32) DeclSecurityRow {
	r := f.tables[TableDeclSecurity].row(row)
	return DeclSecurityRow{
		Action:        SecurityAction(r.cell(0)),
		Parent:        CodedHasDeclSecurity.Decode(r.cell(1)),
		PermissionSet: f.BlobAt(r.cell(2)),
	}
}

// ClassLayout decodes a row of the ClassLayout table.
func (f *File) ClassLayout(row uint32) ClassLayoutRow {
	r := f.tables[TableClassLayout].row(row)
	return ClassLayoutRow{
		PackingSize: uint16(r.cell(0)),
		ClassSize:   r.cell(1),
		Parent:      r.cell(2),
	}
}

// FieldLayout decodes a row of the FieldLayout table.
func (f *File) FieldLayout(row uint32) FieldLayoutRow {
	r := f.tables[TableFieldLayout].row(row)
	return FieldLayoutRow{Offset: r.cell(0), Field: r.cell(1)}
}

// StandAloneSig decodes a row of the StandAloneSig table.
func (f *File) StandAloneSig(row uint32) StandAloneSigRow {
	r := f.tables[TableStandAloneSig].row(row)
	return StandAloneSigRow{Signature: f.BlobAt(r.cell(0))}
}

// EventMap decodes a row of the EventMap table.
func (f *File) EventMap(row uint32) EventMapRow {
	r := f.tables[TableEventMap].row(row)
	return EventMapRow{Parent: r.cell(0), EventList: r.cell(1)}
}

// Event decodes a row of the Event table.
func (f *File) Event(row uint32) EventRow {
	r := f.tables[TableEvent].row(row)
	return EventRow{
		Flags: EventFlags(r.cell(0)),
		Name:  f.StringAt(r.cell(1)),
		Type:  CodedTypeDefOrRef.Decode(r.cell(2)),
	}
}

// PropertyMap decodes a row of the PropertyMap table.
func (f *File) PropertyMap(row uint32) PropertyMapRow {
	r := f.tables[TablePropertyMap].row(row)
	return PropertyMapRow{Parent: r.cell(0), PropertyList: r.cell(1)}
}

// Property decodes a row of the Property table.
func (f *File) Property(row uint32) PropertyRow {
	r := f.tables[TableProperty].row(row)
	return PropertyRow{
		Flags:     PropertyFlags(r.cell(0)),
		Name:      f.StringAt(r.cell(1)),
		Signature: f.BlobAt(r.cell(2)),
	}
}

// MethodSemantics decodes a row of the MethodSemantics table.
func (f *File) MethodSemantics(row uint32) MethodSemanticsRow {
	r := f.tables[TableMethodSemantics].row(row)
	return MethodSemanticsRow{
		Semantics:   Semantics(r.cell(0)),
		Method:      r.cell(1),
		Association: CodedHasSemantics.Decode(r.cell(2)),
	}
}

// MethodImpl decodes a row of the MethodImpl table.
func (f *File) MethodImpl(row uint32) MethodImplRow {
	r := f.tables[TableMethodImpl].row(row)
	return MethodImplRow{
		Class:       r.cell(0),
		Body:        CodedMethodDefOrRef.Decode(r.cell(1)),
		Declaration: CodedMethodDefOrRef.Decode(r.cell(2)),
	}
}

// ModuleRef decodes a row of the ModuleRef table.
func (f *File) ModuleRef(row uint32) ModuleRefRow {
	r := f.tables[TableModuleRef].row(row)
	return ModuleRefRow{Name: f.StringAt(r.cell(0))}
}

// TypeSpec decodes a row of the TypeSpec table.
func (f *File) TypeSpec(row uint32) TypeSpecRow {
	r := f.tables[TableTypeSpec].row(row)
	return TypeSpecRow{Signature: f.BlobAt(r.cell(0))}
}

// ImplMap decodes a row of the ImplMap table.
func (f *File) ImplMap(row uint32) ImplMapRow {
	r := f.tables[TableImplMap].row(row)
	return ImplMapRow{
		Flags:       PInvokeFlags(r.cell(0)),
		Member:      CodedMemberForwarded.Decode(r.cell(1)),
		ImportName:  f.StringAt(r.cell(2)),
		ImportScope: r.cell(3),
	}
}

// FieldRVA decodes a row of the FieldRVA table.
func (f *File) FieldRVA(row uint32) FieldRVARow {
	r := f.tables[TableFieldRVA].row(row)
	return FieldRVARow{RVA: r.cell(0), Field: r.cell(1)}
}

// Assembly decodes a row of the Assembly table.
func (f *File) Assembly(row uint32) AssemblyRow {
	r := f.tables[TableAssembly].row(row)
	return AssemblyRow{
		HashAlgorithm: r.cell(0),
		Version:       r.version(1),
		Flags:         AssemblyFlags(r.cell(5)),
		PublicKey:     f.BlobAt(r.cell(6)),
		Name:          f.StringAt(r.cell(7)),
		Culture:       f.StringAt(r.cell(8)),
	}
}

// AssemblyRef decodes a row of the AssemblyRef table.
func (f *File) AssemblyRef(row uint32) AssemblyRefRow {
	r := f.tables[TableAssemblyRef].row(row)
	return AssemblyRefRow{
		Version:          r.version(0),
		Flags:            AssemblyFlags(r.cell(4)),
		PublicKeyOrToken: f.BlobAt(r.cell(5)),
		Name:             f.StringAt(r.cell(6)),
		Culture:          f.StringAt(r.cell(7)),
		Hash:             f.BlobAt(r.cell(8)),
	}
}

// File decodes a row of the File table.
func (f *File) File(row uint32) FileRow {
	r := f.tables[TableFile].row(row)
	return FileRow{
		Flags: FileFlags(r.cell(0)),
		Name:  f.StringAt(r.cell(1)),
		Hash:  f.BlobAt(r.cell(2)),
	}
}

// ExportedType decodes a row of the ExportedType table.
func (f *File) ExportedType(row uint32) ExportedTypeRow {
	r := f.tables[TableExportedType].row(row)
	return ExportedTypeRow{
		Flags:          TypeFlags(r.cell(0)),
		TypeDefID:      r.cell(1),
		Name:           f.StringAt(r.cell(2)),
		Namespace:      f.StringAt(r.cell(3)),
		Implementation: CodedImplementation.Decode(r.cell(4)),
	}
}

// ManifestResource decodes a row of the ManifestResource table.
func (f *File) ManifestResource(row uint32) ManifestResourceRow {
	r := f.tables[TableManifestResource].row(row)
	return ManifestResourceRow{
		Offset:         r.cell(0),
		Flags:          ResourceFlags(r.cell(1)),
		Name:           f.StringAt(r.cell(2)),
		Implementation: CodedImplementation.Decode(r.cell(3)),
	}
}

// NestedClass decodes a row of the NestedClass table.
func (f *File) NestedClass(row uint32) NestedClassRow {
	r := f.tables[TableNestedClass].row(row)
	return NestedClassRow{Nested: r.cell(0), Enclosing: r.cell(1)}
}

// GenericParam decodes a row of the GenericParam table.
func (f *File) GenericParam(row uint32) GenericParamRow {
	r := f.tables[TableGenericParam].row(row)
	return GenericParamRow{
		Number: uint16(r.cell(0)),
		Flags:  GenericParamFlags(r.cell(1)),
		Owner:  CodedTypeOrMethodDef.Decode(r.cell(2)),
		Name:   f.StringAt(r.cell(3)),
	}
}

// MethodSpec decodes a row of the MethodSpec table.
func (f *File) MethodSpec(row uint32) MethodSpecRow {
	r := f.tables[TableMethodSpec].row(row)
	return MethodSpecRow{Method: CodedMethodDefOrRef.Decode(r.cell(0)), Instantiation: f.BlobAt(r.cell(1))}
}

// GenericParamConstraint decodes a row of the GenericParamConstraint table.
func (f *File) GenericParamConstraint(row uint32) GenericParamConstraintRow {
	r := f.tables[TableGenericParamConstraint].row(row)
	return GenericParamConstraintRow{Owner: r.cell(0), Constraint: CodedTypeDefOrRef.Decode(r.cell(1))}
}

// Document decodes a row of the Document table.
func (f *File) Document(row uint32) DocumentRow {
	r := f.tables[TableDocument].row(row)
	return DocumentRow{
		Name:          f.BlobAt(r.cell(0)),
		HashAlgorithm: f.GUIDAt(r.cell(1)),
		Hash:          f.BlobAt(r.cell(2)),
		Language:      f.GUIDAt(r.cell(3)),
	}
}

// MethodDebugInformation decodes a row of the MethodDebugInformation table.
func (f *File) MethodDebugInformation(row uint32) MethodDebugInformationRow {
	r := f.tables[TableMethodDebugInformation].row(row)
	return MethodDebugInformationRow{Document: r.cell(0), SequencePoints: f.BlobAt(r.cell(1))}
}

// LocalScope decodes a row of the LocalScope table.
func (f *File) LocalScope(row uint32) LocalScopeRow {
	r := f.tables[TableLocalScope].row(row)
	return LocalScopeRow{
		Method:       r.cell(0),
		ImportScope:  r.cell(1),
		VariableList: r.cell(2),
		ConstantList: r.cell(3),
		StartOffset:  r.cell(4),
		Length:       r.cell(5),
	}
}

// LocalVariable decodes a row of the LocalVariable table.
func (f *File) LocalVariable(row uint32) LocalVariableRow {
	r := f.tables[TableLocalVariable].row(row)
	return LocalVariableRow{
		Attributes: uint16(r.cell(0)),
		Index:      uint16(r.cell(1)),
		Name:       f.StringAt(r.cell(2)),
	}
}

// LocalConstant decodes a row of the LocalConstant table.
func (f *File) LocalConstant(row uint32) LocalConstantRow {
	r := f.tables[TableLocalConstant].row(row)
	return LocalConstantRow{Name: f.StringAt(r.cell(0)), Signature: f.BlobAt(r.cell(1))}
}

// ImportScope decodes a row of the ImportScope table.
func (f *File) ImportScope(row uint32) ImportScopeRow {
	r := f.tables[TableImportScope].row(row)
	return ImportScopeRow{Parent: r.cell(0), Imports: f.BlobAt(r.cell(1))}
}

// StateMachineMethod decodes a row of the StateMachineMethod table.
func (f *File) StateMachineMethod(row uint32) StateMachineMethodRow {
	r := f.tables[TableStateMachineMethod].row(row)
	return StateMachineMethodRow{MoveNext: r.cell(0), Kickoff: r.cell(1)}
}

// CustomDebugInformation decodes a row of the CustomDebugInformation table.
func (f *File) CustomDebugInformation(row uint32) CustomDebugInformationRow {
	r := f.tables[TableCustomDebugInformation].row(row)
	return CustomDebugInformationRow{
		Parent: CodedHasCustomDebugInformation.Decode(r.cell(0)),
		Kind:   f.GUIDAt(r.cell(1)),
		Value:  f.BlobAt(r.cell(2)),
	}
}
