package dotnet

import (
	"sync/atomic"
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
		"GCInterface_Collect":                  func(c *vm.Call) { c.Collect(c.Int(0) != 0) },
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

		"GC::GetMaxGeneration":      func(c *vm.Call) { c.ReturnInt(heap.MaxGeneration) },
		"GC::GetGenerationInternal": func(c *vm.Call) { c.ReturnInt(c.Heap.Generation(c.Ref(0))) },
		"GC::_CollectionCount": func(c *vm.Call) {
			switch stats, generation := c.Heap.Stats(), c.Int(0); {
			case generation == 0:
				c.ReturnInt(stats.Collections)
			case generation <= heap.MaxGeneration:
				c.ReturnInt(stats.FullCollections)
			default:
				c.ReturnInt(0)
			}
		},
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

// bindGCSettings remembers the modes that a program asks for. The collector has only one.
func bindGCSettings(t *corelib.Table) {
	const notEnoughMemory, notInProgress, notApplicable = 1, 1, 4
	var latency, compaction atomic.Int32 // less one, so that zero is the default
	t.Natives(corelib.Natives{
		"GCSettings::get_IsServerGC":       corelib.Zero,
		"GCSettings::GetGCLatencyMode":     func(c *vm.Call) { c.ReturnInt(int(latency.Load() + 1)) },
		"GCSettings::GetLOHCompactionMode": func(c *vm.Call) { c.ReturnInt(int(compaction.Load() + 1)) },
		"GCSettings::SetLOHCompactionMode": func(c *vm.Call) { compaction.Store(c.Int32(0) - 1) },
		"GCSettings::SetGCLatencyMode": func(c *vm.Call) {
			latency.Store(c.Int32(0) - 1)
			c.ReturnInt(0)
		},
		"GCInterface_StartNoGCRegion":        func(c *vm.Call) { c.ReturnInt(notEnoughMemory) },
		"GCInterface_EndNoGCRegion":          func(c *vm.Call) { c.ReturnInt(notInProgress) },
		"GC::_RegisterForFullGCNotification": corelib.Zero,
		"GC::_CancelFullGCNotification":      corelib.Zero,
		"GCInterface_WaitForFullGCApproach":  func(c *vm.Call) { c.ReturnInt(notApplicable) },
		"GCInterface_WaitForFullGCComplete":  func(c *vm.Call) { c.ReturnInt(notApplicable) },
	})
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
	for name, value := range map[string]uint64{
		"_highMemoryLoadThresholdBytes": stats.Limit / 10 * 9,
		"_totalAvailableMemoryBytes":    stats.Limit,
		"_memoryLoadBytes":              stats.Committed,
		"_heapSizeBytes":                stats.InUse,
		"_totalCommittedBytes":          stats.Committed,
		"_finalizationPendingCount":     uint64(stats.Finalizable),
		"_index":                        uint64(stats.Collections),
		"_pauseDuration0":               uint64(stats.LastPause / tick),
	} {
		*abi.At[uint64](c.Field(info, name)) = value
	}
}
