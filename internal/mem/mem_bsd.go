//go:build unix && !linux

package mem

import "golang.org/x/sys/unix"

const noReserve = 0

// Only Linux promises zeros after madvise.
func discard(address, size uintptr) error {
	return remap(address, size, unix.PROT_READ|unix.PROT_WRITE)
}
