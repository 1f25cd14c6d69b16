package edit

import (
	"fmt"
	"unicode/utf16"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A Body is the code of a method.
type Body struct {
	Instructions []*Instruction
	Locals       []*Local
	InitLocals   bool
	Handlers     []*Handler // inner ones first

	maxStack int // as read; the writer raises it as needed
}

// A Local is a local variable. Its Name is kept in the PDB.
type Local struct {
	Type *Sig
	Name string
}

// A Handler protects a range of instructions (ECMA-335 II.19). Each End is the first instruction
// past the range, or nil at the end of the body.
type Handler struct {
	Kind             metadata.ClauseKind
	TryStart, TryEnd *Instruction
	Filter           *Instruction // for metadata.ClauseFilter
	Start, End       *Instruction
	Catches          Type // for metadata.ClauseCatch
}

// An Instruction is an operation and its operand. A prefix is an instruction of its own.
//
// Decoding gives general forms only: ldarg with Arg(0) for ldarg.0, and br for br.s.
// The writer picks the shortest form.
type Instruction struct {
	Op      opcode.Op
	Operand Operand
	Line    *Line // the source that starts here, if any

	index int // in its body, while that is being written
}

// An Operand is nil or one of these, as the operation requires:
//
//	Int, Float32, Float64, String   a constant
//	Arg, *Local                     a variable
//	*Instruction, Targets           where a branch or switch goes
//	Type, Method, Field             a token
//	*MethodSig                      the call site of calli
type Operand interface{ isOperand() }

type (
	// An Int is an integer operand of any width.
	Int int64
	// A Float32 is the operand of ldc.r4.
	Float32 float32
	// A Float64 is the operand of ldc.r8.
	Float64 float64
	// A String is a literal, in UTF-16 that need not be well formed. [Text] makes one.
	String []uint16
	// An Arg is the number of an argument. In an instance method, 0 is the instance.
	Arg uint16
	// Targets are the cases of a switch.
	Targets []*Instruction
)

func (Int) isOperand()          {}
func (Float32) isOperand()      {}
func (Float64) isOperand()      {}
func (String) isOperand()       {}
func (Arg) isOperand()          {}
func (Targets) isOperand()      {}
func (*Local) isOperand()       {}
func (*Instruction) isOperand() {}
func (*MethodSig) isOperand()   {}
func (*TypeDef) isOperand()     {}
func (*TypeRef) isOperand()     {}
func (*TypeSpec) isOperand()    {}
func (*MethodDef) isOperand()   {}
func (*MethodRef) isOperand()   {}
func (*MethodSpec) isOperand()  {}
func (*FieldDef) isOperand()    {}
func (*FieldRef) isOperand()    {}
func (*ModuleRef) isOperand()   {}

// Text returns the literal for a Go string.
func Text(s string) String { return utf16.Encode([]rune(s)) }

// String returns the text, with U+FFFD for each unpaired surrogate.
func (s String) String() string { return string(utf16.Decode(s)) }

// Instr returns a new instruction. The operand is nil for an operation that takes none.
func Instr(op opcode.Op, operand Operand) *Instruction {
	return &Instruction{Op: op, Operand: operand}
}

// Body returns the method's code, or nil if it has none. It is decoded on the first call.
// A body that is never asked for is written as it was read.
func (m *MethodDef) Body() (*Body, error) {
	if m.source != nil {
		body, err := m.source.body(m.row)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", m, err)
		}
		m.SetBody(body)
	}
	return m.body, nil
}

// SetBody replaces the method's code. Nil leaves it with none.
func (m *MethodDef) SetBody(body *Body) { m.body, m.source = body, nil }

// AddLocal adds a local variable and returns it.
func (b *Body) AddLocal(t *Sig) *Local {
	local := &Local{Type: t}
	b.Locals = append(b.Locals, local)
	return local
}

// Prepend puts code at the start, where it runs once: no branch or handler comes to include it.
func (b *Body) Prepend(code ...*Instruction) {
	b.Instructions = append(code[:len(code):len(code)], b.Instructions...)
}

// Rewrite offers each instruction to replace. A nil result keeps it. Any other takes its place,
// and may include it or be empty. Branches, handlers and the source line that were at the
// instruction move to the start of its replacement; new branches stay as they were given.
func (b *Body) Rewrite(replace func(*Instruction) []*Instruction) {
	old := b.Instructions
	code := make([]*Instruction, 0, len(old))
	moved := map[*Instruction]int{}
	for _, in := range old {
		with := replace(in)
		if with == nil {
			code = append(code, in)
			continue
		}
		moved[in] = len(code)
		code = append(code, with...)
		if len(with) > 0 && with[0] != in && with[0].Line == nil {
			with[0].Line, in.Line = in.Line, nil
		}
	}
	if b.Instructions = code; len(moved) == 0 {
		return
	}
	follow := func(target **Instruction) {
		if at, found := moved[*target]; found && at < len(code) {
			*target = code[at]
		} else if found {
			*target = nil
		}
	}
	for _, in := range old {
		switch operand := in.Operand.(type) {
		case *Instruction:
			follow(&operand)
			in.Operand = operand
		case Targets:
			for i := range operand {
				follow(&operand[i])
			}
		}
	}
	for _, h := range b.Handlers {
		for _, bound := range [...]**Instruction{&h.TryStart, &h.TryEnd, &h.Filter, &h.Start, &h.End} {
			follow(bound)
		}
	}
}

// StackEffect returns how many values the instruction takes and leaves, as part of method.
// It does not count those that leave and endfinally discard.
func (in *Instruction) StackEffect(method *MethodDef) (pop, push int) {
	info := in.Op.Info()
	pop, push = int(info.Pop), int(info.Push)
	if in.Op == opcode.Ret {
		return method.Sig.results(), 0
	} else if pop != opcode.Variable && push != opcode.Variable {
		return pop, push
	}
	sig, _ := in.Operand.(*MethodSig)
	if callee, ok := in.Operand.(Method); ok {
		sig = callee.Signature()
	}
	if sig == nil {
		return 0, 0
	}
	pop = len(sig.Params) + len(sig.VarArgs)
	if in.Op == opcode.Newobj {
		return pop, 1
	}
	if sig.CallConv.HasThis() && !sig.CallConv.ExplicitThis() {
		pop++
	}
	if in.Op == opcode.Calli {
		pop++
	}
	return pop, sig.results()
}

func (s *MethodSig) results() int {
	if s.Return.Unmodified().Kind == metadata.ElemVoid {
		return 0
	}
	return 1
}
