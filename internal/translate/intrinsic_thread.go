package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func threadingIntrinsic(m *types.Method) intrinsic {
	switch m.Owner.Name {
	case "Interlocked":
		return interlockedIntrinsic(m.Name)
	case "Volatile":
		return volatileIntrinsic(m.Name)
	case "Thread":
		return when(m.Name == "FastPollGC", doNothing) // a signal stops a thread anywhere
	}
	return nil
}

func interlockedIntrinsic(name string) intrinsic {
	switch name {
	case "Exchange", "ExchangeObject":
		return atomicOperation(ir.OpExchange)
	case "CompareExchange", "CompareExchangeObject":
		return atomicOperation(ir.OpCompareExchange)
	case "ExchangeAdd":
		return atomicOperation(ir.OpAtomicAdd)
	case "Add":
		return atomicSum(0)
	case "Increment":
		return atomicSum(1)
	case "Decrement":
		return atomicSum(-1)
	case "MemoryBarrier":
		return fence(1)
	}
	return nil
}

func volatileIntrinsic(name string) intrinsic {
	switch name {
	case "Read":
		return always(func(t *Translator, c *call) {
			t.push(t.load(volatile(t.popPlace()), c.convention.Result, c.convention.source.Return))
		})
	case "Write":
		return always(func(t *Translator, _ *call) {
			it := t.pop()
			t.store(volatile(t.popPlace()), it.shape, it)
		})
	case "ReadBarrier", "WriteBarrier":
		return fence(0)
	}
	return nil
}

func volatile(p ir.Place) ir.Place {
	p.Flags |= ir.Volatile
	return p
}

func fence(full int64) intrinsic {
	return always(func(t *Translator, _ *call) { t.b.Emit(ir.OpFence, ir.Void).Aux = full })
}

// atomic replaces an address and the operands after it by the old value there.
func (t *Translator) atomic(op ir.Op, shape *Shape, operands int) *ir.Value {
	args := t.top(1 + operands)
	words := append(t.words[:0], t.checked(t.placeAt(args[0])).Base)
	for _, it := range args[1:] {
		words = append(words, it.value)
	}
	t.drop(len(args))
	v := t.b.Emit(op, shape.Type, words...)
	v.Width = shape.Width
	if shape.Signed {
		v.Flags |= ir.Signed
	}
	if shape == refShape {
		v.Flags |= ir.Barrier
	}
	return v
}

func atomicOperation(op ir.Op) intrinsic {
	return func(t *Translator, c *call) bool {
		shape := c.convention.Result
		if !shape.Type.IsInteger() {
			return false
		}
		t.push(item{value: t.atomic(op, shape, len(c.convention.Args)-1), shape: shape, class: c.convention.source.Return})
		return true
	}
}

// atomicSum adds step, or if that is zero an argument, and gives the new value.
func atomicSum(step int64) intrinsic {
	return always(func(t *Translator, c *call) {
		shape := c.convention.Result
		if step != 0 {
			t.pushValue(t.b.Const(shape.Type, step))
		}
		added := t.top(1)[0].value
		t.pushValue(t.b.Op(ir.OpAdd, shape.Type, t.atomic(ir.OpAtomicAdd, shape, 1), added))
	})
}

func threadID(t *Translator, _ *call) bool {
	t.push(t.load(t.threadPlace(abi.ThreadID), int32Shape, nil))
	return true
}
