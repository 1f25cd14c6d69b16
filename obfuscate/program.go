package obfuscate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A program is the inputs of a run, with their references resolved.
type program struct {
	options    Options
	modules    []*edit.Module
	satellites []*edit.Module // inputs that hold only the resources of a culture
	byName     map[string]*edit.Module
	types      []*edit.TypeDef
	bodies     map[*edit.MethodDef]*edit.Body

	typeDefs   map[edit.Type]*edit.TypeDef
	methodDefs map[*edit.MethodRef]*edit.MethodDef
	fieldDefs  map[*edit.FieldRef]*edit.FieldDef
	standIns   map[string]*edit.TypeDef
	supertypes map[*edit.TypeDef][]*edit.TypeDef
	slots      map[*edit.MethodDef]*edit.MethodDef // a union-find forest of the methods that must share a name
	attributes []*attributeUse

	kept      map[*string]string // why, by the Name field of a definition
	causes    map[*string]cause
	typeNames *nameIndex
	warned    map[string]bool
	result    Result
}

func newProgram(modules []*edit.Module, options Options) (*program, error) {
	if options.Resolver == nil {
		options.Resolver = edit.NewFolderResolver()
	}
	p := &program{
		options: options, standIns: map[string]*edit.TypeDef{}, byName: map[string]*edit.Module{}, bodies: map[*edit.MethodDef]*edit.Body{},
		typeDefs: map[edit.Type]*edit.TypeDef{}, methodDefs: map[*edit.MethodRef]*edit.MethodDef{},
		fieldDefs: map[*edit.FieldRef]*edit.FieldDef{}, supertypes: map[*edit.TypeDef][]*edit.TypeDef{},
		slots: map[*edit.MethodDef]*edit.MethodDef{}, kept: map[*string]string{}, causes: map[*string]cause{},
		warned: map[string]bool{},
	}
	if slices.Contains(modules, nil) || slices.Contains(options.Users, nil) || slices.Contains(options.Keep, nil) {
		return nil, errors.New("a module or a keep pattern is nil")
	}
	for _, m := range modules {
		switch {
		case m.Assembly == nil || slices.ContainsFunc(m.Files, func(f *edit.File) bool { return f.Flags&metadata.FileNoMetadata == 0 }):
			return nil, fmt.Errorf("%s is part of a multi-module assembly, which cannot be obfuscated", m.Name)
		case m.Type("System", "Object") != nil:
			return nil, fmt.Errorf("%s is a core library, whose names the runtime depends on", m.Name)
		case IsSatellite(m):
			p.satellites = append(p.satellites, m)
			continue
		case p.byName[strings.ToLower(m.Assembly.Name)] != nil:
			return nil, fmt.Errorf("assembly %s is given twice", m.Assembly.Name)
		case len(m.Types) == 0:
			return nil, fmt.Errorf("%s has no <Module> type", m.Name)
		}
		p.byName[strings.ToLower(m.Assembly.Name)] = m
		p.modules = append(p.modules, m)
		p.types = slices.AppendSeq(p.types, m.AllTypes())
	}
	return p, nil
}

// Resolve prefers the inputs to any file of the same name.
func (p *program) Resolve(ref *edit.AssemblyRef) (*edit.Module, error) {
	m, err := quiet{p}.Resolve(ref)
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

// typeDef returns the definition of t, or a stand-in if that is not found. Arrays and the like have neither.
func (p *program) typeDef(t edit.Type) *edit.TypeDef {
	def, known := p.typeDefs[t]
	if !known && t != nil {
		switch t := t.(type) {
		case *edit.TypeSpec:
			return p.typeDef(t.Sig.Named())
		case *edit.TypeDef:
			return t
		default:
			if def, _ = edit.ResolveType(p, t); def == nil {
				def = p.standIn(edit.TypeName(t))
			}
		}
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
	for _, t := range p.ancestry(p.ownType(parent)) {
		eachMember(t, func(member *string, _ []*edit.Attribute) {
			if *member == name {
				p.keep(member, "a reference to it could not be resolved")
			}
		})
	}
}

// quiet resolves as a program does, without warnings.
type quiet struct{ *program }

func (r quiet) Resolve(ref *edit.AssemblyRef) (*edit.Module, error) {
	if m := r.byName[strings.ToLower(ref.Name)]; m != nil {
		return m, nil
	}
	return r.options.Resolver.Resolve(ref)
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
