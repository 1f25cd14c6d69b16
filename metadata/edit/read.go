package edit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/cil/cil/metadata"
)

// Open reads a module, with the portable PDB that is in it or beside it.
// It keeps no file open, so the module can be written over the one it came from.
func Open(path string) (*Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := openData(path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func openData(path string, data []byte) (*Module, error) {
	f, err := metadata.Parse(data)
	if err != nil {
		return nil, err
	}
	f.Path = path
	mapped, err := f.OpenPDB()
	if errors.Is(err, metadata.ErrNoPDB) {
		return Load(f, nil)
	} else if err != nil {
		return nil, err
	}
	pdb, err := metadata.ParsePDB(append([]byte(nil), mapped.Bytes()...))
	if err = errors.Join(err, mapped.Close()); err != nil {
		return nil, err
	}
	return Load(f, pdb)
}

// Load makes objects of a file and, unless it is nil, its PDB. Both must stay open while the
// module is in use. Damage outside the method bodies is an error here.
func Load(f *metadata.File, pdb *metadata.PDB) (*Module, error) {
	for table := range metadata.TableDocument {
		for row := range f.Rows(table).All() {
			if err := f.CheckRow(table.Token(row)); err != nil {
				return nil, err
			}
		}
		if err := f.CheckOrder(table); err != nil {
			return nil, err
		}
	}
	return load(f, pdb)
}

func load(f *metadata.File, pdb *metadata.PDB) (*Module, error) {
	if f.RowCount(metadata.TableModule) != 1 || f.RowCount(metadata.TableTypeDef) == 0 {
		return nil, errors.New("the metadata defines no module")
	}
	r := &reader{
		f: f, module: &Module{Symbols: pdb != nil}, sizer: metadata.NewDataSizer(f),
		methodSigs: map[*byte]*MethodSig{}, locals: map[metadata.Token][]*Sig{},
	}
	r.module.source = r
	r.allocate()
	r.readReferences()
	r.readTypes()
	r.readManifest()
	r.readAttributes()
	r.readHeaders()
	if pdb != nil {
		r.symbols = readSymbols(pdb)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.module, nil
}

// A reader holds the object of each row.
type reader struct {
	f       *metadata.File
	module  *Module
	symbols *symbols
	sizer   metadata.DataSizer

	types        []TypeDef
	fields       []FieldDef
	methods      []MethodDef
	typeRefs     []TypeRef
	typeSpecs    []TypeSpec
	memberRefs   []Operand
	methodSpecs  []MethodSpec
	callSites    []*MethodSig
	assemblyRefs []AssemblyRef
	moduleRefs   []ModuleRef
	files        []File
	exported     []ExportedType

	locals     map[metadata.Token][]*Sig
	methodSigs map[*byte]*MethodSig // by blob
	simple     [metadata.ElemObject + 1]Sig
	// holders lists, by table and row, where the custom attributes of a row go.
	holders   [metadata.TableDocument][]*[]*Attribute
	specDepth int

	unwritable error // what the file holds that no object stands for
	err        error
}

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) allocate() {
	count := r.f.RowCount
	r.types = make([]TypeDef, count(metadata.TableTypeDef))
	r.fields = make([]FieldDef, count(metadata.TableField))
	r.methods = make([]MethodDef, count(metadata.TableMethodDef))
	r.typeRefs = make([]TypeRef, count(metadata.TableTypeRef))
	r.typeSpecs = make([]TypeSpec, count(metadata.TableTypeSpec))
	r.memberRefs = make([]Operand, count(metadata.TableMemberRef))
	r.methodSpecs = make([]MethodSpec, count(metadata.TableMethodSpec))
	r.callSites = make([]*MethodSig, count(metadata.TableStandAloneSig))
	r.assemblyRefs = make([]AssemblyRef, count(metadata.TableAssemblyRef))
	r.moduleRefs = make([]ModuleRef, count(metadata.TableModuleRef))
	r.files = make([]File, count(metadata.TableFile))
	r.exported = make([]ExportedType, count(metadata.TableExportedType))
	for kind := range r.simple {
		r.simple[kind].Kind = metadata.ElementType(kind)
	}
}

// entity returns what a token stands for in code, or nil.
func (r *reader) entity(t metadata.Token) Operand {
	if t.Table() == metadata.TableUserString {
		data, ok := r.f.UserString(t)
		if !ok {
			return nil
		}
		text := make(String, len(data)/2)
		for i := range text {
			text[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return text
	} else if !r.f.Has(t) {
		return nil
	}
	switch i := t.Row() - 1; t.Table() {
	case metadata.TableTypeDef:
		return &r.types[i]
	case metadata.TableTypeRef:
		return &r.typeRefs[i]
	case metadata.TableTypeSpec:
		return &r.typeSpecs[i]
	case metadata.TableField:
		return &r.fields[i]
	case metadata.TableMethodDef:
		return &r.methods[i]
	case metadata.TableMemberRef:
		return r.memberRefs[i]
	case metadata.TableMethodSpec:
		return &r.methodSpecs[i]
	case metadata.TableModuleRef:
		return &r.moduleRefs[i]
	case metadata.TableStandAloneSig:
		if r.callSites[i] != nil {
			return r.callSites[i]
		}
	default:
	}
	return nil
}

// required returns what a token stands for, and fails unless that is a T.
func required[T Operand](r *reader, t metadata.Token, what string) T {
	found, ok := r.entity(t).(T)
	if !ok {
		r.failf("damaged metadata: token %v is no %s", t, what)
	}
	return found
}

func (r *reader) optionalType(t metadata.Token) Type {
	if t == 0 {
		return nil
	}
	return required[Type](r, t, "type")
}

// hold notes the list that takes the custom attributes of a row.
func (r *reader) hold(t metadata.Token, list *[]*Attribute) {
	holders := &r.holders[t.Table()]
	if *holders == nil {
		*holders = make([]*[]*Attribute, r.f.RowCount(t.Table())+1)
	}
	if int(t.Row()) < len(*holders) {
		(*holders)[t.Row()] = list
	}
}

func (r *reader) readAttributes() {
	all := make([]Attribute, r.f.RowCount(metadata.TableCustomAttribute))
	for i := range all {
		row := r.f.CustomAttribute(uint32(i + 1))
		all[i] = Attribute{required[Method](r, row.Constructor, "constructor"), row.Value, r, row.Constructor}
		if !r.f.Has(row.Parent) {
			continue
		}
		if holders := r.holders[row.Parent.Table()]; holders != nil && holders[row.Parent.Row()] != nil {
			list := holders[row.Parent.Row()]
			*list = append(*list, &all[i])
		}
	}
	r.holders = [metadata.TableDocument][]*[]*Attribute{}
}

func (r *reader) implementation(t metadata.Token) Implementation {
	switch {
	case !r.f.Has(t):
		return nil
	case t.Table() == metadata.TableFile:
		return &r.files[t.Row()-1]
	case t.Table() == metadata.TableAssemblyRef:
		return &r.assemblyRefs[t.Row()-1]
	}
	return &r.exported[t.Row()-1]
}

func (r *reader) readManifest() {
	f, m := r.f, r.module
	m.Name, m.MVID = f.Module(1).Name, f.Module(1).MVID
	r.hold(metadata.TableModule.Token(1), &m.Attributes)
	if token := metadata.TableAssembly.Token(1); f.Has(token) {
		m.Assembly = &Assembly{AssemblyRow: f.Assembly(1), Security: r.security(token)}
		r.hold(token, &m.Assembly.Attributes)
	}
	for row := range f.Rows(metadata.TableFile).All() {
		file := &r.files[row-1]
		file.FileRow, m.Files = f.File(row), append(m.Files, file)
		r.hold(metadata.TableFile.Token(row), &file.Attributes)
	}
	for row := range f.Rows(metadata.TableExportedType).All() {
		e, t := f.ExportedType(row), &r.exported[row-1]
		*t = ExportedType{e.Flags, e.Namespace, e.Name, e.TypeDefID, r.implementation(e.Implementation), nil}
		m.ExportedTypes = append(m.ExportedTypes, t)
		r.hold(metadata.TableExportedType.Token(row), &t.Attributes)
	}
	for row := range f.Rows(metadata.TableManifestResource).All() {
		entry := f.ManifestResource(row)
		resource := &Resource{Name: entry.Name, Flags: entry.Flags, Implementation: r.implementation(entry.Implementation)}
		var err error
		if resource.Implementation != nil {
			resource.Offset = entry.Offset
		} else if resource.Data, err = f.ResourceData(entry); err != nil {
			r.failf("resource %q: %w", entry.Name, err)
		}
		m.Resources = append(m.Resources, resource)
		r.hold(metadata.TableManifestResource.Token(row), &resource.Attributes)
	}
}

func (r *reader) readHeaders() {
	f, pe, image := r.f, &r.f.PE, &r.module.Image
	*image = metadata.ImageOptions{
		DLL: pe.IsDLL(), Flags: f.CLI.Flags &^ metadata.CLIStrongNameSigned, Subsystem: pe.Subsystem,
		RuntimeVersion: f.RuntimeVersion, TablesVersion: [2]uint8{f.TablesMajor, f.TablesMinor},
	}
	var err error
	if image.Win32Resources, err = f.Win32Resources(); err != nil {
		r.unwritable = err
	}
	if f.IsReadyToRun() { // the headers describe the precompiled code, which is left out
		image.Flags = image.Flags&^metadata.CLIILLibrary | metadata.CLIILOnly
	} else {
		image.Machine, image.PE32Plus, image.ImageBase = pe.Machine, pe.PE32Plus, pe.ImageBase
		image.FileAlignment, image.StackReserve = pe.FileAlignment, pe.StackReserve
		image.SubsystemVersion = [2]uint16{pe.SubsystemMajor, pe.SubsystemMinor}
		image.DLLCharacteristics = pe.DLLCharacteristics
		const ofStartupStub = 2
		if len(f.Relocations()) > ofStartupStub {
			r.unwritable = errors.New("the module holds native code or data with addresses in it, which cannot be rewritten")
		}
	}
	switch entry := f.CLI.EntryPoint; {
	case f.CLI.VTableFixups.Size > 0:
		r.unwritable = errors.New("the module exports methods to native code (.vtfixup), which cannot be rewritten")
	case f.CLI.Flags&metadata.CLINativeEntryPoint != 0 || entry.Table() == metadata.TableFile:
		r.unwritable = errors.New("the entry point is native code or in another file, which cannot be rewritten")
	case !entry.IsNil():
		r.module.EntryPoint = required[*MethodDef](r, entry, "entry point")
	}
}
