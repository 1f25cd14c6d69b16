package obfuscate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A program is the inputs of a run, with their references resolved.
type program struct {
	options Options
	modules []*edit.Module
	byName  map[string]*edit.Module
	types   []*edit.TypeDef
	bodies  map[*edit.MethodDef]*edit.Body

	typeDefs   map[edit.Type]*edit.TypeDef
	methodDefs map[*edit.MethodRef]*edit.MethodDef
	fieldDefs  map[*edit.FieldRef]*edit.FieldDef
	supertypes map[*edit.TypeDef]*ancestry
	slots      map[*edit.MethodDef]*edit.MethodDef // a union-find forest of the methods that must share a name
	attributes []*attributeUse

	kept   map[*string]string // why, by the Name field of a definition
	warned map[string]bool
	result Result
}

func newProgram(modules []*edit.Module, options Options) (*program, error) {
	if options.Resolver == nil {
		options.Resolver = edit.NewFolderResolver()
	}
	p := &program{
		options: options, modules: modules, byName: map[string]*edit.Module{}, bodies: map[*edit.MethodDef]*edit.Body{},
		typeDefs: map[edit.Type]*edit.TypeDef{}, methodDefs: map[*edit.MethodRef]*edit.MethodDef{},
		fieldDefs: map[*edit.FieldRef]*edit.FieldDef{}, supertypes: map[*edit.TypeDef]*ancestry{},
		slots: map[*edit.MethodDef]*edit.MethodDef{}, kept: map[*string]string{}, warned: map[string]bool{},
	}
	for _, m := range modules {
		switch {
		case m.Assembly == nil || slices.ContainsFunc(m.Files, func(f *edit.File) bool { return f.Flags&metadata.FileNoMetadata == 0 }):
			return nil, fmt.Errorf("%s is part of a multi-module assembly, which cannot be obfuscated", m.Name)
		case m.Type("System", "Object") != nil:
			return nil, fmt.Errorf("%s is a core library, whose names the runtime depends on", m.Name)
		case p.byName[strings.ToLower(m.Assembly.Name)] != nil:
			return nil, fmt.Errorf("assembly %s is given twice", m.Assembly.Name)
		case len(m.Types) == 0:
			return nil, fmt.Errorf("%s has no <Module> type", m.Name)
		}
		p.byName[strings.ToLower(m.Assembly.Name)] = m
		p.types = slices.AppendSeq(p.types, m.AllTypes())
	}
	return p, nil
}

// Resolve prefers the inputs to any file of the same name.
func (p *program) Resolve(ref *edit.AssemblyRef) (*edit.Module, error) {
	if m := p.byName[strings.ToLower(ref.Name)]; m != nil {
		return m, nil
	}
	m, err := p.options.Resolver.Resolve(ref)
	if err != nil {
		p.warnf("assembly %s was not found, so the names that it might use are kept", ref.Name)
	}
	return m, err
}

func (p *program) owns(t *edit.TypeDef) bool {
	return t != nil && slices.Contains(p.modules, t.Module())
}

// ownType returns the definition of t if it is in the inputs. It opens no other assembly.
func (p *program) ownType(t edit.Parent) *edit.TypeDef {
	switch t := t.(type) {
	case *edit.TypeDef:
		if p.owns(t) {
			return t
		}
	case *edit.TypeRef:
		if def := p.typeDefs[t]; p.owns(def) {
			return def
		}
	case *edit.TypeSpec:
		return p.ownType(t.Sig.Named())
	case *edit.MethodDef:
		return t.Owner
	}
	return nil
}

// typeDef returns the definition of t, or nil if it is not found.
func (p *program) typeDef(t edit.Type) *edit.TypeDef {
	def, known := p.typeDefs[t]
	if !known && t != nil {
		def, _ = edit.ResolveType(p, t)
		p.typeDefs[t] = def
	}
	return def
}

// methodDef returns the definition of a method of the inputs, and nil for any other.
func (p *program) methodDef(m edit.Method) *edit.MethodDef {
	switch m := m.(type) {
	case *edit.MethodDef:
		return m
	case *edit.MethodSpec:
		return p.methodDef(m.Method)
	case *edit.MethodRef:
		def, known := p.methodDefs[m]
		if !known && p.ownType(m.Parent) != nil {
			var err error
			if def, err = edit.ResolveMethod(p, m); err != nil {
				p.keepUnresolved(m.Parent, m.Name)
			} else if !p.owns(def.Owner) {
				def = nil
			}
			p.methodDefs[m] = def
		}
		return def
	}
	return nil
}

func (p *program) fieldDef(f edit.Field) *edit.FieldDef {
	ref, isRef := f.(*edit.FieldRef)
	if !isRef {
		def, _ := f.(*edit.FieldDef)
		return def
	}
	def, known := p.fieldDefs[ref]
	if !known && p.ownType(ref.Parent) != nil {
		var err error
		if def, err = edit.ResolveField(p, ref); err != nil {
			p.keepUnresolved(ref.Parent, ref.Name)
		} else if !p.owns(def.Owner) {
			def = nil
		}
		p.fieldDefs[ref] = def
	}
	return def
}

// keepUnresolved covers a reference that the runtime may yet bind, to a member of a generic base.
func (p *program) keepUnresolved(parent edit.Parent, name string) {
	for _, t := range p.ancestry(p.ownType(parent)).types {
		eachMember(t, func(member *string, _ []*edit.Attribute) {
			if *member == name {
				p.keep(member, "a reference to it could not be resolved")
			}
		})
	}
}

// inputsOnly resolves nothing but the inputs.
type inputsOnly struct{ *program }

func (r inputsOnly) Resolve(ref *edit.AssemblyRef) (*edit.Module, error) {
	if m := r.byName[strings.ToLower(ref.Name)]; m != nil {
		return m, nil
	}
	return nil, fmt.Errorf("%s is no input", ref.Name)
}

// link decodes every body and attribute, and resolves the references among the inputs.
func (p *program) link() error {
	for _, m := range slices.Concat(p.modules, p.options.Users) {
		for _, ref := range m.TypeRefs {
			if def, err := edit.ResolveType(inputsOnly{p}, ref); err == nil {
				p.typeDefs[ref] = def
			}
		}
	}
	for _, t := range p.types {
		for _, o := range t.Overrides {
			p.methodDef(o.Declaration)
			p.methodDef(o.Body)
		}
		for _, m := range t.Methods {
			body, err := m.Body()
			if err != nil {
				return fmt.Errorf("%s: %w", t.Module().Name, err)
			} else if body != nil {
				p.bodies[m] = body
				p.linkBody(body)
			}
		}
	}
	for _, m := range p.modules {
		p.attributes = append(p.attributes, p.readAttributes(m)...)
	}
	return nil
}

func (p *program) linkBody(body *edit.Body) {
	for _, in := range body.Instructions {
		switch operand := in.Operand.(type) {
		case *edit.MethodRef:
			p.methodDef(operand)
		case *edit.MethodSpec:
			p.methodDef(operand)
		case *edit.FieldRef:
			p.fieldDef(operand)
		}
	}
}

// An ancestry lists a type with all of its bases and interfaces.
type ancestry struct {
	types      []*edit.TypeDef
	incomplete bool // some were not found
}

func (p *program) ancestry(t *edit.TypeDef) *ancestry {
	if known := p.supertypes[t]; known != nil {
		return known
	}
	a := &ancestry{types: []*edit.TypeDef{t}}
	p.supertypes[t] = a
	for _, super := range append([]edit.Supertype{{Type: t.Base}}, t.Interfaces...) {
		def := p.typeDef(super.Type)
		if def == nil {
			a.incomplete = a.incomplete || super.Type != nil
			continue
		}
		inherited := p.ancestry(def)
		a.incomplete = a.incomplete || inherited.incomplete
		for _, ancestor := range inherited.types {
			if !slices.Contains(a.types, ancestor) {
				a.types = append(a.types, ancestor)
			}
		}
	}
	return a
}

func (p *program) derivesFrom(t *edit.TypeDef, namespace, name string) bool {
	return slices.ContainsFunc(p.ancestry(t).types, func(a *edit.TypeDef) bool { return a.Name == name && a.Namespace == namespace })
}

func (p *program) slot(m *edit.MethodDef) *edit.MethodDef {
	parent := p.slots[m]
	if parent == nil {
		return m
	}
	root := p.slot(parent)
	p.slots[m] = root
	return root
}

// joinSlots ties together the virtual methods that may override or implement each other by name
// (ECMA-335 II.10.3, II.12.2). It ignores their types: that holds through any generic
// instantiation, and at worst lets overloads go on sharing a name.
func (p *program) joinSlots() {
	type shape struct {
		name   string
		params int
	}
	first := map[shape]*edit.MethodDef{}
	for _, t := range p.types {
		clear(first)
		family := p.ancestry(t)
		for _, ancestor := range family.types {
			own := p.owns(ancestor)
			for _, m := range ancestor.Methods {
				if m.Flags&metadata.MethodVirtual == 0 {
					continue
				}
				key := shape{m.Name, len(m.Sig.Params)}
				if other := first[key]; other == nil {
					first[key] = m
				} else if a, b := p.slot(m), p.slot(other); a != b {
					p.slots[b] = a
				}
				if !own {
					p.keep(&m.Name, "it overrides or implements a method of another assembly")
				} else if family.incomplete {
					p.keep(&m.Name, "it may override or implement a method of an assembly that was not found")
				}
			}
		}
	}
}

// eachMember visits the name of every field, method, property and event.
func eachMember(t *edit.TypeDef, visit func(name *string, attributes []*edit.Attribute)) {
	for _, f := range t.Fields {
		visit(&f.Name, f.Attributes)
	}
	for _, m := range t.Methods {
		visit(&m.Name, m.Attributes)
	}
	for _, p := range t.Properties {
		visit(&p.Name, p.Attributes)
	}
	for _, e := range t.Events {
		visit(&e.Name, e.Attributes)
	}
}

// oneOf reports whether name is among the words, of which one that ends in * is a prefix.
func oneOf(name, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if prefix, open := strings.CutSuffix(word, "*"); word == name || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
