package types

import (
	"slices"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Method is a method of a particular type, with particular generic arguments.
type Method struct {
	ID        uint32
	Token     metadata.Token // its MethodDef, or 0 if it has no row
	Flags     metadata.MethodFlags
	ImplFlags metadata.MethodImplFlags
	ArrayOp   ArrayOp
	Owner     *Type
	Module    *Module
	Name      string

	// Definition is the method with no generic arguments, of its owner or its own.
	Definition *Method
	// Args are the method's generic arguments or, until it is instantiated, its parameters.
	Args []*Type
	// Data is what was given to NewMethod.
	Data any

	signature atomic.Pointer[Signature]
}

// NewMethod makes a method that has no metadata, such as a stub or a
// DynamicMethod. With a nil owner it is a global method of the core module.
func (l *Loader) NewMethod(owner *Type, name string, flags metadata.MethodFlags, sig *Signature, data any) *Method {
	if owner == nil {
		owner, _ = l.core.GlobalType() // SetCoreModule found types there, so row 1 exists.
	}
	m := &Method{Owner: owner, Module: owner.Module, Name: name, Flags: flags, Data: data}
	m.Definition = m
	m.signature.Store(sig)
	return l.methodIDs.add(m, &m.ID)
}

// Context returns the context in which m's signature and body are read.
func (m *Method) Context() Context { return Context{TypeArgs: m.Owner.Args, MethodArgs: m.Args} }

func (m *Method) cell(column int) uint32 {
	return m.Module.File().Cell(metadata.TableMethodDef, m.Token.Row(), column)
}

func (m *Method) blob() []byte { return m.Module.File().BlobAt(m.cell(columnMethodSignature)) }

// Signature returns m's signature with its generic arguments filled in.
func (m *Method) Signature() (*Signature, error) {
	if sig := m.signature.Load(); sig != nil {
		return sig, nil
	}
	sig, err := SigReader{Module: m.Module, Context: m.Context()}.Method(m.blob())
	if err != nil {
		return nil, err
	}
	if sig.HasThis == m.IsStatic() {
		return nil, m.Module.badImage("the signature and flags of %s::%s disagree on whether it is static", m.Owner, m.Name)
	}
	return publish(&m.signature, sig), nil
}

// ThisType returns the type of argument 0 of an instance method, and nil for a static one.
func (m *Method) ThisType() *Type {
	switch {
	case m.IsStatic():
		return nil
	case m.Owner.IsValueType():
		return m.Owner.ByRefTo()
	}
	return m.Owner
}

// Body decodes m's CIL. It returns nil if m has none.
func (m *Method) Body() (*metadata.Body, error) {
	body, ok, err := m.ReadBody()
	if !ok {
		return nil, err
	}
	return &body, nil
}

// ReadBody is Body without the allocation.
func (m *Method) ReadBody() (body metadata.Body, ok bool, err error) {
	row := metadata.MethodDefRow{RVA: m.cell(columnMethodRVA), ImplFlags: m.ImplFlags}
	if !row.HasBody() {
		return body, false, nil
	}
	if body, err = m.Module.File().Body(row.RVA); err != nil {
		return body, false, m.Module.badImage("%s: %v", m, err)
	}
	return body, true, nil
}

// Instantiate returns the generic method m with those arguments. It does not check constraints.
func (m *Method) Instantiate(args ...*Type) (*Method, error) {
	if len(args) != len(m.Args) {
		return nil, m.Module.badImage("%s takes %d generic arguments and was given %d", m, len(m.Args), len(args))
	}
	if bad := invalidArgument(args); bad != nil {
		return nil, bad.loadError("it cannot be a generic argument of '%s'", m)
	}
	return m.Definition.on(m.Owner, args), nil
}

// Uninstantiated returns m on the same owner, with its own parameters for arguments.
func (m *Method) Uninstantiated() *Method {
	if len(m.Args) == 0 {
		return m
	}
	return m.Definition.on(m.Owner, m.Definition.Args)
}

// on returns the definition m as a member of owner, with those arguments.
func (m *Method) on(owner *Type, args []*Type) *Method {
	if owner == m.Owner && slices.Equal(args, m.Args) {
		return m
	}
	l := m.Module.Loader
	matches := func(c *Method) bool { return c.Definition == m && c.Owner == owner && slices.Equal(c.Args, args) }
	return l.methods.intern(mixTypes(mix(mix(0, m.ID), owner.ID), args), matches, func() *Method {
		c := &Method{Token: m.Token, Flags: m.Flags, ImplFlags: m.ImplFlags, Owner: owner, Module: m.Module, Name: m.Name, Definition: m}
		if len(args) > 0 {
			c.Args = copyTypes(args)
		}
		return l.methodIDs.add(c, &c.ID)
	})
}

// ParamCount returns the number of parameters, without this and without loading their types.
func (m *Method) ParamCount() int {
	if sig := m.signature.Load(); sig != nil {
		return len(sig.Params)
	}
	return paramCount(m.blob())
}

// IsVarArg reports whether m takes a variable argument list.
func (m *Method) IsVarArg() bool {
	if sig := m.signature.Load(); sig != nil {
		return sig.CallConv == VarArg
	}
	blob := m.blob()
	return len(blob) > 0 && metadata.CallConv(blob[0]).Kind() == VarArg
}

// IsStatic reports whether m has no this.
func (m *Method) IsStatic() bool { return m.Flags&metadata.MethodStatic != 0 }

// IsVirtual reports whether m is virtual, which a static method of an interface can be too.
func (m *Method) IsVirtual() bool { return m.Flags&metadata.MethodVirtual != 0 }

// IsAbstract reports whether m is virtual and has no body.
func (m *Method) IsAbstract() bool { return m.Flags&metadata.MethodAbstract != 0 }

// IsFinal reports whether m is marked as not overridable.
func (m *Method) IsFinal() bool { return m.Flags&metadata.MethodFinal != 0 }

// IsConstructor reports whether m is an instance constructor.
func (m *Method) IsConstructor() bool { return m.Name == ".ctor" && !m.IsStatic() }

// IsGeneric reports whether m has generic parameters of its own.
func (m *Method) IsGeneric() bool { return len(m.Args) > 0 }

// IsOpen reports whether a generic parameter remains in m's arguments or its owner's.
func (m *Method) IsOpen() bool { return m.Owner.open || slices.ContainsFunc(m.Args, (*Type).IsOpen) }

// IsPInvoke reports whether m is imported from a native library.
func (m *Method) IsPInvoke() bool { return m.Flags&metadata.MethodPInvokeImpl != 0 }

// IsInternalCall reports whether m is marked internalcall.
func (m *Method) IsInternalCall() bool { return m.ImplFlags&metadata.ImplInternalCall != 0 }

// IsRuntime reports whether the runtime supplies m, as it does for delegates and arrays.
func (m *Method) IsRuntime() bool {
	return m.ImplFlags&metadata.ImplCodeTypeMask == metadata.ImplRuntime
}

// IsSynchronized reports whether m holds a monitor while it runs.
func (m *Method) IsSynchronized() bool { return m.ImplFlags&metadata.ImplSynchronized != 0 }

// HasAttribute reports whether m carries that custom attribute.
func (m *Method) HasAttribute(namespace, name string) bool {
	return m.Module.HasAttribute(m.Token, namespace, name)
}
