package csharp

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// A binding is a method that implements one of an interface under another name, as Visual Basic allows.
type binding struct{ method, declared *types.Method }

// forwarders writes explicit implementations that call those methods.
func (c *class) forwarders() {
	for i, b := range c.renamed {
		sameProperty := func(other binding) bool {
			return other.declared.Owner == b.declared.Owner && other.declared.Name[1:] == b.declared.Name[1:] && other.declared != b.declared
		}
		kind, _ := symbols.AccessorOf(b.declared)
		if kind != symbols.NoAccessor && slices.ContainsFunc(c.renamed[:i], sameProperty) {
			continue
		}
		c.member(b.method.Token, b.method.Name, func(modifiers func(string)) {
			c.gap()
			if modifiers(""); b.method.IsStatic() {
				c.write("static ")
			}
			if kind == symbols.NoAccessor {
				c.forwardMethod(b)
				return
			}
			accessors := []binding{b}
			if k := slices.IndexFunc(c.renamed, sameProperty); k >= 0 {
				accessors = append(accessors, c.renamed[k])
			}
			c.forwardProperty(accessors)
		})
	}
}

func (c *class) forwardMethod(b binding) {
	params := declaredParams(b.method)
	c.returnType(b.method)
	c.template(" #.", b.declared.Owner, nil)
	c.write(c.methodName(b.declared))
	c.typeParameters(b.method.Args)
	c.parameters(b.method, params, "(", ")")
	c.write(" => ")
	c.forwardedCall(b.method, params)
}

func (c *class) forwardProperty(accessors []binding) {
	first := accessors[0]
	indexes := declaredParams(first.method)
	switch kind, _ := symbols.AccessorOf(first.declared); kind {
	case symbols.Getter:
		c.returnType(first.method)
	case symbols.Setter:
		c.typeName(indexes[len(indexes)-1].Type)
		indexes = indexes[:len(indexes)-1]
	default:
		tree.Fail("it implements the event accessor %s under another name", first.declared.Name)
	}
	if c.template(" #.", first.declared.Owner, nil); len(indexes) > 0 {
		c.parameters(first.method, indexes, "this[", "]")
	} else {
		c.write(accessedName(first.declared))
	}
	c.write(" {")
	for _, b := range accessors {
		args := indexes
		if kind, _ := symbols.AccessorOf(b.declared); kind == symbols.Getter {
			c.write(" get => ")
		} else {
			c.write(" set => ")
			args = append(slices.Clip(indexes), &tree.Var{Name: "value", Type: c.t})
		}
		c.forwardedCall(b.method, args)
	}
	c.write(" }")
}

func (c *class) forwardedCall(m *types.Method, args []*tree.Var) {
	kind, _ := symbols.AccessorOf(m)
	value := ""
	if kind == symbols.Setter {
		value, args = " = "+args[len(args)-1].Name, args[:len(args)-1]
	}
	brackets := "()"
	switch {
	case kind == symbols.NoAccessor:
		c.write(c.methodName(m))
		c.typeArguments(m.Args)
	case len(args) == 0:
		c.write(accessedName(m), value, ";")
		return
	default:
		c.write("this")
		brackets = "[]"
	}
	c.write(brackets[:1])
	c.list(len(args), func(i int) {
		if args[i].Type.Kind == types.ByRef {
			c.write(string(symbols.PassingOf(m, i)), " ")
		}
		c.write(args[i].Name)
	})
	c.write(brackets[1:], value, ";")
}
