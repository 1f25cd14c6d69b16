package edit

import (
	"fmt"
	"math"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// body decodes a method. It only reads the reader, so that bodies can be decoded in parallel.
func (r *reader) body(row uint32) (*Body, error) {
	raw, err := r.f.Body(r.f.MethodDef(row).RVA)
	if err != nil {
		return nil, err
	}
	d := decoder{reader: r, at: make([]int32, len(raw.Code))}
	b := &Body{InitLocals: raw.InitLocals, maxStack: raw.MaxStack}
	if raw.Locals != 0 {
		types, found := r.locals[raw.Locals]
		if !found {
			return nil, fmt.Errorf("token %v is no signature of locals", raw.Locals)
		}
		for _, t := range types {
			b.AddLocal(t)
		}
	}
	count := int32(0)
	for offset := 0; offset < len(raw.Code); {
		in, err := opcode.Decode(raw.Code, offset)
		if err != nil {
			return nil, err
		}
		count++
		d.at[offset], offset = count, in.Next
	}
	d.code, b.Instructions = make([]Instruction, count), make([]*Instruction, count)
	for i, offset := 0, 0; offset < len(raw.Code); i++ {
		in, _ := opcode.Decode(raw.Code, offset)
		in = in.Canonical()
		d.code[i].Op, d.code[i].Operand = in.Op, d.operand(in, b)
		b.Instructions[i], offset = &d.code[i], in.Next
	}
	for _, c := range raw.Clauses {
		b.Handlers = append(b.Handlers, d.handler(c))
	}
	if r.symbols != nil && d.fault == nil {
		d.fault = d.attachSymbols(row, b)
	}
	return b, d.fault
}

type decoder struct {
	*reader
	code  []Instruction
	at    []int32 // by offset: one more than the index in code, or 0
	fault error
}

func (d *decoder) instruction(offset int) *Instruction {
	if offset < 0 || offset >= len(d.at) || d.at[offset] == 0 {
		d.fault = fmt.Errorf("a branch or handler names offset %#x, where no instruction starts", offset)
		return nil
	}
	return &d.code[d.at[offset]-1]
}

func (d *decoder) end(offset uint32) *Instruction {
	if int(offset) == len(d.at) {
		return nil
	}
	return d.instruction(int(offset))
}

func (d *decoder) handler(c metadata.Clause) *Handler {
	h := &Handler{
		Kind:     c.Kind,
		TryStart: d.instruction(int(c.TryOffset)), TryEnd: d.end(c.TryEnd()),
		Start: d.instruction(int(c.HandlerOffset)), End: d.end(c.HandlerEnd()),
	}
	switch c.Kind {
	case metadata.ClauseFilter:
		h.Filter = d.instruction(int(c.FilterOffset))
	case metadata.ClauseCatch:
		if h.Catches, _ = d.entity(c.Class).(Type); h.Catches == nil {
			d.fault = fmt.Errorf("a handler catches %v, which is no type", c.Class)
		}
	default:
	}
	return h
}

func (d *decoder) operand(in opcode.Instruction, b *Body) Operand {
	switch kind := in.Op.Info().Operand; kind {
	case opcode.OperandNone:
		return nil
	case opcode.OperandFloat32:
		return Float32(math.Float32frombits(uint32(in.Operand)))
	case opcode.OperandFloat64:
		return Float64(math.Float64frombits(uint64(in.Operand)))
	case opcode.OperandArg:
		return Arg(in.Operand)
	case opcode.OperandLocal:
		if int(in.Operand) < len(b.Locals) {
			return b.Locals[in.Operand]
		}
		d.fault = fmt.Errorf("offset %#x: there is no local %d", in.Offset, in.Operand)
		return nil
	case opcode.OperandBranch:
		return d.instruction(in.Target(0))
	case opcode.OperandSwitch:
		targets := make(Targets, in.NumTargets())
		for i := range targets {
			targets[i] = d.instruction(in.Target(i))
		}
		return targets
	default:
		if !kind.IsToken() {
			return Int(in.Operand)
		}
		operand := d.entity(metadata.Token(in.Token()))
		if !suits(kind, operand) {
			d.fault = fmt.Errorf("offset %#x: %v cannot take token %v", in.Offset, in.Op, metadata.Token(in.Token()))
		}
		return operand
	}
}

// suits reports whether an instruction with one kind of operand can take this one.
func suits(kind opcode.Operand, operand Operand) bool {
	switch operand.(type) {
	case nil:
		return kind == opcode.OperandNone
	case Int:
		return kind >= opcode.OperandInt8 && kind <= opcode.OperandInt64
	case Float32:
		return kind == opcode.OperandFloat32
	case Float64:
		return kind == opcode.OperandFloat64
	case String:
		return kind == opcode.OperandString
	case Arg:
		return kind == opcode.OperandArg
	case *Local:
		return kind == opcode.OperandLocal
	case *Instruction:
		return kind == opcode.OperandBranch
	case Targets:
		return kind == opcode.OperandSwitch
	case *MethodSig:
		return kind == opcode.OperandSignature
	case *TypeDef, *TypeRef, *TypeSpec:
		return kind == opcode.OperandType || kind == opcode.OperandToken
	case *MethodDef, *MethodRef, *MethodSpec:
		return kind == opcode.OperandMethod || kind == opcode.OperandToken
	case *FieldDef, *FieldRef:
		return kind == opcode.OperandField || kind == opcode.OperandToken
	}
	return false
}
