package metadata_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/cil/cil/metadata"
)

// uncompressedRoot lays out metadata with a #- stream, whose cells are all two bytes wide.
func uncompressedRoot(tables map[metadata.Table][][]uint16) []byte {
	le := binary.LittleEndian
	var present uint64
	var counts, rows []byte
	for t := range metadata.Table(metadata.NumTables) {
		if len(tables[t]) > 0 {
			present |= 1 << t
			counts = le.AppendUint32(counts, uint32(len(tables[t])))
			rows, _ = binary.Append(rows, le, slices.Concat(tables[t]...))
		}
	}
	stream := slices.Concat([]byte{0, 0, 0, 0, 2, 0, 0, 1}, le.AppendUint64(nil, present), make([]byte, 8), counts, rows)
	root := []byte("BSJB\x01\x00\x01\x00\x00\x00\x00\x00\x04\x00\x00\x00v4\x00\x00\x00\x00\x01\x00")
	root = le.AppendUint32(le.AppendUint32(root, uint32(len(root)+12)), uint32(len(stream)))
	return slices.Concat(root, []byte("#-\x00\x00"), stream)
}

func reorderedRoot() []byte {
	return uncompressedRoot(map[metadata.Table][][]uint16{
		metadata.TableTypeDef:       {{0, 0, 0, 0, 0, 1, 1}, {0, 0, 0, 0, 0, 3, 1}},
		metadata.TableFieldPtr:      {{3}, {1}, {2}},
		metadata.TableField:         {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}},
		metadata.TableInterfaceImpl: {{2, 4}, {1, 8}, {2, 8}},
	})
}

func TestPointerTablesAndUnsortedRows(t *testing.T) {
	f, err := metadata.Parse(reorderedRoot())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "fields of type 1", slices.Collect(f.Fields(1).All()), []uint32{3, 1})
	expect(t, "fields of type 2", slices.Collect(f.Fields(2).All()), []uint32{2})
	expect(t, "owners", []uint32{f.FieldOwner(1), f.FieldOwner(2), f.FieldOwner(3), f.FieldOwner(4)}, []uint32{1, 2, 1, 0})
	expect(t, "interfaces of type 2", slices.Collect(f.InterfaceImpls(2).All()), []uint32{1, 3})
}

// FuzzTables covers metadata and PDBs. The disassembler's fuzz target covers whole images.
func FuzzTables(f *testing.F) {
	f.Add(reorderedRoot())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := metadata.Parse(data)
		if err != nil {
			return
		}
		file.FindTypeDef("", "")
		file.FindExportedType("", "")
		pdb := metadata.PDB{File: file}
		for row := range uint32(4) {
			for field := range file.Fields(row).All() {
				_ = file.CheckRow(metadata.TableTypeDef.Token(file.FieldOwner(field)))
			}
			if nested := file.NestedTypes(row); nested.Len() > int(file.RowCount(metadata.TableTypeDef)) {
				t.Fatalf("%d nested types", nested.Len())
			}
			_, _ = file.DecodeAttribute(file.CustomAttribute(row), nil)
			_, _ = file.DecodePermissionSet(file.BlobAt(row), nil)
			_, _ = pdb.EmbeddedSource(row)
			pdb.SequencePointAt(row, 0)
			pdb.LocalNames(row, 4)
			pdb.DocumentName(row)
		}
	})
}
