package il

import (
	"encoding/binary"
	"math"
	"unicode/utf16"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Builder writes a stub. Its zero value is ready.
type Builder struct {
	body     Body
	operands operands
	labels   []int // offsets
	branches []branch
}

// Local is a variable of a stub.
type Local int

// Label is a place in a stub.
type Label int

// branch is a displacement to fill in once its label is marked.
type branch struct {
	at, from int
	label    Label
}

// Op emits instructions and prefixes that have no operand.
func (b *Builder) Op(ops ...opcode.Op) {
	for _, op := range ops {
		b.body.Code = op.Append(b.body.Code)
	}
}

// emit writes the shortest form of an instruction.
func (b *Builder) emit(op opcode.Op, value int64) {
	op = op.Shortest(value)
	b.Op(op)
	end := len(b.body.Code) + op.Info().Operand.Size()
	b.body.Code = binary.LittleEndian.AppendUint64(b.body.Code, uint64(value))[:end]
}

func (b *Builder) token(op opcode.Op, o operand) { b.emit(op, int64(b.operands.add(o))) }

// Type emits an instruction that names a type.
func (b *Builder) Type(op opcode.Op, t *types.Type) { b.token(op, operand{member: t}) }

// Method emits an instruction that names a method.
func (b *Builder) Method(op opcode.Op, m *types.Method) { b.token(op, operand{member: m}) }

// Field emits an instruction that names a field.
func (b *Builder) Field(op opcode.Op, f *types.Field) { b.token(op, operand{member: f}) }

// Calli calls a function pointer, managed or not as sig says.
func (b *Builder) Calli(sig *types.Signature) { b.token(opcode.Calli, operand{signature: sig}) }

// Int pushes an int32.
func (b *Builder) Int(n int32) { b.emit(opcode.LdcI4, int64(n)) }

// Long pushes an int64.
func (b *Builder) Long(n int64) { b.emit(opcode.LdcI8, n) }

// Pointer pushes a native int.
func (b *Builder) Pointer(p uintptr) {
	b.Long(int64(p))
	b.Op(opcode.ConvI)
}

// Double pushes a float64.
func (b *Builder) Double(x float64) { b.emit(opcode.LdcR8, int64(math.Float64bits(x))) }

// String pushes a literal.
func (b *Builder) String(s string) { b.token(opcode.Ldstr, operand{text: UTF16(s)}) }

// UTF16 encodes s as a literal is stored: in little-endian UTF-16.
func UTF16(s string) string {
	text := make([]byte, 0, 2*len(s))
	for _, unit := range utf16.Encode([]rune(s)) {
		text = binary.LittleEndian.AppendUint16(text, unit)
	}
	return string(text)
}

// Arg pushes an argument; the receiver is the first.
func (b *Builder) Arg(i int) { b.emit(opcode.Ldarg, int64(i)) }

// Args pushes the arguments from one index up to, and not including, another.
func (b *Builder) Args(from, to int) {
	for i := from; i < to; i++ {
		b.Arg(i)
	}
}

// ArgAddress pushes the address of an argument.
func (b *Builder) ArgAddress(i int) { b.emit(opcode.Ldarga, int64(i)) }

// NewLocal adds a variable, which starts as zero.
func (b *Builder) NewLocal(t *types.Type) Local {
	b.body.Locals = append(b.body.Locals, types.Local{Type: t})
	return Local(len(b.body.Locals) - 1)
}

// NewPinned adds a variable that keeps what it refers to from moving.
func (b *Builder) NewPinned(t *types.Type) Local {
	l := b.NewLocal(t)
	b.body.Locals[l].Pinned = true
	return l
}

// Load pushes a variable.
func (b *Builder) Load(l Local) { b.emit(opcode.Ldloc, int64(l)) }

// Store pops into a variable.
func (b *Builder) Store(l Local) { b.emit(opcode.Stloc, int64(l)) }

// Address pushes the address of a variable.
func (b *Builder) Address(l Local) { b.emit(opcode.Ldloca, int64(l)) }

// NewLabel makes a label, which must be marked before Body is called.
func (b *Builder) NewLabel() Label {
	b.labels = append(b.labels, -1)
	return Label(len(b.labels) - 1)
}

// Mark puts a label at the next instruction.
func (b *Builder) Mark(l Label) { b.labels[l] = len(b.body.Code) }

// Branch emits a branch or a leave.
func (b *Builder) Branch(op opcode.Op, l Label) {
	b.Op(op.Long())
	b.displacement(l, len(b.body.Code)+4)
}

// Switch emits a switch.
func (b *Builder) Switch(cases ...Label) {
	b.emit(opcode.Switch, int64(len(cases)))
	end := len(b.body.Code) + 4*len(cases)
	for _, l := range cases {
		b.displacement(l, end)
	}
}

func (b *Builder) displacement(l Label, from int) {
	b.branches = append(b.branches, branch{at: len(b.body.Code), from: from, label: l})
	b.body.Code = append(b.body.Code, 0, 0, 0, 0)
}

// TryFinally emits a protected block and its finally, closing each.
func (b *Builder) TryFinally(try, finally func()) {
	b.protect(metadata.Clause{Kind: metadata.ClauseFinally}, try, finally)
}

// TryCatch emits a protected block and its handler, which starts with the exception on the stack.
func (b *Builder) TryCatch(try func(), class *types.Type, catch func()) {
	b.protect(metadata.Clause{Kind: metadata.ClauseCatch, Class: b.operands.add(operand{member: class})}, try, catch)
}

func (b *Builder) protect(clause metadata.Clause, try, handler func()) {
	done := b.NewLabel()
	clause.TryOffset = uint32(len(b.body.Code))
	try()
	b.Branch(opcode.Leave, done)
	clause.HandlerOffset = uint32(len(b.body.Code))
	handler()
	if clause.Kind == metadata.ClauseCatch {
		b.Branch(opcode.Leave, done)
	} else {
		b.Op(opcode.Endfinally)
	}
	clause.TryLength = clause.HandlerOffset - clause.TryOffset
	clause.HandlerLength = uint32(len(b.body.Code)) - clause.HandlerOffset
	b.body.Clauses = append(b.body.Clauses, clause)
	b.Mark(done)
}

func (b *Builder) primitive(p Primitive) {
	b.emit(opcode.Call, int64(primitiveTable.Token(uint32(len(b.body.primitives)))))
	b.body.primitives = append(b.body.primitives, p)
}

// Import pushes the address of the C function that a P/Invoke names.
func (b *Builder) Import(m *types.Method) { b.primitive(Primitive{Kind: Import, Method: m}) }

// Host calls one of the runtime's numbered helpers.
func (b *Builder) Host(number int, sig *types.Signature) {
	b.primitive(Primitive{Kind: Host, Number: number, Signature: sig})
}

// Native calls the Go function of m, even if m also has CIL.
func (b *Builder) Native(m *types.Method) { b.primitive(Primitive{Kind: Native, Method: m}) }

// Thread pushes the address of the abi.Thread.
func (b *Builder) Thread() { b.primitive(Primitive{Kind: Thread}) }

// TypeHandle pushes the handle of t, a native int.
func (b *Builder) TypeHandle(t *types.Type) { b.primitive(Primitive{Kind: TypeHandle, Type: t}) }

// MethodHandle pushes the handle of m, a native int.
func (b *Builder) MethodHandle(m *types.Method) {
	b.primitive(Primitive{Kind: MethodHandle, Method: m})
}

// Allocate pushes a zeroed object, or box, without running a constructor.
func (b *Builder) Allocate(t *types.Type) { b.primitive(Primitive{Kind: Allocate, Type: t}) }

// InitType runs the initialiser of t unless it has run.
func (b *Builder) InitType(t *types.Type) { b.primitive(Primitive{Kind: InitType, Type: t}) }

// BriefCalli calls a C function that neither blocks nor calls back, so the collector can wait for it.
func (b *Builder) BriefCalli(sig *types.Signature) {
	b.primitive(Primitive{Kind: BriefCalli, Signature: sig})
}

// Body ends the stub.
func (b *Builder) Body() *Body {
	for _, br := range b.branches {
		binary.LittleEndian.PutUint32(b.body.Code[br.at:], uint32(b.labels[br.label]-br.from))
	}
	body := b.body
	body.InitLocals, body.Tokens = true, b.operands
	return &body
}
