package dotnet

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// NewException implements vm.Library.
func (l *Library) NewException(t *vm.Thread, class *types.Type, message string, inner abi.Ref) abi.Ref {
	return t.ConstructException(class, message, inner)
}

// Unhandled implements vm.Library.
func (l *Library) Unhandled(t *vm.Thread, exception abi.Ref) string {
	defer l.console.restore()
	t.Call(t.CoreMethod(appContext, "OnUnhandledException", 1), uint64(exception))
	return toString(t, exception)
}

func (l *Library) bindExceptions(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"Exception::IsImmutableAgileException":       corelib.Zero,
		"Exception::PrepareForForeignExceptionRaise": func(c *vm.Call) { c.PreserveTrace() },
		"ExceptionNative_GetFrozenStackTrace": func(c *vm.Call) {
			qcall.SetObject(c, 1, c.GetRef(qcall.Object(c, 0), "_stackTrace"))
		},
		"ExceptionNative_GetMethodFromStackTrace": func(c *vm.Call) {
			thrower := c.Method
			if frames := c.Trace(qcall.Object(c, 0)); len(frames) > 0 {
				thrower = frames[0].Method.Definition
			}
			qcall.SetObject(c, 1, l.MethodObject(c.Thread, thrower))
		},
		"StackTrace_GetStackFramesInternal":    getStackFrames,
		"StackFrame_GetMethodDescFromNativeIP": corelib.Zero,
		"Marshal::GetExceptionPointers":        corelib.Zero,
		"Marshal::GetExceptionCode":            corelib.Zero,
	})
	t.Overrides(corelib.Stubs{
		// We read debug information ourselves; the library would load a reader.
		"StackFrameHelper::InitializeSourceInfo": func(s *corelib.Stub) {
			s.AllArgs()
			rt := s.Runtime
			s.Method(opcode.Call, rt.Class("System.Diagnostics.StackTrace").FindMethodBySig("GetStackFramesInternal",
				s.For.Owner, rt.Loader.Primitive(types.Bool), rt.Loader.Core(types.Exception)))
			s.Op(opcode.Ret)
		},
	})
}

// getStackFrames fills a StackFrameHelper from an exception, or from this thread.
func getStackFrames(c *vm.Call) {
	var frames []vm.Frame
	if exception := qcall.Object(c, 2); exception == 0 {
		frames = c.Stack()
	} else if trace := c.GetRef(exception, "_stackTrace"); trace != 0 {
		frames = c.Trace(trace)
	}
	count := len(frames)
	handles, foreign := make([]uintptr, count), make([]bool, count)
	offsets, lines, columns := make([]int32, count), make([]int32, count), make([]int32, count)
	files := make([]abi.Ref, count)
	for i, frame := range frames {
		handles[i], offsets[i], foreign[i] = c.MethodHandle(frame.Method), int32(frame.Offset), frame.Foreign
		if !qcall.Bool(c, 1) {
			continue
		}
		if file, line, column, ok := c.Source(frame); ok {
			files[i], lines[i], columns[i] = c.NewString(file), int32(line), int32(column)
		}
	}
	t, helper := c.Thread, qcall.Object(c, 0)
	qcall.SetField(t, helper, "iFrameCount", int32(count))
	t.SetRef(helper, "rgMethodHandle", qcall.NewVector(t, types.I, handles))
	t.SetRef(helper, "rgiOffset", qcall.NewVector(t, types.I4, offsets))
	t.SetRef(helper, "rgiILOffset", qcall.NewVector(t, types.I4, offsets))
	t.SetRef(helper, "rgiLineNumber", qcall.NewVector(t, types.I4, lines))
	t.SetRef(helper, "rgiColumnNumber", qcall.NewVector(t, types.I4, columns))
	t.SetRef(helper, "rgiLastFrameFromForeignExceptionStackTrace", qcall.NewVector(t, types.Bool, foreign))
	t.SetRef(helper, "rgFilename", t.NewRefs(t.Loader.Core(types.String), files))
}
