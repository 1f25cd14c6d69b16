package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

// Write returns the module as a PE file and, if Symbols is set, its portable PDB, which is to
// have the module's name with the extension .pdb. Equal modules give equal bytes.
//
// Definitions keep their order, and so their tokens unless some are added or removed.
// Precompiled code is left out, and so are signatures unless Image.Key is set. It is an error to
// use a definition that was removed, or one of another module that was not imported.
func (m *Module) Write() (image, pdb []byte, err error) { return m.write(pdbPath(m.Name)) }

// WriteFile writes the module to path, and any PDB beside it. No file is ever left half written.
func (m *Module) WriteFile(path string) error {
	image, pdb, err := m.write(filepath.Base(pdbPath(path)))
	if err != nil {
		return err
	}
	outputs := []safefile.Output{{Path: path, Data: image}}
	if pdb != nil && pdbPath(path) == path {
		return fmt.Errorf("%s has the name of its own PDB", path)
	} else if pdb != nil {
		outputs = append(outputs, safefile.Output{Path: pdbPath(path), Data: pdb})
	}
	return safefile.WriteAll(outputs...)
}

func pdbPath(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".pdb" }

func (m *Module) write(pdbName string) (image, pdb []byte, err error) {
	if m.source != nil && m.source.unwritable != nil {
		return nil, nil, m.source.unwritable
	}
	w := &writer{
		module: m, tokens: map[Operand]metadata.Token{}, sigs: map[*MethodSig]uint32{},
		manifest: map[Implementation]metadata.Token{}, locals: map[*Local]int{},
	}
	if m.Symbols {
		w.symbols = &symbolWriter{documents: map[*Document]uint32{}}
	}
	types := w.numberDefinitions()
	w.writeManifest()
	for _, t := range types {
		w.writeType(t)
	}
	w.writeData()
	options := m.Image
	options.EntryPoint, options.PDB = 0, nil
	if w.place = "the entry point"; m.EntryPoint != nil {
		options.EntryPoint = w.token(m.EntryPoint)
	}
	if w.err == nil && w.symbols != nil {
		pdb, options.PDB, w.err = w.symbols.PDB(&w.Builder, options.EntryPoint, pdbName)
	}
	if w.err != nil {
		return nil, nil, w.err
	}
	image, err = w.Image(options)
	return image, pdb, err
}

type writer struct {
	metadata.Builder
	module   *Module
	symbols  *symbolWriter
	tokens   map[Operand]metadata.Token
	manifest map[Implementation]metadata.Token
	sigs     map[*MethodSig]uint32
	data     []*FieldDef
	locals   map[*Local]int // of the body being written
	graph    flow.Graph
	place    string // the name of what is being written, for errors
	err      error
}

func (w *writer) failf(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf("%s: %w", w.place, fmt.Errorf(format, args...))
	}
}

// numberDefinitions returns the types as they were read, and then the new ones.
func (w *writer) numberDefinitions() []*TypeDef {
	types := slices.Collect(w.module.AllTypes())
	slices.SortStableFunc(types, func(a, b *TypeDef) int { return cmp.Compare(a.row-1, b.row-1) })
	var rows [metadata.TableMethodDef + 1]uint32
	number := func(table metadata.Table, definition Operand) {
		if rows[table]++; w.tokens[definition] != 0 {
			w.failf("%v is listed twice", definition)
		}
		w.tokens[definition] = table.Token(rows[table])
	}
	w.place = w.module.Name
	for _, t := range types {
		number(metadata.TableTypeDef, t)
		for _, f := range t.Fields {
			number(metadata.TableField, f)
		}
		for _, m := range t.Methods {
			number(metadata.TableMethodDef, m)
		}
	}
	return types
}

func (w *writer) writeManifest() {
	m := w.module
	module := w.Add(metadata.TableModule, 0, w.String(m.Name), w.GUID(m.MVID), 0, 0)
	for _, ref := range m.AssemblyRefs {
		w.implementation(ref)
	}
	for _, ref := range m.ModuleRefs {
		w.token(ref)
	}
	for _, ref := range m.TypeRefs {
		w.token(ref)
	}
	if a := m.Assembly; a != nil {
		key, flags, v := a.PublicKey, a.Flags, a.Version
		if m.Image.Key != nil {
			key, flags = m.Image.Key.PublicKey(), flags|metadata.AssemblyPublicKey
		}
		token := w.Add(metadata.TableAssembly, a.HashAlgorithm, uint32(v.Major), uint32(v.Minor), uint32(v.Build), uint32(v.Revision),
			uint32(flags), w.Blob(key), w.String(a.Name), w.String(a.Culture))
		w.attributes(token, a.Attributes)
		w.security(token, a.Security)
	}
	w.attributes(module, m.Attributes)
	for _, file := range m.Files {
		w.implementation(file)
	}
	for _, t := range m.ExportedTypes {
		w.implementation(t)
	}
	for _, r := range m.Resources {
		offset := r.Offset
		if r.Implementation == nil {
			offset = w.AddResource(r.Data)
		}
		token := w.Add(metadata.TableManifestResource, offset, uint32(r.Flags), w.String(r.Name), uint32(w.implementation(r.Implementation)))
		w.attributes(token, r.Attributes)
	}
}

func (w *writer) implementation(i Implementation) metadata.Token {
	token, found := w.manifest[i]
	if found {
		return token
	}
	var attributes []*Attribute
	switch i := i.(type) {
	case *AssemblyRef:
		v := i.Version
		attributes = i.Attributes
		token = w.Add(metadata.TableAssemblyRef, uint32(v.Major), uint32(v.Minor), uint32(v.Build), uint32(v.Revision),
			uint32(i.Flags), w.Blob(i.PublicKeyOrToken), w.String(i.Name), w.String(i.Culture), w.Blob(i.Hash))
	case *File:
		token, attributes = w.Add(metadata.TableFile, uint32(i.Flags), w.String(i.Name), w.Blob(i.Hash)), i.Attributes
	case *ExportedType:
		token, attributes = w.Add(metadata.TableExportedType, uint32(i.Flags), i.TypeDefID, w.String(i.Name), w.String(i.Namespace), 0), i.Attributes
		w.manifest[i] = token
		w.Set(token, "Implementation", uint32(w.implementation(i.Implementation)))
	}
	w.manifest[i] = token
	w.attributes(token, attributes)
	return token
}

func (w *writer) scope(s Scope) metadata.Token {
	switch s := s.(type) {
	case *AssemblyRef:
		return w.implementation(s)
	case *ModuleRef:
		return w.token(s)
	case *TypeRef:
		return w.token(s)
	case *Module:
		if s != w.module {
			w.failf("a reference into module %s was not imported", s.Name)
		}
		return metadata.TableModule.Token(1)
	}
	return 0
}

// token returns the token of an operand, and adds the row of a reference on its first use.
func (w *writer) token(operand Operand) metadata.Token {
	if text, ok := operand.(String); ok {
		data := make([]byte, 0, 2*len(text))
		for _, unit := range text {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return w.UserString(data)
	}
	token, found := w.tokens[operand]
	if found || operand == nil {
		return token
	}
	var attributes []*Attribute
	switch o := operand.(type) {
	case *ModuleRef:
		token, attributes = w.Intern(metadata.TableModuleRef, w.String(o.Name)), o.Attributes
	case *TypeRef:
		token, attributes = w.Intern(metadata.TableTypeRef, uint32(w.scope(o.Scope)), w.String(o.Name), w.String(o.Namespace)), o.Attributes
	case *TypeSpec:
		token, attributes = w.Intern(metadata.TableTypeSpec, w.sigBlob(nil, o.Sig)), o.Attributes
	case *MethodRef:
		token, attributes = w.Intern(metadata.TableMemberRef, uint32(w.token(o.Parent)), w.String(o.Name), w.methodSig(o.Sig)), o.Attributes
	case *FieldRef:
		token, attributes = w.Intern(metadata.TableMemberRef, uint32(w.token(o.Parent)), w.String(o.Name), w.fieldSig(o.Type)), o.Attributes
	case *MethodSpec:
		token, attributes = w.Intern(metadata.TableMethodSpec, uint32(w.token(o.Method)), w.listSig(metadata.CallMethodSpec, o.Args)), o.Attributes
	case *MethodSig:
		token = w.Intern(metadata.TableStandAloneSig, w.methodSig(o))
	default:
		w.failf("%v is used, but is not in the module: it was removed, never added, or not imported", operand)
	}
	w.tokens[operand] = token
	w.attributes(token, attributes)
	return token
}

func (w *writer) attributes(owner metadata.Token, list []*Attribute) {
	for _, a := range list {
		w.Add(metadata.TableCustomAttribute, uint32(owner), uint32(w.token(a.Constructor)), w.Blob(a.Value))
	}
}

func (w *writer) security(owner metadata.Token, list []Security) {
	for _, s := range list {
		w.attributes(w.Add(metadata.TableDeclSecurity, uint32(s.Action), uint32(owner), w.Blob(s.PermissionSet)), s.Attributes)
	}
}

func (w *writer) fieldSig(t *Sig) uint32 { return w.sigBlob([]byte{byte(metadata.CallField)}, t) }

func (w *writer) listSig(kind metadata.CallConv, types []*Sig) uint32 {
	return w.sigBlob(metadata.AppendUint([]byte{byte(kind)}, uint32(len(types))), types...)
}

func (w *writer) sigBlob(blob []byte, types ...*Sig) uint32 {
	for _, t := range types {
		encoded := w.sig(t)
		blob = encoded.Append(blob)
	}
	return w.Blob(blob)
}

func (w *writer) methodSig(s *MethodSig) uint32 {
	offset, found := w.sigs[s]
	if s == nil {
		w.failf("a signature is missing")
	} else if !found {
		offset = w.Blob(w.convertMethodSig(s).Append(nil))
		w.sigs[s] = offset
	}
	return offset
}

func (w *writer) convertMethodSig(s *MethodSig) *metadata.MethodSig {
	return &metadata.MethodSig{
		CallConv: s.CallConv, GenericParams: s.GenericParams,
		Return: w.sig(s.Return), Params: w.sigList(s.Params), VarArgs: w.sigList(s.VarArgs),
	}
}

func (w *writer) sigList(types []*Sig) []metadata.TypeSig {
	if types == nil {
		return nil
	}
	list := make([]metadata.TypeSig, len(types))
	for i, t := range types {
		list[i] = w.sig(t)
	}
	return list
}

func (w *writer) sig(s *Sig) metadata.TypeSig {
	if s == nil {
		w.failf("a signature lacks a type")
		return metadata.TypeSig{Kind: metadata.ElemVoid}
	}
	t := metadata.TypeSig{Kind: s.Kind, Number: s.Number, Args: w.sigList(s.Args), Shape: s.Shape}
	if s.Type != nil {
		t.Token = w.token(s.Type)
	}
	if s.Elem != nil {
		t.Elem = new(w.sig(s.Elem))
	}
	if s.Method != nil {
		t.Method = w.convertMethodSig(s.Method)
	}
	return t
}
