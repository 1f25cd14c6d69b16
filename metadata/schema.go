package metadata

import "slices"

// A Schema gives the columns of a table. Reader and writer both follow it.
type Schema struct {
	Name    string
	Columns []Column
	Sorted  bool // whether the standard has the rows sorted by Key (II.22)
	Key     int  // index into Columns
}

// MaxColumns is the number of columns in the widest table.
const MaxColumns = 9

// A Column is one cell of each row of a table.
type Column struct {
	Name  string
	Kind  ColumnKind
	Table Table      // for ColumnRow and ColumnList
	Coded CodedIndex // for ColumnCoded
}

// ColumnKind says what the number in a cell means.
type ColumnKind uint8

// The kinds of column.
const (
	ColumnUint16 ColumnKind = iota
	ColumnUint32
	ColumnString // offset into #Strings
	ColumnBlob   // offset into #Blob
	ColumnGUID   // index into #GUID, from 1
	ColumnRow    // row of another table
	ColumnList   // first of a run of rows, which ends where the next row's run starts
	ColumnCoded  // row of one of several tables
)

// Schema returns the table's columns, which the caller must not modify.
// A number that names no table has none.
func (t Table) Schema() Schema {
	if int(t) >= NumTables {
		return Schema{}
	}
	return schemas[t]
}

// Sizes holds what decides the width of each column (ECMA-335 II.24.2.6).
type Sizes struct {
	Rows                           [NumTables]uint32
	WideString, WideGUID, WideBlob bool
}

// Width returns how many bytes a cell of the column takes: 2 or 4.
func (s *Sizes) Width(c Column) int {
	wide := false
	switch c.Kind {
	case ColumnUint16:
	case ColumnUint32:
		wide = true
	case ColumnString:
		wide = s.WideString
	case ColumnBlob:
		wide = s.WideBlob
	case ColumnGUID:
		wide = s.WideGUID
	case ColumnRow:
		wide = s.Rows[c.Table] > 0xFFFF
	case ColumnList:
		wide = s.Rows[c.Table] > 0xFFFF || s.Rows[pointerTable(c.Table)] > 0xFFFF
	case ColumnCoded:
		coded := &codedIndexes[c.Coded]
		for _, t := range coded.tables {
			wide = wide || t != TableInvalid && s.Rows[t] > 0xFFFF>>coded.bits
		}
	}
	if wide {
		return 4
	}
	return 2
}

// pointerTable returns the table through which an uncompressed (#-) stream
// may reorder the runs of t, or t itself if there is none.
func pointerTable(t Table) Table {
	switch t {
	case TableField, TableMethodDef, TableParam, TableEvent, TableProperty:
		return t - 1
	default:
		return t
	}
}

// A CodedIndex is a way of packing a row of one of several tables into a cell
// (ECMA-335 II.24.2.6).
type CodedIndex uint8

// The coded indexes.
const (
	CodedTypeDefOrRef CodedIndex = iota
	CodedHasConstant
	CodedHasCustomAttribute
	CodedHasFieldMarshal
	CodedHasDeclSecurity
	CodedMemberRefParent
	CodedHasSemantics
	CodedMethodDefOrRef
	CodedMemberForwarded
	CodedImplementation
	CodedCustomAttributeType
	CodedResolutionScope
	CodedTypeOrMethodDef
	CodedHasCustomDebugInformation
)

var codedIndexes = [...]struct {
	bits   uint8
	tables []Table
}{
	CodedTypeDefOrRef:              {2, []Table{TableTypeDef, TableTypeRef, TableTypeSpec}},
	CodedHasConstant:               {2, []Table{TableField, TableParam, TableProperty}},
	CodedHasCustomAttribute:        {5, annotated[:22]},
	CodedHasFieldMarshal:           {1, []Table{TableField, TableParam}},
	CodedHasDeclSecurity:           {2, []Table{TableTypeDef, TableMethodDef, TableAssembly}},
	CodedMemberRefParent:           {3, []Table{TableTypeDef, TableTypeRef, TableModuleRef, TableMethodDef, TableTypeSpec}},
	CodedHasSemantics:              {1, []Table{TableEvent, TableProperty}},
	CodedMethodDefOrRef:            {1, []Table{TableMethodDef, TableMemberRef}},
	CodedMemberForwarded:           {1, []Table{TableField, TableMethodDef}},
	CodedImplementation:            {2, []Table{TableFile, TableAssemblyRef, TableExportedType}},
	CodedCustomAttributeType:       {3, []Table{TableInvalid, TableInvalid, TableMethodDef, TableMemberRef}},
	CodedResolutionScope:           {2, []Table{TableModule, TableModuleRef, TableAssemblyRef, TableTypeRef}},
	CodedTypeOrMethodDef:           {1, []Table{TableTypeDef, TableMethodDef}},
	CodedHasCustomDebugInformation: {5, annotated[:]},
}

// annotated lists what can carry a custom attribute, then what can carry only debug information.
var annotated = [...]Table{
	TableMethodDef, TableField, TableTypeRef, TableTypeDef, TableParam, TableInterfaceImpl,
	TableMemberRef, TableModule, TableDeclSecurity, TableProperty, TableEvent, TableStandAloneSig,
	TableModuleRef, TableTypeSpec, TableAssembly, TableAssemblyRef, TableFile, TableExportedType,
	TableManifestResource, TableGenericParam, TableGenericParamConstraint, TableMethodSpec,
	TableDocument, TableLocalScope, TableLocalVariable, TableLocalConstant, TableImportScope,
}

// Decode unpacks a cell. Row 0 of any table gives the token 0, and a tag or
// row that no token can hold gives a token of [TableInvalid].
func (c CodedIndex) Decode(cell uint32) Token {
	coded := &codedIndexes[c]
	tag, row := cell&(1<<coded.bits-1), cell>>coded.bits
	if row == 0 {
		return 0
	}
	if int(tag) >= len(coded.tables) || row > MaxRow {
		return ^Token(0)
	}
	return Token(coded.tables[tag])<<24 | Token(row)
}

// Encode packs a token into a cell. It reports false if this coded index
// cannot refer to the token's table. The token 0 gives the cell 0.
func (c CodedIndex) Encode(t Token) (cell uint32, ok bool) {
	if t == 0 {
		return 0, true
	}
	coded := &codedIndexes[c]
	tag := slices.Index(coded.tables, t.Table())
	if tag < 0 || t.Table() == TableInvalid {
		return 0, false
	}
	return t.Row()<<coded.bits | uint32(tag), true
}
