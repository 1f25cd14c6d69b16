package ir

// Type is what a value's bits mean to a back end and to the collector.
type Type uint8

// The types. A native int is an I64. Ref, Ptr and I64 may be mixed in
// arithmetic, comparisons and addresses; a value's own type says only whether
// the collector must see it.
const (
	Void Type = iota
	I32       // always held zero-extended to 64 bits
	I64
	Ref // an object, or null
	Ptr // a managed pointer: into an object, a frame, or anywhere else
	F32
	F64
	V128
	V256
)

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IsInteger reports whether t lives in a general register.
func (t Type) IsInteger() bool { return t >= I32 && t <= Ptr }

// IsTraced reports whether the collector must see a value of type t.
func (t Type) IsTraced() bool { return t == Ref || t == Ptr }

// Size returns the width in bytes.
func (t Type) Size() int { return int([...]uint8{0, 4, 8, 8, 8, 4, 8, 16, 32}[t]) }

// Value is an operation and its result. Op says which other fields count.
type Value struct {
	ID    int32
	Pos   Pos
	Op    Op
	Type  Type
	Cond  Cond
	Flags Flags
	Width uint8 // bytes accessed in memory, or extended from
	Scale uint8 // multiplies the index of an address: 1, 2, 4 or 8
	Alias Alias
	Aux   int64
	Args  []*Value
	Block *Block // nil for a floating value
	Sym   *Symbol
	Extra *Extra

	argStore [3]*Value
}

// Extra holds what few operations need.
type Extra struct {
	Results []Type  // of a call
	Layout  *Layout // of OpCopyMem and OpZeroMem
	// StackArgs counts the last arguments of OpCallC, which go on the stack
	// even if registers are free: the words of structs passed in memory.
	StackArgs int
}

// Layout is the shape of a struct.
type Layout struct {
	Size, Align int32
	Refs        []int32 // the offsets of references, ascending
	HasRefs     bool    // it has references or managed pointers
	// Pieces covers, ascending and without overlap, every byte that a copy must
	// keep. It is nil for a struct of many fields.
	Pieces []Piece
}

// Piece is a scalar part of a struct.
type Piece struct {
	Offset int32
	Width  uint8
	Type   Type
}

// Flags qualify an operation.
type Flags uint8

// The flags.
const (
	MayFault Flags = 1 << iota // an access whose base may be null, or a division that may fail
	Signed                     // a narrow load or atomic result extends its sign
	Volatile                   // an access that is neither moved, merged nor dropped
	Barrier                    // a write of references that must mark cards
	Tail                       // a call that replaces this frame; OpUnreachable follows it
	NonNull                    // the result is never null
	NoReturn                   // a call that always throws; OpUnreachable follows it
)

// Alias says what memory an access can touch.
type Alias uint8

// The alias classes. AnyMemory overlaps every class but Immutable; the others
// do not overlap each other.
const (
	AnyMemory     Alias = iota // through a pointer
	FieldMemory                // the base is an object, so different offsets do not overlap
	ElementMemory              // the base is an array
	StaticMemory               // the base is a symbol
	Immutable                  // the same whenever it is read: a method table, a length
)

// Cond is a comparison. On floats the conditions named for unsigned integers,
// and NE, are those that hold for unordered operands, as in CIL.
type Cond uint8

// The conditions, each beside its negation on integers.
const (
	EQ Cond = iota
	NE
	LT
	GE
	GT
	LE
	ULT
	UGE
	UGT
	ULE
)

// Negate returns the condition that holds when c does not, on operands of type t.
func (c Cond) Negate(t Type) Cond {
	if t.IsFloat() {
		return [...]Cond{NE, EQ, UGE, ULT, ULE, UGT, GE, LT, LE, GT}[c]
	}
	return c ^ 1
}

// Swap returns the condition for exchanged operands.
func (c Cond) Swap() Cond { return [...]Cond{EQ, NE, GT, LE, LT, GE, UGT, ULE, ULT, UGE}[c] }

// NewValue makes a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	v := f.store.values.next()
	*v = Value{ID: f.numValues, Op: op, Type: t}
	f.numValues++
	f.SetArgs(v, args...)
	return v
}

// SetArgs gives v a copy of args.
func (f *Func) SetArgs(v *Value, args ...*Value) {
	if len(args) <= len(v.argStore) {
		v.Args = v.argStore[:len(args)]
	} else {
		v.Args = f.store.arguments(len(args))
	}
	copy(v.Args, args)
}

type constantKey struct {
	bits int64
	t    Type
}

// Const returns the constant of type t with the given bits. Equal constants are one value.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == I32 {
		bits = int64(int32(bits))
	}
	key := constantKey{bits, t}
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(OpConst, t)
		v.Aux = bits
		f.constants[key] = v
	}
	return v
}

// Float returns the constant x, rounded to type t.
func (f *Func) Float(t Type, x float64) *Value {
	return f.Const(t, int64(fromFloat(t, x)))
}

// Address returns the address that sym stands for.
func (f *Func) Address(sym *Symbol) *Value {
	v := f.NewValue(OpSymbol, I64)
	if sym.Kind.isObject() {
		v.Type = Ref
	}
	v.Sym, v.Flags = sym, NonNull
	return v
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Is reports whether v is the integer constant n.
func (v *Value) Is(n int64) bool { return v.Op == OpConst && v.Aux == n && v.Type.IsInteger() }

// Float returns the value of a floating-point constant.
func (v *Value) Float() float64 { return toFloat(v.Type, uint64(v.Aux)) }

// Has reports whether any of flags is set.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags != 0 }

// Index returns the index of an OpLoad, OpStore or OpAddr, or nil.
func (v *Value) Index() *Value {
	if v.Scale == 0 {
		return nil
	}
	return v.Args[1]
}

// Stored returns the value that an OpStore writes.
func (v *Value) Stored() *Value { return v.Args[len(v.Args)-1] }
