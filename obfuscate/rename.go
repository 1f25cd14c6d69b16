package obfuscate

import (
	"math/rand/v2"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A renamer gives out names that are each used once, so that a name alone says what it stood for.
type renamer struct {
	*program
	random *rand.Rand
	taken  map[string]bool
	fresh  map[*string]string
	shared map[string]string // for parameters, by their old name
}

func (r *renamer) newName() string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for {
		name := []byte("_......")
		for i := 1; i < len(name); i++ {
			name[i] = letters[r.random.IntN(len(letters))]
		}
		if !r.taken[string(name)] {
			r.taken[string(name)] = true
			return string(name)
		}
	}
}

func (p *program) rename() {
	r := renamer{p, rand.New(rand.NewPCG(p.options.Seed, 0)), map[string]bool{}, nil, map[string]string{}}
	p.result.Map.Version = MapVersion
	count := len(p.types)
	for _, t := range p.types {
		r.taken[t.Name] = true
		eachMember(t, func(name *string, _ []*edit.Attribute) {
			count++
			if strings.HasPrefix(*name, "_") {
				r.taken[*name] = true
			}
		})
	}
	p.result.Map.Names, r.fresh = make([]Renaming, 0, count), make(map[*string]string, count)
	for _, t := range p.types {
		r.chooseNames(t)
	}
	for _, t := range p.types {
		if r.fresh[&t.Name] != "" {
			t.Namespace = ""
		}
		for _, f := range t.Fields {
			// Code holds its own copy of a constant, so one that nothing can look up is only a leak.
			if r.fresh[&f.Name] != "" && f.Constant != nil && f.Constant.Type == metadata.ElemString && !p.options.KeepStrings {
				f.Constant = &edit.Constant{Type: metadata.ElemString}
			}
		}
	}
	for name, fresh := range r.fresh {
		*name = fresh
	}
	p.followNames()
}

func (r *renamer) chooseNames(t *edit.TypeDef) {
	assembly, owner := t.Module().Assembly.Name, t.String()
	record := func(kind, old, fresh string) {
		r.result.Map.Names = append(r.result.Map.Names, Renaming{kind, assembly, owner, old, fresh})
	}
	if why := r.kept[&t.Name]; why != "" {
		r.result.Kept = append(r.result.Kept, Kept{assembly, owner, why})
	} else {
		// Reflection's names of generic types end in their arity.
		fresh := r.newName()
		record("type", qualifiedName(t), fresh)
		if _, arity, generic := strings.Cut(t.Name, "`"); generic && strings.Trim(arity, "0123456789") == "" {
			fresh += "`" + arity
		}
		r.fresh[&t.Name] = fresh
	}
	for _, m := range t.Methods {
		if root := &r.slot(m).Name; r.kept[&m.Name] == "" {
			if r.fresh[root] == "" {
				r.fresh[root] = r.newName()
			}
			r.fresh[&m.Name] = r.fresh[root]
		}
	}
	eachMember(t, func(name *string, _ []*edit.Attribute) {
		if why := r.kept[name]; why != "" {
			r.result.Kept = append(r.result.Kept, Kept{assembly, owner + "::" + *name, why})
			return
		} else if r.fresh[name] == "" {
			r.fresh[name] = r.newName()
		}
		record("member", *name, r.fresh[name])
	})
	parameter := func(name *string) {
		if r.kept[name] != "" || *name == "" {
			return
		} else if r.shared[*name] == "" {
			r.shared[*name] = r.newName()
			r.result.Map.Names = append(r.result.Map.Names, Renaming{Kind: "parameter", Old: *name, New: r.shared[*name]})
		}
		*name = r.shared[*name]
	}
	for _, param := range t.GenericParams {
		parameter(&param.Name)
	}
	for _, m := range t.Methods {
		for _, param := range m.GenericParams {
			parameter(&param.Name)
		}
		for _, param := range m.Params {
			parameter(&param.Name)
		}
	}
}

// followNames gives each reference among the inputs the new name of its definition.
func (p *program) followNames() {
	for _, m := range p.modules {
		for _, ref := range m.TypeRefs {
			if def := p.ownType(ref); def != nil {
				ref.Namespace, ref.Name = def.Namespace, def.Name
			}
		}
	}
	for ref, def := range p.methodDefs {
		if def != nil {
			ref.Name = def.Name
		}
	}
	for ref, def := range p.fieldDefs {
		if def != nil {
			ref.Name = def.Name
		}
	}
	for _, use := range p.attributes {
		use.follow()
	}
}
