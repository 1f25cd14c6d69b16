package vm

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/translate"
)

// helper serves an instruction that generated code leaves to the runtime. The result replaces words[0].
func (t *Thread) helper(helper translate.Helper, words []uint64) {
	first := uintptr(words[0])
	switch helper {
	case translate.HelperThrow, translate.HelperRethrow:
		t.raise(Ref(first), helper == translate.HelperRethrow)
	case translate.HelperResume:
		t.resume(Ref(first))
	case translate.HelperRaise:
		t.raise(t.raisedException(GoString(Ref(first)), GoString(Ref(words[1])), GoString(Ref(words[2]))), false)
	case translate.HelperNewFinalizable:
		words[0] = uint64(t.allocate(abi.At[abi.MethodTable](first), 0))
	case translate.HelperNewArray:
		words[0] = uint64(t.constructArray(t.TypeFromHandle(first), abi.Slice[int32](uintptr(words[2]), int(int32(words[1])))))
	case translate.HelperUnbox:
		if to := t.TypeFromHandle(uintptr(words[1])); !t.TypeOf(Ref(first)).CanUnboxTo(to) {
			t.raise(t.castException(Ref(first), to), false)
		}
	case translate.HelperThreadStatics:
		words[0] = uint64(t.threadStatics(t.TypeFromHandle(first)))
	case translate.HelperTypeObject:
		words[0] = uint64(t.TypeObject(t.TypeFromHandle(first)))
	case translate.HelperMethodObject:
		words[0] = uint64(libraryAs[Reflecting](t, "method handles").MethodObject(t, t.MethodFromHandle(first)))
	case translate.HelperFieldObject:
		words[0] = uint64(libraryAs[Reflecting](t, "field handles").FieldObject(t, t.FieldFromHandle(first)))
	case translate.HelperInitDelegate:
		t.initDelegate(Ref(first), Ref(words[1]), uintptr(words[2]))
	case translate.HelperResolveImport:
		m := t.MethodFromHandle(first)
		function := libraryAs[Importer](t, "calls to C").Import(t, m)
		atomic.StoreUintptr(abi.At[uintptr](t.importWord(m)), function)
		words[0] = uint64(function)
	case translate.HelperHotLoop:
		frame := unsafe.String(abi.At[byte](uintptr(words[2])), int32(words[3])) // constant data, which is never freed
		words[0] = uint64(t.hotLoop(t.MethodFromHandle(first), translate.Loop{Frame: frame, Number: int(int32(words[1]))}))
	case translate.HelperProbe:
		t.Config.Tracer.Probe(t, int32(first), uintptr(words[1]))
	default:
		panic(fmt.Sprintf("unknown helper %d", helper))
	}
}

// libraryAs returns an optional part of the library, or throws.
func libraryAs[T any](t *Thread, feature string) T {
	part, ok := t.Library.(T)
	if !ok {
		t.Throw("System.NotSupportedException", "This class library does not support %s.", feature)
	}
	return part
}
