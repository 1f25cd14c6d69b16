package dotnet

import (
	"math"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// tick is the unit of a TimeSpan.
const tick = 100 * time.Nanosecond

// RunFinalizers implements vm.Library.
func (l *Library) RunFinalizers(t *vm.Thread) { t.Call(t.CoreMethod("System.GC", "RunFinalizers", 0)) }

func (l *Library) bindGC(t *corelib.Table) {
	allocated := func(c *vm.Call) { c.ReturnUint64(c.Heap.Stats().Allocated) }
	t.Natives(corelib.Natives{
		"GCInterface_Collect":                  func(c *vm.Call) { c.Mutator().Collect(c.Int(0)) },
		"GCInterface_WaitForPendingFinalizers": func(c *vm.Call) { c.WaitForFinalizers() },
		"GCInterface_GetNextFinalizableObject": func(c *vm.Call) {
			var finalizer uintptr
			if object := c.NextFinalizable(); object != 0 {
				qcall.SetObject(c, 0, object)
				finalizer = c.BoxedFunctionPointer(c.TypeOf(object).Finalizer())
			}
			c.ReturnPtr(finalizer)
		},
		"GCInterface_ReRegisterForFinalize": func(c *vm.Call) { c.Heap.ReRegisterForFinalize(qcall.Object(c, 0)) },
		"GCInterface_AllocateNewArray":      allocateArray,
		"GCInterface_AddMemoryPressure":     func(c *vm.Call) { c.Heap.AddPressure(c.Uint64(0)) },
		"GCInterface_RemoveMemoryPressure":  corelib.Zero,

		"GC::GetMaxGeneration":                      func(c *vm.Call) { c.ReturnInt(heap.MaxGeneration) },
		"GC::GetGenerationInternal":                 getGeneration,
		"GC::_CollectionCount":                      func(c *vm.Call) { c.ReturnInt(c.Heap.CollectionCount(c.Int(0))) },
		"GC::GetMemoryInfo":                         getMemoryInfo,
		"GCInterface_GetTotalMemory":                func(c *vm.Call) { c.ReturnUint64(c.Heap.Stats().InUse) },
		"GC::GetAllocatedBytesForCurrentThread":     func(c *vm.Call) { c.ReturnUint64(c.Mutator().Allocated()) },
		"GC::GetTotalAllocatedBytesApproximate":     allocated,
		"GCInterface_GetTotalAllocatedBytesPrecise": allocated,
		"GC::_GetTotalPauseDuration":                func(c *vm.Call) { c.ReturnInt64(int64(c.Heap.Stats().TotalPause / tick)) },
		"GC::GetSegmentSize":                        corelib.Zero,
		"GC::GetGenerationSize":                     corelib.Zero,
		"GC::GetLastGCPercentTimeInGC":              corelib.Zero,
		"GCInterface_GetGenerationBudget":           corelib.Zero,
		"GCInterface_RefreshMemoryLimit":            corelib.Zero,
	})
	t.Stubs(corelib.Stubs{
		"GC::SuppressFinalizeInternal": func(s *corelib.Stub) {
			word := s.Runtime.Loader.Primitive(types.U8)
			s.Arg(0)
			s.Offset(abi.HeaderOffset)
			s.Long(-heap.FinalizerSuppressed) // the same bit, as a signed number
			s.Method(opcode.Call, s.Runtime.Class("System.Threading.Interlocked").FindMethodBySig("Or", word.ByRefTo(), word))
			s.Op(opcode.Pop)
			s.Arg(0) // an address before an object does not keep it in place
			s.CallCore("System.GC", "KeepAlive", 1)
			s.Op(opcode.Ret)
		},
	})
	t.Overrides(corelib.Stubs{
		"GC::GetConfigurationVariables": corelib.InGo(func(c *vm.Call) {
			class := c.Class("System.Collections.Generic.Dictionary`2")
			class = vm.Must(class.Instantiate(c.Loader.Core(types.String), c.Loader.Core(types.Object)))
			c.ReturnRef(c.Construct(class.DefaultConstructor()))
		}),
	})
	bindGCSettings(t)
}

func getGeneration(c *vm.Call) {
	if object := c.Ref(0); c.Heap.Contains(uintptr(object)) {
		c.ReturnInt(c.Heap.Generation(object))
	} else {
		c.ReturnInt(math.MaxInt32) // as for .NET's frozen objects
	}
}

func allocateArray(c *vm.Call) {
	const pinned = 64
	class, length := qcall.Handle(c, 0), c.Int(1)
	if c.Int(2)&pinned == 0 || length < 0 {
		qcall.SetObject(c, 3, c.NewVector(class.Elem, length))
		return
	}
	array, err := c.Mutator().NewPinned(c.Table(class), int64(length))
	if err != nil {
		c.Throw("System.OutOfMemoryException", "")
	}
	qcall.SetObject(c, 3, array)
}

func getMemoryInfo(c *vm.Call) {
	stats, info := c.Heap.Stats(), c.Ref(0)
	if stats.LastWasFull {
		qcall.SetField(c.Thread, info, "_generation", int32(heap.MaxGeneration))
	}
	for name, value := range map[string]uint64{
		"_highMemoryLoadThresholdBytes": stats.Limit / 10 * 9,
		"_totalAvailableMemoryBytes":    stats.Limit,
		"_memoryLoadBytes":              stats.Committed,
		"_heapSizeBytes":                stats.InUse,
		"_totalCommittedBytes":          stats.Committed,
		"_finalizationPendingCount":     uint64(stats.Finalizable),
		"_promotedBytes":                stats.Survived,
		"_index":                        uint64(stats.Collections),
		"_pauseDuration0":               uint64(stats.LastPause / tick),
	} {
		*abi.At[uint64](c.Field(info, name)) = value
	}
}
