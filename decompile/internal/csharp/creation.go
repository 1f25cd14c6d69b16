package csharp

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

func (p *printer) creation(n *tree.Node) {
	switch n.Op {
	case tree.New:
		p.checkRequired(n.Method, nil)
		p.newObject(n.Type)
		p.arguments(n.Args)
	case tree.NewArray:
		p.template("new #[", innermost(n.Type), nil)
		p.exprs(n.Args)
		p.write("]")
		p.ranks(n.Type.Elem)
	case tree.ArrayInit:
		if n.Type != nil && symbols.HasAnonymous(n.Type) && !p.function.Unit.Plain {
			p.write("new[]")
		} else if n.Type != nil {
			p.template("new #", n.Type, nil)
		}
		p.braces(n.Args, n.Type != nil, func(element *tree.Node) {
			if isComparison(element, "<") {
				p.expr(element, primary)
			} else {
				p.expr(element, conditional)
			}
		})
	case tree.Collection:
		p.write("[")
		p.exprs(n.Args)
		p.write("]")
	case tree.Tuple:
		if !symbols.IsAnonymous(n.Type) {
			p.arguments(n.Args)
			return
		}
		p.write("new")
		i := 0
		p.braces(n.Args, true, func(value *tree.Node) {
			if name := symbols.Identifier(symbols.ParamName(n.Method, i)); (value.Op != tree.Local || value.Var.Name != name) && (value.Op != tree.Property || len(value.Args) > 1 || accessedName(value.Method) != name) {
				p.write(name, " = ")
			}
			p.expr(value, assignment)
			i++
		})
	case tree.Init:
		p.initializer(n)
	case tree.StackAlloc:
		if n.Args[0].Op == tree.ArrayInit {
			p.template("stackalloc #[] %", n.Of, n.Args)
		} else {
			p.template("stackalloc #[%]", n.Of, n.Args)
		}
	default:
		p.interpolated(n)
	}
}

// newObject avoids the short forms of types, which "new" does not take.
func (p *printer) newObject(t *types.Type) {
	if p.write("new "); symbols.TupleElements(t) != nil {
		p.namedType(t.Definition, t.Args, false, false)
	} else {
		p.typeName(t)
	}
}

// braces writes a list on one line if it is short, and otherwise one item, or a row of constants, to a line.
func (p *printer) braces(items []*tree.Node, spaced bool, write func(*tree.Node)) {
	const maxInline, rowLength = 24, 12
	size, constants := 0, true
	for _, item := range items {
		constants = constants && item.Op == tree.Const
		item.Walk(func(n *tree.Node) { size += 1 + len(n.Text)/16 })
		if item.Op == tree.Arm {
			size += maxInline / 4
		}
	}
	if size <= maxInline || p.inHole {
		if spaced {
			p.write(" ")
		}
		p.write("{ ")
		p.list(len(items), func(i int) { write(items[i]) })
		p.write(" }"[1-min(len(items), 1):])
		return
	}
	if spaced {
		p.line()
	}
	p.write("{")
	p.depth++
	for i, item := range items {
		if constants && i%rowLength != 0 {
			p.write(" ")
		} else {
			p.line()
		}
		write(item)
		p.write(",")
	}
	p.close()
}

func (p *printer) initializer(n *tree.Node) {
	switch object := n.Args[0]; {
	case n.Has(tree.With):
		p.expr(object, unary)
		p.write(" with")
	case object.Op == tree.New:
		p.checkRequired(object.Method, n.Args[1:])
		if p.newObject(n.Type); len(object.Args) > 0 {
			p.arguments(object.Args)
		}
	default:
		p.newObject(n.Type)
	}
	p.braces(n.Args[1:], true, func(member *tree.Node) {
		switch place := member.Args[0]; {
		case member.Op == tree.Call && len(member.Args) == 2:
			p.expr(member.Args[1], conditional)
		case member.Op == tree.Call:
			p.write("{ ")
			p.exprs(member.Args[1:])
			p.write(" }")
		case len(place.Args) > 1:
			p.write("[")
			p.exprs(place.Args[1:])
			p.template("] = %", nil, member.Args[1:])
		case place.Op == tree.Field:
			p.write(fieldName(place.Field))
			p.template(" = %", nil, member.Args[1:])
		default:
			p.write(accessedName(place.Method))
			p.template(" = %", nil, member.Args[1:])
		}
	})
}

func (p *printer) interpolated(n *tree.Node) {
	p.write(`$"`)
	outer := p.inHole
	p.inHole = true
	for _, part := range n.Args {
		if part.Op == tree.String {
			p.units(part.Text, true)
			continue
		}
		p.write("{")
		start := len(p.Code)
		if p.expr(part.Args[0], coalescing); bytes.Contains(p.Code[start:], []byte("global::")) { // a colon starts the format
			p.Code = append(slices.Insert(p.Code, start, '('), ')')
		}
		if part.Int != 0 {
			p.write(",", strconv.FormatInt(part.Int, 10))
		}
		if part.Text != "" {
			p.write(":")
			p.units(part.Text, false)
		}
		p.write("}")
	}
	p.inHole = outer
	p.write(`"`)
}

func (p *printer) lambda(f *tree.Function) {
	if f.Async {
		p.write("async ")
	}
	switch {
	case slices.ContainsFunc(f.Params, func(v *tree.Var) bool { return v.Type.Kind == types.ByRef }):
		p.parameters(f.Method, f.Params, "(", ")")
	case len(f.Params) == 1:
		p.write(f.Params[0].Name)
	default:
		p.write("(")
		p.list(len(f.Params), func(i int) { p.write(f.Params[i].Name) })
		p.write(")")
	}
	p.write(" =>")
	// A body that has a value would make the lambda fit delegates that return one.
	if value := soleExpression(f.Body); value != nil && (f.Result.Kind != types.Void || value.Kind() == types.Void) {
		p.write(" ")
		p.expr(value, assignment)
	} else {
		p.block(f.Body)
	}
}

// soleExpression returns the expression that can stand for a body after =>, or nil.
func soleExpression(body *tree.Node) *tree.Node {
	if len(body.Args) != 1 {
		return nil
	}
	switch s := body.Args[0]; {
	case s.Op == tree.Return && len(s.Args) == 1:
		return s.Args[0]
	case s.Op == tree.Call || s.Op == tree.Await:
		return s
	}
	return nil
}
