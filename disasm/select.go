package disasm

import (
	"regexp"
	"strings"

	"github.com/cil/cil/metadata"
)

// Access is a set of accessibilities.
type Access uint8

// The accessibilities, in the order of their values in a member's flags.
const (
	PrivateScope Access = 1 << iota
	Private
	FamilyAndAssembly
	Assembly
	Family
	FamilyOrAssembly
	Public
)

func (m *module) accessible(t metadata.Token) bool { return m.Access == 0 || m.Access&m.access(t) != 0 }

func (m *module) access(t metadata.Token) Access {
	switch t.Table() {
	case metadata.TableTypeDef:
		byVisibility := [...]Access{Private | Assembly, Public, Public, Private, Family, Assembly, FamilyAndAssembly, FamilyOrAssembly}
		return byVisibility[m.f.TypeDef(t.Row()).Flags&metadata.TypeVisibilityMask]
	case metadata.TableField:
		return 1 << (m.f.Field(t.Row()).Flags & metadata.FieldAccessMask)
	case metadata.TableMethodDef:
		return 1 << (m.f.MethodDef(t.Row()).Flags & metadata.MethodAccessMask)
	default:
		var all Access
		for row := range m.f.Accessors(t).All() {
			all |= m.access(metadata.TableMethodDef.Token(m.f.MethodSemantics(row).Method))
		}
		return all
	}
}

// A pattern is one entry of [Options.Only].
type pattern struct {
	text      string
	typeName  *regexp.Regexp
	member    *regexp.Regexp // nil selects the whole type
	signature string         // without spaces; "" matches any
	matched   bool
}

func parsePattern(text string) pattern {
	wildcards := func(s string) string {
		s = strings.ToValidUTF8(strings.ReplaceAll(s, "'", ""), "?")
		return strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(s))
	}
	typeName, member, hasMember := strings.Cut(text, "::")
	p := pattern{text: text, typeName: regexp.MustCompile("(?s)(^|[./])" + wildcards(typeName) + "(`[0-9]+)?$")}
	if typeName == "" {
		p.typeName = regexp.MustCompile("") // any type, or none
	}
	if hasMember {
		name, signature, _ := strings.Cut(member, "(")
		p.member = regexp.MustCompile("(?s)^" + wildcards(name) + "$")
		p.signature = strings.ReplaceAll(strings.TrimSuffix(signature, ")"), " ", "")
	}
	return p
}

// matchType reports whether a pattern selects all of a type, and returns those that may select members.
func (pl *planner) matchType(row uint32) (whole bool, members []*pattern) {
	if len(pl.patterns) == 0 {
		return false, nil
	}
	name := ""
	for depth := 0; row != 0 && depth < metadata.MaxNesting; row, depth = pl.f.EnclosingType(row), depth+1 {
		t := pl.f.TypeDef(row)
		name = strings.TrimPrefix(t.Namespace+"."+t.Name, ".") + "/" + name
	}
	for i := range pl.patterns {
		switch p := &pl.patterns[i]; {
		case !p.typeName.MatchString(strings.TrimSuffix(name, "/")):
		case p.member == nil:
			p.matched, whole = true, true
		default:
			members = append(members, p)
		}
	}
	return whole, members
}

func (pl *planner) matchMember(patterns []*pattern, t metadata.Token) bool {
	found := false
	for _, p := range patterns {
		if p.member.MatchString(pl.f.Name(t)) && (p.signature == "" || p.signature == pl.bareSignature(t)) {
			p.matched, found = true, true
		}
	}
	return found
}

// bareSignature returns a method's signature as a pattern gives it: "void(int32)".
func (pl *planner) bareSignature(t metadata.Token) string {
	text := pl.names.capture(func() { pl.names.signature(pl.f.Member(t).Signature) })
	return strings.ReplaceAll(strings.TrimPrefix(text, "instance "), " ", "")
}
