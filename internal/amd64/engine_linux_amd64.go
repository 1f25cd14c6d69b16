package amd64

import (
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/codegen"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/mem"
)

type nativeEngine struct {
	options codegen.Options
	debug   debugOutput
	arena   uintptr
	stubs   [link.NumStubs]uintptr

	methodsStart uintptr
	index        methodIndex // readers need no lock
	restored     restored

	mu                      sync.RWMutex
	stubArea, methods, data area
	cells, cellsEnd         uintptr // packed together, for the cache's sake
	entries                 uintptr // the first of the small stubs, which follow the shared ones
	entryIDs                []int32 // for each of those, or -1
	slotStubs               []uintptr
	callers                 map[uintptr][]uintptr // by a replaceable entry, the direct calls of it
}

// method is installed code. Its Code comes first, so that one address is both.
type method struct {
	engine.Code
	next      atomic.Pointer[method] // by address
	unwinding atomic.Pointer[unwinding]
}

func methodOf(code *engine.Code) *method { return (*method)(unsafe.Pointer(code)) }

// New makes an engine.
func New() (engine.Engine, error) { return NewAt(0) }

// NewAt is New with a wish for the Base of engine.Snapshots: a multiple of 256 MiB, or zero.
func NewAt(base uintptr) (engine.Engine, error) {
	if !Available() {
		return nil, errors.New("the JIT compiler needs a processor with SSE4.2")
	}
	if err := installSignalHandlers(); err != nil {
		return nil, err
	}
	arena, err := reserveArena(base)
	if err != nil {
		return nil, err
	}
	start := mem.RoundUp(arena, zoneSize)
	e := &nativeEngine{
		arena:        arena,
		methodsStart: start + stubsSize,
		debug:        newDebugOutput(),
		stubArea:     newArea("stubs", mem.ReadWriteExecute, start, stubsSize),
		methods:      newArea("machine code", mem.ReadWriteExecute, start+stubsSize, methodsSize),
		data:         newArea("types and static fields", mem.ReadWrite, start+stubsSize+methodsSize, dataSize),
	}
	e.options = codegen.Options{AVX2: HasAVX2(), MarkAll: e.debug.dump != ""}
	code, offsets := codegen.Stubs(e.options)
	if _, err := e.stubArea.take(uintptr(len(code)), x64.CacheLine); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	copy(mem.Bytes(start, uintptr(len(code))), code)
	for s, offset := range offsets {
		e.stubs[s] = start + uintptr(offset)
	}
	e.entries = mem.RoundUp(e.stubArea.next, pageSize)
	e.stubArea.next = e.entries
	e.stubArea.setZones(stubCode)
	e.methods.setZones(methodCode)
	e.debug.nameStubs(e)
	return e, nil
}

func (e *nativeEngine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.arena == 0 {
		return nil
	}
	e.stubArea.setZones(noCode)
	e.methods.setZones(noCode)
	err := errors.Join(mem.Release(e.arena, arenaSize), e.debug.close())
	e.arena, e.callers, e.restored = 0, nil, restored{}
	e.index.clear()
	e.stubArea, e.methods, e.data, e.cells = area{}, area{}, area{}, e.cellsEnd
	return err
}

func (e *nativeEngine) Data(size, align int) (uintptr, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.data.take(uintptr(size), uintptr(max(align, 1)))
}

func (e *nativeEngine) HasVectors() bool { return e.options.AVX2 }

func (e *nativeEngine) NewCompiler() engine.Compiler { return &codegen.Compiler{Options: e.options} }

func (e *nativeEngine) Install(o *engine.Object, addresses []uintptr) (*engine.Code, error) {
	body, err := link.ParseBody(o.Body)
	if err != nil {
		return nil, err
	}
	size := uintptr(len(body.Code))
	e.mu.Lock()
	defer e.mu.Unlock()
	entry, err := e.methods.take(size, uintptr(body.Align))
	if err != nil {
		return nil, err
	}
	if err := body.Link(mem.Bytes(entry, size), entry, &e.stubs, addresses); err != nil {
		return nil, err
	}
	m := &method{Code: engine.Code{Object: o, Entry: entry, Size: int(size), Addresses: addresses}}
	e.index.add(m, entry-e.methodsStart)
	e.bindCalls(&m.Code, &body)
	e.debug.report(&m.Code)
	return &m.Code, nil
}

func (e *nativeEngine) CodeAt(address uintptr) *engine.Code {
	if m := e.methodAt(address); m != nil {
		return &m.Code
	}
	return nil
}

func (e *nativeEngine) methodAt(address uintptr) *method {
	switch offset := address - e.methodsStart; {
	case offset < e.restored.size:
		return methodOf(e.restored.codeAt(address))
	case offset < methodsSize:
		return e.index.find(address, offset)
	}
	return nil
}

// Entries, unboxing stubs and slot stubs all have this size.
const smallStubSize = 16

// smallStub is one being written.
type smallStub struct {
	address uintptr
	code    []byte
}

func (e *nativeEngine) newSmallStub(id int64) (smallStub, error) {
	address, err := e.stubArea.take(smallStubSize, smallStubSize)
	if err != nil {
		return smallStub{}, err
	}
	e.entryIDs = append(e.entryIDs, int32(id))
	return smallStub{address, mem.Bytes(address, smallStubSize)[:0]}, nil
}

// relative adds an instruction that ends with the distance to target.
func (s *smallStub) relative(opcode string, target uintptr) {
	s.code = append(s.code, opcode...)
	s.code = binary.LittleEndian.AppendUint32(s.code, uint32(target-s.address)-uint32(len(s.code)+4))
}

// ask adds "mov eax, number; jmp stub".
func (s *smallStub) ask(number uint32, stub uintptr) {
	s.code = binary.LittleEndian.AppendUint32(append(s.code, 0xB8), number)
	s.relative("\xE9", stub)
}

func (e *nativeEngine) NewEntry(id uint32) (function, cell uintptr, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cells == e.cellsEnd {
		const batch = 1024
		cells, err := e.data.take(batch, x64.CacheLine)
		if err != nil {
			return 0, 0, err
		}
		e.cells, e.cellsEnd = cells, cells+batch
	}
	s, err := e.newSmallStub(int64(id))
	if err != nil {
		return 0, 0, err
	}
	cell, e.cells = e.cells, e.cells+abi.WordSize
	s.relative("\xFF\x25", cell) // jmp [cell]
	*abi.At[uintptr](cell) = s.address + uintptr(len(s.code))
	s.ask(id, e.stubs[link.Prepare])
	return s.address, cell, nil
}

func (e *nativeEngine) EntryID(function uintptr) (id uint32, ok bool) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	i := (function - e.entries) / smallStubSize
	if function%smallStubSize != 0 || i >= uintptr(len(e.entryIDs)) || e.entryIDs[i] < 0 {
		return 0, false
	}
	return uint32(e.entryIDs[i]), true
}

func (e *nativeEngine) NewUnboxingStub(function uintptr) (uintptr, error) {
	id, ok := e.EntryID(function)
	if !ok {
		return 0, errors.New("an unboxing stub must call an entry")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	s, err := e.newSmallStub(int64(id))
	if err != nil {
		return 0, err
	}
	s.code = append(s.code, 0x48, 0x83, 0xC7, abi.DataOffset) // add rdi, 8
	s.relative("\xFF\x25", relativeTarget(function+6))        // the entry's own jump
	return s.address, nil
}

// relativeTarget returns what the instruction that ends at an address refers to.
func relativeTarget(end uintptr) uintptr { return end + uintptr(*abi.At[int32](end - 4)) }

func (e *nativeEngine) SlotStub(slot int) (uintptr, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for slot >= len(e.slotStubs) {
		s, err := e.newSmallStub(-1)
		if err != nil {
			return 0, err
		}
		s.ask(uint32(len(e.slotStubs)), e.stubs[link.ResolveSlot])
		e.slotStubs = append(e.slotStubs, s.address)
	}
	return e.slotStubs[slot], nil
}
