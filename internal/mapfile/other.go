//go:build !unix

package mapfile

import "os"

// Open reads the file instead: on Windows a mapping would stop it from being replaced.
func Open(path string) (data []byte, mapped bool, err error) {
	data, err = os.ReadFile(path)
	return data, false, err
}

// Unmap releases data that Open mapped.
func Unmap([]byte) error { return nil }
