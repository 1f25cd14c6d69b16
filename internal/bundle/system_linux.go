package bundle

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// OpenExecutable opens the running executable, even if its path now leads to another.
func OpenExecutable() (*os.File, error) { return os.Open("/proc/self/exe") }

// extract makes a file in memory. It stays open, because the loader knows a library by its path.
func extract(name string, data []byte) (string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return "", os.NewSyscallError("memfd_create", err)
	}
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		if err != nil {
			_ = unix.Close(fd) // the first error is the one to report
			return "", os.NewSyscallError("write", err)
		}
		data = data[n:]
	}
	return "/proc/self/fd/" + strconv.Itoa(fd), nil
}
