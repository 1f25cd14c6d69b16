package csharp

import (
	"strconv"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

func (p *printer) block(body *tree.Node) {
	p.open()
	p.statements(body.Args)
	p.close()
}

func (p *printer) statements(list []*tree.Node) {
	for i, s := range list {
		if s.Op == tree.LocalFunc {
			p.gap()
		}
		if p.statement(s); s.Op == tree.Label && (i+1 == len(list) || list[i+1].Op == tree.LocalFunc) {
			p.write(" ;")
		}
	}
}

func labelName(n *tree.Node) string { return "label" + strconv.Itoa(n.Label.Offset) }

func (p *printer) statement(n *tree.Node) {
	if n.Op < tree.Seq && n.Has(tree.Checked) != p.checked && overflows(n) { // checked(x) is no statement
		p.checked = !p.checked
		p.line(contextKeyword(p.checked))
		p.block(tree.Stmt(tree.Seq, n))
		p.checked = !p.checked
		return
	}
	switch n.Op {
	case tree.If:
		p.line()
		p.ifStatement(n)
	case tree.Loop:
		p.loop(n)
	case tree.Switch:
		p.switchStatement(n)
	case tree.Try:
		p.try(n)
	case tree.Using, tree.Lock, tree.Foreach, tree.Fixed:
		p.scoped(n)
	case tree.Unsafe:
		outer := p.isUnsafe
		p.line("unsafe")
		p.block(n.Args[0])
		p.isUnsafe = outer
	case tree.LocalFunc:
		outer := p.isUnsafe
		if p.localFunction(n.Func, n.Has(tree.UsesPointers)); n.Has(tree.UsesPointers) {
			p.isUnsafe = outer
		}
	case tree.Label:
		p.depth--
		p.line(labelName(n), ":")
		p.depth++
	case tree.Goto:
		p.line("goto ", labelName(n), ";")
	case tree.Return, tree.Throw, tree.Yield, tree.YieldBreak, tree.Break, tree.Continue:
		p.line([...]string{tree.Return: "return", tree.Throw: "throw", tree.Yield: "yield return", tree.YieldBreak: "yield break", tree.Break: "break", tree.Continue: "continue"}[n.Op])
		if len(n.Args) > 0 {
			p.template(" %", nil, n.Args)
		}
		p.write(";")
	default:
		p.line()
		p.simple(n)
		p.write(";")
	}
}

// simple writes a declaration or an expression that is evaluated for its effect.
func (p *printer) simple(n *tree.Node) {
	switch {
	case n.Op == tree.Declare:
		p.declaration(n.Var, n.Last())
	case n.Has(tree.Checked) != p.checked && overflows(n):
		p.template("_ = %", nil, []*tree.Node{n})
	case isStep(n):
		p.operation(&tree.Node{Op: tree.Postfix, Operator: n.Operator, Args: n.Args})
	case n.Op >= tree.Assign && n.Op <= tree.Postfix, n.Op == tree.Call, n.Op == tree.Indirect, n.Op == tree.New, n.Op == tree.Await, n.Kind() == types.Void:
		p.expr(n, assignment)
	default:
		p.template("_ = %", nil, []*tree.Node{n})
	}
}

func (p *printer) variableType(t *types.Type) {
	if symbols.HasAnonymous(t) && !p.function.Unit.Plain {
		p.write("var")
	} else {
		p.typeName(t)
	}
}

func (p *printer) declaration(v *tree.Var, value *tree.Node) {
	t := v.Type
	if v.Scoped {
		p.write("scoped ")
	}
	if t.Kind == types.ByRef {
		if t = t.Elem; v.ReadOnly {
			p.write("ref readonly ")
		} else {
			p.write("ref ")
		}
	}
	if value != nil && value.Type == t && len(t.Args) > 0 && (value.Op == tree.New || value.Op == tree.Init && !value.Has(tree.With)) {
		p.write("var")
	} else {
		p.variableType(t)
	}
	p.write(" ", p.variable(v))
	if value != nil && value.Op == tree.Default && value.Type == t {
		p.write(" = default")
	} else if value != nil {
		p.write(" = ")
		p.expr(value, assignment)
	}
}

func (p *printer) ifStatement(n *tree.Node) {
	p.template("if (%)", nil, n.Args)
	p.block(n.Args[1])
	switch otherwise := n.Args[2].Args; {
	case len(otherwise) == 1 && otherwise[0].Op == tree.If:
		p.line("else ")
		p.ifStatement(otherwise[0])
	case len(otherwise) > 0:
		p.line("else")
		p.block(n.Args[2])
	}
}

func (p *printer) loop(n *tree.Node) {
	init, test, body, step := n.Args[0].Args, n.Args[1:2], n.Args[2], n.Args[3].Args
	switch {
	case n.Has(tree.TestLast):
		p.line("do")
		p.block(body)
		p.line()
		p.template("while (%);", nil, test)
		return
	case len(init)+len(step) == 0:
		p.line()
		p.template("while (%)", nil, test)
	default:
		p.line("for (")
		p.list(len(init), func(i int) { p.simple(init[i]) })
		if p.write(";"); !test[0].IsInt(1) {
			p.template(" %", nil, test)
		}
		p.write("; ")
		p.list(len(step), func(i int) { p.simple(step[i]) })
		p.write(")")
	}
	p.block(body)
}

func (p *printer) switchStatement(n *tree.Node) {
	p.line()
	p.template("switch (%)", nil, n.Args)
	p.open()
	for _, c := range n.Args[1:] {
		for i := range c.Args[1:] {
			p.line()
			p.template("case %:", nil, c.Args[i+1:])
		}
		if c.Has(tree.IsDefault) {
			p.line("default:")
		}
		declares := c.Args[0].Find(func(n *tree.Node) bool {
			return n.Op == tree.Declare || n.Op == tree.Is && n.Var != nil || n.Op == tree.Addr && n.Has(tree.Declares)
		}) != nil
		if declares && !n.Has(tree.Declares) {
			p.block(c.Args[0])
			continue
		}
		p.depth++
		p.statements(c.Args[0].Args)
		p.depth--
	}
	p.close()
}

func (p *printer) try(n *tree.Node) {
	p.line("try")
	p.block(n.Args[0])
	for _, handler := range n.Args[1:] {
		if handler.Op == tree.Finally {
			p.line("finally")
			p.block(handler.Args[0])
			continue
		}
		if p.line("catch"); !handler.Of.Is(types.Object) {
			if p.template(" (#", handler.Of, nil); handler.Var != nil {
				p.write(" ", p.variable(handler.Var))
			}
			p.write(")")
		}
		if !handler.Args[0].IsInt(1) {
			p.template(" when (%)", nil, handler.Args)
		}
		p.block(handler.Args[1])
	}
}

func (p *printer) scoped(n *tree.Node) {
	if p.line(); n.Has(tree.Async) {
		p.write("await ")
	}
	p.write([...]string{tree.Using: "using (", tree.Lock: "lock (", tree.Foreach: "foreach (", tree.Fixed: "fixed ("}[n.Op])
	switch {
	case n.Op == tree.Foreach:
		p.declaration(n.Var, nil)
		p.template(" in %", nil, n.Args)
	case n.Var != nil:
		p.declaration(n.Var, n.Args[0])
	default:
		p.expr(n.Args[0], assignment)
	}
	p.write(")")
	p.block(n.Args[1])
}

func (p *printer) localFunction(f *tree.Function, isUnsafe bool) {
	m := f.Method
	p.methodAttributes(m)
	p.line()
	sees := f.Body.Find(func(n *tree.Node) bool {
		return n.Var != nil && (n.Var.Captured || n.Var.Kind == tree.This) || n.Func != nil && n.Func.Name != "" && n.Func != f
	})
	if m.IsStatic() && len(f.Params) == m.ParamCount() && sees == nil {
		p.write("static ")
	}
	if isUnsafe {
		p.write("unsafe ")
	}
	if f.Async {
		p.write("async ")
	} else if !symbols.HasBody(m) {
		p.write("extern ")
	}
	p.returnType(m)
	own := m.Args[f.TypeArgs:]
	p.write(" ", f.Name)
	p.typeParameters(own)
	p.parameters(m, f.Params, "(", ")")
	if p.constraints(own); !symbols.HasBody(m) {
		p.write(";")
	} else {
		p.block(f.Body)
	}
}
