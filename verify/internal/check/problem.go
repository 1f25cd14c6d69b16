// Package check holds the verifier's rules: for metadata (ECMA-335 II.22), for
// types, and for method bodies (Partition III).
package check

import (
	"errors"
	"fmt"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Level is how bad a problem is.
type Level uint8

// The levels. The zero Level means that nothing is wrong.
const (
	fine Level = iota
	Unverifiable
	Invalid
	Unresolved // something referred to is missing, so the check could not be made
)

// NoOffset is the offset of a problem that is not at an instruction.
const NoOffset = -1

// Problem is one broken rule.
type Problem struct {
	Code            string
	Level           Level
	Token           metadata.Token
	Offset          int
	Message         string
	Found, Expected string
	Stack           []string // before the instruction, bottom first
	Paths           []Path   // the two that disagree at a join
	Missing         string   // the assembly that could not be found

	block, visit int32
}

// Path is one way of reaching a join.
type Path struct {
	From  int // the offset of its last instruction, or NoOffset at the start of a method or handler
	Stack []string
}

func problemWith(token metadata.Token, level Level, code, format string, args ...any) Problem {
	return Problem{Code: code, Level: level, Token: token, Offset: NoOffset, Message: fmt.Sprintf(format, args...)}
}

// loadProblem describes a failure to load something. The code serves if nothing is missing.
func loadProblem(token metadata.Token, code string, err error) Problem {
	p := problemWith(token, Invalid, code, "%v", err)
	failure, ok := errors.AsType[*types.Error](err)
	switch {
	case !ok:
	case failure.Kind == types.FileNotFound, failure.Kind == types.BadImage && failure.Err != nil:
		p.Code, p.Level, p.Missing = "FileLoadErrorGeneric", Unresolved, failure.Name
	case failure.Kind == types.MissingMethod:
		p.Code, p.Level = "MissingMethod", Unresolved
	case failure.Kind == types.MissingField:
		p.Code, p.Level = "MissingField", Unresolved
	case failure.Absent:
		p.Code, p.Level = "ClassLoadGeneral", Unresolved
	case failure.Kind == types.BadImage:
		p.Code = "BadMetadata"
	}
	return p
}
