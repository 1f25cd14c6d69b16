package heap

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/mem"
)

// Handle is the address of a word that holds a reference. Anyone may read the
// word; only the heap's methods write it.
type Handle uintptr

// HandleKind says what a handle does for its target. The first four are GCHandleType's values.
type HandleKind uint8

// The kinds of handle.
const (
	Weak             HandleKind = iota // cleared before the target's finalizer runs
	WeakResurrection                   // cleared once the target is gone for good
	Strong
	Pinned
	Dependent // as WeakResurrection, and keeps a second object alive as long as the target

	freeHandle
)

type handleEntry struct {
	target, dependent abi.Ref
	kind              HandleKind
	recent            bool // in handleTable.recent
}

const handlesPerChunk = int(mem.Granule / unsafe.Sizeof(handleEntry{}))

type handleTable struct {
	chunks [][]handleEntry // each as long as its entries ever used
	free   []*handleEntry
	recent []*handleEntry // written since the last collection: only these can refer to young objects
	// weak lists, by kind, the entries that this collection has yet to settle.
	weak    [freeHandle][]*handleEntry
	waiting []*handleEntry
}

func (handle Handle) entry() *handleEntry { return abi.At[handleEntry](uintptr(handle)) }

// Target returns the object, or null if it has been collected.
func (handle Handle) Target() abi.Ref { return handle.entry().target }

// Dependent returns the second object of a Dependent handle, or null if the target is.
func (handle Handle) Dependent() abi.Ref {
	if handle.Target() == 0 {
		return 0
	}
	return handle.entry().dependent
}

// NewHandle makes a handle, which lasts until FreeHandle. It never collects.
func (h *Heap) NewHandle(kind HandleKind, target abi.Ref) (Handle, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	entry, err := h.handles.allocate()
	if err != nil {
		return 0, errors.Join(ErrOutOfMemory, err)
	}
	entry.kind, entry.target = kind, target
	h.handles.written(entry)
	return Handle(abi.AddressOf(entry)), nil
}

// FreeHandle ends a handle.
func (h *Heap) FreeHandle(handle Handle) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if entry := handle.entry(); entry.kind != freeHandle {
		*entry = handleEntry{kind: freeHandle, recent: entry.recent}
		h.handles.free = append(h.handles.free, entry)
	}
}

// SetTarget changes a handle's object.
func (h *Heap) SetTarget(handle Handle, target abi.Ref) {
	h.mu.Lock()
	defer h.mu.Unlock()
	handle.entry().target = target
	h.handles.written(handle.entry())
}

// CompareExchangeTarget changes a handle's object if it is comparand, and returns what it was.
func (h *Heap) CompareExchangeTarget(handle Handle, value, comparand abi.Ref) (old abi.Ref) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if old = handle.Target(); old == comparand {
		handle.entry().target = value
		h.handles.written(handle.entry())
	}
	return old
}

// SetDependent changes the second object of a Dependent handle.
func (h *Heap) SetDependent(handle Handle, dependent abi.Ref) {
	h.mu.Lock()
	defer h.mu.Unlock()
	handle.entry().dependent = dependent
	h.handles.written(handle.entry())
}

func (table *handleTable) allocate() (*handleEntry, error) {
	if last := len(table.free) - 1; last >= 0 {
		entry := table.free[last]
		table.free = table.free[:last]
		return entry, nil
	}
	if len(table.chunks) == 0 || len(table.chunks[len(table.chunks)-1]) == handlesPerChunk {
		address, err := mem.Allocate(mem.Granule, mem.ReadWrite)
		if err != nil {
			return nil, err
		}
		table.chunks = append(table.chunks, abi.Slice[handleEntry](address, handlesPerChunk)[:0])
	}
	chunk := &table.chunks[len(table.chunks)-1]
	*chunk = (*chunk)[:len(*chunk)+1]
	return &(*chunk)[len(*chunk)-1], nil
}

func (table *handleTable) written(entry *handleEntry) {
	if !entry.recent {
		entry.recent = true
		table.recent = append(table.recent, entry)
	}
}

func (table *handleTable) release() error {
	chunks := table.chunks
	*table = handleTable{}
	var err error
	for _, chunk := range chunks {
		err = errors.Join(err, mem.Release(abi.AddressOf(&chunk[0]), mem.Granule))
	}
	return err
}

func (table *handleTable) all(yield func(*handleEntry) bool) {
	for _, chunk := range table.chunks {
		for i := range chunk {
			if !yield(&chunk[i]) {
				return
			}
		}
	}
}

// traceStrong hands strong and pinned handles to the tracer, and lists the others.
func (table *handleTable) traceStrong(t *tracer, full bool) {
	visit := func(entry *handleEntry) {
		entry.recent = false
		switch {
		case entry.target == 0:
			entry.dependent = 0
		case entry.kind == Strong:
			t.push(abi.AddressOf(&entry.target))
		case entry.kind == Pinned:
			t.pin(entry.target)
		case entry.kind != freeHandle:
			table.weak[entry.kind] = append(table.weak[entry.kind], entry)
		}
	}
	if full {
		for entry := range table.all {
			visit(entry)
		}
	} else {
		for _, entry := range table.recent {
			visit(entry)
		}
	}
	table.recent = table.recent[:0]
	table.waiting = append(table.waiting[:0], table.weak[Dependent]...)
}

// traceDependents keeps the dependents of live targets, which may bring more targets to life.
func (table *handleTable) traceDependents(t *tracer) {
	for before := -1; before != len(table.waiting); {
		before = len(table.waiting)
		table.waiting = slices.DeleteFunc(table.waiting, func(entry *handleEntry) bool {
			if t.survivor(entry.target) == 0 {
				return false
			}
			t.push(abi.AddressOf(&entry.dependent))
			t.run()
			return true
		})
		slices.Reverse(table.waiting) // so that a chain takes two passes, whichever way it runs
	}
}

// updateWeak makes the handles of a kind follow their targets, or forget dead ones.
func (table *handleTable) updateWeak(s *space, kind HandleKind) {
	for _, entry := range table.weak[kind] {
		if entry.target = s.survivor(entry.target); entry.target == 0 {
			entry.dependent = 0
		}
	}
	table.weak[kind] = table.weak[kind][:0]
}
