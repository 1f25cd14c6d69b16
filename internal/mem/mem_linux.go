package mem

import "golang.org/x/sys/unix"

const noReserve = unix.MAP_NORESERVE

func discard(address, size uintptr) error {
	return unix.Madvise(Bytes(address, size), unix.MADV_DONTNEED)
}

// PreferHugePages hints that a range will be used densely. It may span several of Go's objects, so it is no slice.
func PreferHugePages(address, size uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, address, size, unix.MADV_HUGEPAGE) // a kernel without them just declines
}

// Populate hints that committed memory is about to be written, which saves a fault for each page.
func Populate(address, size uintptr) {
	_ = unix.Madvise(Bytes(address, size), unix.MADV_POPULATE_WRITE) // an old kernel just declines
}
