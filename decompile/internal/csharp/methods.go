package csharp

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// A body is the outcome of decompiling a method.
type body struct {
	*tree.Function
	err     error
	chained *tree.Node // the call of another constructor
}

// parallelMethods is the size of a class that is worth sharing among the cores.
const parallelMethods = 64

func (c *class) decompileAll() {
	var methods []*types.Method
	for _, m := range c.t.Methods() {
		if symbols.HasBody(m) && !c.isHiddenMethod(m) && (m.Flags&metadata.MethodSpecialName == 0 || !symbols.IsGenerated(m)) {
			methods = append(methods, m)
			c.bodies[m] = new(body)
		}
	}
	var next atomic.Int32
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(methods); i = int(next.Add(1)) - 1 {
			b := c.bodies[methods[i]]
			b.Function, b.err = c.decompile(methods[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(len(methods)/parallelMethods, runtime.GOMAXPROCS(0)-1) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

func (c *class) bodyOf(m *types.Method) *body {
	b := c.bodies[m]
	if b == nil {
		b = new(body)
		b.Function, b.err = c.decompile(m)
		c.bodies[m] = b
	}
	return b
}

// within runs print with the names of a function in scope.
func (p *printer) within(f *tree.Function, print func()) {
	p.function, p.checked, p.inHole = f, false, false
	note := func(f *tree.Function) {
		p.locals[f.Name] = true
		for _, v := range f.Params {
			p.locals[v.Name] = true
		}
	}
	note(f)
	f.Body.Walk(func(n *tree.Node) {
		if n.Var != nil {
			p.locals[n.Var.Name] = true
		} else if n.Func != nil {
			note(n.Func)
		}
	})
	print()
	p.function = nil
	clear(p.locals)
}

// methodBody writes a block or, where that is allowed and reads well, "=> value;".
func (c *class) methodBody(m *types.Method, arrow bool) {
	if !symbols.HasBody(m) {
		c.write(";")
		return
	}
	b := c.bodyOf(m)
	c.Methods++
	if b.err == nil {
		b.err = c.attempt(func() { c.within(b.Function, func() { c.code(b, arrow) }) })
	}
	if b.err != nil {
		c.asCIL(m, b.err)
	}
	delete(c.bodies, m)
}

// attempt takes back what print wrote if it meets something that C# cannot express.
func (p *printer) attempt(print func()) (err error) {
	length, depth := len(p.Code), p.depth
	defer func() {
		if fault := recover(); fault != nil {
			reason, ok := fault.(tree.Unsupported)
			if !ok {
				panic(fault)
			}
			p.Code, p.depth, err = p.Code[:length], depth, errors.New(string(reason))
		}
	}()
	print()
	return nil
}

func (c *class) code(b *body, arrow bool) {
	if call := b.chained; call != nil && (len(call.Args) > 1 || call.Method.Owner == c.t) {
		c.depth++
		if call.Method.Owner == c.t {
			c.line(": this")
		} else {
			c.line(": base")
		}
		c.arguments(call.Args[1:])
		c.depth--
	}
	if value := soleExpression(b.Body); arrow && value != nil {
		c.template(" => %;", nil, []*tree.Node{value})
		return
	}
	c.open()
	if b.Unit.Reason != "" {
		c.comment("The compiler's classes are shown as they are: " + b.Unit.Reason + ".")
	}
	c.statements(b.Body.Args)
	c.close()
}

// asCIL shows the code of a method in a comment, in a body that throws.
func (c *class) asCIL(m *types.Method, reason error) {
	c.problem(m.Token, c.t.FullName()+"::"+m.Name, "left as CIL: "+reason.Error())
	c.open()
	c.comment("Not decompiled: " + reason.Error() + ".")
	for text := range strings.Lines(strings.TrimSpace(c.il.Declaration(m.Token))) {
		c.comment(strings.TrimRight(text, "\n"))
	}
	c.line(`throw new System.NotSupportedException("This method was not decompiled.");`)
	c.close()
}

func isFinalizer(m *types.Method) bool {
	return m.Name == "Finalize" && m.ParamCount() == 0 && symbols.IsOverride(m) && m.Owner.IsReference()
}

func (c *class) method(m *types.Method) {
	c.done[m] = true
	c.member(m.Token, m.Name, func(modifiers func(string)) {
		params, async := declaredParams(m), ""
		if symbols.HasBody(m) {
			if b := c.bodyOf(m); b.err == nil {
				if params = b.Params; b.Async {
					async = "async "
				}
				c.prepare(b)
			}
		}
		c.gap()
		c.methodAttributes(m)
		switch {
		case m.Name == ".cctor":
			modifiers("static ")
			c.write(simpleName(c.t))
		case m.IsConstructor():
			modifiers(c.modifiers(m))
			c.write(simpleName(c.t))
		case isFinalizer(m):
			modifiers("")
			c.write("~", simpleName(c.t))
		case isReadOnlyMember(m):
			modifiers(c.modifiers(m) + "readonly " + async)
			c.methodHead(m)
		default:
			modifiers(c.modifiers(m) + async)
			c.methodHead(m)
		}
		c.parameters(m, params, "(", ")")
		if c.explicit[m] == nil && !symbols.IsOverride(m) {
			c.constraints(m.Args)
		}
		c.methodBody(m, false)
	})
}

// prepare takes from a body what its declaration says.
func (c *class) prepare(b *body) {
	list := b.Body.Args
	switch {
	case b.Method.IsConstructor() && b.chained == nil:
		c.splitConstructor(b)
	case isFinalizer(b.Method) && len(list) == 1 && list[0].Op == tree.Try && list[0].Last().Op == tree.Finally:
		if try := list[0]; len(try.Args) == 2 {
			b.Body.Args = try.Args[0].Args
		} else {
			try.Args = try.Args[:len(try.Args)-1]
		}
	}
}

// interfacePrefix writes "I." for an explicit implementation, and returns the method whose name it takes.
func (c *class) interfacePrefix(m *types.Method) *types.Method {
	declared := c.explicit[m]
	if declared == nil {
		return m
	}
	c.template("#.", declared.Owner, nil)
	return declared
}

func (c *class) methodHead(m *types.Method) {
	symbol, checked := symbols.Operator(m)
	isConversion := symbol == "implicit" || symbol == "explicit"
	if isConversion {
		c.write(symbol)
	} else {
		c.returnType(m)
	}
	c.write(" ")
	named := c.interfacePrefix(m)
	if symbol == "" {
		c.write(c.methodName(named))
		c.typeParameters(m.Args)
		return
	}
	if c.write("operator "); checked {
		c.write("checked ")
	}
	if isConversion {
		c.returnType(m)
	} else {
		c.write(symbol)
	}
}
