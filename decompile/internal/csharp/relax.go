package csharp

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// An object initialiser that holds a statement, such as an await, is written as separate
// assignments. C# forbids that for init and required members, which only the compiler enforces.
// So the module's own members lose those keywords, once it is known which must.

// Relaxed returns how many members have lost a keyword so far. Text printed before it grew is stale.
func (m *Module) Relaxed() int { return int(m.relaxedCount.Load()) }

func (p *printer) relax(keyword, name string, owner *types.Type) {
	if owner.Module != p.Module.Module {
		tree.Fail("the %s member %s is set outside an initialiser", keyword, name)
	}
	if _, known := p.relaxed.LoadOrStore(keyword+" "+name, true); !known {
		p.relaxedCount.Add(1)
	}
}

// keeps goes by name alone, so that overrides and implementations stay in step.
func (m *Module) keeps(keyword, name string) bool {
	if m.relaxedCount.Load() == 0 {
		return true
	}
	_, relaxed := m.relaxed.Load(keyword + " " + name)
	return !relaxed
}

func (m *Module) isInit(setter *types.Method) bool {
	return symbols.IsInitOnly(setter) && (setter.Owner.IsValueType() || m.keeps("init", accessedName(setter)))
}

func (m *Module) isRequired(member metadata.Token, name string) bool {
	return member != 0 && m.HasAttribute(member, symbols.CompilerServices, "RequiredMemberAttribute") && m.keeps("required", name)
}

// lateInit writes an assignment to an init property of a struct, and notes one of a class.
func (p *printer) lateInit(n *tree.Node) (written bool) {
	place := n.Args[0]
	if place.Op != tree.Property || len(place.Args) == 0 || !symbols.IsInitOnly(place.Method) {
		return false
	}
	object, name := place.Args[0], accessedName(place.Method)
	switch {
	case object.Op == tree.Local && object.Var.Kind == tree.This:
	case place.Method.Owner.IsValueType() && object.Subject() != nil:
		p.template("% = % with { "+name+" = % }", nil, []*tree.Node{object, object, n.Args[1]})
		return true
	default:
		p.relax("init", name, place.Method.Owner)
	}
	return false
}

// checkRequired notes the required members that a new object's initialiser does not set.
func (p *printer) checkRequired(constructor *types.Method, members []*tree.Node) {
	if constructor == nil || !constructor.HasAttribute(symbols.CompilerServices, "CompilerFeatureRequiredAttribute") {
		return
	}
	for t := constructor.Owner; t != nil; t = t.Base() {
		f := t.Module.File()
		check := func(token metadata.Token, name string) {
			isSet := slices.ContainsFunc(members, func(m *tree.Node) bool {
				return m.Op == tree.Assign && (m.Args[0].Calls("set_"+name) || m.Args[0].Op == tree.Field && m.Args[0].Field.Name == name)
			})
			if !isSet && t.Module.HasAttribute(token, symbols.CompilerServices, "RequiredMemberAttribute") {
				p.relax("required", name, t)
			}
		}
		for row := range f.Properties(t.Token.Row()).All() {
			check(metadata.TableProperty.Token(row), f.Property(row).Name)
		}
		for _, field := range t.Fields() {
			check(field.Token, field.Name)
		}
	}
}
