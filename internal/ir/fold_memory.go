package ir

import (
	"math"

	"github.com/cil/cil/internal/abi"
)

// foldAccess gathers the computation of an address into the access, and drops
// the checks and barriers that its base makes needless.
func (f *Func) foldAccess(v *Value) *Value {
	p := v.Place()
	safe := p.Base.IsNonNull()
	for direct := true; p.absorbBase(&direct) || p.absorbIndex(); {
	}
	if safe || p.Base.IsNonNull() {
		v.Flags &^= MayFault
	}
	f.setPlace(v, p)

	base := p.Base
	switch {
	case v.Op == OpAddr && p.Index == nil && p.Offset == 0 && base.Type == v.Type:
		return base
	case v.Op == OpStore:
		if v.Stored().Op.IsFloating() || base.Op == OpSlotAddr || base.Op == OpSymbol && base.Type != Ref {
			v.Flags &^= Barrier
		}
		if x := v.Stored(); (x.Op == OpSignExtend || x.Op == OpZeroExtend) && x.Width >= v.Width && x.Args[0].Type == x.Type {
			v.Args[len(v.Args)-1] = x.Args[0]
		}
	case v.Op == OpLoad && p.Index == nil:
		return f.foldLoad(v, base)
	}
	return v
}

func (f *Func) setPlace(v *Value, p Place) {
	args := append(make([]*Value, 0, 3), p.Base)
	v.Scale, v.Aux, v.Alias = 0, int64(p.Offset), p.Alias
	if p.Index != nil {
		args, v.Scale = append(args, p.Index), p.Scale
	}
	if v.Op == OpStore {
		args = append(args, v.Stored())
	}
	f.SetArgs(v, args...)
}

// absorbBase takes one step of the base's computation into p. direct says that
// no pointer arithmetic has been met, so p still lies in the field it came from.
func (p *Place) absorbBase(direct *bool) bool {
	switch base := p.Base; base.Op {
	case OpBitcast:
		if !base.Args[0].Type.IsInteger() {
			return false
		}
		p.Base = base.Args[0]
	case OpAddr:
		if p.Index != nil && base.Scale != 0 || !p.move(base.Aux) {
			return false
		}
		if p.Alias == AnyMemory && (base.Alias != FieldMemory || *direct && p.Index == nil) {
			p.Alias = base.Alias
		} else if p.Alias == FieldMemory {
			p.Alias = AnyMemory // the base was no object after all
		}
		if base.Scale != 0 {
			p.Index, p.Scale = base.Index(), base.Scale
		}
		p.Base = base.Args[0]
	case OpAdd:
		x, y := base.Args[0], base.Args[1]
		if y.Type.IsTraced() {
			x, y = y, x
		}
		if p.Alias == FieldMemory || !y.IsConst() && (p.Index != nil || y.Type != I64) || y.IsConst() && !p.move(y.Aux) {
			return false
		}
		if !y.IsConst() {
			p.Index, p.Scale = y, 1
		}
		p.Base, *direct = x, false
	default:
		return false
	}
	return true
}

func (p *Place) absorbIndex() bool {
	index := p.Index
	switch {
	case index == nil:
		return false
	case index.IsConst():
		n := int64(index.unsigned())
		if n != int64(int32(n)) || !p.move(n*int64(p.Scale)) {
			return false
		}
		p.Index = nil
	case index.Op == OpZeroExtend && index.Width == 4 && index.Args[0].Type == I32:
		p.Index = index.Args[0]
	case index.Type == I32 || len(index.Args) != 2 || !index.Args[1].IsConst() || index.Args[0].Type != I64:
		return false
	case index.Op == OpShl && index.Args[1].Aux <= 3 && p.Scale<<index.Args[1].Aux <= 8:
		p.Index, p.Scale = index.Args[0], p.Scale<<index.Args[1].Aux
	case index.Op == OpAdd && index.Args[1].Aux == int64(int32(index.Args[1].Aux)) && p.move(index.Args[1].Aux*int64(p.Scale)):
		p.Index = index.Args[0]
	default:
		return false
	}
	return true
}

// move adds to the offset, unless the sum would not leave room in 32 bits.
func (p *Place) move(by int64) bool {
	const limit = math.MaxInt32 / 2
	sum := int64(p.Offset) + by
	if by < -limit || by > limit || sum < -limit || sum > limit {
		return false
	}
	p.Offset = int32(sum)
	return true
}

// foldLoad reads what is known of a new object, a literal or constant data.
func (f *Func) foldLoad(v, base *Value) *Value {
	isLength := v.Aux == abi.LengthOffset && v.Width == 4 && v.Type == I32
	switch {
	case (base.Op == OpNew || base.Op == OpNewArray) && v.Aux == 0 && v.Type == I64:
		return f.Address(base.Sym)
	case base.Op == OpNewArray && isLength:
		v.Aux, v.Alias = 0, AnyMemory
		return f.rewrite(v, OpTruncate, base.Args[0])
	case base.Op != OpSymbol:
	case base.Sym.Kind == SymString && isLength:
		return f.Const(I32, int64(len(base.Sym.Text)/2))
	case base.Sym.Kind == SymString:
		return f.foldData(v, base.Sym.Text, v.Aux-abi.CharsOffset)
	case base.Sym.Kind == SymData:
		return f.foldData(v, base.Sym.Text, v.Aux)
	}
	return v
}

func (f *Func) foldData(v *Value, data string, offset int64) *Value {
	if offset < 0 || offset+int64(v.Width) > int64(len(data)) || v.Type >= V128 || v.Type.IsTraced() {
		return v
	}
	var word uint64
	for i := range int64(v.Width) {
		word |= uint64(data[offset+i]) << (8 * i)
	}
	return f.Const(v.Type, int64(extend(word, v.Width, v.Has(Signed))))
}

// foldCast decides a cast of null or of a new object.
func (f *Func) foldCast(v *Value) *Value {
	object := v.Args[0]
	matches := object.Is(0)
	if (object.Op == OpNew || object.Op == OpNewArray) && object.Sym.Type != nil && v.Sym.Type != nil {
		matches = object.Sym.Type == v.Sym.Type || object.Sym.Type.CanCastTo(v.Sym.Type)
		if !matches && v.Op == OpAsType {
			return f.Const(Ref, 0)
		}
	}
	switch {
	case !matches:
		return v
	case v.Op == OpCast:
		return nil
	}
	return object
}
