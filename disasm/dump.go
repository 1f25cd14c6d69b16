package disasm

import (
	"github.com/cil/cil/metadata"
)

// dumps prints, as comments, the raw structures that the options ask for.
func (p *printer) dumps() {
	if p.Headers {
		p.peHeaders()
		p.cliHeaders()
	}
	if p.Tables {
		for t := range metadata.Table(metadata.NumTables) {
			p.table(t)
		}
	}
}

func (p *printer) headerField(name string, value uint64) { p.linef("//   %-24s 0x%08X", name, value) }

func (p *printer) directory(name string, d metadata.Directory) {
	if d != (metadata.Directory{}) {
		p.linef("//   %-24s 0x%08X, %d bytes", name, d.RVA, d.Size)
	}
}

func (p *printer) peHeaders() {
	h := &p.f.PE
	if h.PE32Plus {
		p.line("// PE32+ header")
	} else {
		p.line("// PE32 header")
	}
	p.headerField("Machine", uint64(h.Machine))
	p.headerField("Timestamp", uint64(h.Timestamp))
	p.headerField("Characteristics", uint64(h.Characteristics))
	p.headerField("Native entry point", uint64(h.EntryPointRVA))
	p.headerField("Image base", h.ImageBase)
	p.headerField("Section alignment", uint64(h.SectionAlignment))
	p.headerField("File alignment", uint64(h.FileAlignment))
	p.headerField("Image size", uint64(h.ImageSize))
	p.headerField("Checksum", uint64(h.Checksum))
	p.linef("//   %-24s %d, version %d.%d", "Subsystem", h.Subsystem, h.SubsystemMajor, h.SubsystemMinor)
	p.headerField("DLL characteristics", uint64(h.DLLCharacteristics))
	p.headerField("Stack reserve", h.StackReserve)
	p.headerField("Stack commit", h.StackCommit)
	p.headerField("Heap reserve", h.HeapReserve)
	p.headerField("Heap commit", h.HeapCommit)
	p.line("// Directories")
	for i, name := range [...]string{
		"Export", "Import", "Resource", "Exception", "Certificate", "Base relocation", "Debug", "Architecture",
		"Global pointer", "TLS", "Load configuration", "Bound import", "Import addresses", "Delay import", "CLI header",
	} {
		p.directory(name, h.Directories[i])
	}
	p.line("// Sections")
	for _, s := range h.Sections {
		p.linef("//   %-10q RVA 0x%08X size 0x%08X, file offset 0x%08X size 0x%08X, flags 0x%08X",
			s.Name, s.RVA, s.VirtualSize, s.FileOffset, s.FileSize, s.Characteristics)
	}
}

func (p *printer) cliHeaders() {
	f, h := p.f, &p.f.CLI
	p.linef("// CLI header, version %d.%d", h.RuntimeMajor, h.RuntimeMinor)
	p.headerField("Flags", uint64(h.Flags))
	p.headerField("Entry point", uint64(h.EntryPoint))
	p.directory("Metadata", h.Metadata)
	p.directory("Resources", h.Resources)
	p.directory("Strong-name signature", h.StrongNameSignature)
	p.directory("VTable fixups", h.VTableFixups)
	p.directory("Precompiled code", h.ManagedNativeHeader)
	p.linef("// Metadata for runtime %q, tables version %d.%d, MVID {%v}", f.RuntimeVersion, f.TablesMajor, f.TablesMinor, f.Module(1).MVID)
	for _, s := range f.Streams {
		p.linef("//   %-24q %d bytes", s.Name, len(s.Data))
	}
	p.line("// Rows")
	for t := range metadata.Table(metadata.NumTables) {
		if rows := f.RowCount(t); rows > 0 {
			p.linef("//   %-24v %d", t, rows)
		}
	}
	p.char('\n')
}

func (p *printer) table(t metadata.Table) {
	rows := p.f.Rows(t)
	if rows.Len() == 0 {
		return
	}
	p.linef("// Table 0x%02X %v, %d rows", uint8(t), t, rows.Len())
	for row := range rows.All() {
		p.text("//   ")
		p.hex(uint64(t.Token(row)), 8)
		for i, column := range t.Schema().Columns {
			p.text(" " + column.Name + "=")
			p.cell(column, p.f.Cell(t, row, i))
		}
		p.end()
		p.spillIfFull()
	}
	p.char('\n')
}

func (p *printer) cell(column metadata.Column, value uint32) {
	const shownBytes = 32
	switch column.Kind {
	case metadata.ColumnUint16:
		p.hex(uint64(value), 4)
	case metadata.ColumnUint32:
		p.hex(uint64(value), 8)
	case metadata.ColumnString:
		p.quoted(p.f.StringAt(value), '"')
	case metadata.ColumnBlob:
		blob := p.f.BlobAt(value)
		p.printf("(% X", blob[:min(len(blob), shownBytes)])
		if len(blob) > shownBytes {
			p.printf(" ... %d bytes", len(blob))
		}
		p.char(')')
	case metadata.ColumnGUID:
		p.printf("{%v}", p.f.GUIDAt(value))
	case metadata.ColumnRow, metadata.ColumnList:
		p.hex(uint64(column.Table.Token(value)), 8)
	case metadata.ColumnCoded:
		p.hex(uint64(column.Coded.Decode(value)), 8)
	}
}
