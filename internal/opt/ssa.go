package opt

import "github.com/cil/cil/internal/ir"

// ssaBuilder finds which definition of one variable reaches a place, adding
// phis where several do. It walks back from the use, as in Braun and others,
// "Simple and Efficient Construction of Static Single Assignment Form", so it
// costs only the blocks in which the variable is live.
type ssaBuilder struct {
	f      *ir.Func
	t      ir.Type
	stamp  int32 // tells this variable's entries from earlier ones
	blocks []reaching
	stack  []*ir.Value

	// A variable that came from a slot is read from there by a handler, and is then "homed".
	home  *variable
	entry *ir.Block
}

type reaching struct {
	inStamp, outStamp int32
	in, out           *ir.Value
}

func (s *ssaBuilder) reset(f *ir.Func) {
	s.f, s.stamp, s.entry = f, 0, f.Blocks[0]
	s.blocks = cleared(s.blocks, f.NumBlocks())
}

func (s *ssaBuilder) begin(t ir.Type, home *variable) {
	s.t, s.home = t, home
	s.stamp++
}

// define says what the variable holds at the end of b.
func (s *ssaBuilder) define(b *ir.Block, v *ir.Value) {
	s.blocks[b.ID].outStamp, s.blocks[b.ID].out = s.stamp, v
}

func (s *ssaBuilder) atEnd(b *ir.Block) *ir.Value {
	if r := &s.blocks[b.ID]; r.outStamp == s.stamp {
		return r.out
	}
	return s.atStart(b)
}

func (s *ssaBuilder) atStart(b *ir.Block) *ir.Value {
	r := &s.blocks[b.ID]
	if r.inStamp == s.stamp {
		if r.in == nil { // the search has come round a loop
			r.in = s.newPhi(b)
		}
		return r.in
	}
	var v *ir.Value
	switch len(b.Preds) {
	case 0:
		v = s.atRoot(b)
	case 1:
		v = s.atEnd(b.Preds[0])
	default:
		r.inStamp, r.in = s.stamp, nil
		v = s.atJoin(b, r)
	}
	r.inStamp, r.in = s.stamp, v
	return v
}

func (s *ssaBuilder) atJoin(b *ir.Block, r *reaching) *ir.Value {
	start := len(s.stack)
	for _, pred := range b.Preds {
		v := s.atEnd(pred).Resolved()
		s.stack = append(s.stack, v)
	}
	args := s.stack[start:]
	s.stack = s.stack[:start]
	phi := r.in
	for i := 1; phi == nil && i < len(args); i++ {
		if args[i] != args[0] {
			phi = s.newPhi(b)
		}
	}
	if phi == nil {
		return args[0]
	}
	s.f.SetArgs(phi, args...)
	replaceTrivialPhi(phi)
	return phi.Resolved()
}

func (s *ssaBuilder) newPhi(b *ir.Block) *ir.Value {
	phi := s.f.NewValue(ir.OpPhi, s.t)
	b.Insert(0, phi)
	return phi
}

func (s *ssaBuilder) atRoot(b *ir.Block) *ir.Value {
	if b == s.entry || s.home == nil {
		return s.f.Const(s.t, 0)
	}
	s.home.homed = true
	load := s.f.NewValue(ir.OpLoad, s.t, s.f.Slots[s.home.slot].Addr)
	load.Aux, load.Width = int64(s.home.offset), uint8(s.home.width)
	index := 0
	if b.Values[0].Op == ir.OpException {
		index = 1
	}
	b.Insert(index, load)
	return load
}
