package vm

import (
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// Call runs a method. There is one word for each argument, the receiver first:
// a reference, an integer, the bits of a float, or the address of a struct. The
// result is given likewise, a struct in scratch memory. An exception goes on
// through the caller, unless that is inside Try.
func (t *Thread) Call(m *types.Method, args ...uint64) uint64 {
	return t.call(t.prepare(m).Entry, t.convention(m), args)
}

// CallVirtual is Call for the override of m in the first argument, which is an object.
func (t *Thread) CallVirtual(m *types.Method, args ...uint64) uint64 {
	return t.call(t.virtualTarget(Ref(args[0]), m), t.convention(m), args)
}

// CallDelegate is Call for a delegate's Invoke.
func (t *Thread) CallDelegate(d Ref, args ...uint64) uint64 {
	target, function := t.GetRef(d, "_target"), *abi.At[uintptr](t.Field(d, "_methodPtr"))
	return t.call(function, t.convention(invokeMethod(t.TypeOf(d))), append([]uint64{uint64(target)}, args...))
}

// Construct allocates an object, or a box, and runs a constructor on it.
func (t *Thread) Construct(ctor *types.Method, args ...uint64) Ref {
	object := t.New(ctor.Owner)
	this := uint64(object)
	if ctor.Owner.IsValueType() {
		this += abi.DataOffset
	}
	var buffer [8]uint64
	t.Call(ctor, append(append(buffer[:0], this), args...)...)
	return object
}

func (t *Thread) call(function uintptr, convention *translate.Convention, args []uint64) uint64 {
	if len(args) != len(convention.Args) {
		panic(fmt.Sprintf("%v takes %d arguments, not %d", t.MethodAt(function), len(convention.Args), len(args)))
	}
	t.poll()
	// The engine reads the words before it runs anything and writes the results last, so nested calls can share them.
	words := t.argumentWords[:0]
	for i, shape := range convention.Args {
		if shape.Layout == nil {
			words = append(words, scalarWord(shape, args[i]))
		} else {
			words = t.appendStruct(words, shape, uintptr(args[i]))
		}
	}
	result := convention.Result
	var structResult uintptr
	if result.Layout != nil {
		if structResult = t.Scratch(int(result.Layout.Size)); result.ByAddress {
			words = append(words, uint64(structResult))
		}
	}
	t.argumentWords = words
	t.pushBoundary()
	returned := t.stack.Call(function, convention.Signature, words, t.resultWords[:len(convention.Results)])
	t.popBoundary()
	if !returned {
		t.escape()
	}
	switch word := t.resultWords[0]; {
	case result.Layout != nil:
		if !result.ByAddress {
			storePieces(structResult, result.Layout, t.resultWords[:])
		}
		return uint64(structResult)
	case result.Type == ir.Void:
		return 0
	case result.Type.IsTraced():
		return uint64(t.Pin(Ref(word)))
	default:
		return word
	}
}

func (t *Thread) appendStruct(words []uint64, shape *translate.Shape, value uintptr) []uint64 {
	if shape.ByAddress {
		size := int(shape.Layout.Size)
		address := t.Scratch(size)
		copy(abi.Slice[byte](address, size), abi.Slice[byte](value, size))
		return append(words, uint64(address))
	}
	for _, piece := range shape.Layout.Pieces {
		words = append(words, abi.Load(value+uintptr(piece.Offset), piece.Width))
	}
	return words
}

// scalarWord extends a small integer to 32 bits, and clears the rest.
func scalarWord(shape *translate.Shape, arg uint64) uint64 {
	if shape.Width == abi.WordSize {
		return arg
	}
	unused := (32 - 8*shape.Width) & 31
	if shape.Signed {
		return uint64(uint32(int32(arg) << unused >> unused))
	}
	return uint64(uint32(arg) << unused >> unused)
}

func storePieces(to uintptr, layout *ir.Layout, words []uint64) {
	for i, piece := range layout.Pieces {
		abi.Store(to+uintptr(piece.Offset), piece.Width, words[i])
	}
}
