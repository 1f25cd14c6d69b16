package asm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// describeClass adds everything else about a class, which may refer to any member.
func (l *linker) describeClass(c *class) {
	if encloser := l.localClass(c.name.parent); encloser != nil {
		l.Add(metadata.TableNestedClass, c.token.Row(), encloser.token.Row())
	}
	if c.pack != nil || c.size != nil {
		l.Add(metadata.TableClassLayout, *cmp.Or(c.pack, new(uint32)), *cmp.Or(c.size, new(uint32)), c.token.Row())
	}
	l.addTypeList(metadata.TableInterfaceImpl, c.token, c.implements, c.reopened)
	l.addGenerics(c.token, c.generics, c.reopened)
	l.addAttributes(c.token, c.attributes)
	l.addSecurity(c.token, c.security)
	for _, f := range c.fields {
		if f.offset != nil {
			l.Add(metadata.TableFieldLayout, *f.offset, f.token.Row())
		}
		l.addExtras(f.token, f.constant, f.marshal, f.attributes)
	}
	for _, m := range c.methods {
		l.describeMethod(c, m)
	}
	for _, o := range c.overrides {
		l.Add(metadata.TableMethodImpl, c.token.Row(), l.methodCell(o.body, o.at), l.methodCell(o.declaration, o.at))
	}
	l.addAssociations(c, metadata.TablePropertyMap, metadata.TableProperty, c.properties)
	l.addAssociations(c, metadata.TableEventMap, metadata.TableEvent, c.events)
}

// addTypeList adds interfaces or constraints. Those that a reopened class repeats count once.
func (l *linker) addTypeList(table metadata.Table, owner metadata.Token, list []*attributedType, reopened bool) {
	var rows map[metadata.Token]metadata.Token
	if reopened {
		rows = map[metadata.Token]metadata.Token{}
	}
	for _, item := range list {
		typ := l.typeToken(item.typ)
		row, repeated := rows[typ]
		if !repeated {
			row = l.Add(table, owner.Row(), uint32(typ))
		}
		if reopened {
			rows[typ] = row
		}
		l.addAttributes(row, item.attributes)
	}
}

func (l *linker) addGenerics(owner metadata.Token, generics []genericParam, reopened bool) {
	for i, g := range generics {
		token := l.Add(metadata.TableGenericParam, uint32(i), g.flags, uint32(owner), l.String(g.name))
		l.addAttributes(token, g.attributes)
		l.addTypeList(metadata.TableGenericParamConstraint, token, g.constraints, reopened)
	}
}

func (l *linker) addExtras(owner metadata.Token, value *constant, marshal *ref, attributes []attribute) {
	if value != nil {
		l.Add(metadata.TableConstant, uint32(value.kind), uint32(owner), l.value(value.value))
	}
	if marshal != nil {
		l.Add(metadata.TableFieldMarshal, uint32(owner), l.value(marshal))
	}
	l.addAttributes(owner, attributes)
}

// methodCell resolves a method that can be neither instantiated nor anything but a method.
func (l *linker) methodCell(r *ref, at span) uint32 {
	token := l.token(r)
	if _, ok := metadata.CodedMethodDefOrRef.Encode(token); !ok {
		l.errorf(at, "this needs a method without type arguments").help = "a generic method is written Name<[1]>, with its number of parameters"
		return 0
	}
	return uint32(token)
}

func (l *linker) addAttributes(owner metadata.Token, attributes []attribute) {
	for _, a := range attributes {
		l.Add(metadata.TableCustomAttribute, uint32(owner), l.methodCell(a.constructor, a.at), l.value(a.value))
	}
}

// addSecurity adds one permission set for each action (II.22.11).
func (l *linker) addSecurity(owner metadata.Token, permissions []permission) {
	var actions []uint32
	for _, s := range permissions {
		if !s.single {
			l.Add(metadata.TableDeclSecurity, s.action, uint32(owner), l.value(s.blob))
		} else if !slices.Contains(actions, s.action) {
			actions = append(actions, s.action)
		}
	}
	for _, action := range actions {
		var set []byte
		var count uint32
		for _, s := range permissions {
			if s.single && s.action == action {
				set, count = append(set, l.fillHoles(s.blob)...), count+1
			}
		}
		l.Add(metadata.TableDeclSecurity, action, uint32(owner), l.Blob(append(metadata.AppendUint([]byte{'.'}, count), set...)))
	}
}

func (l *linker) addAssociations(c *class, mapTable, table metadata.Table, list []*association) {
	if len(list) == 0 {
		return
	}
	l.Add(mapTable, c.token.Row(), l.RowCount(table)+1)
	seen := make(map[memberKey]span, len(list))
	for _, a := range list {
		var typ uint32
		if table == metadata.TableEvent {
			typ = uint32(l.typeToken(a.typ))
		} else {
			typ = l.value(a.typ)
		}
		key := memberKey{sig: typ, name: a.name}
		if first, taken := seen[key]; taken {
			l.errorf(a.at, "%s is defined twice with the same signature", a.name).help = "the first is at " + l.place(first)
		}
		seen[key] = a.at
		token := l.Add(table, a.flags|flagIf(a.constant != nil, metadata.PropertyHasDefault), l.String(publicName(a.name)), typ)
		l.addExtras(token, a.constant, nil, a.attributes)
		for _, accessor := range a.accessors {
			if method := l.accessorMethod(c, accessor.method); method.Table() == metadata.TableMethodDef {
				l.Add(metadata.TableMethodSemantics, accessor.semantics, method.Row(), uint32(token))
			} else if !l.failed() || l.errors > 0 {
				l.errorf(accessor.at, "no method of this module has the name and signature of this accessor")
			}
		}
	}
}

// accessorMethod finds the definition of an accessor. Sources leave out its "instance", and
// some disassemblers name its class with type arguments.
func (l *linker) accessorMethod(c *class, r *ref) metadata.Token {
	if r.kind != refMember {
		return l.token(r)
	}
	owner := cmp.Or(l.localClass(r.parent), c).token
	if token, found := l.members.find(memberKey{owner, l.value(r.sig), r.name}); found {
		return token
	}
	if strings.Contains(r.sig.name, unknownTypeParameter) {
		return l.classes[owner.Row()-1].onlyMethod(r.name, r.shape)
	}
	sig := l.fillHoles(r.sig)
	sig[0] ^= byte(metadata.CallHasThis)
	token, _ := l.members.find(memberKey{owner, l.Blob(sig), r.name})
	return token
}

func (c *class) onlyMethod(name string, shape callShape) (token metadata.Token) {
	for _, m := range c.methods {
		if m.name == name && m.sig.shape == shape {
			if token != 0 {
				return 0
			}
			token = m.token
		}
	}
	return token
}
