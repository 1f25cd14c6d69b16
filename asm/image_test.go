package asm_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

const thrower = `.method static void Main() {
  .entrypoint
  .locals (int32 kept)
  %s
  nop
  %s
  ldnull
  throw
}`

func TestStackTracesOnDotnetShowLines(t *testing.T) {
	for want, text := range map[string]string{
		"test.il:line 7":    fmt.Sprintf(thrower, "", ""),
		"second.cs:line 40": fmt.Sprintf(thrower, ".line 7 'first.cs'", ".line 40:3 'dir/second.cs'"),
	} {
		folder := t.TempDir()
		result := assemble(t, asm.Options{Debug: true, DebuggingModes: 0x101}, text)
		writeFile(t, filepath.Join(folder, "test.pdb"), result.PDB)
		if run := testenv.RunOnDotnet(t, writeFile(t, filepath.Join(folder, "test.exe"), result.Image)); !strings.Contains(run.Stderr, want) {
			t.Errorf("want %s in %s", want, run.Stderr)
		}
	}
}

func TestPDB(t *testing.T) {
	text := fmt.Sprintf(thrower, ".line 0xfeefee 'a.cs'", `.line 3,4:9,2 'C:\\b.cs'`)
	pdb, err := metadata.ParsePDB(assemble(t, asm.Options{Debug: true}, text).PDB)
	if err != nil {
		t.Fatal(err)
	}
	points, _ := pdb.AppendSequencePoints(nil, 1)
	want := []metadata.SequencePoint{
		{Document: 1, StartLine: metadata.HiddenLine, EndLine: metadata.HiddenLine},
		{Offset: 1, Document: 2, StartLine: 3, EndLine: 4, StartColumn: 9, EndColumn: 2},
	}
	if diff := cmp.Diff(want, points); diff != "" {
		t.Error(diff)
	}
	if got := pdb.DocumentName(2) + " " + pdb.LocalNames(1, 1)[0]; got != `C:\b.cs kept` {
		t.Errorf("got %s", got)
	}
}

func TestMonoAcceptsTheStrongName(t *testing.T) {
	folder := t.TempDir()
	sn := func(args ...string) testenv.Result {
		return testenv.Run(t, exec.Command(filepath.Join(testenv.MonoBin(t), "sn"), args...))
	}
	for _, bits := range []string{"1024", "2048"} {
		keyFile := filepath.Join(folder, bits+".snk")
		sn("-k", bits, keyFile)
		key, err := metadata.ParseStrongNameKey([]byte(readFile(t, keyFile)))
		if err != nil {
			t.Fatal(err)
		}
		image := assemble(t, asm.Options{Image: metadata.ImageOptions{Key: key}}, greeting).Image
		if run := sn("-vf", writeFile(t, filepath.Join(folder, "test.exe"), image)); run.Status != 0 {
			t.Errorf("%s bits: %+v", bits, run)
		}
		tampered := bytes.Replace(image, []byte("Main"), []byte("Pain"), 1)
		if run := sn("-vf", writeFile(t, filepath.Join(folder, "test.exe"), tampered)); run.Status == 0 {
			t.Errorf("%s bits: a changed file passes: %+v", bits, run)
		}
	}
}

const nativeExports = `
.vtfixup [2] int32 fromunmanaged at Slots
.data Slots = int32[2]
.data Pointer = { int8(1), &(Slots) }
.field static int8 p at Pointer
.method static void Plain() { .vtentry 1:1 ret }
.method static void Zeta() { .vtentry 1:2 .export [2] ret }
.method static void Other() { .export [1] as Alpha ret }`

func TestExportsAndPointers(t *testing.T) {
	for _, machine := range []uint16{metadata.MachineI386, metadata.MachineAMD64} {
		file := module(t, asm.Options{Image: metadata.ImageOptions{Machine: machine}}, nativeExports)
		fixups, _ := file.VTableFixups()
		exports, err := file.Exports()
		if len(fixups) != 2 || len(exports) != 2 || file.CLI.Flags&metadata.CLIILOnly != 0 {
			t.Fatalf("fixups %v, exports %v (%v), flags %#x", fixups, exports, err, file.CLI.Flags)
		}
		got := fmt.Sprint(fixups[0].Methods, fixups[1].Methods, exports)
		want := fmt.Sprint("[0x06000001 0x06000002] [0x06000003] ", []metadata.Export{
			{Name: "Alpha", Ordinal: 1, RVA: exports[0].RVA, SlotRVA: fixups[1].RVA},
			{Name: "Zeta", Ordinal: 2, RVA: exports[1].RVA, SlotRVA: fixups[0].RVA + 4},
		})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if pointer := binary.LittleEndian.Uint32(file.At(file.FieldRVA(1).RVA + 1)); pointer != uint32(file.PE.ImageBase)+fixups[0].RVA {
			t.Errorf("the pointer is %#x", pointer)
		}
	}
}

func TestWin32Resources(t *testing.T) {
	want := []metadata.Win32Resource{
		{Type: metadata.ResourceID{Name: "NAMED"}, Name: metadata.ResourceID{Name: "X"}, Language: 1033, Data: []byte("odd")},
		{Type: metadata.ResourceID{Number: 16}, Name: metadata.ResourceID{Number: 1}, Data: []byte("version")},
		{Type: metadata.ResourceID{Number: 16}, Name: metadata.ResourceID{Number: 1}, Language: 7, Data: []byte("Fassung")},
	}
	file := module(t, asm.Options{Image: metadata.ImageOptions{Win32Resources: []metadata.Win32Resource{want[2], want[0], want[1]}}}, greeting)
	got, _ := file.Win32Resources()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestATypeWithoutItsKeywordIsLookedUp(t *testing.T) {
	options := asm.Options{OpenReference: func(name string) (*metadata.File, error) {
		return metadata.Open(filepath.Join(testenv.Framework(t), name+".dll"))
	}}
	const bare = ".field [mscorlib]System.Nullable`1<[mscorlib]System.Environment/SpecialFolder> a .field [mscorlib]System.Enum[] b"
	full := strings.NewReplacer("[mscorlib]System.Enum", "class [mscorlib]System.Enum", "[mscorlib]", "valuetype [mscorlib]").Replace(bare)
	if !bytes.Equal(assemble(t, options, bare).Image, assemble(t, options, full).Image) {
		t.Error("the images differ")
	}
}

func TestExactlyAsManyParametersAsTwoBytesCanIndex(t *testing.T) {
	file := module(t, asm.Options{}, ".method static void A("+strings.Repeat("int8 p, ", 0xFFFE)+"int8 p) { ret } .method static void B() { ret }")
	if got := file.Params(1).Len(); got != 0xFFFF {
		t.Errorf("got %d parameters", got)
	}
}

func TestMoreRowsThanTwoBytesCanIndex(t *testing.T) {
	for _, fields := range []int{0xFFFE, 0x10000} {
		var text strings.Builder
		text.WriteString(".class Wide {")
		for i := range fields {
			fmt.Fprintf(&text, ".field static literal int32 f%d = int32(%d)\n", i, i)
		}
		file := module(t, asm.Options{}, text.String()+"} .class Empty {}")
		last := file.Constant(uint32(fields))
		got := fmt.Sprint(file.Fields(2).Len(), file.Fields(3).Len(), last.Parent.Row(), binary.LittleEndian.Uint32(last.Value))
		if want := fmt.Sprint(fields, 0, fields, fields-1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
