//go:build !linux

package bundle

import "os"

// OpenExecutable opens the running executable.
func OpenExecutable() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// extract unpacks, since these systems load libraries only from files.
func extract(name string, data []byte) (string, error) {
	return unpack(name, []Item{{Native, name, data}})
}
