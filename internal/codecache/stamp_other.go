//go:build !linux

package codecache

import (
	"io/fs"
	"os"

	"github.com/cil/cil/internal/image"
)

// These systems have no JIT, so no session ever opens.

func stampOf(string) (image.Stamp, bool) { return image.Stamp{}, false }

func stampOfInfo(fs.FileInfo) image.Stamp { return image.Stamp{} }

func buildID() (string, bool) { return "", false }

func openPrivate(string) (*os.File, fs.FileInfo) { return nil, nil }
