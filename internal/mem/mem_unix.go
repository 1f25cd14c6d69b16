//go:build unix

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const anonymous = unix.MAP_PRIVATE | unix.MAP_ANON | noReserve

func pointer(address uintptr) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

func reserve(size uintptr) (uintptr, error) {
	p, err := unix.MmapPtr(-1, 0, nil, size, unix.PROT_NONE, anonymous)
	return uintptr(p), err
}

func commit(address, size uintptr, access Access) error {
	protection := unix.PROT_READ
	if access != ReadExecute {
		protection |= unix.PROT_WRITE
	}
	if access != ReadWrite {
		protection |= unix.PROT_EXEC
	}
	return unix.Mprotect(Bytes(address, size), protection)
}

func decommit(address, size uintptr) error { return remap(address, size, unix.PROT_NONE) }

func remap(address, size uintptr, protection int) error {
	_, err := unix.MmapPtr(-1, 0, pointer(address), size, protection, anonymous|unix.MAP_FIXED)
	return err
}

func release(address, size uintptr) error { return unix.MunmapPtr(pointer(address), size) }
