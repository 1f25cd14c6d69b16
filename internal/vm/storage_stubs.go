package vm

import (
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
)

// The kinds of generated method that can be stored.
const (
	stubOpenThunk image.StubKind = iota + 1
	stubMulticast
	stubVirtualCaller
	// FirstLibraryStub begins the kinds that a Stubbing library defines.
	FirstLibraryStub
)

// Stubbing is a Library that uses NewStub.
type Stubbing interface {
	// MakeStub returns the one method that is that stub, or throws. It runs no managed code.
	MakeStub(image.Stub) *types.Method
	// Invokers returns the stubs through which reflection calls a method, or throws.
	Invokers(*types.Method) []*types.Method
}

// storableStub is the Data of a method from NewStub.
type storableStub struct {
	stub image.Stub
	bind func() Binding
}

func (s storableStub) Stub() image.Stub { return s.stub }

func (v virtualCall) Stub() image.Stub { return image.Stub{Kind: stubVirtualCaller, Of: v.method} }

// NewStub is NewMethod for a method whose code can be stored, because stub says all there is to know about it.
func (rt *Runtime) NewStub(stub image.Stub, owner *types.Type, name string, sig *types.Signature, bind func() Binding) *types.Method {
	return rt.Loader.NewMethod(owner, name, generatedFlags(sig), sig, storableStub{stub, bind})
}

func (rt *Runtime) makeStub(stub image.Stub) *types.Method {
	switch stub.Kind {
	case stubOpenThunk:
		return rt.openThunk(stub.Of.(*types.Type))
	case stubMulticast:
		return rt.multicastStub(stub.Of.(*types.Type))
	case stubVirtualCaller:
		return rt.virtualCaller(stub.Of.(*types.Method))
	}
	return rt.Library.(Stubbing).MakeStub(stub)
}

// StubsFor returns what is generated when a delegate type is combined or left open, or a method is called by reflection.
func (rt *Runtime) StubsFor(member types.Member) (stubs []*types.Method) {
	_ = attempt(func() { // What cannot be made now throws when it is needed.
		switch member := member.(type) {
		case *types.Type:
			stubs = []*types.Method{rt.openThunk(member), rt.multicastStub(member)}
		case *types.Method:
			if library, ok := rt.Library.(Stubbing); ok {
				stubs = library.Invokers(member)
			}
		}
	})
	return stubs
}
