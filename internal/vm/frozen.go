package vm

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf16"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
)

// frozenSet holds what lives outside the heap and is found by its contents.
type frozenSet struct {
	mu          sync.RWMutex
	literals    map[string]Ref         // by their UTF-16 bytes
	interned    map[string]heap.Handle // the program's own strings, which came before any literal
	data        map[string]uintptr
	helpers     map[int32]uintptr
	outOfMemory lazyAddress
}

// newFrozen makes an object that never moves or dies, with a spare word before its header.
func (rt *Runtime) newFrozen(class *types.Type, elementBytes int) Ref {
	table := rt.Table(class)
	size := alignUp(int(table.BaseSize)+elementBytes, abi.WordSize)
	object := rt.alignedData(abi.WordSize+size, abi.WordSize) + 2*abi.WordSize
	*abi.At[uintptr](object) = abi.AddressOf(table)
	if table.Flags&abi.HasRefs != 0 {
		rt.addRoots(object+abi.DataOffset, Must(class.InstanceLayout()))
	}
	return Ref(object)
}

func spareWord(frozen Ref) *uint32 { return abi.At[uint32](uintptr(frozen) - 2*abi.WordSize) }

// Literal returns the one string with this text that never moves.
func (rt *Runtime) Literal(s string) Ref {
	return rt.literal(charBytes(utf16.Encode([]rune(s))))
}

// charBytes views UTF-16 text as its bytes.
func charBytes(chars []uint16) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(chars))), 2*len(chars))
}

func (rt *Runtime) literal(text string) Ref {
	if s := rt.findLiteral(text); s != 0 {
		return s
	}
	s := rt.newFrozen(rt.Loader.Core(types.String), len(text))
	*abi.At[uint32](uintptr(s) + abi.LengthOffset) = uint32(len(text) / 2)
	copy(abi.Slice[byte](Data(s), len(text)), text)
	rt.frozen.mu.Lock()
	defer rt.frozen.mu.Unlock()
	return keepFirst(&rt.frozen.literals, charBytes(Chars(s)), s)
}

func (rt *Runtime) findLiteral(text string) Ref {
	rt.frozen.mu.RLock()
	defer rt.frozen.mu.RUnlock()
	return rt.findLiteralLocked(text)
}

func (rt *Runtime) findLiteralLocked(text string) Ref {
	if s := rt.stored.literal(text); s != 0 {
		return s
	}
	return rt.frozen.literals[text]
}

func (rt *Runtime) constantData(text string) uintptr {
	return remembered(&rt.frozen.mu, &rt.frozen.data, strings.Clone(text), func() uintptr {
		address := rt.alignedData(len(text), 32)
		copy(abi.Slice[byte](address, len(text)), text)
		return address
	})
}

// TypeObject returns the System.Type of a type, which never moves.
func (rt *Runtime) TypeObject(t *types.Type) Ref {
	info := rt.typeInfo(t)
	if object := info.object.Load(); object != 0 {
		return Ref(object)
	}
	handle := rt.TypeHandle(t)
	object := info.object.get(func() uintptr {
		object := rt.newFrozen(rt.Class("System.RuntimeType"), 0)
		*spareWord(object) = t.ID
		rt.Library.InitTypeObject(object, t)
		return uintptr(object)
	})
	atomic.StoreUintptr((*uintptr)(typeObjectSlot(handle)), object)
	return Ref(object)
}

func typeObjectSlot(handle uintptr) *Ref {
	if handle&typeDescTag != 0 {
		return &abi.At[typeDesc](handle - typeDescTag).typeObject
	}
	return &abi.At[auxiliary](abi.At[abi.MethodTable](handle).Auxiliary).typeObject
}

// TypeFromObject is the inverse of TypeObject. It gives nil for null, or for a Type that the program made.
func (rt *Runtime) TypeFromObject(object Ref) *types.Type {
	if object == 0 || !rt.TypeOf(object).Is(types.RuntimeType) || rt.Heap.Contains(uintptr(object)) {
		return nil
	}
	return rt.Loader.TypeByID(*spareWord(object))
}
