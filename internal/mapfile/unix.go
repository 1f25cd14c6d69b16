//go:build unix

package mapfile

import (
	"io"
	"io/fs"
	"math"
	"os"
	"syscall"
)

// Open maps a regular file, and reads anything else, such as a pipe. mapped describes the file, or is nil for a copy.
func Open(path string) (data []byte, mapped fs.FileInfo, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // only read
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() <= math.MaxInt {
		data, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
		if err == nil {
			return data, info, nil
		}
	}
	data, err = io.ReadAll(io.LimitReader(file, math.MaxInt32))
	return data, nil, err
}

// Unmap releases data that Open mapped.
func Unmap(data []byte) error { return syscall.Munmap(data) }

// Map maps a part of a file, which starts at a multiple of the page size.
func Map(file *os.File, offset int64, size int) ([]byte, error) {
	return syscall.Mmap(int(file.Fd()), offset, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
}
