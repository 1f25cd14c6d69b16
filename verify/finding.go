package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/types"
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
	return fmt.Sprintf("%s: %s%s [%s]", f.Level, f.place(), f.Message, f.Code)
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
	return fmt.Sprintf("%s::%s IL_%04x: ", f.Type, f.Method, f.Offset)
}

// An explainer turns problems into findings, which keep nothing of the mapped files.
type explainer struct {
	assembly *input.Assembly
	module   *types.Module
	names    *disasm.Names

	decoded      metadata.Token // the method in instructions
	instructions []opcode.Instruction
}

func (e *explainer) explainAll(problems []check.Problem) []Finding {
	if len(problems) == 0 {
		return nil
	}
	pdb, err := e.assembly.Symbols()
	if err == nil {
		defer func() { _ = pdb.Close() }() // It was only read.
	}
	e.names = disasm.NewNames(e.assembly.File, pdb)
	uses := map[string]int{}
	for _, p := range problems {
		if p.Missing != "" {
			uses[p.Missing]++
		}
	}
	findings := make([]Finding, 0, len(problems))
	for _, p := range problems {
		if p.Missing != "" {
			if uses[p.Missing] == 0 {
				continue
			}
			p.Message += fmt.Sprintf(". Places left unchecked for want of it: %d", uses[p.Missing])
			uses[p.Missing] = 0
		}
		findings = append(findings, e.explain(p))
	}
	return findings
}

func (e *explainer) explain(p check.Problem) Finding {
	file := e.assembly.File
	f := Finding{
		Code: p.Code, Message: strings.Clone(p.Message), Token: p.Token, Offset: p.Offset, Stack: p.Stack, Found: p.Found, Expected: p.Expected,
		Level: [...]Level{check.Unverifiable: Unverifiable, check.Invalid: Invalid, check.Unresolved: Unresolved}[p.Level],
	}
	for _, path := range p.Paths {
		f.Paths = append(f.Paths, Path(path))
	}
	if owner := ownerOf(file, p.Token); owner != 0 {
		f.Type = strings.Clone(e.module.TypeName(owner, "/"))
	}
	switch p.Token.Table() {
	case metadata.TableField:
		f.Message = "field " + file.Field(p.Token.Row()).Name + ": " + f.Message
	case metadata.TableMethodDef:
		f.Method = strings.Clone(file.MethodDef(p.Token.Row()).Name)
		f.Source, f.Line, _ = e.assembly.Line(p.Token, uint32(max(p.Offset, 0)))
		f.Source = strings.Clone(f.Source)
		if p.Offset != NoOffset {
			f.Listing = e.listing(p.Token, p.Offset)
		}
	}
	return f
}

func (e *explainer) listing(method metadata.Token, offset int) []Instruction {
	const before, after = 3, 1
	if method != e.decoded {
		e.decode(method)
	}
	at, _ := slices.BinarySearchFunc(e.instructions, offset, func(in opcode.Instruction, offset int) int { return in.Offset - offset })
	end := at
	for end < len(e.instructions) && e.instructions[end].Op.Info().Flow == opcode.FlowPrefix && end-at < before {
		end++
	}
	var listing []Instruction
	for _, in := range e.instructions[max(at-before, 0):min(end+1+after, len(e.instructions))] {
		listing = append(listing, Instruction{in.Offset, strings.Clone(e.names.Instruction(method.Row(), in))})
	}
	return listing
}

// decode reads as much of a method as can be read.
func (e *explainer) decode(method metadata.Token) {
	file := e.assembly.File
	body, _ := file.Body(file.MethodDef(method.Row()).RVA)
	e.decoded, e.instructions = method, e.instructions[:0]
	for in, err := opcode.Decode(body.Code, 0); err == nil; in, err = opcode.Decode(body.Code, in.Next) {
		e.instructions = append(e.instructions, in)
	}
}
