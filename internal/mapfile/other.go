//go:build !unix

package mapfile

import (
	"io/fs"
	"os"
)

// Open reads the file instead: on Windows a mapping would stop it from being replaced.
func Open(path string) (data []byte, mapped fs.FileInfo, err error) {
	data, err = os.ReadFile(path)
	return data, nil, err
}

// Unmap releases data that Open mapped.
func Unmap([]byte) error { return nil }

// Map reads a part of a file.
func Map(file *os.File, offset int64, size int) ([]byte, error) {
	data := make([]byte, size)
	_, err := file.ReadAt(data, offset)
	return data, err
}
