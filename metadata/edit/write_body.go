package edit

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

func (w *writer) body(m *MethodDef) metadata.Address {
	switch {
	case w.err != nil:
	case m.source != nil:
		return w.copyBody(m.source, m.row)
	case m.body != nil:
		return w.encodeBody(m)
	case w.symbols != nil:
		w.symbols.AddSequencePoints(0, nil)
	}
	return 0
}

// copyBody writes a body that was never decoded, changing only its tokens.
func (w *writer) copyBody(r *reader, row uint32) metadata.Address {
	body, err := r.f.Body(r.f.MethodDef(row).RVA)
	if err != nil {
		w.failf("%w", err)
		return 0
	}
	renumber := func(old metadata.Token) metadata.Token {
		operand := r.entity(old)
		if operand == nil {
			w.failf("token %v refers to nothing", old)
		}
		return w.token(operand)
	}
	body.Code = slices.Clone(body.Code)
	for offset := 0; offset < len(body.Code); {
		in, err := opcode.Decode(body.Code, offset)
		if err != nil {
			w.failf("%w", err)
			return 0
		}
		if offset = in.Next; in.Op.Info().Operand.IsToken() {
			binary.LittleEndian.PutUint32(body.Code[offset-4:], uint32(renumber(metadata.Token(in.Token()))))
		}
	}
	for i := range body.Clauses {
		if c := &body.Clauses[i]; c.Kind == metadata.ClauseCatch {
			c.Class = renumber(c.Class)
		}
	}
	types, found := r.locals[body.Locals]
	if found {
		body.Locals = w.localsToken(types)
	} else if body.Locals != 0 {
		w.failf("token %v is no signature of locals", body.Locals)
	}
	if w.symbols != nil {
		lines, names, err := r.symbols.method(row, len(types))
		if err != nil {
			w.failf("%w", err)
		}
		w.symbols.addMethod(&body, lines, names)
	}
	return w.AddBody(body)
}

func (w *writer) localsToken(types []*Sig) metadata.Token {
	return w.Intern(metadata.TableStandAloneSig, w.listSig(metadata.CallLocals, types))
}

// An encoder lays out one body.
type encoder struct {
	*writer
	code    []*Instruction
	ops     []opcode.Op
	values  []int64  // of each operand; for a branch, the index of its target
	offsets []uint32 // of each instruction, and of the end
}

func (w *writer) encodeBody(m *MethodDef) metadata.Address {
	b := m.body
	out := metadata.Body{InitLocals: b.InitLocals}
	clear(w.locals)
	types, names := make([]*Sig, len(b.Locals)), make([]string, len(b.Locals))
	for i, local := range b.Locals {
		w.locals[local], types[i], names[i] = i, local.Type, local.Name
	}
	if len(types) > math.MaxUint16 {
		w.failf("%d locals are too many", len(types))
	} else if len(types) > 0 {
		out.Locals = w.localsToken(types)
	}
	n := len(b.Instructions)
	e := encoder{w, b.Instructions, make([]opcode.Op, n), make([]int64, n), make([]uint32, n+1)}
	if e.chooseForms(); w.err != nil {
		return 0
	}
	e.layOut()
	out.Code = e.emit()
	for _, h := range b.Handlers {
		out.Clauses = append(out.Clauses, e.clause(h))
	}
	out.MaxStack = max(b.maxStack, e.stackDepth(m, &out))
	if b.maxStack == 0 && out.FitsTinyHeader() {
		const tinyMaxStack = 8
		out.MaxStack = max(out.MaxStack, tinyMaxStack)
	}
	if w.symbols != nil {
		var lines []lineAt
		for i, in := range e.code {
			if in.Line != nil {
				lines = append(lines, lineAt{e.offsets[i], in.Line})
			}
		}
		w.symbols.addMethod(&out, lines, names)
	}
	return w.AddBody(out)
}

func (e *encoder) indexOf(target *Instruction) int {
	if target == nil || target.index >= len(e.code) || e.code[target.index] != target {
		e.failf("a branch or handler names an instruction that is not in the body")
		return 0
	}
	return target.index
}

// chooseForms gives each instruction its shortest form, assuming that every branch is near.
func (e *encoder) chooseForms() {
	for i, in := range e.code {
		in.index = i
	}
	for i, in := range e.code {
		info := in.Op.Info()
		if in.Operand == nil && info.Operand == opcode.OperandNone && in.Op.Valid() {
			e.ops[i] = in.Op
			continue
		}
		op := in.Op.Long()
		if !op.Valid() || info.Operand == opcode.OperandNone || !suits(op.Info().Operand, in.Operand) {
			e.failf("instruction %d: %v cannot take an operand of type %T", i, in.Op, in.Operand)
			return
		}
		e.values[i] = e.value(op, in.Operand)
		if op.Info().Operand == opcode.OperandBranch {
			e.ops[i] = op.Shortest(0)
		} else {
			e.ops[i] = op.Shortest(e.values[i])
		}
	}
}

func (e *encoder) value(op opcode.Op, operand Operand) int64 {
	switch o := operand.(type) {
	case Int:
		bits := 8 * op.Info().Operand.Size()
		if high := o >> (bits - 1); high < -1 || high > 1 {
			e.failf("%d does not fit %v", o, op)
		}
		return int64(o) << (64 - bits) >> (64 - bits)
	case Float32:
		return int64(math.Float32bits(float32(o)))
	case Float64:
		return int64(math.Float64bits(float64(o)))
	case Arg:
		return int64(o)
	case *Local:
		index, found := e.locals[o]
		if !found {
			e.failf("%v names a local that is not in the body", op)
		}
		return int64(index)
	case *Instruction:
		return int64(e.indexOf(o))
	case Targets:
		return int64(len(o))
	}
	return int64(e.token(operand))
}

// layOut widens the branches that do not reach, until all do.
func (e *encoder) layOut() {
	const maxRounds = 16 // only contrived code needs more, and gets long forms throughout
	for round, widened := 0, true; widened; round++ {
		for i, op := range e.ops {
			size := op.Size() + op.Info().Operand.Size()
			if op == opcode.Switch {
				size += 4 * int(e.values[i])
			}
			e.offsets[i+1] = e.offsets[i] + uint32(size)
		}
		widened = false
		for i, op := range e.ops {
			if op.Info().Operand != opcode.OperandShortBranch {
				continue
			}
			if distance := e.distance(i, int(e.values[i])); distance != int64(int8(distance)) || round == maxRounds {
				e.ops[i], widened = op.Long(), true
			}
		}
	}
}

func (e *encoder) distance(from, to int) int64 {
	return int64(e.offsets[to]) - int64(e.offsets[from+1])
}

func (e *encoder) emit() []byte {
	code := make([]byte, 0, e.offsets[len(e.ops)]+8)
	for i, op := range e.ops {
		operand, value := op.Info().Operand, e.values[i]
		if operand.IsBranch() {
			value = e.distance(i, int(value))
		}
		code = op.Append(code)
		code = binary.LittleEndian.AppendUint64(code, uint64(value))[:len(code)+operand.Size()]
		if op == opcode.Switch {
			targets, _ := e.code[i].Operand.(Targets)
			for _, target := range targets {
				code = binary.LittleEndian.AppendUint32(code, uint32(e.distance(i, e.indexOf(target))))
			}
		}
	}
	return code
}

func (e *encoder) clause(h *Handler) metadata.Clause {
	span := func(first, limit *Instruction) (offset, length uint32) {
		offset, end := e.offsets[e.indexOf(first)], e.offsets[len(e.code)]
		if limit != nil {
			end = e.offsets[e.indexOf(limit)]
		}
		if end < offset {
			e.failf("a protected block or its handler ends before it starts")
		}
		return offset, end - offset
	}
	c := metadata.Clause{Kind: h.Kind, Class: e.token(h.Catches)}
	c.TryOffset, c.TryLength = span(h.TryStart, h.TryEnd)
	c.HandlerOffset, c.HandlerLength = span(h.Start, h.End)
	if h.Kind == metadata.ClauseFilter {
		c.FilterOffset = e.offsets[e.indexOf(h.Filter)]
	}
	return c
}

// stackDepth returns the greatest depth of the stack. Judging the code is the verifier's job.
func (e *encoder) stackDepth(m *MethodDef, body *metadata.Body) int {
	if err := e.graph.Build(body.Code, body.Clauses); err != nil {
		e.failf("%w", err)
	}
	if e.err != nil {
		return 0
	}
	depth, _ := e.graph.Depths(func(in *flow.Instr) (pop, push int, ok bool) {
		i, _ := slices.BinarySearch(e.offsets, in.OpOffset)
		pop, push = e.code[i].StackEffect(m)
		return pop, push, true
	})
	return depth
}
