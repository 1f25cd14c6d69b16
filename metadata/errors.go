package metadata

import (
	"errors"
	"fmt"
)

// ErrNotAssembly is matched, through [errors.Is], by the error for a file that
// holds no CLI metadata at all, as opposed to a damaged one.
var ErrNotAssembly = errors.New("not a .NET assembly")

// A FormatError describes damage in a file.
type FormatError struct {
	Structure string // what was being read, such as "section table"
	Offset    int    // in the file; for a signature or other blob, in that blob
	Problem   string
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s at offset %#x: %s", e.Structure, e.Offset, e.Problem)
}

func damaged(structure string, offset int, format string, args ...any) error {
	return &FormatError{structure, offset, fmt.Sprintf(format, args...)}
}
