package csharp

import (
	"bytes"
	"cmp"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// receiver writes what goes before the name of an instance member.
func (p *printer) receiver(n *tree.Node, name string) {
	object := n.Args[0]
	if object.Op == tree.Addr && object.Kind() == types.ByRef {
		object = object.Args[0]
	}
	switch {
	case n.Has(tree.Base):
		p.write("base.")
	case object.Op == tree.Local && object.Var.Kind == tree.This && !p.locals[name] && !n.Has(tree.Extension) && name != "field":
	case object.Op == tree.Deref && object.Args[0].Kind() == types.Pointer && !isIndexed(object):
		p.expr(object.Args[0], primary)
		p.write("->")
	default:
		const maxColumn = 90
		if p.expr(object, primary); n.Has(tree.Extension) && object.Op == tree.Call && !p.inHole && len(p.Code)-bytes.LastIndexByte(p.Code, '\n') > maxColumn {
			p.line("    ")
		}
		p.write(".")
	}
}

// qualified writes the name of a member after its object or its type.
func (p *printer) qualified(n *tree.Node, owner *types.Type, isStatic bool, name string) {
	if isStatic {
		p.owner(cmp.Or(n.Of, owner), name)
	} else {
		p.receiver(n, name)
	}
	p.write(name)
}

func (p *printer) place(n *tree.Node) {
	switch n.Op {
	case tree.Field:
		if name := symbols.BackedProperty(n.Field); name != "" && name == p.property {
			p.write("field")
			return
		}
		p.qualified(n, n.Field.Owner, len(n.Args) == 0, fieldName(n.Field))
	case tree.Property, tree.Element:
		if n.Op == tree.Property && (len(n.Args) < 2 || n.Method.IsStatic()) {
			p.qualified(n, n.Method.Owner, n.Method.IsStatic(), accessedName(n.Method))
			return
		}
		if n.Has(tree.Base) {
			p.write("base")
		} else {
			p.expr(n.Args[0], primary)
		}
		p.write("[")
		p.exprs(n.Args[1:])
		p.write("]")
	case tree.Length:
		p.expr(n.Args[0], primary)
		p.write(".Length")
	case tree.Deref:
		if isIndexed(n) {
			p.place(tree.Make(tree.Element, n.Type, n.Args[0].Args...))
		} else if n.Args[0].Kind() == types.Pointer {
			p.write("*")
			p.expr(n.Args[0], unary)
		} else {
			p.expr(n.Args[0], assignment)
		}
	default:
		p.address(n)
	}
}

func (p *printer) address(n *tree.Node) {
	place := n.Args[0]
	switch {
	case n.Kind() == types.Pointer:
		p.write("&")
		p.expr(place, unary)
	case n.Has(tree.Declares):
		p.write("out ")
		p.variableType(place.Type)
		p.write(" ", p.variable(place.Var))
	case n.Text != "":
		p.write(n.Text, " ")
		p.expr(place, conditional)
	default:
		p.expr(place, assignment)
	}
}

func accessedName(accessor *types.Method) string {
	_, name := symbols.AccessorOf(accessor)
	return memberName(accessor.Owner, name)
}

// callee writes the name of a method, with its object and its generic arguments.
func (p *printer) callee(n *tree.Node) {
	m := n.Method
	switch {
	case n.Func != nil:
		if p.write(n.Func.Name); !n.Has(tree.Inferred) {
			p.typeArguments(m.Args[n.Func.TypeArgs:])
		}
		return
	case n.Has(tree.Extension):
		if m.Owner.Namespace != "" {
			p.use(m.Owner)
		}
		p.qualified(n, m.Owner, false, p.methodName(m))
	default:
		p.qualified(n, m.Owner, m.IsStatic(), p.methodName(m))
	}
	if !n.Has(tree.Inferred) {
		p.typeArguments(m.Args)
	}
}

func (p *printer) arguments(args []*tree.Node) {
	p.write("(")
	p.exprs(args)
	p.write(")")
}

func (p *printer) call(n *tree.Node) {
	switch n.Op {
	case tree.Indirect:
		p.expr(n.Last(), primary)
		p.arguments(n.Args[:len(n.Args)-1])
		return
	case tree.FuncPtr:
		p.write("&")
		p.callee(n)
		return
	case tree.Delegate:
		if n.Has(tree.Bare) {
			p.callee(n)
			return
		}
		p.template("new #(", n.Type, nil)
		p.callee(n)
		p.write(")")
		return
	}
	m, args := n.Method, n.Args
	if n.Kind() == types.Void {
		p.defineCondition(m)
	}
	if n.Func == nil && (!m.IsStatic() || n.Has(tree.Extension)) {
		args = args[1:]
	}
	switch accessor, _ := symbols.AccessorOf(m); {
	case m.IsConstructor():
		tree.Fail("a constructor calls another after doing other work")
	case accessor >= symbols.Adder:
		p.qualified(n, m.Owner, m.IsStatic(), accessedName(m))
		p.template([...]string{" += %", " -= %"}[accessor-symbols.Adder], nil, args)
		return
	case m.Name == "Invoke" && !m.IsStatic() && m.Owner.IsDelegate() && n.Args[0].Op != tree.Hole:
		p.expr(n.Args[0], primary)
	default:
		p.callee(n)
	}
	p.arguments(args)
}

func (p *printer) defineCondition(m *types.Method) {
	const prologAndLength, namedCount = 3, 2
	if m.Token == 0 {
		return
	}
	if blob, ok := m.Module.Attribute(m.Token, "System.Diagnostics", "ConditionalAttribute"); ok && len(blob) > prologAndLength+namedCount {
		p.Symbols = append(p.Symbols, symbols.Identifier(string(blob[prologAndLength:len(blob)-namedCount])))
	}
}
