package metadata

// ModuleRow is a row of the Module table (ECMA-335 II.22.30).
type ModuleRow struct {
	Generation uint16
	Name       string
	MVID       GUID
	EncID      GUID
	EncBaseID  GUID
}

// TypeRefRow is a row of the TypeRef table (ECMA-335 II.22.38).
type TypeRefRow struct {
	Scope     Token // ResolutionScope
	Name      string
	Namespace string
}

// TypeDefRow is a row of the TypeDef table (ECMA-335 II.22.37).
type TypeDefRow struct {
	Flags      TypeFlags
	Name       string
	Namespace  string
	Extends    Token  // TypeDefOrRef
	FieldList  uint32 // start of a run in Field
	MethodList uint32 // start of a run in MethodDef
}

// FieldRow is a row of the Field table (ECMA-335 II.22.15).
type FieldRow struct {
	Flags     FieldFlags
	Name      string
	Signature []byte
}

// MethodDefRow is a row of the MethodDef table (ECMA-335 II.22.26).
type MethodDefRow struct {
	RVA       uint32
	ImplFlags MethodImplFlags
	Flags     MethodFlags
	Name      string
	Signature []byte
	ParamList uint32 // start of a run in Param
}

// ParamRow is a row of the Param table (ECMA-335 II.22.33).
type ParamRow struct {
	Flags    ParamFlags
	Sequence uint16
	Name     string
}

// InterfaceImplRow is a row of the InterfaceImpl table (ECMA-335 II.22.23).
type InterfaceImplRow struct {
	Class     uint32 // row of TypeDef
	Interface Token  // TypeDefOrRef
}

// MemberRefRow is a row of the MemberRef table (ECMA-335 II.22.25).
type MemberRefRow struct {
	Parent    Token // MemberRefParent
	Name      string
	Signature []byte
}

// ConstantRow is a row of the Constant table (ECMA-335 II.22.9).
type ConstantRow struct {
	Type   ElementType
	Parent Token // HasConstant
	Value  []byte
}

// CustomAttributeRow is a row of the CustomAttribute table (ECMA-335 II.22.10).
type CustomAttributeRow struct {
	Parent      Token // HasCustomAttribute
	Constructor Token // CustomAttributeType
	Value       []byte
}

// FieldMarshalRow is a row of the FieldMarshal table (ECMA-335 II.22.17).
type FieldMarshalRow struct {
	Parent     Token // HasFieldMarshal
	NativeType []byte
}

// DeclSecurityRow is a row of the DeclSecurity table (ECMA-335 II.22.11).
type DeclSecurityRow struct {
	Action        SecurityAction
	Parent        Token // HasDeclSecurity
	PermissionSet []byte
}

// ClassLayoutRow is a row of the ClassLayout table (ECMA-335 II.22.8).
type ClassLayoutRow struct {
	PackingSize uint16
	ClassSize   uint32
	Parent      uint32 // row of TypeDef
}

// FieldLayoutRow is a row of the FieldLayout table (ECMA-335 II.22.16).
type FieldLayoutRow struct {
	Offset uint32
	Field  uint32 // row of Field
}

// StandAloneSigRow is a row of the StandAloneSig table (ECMA-335 II.22.36).
type StandAloneSigRow struct {
	Signature []byte
}

// EventMapRow is a row of the EventMap table (ECMA-335 II.22.12).
type EventMapRow struct {
	Parent    uint32 // row of TypeDef
	EventList uint32 // start of a run in Event
}

// EventRow is a row of the Event table (ECMA-335 II.22.13).
type EventRow struct {
	Flags EventFlags
	Name  string
	Type  Token // TypeDefOrRef
}

// PropertyMapRow is a row of the PropertyMap table (ECMA-335 II.22.35).
type PropertyMapRow struct {
	Parent       uint32 // row of TypeDef
	PropertyList uint32 // start of a run in Property
}

// PropertyRow is a row of the Property table (ECMA-335 II.22.34).
type PropertyRow struct {
	Flags     PropertyFlags
	Name      string
	Signature []byte
}

// MethodSemanticsRow is a row of the MethodSemantics table (ECMA-335 II.22.28).
type MethodSemanticsRow struct {
	Semantics   Semantics
	Method      uint32 // row of MethodDef
	Association Token  // HasSemantics
}

// MethodImplRow is a row of the MethodImpl table (ECMA-335 II.22.27).
type MethodImplRow struct {
	Class       uint32 // row of TypeDef
	Body        Token  // MethodDefOrRef
	Declaration Token  // MethodDefOrRef
}

// ModuleRefRow is a row of the ModuleRef table (ECMA-335 II.22.31).
type ModuleRefRow struct {
	Name string
}

// TypeSpecRow is a row of the TypeSpec table (ECMA-335 II.22.39).
type TypeSpecRow struct {
	Signature []byte
}

// ImplMapRow is a row of the ImplMap table (ECMA-335 II.22.22).
type ImplMapRow struct {
	Flags       PInvokeFlags
	Member      Token // MemberForwarded
	ImportName  string
	ImportScope uint32 // row of ModuleRef
}

// FieldRVARow is a row of the FieldRVA table (ECMA-335 II.22.18).
type FieldRVARow struct {
	RVA   uint32
	Field uint32 // row of Field
}

// AssemblyRow is a row of the Assembly table (ECMA-335 II.22.2).
type AssemblyRow struct {
	HashAlgorithm uint32
	Version       Version
	Flags         AssemblyFlags
	PublicKey     []byte
	Name          string
	Culture       string
}

// AssemblyRefRow is a row of the AssemblyRef table (ECMA-335 II.22.5).
type AssemblyRefRow struct {
	Version          Version
	Flags            AssemblyFlags
	PublicKeyOrToken []byte
	Name             string
	Culture          string
	Hash             []byte
}

// FileRow is a row of the File table (ECMA-335 II.22.19).
type FileRow struct {
	Flags FileFlags
	Name  string
	Hash  []byte
}

// ExportedTypeRow is a row of the ExportedType table (ECMA-335 II.22.14).
type ExportedTypeRow struct {
	Flags          TypeFlags
	TypeDefID      uint32
	Name           string
	Namespace      string
	Implementation Token // Implementation
}

// ManifestResourceRow is a row of the ManifestResource table (ECMA-335 II.22.24).
type ManifestResourceRow struct {
	Offset         uint32
	Flags          ResourceFlags
	Name           string
	Implementation Token // Implementation
}

// NestedClassRow is a row of the NestedClass table (ECMA-335 II.22.32).
type NestedClassRow struct {
	Nested    uint32 // row of TypeDef
	Enclosing uint32 // row of TypeDef
}

// GenericParamRow is a row of the GenericParam table (ECMA-335 II.22.20).
type GenericParamRow struct {
	Number uint16
	Flags  GenericParamFlags
	Owner  Token // TypeOrMethodDef
	Name   string
}

// MethodSpecRow is a row of the MethodSpec table (ECMA-335 II.22.29).
type MethodSpecRow struct {
	Method        Token // MethodDefOrRef
	Instantiation []byte
}

// GenericParamConstraintRow is a row of the GenericParamConstraint table (ECMA-335 II.22.21).
type GenericParamConstraintRow struct {
	Owner      uint32 // row of GenericParam
	Constraint Token  // TypeDefOrRef
}

// DocumentRow is a row of the Document table (portable PDB).
type DocumentRow struct {
	Name          []byte
	HashAlgorithm GUID
	Hash          []byte
	Language      GUID
}

// MethodDebugInformationRow is a row of the MethodDebugInformation table (portable PDB).
type MethodDebugInformationRow struct {
	Document       uint32 // row of Document
	SequencePoints []byte
}

// LocalScopeRow is a row of the LocalScope table (portable PDB).
type LocalScopeRow struct {
	Method       uint32 // row of MethodDef
	ImportScope  uint32 // row of ImportScope
	VariableList uint32 // start of a run in LocalVariable
	ConstantList uint32 // start of a run in LocalConstant
	StartOffset  uint32
	Length       uint32
}

// LocalVariableRow is a row of the LocalVariable table (portable PDB).
type LocalVariableRow struct {
	Attributes uint16
	Index      uint16
	Name       string
}

// LocalConstantRow is a row of the LocalConstant table (portable PDB).
type LocalConstantRow struct {
	Name      string
	Signature []byte
}

// ImportScopeRow is a row of the ImportScope table (portable PDB).
type ImportScopeRow struct {
	Parent  uint32 // row of ImportScope
	Imports []byte
}

// StateMachineMethodRow is a row of the StateMachineMethod table (portable PDB).
type StateMachineMethodRow struct {
	MoveNext uint32 // row of MethodDef
	Kickoff  uint32 // row of MethodDef
}

// CustomDebugInformationRow is a row of the CustomDebugInformation table (portable PDB).
type CustomDebugInformationRow struct {
	Parent Token // HasCustomDebugInformation
	Kind   GUID
	Value  []byte
}
