//go:build !unix

package metadata

import "os"

// mapFile reads the file instead: on Windows a mapping would stop it from being replaced.
func mapFile(path string) (data []byte, mapped bool, err error) {
	data, err = os.ReadFile(path)
	return data, false, err
}

func unmap([]byte) error { return nil }
