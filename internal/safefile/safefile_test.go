package safefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cil/cil/internal/safefile"
)

func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != content || len(entries) != 1 {
		t.Errorf("got %q among %v, want only %q", data, entries, content)
	}
}

func existing(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path, failure := existing(t), errors.New("failure")
	err := safefile.WriteFunc(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
}

func TestASetIsWrittenWholeOrNotAtAll(t *testing.T) {
	path, impossible := existing(t), filepath.Join(t.TempDir(), "missing", "file")
	err := safefile.WriteAll(safefile.Output{Path: path, Data: []byte("new")}, safefile.Output{Path: impossible})
	if err == nil || !strings.Contains(err.Error(), impossible) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
}

func TestALinkAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	path, link := existing(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(path, link), safefile.Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	if safefile.CheckDistinct(link, path) == nil {
		t.Error("a link to the input passes for another file")
	}
}

func TestTwoNamesOfOneOutputAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	path, link := existing(t), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"file", "new"} {
		err := safefile.WriteAll(safefile.Output{Path: filepath.Join(filepath.Dir(path), name)}, safefile.Output{Path: filepath.Join(link, name)})
		if err == nil || !strings.Contains(err.Error(), "the same file") {
			t.Errorf("got %v", err)
		}
	}
	wantOnly(t, path, "old")
}
