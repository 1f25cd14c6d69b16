package codecache

import (
	"bytes"
	"fmt"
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
	return stampFrom(&s), true
}

func stampOfInfo(info fs.FileInfo) image.Stamp { return stampFrom(info.Sys().(*syscall.Stat_t)) }

func stampFrom(s *syscall.Stat_t) image.Stamp {
	return image.Stamp{
		Device: s.Dev, Inode: s.Ino, Size: uint64(s.Size),
		Modified: uint64(s.Mtim.Nano()), Changed: uint64(s.Ctim.Nano()),
	}
}

// buildID identifies the running executable by the hash that Go's linker puts in a note on its first page.
// No version number tells development builds apart. One that was linked without a hash is known by its stamp.
func buildID() (string, bool) {
	const self, noteName, minSize = "/proc/self/exe", "\x04\x00\x00\x00Go\x00\x00", 40
	var page [image.PageSize]byte
	if fd, err := syscall.Open(self, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
		_, _ = syscall.Read(fd, page[:]) // Zeros hold no note.
		_ = syscall.Close(fd)
	}
	_, note, _ := bytes.Cut(page[:], []byte(noteName))
	if id, _, _ := bytes.Cut(note, []byte{0}); len(id) >= minSize && bytes.Count(id, []byte("/")) >= 3 {
		return string(id), true
	}
	stamp, ok := stampOf(self)
	return fmt.Sprint(stamp), ok
}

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
