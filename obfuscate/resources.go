package obfuscate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/internal/typename"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// resourceUse is how a program looks for its resources.
type resourceUse struct {
	anchors  []anchor
	names    []resourceName
	observed string // why no resource may change its name, if none may
}

// An anchor is a type by which a resource is found.
type anchor struct {
	def *edit.TypeDef
	as  demand
	why string
}

// A resourceName is a string by which a resource is found.
type resourceName struct {
	text      *node
	method    *edit.MethodDef
	isBase    bool // a ResourceManager adds ".resources"
	isInScope bool // a type adds its namespace
	why       string
}

const resourcesSuffix = ".resources"

// resource covers the methods that find resources, or tell their names.
func (c *call) resource() *node {
	use, name := &c.resources, resourceName{method: c.method, isBase: c.name == ".ctor", why: c.why()}
	switch first := at(c.sig.Params, 0); {
	case first == nil && c.name == ".ctor":
	case first == nil || oneOf(c.name, "GetSatelliteAssembly GetResourceFileName"):
		use.observed = c.why()
	case first.Kind == metadata.ElemString:
		name.text = at(c.args, 0)
		use.names = append(use.names, name)
	case name.isBase:
		c.want(asManager, at(c.args, 0))
	default:
		c.want(asScope, at(c.args, 0))
		name.text, name.isInScope = at(c.args, 1), true
		use.names = append(use.names, name)
	}
	return c.result()
}

// keepNamedInResources keeps the types that markup or serialised objects may name.
func (p *program) keepNamedInResources(m *edit.Module) {
	for _, r := range m.Resources {
		lower := strings.ToLower(r.Name)
		if strings.HasSuffix(lower, ".g.resources") || strings.HasSuffix(lower, "xaml") || strings.HasPrefix(r.Name, "!Avalonia") {
			for t := range m.AllTypes() {
				p.keepWhole(t, "the markup in "+r.Name+" may name it")
			}
		} else if strings.HasSuffix(lower, resourcesSuffix) && slices.ContainsFunc(p.modules, func(of *edit.Module) bool {
			return bytes.Contains(r.Data, []byte(", "+of.Assembly.Name+","))
		}) {
			p.keepBlobNames(r.Data, "an object in resource "+r.Name+" may be of this type")
		}
	}
}

// A resourcePlan decides which resources follow their types.
type resourcePlan struct {
	*analysis
	frozen   string                         // why no resource can, if none can
	pinned   map[string]string              // why a name must stay, by the name in lower case
	literals map[string][]*edit.Instruction // the base names that can be rewritten, by module and text
	inScope  []string                       // the names that are looked for in a type's namespace
	ofUsers  map[string]*edit.Module        // see userWithLiteral
	moves    []func()
}

// planResources keeps each type whose resource cannot follow it. It returns what moves the others once types are renamed.
func (a *analysis) planResources() []func() {
	plan := resourcePlan{analysis: a, frozen: a.resources.observed, pinned: map[string]string{}, literals: map[string][]*edit.Instruction{}}
	for _, name := range a.resources.names {
		plan.addName(name)
	}
	follows := map[*edit.TypeDef]bool{}
	for _, m := range a.modules {
		for _, r := range m.Resources {
			if t := plan.typeOf(m, r); t != nil && plan.obstacle(m, r.Name) == "" {
				follows[t] = true
				plan.followType(t, r)
			}
		}
	}
	for _, anchor := range a.resources.anchors {
		if t := anchor.def; anchor.as&asManager != 0 && !follows[t] || t.Enclosing != nil {
			a.keepType(t, "a resource is found by its name: "+cmp.Or(plan.obstacle(t.Module(), qualifiedName(t)+resourcesSuffix), anchor.why))
		}
	}
	for _, m := range a.modules {
		plan.followNamespace(m)
	}
	return plan.moves
}

func (p *resourcePlan) addName(name resourceName) {
	texts, complete := literals(name.text)
	switch {
	case !complete:
		p.frozen = cmp.Or(p.frozen, name.why+" with a computed name")
	case name.isInScope:
		p.inScope = append(p.inScope, texts...)
	case name.isBase && name.text != nil && name.text.literal != nil && !name.text.isShared && p.ownsResource(name.method.Owner.Module(), texts[0]+resourcesSuffix):
		key := name.method.Owner.Module().Assembly.Name + "/" + texts[0]
		p.literals[key] = append(p.literals[key], name.text.literal)
	default:
		for _, text := range texts {
			if name.isBase {
				text += resourcesSuffix
			}
			p.pinned[strings.ToLower(text)] = name.why
		}
	}
}

// ownsResource reports whether m, and no other input, has a resource with a name.
func (p *program) ownsResource(m *edit.Module, name string) bool {
	return !slices.ContainsFunc(p.modules, func(other *edit.Module) bool { return (findResource(other, name) != nil) != (other == m) })
}

func findResource(m *edit.Module, name string) *edit.Resource {
	for _, r := range m.Resources {
		if r.Name == name {
			return r
		}
	}
	return nil
}

// typeOf returns the type whose ResourceManager would find r.
func (p *resourcePlan) typeOf(m *edit.Module, r *edit.Resource) *edit.TypeDef {
	if base, ok := strings.CutSuffix(r.Name, resourcesSuffix); ok && r.Implementation == nil {
		return m.Type(typename.Split(base))
	}
	return nil
}

// obstacle returns why a resource must keep its name, if it must.
func (p *resourcePlan) obstacle(m *edit.Module, name string) string {
	if why := cmp.Or(p.frozen, p.pinned[strings.ToLower(name)]); why != "" {
		return why
	}
	base, isManaged := strings.CutSuffix(name, resourcesSuffix)
	if isManaged && len(p.satellitesOf(m)) == 0 {
		return "satellite assemblies may use the name of its resource"
	} else if user := p.userWithLiteral(base, name); user != nil {
		return user.Name + " has the name of its resource"
	}
	if !isManaged {
		return ""
	} else if slices.ContainsFunc(p.inScope, func(inScope string) bool { return strings.HasSuffix(name, inScope) }) {
		return "its resource is also opened as a stream"
	}
	return ""
}

// userWithLiteral returns one of the Users that has one of the texts as a literal.
func (p *resourcePlan) userWithLiteral(base, name string) *edit.Module {
	if p.ofUsers == nil {
		p.ofUsers = map[string]*edit.Module{}
		for _, user := range p.options.Users {
			for text := range literalsOf(user.Source()) {
				p.ofUsers[text] = user
			}
		}
	}
	return cmp.Or(p.ofUsers[base], p.ofUsers[name])
}

// followType gives r, its translations and the literals that name it whatever name t gets.
func (p *resourcePlan) followType(t *edit.TypeDef, r *edit.Resource) {
	old := qualifiedName(t)
	p.moves = append(p.moves, func() {
		fresh := qualifiedName(t)
		if fresh == old {
			return
		}
		r.Name = fresh + resourcesSuffix
		for _, in := range p.literals[t.Module().Assembly.Name+"/"+old] {
			in.Operand = edit.Text(fresh)
		}
		for _, satellite := range p.satellitesOf(t.Module()) {
			suffix := "." + satellite.Assembly.Culture + resourcesSuffix
			for _, translation := range satellite.Resources {
				if strings.EqualFold(translation.Name, old+suffix) {
					translation.Name = fresh + suffix
				}
			}
		}
	})
}

// followNamespace takes a namespace off the resources that are looked for in it, as renaming takes it
// off the types. That works for one namespace, since the resources of a second would mix with them.
func (p *resourcePlan) followNamespace(m *edit.Module) {
	anchors := slices.DeleteFunc(slices.Clone(p.resources.anchors), func(a anchor) bool { return a.as&asScope == 0 || a.def.Module() != m })
	namespaces, why := map[string]bool{}, p.frozen
	for _, anchor := range anchors {
		top := anchor.def
		for top.Enclosing != nil {
			top = top.Enclosing
		}
		if namespaces[top.Namespace] = true; len(namespaces) > 1 || p.kept[&anchor.def.Name] != "" {
			why = cmp.Or(why, anchor.why)
		}
	}
	if len(anchors) == 0 {
		return
	}
	prefix := anchors[0].def.Namespace + "."
	for _, name := range p.inScope {
		if why = cmp.Or(why, p.obstacle(m, prefix+name), p.pinned[strings.ToLower(name)]); findResource(m, name) != nil {
			why = cmp.Or(why, anchors[0].why)
		}
	}
	if why != "" {
		for _, anchor := range anchors {
			if anchor.def.Namespace != "" {
				p.keepType(anchor.def, "a resource is found by its namespace: "+why)
			}
		}
		return
	}
	for _, name := range p.inScope {
		if r := findResource(m, prefix+name); r != nil {
			p.moves = append(p.moves, func() { r.Name = name })
		}
	}
}
