package aot

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

var le = binary.LittleEndian

// extent is a range of RVAs.
type extent struct{ start, end uint32 }

// withoutNativeCode returns a module's file without the ReadyToRun code that .NET's own runtime would use, which is
// most of the class library. What is left keeps its RVAs, in as many sections as that takes. Only cil reads the result.
func withoutNativeCode(m *types.Module) []byte {
	const (
		sectionCountOffset, optionalSizeOffset, coffSize = 6, 20, 24 // ECMA-335 II.25.2.2, after the signature
		sectionSize, align                               = 40, 64
	)
	f := m.File()
	if !f.IsReadyToRun() {
		return f.Bytes()
	}
	extents, ok := managedExtents(m)
	if !ok {
		return f.Bytes()
	}
	coff := le.Uint32(f.Bytes()[0x3C:])
	table := int(coff) + coffSize + int(le.Uint16(f.Bytes()[coff+optionalSizeOffset:]))
	out := append(slices.Clone(f.Bytes()[:table]), make([]byte, sectionSize*len(extents))...)
	le.PutUint16(out[coff+sectionCountOffset:], uint16(len(extents)))
	for i, e := range extents {
		data := f.At(e.start)
		data = data[:min(len(data), int(e.end-e.start))]
		out = append(out, make([]byte, (int(e.start)-len(out))&(align-1))...)
		header := out[table+i*sectionSize:]
		copy(header, ".text")
		for j, field := range [...]int{len(data), int(e.start), len(data), len(out)} { // II.25.3
			le.PutUint32(header[8+4*j:], uint32(field))
		}
		out = append(out, data...)
	}
	return out
}

// managedExtents returns all that the CLI header leads to, in order. It fails if that cannot be told.
func managedExtents(m *types.Module) ([]extent, bool) {
	const (
		maxHeader, maxClause = 12 + 8, 24 // of a method body, II.25.4
		maxGap               = 16 << 10
		maxExtents           = 64
	)
	f := m.File()
	var all []extent
	add := func(rva uint32, size int) {
		if f.At(rva) != nil && size > 0 {
			all = append(all, extent{rva, rva + uint32(size)})
		}
	}
	for _, d := range [...]metadata.Directory{f.PE.Directories[metadata.DirectoryCLI], f.CLI.Metadata, f.CLI.Resources} {
		add(d.RVA, int(d.Size))
	}
	for row := range f.RowCount(metadata.TableMethodDef) {
		if method := f.MethodDef(row + 1); method.HasBody() {
			body, err := f.Body(method.RVA)
			if err != nil {
				return nil, false
			}
			add(method.RVA, maxHeader+len(body.Code)+maxClause*len(body.Clauses))
		}
	}
	for row := range f.RowCount(metadata.TableFieldRVA) {
		r := f.FieldRVA(row + 1)
		field, err := m.Field(metadata.TableField.Token(r.Field), types.Context{})
		if err != nil {
			return nil, false
		}
		data, err := field.Data()
		if err != nil {
			return nil, false
		}
		add(r.RVA, len(data))
	}
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	var merged []extent
	for _, e := range all {
		last := len(merged) - 1
		if last >= 0 && e.start <= merged[last].end+maxGap && int(e.start-merged[last].start) < len(f.At(merged[last].start)) {
			merged[last].end = max(merged[last].end, e.end)
		} else {
			merged = append(merged, e)
		}
	}
	return merged, len(merged) <= maxExtents
}
