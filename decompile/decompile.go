// Package decompile turns an assembly back into C#.
//
// The text is meant to compile and to behave as the assembly does. A method that C# cannot express
// is shown as CIL in a comment, in a body that throws, and is reported as a Problem.
//
//	d, err := decompile.New(file, decompile.Options{})
//	...
//	defer d.Close()
//	report, err := d.Write(os.Stdout)
package decompile

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/decompile/internal/csharp"
	"github.com/cil/cil/decompile/internal/standin"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/universe"
	"github.com/cil/cil/metadata"
)

// Options adjust a Decompiler. The zero value is ready to use.
type Options struct {
	// References are folders and assemblies to use besides the file's own folder and the installed .NET.
	References []string
	// PDB supplies the names of locals.
	PDB *metadata.PDB
	// Progress, if set, is told how many of the top-level types are done. It is not called concurrently.
	Progress func(done, total int)
}

// A Problem is something that the text does not carry faithfully. It is marked there too.
type Problem struct {
	Token   metadata.Token // of the type or member
	Name    string
	Message string
}

func (p Problem) String() string { return p.Name + ": " + p.Message }

// A Report says how a piece of work went.
type Report struct {
	Methods  int // whose bodies were written, as C# or as CIL
	Problems []Problem
	// Missing names the assemblies that were not found. What they declare had to be guessed, so the
	// text may lack casts, names of enum members, and the difference between ref and out.
	Missing []string
}

// A Decompiler works on one module. It is safe for concurrent use.
type Decompiler struct {
	file     *metadata.File
	options  Options
	universe *universe.Universe
	module   *csharp.Module
	missing  []string
}

// New prepares to decompile f, which must stay open. It fails only if a reference in the options
// does not exist, or the file's own references cannot be read.
func New(f *metadata.File, options Options) (*Decompiler, error) {
	d := &Decompiler{file: f, options: options}
	standIn := func(missing []uint32, isCore bool) (*metadata.File, error) {
		used := map[metadata.Token]bool{}
		for row := range f.Rows(metadata.TableTypeRef).All() {
			used[f.TypeRef(row).Scope] = true
		}
		for _, row := range missing {
			if used[metadata.TableAssemblyRef.Token(row)] {
				d.missing = append(d.missing, strings.Clone(f.AssemblyRef(row).Name))
			}
		}
		return standin.Make(f, missing, isCore)
	}
	var err error
	if d.universe, err = universe.OpenWith(f, options.References, standIn); err != nil {
		return nil, err
	}
	d.module = csharp.NewModule(d.universe.Main, options.PDB)
	return d, nil
}

// Close releases the assemblies that the file refers to.
func (d *Decompiler) Close() { d.universe.Close() }

// Source returns the C# of some types, methods, fields, properties or events, under the using
// directives that they need. An accessor gives its whole property or event.
func (d *Decompiler) Source(tokens ...metadata.Token) (string, Report) {
	texts := make([]*csharp.Text, len(tokens))
	for i, token := range tokens {
		if token.Table() == metadata.TableTypeDef {
			texts[i] = d.module.Type(token.Row(), 0)
		} else {
			texts[i] = d.module.Member(token)
		}
	}
	var b bytes.Buffer
	directives, _ := imports("", "", texts...)
	writeParagraph(&b, directives)
	for _, text := range texts {
		writeParagraph(&b, text.Code)
	}
	return b.String(), d.report(texts)
}

// Write prints the whole module as one file, using several cores.
func (d *Decompiler) Write(w io.Writer) (Report, error) {
	parts := d.printAll(true)
	texts := []*csharp.Text{d.module.Attributes()}
	size := 0
	for _, part := range parts {
		texts, size = append(texts, part.Text), size+len(part.Code)+len(part.namespace)
	}
	var b bytes.Buffer
	b.Grow(size + size/16)
	d.writeHeader(&b, texts...)
	shared := &csharp.Text{Imports: map[csharp.Import]bool{}}
	for _, part := range parts {
		for i := range part.Imports {
			if !i.IsOwn || part.namespace == "" {
				shared.Imports[i] = true
			}
		}
	}
	directives, _ := imports("", "", texts[0], shared)
	writeParagraph(&b, directives)
	writeParagraph(&b, texts[0].Code)
	for start, end := 0, 0; start < len(parts); start = end {
		namespace := parts[start].namespace
		for end < len(parts) && parts[end].namespace == namespace {
			end++
		}
		writeNamespace(&b, namespace, texts[start+1:end+1])
	}
	_, err := w.Write(b.Bytes())
	return d.report(texts), err
}

func writeNamespace(b *bytes.Buffer, namespace string, texts []*csharp.Text) {
	if namespace == "" {
		for _, text := range texts {
			writeParagraph(b, text.Code)
		}
		return
	}
	writeParagraph(b, []byte("namespace "+csharp.Namespace(namespace)+"\n{"))
	if _, inner := imports(namespace, "    ", texts...); len(inner) > 0 {
		b.Write(append(inner, "\n\n"...))
	}
	b.Write(append(texts[0].Code, '\n'))
	for _, text := range texts[1:] {
		writeParagraph(b, text.Code)
	}
	b.WriteString("}\n")
}

func (d *Decompiler) writeHeader(b *bytes.Buffer, texts ...*csharp.Text) {
	for _, name := range d.missing {
		fmt.Fprintf(b, "// The assembly %+q was not found, so what it declares is guessed.\n", name)
	}
	var defined []string
	for _, text := range texts {
		defined = append(defined, text.Symbols...)
	}
	slices.Sort(defined)
	for _, symbol := range slices.Compact(defined) {
		fmt.Fprintf(b, "#define %s\n", symbol)
	}
}

// imports returns the using directives that the texts need, in two lists. Those for the module's own
// types go inside a namespace, where they win over any type of the same name in a library.
func imports(namespace, indent string, texts ...*csharp.Text) (outer, inner []byte) {
	needed := map[string]bool{}
	for _, text := range texts {
		for i := range text.Imports {
			needed[i.Namespace] = needed[i.Namespace] || i.IsOwn
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		switch {
		case strings.HasPrefix(namespace+".", name+"."):
		case needed[name] && namespace != "":
			inner = fmt.Appendf(inner, "\n%susing global::%s;", indent, csharp.Namespace(name))
		default:
			outer = fmt.Appendf(outer, "\nusing %s;", csharp.Namespace(name))
		}
	}
	return bytes.TrimPrefix(outer, []byte("\n")), bytes.TrimPrefix(inner, []byte("\n"))
}

func writeParagraph(b *bytes.Buffer, code []byte) {
	if len(code) == 0 {
		return
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	b.Write(code)
	b.WriteByte('\n')
}

func (d *Decompiler) report(texts []*csharp.Text) Report {
	report := Report{Missing: d.missing}
	for _, text := range texts {
		report.Methods += text.Methods
		for _, problem := range text.Problems {
			report.Problems = append(report.Problems, Problem(problem))
		}
	}
	return report
}

// A part is a top-level type.
type part struct {
	*csharp.Text
	row       uint32
	namespace string
}

// printAll returns the top-level types, by namespace. Those in one are indented if asked.
func (d *Decompiler) printAll(indent bool) []*part {
	for {
		relaxed := d.module.Relaxed()
		if parts := d.printOnce(indent); d.module.Relaxed() == relaxed {
			return parts
		}
	}
}

func (d *Decompiler) printOnce(indent bool) []*part {
	var parts []*part
	add := func(row uint32) *part {
		parts = append(parts, &part{row: row, namespace: d.file.TypeDef(row).Namespace})
		return parts[len(parts)-1]
	}
	depth := func(p *part) int {
		if indent && p.namespace != "" {
			return 1
		}
		return 0
	}
	for row := range d.file.NestedTypes(0).All() {
		if !d.module.IsHidden(row) {
			add(row)
		}
	}
	var lock sync.Mutex
	var workers sync.WaitGroup
	var next atomic.Int64
	done := 0
	for range min(runtime.GOMAXPROCS(0), len(parts)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(parts)); i = next.Add(1) - 1 {
				if parts[i].Text = d.module.Type(parts[i].row, depth(parts[i])); d.options.Progress != nil {
					lock.Lock()
					done++
					d.options.Progress(done, len(parts))
					lock.Unlock()
				}
			}
		})
	}
	workers.Wait()
	// What the compiler generated is printed only if named, which one helper may do for another.
	var named []types.Member
	for i := 0; i < len(parts); i++ {
		if parts[i].Text == nil {
			parts[i].Text = d.module.Helper(parts[i].row, named, depth(parts[i]))
		}
		for _, member := range parts[i].Helpers {
			if slices.Contains(named, member) {
				continue
			}
			named = append(named, member)
			if t, ok := member.(*types.Type); ok {
				add(t.Token.Row())
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return strings.Compare(a.namespace, b.namespace) })
	return parts
}
