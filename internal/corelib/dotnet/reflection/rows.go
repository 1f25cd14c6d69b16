package reflection

import "github.com/cil/cil/metadata"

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
