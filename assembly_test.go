package cil

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cil/cil/asm"
)

func TestTextIncludesFilesFromWhereItCame(t *testing.T) {
	rt := newRuntime(t, Options{Library: Builtin})
	onDisk := []byte(`#include "testdata/guest.il"`)
	files := fstest.MapFS{
		"lib/A.il":    {Data: []byte(`#include "../common/f.il"`)},
		"common/f.il": {Data: []byte(".assembly A {} .method static int32 F() { ldc.i4 42 ret }")},
		"disk.il":     {Data: onDisk},
	}
	if got := must(Call[int](t.Context(), must(rt.LoadFS(files, "lib/A.il"))(t), "F"))(t); got != 42 {
		t.Errorf("got %d", got)
	}
	if _, err := rt.LoadFS(files, "disk.il"); err == nil {
		t.Error("text from a file system included a file of the disk")
	}
	if _, err := rt.Load("disk.il", onDisk); err == nil {
		t.Error("text from memory included a file of the disk")
	}
}

func TestCloseUnmapsSymbolsAndReferences(t *testing.T) {
	folder := t.TempDir()
	const library = ".assembly Lib {} .class public Lib {\n.method public static void Fail() { ldnull throw } }"
	built := must(asm.Assemble(asm.Options{Debug: true}, asm.Source{Name: "Lib.il", Text: []byte(library)}))(t)
	for name, content := range map[string][]byte{
		"Lib.dll": built.Image, "Lib.pdb": built.PDB,
		"App.il": []byte(".assembly App {} .assembly extern Lib {} .method static void F() { .locals ([Lib]Lib x) call void [Lib]Lib::Fail() ret }"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rt := newRuntime(t, Options{Library: Builtin})
	_, err := Call[Void](t.Context(), must(rt.LoadFile(filepath.Join(folder, "App.il")))(t), "F")
	if e := wantException(t, err, "System.NullReferenceException"); !strings.Contains(e.StackTrace, "Lib.il:line 2") {
		t.Errorf("the PDB gave no line: %s", e.StackTrace)
	}
	if err := rt.Close(); err != nil {
		t.Fatal(err)
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip("this system does not list what is mapped")
	}
	for line := range strings.Lines(string(maps)) {
		if strings.Contains(line, folder) {
			t.Errorf("still mapped: %s", line)
		}
	}
}
