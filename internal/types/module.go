package types

import (
	"errors"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Module resolves the tokens of one metadata file. Failures are not cached:
// an assembly that is missing now may be supplied later.
type Module struct {
	ID     uint32
	Loader *Loader
	Path   string

	file     atomic.Pointer[metadata.File]
	manifest atomic.Pointer[Module] // if it is a secondary file of an assembly
	grants   atomic.Pointer[accessGrants]

	// By row. Those of references hold what does not depend on a context.
	assemblyRefs Table[Module]
	typeDefs     Table[Type]
	typeRefs     Table[Type]
	typeSpecs    Table[Type]
	methodDefs   Table[Method]
	methodRefs   Table[Method]
	methodSpecs  Table[Method]
	fieldDefs    Table[Field]
	fieldRefs    Table[Field]
	locals       Table[[]Local]
	// The definitions behind MemberRefs whose parent depends on a context.
	openMethodRefs Table[Method]
	openFieldRefs  Table[Field]
}

// File returns the module's metadata.
func (m *Module) File() *metadata.File { return m.file.Load() }

// SetFile replaces the metadata by a longer file in which every token keeps its meaning.
func (m *Module) SetFile(f *metadata.File) {
	m.file.Store(f)
	m.grants.Store(nil)
}

// Name returns the simple name of the module's assembly or, if it is in none, its own.
func (m *Module) Name() string {
	f := m.Manifest().File()
	if f.RowCount(metadata.TableAssembly) > 0 {
		return f.Assembly(1).Name
	}
	return f.Module(1).Name
}

// Manifest returns the first module of m's assembly: nearly always m.
func (m *Module) Manifest() *Module {
	if manifest := m.manifest.Load(); manifest != nil {
		return manifest
	}
	return m
}

// Assembly resolves an AssemblyRef, ModuleRef or File token.
func (m *Module) Assembly(token metadata.Token) (*Module, error) {
	f, row := m.File(), token.Row()
	if f.Has(token) {
		switch token.Table() {
		case metadata.TableAssemblyRef:
			return m.assemblyRef(row)
		case metadata.TableModuleRef:
			return m.sibling(f.ModuleRef(row).Name)
		case metadata.TableFile:
			return m.sibling(f.File(row).Name)
		}
	}
	return nil, m.badToken(token, "an assembly or module")
}

func (m *Module) assemblyRef(row uint32) (*Module, error) {
	if target := m.assemblyRefs.Get(row); target != nil {
		return target, nil
	}
	ref := m.File().AssemblyRef(row)
	v := ref.Version
	target, err := m.ask(AssemblyName{
		Name: ref.Name, Culture: ref.Culture, PublicKeyOrToken: ref.PublicKeyOrToken,
		Version: [4]uint16{v.Major, v.Minor, v.Build, v.Revision},
	})
	if err != nil {
		return nil, err
	}
	return m.assemblyRefs.Publish(row, target), nil
}

func (m *Module) sibling(name string) (*Module, error) {
	manifest := m.Manifest()
	for _, known := range [...]*Module{m, manifest} {
		if known.File().Module(1).Name == name {
			return known, nil
		}
	}
	target, err := m.ask(AssemblyName{Name: name, IsFile: true})
	if err == nil && target.File().RowCount(metadata.TableAssembly) == 0 {
		target.manifest.CompareAndSwap(nil, manifest)
	}
	return target, err
}

func (m *Module) ask(name AssemblyName) (*Module, error) {
	target, err := m.Loader.resolve(m, name)
	if err == nil {
		return target, nil
	}
	if typed, ok := errors.AsType[*Error](err); ok {
		return nil, typed
	}
	kind := FileNotFound
	if _, damaged := errors.AsType[*metadata.FormatError](err); damaged || errors.Is(err, metadata.ErrNotAssembly) {
		kind = BadImage
	}
	message := "Could not load file or assembly '" + name.Name + "', which '" + m.Name() + "' refers to: " + err.Error()
	return nil, &Error{Kind: kind, Name: name.Name, Message: message, Err: err}
}

func (m *Module) badToken(token metadata.Token, wanted string) *Error {
	return m.badImage("token %v is not %s", token, wanted)
}

// HasAttribute reports whether owner carries a custom attribute of that name.
func (m *Module) HasAttribute(owner metadata.Token, namespace, name string) bool {
	return !owner.IsNil() && m.File().FindAttribute(owner, namespace, name) != 0
}

// Attribute returns the value blob of owner's first custom attribute of that name.
func (m *Module) Attribute(owner metadata.Token, namespace, name string) (blob []byte, ok bool) {
	if owner.IsNil() {
		return nil, false
	}
	f := m.File()
	row := f.FindAttribute(owner, namespace, name)
	return f.CustomAttribute(row).Value, row != 0
}

// GlobalType returns <Module>, the owner of global methods and fields.
func (m *Module) GlobalType() (*Type, error) { return m.typeDef(1, 0) }

// EntryPoint returns the method marked .entrypoint, or nil.
func (m *Module) EntryPoint() (*Method, error) {
	header := &m.File().CLI
	token := header.EntryPoint
	if token.IsNil() || header.Flags&metadata.CLINativeEntryPoint != 0 {
		return nil, nil
	}
	if token.Table() == metadata.TableFile && m.Manifest() == m {
		other, err := m.Assembly(token)
		if err != nil {
			return nil, err
		}
		m, token = other, other.File().CLI.EntryPoint
	}
	return m.Method(token, Context{})
}

// Member resolves the operand of ldtoken.
func (m *Module) Member(token metadata.Token, ctx Context) (Member, error) {
	switch token.Table() {
	case metadata.TableTypeDef, metadata.TableTypeRef, metadata.TableTypeSpec:
		return asMember(m.Type(token, ctx))
	case metadata.TableField:
		return asMember(m.Field(token, ctx))
	case metadata.TableMemberRef:
		if isFieldSignature(m.File().MemberRef(token.Row()).Signature) {
			return asMember(m.Field(token, ctx))
		}
	}
	return asMember(m.Method(token, ctx))
}

func asMember[T Member](member T, err error) (Member, error) {
	if err != nil {
		return nil, err
	}
	return member, nil
}

func isFieldSignature(blob []byte) bool {
	return len(blob) > 0 && metadata.CallConv(blob[0]).Kind() == metadata.CallField
}

// Signature resolves the operand of calli or, for a method token, gives the
// signature that the call site states, with the extra arguments of a vararg call.
func (m *Module) Signature(token metadata.Token, ctx Context) (*Signature, error) {
	f := m.File()
	if token.Table() == metadata.TableStandAloneSig && f.Has(token) {
		return SigReader{Module: m, Context: ctx}.Method(f.StandAloneSig(token.Row()).Signature)
	}
	method, err := m.Method(token, ctx)
	if err != nil {
		return nil, err
	}
	if method.IsVarArg() && token.Table() == metadata.TableMemberRef {
		return SigReader{Module: m, Context: ctx}.Method(f.MemberRef(token.Row()).Signature)
	}
	return method.Signature()
}

// Locals resolves the local variables of a method body. A zero token gives none.
func (m *Module) Locals(token metadata.Token, ctx Context) ([]Local, error) {
	if token.IsNil() {
		return nil, nil
	}
	f := m.File()
	if token.Table() != metadata.TableStandAloneSig || !f.Has(token) {
		return nil, m.badToken(token, "a signature of local variables")
	}
	if locals := m.locals.Get(token.Row()); locals != nil {
		return *locals, nil
	}
	d := SigReader{Module: m, Context: ctx}.start(f.StandAloneSig(token.Row()).Signature)
	locals, err := d.locals()
	if err == nil && !d.usedContext {
		m.locals.Set(token.Row(), new(locals))
	}
	return locals, err
}
