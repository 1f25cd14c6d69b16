package ir

// Builder appends to a block, folding constants and trivial algebra as it goes.
// So a method may return a floating value, or one of its operands.
type Builder struct {
	*Func
	Block *Block
	Pos   Pos
}

// Place is an address, with what is known about the memory there.
type Place struct {
	Base   *Value
	Index  *Value // or nil
	Scale  uint8
	Alias  Alias
	Flags  Flags // MayFault, Volatile
	Offset int32
}

// At returns the place offset bytes further on.
func (p Place) At(offset int32) Place {
	p.Offset += offset
	return p
}

// Place returns the start of a slot.
func (s *Slot) Place() Place { return Place{Base: s.Addr} }

// Place returns the address of an OpLoad, OpStore or OpAddr.
func (v *Value) Place() Place {
	return Place{Base: v.Args[0], Index: v.Index(), Scale: v.Scale, Alias: v.Alias, Flags: v.Flags & (MayFault | Volatile), Offset: int32(v.Aux)}
}

// Emit appends an operation as it is, for the caller to fill in.
func (b *Builder) Emit(op Op, t Type, args ...*Value) *Value {
	return b.add(b.NewValue(op, t, args...))
}

func (b *Builder) add(v *Value) *Value {
	v.Block, v.Pos = b.Block, b.Pos
	b.Block.Values = append(b.Block.Values, v)
	return v
}

// Append adds a filled-in value from NewValue, or returns what it folds to.
func (b *Builder) Append(v *Value) *Value {
	if folded := b.Fold(v); folded != v {
		return folded
	}
	return b.add(v)
}

// Op appends arithmetic or a conversion that needs nothing but its operands.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value {
	v := b.NewValue(op, t, args...)
	if op >= OpDiv && op <= OpURem && t.IsInteger() {
		v.Flags = MayFault
	}
	return b.Append(v)
}

// Extend widens the low width bytes of x to type t.
func (b *Builder) Extend(t Type, x *Value, width uint8, signed bool) *Value {
	v := b.NewValue(OpZeroExtend, t, x)
	if signed {
		v.Op = OpSignExtend
	}
	v.Width = width
	return b.Append(v)
}

// Compare gives 1 if the condition holds, else 0.
func (b *Builder) Compare(cond Cond, x, y *Value) *Value {
	v := b.NewValue(OpCompare, I32, x, y)
	v.Cond = cond
	return b.Append(v)
}

// Select gives then if the condition holds, else otherwise.
func (b *Builder) Select(cond Cond, x, y, then, otherwise *Value) *Value {
	v := b.NewValue(OpSelect, then.Type, x, y, then, otherwise)
	v.Cond = cond
	return b.Append(v)
}

// Check raises trap unless the condition holds.
func (b *Builder) Check(cond Cond, x, y *Value, trap Trap) {
	v := b.NewValue(OpCheck, Void, x, y)
	v.Cond, v.Aux = cond, int64(trap)
	b.Append(v)
}

// NullCheck faults if x is null.
func (b *Builder) NullCheck(x *Value) { b.Op(OpNullCheck, Void, x) }

// Addr computes the address of p, without checking it.
func (b *Builder) Addr(p Place) *Value {
	p.Flags = 0
	return b.Append(b.access(OpAddr, Ptr, p, nil))
}

// Load reads width bytes as a value of type t.
func (b *Builder) Load(t Type, p Place, width uint8, signed bool) *Value {
	v := b.access(OpLoad, t, p, nil)
	v.Width = width
	if signed && int(width) < t.Size() {
		v.Flags |= Signed
	}
	return b.Append(v)
}

// Store writes the low width bytes of x, with a barrier if it is a reference that may go to the heap.
func (b *Builder) Store(p Place, x *Value, width uint8) {
	v := b.access(OpStore, Void, p, x)
	v.Width = width
	if x.Type == Ref {
		v.Flags |= Barrier
	}
	b.Append(v)
}

func (b *Builder) access(op Op, t Type, p Place, stored *Value) *Value {
	v := b.NewValue(op, t, p.Base)
	if p.Index != nil {
		v.Args, v.Scale = append(v.Args, p.Index), max(p.Scale, 1)
	}
	if stored != nil {
		v.Args = append(v.Args, stored)
	}
	v.Aux, v.Alias, v.Flags = int64(p.Offset), p.Alias, p.Flags
	return v
}

// Jump ends the block.
func (b *Builder) Jump(to *Block) {
	b.Emit(OpJump, Void)
	b.Block.AddEdge(to)
}

// If ends the block with a branch. Ask Decide first, to avoid translating a dead arm.
func (b *Builder) If(cond Cond, x, y *Value, then, otherwise *Block) {
	v := b.Emit(OpIf, Void, x, y)
	v.Cond = cond
	b.Fold(v)
	b.Block.AddEdge(then)
	b.Block.AddEdge(otherwise)
}

// AddEdge makes to the next successor of b. The caller extends any phis.
func (b *Block) AddEdge(to *Block) {
	b.Succs = append(b.Succs, to)
	to.Preds = append(to.Preds, b)
}
