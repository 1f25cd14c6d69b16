package metadata

import (
	"fmt"
	"strconv"
)

// A Token names a row of a table, or a string literal (ECMA-335 III.1.9).
// Wherever a row refers to nothing, its token is 0.
type Token uint32

// MaxRow is the highest row number that a token can hold.
const MaxRow = 1<<24 - 1

// Table returns the table that the token points into.
func (t Token) Table() Table { return Table(t >> 24) }

// Row returns the row number, or the heap offset of a string literal.
func (t Token) Row() uint32 { return uint32(t) & MaxRow }

// IsNil reports whether the token refers to nothing.
func (t Token) IsNil() bool { return t.Row() == 0 }

// String returns the token in hexadecimal, such as "0x06000001".
func (t Token) String() string { return fmt.Sprintf("0x%08X", uint32(t)) }

// A Table is the number of a metadata table.
type Table uint8

// The tables of ECMA-335 II.22, and those of portable PDBs.
const (
	TableModule Table = iota
	TableTypeRef
	TableTypeDef
	TableFieldPtr
	TableField
	TableMethodPtr
	TableMethodDef
	TableParamPtr
	TableParam
	TableInterfaceImpl
	TableMemberRef
	TableConstant
	TableCustomAttribute
	TableFieldMarshal
	TableDeclSecurity
	TableClassLayout
	TableFieldLayout
	TableStandAloneSig
	TableEventMap
	TableEventPtr
	TableEvent
	TablePropertyMap
	TablePropertyPtr
	TableProperty
	TableMethodSemantics
	TableMethodImpl
	TableModuleRef
	TableTypeSpec
	TableImplMap
	TableFieldRVA
	TableEncLog
	TableEncMap
	TableAssembly
	TableAssemblyProcessor
	TableAssemblyOS
	TableAssemblyRef
	TableAssemblyRefProcessor
	TableAssemblyRefOS
	TableFile
	TableExportedType
	TableManifestResource
	TableNestedClass
	TableGenericParam
	TableMethodSpec
	TableGenericParamConstraint
	_
	_
	_
	TableDocument
	TableMethodDebugInformation
	TableLocalScope
	TableLocalVariable
	TableLocalConstant
	TableImportScope
	TableStateMachineMethod
	TableCustomDebugInformation

	// TableUserString is no table: it marks the token of a string literal.
	TableUserString Table = 0x70
	// TableInvalid marks a token decoded from a coded index with an unused tag.
	TableInvalid Table = 0xFF
)

// NumTables is one more than the highest table number.
const NumTables = int(TableCustomDebugInformation) + 1

// Token returns the token of a row of the table.
func (t Table) Token(row uint32) Token { return Token(t)<<24 | Token(row&MaxRow) }

// String returns the name that the standard gives the table.
func (t Table) String() string {
	if t == TableUserString {
		return "UserString"
	}
	if name := t.Schema().Name; name != "" {
		return name
	}
	return "Table" + strconv.Itoa(int(t))
}
