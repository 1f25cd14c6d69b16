package translate

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// allocate makes a zeroed object, or a box.
func (t *Translator) allocate(class *types.Type) item {
	layout := must(class.InstanceLayout())
	if !class.IsValueType() && class.Finalizer() != nil {
		return object(t.helper(HelperNewFinalizable, ir.Ref, t.table(class)), class, exact|nonNull)
	}
	v := t.b.Emit(ir.OpNew, ir.Ref)
	size := (abi.DataOffset - abi.HeaderOffset + layout.Size + abi.WordSize - 1) &^ (abi.WordSize - 1)
	v.Sym, v.Aux = t.tableSymbol(class), int64(max(size, abi.MinObjectSize))
	return object(v, class, exact|nonNull)
}

func (t *Translator) newObject(ctor *types.Method) {
	class := ctor.Owner
	if ctor.IsStatic() {
		t.invalid("newobj needs an instance method, and %s is static (III.4.21)", ctor)
	}
	sig := must(ctor.Signature())
	t.top(len(sig.Params))
	below := len(t.stack) - len(sig.Params)
	switch {
	case class.IsArray():
		t.newArray(class, len(sig.Params))
	case class.Is(types.String):
		factory := class.FindMethodBySig("Ctor", sig.Params...)
		if factory == nil {
			check(missingMethod(class, ctor.Name))
		}
		t.callMethod(factory)
	case class.IsValueType():
		shape := t.shape(class)
		place := t.temporary(shape)
		t.clear(place, shape)
		t.stack = slices.Insert(t.stack, below, t.addressOf(place))
		if t.callMethod(ctor); t.reachable() {
			t.push(t.takeTemporary(place, shape, class))
		}
	case class.IsAbstract():
		t.raise("System.InvalidOperationException", fmt.Sprintf("Instances of abstract classes cannot be created: '%s'.", class.ReflectionName()), "")
		t.neverReturns()
	default:
		instance := t.allocate(class)
		t.stack = slices.Insert(t.stack, below, instance, instance)
		t.callMethod(ctor)
	}
}

// takeTemporary loads a value from a slot that nothing else will use.
func (t *Translator) takeTemporary(place ir.Place, shape *Shape, class *types.Type) item {
	if shape.ByAddress {
		return item{value: place.Base, shape: shape, class: class}
	}
	return t.load(place, shape, class)
}

// payload is the value inside a box that is not null.
func payload(box item) ir.Place { return ir.Place{Base: box.value, Offset: abi.DataOffset} }

// boxedClass returns the type of the object that a value is boxed as (III.4.1).
func boxedClass(class *types.Type) *types.Type {
	if class.IsNullable() {
		return class.Args[0]
	}
	return class
}

// nullableValue returns where a Nullable at p has its value. It starts with the flag.
func (t *Translator) nullableValue(p ir.Place, nullable *types.Type) ir.Place {
	return p.At(int32(t.shape(nullable.Args[0]).align()))
}

func (t *Translator) hasValue(nullable item) *ir.Value {
	if nullable.pieces != nil {
		return t.coerce(scalar(nullable.pieces[0]), uint8Shape).value
	}
	return t.load(t.inMemory(nullable), uint8Shape, nil).value
}

func (t *Translator) boxInstruction(class *types.Type) {
	if class.IsReference() {
		return
	}
	if !class.IsValueType() {
		t.invalid("%s cannot be boxed", class)
	}
	if it := t.popAs(t.shape(class)); !t.avoidBox(it, class) {
		t.push(t.box(it, class))
	}
}

// avoidBox translates a box together with the instructions after it, if they
// only unbox or test it. Generic code does that all the time, even to ref structs.
func (t *Translator) avoidBox(it item, class *types.Type) bool {
	body, used := t.frame.body, int32(0)
	operand := func() *types.Type { return must(body.Tokens.Type(t.peek(used).Token(), body.Context)) }
	if t.peek(0).Op == opcode.Isinst {
		if !boxedClass(class).CanCastTo(operand()) {
			t.skip(1)
			t.pushValue(t.null())
			return true
		}
		used++
	}
	switch next := t.peek(used).Op; {
	case next == opcode.UnboxAny:
		target := operand()
		if target != class && (class.IsNullable() || target.IsNullable() || !target.IsValueType() || !class.CanUnboxTo(target)) {
			return false
		}
		t.skip(used + 1)
		t.push(withClass(it, target))
	case next == opcode.Brtrue || next == opcode.Brfalse || next == opcode.Pop,
		next == opcode.Ldnull && (t.peek(used+1).Op == opcode.Ceq || t.peek(used+1).Op == opcode.CgtUn):
		t.skip(used)
		if class.IsNullable() {
			t.pushBool(t.hasValue(it))
		} else {
			t.pushConstantBool(true)
		}
	default:
		return false
	}
	return true
}

func (t *Translator) box(it item, class *types.Type) item {
	if class.IsByRefLike() {
		t.invalid("%s cannot be boxed, because it is a ref struct", class)
	}
	if !class.IsNullable() {
		box := t.allocate(class)
		t.store(payload(box), t.shape(class), it)
		return box
	}
	empty, done := t.newJoin(), t.newJoin()
	if t.fork(ir.EQ, t.hasValue(it), t.int32(0), &empty) {
		inner := class.Args[0]
		t.push(t.box(t.load(t.nullableValue(t.inMemory(it), class), t.shape(inner), inner), inner))
		t.jump(&done)
	}
	if t.land(&empty) {
		t.pushValue(t.null())
		t.jump(&done)
	}
	t.land(&done)
	return t.pop()
}

// unbox returns where the value of a box is. A Nullable is made afresh (III.4.32).
func (t *Translator) unbox(box item, class *types.Type) ir.Place {
	if !class.IsValueType() {
		t.invalid("unbox needs a value type, and %s is not one (III.4.32)", class)
	}
	if !class.IsNullable() {
		t.checkBox(box, class)
		return payload(box)
	}
	place, inner, done := t.temporary(t.shape(class)), class.Args[0], t.newJoin()
	t.clear(place, t.shape(class))
	if t.fork(ir.EQ, box.value, t.null(), &done) {
		t.checkExactBox(box, class)
		t.b.Store(place, t.int32(1), 1)
		t.store(t.nullableValue(place, class), t.shape(inner), t.load(payload(box), t.shape(inner), inner))
		t.jump(&done)
	}
	t.land(&done)
	return place
}

// checkExactBox makes sure that an object holds the very type that a Nullable does.
func (t *Translator) checkExactBox(box item, nullable *types.Type) {
	differs, done := t.newJoin(), t.newJoin()
	t.fork(ir.NE, t.tableOf(box), t.table(nullable.Args[0]), &differs)
	t.jump(&done)
	if t.landCold(&differs) {
		t.helper(HelperUnbox, ir.Void, box.value, t.table(nullable))
		t.jump(&done)
	}
	t.land(&done)
}

// checkBox makes sure that an object can be unboxed as a class: an enum and its underlying type pass for each other.
func (t *Translator) checkBox(box item, class *types.Type) {
	differs, done, table := t.newJoin(), t.newJoin(), t.tableOf(box)
	t.fork(ir.NE, table, t.table(class), &differs)
	t.jump(&done)
	if done.first == 0 && t.land(&differs) || t.landCold(&differs) {
		switch underlying := class.Underlying(); {
		case underlying != class:
			t.fork(ir.EQ, table, t.table(underlying), &done)
		case class.Kind.IsInteger():
			t.fork(ir.EQ, t.loadWord(constantAt(table, abi.TableUnderlying)), t.table(class), &done)
		}
	}
	if t.reachable() {
		t.helper(HelperUnbox, ir.Void, box.value, t.table(class))
		t.jump(&done)
	}
	t.land(&done)
}

func (t *Translator) unboxAny(class *types.Type) {
	if box := t.popObject(); class.IsValueType() {
		t.pushLoad(t.unbox(box, class), t.shape(class), class)
	} else {
		t.push(t.cast(box, class))
	}
}
