package amd64_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

func expect[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestFaultsBecomeTraps(t *testing.T) {
	cases := []struct {
		operation string
		argument  uint64
		want      ir.Trap
	}{
		{"v1 = load i32 v0 aux=8 width=4 mayfault", 0, ir.NullReference},
		{"v1 = load ref @static:1 width=8\n v2 = load i32 v1 aux=1000000 width=4 mayfault", 0, ir.NullReference},
		{"v1 = load i32 v0 width=4 mayfault", 1 << 20, ir.AccessViolation},
		{"v1 = load i32 v0 width=4 mayfault", 1 << 63, ir.AccessViolation},
		{"movebytes @static:0 v0 i64:3000 mayfault", 0, ir.NullReference},
		{"fillbytes v0 i32:0 i64:9 mayfault", 0, ir.NullReference},
		{"callindirect v0", 0, ir.NullReference},
		{"callc v0", 0, ir.AccessViolation},
		{"nullcheck v0\n v1 = load i32 v0 aux=8 width=4\n store @static:0 v1 width=4", 0, ir.NullReference},
		{"callvirtual v0 aux=3", 0, ir.NullReference},
		{"v1 = div i64 i64:5 v0 mayfault", 0, ir.DivideByZero},
		{"v1 = rem i64 i64:-0x8000000000000000 v0 mayfault", 1<<64 - 1, ir.Overflow},
		{"v1 = alloca i64 v0\n store v1 i32:0 width=4", 1 << 40, ir.StackOverflow},
	}
	eachLevel(t, func(t *testing.T, m *machine) {
		var frames []int
		m.onTrap = func() {
			frames = m.frameIDs()
			m.thread.Abandon()
		}
		outer := m.define(1, "func i64 ->\nb0:\n v0 = param i64\n call v0 sym=@call:0\n return")
		for _, c := range cases {
			m.define(0, "func i64 ->\nb0:\n v0 = param i64\n"+c.operation+"\n return")
			m.traps = nil
			if outer(c.argument) != nil {
				t.Errorf("%s: returned", c.operation)
			}
			expect(t, c.operation, m.traps, c.want)
			expect(t, c.operation, frames, 0, 1, -1)
		}
		m.traps = nil
		m.thread.Call(0, ir.Signature{}, nil, nil)
		expect(t, "calling null from Go", m.traps, ir.NullReference)
	})
}

func TestGoStillPanicsOnNil(t *testing.T) {
	eachLevel(t, func(t *testing.T, _ *machine) {
		defer func() {
			if _, ok := recover().(runtime.Error); !ok {
				t.Error("no panic")
			}
		}()
		t.Log(*abi.At[int](uintptr(len(t.Name()))))
	})
}

func TestStackOverflowLeavesRoomToReportIt(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		seven := m.define(1, "func -> i32\nb0:\n return i32:7")
		for _, size := range []int{8, 5000, 200_000} {
			recurse := m.define(0, fmt.Sprintf("func ->\nslot s0 size=%d fixed\nb0:\n store s0 i32:1 width=4\n call sym=@call:0\n return", size))
			m.traps, m.onTrap = nil, func() {
				if depth := len(m.frameIDs()); depth < 1<<20/(size+64) {
					t.Errorf("frames of %d bytes: only %d", size, depth)
				}
				m.sees(1)
				expect(t, "nested call", seven(), 7)
				m.thread.Abandon()
			}
			recurse()
			expect(t, "traps", m.traps, ir.StackOverflow)
		}
		throughGo := m.define(0, "func ->\nb0:\n callhost sym=@host:0\n return")
		m.traps, m.onTrap, m.natives[0] = nil, nil, func([]uint64) { throughGo() }
		throughGo()
		expect(t, "traps through Go", m.traps, ir.StackOverflow)
	})
}

func TestFilterAndHandlerShareTheFrame(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		m.define(0, "func ->\nb0:\n callhost sym=@host:0\n return")
		m.define(1, `func i64 -> i64
			slot s0 size=8
			region r0 filter b2 b3
			b0:
				v0 = param i64
				store s0 v0 width=8
				jump b1
			b1: b0 r0
				call sym=@call:0
				return i64:0
			b2:
				v1 = exception ref
				v2 = load i64 s0 width=8
				v3 = add i64 v1 v2
				return v3
			b3:
				v4 = exception ref
				callhost sym=@host:1
				v5 = load i64 s0 width=8
				v6 = mul i64 v5 v4
				store s0 v6 width=8
				endfilter i32:1`)
		// The caller's argument must survive in a saved register.
		run := m.define(2, "func i64 -> i64\nb0:\n v0 = param i64\n v1 = call i64 v0 sym=@call:1\n v2 = add i64 v0 v1\n return v2")
		m.natives[1] = func([]uint64) { expect(t, "in the filter", m.frameIDs(), 1, -1, 0, 1, 2, -1) }
		m.natives[0] = func([]uint64) {
			for frame := range m.thread.Frames() {
				if frame.Clause == 0 && m.thread.RunFilter(frame, 0, 100) {
					m.thread.Unwind(frame, 0, 20)
					return
				}
			}
		}
		expect(t, "result", run(3), 323)
	})
}

func TestTailCallsDoNotGrowTheStack(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		const extra = 20
		few := m.define(0, `func i64 i64 -> i64
			b0:
				v0 = param i64
				v1 = param i64 aux=1
				if eq v0 i64:0 b1 b2
			b1: b0
				callhost sym=@host:0
				return v1
			b2: b0
				call v0`+strings.Repeat(" i64:2", extra)+` v1 sym=@call:1 tail
				unreachable`)
		m.define(1, fmt.Sprintf(`func i64%s i64 -> i64
			b0:
				v0 = param i64
				v1 = param i64 aux=%d
				v2 = param i64 aux=%d
				v3 = sub i64 v0 i64:1
				v4 = add i64 v1 v2
				call v3 v4 sym=@call:0 tail
				unreachable`, strings.Repeat(" i64", extra), extra, extra+1))
		m.natives[0] = func([]uint64) { expect(t, "frames", m.frameIDs(), 0, -1) }
		expect(t, "result", few(1_000_000, 0), 2_000_000)
	})
}

func TestScanStackSeesOnlyLiveReferences(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		const count, first = 12, 0x7777_0000
		text := "func ->\nb0:\n"
		for i := range count {
			text += fmt.Sprintf("v%d = callhost ref i64:%d sym=@host:0\n", i, i)
		}
		for i := range count {
			text += fmt.Sprintf("call i64:%d sym=@call:1\n keepalive v%d\n", i, i)
		}
		m.define(1, "func i64 ->\nb0:\n v0 = param i64\n callhost v0 sym=@host:1\n keepalive v0\n return")
		m.natives[0] = func(words []uint64) { words[0] += first }
		m.natives[1] = func(words []uint64) {
			for i := range uint64(count) {
				if live := i >= words[0]; m.sees(first+i) != live {
					t.Errorf("at call %d, reference %d: live is %v", words[0], i, live)
				}
			}
		}
		m.define(0, text+"return")()
	})
}

func TestInterruptKeepsEveryRegister(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		const held = 0x1234_5678_9000
		m.define(1, "func i64 f64 -> i64\nb0:\n v0 = param i64\n v1 = param f64 aux=1\n v2 = floattoint i64 v1\n v3 = sub i64 v0 v2\n return v3")
		spin := m.define(0, `func ref -> i64
			b0:
				v0 = param ref
				jump b1
			b1: b0 b1
				v1 = phi i64 i64:0 v4
				v2 = inttofloat f64 v1
				v3 = call i64 v1 v2 sym=@call:1
				check eq v3 i64:0 aux=3
				v4 = add i64 v1 i64:1
				v5 = load i32 @static:0 width=4 volatile
				if ult v5 i32:200 b1 b2
			b2: b1
				return v0`)
		*abi.At[uintptr](m.address(ir.SymCall, 1)) = m.codes[1].Entry
		parks := abi.At[atomic.Uint32](m.address(ir.SymStatic, 0))
		m.onPark = func() {
			if frames := m.frameIDs(); !slices.Equal(frames, []int{1, 0, -1}) {
				expect(t, "frames", frames, 0, -1)
			}
			if !m.sees(held) {
				t.Error("a live reference is not scanned")
			}
			parks.Add(1)
		}
		done := make(chan []uint64)
		go func() { done <- spin(held) }()
		runtime.GC() // Go must not wait for generated code
		for {
			select {
			case result := <-done:
				expect(t, "result", result, held)
				return
			case <-time.After(20 * time.Microsecond):
				m.thread.Interrupt()
			}
		}
	})
}

func TestMoveAndFillBytes(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		const params = "b0:\n v0 = param i64\n v1 = param %s aux=1\n v2 = param i64 aux=2\n %s v0 v1 v2\n return"
		move := m.define(0, "func i64 i64 i64 ->\n"+fmt.Sprintf(params, "i64", "movebytes"))
		fill := m.define(1, "func i64 i32 i64 ->\n"+fmt.Sprintf(params, "i32", "fillbytes"))
		base := m.address(ir.SymStatic, 0)
		memory, want := abi.Slice[byte](base, 2048), make([]byte, 2048)
		for count := range 700 {
			for _, distance := range []int{0, 1, -1, 8, -8, 31, -33, 130, -130, 600} {
				for i := range want {
					want[i], memory[i] = byte(i+i/256), byte(i+i/256)
				}
				from := 200 + count%37
				to := from + distance
				copy(want[to:to+count], want[from:])
				move(uint64(base)+uint64(to), uint64(base)+uint64(from), uint64(count))
				if !bytes.Equal(memory, want) {
					t.Fatalf("moving %d bytes by %d", count, distance)
				}
				copy(want[to:], bytes.Repeat([]byte{0xA7}, count))
				if fill(uint64(base)+uint64(to), 0x55A7, uint64(count)); !bytes.Equal(memory, want) {
					t.Fatalf("filling %d bytes at %d", count, to)
				}
			}
		}
	})
}

type tiering struct {
	*machine
	hot func()
}

func (h tiering) Hot(uintptr) { h.hot() }

func TestRedirectAfterTick(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		m.define(0, "func i32 -> i32\nb0:\n v0 = param i32\n tick sym=@counter:0\n return v0")
		m.define(1, "func i32 -> i32\nb0:\n v0 = param i32\n v1 = neg i32 v0\n return v1")
		*abi.At[uint32](m.address(ir.SymCounter, 0)) = 2
		var host engine.Host = tiering{m, func() { m.engine.Redirect(m.codes[0], m.codes[1].Entry) }}
		thread := must(m.engine.NewThread(host, 1<<16))
		results := make([]uint64, 3)
		for i := range results {
			thread.Call(m.codes[0].Entry, ir.Signature{Params: []ir.Type{ir.I32}, Results: []ir.Type{ir.I32}}, []uint64{1}, results[i:i+1])
		}
		expect(t, "results", results, 1, 1, 1<<32-1)
		if err := thread.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestDirectCallsFollowRedirect(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		cell := abi.At[uintptr](m.address(ir.SymCall, 0))
		m.define(0, "func -> i32\nb0:\n tick sym=@counter:0\n return i32:1")
		m.define(1, "func -> i32\nb0:\n return i32:10")
		*cell = m.codes[0].Entry
		// The calls lie at every alignment.
		text := "func -> i32\nb0:\n v0 = call i32 sym=@call:0\n"
		for i := 1; i < 32; i += 2 {
			text += fmt.Sprintf("v%d = call i32 sym=@call:0\n v%d = add i32 v%d v%d\n", i, i+1, i-1, i)
		}
		sum := m.define(2, text+"return v32")
		expect(t, "before", sum(), 17)
		if code := abi.Slice[byte](m.codes[2].Entry, m.codes[2].Size); bytes.Count(code, []byte{0x67, 0xE8}) < 12 {
			t.Errorf("few calls are direct: %x", code)
		}
		*cell = m.codes[1].Entry
		m.engine.Redirect(m.codes[0], *cell)
		expect(t, "after", sum(), 170)
	})
}

type callingBack struct {
	*machine
	serve func(id uint64, frame *engine.CFrame)
}

func (h callingBack) Callback(id uint64, frame *engine.CFrame) { h.serve(id, frame) }

func TestCallbackFromC(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		square := m.define(1, "func i64 -> i64\nb0:\n v0 = param i64\n v1 = mul i64 v0 v0\n return v1")
		other := m.thread
		defer func() { m.thread = other }()
		m.thread = must(m.engine.NewThread(callingBack{m, func(id uint64, frame *engine.CFrame) {
			expect(t, "frames", m.frameIDs(), 0, -1)
			frame.IntResults[0] = square(id + frame.Ints[5] + *abi.At[uint64](frame.Stack) + frame.Floats[0]>>62)[0]
		}}, 1<<16))
		callback := must(m.engine.(engine.Callbacks).NewCallback(1000, 0))
		run := m.define(0, `func i64 -> i64
			b0:
				v0 = param i64
				v1 = callc i64 i64:1 i64:2 i64:3 i64:4 i64:5 i64:20 i64:300 f64:2 v0
				v2 = add i64 v1 v0
				return v2`)
		expect(t, "result", run(uint64(callback)), 1321*1321+uint64(callback))
		if err := m.thread.Close(); err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkCrossing(b *testing.B) {
	m := newMachine(b, newEngine())
	b.Run("call", func(b *testing.B) {
		m.define(0, "func ->\nb0:\n return")
		for b.Loop() {
			m.thread.Call(m.codes[0].Entry, ir.Signature{}, nil, nil)
		}
	})
	b.Run("host", func(b *testing.B) {
		m.natives[0] = func([]uint64) {}
		m.define(1, `func i64 ->
			b0:
				v0 = param i64
				jump b1
			b1: b0 b1
				v1 = phi i64 v0 v2
				callhost sym=@host:0
				v2 = sub i64 v1 i64:1
				if gt v2 i64:0 b1 b2
			b2: b1
				return`)(uint64(b.N))
	})
}
