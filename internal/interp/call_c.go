package interp

import "github.com/cil/cil/internal/ir"

// cSignature says which words of a call to C are floats. It has no pointers, so it can be stored.
type cSignature struct {
	floatArgs    uint64 // a bit for each argument
	floatResults uint64
	args         uint8
	stackArgs    uint8
	results      uint8
}

func signatureOf(call *ir.Value) cSignature {
	args := call.Args[:len(call.Args)-1]
	s := cSignature{args: uint8(len(args)), stackArgs: uint8(call.Extra.StackArgs), results: uint8(len(call.Extra.Results))}
	for i, arg := range args {
		if arg.Type.IsFloat() {
			s.floatArgs |= 1 << i
		}
	}
	for i, t := range call.Extra.Results {
		if t.IsFloat() {
			s.floatResults |= 1 << i
		}
	}
	return s
}

func (t *Thread) callC(function uintptr, s *cSignature, words []uint64) {
	t.state.InC.Store(1)
	s.call(function, words)
	t.state.InC.Store(0)
	if t.state.StopRequested.Load() != 0 {
		t.host.Park()
	}
}
