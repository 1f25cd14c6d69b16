package testenv

import (
	"os/exec"
	"testing"
)

// Chromium returns the path of a browser that speaks Chrome's debugging protocol.
func Chromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "Chromium, on the path")
	return ""
}
