// Package testenv finds what some tests need and a fresh machine lacks: .NET,
// Mono and the shared inputs. When one is absent the test is skipped, with the
// reason, except in CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test for want of something, or fails it in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// Shared returns a path inside the folder of public inputs that lies beside the checkout.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	dir := filepath.Join(filepath.Dir(ModuleRoot(t)), "shared")
	if _, err := os.Stat(filepath.Join(dir, "corpus")); err != nil {
		Missing(t, "the public inputs in ../shared")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("no go.mod above the working folder (%v)", err)
	return ""
}

// MonoBin returns the folder that holds mono and its tools.
func MonoBin(t testing.TB) string {
	t.Helper()
	dir := commandFolder("mono")
	if dir == "" {
		Missing(t, "Mono on the path")
	}
	return dir
}

// MonoLibrary returns the path of a library of Mono's 4.5 profile, such as "System.Xml.dll".
func MonoLibrary(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(MonoBin(t), "..", "lib", "mono", "4.5", name)
}

func commandFolder(name string) string {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(path)
}
