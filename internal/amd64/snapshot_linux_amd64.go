package amd64

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/mem"
)

const pageSize = 4096

// restored is the code that came from a snapshot, which precedes all other.
type restored struct {
	size   uintptr
	codeAt func(address uintptr) *engine.Code
}

// reserveArena tries for an address first, unless that is zero.
func reserveArena(base uintptr) (uintptr, error) {
	if base == 0 {
		return mem.Reserve(arenaSize)
	}
	const flags = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	arena, err := unix.MmapPtr(-1, 0, unsafe.Pointer(abi.At[byte](base)), arenaSize, unix.PROT_NONE, flags)
	if err != nil {
		return mem.Reserve(arenaSize)
	}
	return uintptr(arena), nil
}

func (e *nativeEngine) Base() uintptr { return e.stubArea.start }

func (e *nativeEngine) Snapshot() engine.Snapshot {
	used := func(from uintptr, a *area) engine.Pages { return engine.Pages{Bytes: mem.Bytes(from, a.next-from)} }
	return engine.Snapshot{
		Stubs: used(e.entries, &e.stubArea), Code: used(e.methods.start, &e.methods), Data: used(e.data.start, &e.data),
		EntryIDs: e.entryIDs,
	}
}

func (e *nativeEngine) Restore(s engine.Snapshot, codeAt func(uintptr) *engine.Code) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stubArea.next != e.entries || e.methods.next != e.methods.start || e.data.next != e.data.start {
		return errors.New("the engine is already in use")
	}
	if err := errors.Join(e.stubArea.fill(s.Stubs), e.methods.fill(s.Code), e.data.fill(s.Data)); err != nil {
		return err
	}
	e.entryIDs = slices.Clip(s.EntryIDs)
	e.restored = restored{uintptr(len(s.Code.Bytes)), codeAt}
	e.index.next = e.restored.size &^ (indexStep - 1)
	return nil
}

// fill takes the next pages of an area for a private copy of some.
func (a *area) fill(p engine.Pages) error {
	size := uintptr(len(p.Bytes))
	address, err := a.take(size, pageSize)
	if err != nil || size == 0 {
		return err
	}
	if p.File != nil {
		protection := unix.PROT_READ | unix.PROT_WRITE
		if a.access == mem.ReadWriteExecute {
			protection |= unix.PROT_EXEC
		}
		// A file system that allows no execution refuses this before anything is unmapped.
		_, err := unix.MmapPtr(int(p.File.Fd()), p.Offset, unsafe.Pointer(abi.At[byte](address)), size, protection, unix.MAP_PRIVATE|unix.MAP_FIXED)
		if err == nil {
			return nil
		}
	}
	mem.Populate(address, size)
	copy(mem.Bytes(address, size), p.Bytes)
	return nil
}

func (e *nativeEngine) Adopt(code engine.Code) *engine.Code { return &(&method{Code: code}).Code }

func (e *nativeEngine) TablesOf(data []byte) []byte {
	body, _ := link.ParseBody(data) // Install has checked it
	body.JumpTargets = 0
	return link.AppendBody(nil, &body.Header, nil, nil, new(body.Tables()))
}
