package mem

import "golang.org/x/sys/windows"

func reserve(size uintptr) (uintptr, error) {
	return windows.VirtualAlloc(0, size, windows.MEM_RESERVE, windows.PAGE_NOACCESS)
}

func commit(address, size uintptr, access Access) error {
	protection := [...]uint32{
		ReadWrite:        windows.PAGE_READWRITE,
		ReadExecute:      windows.PAGE_EXECUTE_READ,
		ReadWriteExecute: windows.PAGE_EXECUTE_READWRITE,
	}[access]
	if _, err := windows.VirtualAlloc(address, size, windows.MEM_COMMIT, protection); err != nil {
		return err
	}
	var old uint32
	return windows.VirtualProtect(address, size, protection, &old)
}

func decommit(address, size uintptr) error {
	return windows.VirtualFree(address, size, windows.MEM_DECOMMIT)
}

func discard(address, size uintptr) error {
	if err := decommit(address, size); err != nil {
		return err
	}
	return commit(address, size, ReadWrite)
}

func release(address, _ uintptr) error {
	return windows.VirtualFree(address, 0, windows.MEM_RELEASE)
}
