package csharp

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// A group is a property or an event.
type group struct {
	token     metadata.Token
	name      string
	accessors [2]*types.Method // get and set, or add and remove
	field     *types.Field     // that the compiler made for it
	done      bool
}

func (g *group) main() *types.Method {
	a, b := g.accessors[0], g.accessors[1]
	if a == nil || b != nil && b.Flags&metadata.MethodAccessMask > a.Flags&metadata.MethodAccessMask {
		return b
	}
	return a
}

// findGroups goes by the names of the accessors, as calls do, so that both agree even if the tables do not.
func (c *class) findGroups() {
	f, row := c.File(), c.t.Token.Row()
	declared := map[uint32]metadata.Token{}
	for _, owners := range [...]struct {
		table metadata.Table
		rows  metadata.RowList
	}{{metadata.TableProperty, f.Properties(row)}, {metadata.TableEvent, f.Events(row)}} {
		for i := range owners.rows.All() {
			for semantics := range f.Accessors(owners.table.Token(i)).All() {
				declared[f.MethodSemantics(semantics).Method] = owners.table.Token(i)
			}
		}
	}
	for _, m := range c.t.Methods() {
		kind, name := symbols.AccessorOf(m)
		if kind == symbols.NoAccessor {
			continue
		}
		token, side := declared[m.Token.Row()], (kind-symbols.Getter)%2
		name = m.Name[:strings.LastIndexByte(m.Name, '.')+1] + name
		i := slices.IndexFunc(c.groups, func(g *group) bool { return g.token == token && g.name == name && g.accessors[side] == nil })
		if i < 0 {
			g := &group{token: token, name: name}
			if kind < symbols.Adder {
				g.field = c.t.FindField("<" + name + ">k__BackingField")
			} else if symbols.IsGenerated(m) {
				g.field = c.t.FindField(name)
			}
			i, c.groups = len(c.groups), append(c.groups, g)
		}
		c.groups[i].accessors[side], c.done[m] = m, true
	}
}

// isPositional reports whether a record's parameter declares the property.
func (c *class) isPositional(g *group) bool {
	init, get, set := c.initializers[g.field], g.accessors[0], g.accessors[1]
	isMutable := c.t.IsValueType() && !c.t.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute")
	return c.isRecord && c.primary != nil && init.value != nil && init.value.Op == tree.Local && init.value.Var.Name == g.name &&
		get != nil && set != nil && symbols.IsGenerated(get) && symbols.IsGenerated(set) && c.isInit(set) != isMutable &&
		c.modifiers(set) == "public " && c.File().CustomAttributes(g.token).Len() == 0
}

func (c *class) accessorGroup(g *group) {
	m := g.main()
	if g.done || c.isRecord && g.name == "EqualityContract" && symbols.IsGenerated(m) || c.isPositional(g) {
		return
	}
	g.done = true
	c.member(g.token, g.name, func(modifiers func(string)) {
		kind, _ := symbols.AccessorOf(m)
		params := declaredParams(m)
		c.gap()
		if g.token != 0 {
			c.attributes(g.token, "")
		}
		if g.field != nil {
			c.fieldLayout(g.field, "field: ")
			if g.field.IsThreadStatic() {
				c.line("[field: ", c.known("System", "ThreadStatic"), "]")
			}
		}
		if _, name := symbols.AccessorOf(m); kind < symbols.Adder && len(params) > int(kind-symbols.Getter) && name != "Item" && c.explicit[m] == nil && !symbols.IsOverride(m) {
			c.line("[", c.known(symbols.CompilerServices, "IndexerName"), "(", quote(name), ")]")
		}
		words := c.modifiers(m)
		if c.isRequired(g.token, g.name) {
			words += "required "
		}
		isReadOnly := g.field == nil && !slices.ContainsFunc(g.accessors[:], func(a *types.Method) bool { return a != nil && !isReadOnlyMember(a) })
		if isReadOnly {
			words += "readonly "
		}
		if modifiers(words); kind >= symbols.Adder {
			c.write("event ")
		}
		if kind == symbols.Getter {
			c.returnType(m)
		} else {
			c.typeName(params[len(params)-1].Type)
			params = params[:len(params)-1]
		}
		c.write(" ")
		if named := c.interfacePrefix(m); len(params) > 0 {
			c.parameters(m, params, "this[", "]")
		} else {
			c.write(accessedName(named))
		}
		if kind >= symbols.Adder && (g.field != nil || m.IsAbstract()) {
			c.initialValue(g.field)
			c.write(";")
			return
		}
		c.accessors(g, params, isReadOnly)
		if _, ok := c.initializers[g.field]; ok {
			c.initialValue(g.field)
			c.write(";")
		}
	})
}

func (c *class) accessors(g *group, params []*tree.Var, isReadOnly bool) {
	defer func() { c.property = "" }()
	c.property = g.name
	isAutomatic := func(m *types.Method) bool {
		return m == nil || !symbols.HasBody(m) || g.field != nil && symbols.IsGenerated(m)
	}
	oneLine := isAutomatic(g.accessors[0]) && isAutomatic(g.accessors[1])
	if get := g.accessors[0]; g.accessors[1] == nil && !oneLine && g.field == nil && get.ImplFlags == 0 && c.File().CustomAttributes(get.Token).Len() == 0 {
		if b := c.bodyOf(get); b.err == nil && soleExpression(b.Body) != nil {
			c.methodBody(get, true)
			return
		}
	}
	if oneLine {
		if c.write(" {"); g.accessors[0] == nil && g.field != nil {
			c.write(" get;") // a trimmer took it away, and C# insists
		}
	} else {
		c.open()
	}
	for _, m := range g.accessors {
		if m == nil {
			continue
		}
		if oneLine {
			c.write(" ")
		} else {
			c.methodAttributes(m)
			c.line()
		}
		if access := accessibility(uint16(m.Flags)); access != accessibility(uint16(g.main().Flags)) {
			c.write(access)
		}
		if !isReadOnly && !isAutomatic(m) && isReadOnlyMember(m) {
			c.write("readonly ")
		}
		if kind, _ := symbols.AccessorOf(m); c.isInit(m) {
			c.write("init")
		} else {
			c.write([...]string{symbols.Getter: "get", symbols.Setter: "set", symbols.Adder: "add", symbols.Remover: "remove"}[kind])
		}
		if isAutomatic(m) {
			c.write(";")
			continue
		}
		if b := c.bodyOf(m); b.err == nil {
			for i, v := range b.Params {
				if v.Name = "value"; i < len(params) {
					v.Name = params[i].Name
				}
			}
		}
		c.methodBody(m, true)
	}
	if oneLine {
		c.write(" }")
	} else {
		c.close()
	}
}
