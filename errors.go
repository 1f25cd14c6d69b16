package cil

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cil/cil/internal/bridge"
	"github.com/cil/cil/internal/vm"
)

// ErrClosed matches, by errors.Is, the error of every call to a runtime that has ended.
var ErrClosed = errors.New("cil: the runtime has ended")

// ExitError says why a runtime has ended: it was closed, Main returned, the program
// called Environment.Exit or FailFast, a stack overflowed, one of its own threads
// had an unhandled exception, or a context ended in the middle of a call.
type ExitError struct {
	Status int    // what a process would have exited with
	Reason string // empty if the program chose to end

	cause error
}

func (e *ExitError) Error() string {
	if e.Reason == "" {
		return fmt.Sprintf("cil: the program exited with status %d", e.Status)
	}
	return "cil: " + e.Reason
}

// Unwrap returns ErrClosed, and the cause of the context if that ended the runtime.
func (e *ExitError) Unwrap() []error {
	if e.cause == nil {
		return []error{ErrClosed}
	}
	return []error{ErrClosed, e.cause}
}

// Exception is a managed exception that a call did not catch. The runtime is still usable.
type Exception struct {
	Type       string // such as "System.ArgumentException"
	Message    string
	StackTrace string
	Object     *Object // the exception itself

	cause error
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

// Unwrap returns the inner exception, or the error or *PanicError of the Go function that this one was made from.
func (e *Exception) Unwrap() error { return e.cause }

// PanicError holds the value and Go stack of a panic in a function that managed code called.
type PanicError = bridge.PanicError

func publicError(err error) error {
	if err == nil {
		return nil
	}
	if exit, ok := err.(*vm.Exit); ok { //nolint:errorlint // A Go function's error may wrap an older one.
		return &ExitError{Status: exit.Status, Reason: exit.Reason, cause: exit.Cause}
	}
	return err
}

// describe copies its text, because names point into files that Close unmaps.
func (r *Runtime) describe(t *vm.Thread, exception vm.Ref) error {
	var outermost error
	link := &outermost
	for fields := t.Describe(exception); fields != nil; fields = fields.Inner {
		e := &Exception{Type: strings.Clone(fields.Class), Message: fields.Message, StackTrace: fields.Trace, Object: r.newObject(t, exception)}
		*link, link = e, &e.cause
		if t.IsInstance(exception, t.Class("System.Exception")) {
			t.Try(func() { // The field serves if the property throws.
				e.Message = vm.GoString(vm.Ref(t.CallVirtual(t.CoreMethod("System.Exception", "get_Message", 0), uint64(exception))))
			})
			e.cause = r.bridge.Cause(t, exception)
			exception = t.GetRef(exception, "_innerException")
		}
	}
	return outermost
}

// thrown lets an exception that a Go function merely passes on stay the same exception.
func (r *Runtime) thrown(t *vm.Thread, err error) vm.Ref {
	if e, ok := err.(*Exception); ok && e != nil && e.Object != nil && e.Object.runtime == r { //nolint:errorlint // A wrapped one says more.
		return e.Object.target(t)
	}
	return 0
}
