// Package asm assembles ILAsm text (ECMA-335 Partition II, with the extensions of
// Microsoft's ilasm) into a PE file.
//
// The same text and options always give the same bytes.
package asm

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

// A Source is one file of ILAsm text, in UTF-8 or, with a byte-order mark, UTF-16.
type Source struct {
	Name string // for messages and the PDB; the files that it names are looked for beside it
	Text []byte // must not change while Assemble runs
}

// A Kind says whether the output is a program.
type Kind uint8

// The kinds of output.
const (
	Auto    Kind = iota // a program if the text has an .entrypoint, otherwise a library
	Program             // the text must have an .entrypoint
	Library             // an .entrypoint is optional, and kept
)

// Options adjust the assembler. The zero value suits most uses.
type Options struct {
	Kind Kind
	// Name is the output's file name. It names the module and the assembly where the text
	// does not. By default it follows the first source.
	Name string
	// AssemblyName replaces the name that .assembly gives.
	AssemblyName string

	// Debug asks for a portable PDB. It holds the lines that .line gives or, if the text has
	// no .line or IgnoreLines is set, the lines of the text itself.
	Debug, IgnoreLines bool
	// PDBPath is where the image says its PDB is. By default that is beside it.
	PDBPath string
	// DocumentPath, if set, turns the name of a source into the path that the PDB records.
	DocumentPath func(name string) string
	// DebuggingModes, if not 0, adds a DebuggableAttribute with this value, unless the text has one.
	DebuggingModes uint32

	ShortForms    bool // use the shortest encoding of each instruction
	FoldBodies    bool // let methods with identical bodies share one
	NoAutoInherit bool // give a class without extends no base, rather than System.Object
	// KeepGoing makes Assemble return, with the errors, an image of what was understood.
	KeepGoing bool

	// ReadFile reads the files that #include, .mresource and .win32resource name.
	// If it is nil, the text can read no file.
	ReadFile    func(path string) ([]byte, error)
	IncludeDirs []string          // searched after the folder of the file that names another
	Defines     map[string]string // macros, as if by #define

	// OpenReference, if set, opens a referenced assembly by its simple name. It is called only for
	// a type that the text names without class or valuetype, to learn which it is. The assembler closes the file.
	OpenReference func(name string) (*metadata.File, error)

	// Image sets headers, and wins over directives such as .subsystem. Its Key signs the assembly.
	// The assembler sets DLL, EntryPoint, VTableFixups, Exports and PDB itself.
	Image metadata.ImageOptions
}

// A Result is an assembled module.
type Result struct {
	Image     []byte
	PDB       []byte // if Options.Debug is set
	IsProgram bool   // whether the image has an entry point
	Warnings  Diagnostics
}

// A Diagnostic is an error or a warning at a place in the text.
type Diagnostic = diag.Diagnostic

// Diagnostics is the error that Assemble returns. It holds the warnings too, all in source order.
type Diagnostics = diag.List

// The severities of a Diagnostic.
const (
	Error   = diag.Error
	Warning = diag.Warning
)

// Assemble makes one module of the sources, which share their macros. If the text is at fault,
// the error is a [Diagnostics] with everything that is wrong.
func Assemble(options Options, sources ...Source) (*Result, error) {
	if len(sources) == 0 {
		return nil, errors.New("there is no source to assemble")
	}
	files := &fileSet{}
	for _, source := range sources {
		if _, err := files.add(source.Name, source.Text); err != nil {
			return nil, Diagnostics{{File: source.Name, Message: err.Error()}}
		}
	}
	units, complete := parseAll(&options, files)
	l := newLinker(&options, files, units)
	defer l.closeReferences()
	var result *Result
	if complete {
		result = l.link()
	}
	diagnostics := files.diagnostics(l.allProblems())
	if diagnostics.HasErrors() {
		return result, diagnostics
	}
	result.Warnings = diagnostics
	return result, nil
}

// diagnostics sorts the problems, and thins them so that one slip is one message.
func (s *fileSet) diagnostics(problems []*problem) Diagnostics {
	slices.SortStableFunc(problems, func(a, b *problem) int { return cmp.Compare(a.pos, b.pos) })
	var list Diagnostics
	var counts [2]int
	said := map[string]bool{}
	for i, p := range problems {
		repeat := i > 0 && problems[i-1].pos == p.pos && (problems[i-1].message == p.message || p.pos != 0 && problems[i-1].severity == Error)
		if repeat || p.once && said[p.message] {
			continue
		}
		said[p.message] = true
		if counts[p.severity]++; counts[p.severity] <= maxProblems {
			list = append(list, s.diagnostic(*p))
		}
	}
	for severity, count := range counts {
		if count > maxProblems {
			severity := diag.Severity(severity)
			list = append(list, s.diagnostic(problem{severity: severity, message: "too many " + severity.String() + "s; the rest are left out"}))
		}
	}
	return list
}

// readBeside reads a file that the text names at a position.
func readBeside(options *Options, files *fileSet, at pos, name string) (path string, data []byte, err error) {
	if options.ReadFile == nil {
		return "", nil, errors.New("the assembler was given no access to files")
	}
	var first error
	for _, spelling := range slices.Compact([]string{name, strings.ReplaceAll(name, `\`, "/")}) {
		for _, folder := range slices.Concat([]string{filepath.Dir(files.file(at).name)}, options.IncludeDirs, []string{"."}) {
			if path = spelling; !filepath.IsAbs(path) {
				path = filepath.Join(folder, spelling)
			}
			if data, err = options.ReadFile(path); err == nil {
				return path, data, nil
			}
			first = cmp.Or(first, err)
		}
	}
	return "", nil, first
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
