package asm_test

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/metadata"
)

const nativeEntries = `.assembly native {}
.vtfixup [2] SLOT fromunmanaged at Slots
.data Slots = int64 [2]
.data tls PerThread = int32(0x11223344)
.field static int32 Counter at PerThread
.method static void Plain() { .vtentry 1:1 ret }
.method static void Named() { .vtentry 1:2 .export [3] as Alias ret }
.method static void Alone() { .export [4] ret }
`

func TestVTablesExportsAndThreadData(t *testing.T) {
	for slot, machine := range map[string]uint16{"int32": 0, "int64": metadata.MachineAMD64} {
		t.Run(slot, func(t *testing.T) {
			options := asm.Options{Kind: asm.Library, Defines: map[string]string{"SLOT": slot}, Image: metadata.ImageOptions{Machine: machine}}
			f := module(t, options, nativeEntries)
			fixups, err := f.VTableFixups()
			if err != nil || len(fixups) != 2 || len(fixups[0].Methods) != 2 || fixups[0].Methods[1].Row() != 2 || fixups[1].Methods[0].Row() != 3 {
				t.Fatalf("fixups %+v, %v", fixups, err)
			}
			exports, err := f.Exports()
			if err != nil || len(exports) != 2 {
				t.Fatalf("exports %+v, %v", exports, err)
			}
			if e := exports[0]; e.Name != "Alias" || e.Ordinal != 3 || e.SlotRVA != fixups[0].RVA+uint32(fixups[0].SlotSize()) {
				t.Errorf("the first export is %+v", e)
			}
			if e := exports[1]; e.Name != "Alone" || e.Ordinal != 4 || e.SlotRVA != fixups[1].RVA {
				t.Errorf("the second export is %+v", e)
			}
			if got := threadTemplate(t, f.Bytes()); !bytes.HasPrefix(got, []byte{0x44, 0x33, 0x22, 0x11}) {
				t.Errorf("each thread starts with % X", got)
			}

			var text strings.Builder
			if problems, err := disasm.Write(&text, f, disasm.Options{}); err != nil || len(problems) > 0 {
				t.Fatal(problems, err)
			}
			again := module(t, asm.Options{Kind: asm.Library}, text.String())
			if differences, _, _ := disasm.Diff(f, again); len(differences) > 0 || !strings.Contains(text.String(), ".data tls") {
				t.Errorf("%v after a trip through\n%s", differences, &text)
			}
		})
	}
}

// threadTemplate follows the TLS directory with Go's own PE reader.
func threadTemplate(t *testing.T, image []byte) []byte {
	t.Helper()
	file, err := pe.NewFile(bytes.NewReader(image))
	if err != nil {
		t.Fatal(err)
	}
	at := func(rva uint32) []byte {
		for _, s := range file.Sections {
			if rva-s.VirtualAddress < s.VirtualSize {
				return image[s.Offset+rva-s.VirtualAddress:]
			}
		}
		t.Fatalf("no section holds RVA %#x", rva)
		return nil
	}
	le := binary.LittleEndian
	if header, ok := file.OptionalHeader.(*pe.OptionalHeader32); ok {
		directory := at(header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_TLS].VirtualAddress)
		return at(le.Uint32(directory) - header.ImageBase)[:le.Uint32(directory[4:])-le.Uint32(directory)]
	}
	header, _ := file.OptionalHeader.(*pe.OptionalHeader64)
	directory := at(header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_TLS].VirtualAddress)
	return at(uint32(le.Uint64(directory) - header.ImageBase))[:le.Uint64(directory[8:])-le.Uint64(directory)]
}
