package explorer

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

const rowsPerPage = 100

// A tablePage is some rows of a metadata table (ECMA-335 II.22), and a list of the other tables.
type tablePage struct {
	Tables   []tableSize `json:"tables"`
	Name     string      `json:"name"`
	Columns  []string    `json:"columns"`
	Rows     []tableRow  `json:"rows"`
	Previous token       `json:"previous,omitzero"`
	Next     token       `json:"next,omitzero"`
}

type tableSize struct {
	Name  string `json:"name"`
	Rows  uint32 `json:"rows"`
	First token  `json:"first"`
}

type tableRow struct {
	Token  token  `json:"token"`
	IsItem bool   `json:"isItem,omitempty"` // whether it has a page of its own
	Cells  []span `json:"cells"`
}

// table returns the page that holds a row, given as a token, or else the item's own row.
func (it item) table(row string) (*tablePage, error) {
	at, f := it.token, it.file
	if row != "" {
		var err error
		if at, err = it.parseToken(row); err != nil {
			return nil, err
		}
	}
	table := at.Table()
	page := &tablePage{Name: table.String()}
	for t := range metadata.Table(metadata.NumTables) {
		if n := f.RowCount(t); n > 0 {
			page.Tables = append(page.Tables, tableSize{t.String(), n, token(t.Token(1))})
		}
	}
	columns := table.Schema().Columns
	for _, column := range columns {
		page.Columns = append(page.Columns, column.Name)
	}
	first := (at.Row()-1)/rowsPerPage*rowsPerPage + 1
	limit := min(first+rowsPerPage, f.RowCount(table)+1)
	for row := first; row < limit; row++ {
		r := tableRow{Token: token(table.Token(row)), IsItem: slices.Contains(itemTables(), table)}
		for i, column := range columns {
			r.Cells = append(r.Cells, it.cell(column, f.Cell(table, row, i)))
		}
		page.Rows = append(page.Rows, r)
	}
	if first > 1 {
		page.Previous = token(table.Token(first - rowsPerPage))
	}
	if limit <= f.RowCount(table) {
		page.Next = token(table.Token(limit))
	}
	return page, nil
}

func (d *document) cell(column metadata.Column, value uint32) span {
	const shownBytes = 16
	switch column.Kind {
	case metadata.ColumnString:
		return span{Text: diag.Printable(d.file.StringAt(value)), Class: "string"}
	case metadata.ColumnBlob:
		blob := d.file.BlobAt(value)
		if len(blob) > shownBytes {
			return span{Text: fmt.Sprintf("% X … %d bytes", blob[:shownBytes], len(blob))}
		}
		return span{Text: fmt.Sprintf("% X", blob)}
	case metadata.ColumnGUID:
		return span{Text: d.file.GUIDAt(value).String()}
	case metadata.ColumnRow, metadata.ColumnList:
		return d.rowCell(column.Table.Token(value))
	case metadata.ColumnCoded:
		return d.rowCell(column.Coded.Decode(value))
	default:
		return span{Text: fmt.Sprintf("0x%04X", value), Class: "number"}
	}
}

func (d *document) rowCell(t metadata.Token) span {
	if t.IsNil() {
		return span{}
	}
	cell := span{Text: fmt.Sprintf("%v %d", t.Table(), t.Row())}
	if d.file.Has(t) {
		cell.Token = token(t)
	}
	return cell
}
