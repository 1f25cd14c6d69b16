//go:build unix

package threading

import (
	"errors"
	"os"
	"syscall"
)

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

func tryLockFile(file *os.File) bool { return flock(file, syscall.LOCK_EX|syscall.LOCK_NB) == nil }

func shareFile(file *os.File) error { return flock(file, syscall.LOCK_SH) }

func unlockFile(file *os.File) { _ = flock(file, syscall.LOCK_UN) } // A closed file is unlocked already.
