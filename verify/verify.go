// Package verify checks that an assembly is well formed and type safe
// (ECMA-335 Partitions II and III, with .NET's later additions).
//
//	report, err := verify.File("app.dll", verify.Options{})
//	for _, finding := range report.Findings {
//		fmt.Println(finding)
//	}
//
// docs/verifier.md describes the levels and the codes.
package verify

import (
	"cmp"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/universe"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
	"github.com/cil/cil/verify/internal/check"
)

// Options adjusts a verification. The zero value checks everything.
type Options struct {
	// References are assemblies, or folders of them. A reference is looked for
	// in the files listed here, beside the input, in the folders listed here,
	// in the installed .NET, and then in the built-in class library.
	References []string
	// SystemModule names the assembly that defines System.Object. If it is
	// empty, the input's references decide.
	SystemModule string

	// Include and Exclude select types and methods by their names, in the form
	// [Assembly]Namespace.Type.Method. With no Include, all are included.
	Include, Exclude []*regexp.Regexp
	// Ignore drops the findings whose code matches, and InvalidOnly those that
	// are merely unverifiable. Neither drops a missing assembly.
	Ignore      []*regexp.Regexp
	InvalidOnly bool
	// Strict also reports what is safe only on the programmer's word, though C#
	// needs no unsafe keyword for it, such as a call of Unsafe.As.
	Strict bool
}

// Report is the outcome for one file.
type Report struct {
	Path     string
	Findings []Finding // by type, method and offset
	Types    int       // how many were checked
	Methods  int
	// Dependencies are the files beside the input that were needed to check it.
	Dependencies []string
}

// File verifies an assembly or a file of ILAsm text. Its error is for an input
// or reference that cannot be read at all; anything else is a finding.
func File(path string, options Options) (*Report, error) {
	assembly, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	return run(assembly, options)
}

// Bytes is like [File] for content in memory. References are looked for beside path.
func Bytes(path string, content []byte, options Options) (*Report, error) {
	assembly, err := input.FromMemory(path, content)
	if err != nil {
		return nil, err
	}
	return run(assembly, options)
}

func run(assembly *input.Assembly, options Options) (*Report, error) {
	j, err := newJob(assembly, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	report := &Report{Path: assembly.File.Path}
	j.checkAll(report)
	report.Dependencies = j.universe.Dependencies()
	return report, nil
}

func newJob(assembly *input.Assembly, options Options) (*job, error) {
	u, err := universe.Open(assembly, options.References, options.SystemModule)
	if err != nil {
		return nil, err
	}
	j := &job{universe: u, module: u.Main, options: &options, assembly: assembly}
	j.names = sync.OnceValue(func() *disasm.Names {
		pdb, _ := assembly.Symbols() // Findings do without lines.
		return disasm.NewNames(assembly.File, pdb)
	})
	return j, nil
}

func (j *job) close() {
	j.universe.Close()
	_ = j.assembly.Close() // It was only read.
}

// A job hands out the tables and then the types of a module to workers.
type job struct {
	universe *universe.Universe
	assembly *input.Assembly
	names    func() *disasm.Names
	module   *types.Module
	options  *Options
	facts    check.Facts
	next     atomic.Uint32
}

type worker struct {
	*job
	checker        *check.Checker
	findings       []Finding
	types, methods int

	decoded      metadata.Token // the method in instructions
	instructions []opcode.Instruction
	lines        []Instruction // their text, once it has been needed
}

func (j *job) checkAll(report *Report) {
	const typesPerWorker = 16
	f := j.module.File()
	workers := make([]worker, min(runtime.GOMAXPROCS(0), 1+int(f.RowCount(metadata.TableTypeDef))/typesPerWorker))
	var group sync.WaitGroup
	for i := range workers {
		workers[i] = worker{job: j, checker: check.NewChecker(&j.facts)}
		group.Go(workers[i].run)
	}
	group.Wait()
	for _, w := range workers {
		report.Findings = append(report.Findings, w.findings...)
		report.Types += w.types
		report.Methods += w.methods
	}
	slices.SortFunc(report.Findings, func(a, b Finding) int {
		if order := cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.Token, b.Token), cmp.Compare(a.Offset, b.Offset)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
	report.Findings = nameMissingOnce(report.Findings)
}

// ownerOf returns the TypeDef row that a token is or belongs to, or 0.
func ownerOf(f *metadata.File, token metadata.Token) uint32 {
	switch token.Table() {
	case metadata.TableTypeDef:
		return token.Row()
	case metadata.TableMethodDef:
		return f.MethodOwner(token.Row())
	case metadata.TableField:
		return f.FieldOwner(token.Row())
	default:
		return 0
	}
}

func (w *worker) run() {
	const tables = uint32(metadata.NumTables)
	f := w.module.File()
	for {
		switch n := w.next.Add(1) - 1; {
		case n < tables && len(w.options.Include) == 0:
			w.keep(check.Table(f, metadata.Table(n)))
		case n < tables:
		case n-tables < f.RowCount(metadata.TableTypeDef):
			w.checkType(n - tables + 1)
		default:
			return
		}
	}
}

func (w *worker) checkType(row uint32) {
	f := w.module.File()
	t, problems := w.checker.Type(w.module, metadata.TableTypeDef.Token(row))
	if w.selects(metadata.TableTypeDef.Token(row)) {
		w.types++
	}
	problems = append(problems, w.checker.Declarations(f, row)...)
	if t != nil && t.Load() == nil {
		for _, m := range t.Methods() {
			if w.selects(m.Token) {
				w.methods++
				w.keep(w.checker.Method(m))
			}
		}
	} else {
		for method := range f.Methods(row).All() {
			if w.selects(metadata.TableMethodDef.Token(method)) {
				w.keep(problems) // They say why the method cannot be checked, even if the type is not selected.
				return
			}
		}
	}
	w.keep(slices.DeleteFunc(problems, func(p check.Problem) bool { return !w.selects(p.Token) }))
}

func (w *worker) keep(problems []check.Problem) {
	for _, p := range problems {
		dropped := w.options.InvalidOnly && p.Level == check.Unverifiable || matchesAny(w.options.Ignore, p.Code) ||
			p.Code == check.UnsafeCall && !w.options.Strict
		if !dropped || p.Missing != "" {
			w.findings = append(w.findings, w.explain(p))
		}
	}
}

func (j *job) selects(token metadata.Token) bool {
	include, exclude := j.options.Include, j.options.Exclude
	if len(include)+len(exclude) == 0 {
		return true
	}
	f := j.module.File()
	name := "[" + j.module.Name() + "]" + j.module.TypeName(ownerOf(f, token), "+")
	if token.Table() == metadata.TableMethodDef {
		name += "." + f.MethodDef(token.Row()).Name
	}
	return (len(include) == 0 || matchesAny(include, name)) && !matchesAny(exclude, name)
}

func matchesAny(patterns []*regexp.Regexp, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}
