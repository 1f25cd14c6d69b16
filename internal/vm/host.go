package vm

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// host is a thread as its generated code sees it. Each method that can throw
// defers Thread.endRequest, which turns a panic into a managed exception.
type host struct{ t *Thread }

func (t *Thread) beginRequest() mark {
	t.raceAcquire()
	return t.mark()
}

// endRequest releases what was pinned since m. It must be the deferred function itself.
func (t *Thread) endRequest(m mark) {
	if p := recover(); p != nil {
		t.deliver(p)
	}
	t.release(m)
	t.raceRelease()
}

func (h host) Native(id uint64, words []uint64) {
	t := h.t
	defer t.endRequest(t.beginRequest())
	t.poll()
	if id < firstNativeID {
		t.helper(translate.Helper(id), words)
	} else {
		t.callNative(uint32(id-firstNativeID), words)
	}
}

func (h host) Prepare(id uint32) uintptr {
	t := h.t
	defer t.endRequest(t.beginRequest())
	return t.prepare(t.Loader.MethodByID(id)).Entry
}

func (h host) ResolveSlot(table *abi.MethodTable, slot int) uintptr {
	t := h.t
	defer t.endRequest(t.beginRequest())
	class := t.typeOfTable(table)
	t.RecordLink(image.LinkSlot, class, uint32(slot))
	return t.link(codeUser{table: table, slot: slot}, Must(class.SlotMethod(slot)))
}

func (h host) Lookup(cache *abi.TypeCache, table *abi.MethodTable) uintptr {
	t := h.t
	defer t.endRequest(t.beginRequest())
	return t.answer(cache, table)
}

func (h host) New(table *abi.MethodTable, length int64) Ref {
	t := h.t
	defer t.endRequest(t.beginRequest())
	return t.allocate(table, length)
}

func (h host) InitType(table *abi.MethodTable) {
	t := h.t
	defer t.endRequest(t.beginRequest())
	t.poll()
	t.InitType(t.typeOfTable(table))
}

func (h host) CheckArrayStore(array, object Ref) {
	t := h.t
	defer t.endRequest(t.beginRequest())
	if !t.canCast(object.Table(), t.TypeOf(array).Elem) {
		t.raise(t.NewException("System.ArrayTypeMismatchException", ""), false)
	}
}

func (h host) Hot(counter uintptr) { h.t.hot(counter) }

func (h host) Park() {
	t := h.t
	defer t.endRequest(t.beginRequest())
	t.poll()
}

func (h host) Trap(trap ir.Trap, object Ref, target uintptr) {
	t := h.t
	defer t.endRequest(t.beginRequest())
	switch trap {
	case ir.StackOverflow:
		t.die("Stack overflow.")
	case ir.AccessViolation:
		t.die("Fatal error. System.AccessViolationException: Attempted to read or write protected memory.")
	case ir.InvalidCast:
		t.raise(t.castException(object, t.castTarget(target)), false)
	default:
		t.raise(t.NewException(trapClass(trap), ""), false)
	}
}

func trapClass(trap ir.Trap) string {
	switch trap {
	case ir.NullReference:
		return "System.NullReferenceException"
	case ir.IndexOutOfRange:
		return "System.IndexOutOfRangeException"
	case ir.DivideByZero:
		return "System.DivideByZeroException"
	case ir.ArrayTypeMismatch:
		return "System.ArrayTypeMismatchException"
	}
	// .NET raises OverflowException for ckfinite too, which is an ArithmeticException as ECMA-335 III.3.24 asks.
	return "System.OverflowException"
}

// castTarget returns the type of a failed cast, given its method table or cast cache, or nil.
func (t *Thread) castTarget(address uintptr) *types.Type {
	if address == 0 {
		return nil
	}
	// Where a cache has its small ID, a table has its hash and, above that, a type ID that is never zero.
	if id := atomic.LoadUint64(&abi.At[abi.TypeCache](address).ID); id>>32 == 0 {
		return t.question(uint32(id)).castTo
	}
	return t.TypeFromHandle(address)
}

func (t *Thread) castException(object Ref, to *types.Type) Ref {
	message := ""
	if object != 0 && to != nil {
		message = "Unable to cast object of type '" + t.TypeOf(object).ReflectionName() + "' to type '" + to.ReflectionName() + "'."
	}
	return t.NewException("System.InvalidCastException", message)
}
