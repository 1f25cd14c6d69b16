package metadata

var schemas = [NumTables]Schema{
	TableModule: {Name: "Module", Columns: []Column{
		{Name: "Generation", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
		{Name: "MVID", Kind: ColumnGUID},
		{Name: "EncID", Kind: ColumnGUID},
		{Name: "EncBaseID", Kind: ColumnGUID},
	}},
	TableTypeRef: {Name: "TypeRef", Columns: []Column{
		{Name: "Scope", Kind: ColumnCoded, Coded: CodedResolutionScope},
		{Name: "Name", Kind: ColumnString},
		{Name: "Namespace", Kind: ColumnString},
	}},
	TableTypeDef: {Name: "TypeDef", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "Name", Kind: ColumnString},
		{Name: "Namespace", Kind: ColumnString},
		{Name: "Extends", Kind: ColumnCoded, Coded: CodedTypeDefOrRef},
		{Name: "FieldList", Kind: ColumnList, Table: TableField},
		{Name: "MethodList", Kind: ColumnList, Table: TableMethodDef},
	}},
	TableFieldPtr: {Name: "FieldPtr", Columns: []Column{
		{Name: "Field", Kind: ColumnRow, Table: TableField},
	}},
	TableField: {Name: "Field", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableMethodPtr: {Name: "MethodPtr", Columns: []Column{
		{Name: "Method", Kind: ColumnRow, Table: TableMethodDef},
	}},
	TableMethodDef: {Name: "MethodDef", Columns: []Column{
		{Name: "RVA", Kind: ColumnUint32},
		{Name: "ImplFlags", Kind: ColumnUint16},
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
		{Name: "Signature", Kind: ColumnBlob},
		{Name: "ParamList", Kind: ColumnList, Table: TableParam},
	}},
	TableParamPtr: {Name: "ParamPtr", Columns: []Column{
		{Name: "Param", Kind: ColumnRow, Table: TableParam},
	}},
	TableParam: {Name: "Param", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Sequence", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
	}},
	TableInterfaceImpl: {Name: "InterfaceImpl", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Class", Kind: ColumnRow, Table: TableTypeDef},
		{Name: "Interface", Kind: ColumnCoded, Coded: CodedTypeDefOrRef},
	}},
	TableMemberRef: {Name: "MemberRef", Columns: []Column{
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedMemberRefParent},
		{Name: "Name", Kind: ColumnString},
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableConstant: {Name: "Constant", Sorted: true, Key: 1, Columns: []Column{
		{Name: "Type", Kind: ColumnUint16},
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedHasConstant},
		{Name: "Value", Kind: ColumnBlob},
	}},
	TableCustomAttribute: {Name: "CustomAttribute", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedHasCustomAttribute},
		{Name: "Constructor", Kind: ColumnCoded, Coded: CodedCustomAttributeType},
		{Name: "Value", Kind: ColumnBlob},
	}},
	TableFieldMarshal: {Name: "FieldMarshal", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedHasFieldMarshal},
		{Name: "NativeType", Kind: ColumnBlob},
	}},
	TableDeclSecurity: {Name: "DeclSecurity", Sorted: true, Key: 1, Columns: []Column{
		{Name: "Action", Kind: ColumnUint16},
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedHasDeclSecurity},
		{Name: "PermissionSet", Kind: ColumnBlob},
	}},
	TableClassLayout: {Name: "ClassLayout", Sorted: true, Key: 2, Columns: []Column{
		{Name: "PackingSize", Kind: ColumnUint16},
		{Name: "ClassSize", Kind: ColumnUint32},
		{Name: "Parent", Kind: ColumnRow, Table: TableTypeDef},
	}},
	TableFieldLayout: {Name: "FieldLayout", Sorted: true, Key: 1, Columns: []Column{
		{Name: "Offset", Kind: ColumnUint32},
		{Name: "Field", Kind: ColumnRow, Table: TableField},
	}},
	TableStandAloneSig: {Name: "StandAloneSig", Columns: []Column{
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableEventMap: {Name: "EventMap", Columns: []Column{
		{Name: "Parent", Kind: ColumnRow, Table: TableTypeDef},
		{Name: "EventList", Kind: ColumnList, Table: TableEvent},
	}},
	TableEventPtr: {Name: "EventPtr", Columns: []Column{
		{Name: "Event", Kind: ColumnRow, Table: TableEvent},
	}},
	TableEvent: {Name: "Event", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
		{Name: "Type", Kind: ColumnCoded, Coded: CodedTypeDefOrRef},
	}},
	TablePropertyMap: {Name: "PropertyMap", Columns: []Column{
		{Name: "Parent", Kind: ColumnRow, Table: TableTypeDef},
		{Name: "PropertyList", Kind: ColumnList, Table: TableProperty},
	}},
	TablePropertyPtr: {Name: "PropertyPtr", Columns: []Column{
		{Name: "Property", Kind: ColumnRow, Table: TableProperty},
	}},
	TableProperty: {Name: "Property", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableMethodSemantics: {Name: "MethodSemantics", Sorted: true, Key: 2, Columns: []Column{
		{Name: "Semantics", Kind: ColumnUint16},
		{Name: "Method", Kind: ColumnRow, Table: TableMethodDef},
		{Name: "Association", Kind: ColumnCoded, Coded: CodedHasSemantics},
	}},
	TableMethodImpl: {Name: "MethodImpl", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Class", Kind: ColumnRow, Table: TableTypeDef},
		{Name: "Body", Kind: ColumnCoded, Coded: CodedMethodDefOrRef},
		{Name: "Declaration", Kind: ColumnCoded, Coded: CodedMethodDefOrRef},
	}},
	TableModuleRef: {Name: "ModuleRef", Columns: []Column{
		{Name: "Name", Kind: ColumnString},
	}},
	TableTypeSpec: {Name: "TypeSpec", Columns: []Column{
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableImplMap: {Name: "ImplMap", Sorted: true, Key: 1, Columns: []Column{
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Member", Kind: ColumnCoded, Coded: CodedMemberForwarded},
		{Name: "ImportName", Kind: ColumnString},
		{Name: "ImportScope", Kind: ColumnRow, Table: TableModuleRef},
	}},
	TableFieldRVA: {Name: "FieldRVA", Sorted: true, Key: 1, Columns: []Column{
		{Name: "RVA", Kind: ColumnUint32},
		{Name: "Field", Kind: ColumnRow, Table: TableField},
	}},
	TableEncLog: {Name: "EncLog", Columns: []Column{
		{Name: "Token", Kind: ColumnUint32},
		{Name: "FuncCode", Kind: ColumnUint32},
	}},
	TableEncMap: {Name: "EncMap", Columns: []Column{
		{Name: "Token", Kind: ColumnUint32},
	}},
	TableAssembly: {Name: "Assembly", Columns: []Column{
		{Name: "HashAlgorithm", Kind: ColumnUint32},
		{Name: "MajorVersion", Kind: ColumnUint16},
		{Name: "MinorVersion", Kind: ColumnUint16},
		{Name: "BuildNumber", Kind: ColumnUint16},
		{Name: "RevisionNumber", Kind: ColumnUint16},
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "PublicKey", Kind: ColumnBlob},
		{Name: "Name", Kind: ColumnString},
		{Name: "Culture", Kind: ColumnString},
	}},
	TableAssemblyProcessor: {Name: "AssemblyProcessor", Columns: []Column{
		{Name: "Processor", Kind: ColumnUint32},
	}},
	TableAssemblyOS: {Name: "AssemblyOS", Columns: []Column{
		{Name: "Platform", Kind: ColumnUint32},
		{Name: "MajorVersion", Kind: ColumnUint32},
		{Name: "MinorVersion", Kind: ColumnUint32},
	}},
	TableAssemblyRef: {Name: "AssemblyRef", Columns: []Column{
		{Name: "MajorVersion", Kind: ColumnUint16},
		{Name: "MinorVersion", Kind: ColumnUint16},
		{Name: "BuildNumber", Kind: ColumnUint16},
		{Name: "RevisionNumber", Kind: ColumnUint16},
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "PublicKeyOrToken", Kind: ColumnBlob},
		{Name: "Name", Kind: ColumnString},
		{Name: "Culture", Kind: ColumnString},
		{Name: "Hash", Kind: ColumnBlob},
	}},
	TableAssemblyRefProcessor: {Name: "AssemblyRefProcessor", Columns: []Column{
		{Name: "Processor", Kind: ColumnUint32},
		{Name: "AssemblyRef", Kind: ColumnRow, Table: TableAssemblyRef},
	}},
	TableAssemblyRefOS: {Name: "AssemblyRefOS", Columns: []Column{
		{Name: "Platform", Kind: ColumnUint32},
		{Name: "MajorVersion", Kind: ColumnUint32},
		{Name: "MinorVersion", Kind: ColumnUint32},
		{Name: "AssemblyRef", Kind: ColumnRow, Table: TableAssemblyRef},
	}},
	TableFile: {Name: "File", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "Name", Kind: ColumnString},
		{Name: "Hash", Kind: ColumnBlob},
	}},
	TableExportedType: {Name: "ExportedType", Columns: []Column{
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "TypeDefID", Kind: ColumnUint32},
		{Name: "Name", Kind: ColumnString},
		{Name: "Namespace", Kind: ColumnString},
		{Name: "Implementation", Kind: ColumnCoded, Coded: CodedImplementation},
	}},
	TableManifestResource: {Name: "ManifestResource", Columns: []Column{
		{Name: "Offset", Kind: ColumnUint32},
		{Name: "Flags", Kind: ColumnUint32},
		{Name: "Name", Kind: ColumnString},
		{Name: "Implementation", Kind: ColumnCoded, Coded: CodedImplementation},
	}},
	TableNestedClass: {Name: "NestedClass", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Nested", Kind: ColumnRow, Table: TableTypeDef},
		{Name: "Enclosing", Kind: ColumnRow, Table: TableTypeDef},
	}},
	TableGenericParam: {Name: "GenericParam", Sorted: true, Key: 2, Columns: []Column{
		{Name: "Number", Kind: ColumnUint16},
		{Name: "Flags", Kind: ColumnUint16},
		{Name: "Owner", Kind: ColumnCoded, Coded: CodedTypeOrMethodDef},
		{Name: "Name", Kind: ColumnString},
	}},
	TableMethodSpec: {Name: "MethodSpec", Columns: []Column{
		{Name: "Method", Kind: ColumnCoded, Coded: CodedMethodDefOrRef},
		{Name: "Instantiation", Kind: ColumnBlob},
	}},
	TableGenericParamConstraint: {Name: "GenericParamConstraint", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Owner", Kind: ColumnRow, Table: TableGenericParam},
		{Name: "Constraint", Kind: ColumnCoded, Coded: CodedTypeDefOrRef},
	}},
	TableDocument: {Name: "Document", Columns: []Column{
		{Name: "Name", Kind: ColumnBlob},
		{Name: "HashAlgorithm", Kind: ColumnGUID},
		{Name: "Hash", Kind: ColumnBlob},
		{Name: "Language", Kind: ColumnGUID},
	}},
	TableMethodDebugInformation: {Name: "MethodDebugInformation", Columns: []Column{
		{Name: "Document", Kind: ColumnRow, Table: TableDocument},
		{Name: "SequencePoints", Kind: ColumnBlob},
	}},
	TableLocalScope: {Name: "LocalScope", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Method", Kind: ColumnRow, Table: TableMethodDef},
		{Name: "ImportScope", Kind: ColumnRow, Table: TableImportScope},
		{Name: "VariableList", Kind: ColumnList, Table: TableLocalVariable},
		{Name: "ConstantList", Kind: ColumnList, Table: TableLocalConstant},
		{Name: "StartOffset", Kind: ColumnUint32},
		{Name: "Length", Kind: ColumnUint32},
	}},
	TableLocalVariable: {Name: "LocalVariable", Columns: []Column{
		{Name: "Attributes", Kind: ColumnUint16},
		{Name: "Index", Kind: ColumnUint16},
		{Name: "Name", Kind: ColumnString},
	}},
	TableLocalConstant: {Name: "LocalConstant", Columns: []Column{
		{Name: "Name", Kind: ColumnString},
		{Name: "Signature", Kind: ColumnBlob},
	}},
	TableImportScope: {Name: "ImportScope", Columns: []Column{
		{Name: "Parent", Kind: ColumnRow, Table: TableImportScope},
		{Name: "Imports", Kind: ColumnBlob},
	}},
	TableStateMachineMethod: {Name: "StateMachineMethod", Sorted: true, Key: 0, Columns: []Column{
		{Name: "MoveNext", Kind: ColumnRow, Table: TableMethodDef},
		{Name: "Kickoff", Kind: ColumnRow, Table: TableMethodDef},
	}},
	TableCustomDebugInformation: {Name: "CustomDebugInformation", Sorted: true, Key: 0, Columns: []Column{
		{Name: "Parent", Kind: ColumnCoded, Coded: CodedHasCustomDebugInformation},
		{Name: "Kind", Kind: ColumnGUID},
		{Name: "Value", Kind: ColumnBlob},
	}},
}
