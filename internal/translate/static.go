package translate

import (
	"encoding/binary"
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func (t *Translator) staticPlace(field *types.Field) ir.Place {
	if field.IsLiteral() {
		check(&types.Error{Kind: types.MissingField, Name: field.Name, Message: fmt.Sprintf("Field not found: '%s' is a literal, which has no storage.", field)})
	}
	if !initializes(t.frame.method, field.Owner) {
		t.initialize(field.Owner)
	}
	if field.IsThreadStatic() {
		offset := must(t.shared.env.ThreadStaticOffset(field))
		return ir.Place{Base: t.threadStatics(field.Owner), Offset: int32(offset)}
	}
	return ir.Place{Base: t.address(ir.Symbol{Kind: ir.SymStatic, Field: field}), Alias: ir.StaticMemory}
}

func (t *Translator) threadPlace(offset int) ir.Place {
	return ir.Place{Base: t.b.Emit(ir.OpThread, ir.I64), Offset: int32(offset)}
}

// threadStatics returns the current thread's block of a type's thread statics.
func (t *Translator) threadStatics(owner *types.Type) *ir.Value {
	slow, done := t.newJoin(), t.newJoin()
	index := t.loadWord(constantAt(t.address(ir.Symbol{Kind: ir.SymThreadStatics, Type: owner}), 0))
	thread := t.threadPlace(0)
	t.fork(ir.UGE, index, t.loadWord(thread.At(int32(abi.ThreadStaticCount))), &slow)
	block := t.loadWord(ir.Place{Base: t.loadWord(thread.At(int32(abi.ThreadStatics))), Index: index, Scale: abi.WordSize})
	return t.orElse(block, &slow, &done, func() *ir.Value { return t.helper(HelperThreadStatics, ir.I64, t.table(owner)) })
}

// orElse returns v unless it is zero or slow has been reached: then what compute gives.
func (t *Translator) orElse(v *ir.Value, slow, done *join, compute func() *ir.Value) *ir.Value {
	if t.fork(ir.EQ, v, t.b.Const(v.Type, 0), slow) {
		t.pushValue(v)
		t.jump(done)
	}
	if t.landCold(slow) {
		t.pushValue(compute())
		t.jump(done)
	}
	t.land(done)
	return t.pop().value
}

// triggersInitializer reports whether a call of m must first initialise its type (I.8.9.5).
func triggersInitializer(m *types.Method) bool {
	if m.Owner.IsBeforeFieldInit() || m.Name == ".cctor" {
		return false
	}
	return m.IsStatic() || m.IsConstructor() || m.Owner.IsValueType() || m.Owner.Kind == types.Interface
}

// initializes reports whether the initialiser of a class has run, or is running on this thread, whenever m runs.
func initializes(m *types.Method, class *types.Type) bool {
	return m.Owner == class && (m.Name == ".cctor" || triggersInitializer(m))
}

// initCheck is the last OpInitType.
type initCheck struct {
	class *types.Type
	node  nodeID
}

func (t *Translator) isInitialized(class *types.Type) bool {
	return !t.options.Stored && t.shared.env.Initialized(class)
}

func (t *Translator) initialize(class *types.Type) {
	if class.Initializer() == nil || t.isInitialized(class) || t.initialized == (initCheck{class, t.node}) {
		return
	}
	for f := t.frame.caller; f != nil; f = f.caller {
		if initializes(f.method, class) {
			return
		}
	}
	if class.Token.Row() == 1 {
		return // the runtime runs a module's initialiser before any of its code
	}
	t.b.Emit(ir.OpInitType, ir.Void).Sym = t.tableSymbol(class)
	t.initialized = initCheck{class, t.node}
}

// loadConstant uses what a static readonly field is known to hold.
func (t *Translator) loadConstant(field *types.Field, place ir.Place, shape *Shape, class *types.Type) bool {
	if !t.options.Optimize || !field.IsInitOnly() || field.IsThreadStatic() || shape.ByAddress ||
		field.Owner.Initializer() == nil || !t.isInitialized(field.Owner) {
		return false
	}
	value, ok := t.shared.env.StaticValue(field)
	switch {
	case !ok:
		return false
	case shape == refShape && value.Class == nil:
		t.pushValue(t.null())
	case shape == refShape:
		place.Alias = ir.Immutable
		v := t.b.Load(ir.Ref, place, abi.WordSize, false)
		v.Flags |= ir.NonNull
		if value.Length > 0 {
			t.lengths = append(t.lengths, knownLength{v, value.Length})
		}
		t.push(object(v, value.Class, exact|nonNull))
	case len(value.Bytes) < shape.Size():
		return false
	case shape.Layout == nil:
		t.push(t.coerce(scalar(t.constantFrom(value.Bytes[:shape.Width], shape.Type)), shape))
	default:
		it := t.zero(shape, class)
		for i, piece := range shape.Layout.Pieces {
			it.pieces[i] = t.constantFrom(value.Bytes[piece.Offset:][:piece.Width], piece.Type)
		}
		t.push(it)
	}
	return true
}

func (t *Translator) constantFrom(bytes []byte, as ir.Type) *ir.Value {
	var word [8]byte
	copy(word[:], bytes)
	return t.b.Const(as, int64(binary.LittleEndian.Uint64(word[:])))
}
