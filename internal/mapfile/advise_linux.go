package mapfile

import "golang.org/x/sys/unix"

// WillRead hints that all of a mapping is about to be read, which saves most page faults.
func WillRead(data []byte) {
	_ = unix.Madvise(data, unix.MADV_POPULATE_READ) // an old kernel just declines
}
