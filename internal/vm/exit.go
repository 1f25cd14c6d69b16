package vm

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// AbortStatus ends a run that failed, as SIGABRT ends one on .NET.
const AbortStatus = 134

// Exit says how a run ended. No managed code runs afterward.
type Exit struct {
	Status int
	Reason string // empty if the program chose to end
	Cause  error  // what made the embedder end it
}

func (e *Exit) Error() string {
	if e.Reason != "" {
		return e.Reason
	}
	return fmt.Sprintf("the program exited with status %d", e.Status)
}

func (e *Exit) Unwrap() error { return e.Cause }

// Ended returns how the run ended, or nil.
func (rt *Runtime) Ended() *Exit { return rt.ended.Load() }

// Stop ends the run, from any goroutine. Each thread unwinds without running its handlers. The first Exit counts.
func (rt *Runtime) Stop(exit *Exit) {
	if !rt.ended.CompareAndSwap(nil, exit) {
		return
	}
	if rt.Config.Ended != nil {
		rt.Config.Ended(exit)
	}
	close(rt.closing)
	if rt.interruptAll() {
		go rt.awaitThreads()
	}
}

// Exit shuts the library down and ends the run. It does not return.
func (t *Thread) Exit(status int) { t.shutDown(status, true) }

func (t *Thread) shutDown(status int, hasResult bool) {
	if !t.shuttingDown.Swap(true) {
		if exception := t.Try(func() { status = t.Library.Shutdown(t, status, hasResult) }); exception != 0 {
			t.dieOf(exception)
		}
	}
	t.Stop(&Exit{Status: status})
	panic(terminated{})
}

// FailFast prints a message and the stack, and ends the run. It does not return.
func (t *Thread) FailFast(message string) { t.die("Process terminated.\n" + message) }

func (t *Thread) die(message string) {
	t.abort(strings.TrimSuffix(message+"\n"+t.formatStack(), "\n"))
	panic(terminated{})
}

func (rt *Runtime) abort(report string) {
	if rt.ended.Load() == nil {
		rt.report(report)
		rt.Stop(&Exit{Status: AbortStatus, Reason: report})
	}
}

// report prints after whatever output the library is holding back.
func (rt *Runtime) report(text string) {
	if library, ok := rt.Library.(interface{ Flush() }); ok {
		library.Flush()
	}
	fmt.Fprintln(rt.Config.Stderr, text)
}

// reportUnhandled prints an exception that nothing will catch, before the finally handlers run.
func (t *Thread) reportUnhandled(exception Ref) {
	if t.unhandled != "" {
		return
	}
	t.unhandled = "Unhandled exception. "
	var text string
	t.Try(func() {
		if !t.isException(exception) {
			exception = t.wrapObject(exception)
		}
		text = t.Library.Unhandled(t, exception)
	})
	if text == "" {
		text = t.Describe(exception).Report()
	}
	t.unhandled += text
	t.report(t.unhandled)
}

func (t *Thread) dieOf(exception Ref) {
	t.reportUnhandled(exception)
	t.Stop(&Exit{Status: AbortStatus, Reason: t.unhandled})
	panic(terminated{})
}

// Report returns the exception with its inner ones and their traces, as Exception.ToString does.
func (e *Exception) Report() string {
	text := e.Error()
	if e.Inner != nil {
		text += "\n ---> " + e.Inner.Report() + "\n   --- End of inner exception stack trace ---"
	}
	if e.Trace != "" {
		text += "\n" + e.Trace
	}
	return text
}

// formatStack prints the thread's frames, with each recursion shown once.
func (t *Thread) formatStack() string {
	const maxLines = 200
	var b strings.Builder
	frames := t.Stack()
	for lines := 0; len(frames) > 0; {
		if lines > maxLines {
			fmt.Fprintf(&b, "   ... and %d more\n", len(frames))
			break
		}
		period, times := repetition(frames)
		if times > 1 {
			fmt.Fprintf(&b, "Repeated %d times:\n--------------------------------\n", times)
		}
		for _, f := range frames[:period] {
			b.WriteString(t.formatFrame(f) + "\n")
		}
		if times > 1 {
			b.WriteString("--------------------------------\n")
		}
		frames, lines = frames[period*times:], lines+period
	}
	return b.String()
}

// repetition finds the cycle that covers most of the start of frames. Without one, both results are 1.
func repetition(frames []Frame) (period, times int) {
	const maxPeriod, minTimes = 32, 4
	period, times = 1, 1
	for p := 1; p <= maxPeriod; p++ {
		n := 1
		for (n+1)*p <= len(frames) && slices.Equal(frames[:p], frames[n*p:(n+1)*p]) {
			n++
		}
		if n >= minTimes && n*p > period*times {
			period, times = p, n
		}
	}
	return period, times
}

// internalError is a fault in cil itself: a Go panic that nothing asked for.
type internalError struct{ message, place string }

func (e *internalError) Error() string { return "cil: internal error: " + e.message + e.place }

// newInternalError records the Go frames just below the panic that is being recovered.
func newInternalError(message string) *internalError {
	const shown = 8
	var counters [64]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters[:])])
	var place []string
	for more := true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "runtime.gopanic":
			place = place[:0]
		case !strings.HasPrefix(frame.Function, "runtime."):
			name := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:]
			place = append(place, fmt.Sprintf("\n   in %s, line %d", name, frame.Line))
		}
	}
	return &internalError{message, strings.Join(place[:min(len(place), shown)], "")}
}
