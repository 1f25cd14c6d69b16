package csharp

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// A precedence says how tightly an expression binds.
type precedence uint8

const (
	assignment precedence = iota
	conditional
	coalescing
	orElse
	andAlso
	bitOr
	bitXor
	bitAnd
	equality
	relational
	shift
	additive
	multiplicative
	with
	unary
	primary
)

func symbolOf(n *tree.Node) string {
	if n.Text != "" {
		return n.Text
	}
	return n.Operator.String()
}

func binaryPrecedence(symbol string) precedence {
	switch symbol {
	case "*", "/", "%":
		return multiplicative
	case "+", "-":
		return additive
	case "<<", ">>", ">>>":
		return shift
	case "==", "!=":
		return equality
	case "&":
		return bitAnd
	case "^":
		return bitXor
	case "|":
		return bitOr
	}
	return relational
}

func precedenceOf(n *tree.Node) precedence {
	switch n.Op {
	case tree.Assign, tree.Compound, tree.Lambda, tree.Throw:
		return assignment
	case tree.Cond:
		return conditional
	case tree.Coalesce:
		return coalescing
	case tree.OrElse:
		return orElse
	case tree.AndAlso:
		return andAlso
	case tree.Binary, tree.Compare:
		return binaryPrecedence(symbolOf(n))
	case tree.As, tree.Is:
		return equality // looser than in C#, for "x is T ? a : b" and "x as T < y" read badly
	case tree.Not:
		if n.Args[0].Op == tree.Is {
			return equality
		}
		return unary
	case tree.Unary, tree.Cast, tree.Await, tree.FuncPtr, tree.Access, tree.StackAlloc, tree.NewArray:
		return unary
	case tree.Choice:
		return conditional
	case tree.Init:
		if n.Has(tree.With) {
			return with
		}
	case tree.Const:
		if n.Type.IsEnum() && len(enumMembers(n.Type, n.Int)) != 1 {
			return bitOr
		}
		if n.Int < 0 {
			return unary
		}
	case tree.Literal:
		if n.Text[0] == '-' {
			return unary
		}
	case tree.Addr, tree.Deref:
		if n.Op == tree.Addr && n.Kind() == types.Pointer || n.Op == tree.Deref && n.Args[0].Kind() == types.Pointer && !isIndexed(n) {
			return unary
		}
		if n.Text == "" && !isIndexed(n) {
			return precedenceOf(n.Args[0])
		}
	case tree.Call:
		if accessor, _ := symbols.AccessorOf(n.Method); accessor >= symbols.Adder {
			return assignment
		}
	}
	return primary
}

// isIndexed reports whether n is *(p + i), which is written p[i].
func isIndexed(n *tree.Node) bool {
	sum := n.Args[0]
	return n.Op == tree.Deref && sum.Op == tree.Binary && sum.Operator == tree.Add && sum.Flags == 0 && sum.Args[0].Kind() == types.Pointer
}

// overflows reports whether the context, checked or not, changes what n does.
func overflows(n *tree.Node) bool {
	switch n.Op {
	case tree.Binary, tree.Compound, tree.Postfix, tree.Unary:
		if n.Has(tree.Overloaded) {
			return n.Method != nil
		}
		return (n.Operator <= tree.Mul || n.Operator == tree.Neg) && !n.Kind().IsFloat()
	case tree.Cast:
		return n.Has(tree.Overloaded) || n.Type.Underlying().Kind.IsPrimitive() && !n.Kind().IsFloat() && n.Args[0].Op != tree.Const
	}
	return false
}

// expr writes n, in parentheses if it binds less tightly than the context needs.
func (p *printer) expr(n *tree.Node, context precedence) {
	if kind := n.Kind(); kind == types.Pointer || kind == types.FnPtr {
		p.isUnsafe = true
	}
	switch {
	case n.Has(tree.Checked) != p.checked && overflows(n):
		p.checked = !p.checked
		p.write(contextKeyword(p.checked), "(")
		p.bare(n)
		p.write(")")
		p.checked = !p.checked
	case context > assignment && precedenceOf(n) < context:
		p.write("(")
		p.bare(n)
		p.write(")")
	default:
		p.bare(n)
	}
}

func contextKeyword(checked bool) string {
	if checked {
		return "checked"
	}
	return "unchecked"
}

func (p *printer) exprs(nodes []*tree.Node) {
	p.list(len(nodes), func(i int) {
		// "a < b, c > (d)" would be read as a generic call.
		if n := nodes[i]; isComparison(n, "<") && slices.ContainsFunc(nodes[i+1:], func(later *tree.Node) bool { return isComparison(later, ">") }) {
			p.expr(n, primary)
		} else {
			p.expr(n, assignment)
		}
	})
}

func isComparison(n *tree.Node, symbol string) bool {
	return (n.Op == tree.Compare || n.Op == tree.Binary) && symbolOf(n) == symbol
}

func (p *printer) bare(n *tree.Node) {
	switch n.Op {
	case tree.Const:
		p.constant(n.Type, n.Int)
	case tree.String:
		if n.Has(tree.UTF8) {
			p.write(quote(n.Text), "u8")
			return
		}
		p.write(`"`)
		p.units(n.Text, false)
		p.write(`"`)
	case tree.Null:
		p.write("null")
	case tree.Literal:
		p.write(n.Text)
	case tree.Default:
		p.template("default(#)", n.Type, nil)
	case tree.SizeOf:
		p.template("sizeof(#)", n.Of, nil)
		p.isUnsafe = p.isUnsafe || !n.Of.Kind.IsPrimitive() || n.Of.Kind >= types.I
	case tree.TypeOf:
		p.typeOf(n)
	case tree.Template:
		p.template(n.Text, n.Of, n.Args)
	case tree.Local:
		p.write(p.variable(n.Var))
	case tree.Hole:
	case tree.Field, tree.Property, tree.Element, tree.Length, tree.Deref, tree.Addr:
		p.place(n)
	case tree.Call, tree.Indirect, tree.Delegate, tree.FuncPtr:
		p.call(n)
	case tree.Lambda:
		p.lambda(n.Func)
	case tree.New, tree.NewArray, tree.ArrayInit, tree.Collection, tree.Tuple, tree.Init, tree.StackAlloc, tree.Interpolate:
		p.creation(n)
	default:
		p.operation(n)
	}
}

func (p *printer) variable(v *tree.Var) string {
	switch {
	case v.Kind == tree.This:
		return "this"
	case v.Name == "field" && p.property != "":
		return "@field"
	}
	return v.Name
}

func (p *printer) typeOf(n *tree.Node) {
	switch t := n.Of; {
	case n.Has(tree.Inferred):
		p.typeName(t)
	case t.IsGenericDefinition() && n.Int == 0:
		p.write("typeof(")
		p.namedType(t, t.Args, true, false)
		p.write(")")
	case t.Kind == types.ByRef:
		p.template("typeof(#).MakeByRefType()", t.Elem, nil)
	default:
		p.template("typeof(#)", t, nil)
	}
}

func (p *printer) template(text string, of *types.Type, args []*tree.Node) {
	for i := range len(text) {
		switch text[i] {
		case '#':
			p.typeName(of)
		case '%':
			p.expr(args[0], assignment)
			args = args[1:]
		default:
			p.Code = append(p.Code, text[i])
		}
	}
}

func (p *printer) infix(n *tree.Node, symbol string, left, right precedence) {
	p.expr(n.Args[0], left)
	p.write(" ", symbol, " ")
	p.expr(n.Args[1], right)
}

func isStep(n *tree.Node) bool {
	return n.Op == tree.Compound && n.Operator <= tree.Sub && !n.Has(tree.Overloaded) && n.Args[1].IsInt(1) && !n.Kind().IsFloat()
}

func (p *printer) operation(n *tree.Node) {
	switch level := precedenceOf(n); n.Op {
	case tree.Assign:
		if !p.lateInit(n) {
			p.infix(n, "=", unary, assignment)
		}
	case tree.Choice:
		p.expr(n.Args[0], unary)
		p.write(" switch")
		p.braces(n.Args[1:], true, func(arm *tree.Node) {
			for i, constant := range arm.Args[1:] {
				if i > 0 {
					p.write(" or ")
				}
				p.expr(constant, shift)
			}
			if len(arm.Args) == 1 {
				p.write("_")
			}
			p.template(" => %", nil, arm.Args)
		})
	case tree.Compound:
		if isStep(n) {
			p.write(symbolOf(n), symbolOf(n))
			p.expr(n.Args[0], unary)
		} else {
			p.infix(n, symbolOf(n)+"=", unary, assignment)
		}
	case tree.Postfix:
		p.expr(n.Args[0], primary)
		p.write(symbolOf(n), symbolOf(n))
	case tree.Binary, tree.Compare:
		p.binary(n, level)
	case tree.AndAlso:
		p.infix(n, "&&", level, level)
	case tree.OrElse:
		for i, arg := range n.Args {
			if p.write(" || "[:4*i]); arg.Op == tree.AndAlso {
				p.expr(arg, unary)
			} else {
				p.expr(arg, level)
			}
		}
	case tree.Coalesce:
		if n.Args[1].Op == tree.Throw {
			p.infix(n, "??", level+1, assignment)
		} else {
			p.infix(n, "??", level+1, level)
		}
	case tree.Cond:
		p.infix(n, "?", coalescing, coalescing)
		p.write(" : ")
		p.expr(n.Args[2], conditional)
	case tree.Access:
		p.chain(n.Args[0])
		p.write("?")
		p.bare(n.Args[1])
	case tree.Not:
		p.not(n.Args[0])
	case tree.Unary:
		if p.write(symbolOf(n)); precedenceOf(n.Args[0]) == unary && n.Args[0].Op != tree.Cast {
			p.expr(n.Args[0], primary)
		} else {
			p.expr(n.Args[0], unary)
		}
	case tree.Cast:
		p.template("(#)", n.Type, nil)
		if operand := n.Args[0]; operand.Op == tree.Cast || operand.Op == tree.NewArray {
			p.expr(operand, unary)
		} else if operand.Op == tree.Collection {
			p.template("(%)", nil, n.Args)
		} else {
			p.expr(operand, primary)
		}
	case tree.As, tree.Is:
		p.typeTest(n, "")
	case tree.Await:
		p.write("await ")
		p.expr(n.Args[0], unary)
	case tree.Throw:
		p.template("throw %", nil, n.Args)
	default:
		tree.Fail("an expression has no form in C#")
	}
}

// chain writes the start of a run of members, which a ?. within it may cut short.
func (p *printer) chain(n *tree.Node) {
	if n.Op == tree.Access {
		p.bare(n)
	} else {
		p.expr(n, primary)
	}
}

func (p *printer) binary(n *tree.Node, level precedence) {
	if n.Op == tree.Compare && n.Has(tree.Overloaded) {
		p.expr(n.Args[0], shift)
		p.write([...]string{" is null", " is not null"}[n.Operator-tree.Eq])
		return
	}
	left, right := level, level+1
	switch {
	case level >= bitOr && level <= bitAnd || level == shift: // few remember how these bind
		if right = with; precedenceOf(n.Args[0]) != level {
			left = with
		}
	case level == equality || level == relational:
		left, right = shift, shift
	}
	p.infix(n, symbolOf(n), left, right)
}

func (p *printer) not(operand *tree.Node) {
	if operand.Op == tree.Is && operand.Of != nil {
		p.typeTest(operand, "not ")
		return
	}
	p.write("!")
	p.expr(operand, unary)
}

func (p *printer) typeTest(n *tree.Node, not string) {
	p.expr(n.Args[0], shift)
	switch {
	case n.Op == tree.As:
		p.template(" as #", n.Of, nil)
	case n.Of == nil:
		p.write(" is var")
	case n.Of.Kind == types.Class || n.Of.Kind == types.ValueType || n.Of.Kind == types.Interface:
		if p.write(" is ", not); keyword(n.Of) != "" {
			p.typeName(n.Of)
		} else {
			p.namedType(n.Of.Definition, n.Of.Args, false, true) // a pattern may be a constant, or a tuple of patterns
		}
	default:
		p.write(" is ", not)
		p.typeName(n.Of)
	}
	if n.Var != nil {
		p.write(" ", p.variable(n.Var))
	}
}
