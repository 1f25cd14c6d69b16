package asm

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

// collectClasses merges the declarations of each class, and numbers classes and members.
func (l *linker) collectClasses() {
	module := &class{name: &ref{kind: refType, name: "<Module>"}, flags: flagWord{exact: true}}
	l.classes = []*class{module}
	l.classByName[typeKey{name: module.name.name}] = module
	for _, u := range l.units {
		module.merge(&u.globals)
		for _, c := range u.classes {
			key := typeKey{l.localClass(c.name.parent), c.name.namespace, c.name.name}
			if first := l.classByName[key]; first != nil {
				first.merge(c)
			} else if c.name.parent == nil || key.encloser != nil {
				l.classByName[key] = c
				l.classes = append(l.classes, c)
			}
		}
	}
	l.orderClasses(gather(l, func(u *unit) []*ref { return u.typeList }))
	var fields, methods int
	for _, c := range l.classes {
		fields, methods = fields+len(c.fields), methods+len(c.methods)
	}
	l.fields, l.methods = make([]*field, 0, fields), make([]*method, 0, methods)
	for i, c := range l.classes {
		c.token = metadata.TableTypeDef.Token(uint32(i + 1))
		l.fields, l.methods = append(l.fields, c.fields...), append(l.methods, c.methods...)
	}
	l.isCoreLibrary = l.isCoreLibrary || l.classByName[typeKey{nil, "System", "Object"}].isRoot()
}

func (c *class) isRoot() bool { return c != nil && c.extends == nil && c.name.is("System", "Object") }

// merge adds a later declaration of the same class, which may repeat the header. As in ilasm,
// the first declaration decides the flags.
func (c *class) merge(more *class) {
	c.extends, c.pack, c.size = cmp.Or(c.extends, more.extends), cmp.Or(more.pack, c.pack), cmp.Or(more.size, c.size)
	if len(c.generics) == 0 {
		c.generics = more.generics
	} else {
		for i, g := range more.generics[:min(len(more.generics), len(c.generics))] {
			c.generics[i].attributes = append(c.generics[i].attributes, g.attributes...)
			c.generics[i].constraints = append(c.generics[i].constraints, g.constraints...)
		}
	}
	c.reopened = true
	c.implements = append(c.implements, more.implements...)
	c.fields, c.methods = append(c.fields, more.fields...), append(c.methods, more.methods...)
	c.properties, c.events = append(c.properties, more.properties...), append(c.events, more.events...)
	c.overrides = append(c.overrides, more.overrides...)
	c.attributes, c.security = append(c.attributes, more.attributes...), append(c.security, more.security...)
}

// orderClasses puts first the classes that .typelist names, each after the class that encloses it.
func (l *linker) orderClasses(listed []*ref) {
	if len(listed) == 0 {
		return
	}
	var ordered []*class
	placed := map[*class]bool{}
	var place func(c *class)
	place = func(c *class) {
		if c != nil && !placed[c] {
			place(l.localClass(c.name.parent))
			ordered, placed[c] = append(ordered, c), true
		}
	}
	place(l.classes[0])
	for _, name := range listed {
		place(l.localClass(name))
	}
	for _, c := range l.classes {
		place(c)
	}
	l.classes = ordered
}

// defineClasses adds the rows of classes, fields, methods and parameters.
func (l *linker) defineClasses() {
	l.members.reserve(len(l.fields) + len(l.methods))
	var object *ref
	var fields, methods uint32
	for _, c := range l.classes {
		extends := c.extends
		if extends == nil && c.token != globalClass && !c.has(metadata.TypeInterface) && !c.isRoot() && !l.options.NoAutoInherit {
			if object == nil {
				object = l.units[0].coreType("System", "Object", c.at)
			}
			extends = object
		}
		if !c.has(metadata.TypeSerializable) && !c.flags.exact {
			c.takeSerializable()
		}
		if len(c.security) > 0 || !c.flags.exact && suppressesSecurity(c.attributes) {
			c.flags.bits |= uint32(metadata.TypeHasSecurity)
		}
		l.Add(metadata.TableTypeDef, c.flags.bits, l.String(c.name.name), l.String(c.name.namespace),
			uint32(l.typeToken(extends)), fields+1, methods+1)
		for _, f := range c.fields {
			l.defineField(c, f)
		}
		for _, m := range c.methods {
			l.defineMethod(c, m)
		}
		fields, methods = fields+uint32(len(c.fields)), methods+uint32(len(c.methods))
	}
}

func (a attribute) is(namespace, name string) bool { return a.constructor.parent.is(namespace, name) }

// takeSerializable turns SerializableAttribute into the flag that it stands for (II.21.2.1).
func (c *class) takeSerializable() {
	count := len(c.attributes)
	c.attributes = slices.DeleteFunc(c.attributes, func(a attribute) bool { return a.is("System", "SerializableAttribute") })
	if len(c.attributes) < count {
		c.flags.imply(uint32(metadata.TypeSerializable))
	}
}

func suppressesSecurity(attributes []attribute) bool {
	return slices.ContainsFunc(attributes, func(a attribute) bool {
		return a.is("System.Security", "SuppressUnmanagedCodeSecurityAttribute")
	})
}

func (l *linker) defineMember(key memberKey, token metadata.Token, at span) {
	if first, added := l.members.add(key, token); !added {
		var firstAt span
		if first.Table() == metadata.TableField {
			firstAt = l.fields[first.Row()-1].at
		} else {
			firstAt = l.methods[first.Row()-1].at
		}
		l.errorf(at, "%s is defined twice with the same signature", key.name).help = "the first is at " + l.place(firstAt)
	}
}

func flagIf[F ~uint16 | ~uint32](present bool, flag F) uint32 {
	if present {
		return uint32(flag)
	}
	return 0
}

func (l *linker) defineField(c *class, f *field) {
	flags := f.flags.bits | flagIf(f.constant != nil, metadata.FieldHasDefault) |
		flagIf(f.marshal != nil, metadata.FieldHasMarshal) | flagIf(f.dataLabel != nil, metadata.FieldHasRVA)
	f.token = l.Add(metadata.TableField, flags, l.String(publicName(f.name)), l.value(f.sig))
	l.defineMember(memberKey{c.token, l.value(f.sig), f.name}, f.token, f.at)
}

func (l *linker) defineMethod(c *class, m *method) {
	flags := m.flags.bits | flagIf(len(m.security) > 0 || !m.flags.exact && suppressesSecurity(m.attributes), metadata.MethodHasSecurity)
	m.token = l.Add(metadata.TableMethodDef, 0, m.impl.bits, flags, l.String(publicName(m.name)), l.value(m.sig),
		l.RowCount(metadata.TableParam)+1)
	l.defineMember(memberKey{c.token, l.value(m.sig), m.name}, m.token, m.at)
	for i := range m.params {
		item := &m.params[i]
		if item.extras != nil {
			item.flags |= flagIf(item.constant != nil, metadata.ParamHasDefault) | flagIf(item.marshal != nil, metadata.ParamHasMarshal)
		}
		if item.name != "" || item.flags != 0 || item.extras != nil {
			item.token = l.Add(metadata.TableParam, item.flags, uint32(i), l.String(item.name))
		}
	}
}
