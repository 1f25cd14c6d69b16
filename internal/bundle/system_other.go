//go:build !linux

package bundle

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cil/cil/internal/safefile"
)

// OpenExecutable opens the running executable.
func OpenExecutable() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// extract writes to the user's cache folder, once for each content, since these systems load libraries only from files.
func extract(name string, data []byte) (string, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(caches, "cil", "native", fmt.Sprintf("%x", sha256.Sum256(data)), filepath.Base(name))
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, safefile.Write(path, data)
}
