// Package csharp writes the types and members of a module as C#.
package csharp

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/decompile/internal/passes"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// A Module is what the printers of one module share. It is safe for concurrent use.
type Module struct {
	*types.Module
	pdb          *metadata.PDB
	il           *disasm.Names
	homes        func() map[string]string
	visible      func() []*types.Module // in which an imported name may be found
	relaxed      sync.Map               // see relax.go
	relaxedCount atomic.Int32
	members      types.Table[memberNames]
}

// NewModule prepares to print m. pdb may be nil.
func NewModule(m *types.Module, pdb *metadata.PDB) *Module {
	module := &Module{Module: m, pdb: pdb, il: disasm.NewNames(m.File(), nil)}
	module.homes, module.visible = sync.OnceValue(module.findHomes), sync.OnceValue(module.findVisible)
	return module
}

// A Problem is something that the text does not carry faithfully.
type Problem struct {
	Token   metadata.Token
	Name    string
	Message string
}

// An Import is a using directive.
type Import struct {
	Namespace string
	IsOwn     bool // it is for types of this module
}

// A Text is some declarations, with what they need.
type Text struct {
	Code     []byte
	Imports  map[Import]bool
	Symbols  []string       // that must be defined, or the compiler would drop some calls
	Helpers  []types.Member // generated top-level types, and methods of those, that the code names
	Problems []Problem
	Methods  int // bodies that were attempted
}

type printer struct {
	*Module
	Text
	depth    int
	class    *types.Type     // being printed
	function *tree.Function  // being printed
	locals   map[string]bool // all names in it
	property string          // whose accessor it is
	checked  bool            // the overflow context
	isUnsafe bool            // the member so far uses pointers
	inHole   bool            // of an interpolated string
	named    []types.Member  // generated types and methods that must be declared after all
}

func (m *Module) newPrinter() *printer {
	return &printer{Module: m, Text: Text{Imports: map[Import]bool{}}, locals: map[string]bool{}}
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.Code = append(p.Code, part...)
	}
}

// line starts a line.
func (p *printer) line(parts ...string) {
	if len(p.Code) > 0 {
		p.Code = append(p.Code, '\n')
	}
	for range p.depth {
		p.Code = append(p.Code, "    "...)
	}
	p.write(parts...)
}

// gap leaves an empty line, unless a block has just opened.
func (p *printer) gap() {
	if n := len(p.Code); n > 0 && p.Code[n-1] != '{' && p.Code[n-1] != '\n' {
		p.Code = append(p.Code, '\n')
	}
}

func (p *printer) open() {
	p.line("{")
	p.depth++
}

func (p *printer) close() {
	p.depth--
	p.line("}")
}

// list writes the items with commas between them.
func (p *printer) list(count int, item func(i int)) {
	for i := range count {
		if i > 0 {
			p.write(", ")
		}
		item(i)
	}
}

// comment writes text from the assembly so that it cannot end the comment.
func (p *printer) comment(text string) {
	quoted := strconv.QuoteToGraphic(text)
	p.line("// ", strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1:len(quoted)-1]))
}

func (p *printer) problem(token metadata.Token, name, message string) {
	p.Problems = append(p.Problems, Problem{token, strings.Clone(name), message})
}

// guard runs print and, if that fails, puts a comment in place of what it wrote.
func (p *printer) guard(token metadata.Token, name string, print func()) {
	length, depth, class := len(p.Code), p.depth, p.class
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		message, known := fault.(tree.Unsupported)
		if !known {
			if message = "its metadata is damaged"; os.Getenv(passes.PanicVariable) != "" {
				panic(fault)
			}
		}
		p.Code, p.depth, p.class, p.function = p.Code[:length], depth, class, nil
		if p.class != nil {
			name = p.class.FullName() + "::" + name
		}
		p.comment(name + " is left out: " + string(message))
		p.problem(token, name, "left out: "+string(message))
	}()
	print()
}

// member prints a declaration. What it writes after calling modifiers may make that "unsafe".
func (p *printer) member(token metadata.Token, name string, print func(modifiers func(string))) {
	p.guard(token, name, func() {
		position := -1
		print(func(words string) {
			p.line(words)
			position, p.isUnsafe = len(p.Code), false
		})
		if p.isUnsafe && position >= 0 {
			p.Code = slices.Insert(p.Code, position, []byte("unsafe ")...)
		}
	})
}

// Type prints a TypeDef row, indented to a depth.
func (m *Module) Type(row uint32, depth int) *Text {
	p := m.newPrinter()
	p.depth = depth
	p.typeDef(row)
	return p.finish()
}

// Member prints a method, field, property or event by itself. An accessor gives its property or event.
func (m *Module) Member(token metadata.Token) *Text {
	p := m.newPrinter()
	p.guard(token, token.String(), func() {
		f, wanted := m.File(), token
		if accessors := f.Accessors(token); token.Table() != metadata.TableMethodDef && token.Table() != metadata.TableField && accessors.Len() > 0 {
			wanted = metadata.TableMethodDef.Token(f.MethodSemantics(accessors.At(0)).Method)
		}
		switch member := tree.Must(m.Module.Member(wanted, types.Context{})).(type) {
		case *types.Field:
			p.class = member.Owner
			p.newClass(member.Owner).field(member)
		case *types.Method:
			p.class = member.Owner
			c := p.newClass(member.Owner)
			if i := slices.IndexFunc(c.groups, func(g *group) bool { return slices.Contains(g.accessors[:], member) }); i >= 0 {
				c.accessorGroup(c.groups[i])
			} else {
				c.method(member)
			}
		}
	})
	return p.finish()
}

// Helper prints a generated type, with those of its methods that some code names.
func (m *Module) Helper(row uint32, named []types.Member, depth int) *Text {
	p := m.newPrinter()
	p.depth, p.named = depth, slices.Clone(named)
	p.typeDef(row)
	return p.finish()
}

// Attributes prints those of the assembly and of the module.
func (m *Module) Attributes() *Text {
	p := m.newPrinter()
	if f := m.File(); f.RowCount(metadata.TableAssembly) > 0 {
		if version := f.Assembly(1).Version; version != (metadata.Version{}) {
			p.line(`[assembly: System.Reflection.AssemblyVersion("`, version.String(), `")]`)
		}
		p.attributes(metadata.TableAssembly.Token(1), "assembly: ")
	}
	p.attributes(metadata.TableModule.Token(1), "module: ")
	p.forwardedTypes()
	return p.finish()
}

// forwardedTypes needs only the names, so the assemblies that now hold the types may be missing.
func (p *printer) forwardedTypes() {
	f := p.File()
	for row := range f.Rows(metadata.TableExportedType).All() {
		t := f.ExportedType(row)
		if t.Implementation.Table() != metadata.TableAssemblyRef {
			continue
		}
		stem := symbols.WithoutArity(t.Name)
		p.line("[assembly: ", symbols.CompilerServices, ".TypeForwardedTo(typeof(")
		if t.Namespace != "" {
			p.write(Namespace(t.Namespace), ".")
		}
		p.write(symbols.Identifier(stem))
		if arity, err := strconv.ParseUint(strings.TrimPrefix(t.Name[len(stem):], "`"), 10, 8); err == nil && arity > 0 {
			p.write("<", strings.Repeat(",", int(arity)-1), ">")
		}
		p.write("))]")
	}
}

func (p *printer) finish() *Text {
	for _, member := range p.named {
		switch member := member.(type) {
		case *types.Type:
			if member.Enclosing() == nil {
				p.Helpers = append(p.Helpers, member)
			}
		case *types.Method:
			if member.Owner.Name == symbols.Implementation {
				p.Helpers = append(p.Helpers, member)
			}
		}
	}
	return &p.Text
}

// IsHidden reports whether the compiler makes a TypeDef row again by itself, or it is printed only when some code names it.
func (m *Module) IsHidden(row uint32) bool {
	f := m.File()
	if row == 1 {
		return f.Methods(1).Len()+f.Fields(1).Len() == 0
	}
	return isGeneratedType(f.TypeDef(row).Name) || f.FindAttribute(metadata.TableTypeDef.Token(row), "Microsoft.CodeAnalysis", "EmbeddedAttribute") != 0
}

// isGeneratedType tells such a name from that of a file-local type, which the user wrote.
func isGeneratedType(name string) bool {
	_, suffix := symbols.Split(name)
	return strings.HasPrefix(name, "<") && !strings.HasPrefix(suffix, "F") && name != "<Module>" || strings.HasPrefix(name, "__StaticArrayInit")
}

func (p *printer) need(member types.Member) {
	if !slices.Contains(p.named, member) {
		p.named = append(p.named, member)
	}
}

// decompile returns the body of m. If that fails, it tries with closures as classes, then state machines too.
func (m *Module) decompile(method *types.Method) (*tree.Function, error) {
	options := passes.Options{LocalNames: func(code *types.Method, count int) []string {
		if m.pdb == nil || code.Module != m.Module {
			return nil
		}
		return m.pdb.LocalNames(code.Token.Row(), count)
	}}
	options.Plain = symbols.IsLambda(method) || symbols.LocalFunctionName(method) != "" || isGeneratedType(method.Owner.Name)
	f, err := passes.Run(method, options)
	if err == nil {
		return f, nil
	}
	for _, options.PlainMachines = range [...]bool{false, true} {
		options.Plain = true
		if plain, plainErr := passes.Run(method, options); plainErr == nil {
			plain.Unit.Reason = err.Error()
			return plain, nil
		}
	}
	return nil, err
}
