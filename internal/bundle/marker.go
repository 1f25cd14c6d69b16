package bundle

import (
	"bytes"
	"errors"
	"runtime"
)

// marker is found in the executable's file by its first bytes. The last is set in a built one, which
// so knows that it is not cil even if it has lost its bundle. Other systems would refuse a changed executable.
var marker = [...]byte{0xC1, 0x1B, 0x7E, 0x52, 0x9D, 0x03, 0xE8, 0x64, 0xAF, 0x3A, 0x91, 0xD7, 0x2C, 0xB5, 0x48, 0}

const hasMarker = runtime.GOOS == "linux"

func isMarked() bool { return marker[len(marker)-1] != 0 }

var errLost = errors.New("this program is damaged: it was stripped or cut short")

// Mark changes a copy of the running executable into one that must have a bundle.
func Mark(executable []byte) error {
	if !hasMarker {
		return nil
	}
	at := bytes.Index(executable, marker[:])
	if at < 0 || bytes.Contains(executable[at+1:], marker[:]) {
		return errors.New("cil's own executable has been packed or changed, so it cannot be copied")
	}
	executable[at+len(marker)-1] = 1
	return nil
}
