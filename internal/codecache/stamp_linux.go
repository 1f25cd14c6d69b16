package codecache

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/cil/cil/internal/image"
)

func stampOf(path string) (image.Stamp, bool) {
	var s syscall.Stat_t
	if syscall.Stat(path, &s) != nil {
		return image.Stamp{}, false
	}
	return image.Stamp{
		Device: s.Dev, Inode: s.Ino, Size: uint64(s.Size),
		Modified: uint64(s.Mtim.Nano()), Changed: uint64(s.Ctim.Nano()),
	}, true
}

// buildStamp identifies the running executable. No version number tells development builds apart.
func buildStamp() (image.Stamp, bool) { return stampOf("/proc/self/exe") }

// openPrivate opens a regular file that nobody but this user can have written, or returns nil.
func openPrivate(path string) (*os.File, fs.FileInfo) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil
	}
	const othersWrite = 0o022
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Mode()&othersWrite != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		_ = file.Close() // never read
		return nil, nil
	}
	return file, info
}
