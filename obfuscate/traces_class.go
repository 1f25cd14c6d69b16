package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// class returns the spot for the text that the class library can get from, or give to, an instance of t or of a subtype.
func (g *textGraph) class(t *edit.TypeDef) spot {
	if g.classes[t] == 0 {
		g.classes[t] = g.newSpot(slices.ContainsFunc(g.ancestry(t), g.takesText))
	}
	return g.classes[t]
}

// takesText reports whether a class can be written into through one of the library's types, as a TextWriter can.
func (g *textGraph) takesText(t *edit.TypeDef) bool {
	if !g.owns(t) {
		return !isRoot(t) && !isInterface(t)
	}
	return slices.ContainsFunc(t.Interfaces, func(i edit.Supertype) bool {
		spec, ok := i.Type.(*edit.TypeSpec)
		if namespace, name := edit.TypeName(i.Type); g.ownType(i.Type) != nil {
			return false
		} else if libraryOf(namespace, name) == reflective || oneOf(name, "IProgress`1 IObserver`1") {
			return true
		}
		return ok && slices.ContainsFunc(spec.Sig.Args, func(arg *edit.Sig) bool { return arg.Kind == metadata.ElemString })
	})
}

func (g *textGraph) declareClass(t *edit.TypeDef) {
	g.declareReflected(t)
	for _, f := range t.Fields {
		if s := f.Type.Unmodified(); s.Kind == metadata.ElemSZArray && s.Elem.Kind == metadata.ElemObject {
			g.roles[spotOf(g, g.fieldSpots, f, f.Type)] = storesArguments
		}
	}
	for _, super := range supertypes(t) {
		if def := g.ownType(super.Type); def != nil {
			g.assign(g.class(def), g.class(t))
		}
	}
	for _, m := range t.Methods {
		if !isVirtual(m) {
			continue
		}
		g.dispatch(m, m)
		if !g.owns(g.slot(m).Owner) || g.causes[&m.Name]&^forCallers != 0 && !g.derivesFrom(t, "System", "MulticastDelegate") {
			g.serveLibrary(m)
		}
	}
	for _, o := range t.Overrides {
		if body, declared := g.methodDef(o.Body), g.methodDef(o.Declaration); body != nil && declared != nil {
			g.dispatch(declared, body)
		} else if body != nil {
			g.serveLibrary(body)
		}
	}
}

// declareReflected lets reflection and serialisers read and write the members that they can use.
func (g *textGraph) declareReflected(t *edit.TypeDef) {
	read := func(member spot, s *edit.Sig) {
		if !g.isTyped(s) {
			g.copyText(g.reflectable, member)
		}
	}
	set := func(member spot, s *edit.Sig) {
		if !g.isTyped(s) {
			g.addEdge(g.reflectable.written(), member.held())
		}
	}
	for _, f := range t.Fields {
		if g.reflectedOn[&f.Name] != nil {
			field := spotOf(g, g.fieldSpots, f, f.Type)
			read(field, f.Type)
			set(field, f.Type)
			g.copyText(g.class(t), field)
		}
	}
	for _, m := range t.Methods {
		if g.reflectedOn[&m.Name] != nil {
			read(g.parameterSpot(m, 0, false), m.Sig.Return)
			for i, s := range m.Sig.Params {
				set(g.parameterSpot(m, i+1, false), s)
			}
		}
	}
}

// dispatch lets a virtual call of one method run another.
func (g *textGraph) dispatch(declared, body *edit.MethodDef) {
	if len(declared.Sig.Params) != len(body.Sig.Params) || !g.reached[body] {
		return
	}
	again := declared != body && !isExplicit(body) // an override of the body runs in its place
	g.put(g.parameterSpot(declared, 0, true), declared.Sig.Return, g.parameterSpot(body, 0, again))
	isGeneric := func(m *edit.MethodDef) bool { return mentions(m.Sig.Return, metadata.ElemVar, -1) }
	isText := !g.isTyped(body.Sig.Return) || g.kindOf(body.Sig.Return) == traceSource // variance can make an exception an object
	if !isGeneric(body) && isText && isGeneric(g.slot(declared)) {
		g.copyText(g.class(body.Owner), g.parameterSpot(body, 0, false)) // see textCall.own
	}
	for i, s := range body.Sig.Params {
		g.put(g.parameterSpot(body, i+1, again), s, g.parameterSpot(declared, i+1, true))
	}
}

// serveLibrary covers a method that the class library calls.
func (g *textGraph) serveLibrary(m *edit.MethodDef) {
	class := g.class(m.Owner)
	if result := g.parameterSpot(m, 0, false); !g.isException(m.Owner) && !mentions(m.Sig.Return, metadata.ElemVar, -1) && !g.isTyped(m.Sig.Return) {
		g.copyText(class, result)
	} else if m.Name == "get_Message" {
		g.copyText(g.messages, result)
	}
	for i, s := range m.Sig.Params {
		if kind := g.kindOf(s); (kind == plainText || kind == textHolder) && !oneOf(m.Name, "Equals CompareTo") {
			g.addEdge(class.written(), g.parameterSpot(m, i+1, false).held())
		}
	}
}
