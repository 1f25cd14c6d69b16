package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BuildCil builds the command, for a test that needs the very executable that users have.
func BuildCil(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cil.exe")
	build := exec.Command("go", "build", "-ldflags=-s", "-o", path, "./cmd/cil")
	build.Dir, build.Env = ModuleRoot(t), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building cil: %v\n%s", err, out)
	}
	return path
}
