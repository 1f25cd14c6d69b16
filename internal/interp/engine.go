package interp

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/mem"
	"github.com/cil/cil/internal/types"
)

// Engine is the interpreter, as an engine.Engine.
type Engine struct {
	procedures types.Table[procedure]

	mutex       sync.Mutex
	count       uint32 // of procedures
	chunks      []chunk
	next        uintptr // in the last chunk
	descriptors map[uintptr]bool
	slotStubs   map[int]uintptr
}

type chunk struct{ start, size uintptr }

// descriptor is what a function pointer points at.
type descriptor struct {
	kind   descriptorKind
	number uint32         // of the procedure, entry or slot
	target atomic.Uintptr // the function to go on to: an entry's cell, or a redirection
}

type descriptorKind uint32

const (
	isProcedure descriptorKind = iota + 1
	isEntry
	isUnboxing
	isSlotStub
	isUnprepared // what an entry's cell first holds
)

const chunkSize = 4 * mem.Granule

// New returns an interpreter that holds no memory yet.
func New() *Engine {
	return &Engine{descriptors: map[uintptr]bool{}, slotStubs: map[int]uintptr{}}
}

// Data implements engine.Engine.
func (e *Engine) Data(size, align int) (uintptr, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.allocate(uintptr(size), uintptr(max(align, 1)))
}

func (e *Engine) allocate(size, align uintptr) (uintptr, error) {
	address := mem.RoundUp(e.next, align)
	if n := len(e.chunks); n == 0 || address+size >= e.chunks[n-1].start+e.chunks[n-1].size {
		fresh := chunk{size: mem.RoundUp(size+1, chunkSize)}
		var err error
		if fresh.start, err = mem.Allocate(fresh.size, mem.ReadWrite); err != nil {
			return 0, err
		}
		e.chunks, address = append(e.chunks, fresh), fresh.start
	}
	e.next = address + size
	return address, nil
}

func (e *Engine) newDescriptor(kind descriptorKind, number uint32, target uintptr) (uintptr, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	address, err := e.allocate(unsafe.Sizeof(descriptor{}), wordSize)
	if err != nil {
		return 0, err
	}
	if kind == isProcedure {
		e.count++
		number = e.count
	}
	d := abi.At[descriptor](address)
	d.kind, d.number = kind, number
	d.target.Store(target)
	e.descriptors[address] = true
	return address, nil
}

// descriptorAt is for an address that may be anything.
func (e *Engine) descriptorAt(address uintptr) *descriptor {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if !e.descriptors[address] {
		return nil
	}
	return abi.At[descriptor](address)
}

// Install implements engine.Engine.
func (e *Engine) Install(o *engine.Object, addresses []uintptr) (*engine.Code, error) {
	address, err := e.newDescriptor(isProcedure, 0, 0)
	if err != nil {
		return nil, err
	}
	p := decode(o.Body)
	for i, word := range p.symbolWords {
		if word >= 0 {
			p.template[word] = uint64(addresses[i])
		}
	}
	p.code = &engine.Code{Object: o, Entry: address, Size: len(o.Body), Addresses: addresses}
	p.number = abi.At[descriptor](address).number
	e.procedures.Set(p.number, p)
	return p.code, nil
}

// Redirect implements engine.Engine.
func (e *Engine) Redirect(old *engine.Code, target uintptr) {
	abi.At[descriptor](old.Entry).target.Store(target)
}

// CodeAt implements engine.Engine.
func (e *Engine) CodeAt(address uintptr) *engine.Code {
	if d := e.descriptorAt(address); d != nil && d.kind == isProcedure {
		return e.procedures.Get(d.number).code
	}
	return nil
}

// NewEntry implements engine.Engine.
func (e *Engine) NewEntry(id uint32) (function, cell uintptr, err error) {
	unprepared, err := e.newDescriptor(isUnprepared, id, 0)
	if err != nil {
		return 0, 0, err
	}
	function, err = e.newDescriptor(isEntry, id, unprepared)
	return function, function + unsafe.Offsetof(descriptor{}.target), err
}

// EntryID implements engine.Engine.
func (e *Engine) EntryID(function uintptr) (id uint32, ok bool) {
	if d := e.descriptorAt(function); d != nil && (d.kind == isEntry || d.kind == isUnboxing) {
		return d.number, true
	}
	return 0, false
}

// NewUnboxingStub implements engine.Engine.
func (e *Engine) NewUnboxingStub(function uintptr) (uintptr, error) {
	return e.newDescriptor(isUnboxing, abi.At[descriptor](function).number, function)
}

// SlotStub implements engine.Engine.
func (e *Engine) SlotStub(slot int) (uintptr, error) {
	e.mutex.Lock()
	stub := e.slotStubs[slot]
	e.mutex.Unlock()
	if stub != 0 {
		return stub, nil
	}
	stub, err := e.newDescriptor(isSlotStub, uint32(slot), 0)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.slotStubs[slot] == 0 {
		e.slotStubs[slot] = stub
	}
	return e.slotStubs[slot], err
}

// Close implements engine.Engine.
func (e *Engine) Close() error {
	var err error
	for _, c := range e.chunks {
		err = errors.Join(err, mem.Release(c.start, c.size))
	}
	e.chunks = nil
	return err
}

// HasVectors reports that the interpreter has no vector operations.
func (e *Engine) HasVectors() bool { return false }
