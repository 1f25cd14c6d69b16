//go:build !linux

package bundle

import (
	"os"
	"path/filepath"
)

// OpenExecutable opens the running executable.
func OpenExecutable() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// extract writes to a new private folder, since these systems load libraries only from files.
func extract(name string, data []byte) (string, error) {
	folder, err := os.MkdirTemp("", "cil-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, filepath.Base(name))
	return path, os.WriteFile(path, data, 0o500)
}
