package vm

import (
	"fmt"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// Frame is a place in a method, as a stack trace shows it.
type Frame struct {
	Method  *types.Method
	Offset  int  // in its CIL
	Foreign bool // the last frame of an earlier throw of the same exception
}

// traceEntry is a frame as an exception's long[] holds it. Names and inlined frames are worked out only when it is read.
type traceEntry struct {
	code uint32
	pos  uint32
}

const foreignEntry = 1 << 31 // in pos

// traceRecorder gathers the frames of one throw.
type traceRecorder struct {
	t           *Thread
	entries     []traceEntry
	stored      int  // how many of them the exception has, or -1
	isException bool // other objects have no trace
	skipFirst   bool
}

// PreserveTrace makes the next throw add to its exception's trace instead of replacing it.
func (t *Thread) PreserveTrace() { t.preserving = true }

func (r *traceRecorder) beginTrace(exception Ref, rethrow bool) {
	t := r.t
	foreign := t.preserving
	t.preserving = false
	r.entries, r.stored, r.isException, r.skipFirst = r.entries[:0], -1, t.isException(exception), false
	if !r.isException || !rethrow && !foreign {
		return
	}
	if old := *abi.At[Ref](uintptr(exception) + t.known().traceOffset); old != 0 && old.Table() == t.known().trace {
		r.entries = append(r.entries, Elements[traceEntry](old)...)
	}
	if len(r.entries) > 0 && foreign {
		r.entries[len(r.entries)-1].pos |= foreignEntry
	}
	r.skipFirst = rethrow && len(r.entries) > 0 // The frame that caught it is there already.
}

func (r *traceRecorder) addToTrace(frame engine.Frame) {
	if !r.skipFirst {
		r.entries = append(r.entries, traceEntry{frame.Code.ID, uint32(frame.Pos)})
	}
	r.skipFirst = false
}

// storeTrace gives the exception the frames so far.
func (r *traceRecorder) storeTrace(exception Ref) {
	if !r.isException || r.stored == len(r.entries) {
		return
	}
	t, known := r.t, r.t.known()
	array, err := t.mutator.New(known.trace, int64(len(r.entries)))
	if err != nil {
		array = t.spareTrace(len(r.entries))
	}
	copy(Elements[traceEntry](array), r.entries)
	t.StoreRef(uintptr(exception)+known.traceOffset, array)
	r.stored = len(r.entries)
}

// spareTrace returns room for the first frames of a trace when the heap is full.
func (t *Thread) spareTrace(n int) Ref {
	const capacity = 64
	if t.lastResortTrace == 0 {
		t.lastResortTrace = t.newFrozen(t.typeOfTable(t.known().trace), capacity*abi.WordSize)
	}
	*abi.At[uint32](uintptr(t.lastResortTrace) + abi.LengthOffset) = uint32(min(n, capacity))
	return t.lastResortTrace
}

// Trace decodes an exception's _stackTrace, which is never changed once stored.
func (t *Thread) Trace(stackTrace Ref) []Frame {
	if stackTrace == 0 || stackTrace.Table() != t.known().trace {
		return nil
	}
	var frames []Frame
	for _, entry := range Elements[traceEntry](stackTrace) {
		frames = t.appendFrames(frames, t.codeByID(entry.code), ir.Pos(entry.pos&^foreignEntry))
		if entry.pos&foreignEntry != 0 && len(frames) > 0 {
			frames[len(frames)-1].Foreign = true
		}
	}
	return frames
}

// appendFrames adds a compiled frame: the methods inlined at pos, innermost first, and its own.
func (rt *Runtime) appendFrames(frames []Frame, code *compiledCode, pos ir.Pos) []Frame {
	if pos == 0 && rt.isVisible(code.method) {
		return append(frames, Frame{Method: code.method})
	}
	for pos != 0 {
		site := rt.site(code, pos)
		if pos = site.Caller; site.Offset != translate.HiddenOffset && rt.isVisible(site.Method) {
			frames = append(frames, Frame{Method: site.Method, Offset: int(site.Offset)})
		}
	}
	return frames
}

func (rt *Runtime) isVisible(m *types.Method) bool {
	b := rt.methodInfo(m).binding.Load()
	if b == nil {
		b = &unbound
		_ = attempt(func() { b = rt.binding(m) }) // Stored code runs without it.
	}
	return b.Visible || m.Token != 0 && b.Native == nil && !m.IsRuntime()
}

// Stack returns the thread's frames, innermost first, with inlined methods but without stubs and natives.
func (t *Thread) Stack() []Frame {
	var frames []Frame
	for frame := range t.frames {
		if frame.Code != nil {
			frames = t.appendFrames(frames, t.codeByID(frame.Code.ID), frame.Pos)
		}
	}
	return frames
}

// Caller returns the innermost method of Stack that skip rejects, or nil.
func (t *Thread) Caller(skip func(*types.Method) bool) *types.Method {
	var inlined []Frame
	for frame := range t.frames {
		if frame.Code == nil {
			continue
		}
		inlined = t.appendFrames(inlined[:0], t.codeByID(frame.Code.ID), frame.Pos)
		for _, f := range inlined {
			if !skip(f.Method) {
				return f.Method
			}
		}
	}
	return nil
}

// Source returns the place in ILAsm text, or in what a portable PDB describes, that a frame came from.
func (rt *Runtime) Source(f Frame) (file string, line, column int, ok bool) {
	if f.Method == nil || f.Method.Token == 0 {
		return "", 0, 0, false
	}
	lines := rt.moduleInfo(f.Method.Module).lines
	if lines == nil {
		return "", 0, 0, false
	}
	file, line, ok = lines.Line(f.Method.Token, uint32(f.Offset))
	return file, line, 0, ok
}

// FormatTrace prints frames as .NET does, one a line, with no line end after the last.
func (rt *Runtime) FormatTrace(frames []Frame) string {
	var lines []string
	for _, f := range frames {
		if !isHidden(f.Method) {
			lines = append(lines, rt.formatFrame(f))
		}
		if f.Foreign {
			lines = append(lines, "--- End of stack trace from previous location ---")
		}
	}
	return strings.Join(lines, "\n")
}

func isHidden(m *types.Method) bool {
	const namespace, name = "System.Diagnostics", "StackTraceHiddenAttribute"
	return m.Token != 0 && (m.HasAttribute(namespace, name) || m.Owner.HasAttribute(namespace, name))
}

func (rt *Runtime) formatFrame(f Frame) string {
	text := "   at " + DisplayName(f.Method)
	if file, line, _, ok := rt.Source(f); ok {
		text += fmt.Sprintf(" in %s:line %d", file, line)
	}
	return text
}

// DisplayName returns a method's name as a stack trace shows it: Type.Method[T](Int32 count).
func DisplayName(m *types.Method) string {
	if m.Definition != nil {
		m = m.Definition
	}
	var b strings.Builder
	if m.Token != 0 && m.Owner.Name != "<Module>" {
		b.WriteString(strings.ReplaceAll(m.Owner.FullName(), "+", ".") + ".")
	}
	b.WriteString(m.Name)
	if len(m.Args) > 0 {
		names := make([]string, len(m.Args))
		for i, arg := range m.Args {
			names[i] = shortName(arg)
		}
		b.WriteString("[" + strings.Join(names, ",") + "]")
	}
	return b.String() + "(" + strings.Join(parameterTexts(m), ", ") + ")"
}

func parameterTexts(m *types.Method) []string {
	sig, err := m.Signature()
	if err != nil {
		return []string{"..."}
	}
	texts := make([]string, len(sig.Params))
	for i, param := range sig.Params {
		texts[i] = shortName(param)
	}
	if m.Token == 0 {
		return texts
	}
	file := m.Module.File()
	for row := range file.Params(m.Token.Row()).All() {
		if param := file.Param(row); param.Sequence > 0 && int(param.Sequence) <= len(texts) && param.Name != "" {
			texts[param.Sequence-1] += " " + param.Name
		}
	}
	return texts
}

func shortName(t *types.Type) string {
	switch t.Kind {
	case types.Vector, types.Array:
		return shortName(t.Elem) + "[" + strings.Repeat(",", t.Rank-1) + "]"
	case types.Pointer:
		return shortName(t.Elem) + "*"
	case types.ByRef:
		return shortName(t.Elem) + "&"
	case types.FnPtr:
		return "IntPtr"
	}
	return t.Name
}
