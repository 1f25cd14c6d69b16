package input_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/metadata"
)

func open(t *testing.T, name, content string) (*input.Assembly, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return input.Open(path)
}

func TestTextKeepsItsOwnLines(t *testing.T) {
	text, err := open(t, "a.IL", ".method static void M() {\n.line 90 'x.cs'\nldc.i4 1\n\npop\nret\n}")
	if err != nil {
		t.Fatal(err)
	}
	if file, line, _ := text.Line(0x06000001, 5); filepath.Base(file) != "a.IL" || line != 5 {
		t.Errorf("pop is at %s:%d", file, line)
	}
	misnamed, err := open(t, "compiled.il", string(text.File.Bytes()))
	if err != nil || misnamed.IsText || misnamed.File.MethodDef(1).Name != "M" {
		t.Errorf("got %+v, %v", misnamed, err)
	}
}

func TestFaults(t *testing.T) {
	if _, err := open(t, "notes.txt", "Some words."); !errors.Is(err, metadata.ErrNotAssembly) || !strings.HasSuffix(err.Error(), ".il") {
		t.Errorf("got %v", err)
	}
	for _, text := range []string{"Some words.", `#include "."`} {
		_, err := open(t, "a.il", text)
		if list, _ := errors.AsType[diag.List](err); len(list) != 1 || list[0].Line != 1 {
			t.Errorf("got %v", err)
		}
	}
}
