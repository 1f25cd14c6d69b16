package locate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/internal/locate"
)

func touch(t *testing.T, elem ...string) string {
	t.Helper()
	path := filepath.Join(elem...)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNewestPatchOfVersionTenWins(t *testing.T) {
	root := t.TempDir()
	for _, version := range []string{"9.0.30", "10.0.2", "10.0.12", "10.0.12-rc.1", "11.0.0"} {
		touch(t, root, "shared", "Microsoft.NETCore.App", version, "System.Private.CoreLib.dll")
	}
	touch(t, root, "shared", "Microsoft.NETCore.App", "10.0.13", "left-over")
	t.Setenv("DOTNET_ROOT", root)
	if got, err := locate.DotNet(); err != nil || got.Version != "10.0.12" {
		t.Errorf("got %+v, %v; want 10.0.12", got, err)
	}
}

func TestAssembly(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	source := touch(t, first, "Lib.il")
	touch(t, second, "Lib.dll")
	other := touch(t, second, "Other.dll")
	touch(t, first, "sub", "Hidden.dll")
	dirs := []string{first, second}

	for name, want := range map[string]string{"Lib": source, "other": other} {
		if got, err := locate.Assembly(name, dirs); err != nil || !strings.EqualFold(got, want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"Absent", "sub/Hidden", "../" + filepath.Base(second) + "/Other"} {
		if got, err := locate.Assembly(name, dirs); err == nil || !strings.Contains(err.Error(), second) {
			t.Errorf("%s: got %q, %v; want an error that lists the folders", name, got, err)
		}
	}
}
