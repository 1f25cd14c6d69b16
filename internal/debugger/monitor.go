// Package debugger turns the probes of traced code into events (Monitor), and
// stops a program at some of them (Session). Its subpackages present these.
package debugger

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/debugger/invoke"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// Monitor is a vm.Tracer that keeps each thread's traced frames. Its observer
// sees one event at a time, and until that returns no thread passes a probe.
type Monitor struct {
	*inspect.Inspector
	rt      *vm.Runtime
	filters []string
	observe func(*Event)

	probes    types.Table[probe]
	numProbes atomic.Int32
	symbols   types.Table[symbols]

	mu         sync.Mutex
	methods    types.Table[Method]
	threads    map[*vm.Thread]*Thread
	numThreads int
	event      Event
}

type probe struct {
	*translate.Probe
	instruction *Instruction // found when it is first reached
}

// NewMonitor makes a runtime that reports to observe. All code outside the class library is
// traced or, if there are filters, the methods whose names contain one of them.
func NewMonitor(options launch.Options, filters []string, observe func(*Event)) (*Monitor, error) {
	m := &Monitor{filters: filters, observe: observe, threads: map[*vm.Thread]*Thread{}}
	options.Tracer = m
	var err error
	if m.rt, err = launch.New(options); err != nil {
		return nil, err
	}
	m.Inspector = inspect.New(m.rt)
	return m, nil
}

// Runtime returns what is being watched.
func (m *Monitor) Runtime() *vm.Runtime { return m.rt }

// Traces implements vm.Tracer.
func (m *Monitor) Traces(method *types.Method) bool {
	if method.Token == 0 || m.rt.IsLibrary(method.Module) {
		return false
	}
	if _, hasBody, _ := method.ReadBody(); !hasBody || method.IsPInvoke() || method.IsRuntime() {
		return false
	}
	return len(m.filters) == 0 || slices.ContainsFunc(m.filters, func(filter string) bool { return passes(method, filter) })
}

func passes(method *types.Method, filter string) bool {
	return strings.Contains(inspect.MethodName(method.Definition), filter) || inspect.IsCalled(method, filter)
}

// CheckFilters reports a filter that no method of the program, or of what it refers to, passes.
func (m *Monitor) CheckFilters(program *types.Module) error {
	for _, filter := range m.filters {
		found := slices.ContainsFunc(m.modules(program), func(module *types.Module) bool {
			return slices.ContainsFunc(slices.Collect(inspect.Methods(module)), func(method *types.Method) bool { return passes(method, filter) })
		})
		if !found {
			return invoke.NotFound(program, filter)
		}
	}
	return nil
}

// Register implements vm.Tracer.
func (m *Monitor) Register(p *translate.Probe) int32 {
	id := m.numProbes.Add(1)
	m.probes.Set(uint32(id), &probe{Probe: p})
	return id
}

func (m *Monitor) threadOf(t *vm.Thread) *Thread {
	thread := m.threads[t]
	if thread == nil {
		m.numThreads++
		thread = &Thread{Number: m.numThreads}
		m.threads[t] = thread
		t.AtExit(func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			delete(m.threads, t)
		})
	}
	return thread
}

func (m *Monitor) emit(kind Kind, t *Thread, f *Frame) {
	m.event.Kind, m.event.Thread, m.event.Frame, m.event.Instruction = kind, t, f, f.At
	m.observe(&m.event)
	m.event.Value = inspect.Value{}
}

// Probe implements vm.Tracer.
func (m *Monitor) Probe(on *vm.Thread, id int32, window uintptr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t, p := m.threadOf(on), m.probes.Get(uint32(id))
	if p.IsEntry {
		m.enter(t, p, window, on.Activation())
		return
	}
	f := t.top()
	if p.Handler.Kind == flow.Filter && (!f.isFilter || f.state != running) {
		f = t.startFilter(window, on.Activation())
	}
	if p.instruction == nil {
		p.instruction = f.Method.instructionAt(p.Offset)
	}
	// A branch back to the first instruction of a handler does not start it again.
	startsHandler := p.Handler.Kind != flow.Root &&
		(f.state == idle || f.At.Offset < int(p.Handler.Start) || f.At.Offset >= int(p.Handler.End))
	f.stack = p.Stack
	m.finish(t, f)
	if f.At = p.instruction; startsHandler {
		m.event.Handler = p.Handler.Kind
		m.emit(Handling, t, f)
	}
	f.state = running
	m.emit(Reached, t, f)
	m.leave(t, f, p)
}

func (m *Monitor) enter(t *Thread, p *probe, window uintptr, activation vm.Activation) {
	method, depth := m.methods.Get(p.Method.ID), 1
	if method == nil {
		method = m.methods.Publish(p.Method.ID, m.describe(p.Probe))
	}
	if caller := t.top(); caller != nil {
		m.interrupt(t, caller)
		depth = caller.Depth + 1
	}
	m.emit(Called, t, t.push(Frame{Method: method, At: method.Start(), Depth: depth, window: window, activation: activation}))
}

// startFilter puts a second frame for a method above those that the exception has yet to end.
func (t *Thread) startFilter(window uintptr, activation vm.Activation) *Frame {
	for _, owner := range slices.Backward(t.Frames) {
		if owner.window == window {
			filter := *owner
			filter.isFilter, filter.state, filter.activation = true, idle, activation
			return t.push(filter)
		}
	}
	panic("a filter runs in a method that has no frame")
}

func (m *Monitor) interrupt(t *Thread, f *Frame) {
	if f.state == running {
		f.state = interrupted
		m.emit(Unfinished, t, f)
	}
}

func (m *Monitor) finish(t *Thread, f *Frame) {
	switch f.state {
	case running:
		m.emit(Done, t, f)
	case interrupted:
		m.emit(Resumed, t, f)
	}
	f.state = idle
}

// leave completes the instructions that may have no probe after them.
func (m *Monitor) leave(t *Thread, f *Frame, p *probe) {
	switch op := f.At.Op; {
	case p.TailCall:
		m.interrupt(t, f)
		m.emit(Replaced, t, f)
		t.pop()
	case op == opcode.Ret:
		var result inspect.Value
		if len(f.stack) > 0 {
			result = inspect.Value{Type: p.Result, Address: f.StackValue(0).Address}
		}
		f.stack = nil
		m.finish(t, f)
		m.event.Value = result
		m.emit(Returned, t, f)
		t.pop()
	case op == opcode.Endfinally || op == opcode.Endfilter:
		f.stack = nil
		if m.finish(t, f); op == opcode.Endfilter {
			t.pop()
		}
	}
}

// Thrown implements vm.Tracer.
func (m *Monitor) Thrown(on *vm.Thread, exception vm.Ref) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.threads[on]; t != nil && t.top() != nil {
		m.interrupt(t, t.top())
		t.thrown = exception
		m.event.Value = inspect.Value{Type: m.rt.Loader.Core(types.Object), Address: abi.AddressOf(&t.thrown)}
		m.emit(Thrown, t, t.top())
	}
}

// Unwinding implements vm.Tracer.
func (m *Monitor) Unwinding(on *vm.Thread, to vm.Activation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.threads[on]
	if t == nil {
		return
	}
	for f := t.top(); f != nil && f.activation.IsAbove(to); f = t.top() {
		if !f.isFilter {
			m.emit(Unwound, t, f)
		}
		t.pop()
	}
	if f := t.top(); f != nil && f.activation == to {
		f.state = idle
	}
}
