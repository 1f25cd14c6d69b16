package engine

// Callbacks is what an Engine has besides if C can call into code that runs on its stacks.
type Callbacks interface {
	// NewCallback makes a C function. On a thread that is inside OpCallC, it calls
	// the Callback method of that thread's Host, which must be a CallbackHost. On
	// any other it calls the C function foreign(id, frame).
	NewCallback(id uint64, foreign uintptr) (uintptr, error)
}

// CallbackHost is a Host that serves callbacks. The thread no longer counts as
// inside C, so it may be asked to stop. Nested calls run below C's frames.
type CallbackHost interface {
	Callback(id uint64, frame *CFrame)
}

// CFrame holds the arguments of a call from C, by the registers that they came in, and takes its results.
type CFrame struct {
	Ints   [6]uint64
	Floats [8]uint64
	Stack  uintptr // the first argument on the stack

	IntResults, FloatResults [2]uint64
}
