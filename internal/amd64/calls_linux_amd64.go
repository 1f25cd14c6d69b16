package amd64

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// Code calls through cells, which suits any callee. A direct call is faster, so
// lasting code gets one wherever the callee has code already. If that is later
// replaced, the call still arrives by way of Redirect's jump, or is patched.

// The first two bytes of instructions, as little-endian numbers.
const (
	callThroughCell = 0x15FF
	directCall      = 0xE867 // with a prefix that does nothing, to keep the length
	countDown       = 0x2D83 // what OpTick starts with
	jumpOpcode      = 0xE9
)

func isReplaceable(entry uintptr) bool { return *abi.At[uint16](entry) == countDown }

// bindCalls makes calls direct, in code that nothing runs yet.
func (e *nativeEngine) bindCalls(code *engine.Code, body *link.Body) {
	if isReplaceable(code.Entry) {
		return
	}
	for offset, target := range body.Relocations {
		symbol, field := target-int(link.NumStubs), code.Entry+uintptr(offset)
		if symbol < 0 || offset < 2 || code.Symbols[symbol].Kind != ir.SymCall || *abi.At[uint16](field - 2) != callThroughCell {
			continue
		}
		callee := atomic.LoadUintptr(abi.At[uintptr](code.Addresses[symbol]))
		if callee-e.methods.start >= methodsSize {
			continue
		}
		if isReplaceable(callee) {
			// Another processor fetches a patch whole only if it lies within 16 bytes.
			if field%16 > 12 {
				continue
			}
			if e.callers == nil {
				e.callers = map[uintptr][]uintptr{}
			}
			e.callers[callee] = append(e.callers[callee], field)
		}
		*abi.At[uint16](field - 2) = directCall
		aim(field, callee)
	}
}

func aim(field, target uintptr) {
	*abi.At[uint32](field) = uint32(target - (field + 4))
}

// Redirect overwrites the first instruction with a jump, by one aligned store.
func (e *nativeEngine) Redirect(old *engine.Code, target uintptr) {
	const jumpSize = 5
	e.mu.Lock()
	defer e.mu.Unlock()
	word := abi.At[atomic.Uint64](old.Entry)
	word.Store(word.Load()>>(8*jumpSize)<<(8*jumpSize) | uint64(uint32(target-old.Entry-jumpSize))<<8 | jumpOpcode)
	fields := e.callers[old.Entry]
	for _, field := range fields {
		aim(field, target)
	}
	if delete(e.callers, old.Entry); len(fields) > 0 && isReplaceable(target) {
		e.callers[target] = append(e.callers[target], fields...)
	}
}
