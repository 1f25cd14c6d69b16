// Package standin makes a module to take the place of assemblies that cannot be found, out of what
// the references to them say. It declares each type and member that the input names, and guesses
// the rest: a struct with no members in use is an enum, and every class derives from System.Object.
package standin

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/metadata"
)

type declaration struct {
	namespace, name string
	outer           *declaration
	members         []metadata.MemberRefRow
	base            string // in the namespace System
	isInterface     bool
	isCore          bool
	token           metadata.Token
}

type maker struct {
	metadata.Builder
	f      *metadata.File
	byRef  map[metadata.Token]*declaration
	all    []*declaration
	system metadata.Token // the scope of the core types
}

// Make returns the stand-in for some AssemblyRef rows of f. With isCore it also defines the core types.
func Make(f *metadata.File, missing []uint32, isCore bool) (*metadata.File, error) {
	m := &maker{f: f, byRef: map[metadata.Token]*declaration{}}
	m.Add(metadata.TableModule, 0, m.String(symbols.StandInName), 0, 0, 0)
	m.copyReferences()
	m.all = []*declaration{{name: "<Module>"}}
	if isCore {
		m.coreTypes()
	}
	for row := range f.Rows(metadata.TableTypeRef).All() {
		m.declare(metadata.TableTypeRef.Token(row), missing, 0)
	}
	m.readUses()
	for _, d := range m.all {
		m.define(d)
	}
	for _, d := range m.all {
		if d.outer != nil {
			m.Add(metadata.TableNestedClass, d.token.Row(), d.outer.token.Row())
		}
	}
	image, err := m.Image(metadata.ImageOptions{DLL: true, Flags: metadata.CLIILOnly})
	if err != nil {
		return nil, fmt.Errorf("its references are damaged: %w", err)
	}
	return metadata.Parse(image)
}

// copyReferences keeps the row numbers, so that the input's signatures mean the same here.
func (m *maker) copyReferences() {
	assembly := func(name string) metadata.Token {
		return m.Add(metadata.TableAssemblyRef, 0, 0, 0, 0, 0, 0, m.String(name), 0, 0)
	}
	for row := range m.f.Rows(metadata.TableAssemblyRef).All() {
		assembly(m.f.AssemblyRef(row).Name)
	}
	m.system = assembly(library.Name)
	for row := range m.f.Rows(metadata.TableTypeRef).All() {
		ref := m.f.TypeRef(row)
		if table := ref.Scope.Table(); table != metadata.TableAssemblyRef && table != metadata.TableTypeRef || !m.f.Has(ref.Scope) {
			ref.Scope = m.system
		}
		m.Add(metadata.TableTypeRef, uint32(ref.Scope), m.String(ref.Name), m.String(ref.Namespace))
	}
}

func (m *maker) coreTypes() {
	for _, family := range [...]struct{ base, names string }{
		{"", "Object"},
		{"Object", "ValueType String Array Delegate Exception Type Attribute"},
		{"Delegate", "MulticastDelegate"},
		{"ValueType", "Enum Void Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double IntPtr UIntPtr Nullable`1 " +
			"TypedReference RuntimeTypeHandle RuntimeMethodHandle RuntimeFieldHandle RuntimeArgumentHandle"},
	} {
		for name := range strings.FieldsSeq(family.names) {
			m.all = append(m.all, &declaration{namespace: "System", name: name, base: family.base, isCore: true})
		}
	}
}

func (m *maker) declare(token metadata.Token, missing []uint32, depth int) *declaration {
	if d := m.byRef[token]; d != nil || depth > metadata.MaxNesting {
		return d
	}
	ref := m.f.TypeRef(token.Row())
	d := &declaration{namespace: ref.Namespace, name: ref.Name, base: "Object"}
	if ref.Scope.Table() == metadata.TableTypeRef {
		if d.outer = m.declare(ref.Scope, missing, depth+1); d.outer == nil {
			return nil
		}
	} else if ref.Scope.Table() != metadata.TableAssemblyRef || !slices.Contains(missing, ref.Scope.Row()) {
		return nil
	}
	if i := slices.IndexFunc(m.all, func(o *declaration) bool { return o.name == d.name && o.namespace == d.namespace && o.outer == d.outer }); i >= 0 {
		d = m.all[i]
	} else {
		m.all = append(m.all, d)
	}
	m.byRef[token] = d
	return d
}

// named returns the declaration that a TypeRef names, or that a TypeSpec instantiates.
func (m *maker) named(token metadata.Token) *declaration {
	if token.Table() == metadata.TableTypeSpec {
		if sig, err := metadata.ParseTypeSig(m.f.TypeSpec(token.Row()).Signature); err == nil && sig.Kind == metadata.ElemGenericInst {
			if token = sig.Token; sig.Elem != nil {
				token = sig.Elem.Token
			}
		}
	}
	return m.byRef[token]
}

func (m *maker) readUses() {
	f := m.f
	for row := range f.Rows(metadata.TableMemberRef).All() {
		ref := f.MemberRef(row)
		if d := m.named(ref.Parent); d != nil {
			d.members = append(d.members, ref)
		}
		m.readSignature(ref.Signature)
	}
	for row := range f.Rows(metadata.TableInterfaceImpl).All() {
		if d := m.named(f.InterfaceImpl(row).Interface); d != nil {
			d.isInterface = true
		}
	}
	for row := range f.Rows(metadata.TableField).All() {
		m.readSignature(f.Field(row).Signature)
	}
	for row := range f.Rows(metadata.TableMethodDef).All() {
		m.readSignature(f.MethodDef(row).Signature)
	}
	for row := range f.Rows(metadata.TableStandAloneSig).All() {
		m.readSignature(f.StandAloneSig(row).Signature)
	}
	for row := range f.Rows(metadata.TableMethodSpec).All() {
		m.readSignature(f.MethodSpec(row).Instantiation)
	}
	for row := range f.Rows(metadata.TableTypeSpec).All() {
		sig, _ := metadata.ParseTypeSig(f.TypeSpec(row).Signature) // What is damaged says nothing.
		m.readTypes(sig)
	}
}

func (m *maker) readSignature(blob []byte) {
	if field, err := metadata.ParseFieldSig(blob); err == nil {
		m.readTypes(field)
	} else if locals, err := metadata.ParseLocalsSig(blob); err == nil {
		m.readTypes(locals...)
	} else if args, err := metadata.ParseInstantiation(blob); err == nil {
		m.readTypes(args...)
	} else if method, err := metadata.ParseMethodSig(blob); err == nil {
		m.readTypes(append(method.Params, method.Return)...)
	}
}

func (m *maker) readTypes(sigs ...metadata.TypeSig) {
	for _, sig := range sigs {
		if d := m.byRef[sig.Token]; d != nil && sig.Kind == metadata.ElemValueType && d.base == "Object" {
			d.base = "ValueType"
		}
		if sig.Elem != nil {
			m.readTypes(*sig.Elem)
		}
		m.readTypes(sig.Args...)
	}
}

func (d *declaration) arity() int {
	n, _ := strconv.Atoi(d.name[strings.LastIndexByte(d.name, '`')+1:])
	if n = min(max(n, 0), 64); d.outer != nil {
		n += d.outer.arity()
	}
	return n
}

// guessKind settles what the signatures leave open.
func (d *declaration) guessKind() {
	delegateConstructor := []byte{byte(metadata.CallHasThis), 2, byte(metadata.ElemVoid), byte(metadata.ElemObject), byte(metadata.ElemI)}
	switch {
	case d.base == "ValueType" && len(d.members) == 0 && d.arity() == 0 && !d.isCore:
		d.base = "Enum"
		d.members = []metadata.MemberRefRow{{Name: "value__", Signature: []byte{byte(metadata.CallField), byte(metadata.ElemI4)}}}
	case d.base != "Object" || d.isCore:
	case slices.ContainsFunc(d.members, func(r metadata.MemberRefRow) bool {
		return r.Name == "Invoke" || bytes.Equal(r.Signature, delegateConstructor)
	}):
		d.base = "MulticastDelegate"
	case len(d.name) > 2 && d.name[0] == 'I' && unicode.IsUpper(rune(d.name[1])) && unicode.IsLower(rune(d.name[2])):
		d.isInterface = true
	case strings.HasSuffix(d.name, "Exception") && d.name != "Exception":
		d.base = "Exception"
	}
}

func (m *maker) define(d *declaration) {
	d.guessKind()
	flags, base := metadata.TypePublic, metadata.Token(0)
	if d.outer != nil {
		flags = metadata.TypeNestedPublic
	}
	if d.isInterface {
		flags |= metadata.TypeInterface | metadata.TypeAbstract
	} else if d.base != "" {
		base = m.Intern(metadata.TableTypeRef, uint32(m.system), m.String(d.base), m.String("System"))
	}
	d.token = m.Add(metadata.TableTypeDef, uint32(flags), m.String(d.name), m.String(d.namespace), uint32(base),
		m.RowCount(metadata.TableField)+1, m.RowCount(metadata.TableMethodDef)+1)
	m.genericParams(d.token, d.arity())
	for i, ref := range d.members {
		if !slices.ContainsFunc(d.members[:i], func(r metadata.MemberRefRow) bool {
			return r.Name == ref.Name && bytes.Equal(r.Signature, ref.Signature)
		}) {
			m.member(ref)
		}
	}
}

func (m *maker) genericParams(owner metadata.Token, count int) {
	for i := range min(count, 64) {
		m.Add(metadata.TableGenericParam, uint32(i), 0, uint32(owner), m.String("T"+strconv.Itoa(i)))
	}
}

func (m *maker) member(ref metadata.MemberRefRow) {
	sig, err := metadata.ParseMethodSig(ref.Signature)
	if err != nil {
		m.Add(metadata.TableField, uint32(metadata.FieldPublic), m.String(ref.Name), m.Blob(ref.Signature))
		return
	}
	flags := metadata.MethodPublic
	switch prefix, _, _ := strings.Cut(ref.Name, "_"); prefix {
	case "get", "set", "add", "remove", "op":
		flags |= metadata.MethodSpecialName
	case ".ctor":
		flags |= metadata.MethodSpecialName | metadata.MethodRTSpecialName
	}
	if !sig.CallConv.HasThis() {
		flags |= metadata.MethodStatic
	} else if ref.Name != ".ctor" {
		flags |= metadata.MethodVirtual | metadata.MethodNewSlot | metadata.MethodFinal // so that a call with or without dispatch is in order
	}
	token := m.Add(metadata.TableMethodDef, 0, 0, uint32(flags), m.String(ref.Name), m.Blob(ref.Signature), 1)
	m.genericParams(token, sig.GenericParams)
}
