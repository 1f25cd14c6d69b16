package amd64_test

import (
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
)

// machine is an engine with one thread, and the least of a runtime. Symbols
// are numbered: @call:N and @function:N are the Nth method, @host:N the Nth native,
// and any other is a page of data.
type machine struct {
	engine.Host // what a test does not expect panics

	t       testing.TB
	engine  engine.Engine
	thread  engine.Thread
	symbols map[ir.Symbol]uintptr
	codes   map[uint32]*engine.Code
	natives map[uint64]func(words []uint64)
	onTrap  func()
	onPark  func()
	traps   []ir.Trap
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEngine() engine.Engine { return must(amd64.New()) }

func newMachine(t testing.TB, e engine.Engine) *machine {
	m := &machine{t: t, engine: e, symbols: map[ir.Symbol]uintptr{}, codes: map[uint32]*engine.Code{}, natives: map[uint64]func([]uint64){}}
	m.thread = must(e.NewThread(m, 1<<20))
	t.Cleanup(func() {
		if err := m.thread.Close(); err != nil {
			t.Error(err)
		}
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

// eachLevel runs a test with and without AVX2.
func eachLevel(t *testing.T, test func(t *testing.T, m *machine)) {
	for _, level := range []struct{ name, noAVX string }{{"best", ""}, {"sse4", "1"}} {
		t.Run(level.name, func(t *testing.T) {
			t.Setenv("CIL_NO_AVX", level.noAVX)
			test(t, newMachine(t, newEngine()))
		})
	}
}

func (m *machine) address(kind ir.SymbolKind, number int32) uintptr {
	symbol := ir.Symbol{Kind: kind, Number: number}
	if m.symbols[symbol] == 0 {
		switch kind {
		case ir.SymCall, ir.SymFunction:
			function, cell, err := m.engine.NewEntry(uint32(number))
			m.symbols[ir.Symbol{Kind: ir.SymFunction, Number: number}] = must(function, err)
			m.symbols[ir.Symbol{Kind: ir.SymCall, Number: number}] = cell
		default:
			m.symbols[symbol] = must(m.engine.Data(4096, 64))
			if kind == ir.SymHost {
				*abi.At[uint64](m.symbols[symbol]) = uint64(number)
			}
		}
	}
	return m.symbols[symbol]
}

// install makes f, which is ready for a back end, the method of a number.
func (m *machine) install(number int32, f *ir.Func) {
	object := must(m.engine.NewCompiler().Compile(f))
	var addresses []uintptr
	for _, symbol := range object.Symbols {
		addresses = append(addresses, m.address(symbol.Kind, symbol.Number))
	}
	code := must(m.engine.Install(object, addresses))
	code.ID = uint32(number)
	m.codes[code.ID] = code
}

// define installs a method from its text, and returns a way to call it. That gives nil if the call was abandoned.
func (m *machine) define(number int32, text string) func(args ...uint64) []uint64 {
	m.t.Helper()
	f, err := ir.Parse(text)
	if err != nil {
		m.t.Fatal(err)
	}
	return m.defineFunc(number, f)
}

func (m *machine) defineFunc(number int32, f *ir.Func) func(args ...uint64) []uint64 {
	new(opt.Optimizer).Run(f)
	m.install(number, f)
	return func(args ...uint64) []uint64 {
		results := make([]uint64, len(f.Sig.Results))
		if !m.thread.Call(m.address(ir.SymFunction, number), f.Sig, args, results) {
			return nil
		}
		return results
	}
}

func (m *machine) Native(id uint64, words []uint64) { m.natives[id](words) }
func (m *machine) Prepare(id uint32) uintptr        { return m.codes[id].Entry }
func (m *machine) Park()                            { m.onPark() }

func (m *machine) Trap(trap ir.Trap, _ abi.Ref, _ uintptr) {
	if m.traps = append(m.traps, trap); m.onTrap != nil {
		m.onTrap()
		return
	}
	m.thread.Abandon()
}

// frameIDs lists the running methods, with -1 for each boundary.
func (m *machine) frameIDs() []int {
	var ids []int
	for frame := range m.thread.Frames() {
		if frame.Code == nil {
			ids = append(ids, -1)
		} else {
			ids = append(ids, int(frame.Code.ID))
		}
	}
	return ids
}

// sees reports whether a collection would find a word.
func (m *machine) sees(word uint64) (found bool) {
	m.thread.ScanStack(func(words []uintptr) {
		for _, w := range words {
			found = found || w == uintptr(word)
		}
	})
	return found
}
