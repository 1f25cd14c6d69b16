package disasm

import (
	"bytes"
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// A manifestTable is a table whose rows are declared before any class.
type manifestTable struct {
	table metadata.Table
	print func(*printer, uint32)
}

func manifestTables() []manifestTable {
	return []manifestTable{
		{metadata.TableModuleRef, (*printer).moduleRef},
		{metadata.TableAssemblyRef, (*printer).assemblyRef},
		{metadata.TableAssembly, (*printer).assembly},
		{metadata.TableFile, (*printer).file},
		{metadata.TableExportedType, (*printer).exportedType},
		{metadata.TableManifestResource, (*printer).resource},
		{metadata.TableModule, (*printer).moduleDeclaration},
	}
}

// manifest prints all that comes before the first class (ECMA-335 II.6).
func (p *printer) manifest() {
	if p.TypeList {
		p.typeList()
	}
	for _, t := range manifestTables() {
		for row := range p.f.Rows(t.table).All() {
			p.declare(t.table.Token(row))
			t.print(p, row)
			p.spillIfFull()
		}
	}
	p.current = 0
	p.checkStructure()
	p.imageDirectives()
	p.win32Resources()
	p.vtableFixups()
	if !p.NoAttributes {
		p.strayAttributes()
	}
	p.char('\n')
}

func (p *printer) typeList() {
	p.line(".typelist")
	p.open()
	for row := range p.f.Rows(metadata.TableTypeDef).All() {
		if row != globalType {
			p.start("")
			p.reference(metadata.TableTypeDef.Token(row))
			p.end()
		}
	}
	p.closeLine()
}

func (p *printer) moduleRef(row uint32) {
	p.start(".module extern ")
	p.tokenComment(p.current)
	p.name(p.f.ModuleRef(row).Name)
	p.end()
}

func (p *printer) blobLine(directive string, blob []byte) {
	if len(blob) > 0 {
		p.start(directive + " = ")
		p.bytes(blob)
		p.end()
	}
}

func (p *printer) versionAndCulture(v metadata.Version, culture string) {
	p.linef(".ver %d:%d:%d:%d", v.Major, v.Minor, v.Build, v.Revision)
	if culture != "" {
		p.start(".locale ")
		p.quoted(culture, '"')
		p.end()
	}
}

func (p *printer) assemblyRef(row uint32) {
	ref := p.f.AssemblyRef(row)
	fullKey := ref.Flags&metadata.AssemblyPublicKey != 0 && len(ref.PublicKeyOrToken) > 0
	p.start(".assembly extern ")
	p.tokenComment(p.current)
	p.flags(keyword.Assembly, uint32(ref.Flags), bitIf(fullKey, metadata.AssemblyPublicKey), false)
	p.name(ref.Name)
	if _, ok := p.assemblyAliases[row]; ok {
		p.text(" as ")
		p.assemblyName(row)
	}
	p.end()
	p.open()
	p.attributes(p.current)
	if fullKey {
		p.blobLine(".publickey", ref.PublicKeyOrToken)
	} else {
		p.blobLine(".publickeytoken", ref.PublicKeyOrToken)
	}
	p.blobLine(".hash", ref.Hash)
	p.versionAndCulture(ref.Version, ref.Culture)
	p.closeLine()
}

func (p *printer) assembly(row uint32) {
	a := p.f.Assembly(row)
	p.start(".assembly ")
	p.tokenComment(p.current)
	p.flags(keyword.Assembly, uint32(a.Flags), bitIf(len(a.PublicKey) > 0, metadata.AssemblyPublicKey), false)
	p.name(a.Name)
	p.end()
	p.open()
	p.attributes(p.current)
	p.permissions(p.current)
	p.blobLine(".publickey", a.PublicKey)
	p.linef(".hash algorithm 0x%08X", a.HashAlgorithm)
	p.versionAndCulture(a.Version, a.Culture)
	p.closeLine()
}

func (p *printer) file(row uint32) {
	file := p.f.File(row)
	p.start(".file ")
	p.tokenComment(p.current)
	p.flags(keyword.File, uint32(file.Flags), 0, false)
	p.name(file.Name)
	if len(file.Hash) > 0 {
		p.text(" .hash = ")
		p.bytes(file.Hash)
	}
	if p.f.CLI.EntryPoint == p.current {
		p.text(" .entrypoint")
	}
	p.end()
	p.attributes(p.current)
}

func (p *printer) exportedType(row uint32) {
	t := p.f.ExportedType(row)
	p.start(".class extern ")
	p.tokenComment(p.current)
	p.flags(keyword.ExportedType, uint32(t.Flags), 0, false)
	if t.Flags&metadata.TypeVisibilityMask == metadata.TypeNotPublic {
		p.out = bytes.TrimSuffix(p.out, []byte("private ")) // it is the default, and means nothing here
	}
	p.qualifiedName(t.Namespace, t.Name)
	p.end()
	p.open()
	p.attributes(p.current)
	p.implementation(t.Implementation)
	p.end()
	if t.TypeDefID != 0 && !p.canonical {
		p.linef(".class 0x%08X", t.TypeDefID)
	}
	p.closeLine()
}

// implementation begins the line that says where an exported type or a resource is.
func (p *printer) implementation(t metadata.Token) {
	switch t.Table() {
	case metadata.TableAssemblyRef:
		p.start(".assembly extern ")
		p.assemblyName(t.Row())
	case metadata.TableFile:
		p.start(".file ")
		p.name(p.f.File(t.Row()).Name)
	case metadata.TableExportedType:
		p.start(".class extern ")
		p.exportedName(t.Row(), 0)
	default:
		p.start("")
		p.badToken(t)
	}
}

func (p *printer) exportedName(row uint32, depth int) {
	t := p.f.ExportedType(row)
	if depth > metadata.MaxNesting {
		p.damaged("enclosing types form a cycle or nest too deeply")
	} else if t.Implementation.Table() == metadata.TableExportedType {
		p.exportedName(t.Implementation.Row(), depth+1)
		p.char('/')
	}
	p.qualifiedName(t.Namespace, t.Name)
}

func (p *printer) moduleDeclaration(row uint32) {
	module := p.f.Module(row)
	p.start(".module ")
	p.tokenComment(p.current)
	p.name(module.Name)
	p.end()
	p.attributes(p.current)
}

// imageDirectives prints the fields of the PE and CLI headers that an assembler lets one choose.
func (p *printer) imageDirectives() {
	const x86, defaultRuntime = 0x14C, "v4.0.30319"
	f, pe := p.f, &p.f.PE
	flags := f.CLI.Flags &^ (metadata.CLIStrongNameSigned | metadata.CLINativeEntryPoint)
	precompiled := f.IsReadyToRun()
	if precompiled { // the headers describe the native code, which is left out
		flags = flags&^metadata.CLIILLibrary | metadata.CLIILOnly
	} else {
		if pe.Machine != x86 {
			p.linef(pragma+".machine 0x%04X", pe.Machine)
		}
		if !p.canonical {
			p.linef(".imagebase 0x%08X", pe.ImageBase)
			p.linef(".file alignment 0x%08X", pe.FileAlignment)
			p.linef(".stackreserve 0x%08X", pe.StackReserve)
		}
	}
	p.linef(".subsystem 0x%04X", pe.Subsystem)
	p.linef(".corflags 0x%08X", uint32(flags))
	if f.RuntimeVersion != defaultRuntime {
		p.start(pragma + ".runtimeversion ")
		p.quoted(f.RuntimeVersion, '"')
		p.end()
	}
	if p.canonical {
		return
	}
	signature := f.At(f.CLI.StrongNameSignature.RVA)
	signature = signature[:min(len(signature), int(f.CLI.StrongNameSignature.Size))]
	if slices.ContainsFunc(signature, func(b byte) bool { return b != 0 }) {
		p.warn("the strong-name signature is not kept; sign again if it is needed")
	}
	if pe.Directories[metadata.DirectoryCertificate].Size != 0 {
		p.warn("the Authenticode signature is not kept; sign again if it is needed")
	}
	if !precompiled && f.CLI.Flags&metadata.CLINativeEntryPoint != 0 {
		p.warn("the entry point is native code, which cannot be written as CIL")
	}
	if entry := f.CLI.EntryPoint; entry != 0 && f.CLI.Flags&metadata.CLINativeEntryPoint == 0 && !f.Has(entry) {
		p.damagedLine("bad token " + entry.String() + " for the entry point")
	}
}
