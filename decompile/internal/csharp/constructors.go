package csharp

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// An initializer is the value with which a field is declared.
type initializer struct {
	value *tree.Node
	from  *tree.Function
}

func (c *class) initialValue(f *types.Field) {
	if init, ok := c.initializers[f]; ok {
		c.within(init.from, func() { c.template(" = %", nil, []*tree.Node{init.value}) })
	}
}

func chainIndex(b *body) int {
	return slices.IndexFunc(b.Body.Args, func(s *tree.Node) bool { return s.Op == tree.Call && s.Method.IsConstructor() })
}

// splitConstructor takes out the call of another constructor, if C# can put it first.
func (c *class) splitConstructor(b *body) {
	i := chainIndex(b)
	if i == 0 || i > 0 && b.Body.Args[i].Method.Owner.Is(types.Object) {
		b.chained = b.Body.Args[i]
		b.Body.Args = slices.Delete(b.Body.Args, i, i+1)
	}
}

// initializedFields returns the fields that the statements set, if they can be initialisers: in order, without this.
func (c *class) initializedFields(b *body, list []*tree.Node) (fields []*types.Field, usesParams, ok bool) {
	lastWithEffect := metadata.Token(0)
	for _, s := range list {
		if s.Op != tree.Assign || s.Args[0].Op != tree.Field {
			return nil, false, false
		}
		place, value := s.Args[0], s.Args[1]
		f := place.Field
		if f.Owner != c.t || f.IsStatic() != b.Method.IsStatic() || slices.Contains(fields, f) ||
			!f.IsStatic() && (!place.Args[0].Reads(b.This) || value.Mentions(b.This) > 0) {
			return nil, false, false
		}
		if !value.IsConstant() && value.Op != tree.Local || f.IsStatic() && c.decimalConstant(f.Token) == "" {
			if f.Token < lastWithEffect {
				return nil, false, false
			}
			lastWithEffect = f.Token
		}
		fields = append(fields, f)
		usesParams = usesParams || slices.ContainsFunc(b.Params, func(v *tree.Var) bool { return value.Mentions(v) > 0 })
	}
	return fields, usesParams, true
}

func (c *class) takeInitializers(b *body, count int) {
	if c.initializers == nil {
		c.initializers = map[*types.Field]initializer{}
	}
	for _, s := range b.Body.Args[:count] {
		c.initializers[s.Args[0].Field] = initializer{s.Args[1], &tree.Function{Unit: b.Unit, Params: b.Params, Body: s}}
	}
	b.Body.Args = b.Body.Args[count:]
}

// findInitializers moves to the fields what constructors do before they call the base class's.
func (c *class) findInitializers() {
	var roots []*body // the constructors that call none of this type
	constructors := 0
	for _, m := range c.t.Methods() {
		b := c.bodies[m]
		switch {
		case b == nil:
		case m.Name == ".cctor" && b.err == nil:
			c.staticInitializers(b)
		case m.IsConstructor():
			if constructors++; b.err != nil {
				return
			}
			isCopy := c.isRecord && len(b.Params) == 1 && b.Params[0].Type == c.t
			if i := chainIndex(b); !isCopy && (i < 0 || b.Body.Args[i].Method.Owner != c.t) {
				roots = append(roots, b)
			}
		}
	}
	if len(roots) == 1 && c.takePrimary(roots[0]) || len(roots) == 0 || c.t.IsValueType() {
		return
	}
	var shared []*types.Field
	for i, b := range roots {
		fields, usesParams, ok := c.initializedFields(b, b.Body.Args[:max(chainIndex(b), 0)])
		if !ok || usesParams || i > 0 && !slices.Equal(fields, shared) {
			return
		}
		shared = fields
	}
	for _, b := range roots {
		c.takeInitializers(b, len(shared))
	}
	// C# supplies the constructor that does nothing.
	b, access := roots[0], metadata.MethodPublic
	if c.t.IsAbstract() {
		access = metadata.MethodFamily
	}
	if constructors == 1 && len(b.Params) == 0 && len(b.Body.Args) == 1 && len(b.Body.Args[0].Args) == 1 && b.Body.Args[0].Op == tree.Call &&
		b.Method.Flags&metadata.MethodAccessMask == access && c.File().CustomAttributes(b.Method.Token).Len() == 0 {
		c.done[b.Method] = true
	}
}

func (c *class) staticInitializers(b *body) {
	b.Body.Args = slices.DeleteFunc(b.Body.Args, func(s *tree.Node) bool {
		return s.Op == tree.Assign && s.Args[0].Op == tree.Field && s.Args[0].Field.Owner == c.t && c.decimalConstant(s.Args[0].Field.Token) != ""
	})
	count := len(b.Body.Args)
	if !c.t.IsBeforeFieldInit() {
		return
	}
	if _, _, ok := c.initializedFields(b, b.Body.Args); ok {
		c.takeInitializers(b, count)
		c.done[b.Method] = true
	}
}

// takePrimary writes in the header a constructor that only initialises fields from its parameters.
func (c *class) takePrimary(b *body) bool {
	list := b.Body.Args
	if !c.t.IsValueType() {
		if chainIndex(b) != len(list)-1 || len(list) == 0 {
			return false
		}
		list = list[:len(list)-1]
	}
	// In the header, a parameter that the class captures is read from its field.
	for _, s := range b.Body.Args {
		for _, value := range s.Args[min(1, len(s.Args)):] {
			value.Walk(func(n *tree.Node) {
				if n.Op != tree.Field || n.Field.Owner != c.t {
					return
				}
				if i := slices.IndexFunc(b.Params, func(v *tree.Var) bool { return n.Field.Name == "<"+strings.TrimPrefix(v.Name, "@")+">P" }); i >= 0 {
					*n = *tree.Use(b.Params[i])
				}
			})
		}
	}
	fields, usesParams, ok := c.initializedFields(b, list)
	deconstruct := c.t.FindMethod("Deconstruct", len(b.Params))
	isPositional := c.isRecord && deconstruct != nil && symbols.IsGenerated(deconstruct)
	capturesParam := slices.ContainsFunc(fields, func(f *types.Field) bool { return strings.HasSuffix(f.Name, ">P") })
	if !ok || c.isRecord != isPositional || !isPositional && (!usesParams || c.t.IsValueType() && !capturesParam) {
		return false
	}
	c.takeInitializers(b, len(list))
	c.primary, b.chained, c.done[b.Method] = b, b.Body.Last(), true
	return true
}

// isCapturedParameter reports whether f is the field that C# makes by itself for a parameter of the
// primary constructor. Declared, it would be a copy that the initialisers do not share.
func (c *class) isCapturedParameter(f *types.Field) bool {
	name, value := fieldName(f), c.initializers[f].value
	if c.primary == nil || !strings.HasSuffix(f.Name, ">P") || value == nil || value.Op != tree.Local || value.Var.Name != name {
		return false
	}
	for _, b := range c.bodies {
		if b == nil || b == c.primary || b.err != nil {
			continue
		}
		// A parameter has no "this." to get past a local of its name, or out of a closure's class.
		uses, hidden := false, slices.ContainsFunc(b.Params, func(v *tree.Var) bool { return v.Name == name })
		elsewhere := b.Unit.Plain || b.Unit.PlainMachines
		b.Body.Walk(func(n *tree.Node) {
			if n.Op == tree.Field && n.Field == f {
				uses, elsewhere = true, elsewhere || !n.Args[0].Reads(b.This)
			}
			hidden = hidden || n.Var != nil && n.Var.Name == name ||
				n.Func != nil && (n.Func.Name == name || slices.ContainsFunc(n.Func.Params, func(v *tree.Var) bool { return v.Name == name }))
		})
		if elsewhere || uses && (hidden || name == "field") {
			return false
		}
	}
	return true
}
