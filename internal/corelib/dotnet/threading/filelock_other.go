//go:build !unix

package threading

import (
	"errors"
	"os"
)

func tryLockFile(*os.File) bool { return false }

func shareFile(*os.File) error { return errors.ErrUnsupported }

func unlockFile(*os.File) {}
