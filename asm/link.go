package asm

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/cil/cil/metadata"
)

// A linker turns units into rows. It defines everything first, so that order in the text does not matter.
type linker struct {
	metadata.Builder
	reporter
	options *Options
	files   *fileSet
	units   []*unit
	image   metadata.ImageOptions

	outputName    string
	moduleName    string
	hasModuleDecl bool
	isCoreLibrary bool
	entryPoint    span

	assembly     *assembly
	assemblyRefs []*assembly // in the order of their rows
	byAlias      map[string]*assembly
	declaredRefs int
	fileDecls    map[string]*fileDecl
	classes      []*class // in the order of their rows
	classByName  map[typeKey]*class
	members      memberTable
	fields       []*field
	methods      []*method
	dataByLabel  map[string]*dataItem
	foldedBodies map[string]metadata.Address
	references   map[string]*metadata.File // nil for one that was not found
	blobScratch  []byte
}

type typeKey struct {
	encloser        *class
	namespace, name string
}

func newLinker(options *Options, files *fileSet, units []*unit) *linker {
	return &linker{
		options: options, files: files, units: units, image: metadata.ImageOptions{Flags: metadata.CLIILOnly},
		byAlias: map[string]*assembly{}, classByName: map[typeKey]*class{},
	}
}

func (l *linker) allProblems() []*problem {
	problems := l.problems
	for _, u := range l.units {
		problems = append(problems, u.problems...)
	}
	return problems
}

func (l *linker) failed() bool {
	return l.errors > 0 || slices.ContainsFunc(l.units, func(u *unit) bool { return u.errors > 0 })
}

// gather joins one list of every unit.
func gather[T any](l *linker, list func(*unit) []T) []T {
	var all []T
	for _, u := range l.units {
		all = append(all, list(u)...)
	}
	return all
}

// link returns nil if there were errors, unless the options say to keep going.
func (l *linker) link() *Result {
	for _, setting := range gather(l, func(u *unit) []func(*linker) { return u.settings }) {
		setting(l)
	}
	l.applyImageOptions()
	l.collectClasses()
	l.defineModule()
	l.defineManifest()
	l.defineClasses()
	for _, c := range l.classes {
		l.describeClass(c)
	}
	l.describeManifest()
	l.layOutData()
	if l.image.PE32Plus {
		l.image.Flags &^= metadata.CLI32BitRequired | metadata.CLI32BitPreferred
	}
	if l.options.Kind == Program && l.image.EntryPoint == 0 && !l.failed() {
		l.errorf(span{}, "a program needs a method with .entrypoint").
			help = "add .entrypoint to the main method, or assemble a library with --dll"
	}
	if l.failed() && !l.options.KeepGoing {
		return nil
	}
	result := &Result{IsProgram: l.image.EntryPoint != 0}
	var err error
	if l.options.Debug {
		result.PDB, err = l.writePDB()
	}
	if err == nil {
		result.Image, err = l.Image(l.image)
	}
	if err != nil {
		l.errorf(span{}, "%v", err)
		return nil
	}
	if l.failed() && !l.options.KeepGoing { // The PDB names types too.
		return nil
	}
	return result
}

func (l *linker) defineModule() {
	isProgram := slices.ContainsFunc(l.methods, func(m *method) bool { return m.entryPoint.pos != 0 })
	l.image.DLL = l.options.Kind == Library || l.options.Kind == Auto && !isProgram
	extension := ".exe"
	if l.image.DLL {
		extension = ".dll"
	}
	l.outputName = filepath.Base(cmp.Or(l.options.Name, cmp.Or(stem(l.files.files[0].name), "program")+extension))
	l.image.ExportName = l.outputName
	l.Add(metadata.TableModule, 0, l.String(cmp.Or(l.moduleName, l.outputName)), 0, 0, 0)

	for _, a := range gather(l, func(u *unit) []*assembly { return u.assemblies }) {
		switch {
		case l.assembly == nil:
			l.assembly = a
		case l.assembly.name == a.name: // each of several files may say what it is part of
			l.assembly.merge(a)
		default:
			l.errorf(a.at, "the assembly is already named %s", l.assembly.name)
		}
	}
	// Text with .module but no .assembly is one module of a larger assembly. Any other is a listing.
	if l.assembly == nil && (!l.hasModuleDecl || isProgram || l.options.AssemblyName != "") {
		l.assembly = &assembly{name: cmp.Or(stem(l.outputName), l.outputName), hashAlgorithm: sha1Algorithm}
	}
}

func (a *assembly) merge(other *assembly) {
	a.attributes = append(a.attributes, other.attributes...)
	a.security = append(a.security, other.security...)
	a.flags.bits |= other.flags.bits
	a.version, a.culture = cmp.Or(a.version, other.version), cmp.Or(a.culture, other.culture)
	if a.publicKey == nil {
		a.publicKey = other.publicKey
	}
}

func (l *linker) setEntryPoint(token metadata.Token, at span) {
	if l.image.EntryPoint != 0 {
		first, second := l.entryPoint, at
		if first.pos > second.pos {
			first, second = second, first
		}
		l.errorf(second, "there is already an .entrypoint, at %s", l.place(first))
	}
	l.image.EntryPoint, l.entryPoint = token, at
}

// applyImageOptions lets the options override the directives.
func (l *linker) applyImageOptions() {
	text, image := l.image, l.options.Image
	image.EntryPoint, image.VTableFixups, image.Exports, image.PDB = 0, nil, nil, nil
	image.Machine = cmp.Or(image.Machine, text.Machine)
	image.PE32Plus = image.PE32Plus || is64Bit(image.Machine)
	if image.PE32Plus || text.ImageBase <= max32BitBase { // ildasm prints the base of a 64-bit image, but not its machine
		image.ImageBase = cmp.Or(image.ImageBase, text.ImageBase)
	}
	image.Flags = cmp.Or(image.Flags, text.Flags)
	image.Subsystem = cmp.Or(image.Subsystem, text.Subsystem)
	image.StackReserve = cmp.Or(image.StackReserve, text.StackReserve)
	image.FileAlignment = cmp.Or(image.FileAlignment, text.FileAlignment)
	image.RuntimeVersion = cmp.Or(image.RuntimeVersion, text.RuntimeVersion)
	image.Win32Resources = append(text.Win32Resources, image.Win32Resources...)
	l.image = image
}

const max32BitBase = 0x80000000

func is64Bit(machine uint16) bool {
	const itanium, riscV64, loongArch64 = 0x200, 0x5064, 0x6264
	return slices.Contains([]uint16{metadata.MachineAMD64, metadata.MachineARM64, itanium, riscV64, loongArch64}, machine)
}

func (l *linker) pointerSize() int {
	if l.image.PE32Plus {
		return 8
	}
	return 4
}

func (l *linker) addWin32Resources(name string, at span) {
	_, data, err := readBeside(l.options, l.files, at.pos, name)
	var resources []metadata.Win32Resource
	if err == nil {
		resources, err = metadata.ParseWin32Resources(data)
	}
	if err != nil {
		l.errorf(at, "cannot read the Win32 resources: %v", err)
	}
	l.image.Win32Resources = append(l.image.Win32Resources, resources...)
}
