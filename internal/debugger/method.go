package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Method is a traced method, as people see it. It never changes, and its names and texts are safe to print.
type Method struct {
	Code         *types.Method
	Name         string
	Instructions []Instruction
	Variables    []Variable // the arguments, and then the locals
	Arguments    int
}

// Variable is an argument or a local.
type Variable struct {
	Name string
	Type *types.Type // nil if that does not load
}

// Instruction is an instruction with its prefixes.
type Instruction struct {
	Index, Offset int
	Op            opcode.Op // the long form
	Meaning       string
	Text          string
	Brief         string // without the name of its operand's assembly
	File          string // as the PDB has it: not safe to print
	Line          int    // zero if unknown
	StartsLine    bool
	// Stores is the index of the variable that the instruction sets, or NoVariable or AnyVariable.
	Stores int
}

// What an instruction can change, if not one variable.
const (
	NoVariable  = -1
	AnyVariable = -2
)

// Label returns IL_ and the offset.
func (in *Instruction) Label() string { return fmt.Sprintf("IL_%04x", in.Offset) }

// symbols is what names the parts of a module.
type symbols struct {
	names *disasm.Names
	pdb   *metadata.PDB // or nil
}

func (m *Monitor) symbolsOf(module *types.Module) *symbols {
	if s := m.symbols.Get(module.ID); s != nil {
		return s
	}
	s := &symbols{}
	if source, ok := m.rt.Lines(module).(interface{ Symbols() (*metadata.PDB, error) }); ok {
		if pdb, err := source.Symbols(); err == nil {
			s.pdb = pdb
		}
	}
	s.names = disasm.NewNames(module.File(), s.pdb)
	return m.symbols.Publish(module.ID, s)
}

// points returns the sequence points of a method, as far as they can be read.
func (s *symbols) points(method uint32) []metadata.SequencePoint {
	if s.pdb == nil {
		return nil
	}
	points, _ := s.pdb.AppendSequencePoints(nil, method)
	return points
}

func (m *Monitor) describe(entry *translate.Probe) *Method {
	code := entry.Method
	s := m.symbolsOf(code.Module)
	method := &Method{Code: code, Name: inspect.MethodName(code), Arguments: entry.Arguments}
	for i, name := range s.variableNames(code, entry.Arguments, len(entry.Variables)-entry.Arguments) {
		method.Variables = append(method.Variables, Variable{diag.Printable(name), entry.Variables[i]})
	}
	body, _, _ := code.ReadBody() // It has been compiled, so it reads and decodes.
	method.list(s, body.Code)
	method.findLines(s)
	return method
}

func (s *symbols) variableNames(m *types.Method, arguments, locals int) []string {
	names, file, receivers := make([]string, arguments), m.Module.File(), 0
	if !m.IsStatic() && arguments > 0 {
		names[0], receivers = "this", 1
	}
	for row := range file.Params(m.Token.Row()).All() {
		if param := file.Param(row); param.Sequence > 0 && int(param.Sequence)+receivers <= arguments {
			names[int(param.Sequence)+receivers-1] = param.Name
		}
	}
	for i := range names {
		names[i] = cmp.Or(names[i], fmt.Sprint("A_", i))
	}
	localNames := make([]string, locals)
	if s.pdb != nil {
		localNames = s.pdb.LocalNames(m.Token.Row(), locals)
	}
	for i, name := range localNames {
		names = append(names, cmp.Or(name, fmt.Sprint("V_", i)))
	}
	return names
}

func (m *Method) list(s *symbols, code []byte) {
	prefixes, start := "", 0
	for offset := 0; offset < len(code); {
		in, err := opcode.Decode(code, offset)
		if err != nil {
			return
		}
		offset = in.Next
		text := prefixes + m.instructionText(s, in)
		if in.Op.Info().Flow == opcode.FlowPrefix {
			prefixes = text + " "
			continue
		}
		brief, long := text, in.Canonical()
		if in.Op != opcode.Ldstr {
			brief = withoutAssemblies(text)
		}
		m.Instructions = append(m.Instructions, Instruction{
			Index: len(m.Instructions), Offset: start, Op: long.Op, Meaning: in.Op.Info().Meaning,
			Text: text, Brief: brief, Stores: m.stores(long),
		})
		prefixes, start = "", offset
	}
}

// instructionText names a variable as the trace does.
func (m *Method) instructionText(s *symbols, in opcode.Instruction) string {
	index := int(in.Operand)
	switch in.Op.Info().Operand {
	case opcode.OperandLocal, opcode.OperandShortLocal:
		index += m.Arguments
		fallthrough
	case opcode.OperandArg, opcode.OperandShortArg:
		if index < len(m.Variables) {
			return in.Op.String() + " " + m.Variables[index].Name
		}
	}
	return diag.Printable(s.names.Instruction(m.Code.Token.Row(), in))
}

// withoutAssemblies drops each [assembly] that stands before the name of a type.
func withoutAssemblies(text string) string {
	var brief strings.Builder
	for {
		before, after, found := strings.Cut(text, " [")
		_, rest, closed := strings.Cut(after, "]")
		if !found || !closed {
			return brief.String() + text
		}
		brief.WriteString(before + " ")
		text = rest
	}
}

func (m *Method) stores(in opcode.Instruction) int {
	switch name := in.Op.String(); {
	case in.Op == opcode.Starg:
		return int(in.Operand)
	case in.Op == opcode.Stloc:
		return m.Arguments + int(in.Operand)
	case in.Op.Info().Flow == opcode.FlowCall, strings.HasPrefix(name, "st"), strings.HasPrefix(name, "cp"), strings.HasPrefix(name, "init"):
		return AnyVariable
	}
	return NoVariable
}

func (m *Method) findLines(s *symbols) {
	points := s.points(m.Code.Token.Row())
	var current metadata.SequencePoint
	var file string
	for i := range m.Instructions {
		in := &m.Instructions[i]
		for ; len(points) > 0 && int(points[0].Offset) <= in.Offset; points = points[1:] {
			if point := points[0]; !point.IsHidden() {
				if point.Document != current.Document {
					file = s.pdb.DocumentName(point.Document)
				}
				current, in.StartsLine = point, true
			}
		}
		in.File, in.Line = file, int(current.StartLine)
	}
}

// Start returns the first instruction that has a line, or else the first.
func (m *Method) Start() *Instruction {
	return &m.Instructions[max(slices.IndexFunc(m.Instructions, func(in Instruction) bool { return in.Line != 0 }), 0)]
}

func (m *Method) instructionAt(offset uint32) *Instruction {
	i, _ := slices.BinarySearchFunc(m.Instructions, int(offset), func(in Instruction, offset int) int { return in.Offset - offset })
	return &m.Instructions[i]
}
