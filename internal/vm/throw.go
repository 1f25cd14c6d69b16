package vm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// A signal is a panic that the runtime makes on purpose.
type signal interface{ signal() }

// failure is an error on its way to being an exception. Raising one needs no thread.
type failure struct{ error }

// thrown is a pinned exception that Go code has thrown.
type thrown Ref

// terminated unwinds a thread, running no handlers, because the run has ended.
type terminated struct{}

func (failure) signal()        {}
func (thrown) signal()         {}
func (terminated) signal()     {}
func (*flight) signal()        {}
func (*internalError) signal() {}

// Exception is a managed exception as a Go error.
type Exception struct {
	Class, Message string
	Trace          string // as FormatTrace gives it
	Inner          *Exception

	object heap.Handle // of the exception itself, if it may be thrown again
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Must returns v, or throws the exception that err stands for.
func Must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func throw(class, message string) { panic(failure{&Exception{Class: class, Message: message}}) }

// attempt turns what f throws, with no thread, into an error.
func attempt(f func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case failure:
			err = p.error
		default:
			panic(asSignal(p))
		}
	}()
	f()
	return nil
}

// capture returns whatever f panics with.
func capture(f func()) (s signal) {
	defer func() {
		if p := recover(); p != nil {
			s = asSignal(p)
		}
	}()
	f()
	return nil
}

// asSignal is called while a panic's frames are still on the stack.
func asSignal(p any) signal {
	if s, ok := p.(signal); ok {
		return s
	}
	return newInternalError(fmt.Sprint(p))
}

// Throw throws a new exception of a core class, such as "System.ArgumentException". An empty format gives the class's own text.
func (t *Thread) Throw(class, format string, args ...any) {
	throw(class, fmt.Sprintf(format, args...))
}

func (t *Thread) throwNullReference() { t.Throw("System.NullReferenceException", "") }

// ThrowObject throws an existing exception.
func (t *Thread) ThrowObject(exception Ref) { panic(thrown(t.Pin(exception))) }

// Check throws the exception that an error stands for, unless it is nil. Errors that are not the runtime's become InvalidOperationException.
func (t *Thread) Check(err error) { check(err) }

// Try runs f and returns what it throws, or null.
func (t *Thread) Try(f func()) Ref {
	outer, depth := t.catching, t.depth
	t.catching = true
	s := capture(f)
	t.depth = depth
	exception := Ref(0)
	for s != nil && exception == 0 {
		switch caught := s.(type) {
		case failure:
			s = capture(func() { exception = t.exceptionFor(caught.error) })
		case thrown:
			exception = Ref(caught)
		case *flight:
			exception = caught.exception
		default:
			panic(s)
		}
	}
	t.catching = outer
	return t.Pin(exception)
}

// deliver turns a panic in a request into the unwinding of managed frames.
func (t *Thread) deliver(p any) {
	t.catching = false
	for s := asSignal(p); s != nil; {
		current := s
		s = capture(func() {
			switch s := current.(type) {
			case failure:
				t.raise(t.exceptionFor(s.error), false)
			case thrown:
				t.raise(Ref(s), false)
			case *flight:
				t.unwind(*s)
			case *internalError:
				t.die(s.Error())
			case terminated:
				t.escaping = nil
				t.stack.Abandon()
			}
		})
	}
}

func (t *Thread) exceptionFor(err error) Ref {
	if e, ok := errors.AsType[*Exception](err); ok {
		if e.object != 0 {
			return t.Pin(e.object.Target())
		}
		return t.NewException(e.Class, e.Message)
	}
	if e, ok := errors.AsType[*translate.InvalidProgramError](err); ok {
		return t.NewException("System.InvalidProgramException", t.describeInvalid(e))
	}
	if e, ok := errors.AsType[*types.Error](err); ok {
		return t.loadException(e)
	}
	if errors.Is(err, heap.ErrOutOfMemory) {
		t.throwOutOfMemory()
	}
	return t.NewException("System.InvalidOperationException", err.Error())
}

func (t *Thread) describeInvalid(e *translate.InvalidProgramError) string {
	message := e.Error()
	if file, line, _, ok := t.Source(Frame{Method: e.Method, Offset: e.Offset}); ok {
		message = fmt.Sprintf("%s:%d: %s", file, line, message)
	}
	return message
}

func (t *Thread) loadException(e *types.Error) Ref {
	message := e.Message
	if explainer, ok := t.Library.(Explainer); ok {
		message = strings.TrimSpace(message + " " + explainer.Explain(e))
	}
	namespace, name := e.Kind.Exception()
	exception := t.NewException(namespace+"."+name, message)
	for _, field := range [...]string{"_className", "<FileName>k__BackingField", "_fileName"} {
		if e.Name != "" && t.TypeOf(exception).FindField(field) != nil {
			t.SetRef(exception, field, t.NewString(e.Name))
		}
	}
	return exception
}

// raisedException makes what compiled code throws in place of an instruction that it could not load.
func (t *Thread) raisedException(class, message, name string) Ref {
	for kind := types.TypeLoad; kind <= types.TypeAccess && name != ""; kind++ {
		if namespace, short := kind.Exception(); class == namespace+"."+short {
			return t.loadException(&types.Error{Kind: kind, Message: message, Name: name})
		}
	}
	return t.NewException(class, message)
}

// NewException makes an exception of a core class, without throwing it.
func (t *Thread) NewException(class, message string) Ref { return t.newException(class, message, 0) }

// maxExceptionNesting bounds the exceptions that making an exception may cause in turn.
const maxExceptionNesting = 12

func (t *Thread) newException(class, message string, inner Ref) Ref {
	t.making = append(t.making, Exception{Class: class, Message: message})
	defer func() { t.making = t.making[:len(t.making)-1] }()
	if len(t.making) > maxExceptionNesting {
		t.die(fmt.Sprintf("Fatal error. %v\nThat exception could not be made, because of %v", &t.making[0], &t.making[len(t.making)-1]))
	}
	found := t.optionalClass(class)
	if found == nil {
		found, message = t.Class("System.Exception"), strings.TrimSuffix(class+": "+message, ": ")
	}
	return t.Pin(t.Library.NewException(t, found, message, inner))
}

// exceptionConstructors leaves out the one that takes a lone string, which in some classes is not the message.
type exceptionConstructors struct{ plain, full *types.Method }

func (rt *Runtime) exceptionConstructors(class *types.Type) *exceptionConstructors {
	return lazily(&rt.typeInfo(class).constructors, func() *exceptionConstructors {
		full := class.FindMethodBySig(".ctor", rt.Loader.Core(types.String), rt.Loader.Core(types.Exception))
		return &exceptionConstructors{class.DefaultConstructor(), full}
	})
}

// ConstructException runs the constructor that takes nothing, or a message and an inner exception.
func (t *Thread) ConstructException(class *types.Type, message string, inner Ref) Ref {
	ctors := t.exceptionConstructors(class)
	switch {
	case ctors.plain != nil && message == "" && inner == 0:
		return t.Construct(ctors.plain)
	case ctors.full != nil:
		return t.Construct(ctors.full, uint64(t.NewString(message)), uint64(inner))
	}
	var object Ref
	if ctors.plain != nil {
		object = t.Construct(ctors.plain)
	} else {
		object = t.New(class)
	}
	t.SetRef(object, "_message", t.NewString(message))
	t.SetRef(object, "_innerException", inner)
	return object
}

// Describe reads an exception's fields, running no managed code.
func (t *Thread) Describe(exception Ref) *Exception {
	const maxInner = 100 // A program can make a cycle.
	var outermost *Exception
	for link, n := &outermost, 0; exception != 0 && n < maxInner; n++ {
		e := &Exception{Class: t.TypeOf(exception).ReflectionName()}
		*link, link = e, &e.Inner
		if !t.isException(exception) {
			break
		}
		e.Message = GoString(t.GetRef(exception, "_message"))
		e.Trace = t.FormatTrace(t.Trace(t.GetRef(exception, "_stackTrace")))
		exception = t.GetRef(exception, "_innerException")
	}
	return outermost
}

// keptError returns an error that Check turns back into the same exception.
func (t *Thread) keptError(exception Ref) error {
	e := t.Describe(exception)
	e.object = Must(t.Heap.NewHandle(heap.Strong, exception))
	return e
}
