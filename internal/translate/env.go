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
	// Validate reports why a type that a Checked body names cannot be loaded, if it cannot.
	Validate(t *types.Type) error
	// OpenDelegateThunk returns the method of a delegate type that drops its
	// receiver and calls _methodPtrAux.
	OpenDelegateThunk(delegate *types.Type) (*types.Method, error)
	// Marshaller returns a static method that makes an unmanaged calli of a module, taking the
	// arguments and then the function pointer. It returns nil if nothing needs converting.
	Marshaller(from *types.Module, sig *types.Signature) (*types.Method, error)
	// ThreadStaticOffset places f in the block that each thread has for its owner.
	ThreadStaticOffset(f *types.Field) (int, error)
	// Initialized reports whether the initialiser of t has finished.
	Initialized(t *types.Type) bool
	// StaticValue describes an initonly static field of an initialised type.
	StaticValue(f *types.Field) (StaticValue, bool)
	// IsInterned reports whether the literal for text, in UTF-16, is a string that the program interned.
	IsInterned(text string) bool
	// BlockCounts returns how often each block of m has run in quick code, or nil.
	BlockCounts(m *types.Method) []uint32
	// Samples returns the receivers' classes, or the delegates' methods, that a call in m has remembered.
	Samples(m *types.Method, site int32, isDelegate bool) []types.Member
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
	Tick     bool // count calls and keep a profile, so that the runtime learns what is hot
	Eager    bool // with Tick: loops ask for their code at once, to test that
	MarkAll  bool // give every instruction a position, for a listing
	Loop     Loop // unless zero: translate only this loop, for quick code to call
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
	HelperHotLoop                      // method handle, Loop.Number, address and length of Loop.Frame: the code for that loop, or zero
	HelperProbe                        // what Tracer.Register gave, address of the window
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
