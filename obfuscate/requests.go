package obfuscate

import (
	"regexp"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

func (p *program) keepMatching(pattern *regexp.Regexp) {
	const why = "it matches a keep pattern"
	matched := false
	for _, t := range p.types {
		owner := t.String()
		if pattern.MatchString(owner) {
			p.keepType(t, why)
			matched = true
		}
		eachMember(t, func(name *string, _ []*edit.Attribute) {
			if pattern.MatchString(owner + "::" + *name) {
				p.keep(name, why)
				matched = true
			}
		})
	}
	if !matched {
		p.warnf("the keep pattern %s matches no name", pattern)
	}
}

// isSet returns a property of an ObfuscationAttribute, where each is true by default.
func (use *attributeUse) isSet(property string) bool {
	for _, named := range use.args.Named {
		if named.Name == property {
			return named.Value.Bits != 0
		}
	}
	return true
}

// honourAttributes applies each ObfuscationAttribute. That of a member overrules that of its type.
func (p *program) honourAttributes() {
	var excluding []*attributeUse
	included := map[*string]bool{}
	for _, use := range p.attributes {
		if !use.is("System.Reflection", "ObfuscationAttribute") {
			continue
		} else if use.isSet("Exclude") {
			excluding = append(excluding, use)
		} else if use.target != nil && !slices.ContainsFunc(use.args.Named, func(n metadata.NamedArgument) bool { return n.Name == "Feature" }) {
			included[use.target] = true
		}
	}
	for _, use := range excluding {
		switch {
		case use.owner == nil:
			p.excludeTypes(use.module.Types, included)
		case use.target != &use.owner.Name:
			p.excludeMembers(use.owner, func(name *string) bool { return name == use.target })
		case use.isSet("ApplyToMembers"):
			p.keepType(use.owner, whyExcluded)
			p.excludeTypes([]*edit.TypeDef{use.owner}, included)
		default:
			p.keepType(use.owner, whyExcluded)
		}
	}
}

const whyExcluded = "ObfuscationAttribute excludes it"

func (p *program) excludeTypes(types []*edit.TypeDef, included map[*string]bool) {
	for _, t := range types {
		if !included[&t.Name] {
			p.keepType(t, whyExcluded)
			p.excludeMembers(t, func(name *string) bool { return !included[name] })
			p.excludeTypes(t.Nested, included)
		}
	}
}

func (p *program) excludeMembers(t *edit.TypeDef, isExcluded func(name *string) bool) {
	eachMember(t, func(name *string, _ []*edit.Attribute) {
		if isExcluded(name) {
			p.keep(name, whyExcluded)
		}
	})
	for _, m := range t.Methods {
		if isExcluded(&m.Name) {
			p.keepParameters(m, whyExcluded)
		}
	}
}
