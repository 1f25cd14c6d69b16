package reflection

import "github.com/cil/cil/metadata"

func rowName(file *metadata.File, token metadata.Token) string {
	switch row := token.Row(); token.Table() {
	case metadata.TableParam:
		return file.Param(row).Name
	case metadata.TableProperty:
		return file.Property(row).Name
	case metadata.TableEvent:
		return file.Event(row).Name
	case metadata.TableTypeDef:
		return file.TypeDef(row).Name
	case metadata.TableModule:
		return file.Module(row).Name
	default:
		return file.Member(token).Name
	}
}

// parent returns what a row belongs to.
func parent(file *metadata.File, token metadata.Token) metadata.Token {
	switch row := token.Row(); token.Table() {
	case metadata.TableTypeDef:
		return metadata.TableTypeDef.Token(file.EnclosingType(row))
	case metadata.TableProperty:
		return metadata.TableTypeDef.Token(file.PropertyOwner(row))
	case metadata.TableEvent:
		return metadata.TableTypeDef.Token(file.EventOwner(row))
	case metadata.TableParam:
		return metadata.TableMethodDef.Token(file.ParamOwner(row))
	case metadata.TableGenericParam:
		return file.GenericParam(row).Owner
	case metadata.TableMethodSpec:
		return file.MethodSpec(row).Method
	case metadata.TableCustomAttribute:
		return file.CustomAttribute(row).Parent
	default:
		return file.Member(token).Parent
	}
}

// children returns the rows of a table that belong to owner. Of a property or
// event, it returns each method followed by its semantics.
func children(file *metadata.File, table metadata.Table, owner metadata.Token) []metadata.Token {
	var tokens []metadata.Token
	if table == metadata.TableMethodDef && owner.Table() != metadata.TableTypeDef {
		for row := range file.Accessors(owner).All() {
			accessor := file.MethodSemantics(row)
			tokens = append(tokens, table.Token(accessor.Method), metadata.Token(accessor.Semantics))
		}
		return tokens
	}
	if owner.IsNil() && table != metadata.TableExportedType {
		return nil
	}
	for row := range childRows(file, table, owner).All() {
		tokens = append(tokens, table.Token(row))
	}
	return tokens
}

func childRows(file *metadata.File, table metadata.Table, owner metadata.Token) metadata.RowList {
	switch row := owner.Row(); table {
	case metadata.TableTypeDef:
		return file.NestedTypes(row)
	case metadata.TableMethodDef:
		return file.Methods(row)
	case metadata.TableField:
		return file.Fields(row)
	case metadata.TableParam:
		return file.Params(row)
	case metadata.TableProperty:
		return file.Properties(row)
	case metadata.TableEvent:
		return file.Events(row)
	case metadata.TableGenericParam:
		return file.GenericParams(owner)
	case metadata.TableCustomAttribute:
		return file.CustomAttributes(owner)
	default:
		return file.Rows(table)
	}
}
