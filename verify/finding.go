package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
	"github.com/cil/cil/verify/internal/check"
)

// Level is how bad a finding is.
type Level string

// The levels.
const (
	// Invalid code breaks a rule of correct CIL: no runtime need run it.
	Invalid Level = "invalid"
	// Unverifiable code can run, but is not known to be type safe.
	Unverifiable Level = "unverifiable"
	// Unresolved code uses an assembly, type or member that was not found, so it was not checked.
	Unresolved Level = "unresolved"
)

// NoOffset is the offset of what is not at an instruction.
const NoOffset = check.NoOffset

// Finding is one broken rule.
type Finding struct {
	Code    string // stable; ILVerify's, where it has one
	Level   Level
	Message string

	Token  metadata.Token // of the method or type; for damaged metadata, of the row
	Type   string         // as in Namespace.Outer/Inner; empty if it concerns the whole file
	Method string         // empty if it concerns the type
	Offset int            // or NoOffset
	Source string         // the .il file, or the PDB's document; empty if unknown
	Line   int

	Found, Expected string        // types, if it is about a value
	Stack           []string      // before the instruction, bottom first
	Paths           []Path        // the two that disagree, at a join
	Listing         []Instruction // the instruction and its neighbours

	owner   uint32 // the TypeDef row
	missing string // the assembly that was not found
}

// Path is one way of reaching a join.
type Path struct {
	From  int      `json:"from"` // the offset of its last instruction, or NoOffset at the start of a method or handler
	Stack []string `json:"stack"`
}

// Instruction is one line of a listing.
type Instruction struct {
	Offset int    `json:"offset"`
	Text   string `json:"text"`
}

// String gives the finding on one line.
func (f Finding) String() string {
	return string(f.Level) + ": " + f.place() + f.Message + " [" + f.Code + "]"
}

func (f Finding) place() string {
	switch {
	case f.Type == "":
		return ""
	case f.Method == "":
		return f.Type + ": "
	case f.Offset == NoOffset:
		return f.Type + "::" + f.Method + ": "
	}
	return f.Type + "::" + f.Method + " " + label(f.Offset) + ": "
}

// nameMissingOnce keeps the first finding about each missing assembly.
func nameMissingOnce(findings []Finding) []Finding {
	uses := map[string]int{}
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		uses[f.missing]++
		return f.missing != "" && uses[f.missing] > 1
	})
	for i := range findings {
		if f := &findings[i]; f.missing != "" {
			f.Message += fmt.Sprintf(". That leaves %s unchecked.", count(uses[f.missing], "place"))
		}
	}
	return findings
}

// explain turns a problem into a finding, which keeps nothing of the mapped files.
func (w *worker) explain(p check.Problem) Finding {
	file, names := w.assembly.File, w.names()
	f := Finding{
		Code: p.Code, Message: strings.Clone(p.Message), Token: p.Token, Offset: p.Offset, Stack: p.Stack, Found: p.Found, Expected: p.Expected,
		Level: [...]Level{check.Unverifiable: Unverifiable, check.Invalid: Invalid, check.Unresolved: Unresolved}[p.Level],
	}
	for _, path := range p.Paths {
		f.Paths = append(f.Paths, Path(path))
	}
	f.owner, f.missing = ownerOf(file, p.Token), strings.Clone(p.Missing)
	if f.owner != 0 {
		f.Type = strings.Clone(w.module.TypeName(f.owner, "/"))
	}
	switch p.Token.Table() {
	case metadata.TableField:
		f.Message = "field " + file.Field(p.Token.Row()).Name + ": " + f.Message
	case metadata.TableMethodDef:
		f.Method = strings.Clone(file.MethodDef(p.Token.Row()).Name)
		f.Source, f.Line, _ = w.assembly.Line(p.Token, uint32(max(p.Offset, 0)))
		f.Source = strings.Clone(f.Source)
		if p.Offset != NoOffset {
			f.Listing = w.listing(names, p.Token, p.Offset)
		}
	}
	return f
}

func (w *worker) listing(names *disasm.Names, method metadata.Token, offset int) []Instruction {
	const before, after = 3, 1
	if method != w.decoded {
		w.decode(method)
	}
	at, _ := slices.BinarySearchFunc(w.instructions, offset, func(in opcode.Instruction, offset int) int { return in.Offset - offset })
	end := at
	for end < len(w.instructions) && w.instructions[end].Op.Info().Flow == opcode.FlowPrefix && end-at < before {
		end++
	}
	first, limit := max(at-before, 0), min(end+1+after, len(w.instructions))
	for i := first; i < limit; i++ {
		if in := w.instructions[i]; w.lines[i].Text == "" {
			w.lines[i] = Instruction{in.Offset, strings.Clone(names.Instruction(method.Row(), in))}
		}
	}
	return slices.Clone(w.lines[first:limit])
}

// decode reads as much of a method as can be read.
func (w *worker) decode(method metadata.Token) {
	file := w.assembly.File
	body, _ := file.Body(file.MethodDef(method.Row()).RVA)
	w.decoded, w.instructions = method, w.instructions[:0]
	for in, err := opcode.Decode(body.Code, 0); err == nil; in, err = opcode.Decode(body.Code, in.Next) {
		w.instructions = append(w.instructions, in)
	}
	w.lines = append(w.lines[:0], make([]Instruction, len(w.instructions))...)
}
