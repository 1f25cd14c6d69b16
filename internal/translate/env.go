package translate

import (
	"fmt"
	"strings"

	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
)

// Env is the runtime, as the translation sees it. It is called from any
// goroutine, with no lock held.
type Env interface {
	// IsNative reports whether m is a Go function.
	IsNative(m *types.Method) bool
	// Body returns the CIL of a method that is being compiled or may be inlined, or nil.
	Body(m *types.Method) (*il.Body, error)
	// OpenDelegateThunk returns the method of a delegate type that drops its
	// receiver and calls _methodPtrAux.
	OpenDelegateThunk(delegate *types.Type) (*types.Method, error)
	// ThreadStaticOffset places f in the block that each thread has for its owner.
	ThreadStaticOffset(f *types.Field) (int, error)
	// Initialized reports whether the initialiser of t has finished.
	Initialized(t *types.Type) bool
	// StaticValue describes an initonly static field of an initialised type.
	StaticValue(f *types.Field) (StaticValue, bool)
}

// StaticValue is what a static field holds for good.
type StaticValue struct {
	Bytes  []byte      // of a value type without references
	Class  *types.Type // of a reference: the object's exact type, or nil for null
	Length int         // of an array or string
}

// Options say what a translation is for.
type Options struct {
	Optimize bool // inline freely: the method is hot
	Stored   bool // the code outlives the process, so assume no initialiser has run
	Tick     bool // count calls, so that the runtime learns when the method is hot
	// DeferLoadErrors makes a missing type or member throw when its instruction
	// runs. Otherwise the whole method fails, as it does on .NET.
	DeferLoadErrors bool
}

// Helper numbers a Go function that generated code calls.
type Helper int32

// The helpers, with their arguments and result. The first four do not return.
const (
	HelperThrow          Helper = iota // exception, or null
	HelperRethrow                      // exception, which keeps its stack trace
	HelperResume                       // exception: a Fault has ended, so go on with the second pass
	HelperRaise                        // strings: the exception's class, a message or null, the name at fault or null
	HelperNewFinalizable               // table: object
	HelperNewArray                     // table, count, address of that many int32 bounds: array
	HelperUnbox                        // object, another table: throws unless it can be unboxed as that
	HelperThreadStatics                // table: this thread's block for the type
	HelperTypeObject                   // type handle: System.Type
	HelperMethodObject                 // method handle: the object in a RuntimeMethodHandle
	HelperFieldObject                  // field handle: the object in a RuntimeFieldHandle
	HelperInitDelegate                 // delegate, target, function pointer
	HelperResolveImport                // method handle: address of the C function
	NumHelpers
)

// InvalidProgramError is CIL that has no meaning.
type InvalidProgramError struct {
	Method *types.Method
	Offset int
	Stack  []string // before the instruction, bottom first
	Rule   string
}

func (e *InvalidProgramError) Error() string {
	stack := "empty"
	if len(e.Stack) > 0 {
		stack = "[" + strings.Join(e.Stack, ", ") + "]"
	}
	return fmt.Sprintf("Invalid CIL in %s at IL_%04x: %s. The stack is %s.", e.Method, e.Offset, e.Rule, stack)
}
