package passes

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// A namer gives each variable a legal name that hides no other.
type namer struct {
	inScope   map[string]int
	stack     []string
	named     map[*tree.Var]bool
	functions map[*tree.Function]bool // that are named
	labels    int
}

func nameVariables(root *tree.Function) {
	n := &namer{inScope: map[string]int{}, named: map[*tree.Var]bool{}, functions: map[*tree.Function]bool{}}
	n.function(root)
}

func (n *namer) function(f *tree.Function) {
	mark := len(n.stack)
	if f != f.Unit.Root { // it may reuse the names that it cannot see
		outer, stack := n.inScope, n.stack
		n.inScope, n.stack, mark = map[string]int{}, nil, 0
		defer func() { n.inScope, n.stack = outer, stack }()
		f.Body.Walk(func(node *tree.Node) {
			if v := node.Var; v != nil && v.Captured && n.named[v] {
				n.inScope[v.Name] = 1
			} else if n.functions[node.Func] {
				n.inScope[node.Func.Name] = 1
			}
		})
	}
	for _, v := range f.Params {
		v.Name, n.named[v] = n.take(v.Name), true
	}
	n.visit(f.Body)
	n.leave(mark)
}

func (n *namer) leave(mark int) {
	for _, name := range n.stack[mark:] {
		n.inScope[name]--
	}
	n.stack = n.stack[:mark]
}

// take returns the first free name of the form name, name2, name3.
func (n *namer) take(wanted string) string {
	name := symbols.Identifier(wanted)
	// Numbers that are known to be taken are skipped, or a long method would take quadratic time.
	const manyNames = 32
	for i := 2; n.inScope[name] > 0; i++ {
		if i == manyNames {
			i = max(i, len(n.stack))
		}
		if name = wanted; name != "" && unicode.IsDigit(rune(name[len(name)-1])) {
			name += "_"
		}
		name = symbols.Identifier(name + strconv.Itoa(i))
	}
	n.inScope[name]++
	n.stack = append(n.stack, name)
	return name
}

func (n *namer) visit(node *tree.Node) {
	mark := len(n.stack)
	switch node.Op {
	case tree.Lambda, tree.LocalFunc:
		n.function(node.Func)
		return
	case tree.Seq:
		// A name is in scope in all of its block, so these come before those of inner blocks.
		for _, s := range node.Args {
			n.declared(s)
		}
	case tree.Switch:
		for _, c := range node.Args[1:] {
			if slices.ContainsFunc(c.Args[0].Args, isLabel) {
				node.Flags |= tree.Declares
			}
		}
		if node.Has(tree.Declares) { // its sections share one scope, to see each other's labels
			n.sharedSections(node)
			return
		}
	case tree.Loop:
		if init := node.Args[loopInit].Args; len(init) == 1 && init[0].Op == tree.Declare {
			n.name(init[0].Var, n.counter(init[0]))
		}
		n.declared(node.Args[loopTest])
		for _, part := range slices.Concat(node.Args[loopInit].Args, node.Args[loopTest:]) {
			n.visit(part)
		}
		n.leave(mark)
		return
	case tree.Foreach:
		n.name(node.Var, elementName(node))
	case tree.Catch, tree.Using, tree.Fixed:
		if node.Var != nil {
			n.name(node.Var, typeName(node.Var.Type))
		}
	}
	for _, arg := range node.Args {
		n.visit(arg)
	}
	n.leave(mark)
}

func (n *namer) sharedSections(node *tree.Node) {
	mark := len(n.stack)
	var all []*tree.Node
	for _, c := range node.Args[1:] {
		all = append(all, c.Args[0].Args...)
	}
	n.visit(node.Args[0])
	n.visit(tree.Stmt(tree.Seq, all...))
	n.leave(mark)
}

// declared names what a statement adds to the block that it stands in.
func (n *namer) declared(s *tree.Node) {
	switch {
	case s.Op == tree.Label:
		n.labels++
		s.Label.Offset = n.labels
	case s.Op == tree.LocalFunc:
		s.Func.Name, n.functions[s.Func] = n.take(s.Func.Name), true
	case s.Op == tree.Declare:
		n.name(s.Var, valueName(s.Last(), s.Var.Type))
	case s.Op == tree.Addr && s.Has(tree.Declares):
		n.name(s.Args[0].Var, typeName(s.Args[0].Type))
	case s.Op == tree.Is && s.Var != nil:
		n.name(s.Var, typeName(s.Var.Type))
	}
	if s.Op == tree.Lambda || s.Op == tree.LocalFunc || s.Op == tree.Seq || s.Op == tree.Loop {
		return
	}
	for _, arg := range s.Args {
		n.declared(arg)
	}
}

func (n *namer) name(v *tree.Var, fallback string) {
	if v.Name == "" || strings.ContainsAny(v.Name, "<$") {
		if v.Name = fallback; symbols.Identifier(fallback) != fallback {
			v.Name = "value"
		}
	}
	v.Name, n.named[v] = n.take(v.Name), true
}

func (n *namer) counter(declaration *tree.Node) string {
	if declaration.Var.Type.Kind.IsInteger() {
		for _, name := range [...]string{"i", "j", "k", "m", "n"} {
			if n.inScope[name] == 0 {
				return name
			}
		}
	}
	return typeName(declaration.Var.Type)
}

func elementName(loop *tree.Node) string {
	source := valueName(loop.Args[0], nil)
	if loop.Args[0].Op == tree.Local {
		source = loop.Args[0].Var.Name
	}
	if stem, ok := strings.CutSuffix(source, "s"); ok && len(stem) > 2 && !strings.HasSuffix(stem, "s") && !strings.HasSuffix(stem, "ie") {
		return stem
	}
	if t := loop.Var.Type; t.Kind.IsPrimitive() || t.IsGenericParam() || t.Is(types.String) || t.Is(types.Object) {
		return "item"
	}
	return typeName(loop.Var.Type)
}

// valueName names a variable after where its value comes from, or else after its type.
func valueName(value *tree.Node, t *types.Type) string {
	name := ""
	switch {
	case value == nil:
	case value.Op == tree.Field:
		name, _ = symbols.Split(value.Field.Name)
		name = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(name, "m_"), "s_"), "_")
	case value.Op == tree.Property && len(value.Args) < 2:
		_, name = symbols.AccessorOf(value.Method)
	case value.Op == tree.Length:
		name = "length"
	case value.Op == tree.Call && strings.HasPrefix(value.Method.Name, "Get"):
		name = value.Method.Name[len("Get"):]
	}
	if name = lowerFirst(name); name != "" && symbols.Identifier(name) == name || t == nil {
		return name
	}
	return typeName(t)
}

func typeName(t *types.Type) string {
	switch {
	case t.Kind == types.ByRef:
		return "reference"
	case t.Kind == types.Pointer || t.Kind == types.FnPtr:
		return "pointer"
	case t.IsArray():
		return "array"
	case t.Kind == types.Bool:
		return "flag"
	case t.Kind == types.Char:
		return "c"
	case t.Kind.IsPrimitive():
		return "num"
	case t.Is(types.String):
		return "text"
	case t.Is(types.Object):
		return "obj"
	case t.IsGenericParam() || t.IsNullable():
		return "value"
	case strings.HasSuffix(t.Name, "Exception"):
		return "ex"
	case strings.HasPrefix(t.Name, "ValueTuple"):
		return "tuple"
	}
	name := symbols.WithoutArity(t.Name)
	if t.Kind == types.Interface && len(name) > 2 && name[0] == 'I' {
		name = name[1:]
	}
	return lowerFirst(name)
}

func lowerFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return ""
	}
	return string(unicode.ToLower(first)) + name[size:]
}
