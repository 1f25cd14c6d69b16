package asm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

func (l *linker) resolveMember(r *ref) metadata.Token {
	owner := globalClass
	switch {
	case r.parent == nil:
		if listing := l.classByName[typeKey{name: listingClass}]; listing != nil && r.shape.hasThis {
			owner = listing.token
		}
	case r.ownerKind != 0 && l.localClass(r.parent).isGeneric(): // not the definition, but a type that lacks its arguments
		cell, _ := metadata.CodedTypeDefOrRef.Encode(l.token(r.parent))
		owner = l.Intern(metadata.TableTypeSpec, l.Blob(metadata.AppendUint([]byte{byte(r.ownerKind)}, cell)))
		l.warnf(r.at, "%s has no type arguments here, so using it will fail at run time", r.parent.fullName()).once = true
	case r.parent.kind == refAssembly && !l.isThisModule(r.parent):
		l.errorf(r.at, "a member of another assembly needs its class: [%s]Class::%s", r.parent.name, r.name)
		return 0
	case !l.isThisModule(r.parent) && !l.namesThisModule(r.parent):
		owner = l.token(r.parent)
	}
	if owner.Table() == metadata.TableTypeDef {
		defined, found := l.members.find(memberKey{owner, l.value(r.definingSig()), r.name})
		switch {
		case found && r.fixedSig == nil:
			return defined
		case found:
			owner = defined // a vararg call site (II.22.25)
		case r.parent == nil || r.parent.kind != refToken:
			l.undefinedMember(r, l.classes[owner.Row()-1])
		}
	}
	return l.Intern(metadata.TableMemberRef, uint32(owner), l.String(publicName(r.name)), l.value(r.sig))
}

func (c *class) isGeneric() bool { return c != nil && len(c.generics) > 0 }

func (r *ref) definingSig() *ref {
	if r.fixedSig != nil {
		return r.fixedSig
	}
	return r.sig
}

// publicName drops the $PST and token by which disassemblers tell apart members of the same name.
func publicName(name string) string {
	const suffix = len("$PST06000001")
	if cut := len(name) - suffix; cut >= 0 && name[cut:cut+4] == "$PST" && strings.Trim(name[cut+4:], "0123456789ABCDEFabcdef") == "" {
		return name[:cut]
	}
	return name
}

// undefinedMember warns of a reference to a member that a class of this module lacks, unless it may inherit it.
func (l *linker) undefinedMember(r *ref, c *class) {
	if slices.ContainsFunc(l.units, func(u *unit) bool { return u.errors > 0 }) {
		return // its definition may be what was not understood
	}
	isField := strings.HasPrefix(r.sig.name, string(rune(metadata.CallField)))
	if !isField && r.name != ".ctor" && l.mayInherit(r, c) {
		return
	}
	what := "method"
	if isField {
		what = "field"
	}
	problem := l.warnf(r.at, "%s has no %s %s with this signature, so using it will fail at run time", c.description(), what, r.name)
	problem.once = true
	if l.warnings > maxProblems {
		return
	}
	var names []string
	consider := func(name string, at span) {
		if names = append(names, name); name == r.name && problem.help == "" {
			problem.help = fmt.Sprintf("%s defines: %s", l.place(at), strings.TrimSpace(strings.TrimSuffix(l.lineAt(at), "{")))
		}
	}
	for _, f := range c.fields {
		consider(f.name, f.at)
	}
	for _, m := range c.methods {
		consider(m.name, m.at)
	}
	if problem.help == "" {
		problem.suggest(nearest(r.name, names))
	}
}

func (l *linker) mayInherit(r *ref, c *class) bool {
	for range maxNesting {
		base := l.localClass(c.extends)
		switch {
		case base != nil:
		case c.extends == nil || c.extends.is("System", "Object") || c.extends.is("System", "ValueType"):
			return strings.Contains(" ToString Equals GetHashCode GetType Finalize MemberwiseClone ReferenceEquals ", " "+r.name+" ")
		default:
			return true
		}
		if _, found := l.members.find(memberKey{base.token, l.value(r.definingSig()), r.name}); found {
			return true
		}
		c = base
	}
	return false
}

func (c *class) description() string {
	if c.token == globalClass {
		return "the module"
	}
	return c.name.fullName()
}

func (l *linker) place(at span) string {
	file := l.files.file(at.pos)
	line, _, _ := file.line(at.pos)
	return fmt.Sprintf("%s:%d", file.name, line)
}

func (l *linker) lineAt(at span) string {
	_, text, _ := l.files.file(at.pos).line(at.pos)
	return shorten(text)
}
