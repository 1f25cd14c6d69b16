package interp

import (
	"math"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// frame is the address of the running frame, with its cells as methods.
type frame uintptr

func (f frame) at(c cell) *uint64     { return abi.At[uint64](uintptr(f) + uintptr(c)) }
func (f frame) word(c cell) uint64    { return *f.at(c) }
func (f frame) int32(c cell) int32    { return int32(f.word(c)) }
func (f frame) f64(c cell) float64    { return math.Float64frombits(f.word(c)) }
func (f frame) f32(c cell) float32    { return math.Float32frombits(uint32(f.word(c))) }
func (f frame) set(c cell, x uint64)  { *f.at(c) = x }
func (f frame) set32(c cell, x int32) { f.set(c, uint64(uint32(x))) }

func (f frame) setF64(c cell, x float64) { f.set(c, math.Float64bits(x)) }
func (f frame) setF32(c cell, x float32) { f.set(c, uint64(math.Float32bits(x))) }

func (f frame) address(in *instruction) uintptr {
	return uintptr(f.word(in.a) + f.word(in.b)<<(in.detail[0]&3) + uint64(in.c))
}

const instructionSize = unsafe.Sizeof(instruction{})

// cursor is the address of an instruction. Go's heap does not move, and the engine keeps every procedure.
type cursor uintptr

func (p *procedure) start() cursor { return cursor(abi.AddressOf(unsafe.SliceData(p.instructions))) }

func (c cursor) plus(n int32) cursor { return c + cursor(n)*cursor(instructionSize) }

// run interprets the innermost activation. It returns true when that has finished,
// and false when it was diverted. What needs a Go call is left to Thread.serve, which
// keeps this loop's variables in registers.
func (t *Thread) run() bool {
	for t.diversion == none {
		in := t.execute()
		if in == nil || t.serve(in) {
			return true
		}
	}
	return false
}

// execute runs up to an instruction that it cannot, and returns it, or nil at the end of the activation.
func (t *Thread) execute() *instruction {
	f := frame(t.frame)
	start := t.procedureOf(t.frame).start()
	pc := start.plus(headerOf(t.frame).pc)
	for {
		in := abi.At[instruction](uintptr(pc))
		pc += cursor(instructionSize)
		var taken bool
		var function uintptr
		switch in.op {
		case opMove:
			f.set(in.to, f.word(in.a))
			continue
		case opFrameAddress:
			f.set(in.to, uint64(f)+uint64(in.a))
			continue
		case opThread:
			f.set(in.to, uint64(t.memory))
			continue
		case opException:
			f.set(in.to, uint64(t.exception))
			t.exception = 0
			continue
		case opResult:
			f.set(in.to, t.results[in.a&(ir.MaxResults-1)])
			continue
		case opSetResult:
			t.results[in.to&(ir.MaxResults-1)] = f.word(in.a)
			continue
		case opAdd32:
			f.set32(in.to, f.int32(in.a)+f.int32(in.b))
			continue
		case opAdd64:
			f.set(in.to, f.word(in.a)+f.word(in.b))
			continue
		case opSub32:
			f.set32(in.to, f.int32(in.a)-f.int32(in.b))
			continue
		case opSub64:
			f.set(in.to, f.word(in.a)-f.word(in.b))
			continue
		case opMul32:
			f.set32(in.to, f.int32(in.a)*f.int32(in.b))
			continue
		case opMul64:
			f.set(in.to, f.word(in.a)*f.word(in.b))
			continue
		case opAnd:
			f.set(in.to, f.word(in.a)&f.word(in.b))
			continue
		case opOr:
			f.set(in.to, f.word(in.a)|f.word(in.b))
			continue
		case opXor:
			f.set(in.to, f.word(in.a)^f.word(in.b))
			continue
		case opShl32:
			f.set32(in.to, f.int32(in.a)<<(f.word(in.b)&31))
			continue
		case opShl64:
			f.set(in.to, f.word(in.a)<<(f.word(in.b)&63))
			continue
		case opShr32:
			f.set32(in.to, f.int32(in.a)>>(f.word(in.b)&31))
			continue
		case opShr64:
			f.set(in.to, uint64(int64(f.word(in.a))>>(f.word(in.b)&63)))
			continue
		case opUShr32:
			f.set(in.to, f.word(in.a)>>(f.word(in.b)&31))
			continue
		case opUShr64:
			f.set(in.to, f.word(in.a)>>(f.word(in.b)&63))
			continue
		case opDiv32:
			if y := f.int32(in.b); y > 0 {
				f.set32(in.to, f.int32(in.a)/y)
				continue
			}
			goto leave
		case opRem32:
			if y := f.int32(in.b); y > 0 {
				f.set32(in.to, f.int32(in.a)%y)
				continue
			}
			goto leave
		case opAddF64:
			f.setF64(in.to, f.f64(in.a)+f.f64(in.b))
			continue
		case opSubF64:
			f.setF64(in.to, f.f64(in.a)-f.f64(in.b))
			continue
		case opMulF64:
			f.setF64(in.to, f.f64(in.a)*f.f64(in.b))
			continue
		case opDivF64:
			f.setF64(in.to, f.f64(in.a)/f.f64(in.b))
			continue
		case opAddF32:
			f.setF32(in.to, f.f32(in.a)+f.f32(in.b))
			continue
		case opSubF32:
			f.setF32(in.to, f.f32(in.a)-f.f32(in.b))
			continue
		case opMulF32:
			f.setF32(in.to, f.f32(in.a)*f.f32(in.b))
			continue
		case opDivF32:
			f.setF32(in.to, f.f32(in.a)/f.f32(in.b))
			continue
		case opSignExtend32:
			f.set(in.to, uint64(f.int32(in.a)))
			continue
		case opInt32ToF64:
			f.setF64(in.to, float64(f.int32(in.a)))
			continue
		case opSqrtF64:
			f.setF64(in.to, math.Sqrt(f.f64(in.a)))
			continue
		case opMoveIf:
			from := in.c
			if f.word(in.a) != 0 {
				from = in.b
			}
			f.set(in.to, f.word(from))
			continue

		case opAddress:
			f.set(in.to, uint64(f.address(in)))
			continue
		case opLoad8:
			if a := f.address(in); a >= abi.NullPage {
				f.set(in.to, uint64(*abi.At[uint8](a)))
				continue
			}
			goto leave
		case opLoad16:
			if a := f.address(in); a >= abi.NullPage {
				f.set(in.to, uint64(*abi.At[uint16](a)))
				continue
			}
			goto leave
		case opLoad32:
			if a := f.address(in); a >= abi.NullPage {
				f.set(in.to, uint64(*abi.At[uint32](a)))
				continue
			}
			goto leave
		case opLoad64:
			if a := f.address(in); a >= abi.NullPage {
				f.set(in.to, *abi.At[uint64](a))
				continue
			}
			goto leave
		case opStore8:
			if a := f.address(in); a >= abi.NullPage {
				*abi.At[uint8](a) = uint8(f.word(in.to))
				continue
			}
			goto leave
		case opStore16:
			if a := f.address(in); a >= abi.NullPage {
				*abi.At[uint16](a) = uint16(f.word(in.to))
				continue
			}
			goto leave
		case opStore32:
			if a := f.address(in); a >= abi.NullPage {
				*abi.At[uint32](a) = uint32(f.word(in.to))
				continue
			}
			goto leave
		case opStore64:
			if a := f.address(in); a >= abi.NullPage {
				*abi.At[uint64](a) = f.word(in.to)
				continue
			}
			goto leave
		case opStoreRef:
			if a := f.address(in); a >= abi.NullPage {
				*abi.At[uint64](a) = f.word(in.to)
				t.markCard(a)
				continue
			}
			goto leave
		case opLoadFrame32:
			f.set(in.to, uint64(*abi.At[uint32](uintptr(f) + uintptr(in.a))))
			continue
		case opLoadFrame64:
			f.set(in.to, f.word(in.a))
			continue
		case opStoreFrame32:
			*abi.At[uint32](uintptr(f) + uintptr(in.a)) = uint32(f.word(in.to))
			continue
		case opStoreFrame64:
			f.set(in.a, f.word(in.to))
			continue
		case opBoundsCheck:
			if f.word(in.a) < f.word(in.b) {
				continue
			}
			goto leave
		case opNullCheck:
			if f.word(in.a) >= abi.NullPage {
				continue
			}
			goto leave
		case opNew:
			if object := t.state.AllocNext; object+uintptr(in.c) <= t.state.AllocLimit {
				*abi.At[uint64](object) = f.word(in.a)
				t.state.AllocNext = (object + uintptr(in.c) + wordSize - 1) &^ (wordSize - 1)
				f.set(in.to, uint64(object))
				continue
			}
			goto leave
		case opInitType:
			if abi.At[abi.MethodTable](uintptr(f.word(in.a))).Initialized != 0 {
				continue
			}
			goto leave

		case opJump:
			taken = true
		case opLoop:
			if taken = true; t.state.StopRequested.Load() != 0 {
				goto leave
			}
		case opIfEqual:
			taken = f.word(in.a) == f.word(in.b)
		case opIfNotEqual:
			taken = f.word(in.a) != f.word(in.b)
		case opIfLess32:
			taken = f.int32(in.a) < f.int32(in.b)
		case opIfAtMost32:
			taken = f.int32(in.a) <= f.int32(in.b)
		case opIfLess64:
			taken = int64(f.word(in.a)) < int64(f.word(in.b))
		case opIfAtMost64:
			taken = int64(f.word(in.a)) <= int64(f.word(in.b))
		case opIfBelow:
			taken = f.word(in.a) < f.word(in.b)
		case opIfNotAbove:
			taken = f.word(in.a) <= f.word(in.b)
		case opIfLessF64:
			taken = f.f64(in.a) < f.f64(in.b)
		case opIfNotLessF64:
			taken = !(f.f64(in.a) < f.f64(in.b))
		case opSwitch:
			pc = pc.plus(int32(min(f.word(in.a), uint64(in.b-1))))
			continue

		case opArgument:
			frame(headerOf(uintptr(f)).top).set(in.to, f.word(in.a))
			continue
		case opArguments:
			callee := frame(headerOf(uintptr(f)).top)
			callee.set(in.to, f.word(in.a))
			callee.set(in.to+wordSize, f.word(in.b))
			callee.set(in.to+2*wordSize, f.word(in.c))
			continue
		case opCall:
			function = uintptr(f.word(in.a))
			goto call
		case opCallCell:
			function = *abi.At[uintptr](uintptr(f.word(in.a)))
			goto call
		case opCallVirtual:
			if receiver := frame(headerOf(uintptr(f)).top).word(headerSize); receiver >= abi.NullPage {
				function = virtualSlot(abi.Ref(receiver), in.b)
				goto call
			}
			goto leave
		case opReturn:
			result := f.word(in.a)
			if f = frame(headerOf(uintptr(f)).caller); f == 0 {
				t.results[0] = result
				return nil
			}
			t.frame = uintptr(f)
			h := headerOf(uintptr(f))
			start = h.start
			pc = start.plus(h.pc + 1)
			f.set(abi.At[instruction](uintptr(pc)-instructionSize).to, result)
			continue
		default:
			goto leave
		}
		if taken {
			pc = start.plus(in.to)
		}
		continue

	call:
		if h := headerOf(uintptr(f)); function >= abi.NullPage && in.detail[0] != isTail && t.state.StopRequested.Load() == 0 {
			d := abi.At[descriptor](function)
			if d.kind == isEntry {
				d = abi.At[descriptor](d.target.Load())
			}
			if d.kind != isProcedure || d.target.Load() != 0 {
				goto leave
			}
			if p := t.engine.procedures.Get(d.number); h.top+uintptr(p.size) <= t.limit {
				h.pc = int32(uintptr(pc-start)/instructionSize) - 1
				t.frame = p.open(h.top, uintptr(f))
				f, start = frame(t.frame), p.start()
				pc = start
				continue
			}
		}
	leave:
		headerOf(uintptr(f)).pc = int32(uintptr(pc-start)/instructionSize) - 1
		return in
	}
}

func virtualSlot(receiver abi.Ref, slot int32) uintptr {
	return *abi.At[uintptr](abi.AddressOf(receiver.Table()) + uintptr(abi.TableSlots) + uintptr(slot)*wordSize)
}

func (t *Thread) markCard(address uintptr) {
	*abi.At[uint8](t.state.Cards + address>>abi.CardShift&abi.CardMask) = 1
}
