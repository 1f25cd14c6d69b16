package disasm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/metadata"
)

// A Difference is a declaration that two modules do not share.
type Difference struct {
	// Name says which, as in "method int32 Calc::Add(int32, int32)".
	Name string
	// Old and New are its text in each module, or "" where it is absent. The
	// text has no tokens or offsets, and no short forms of instructions.
	Old, New string
}

// Diff lists what differs in meaning between two modules. It ignores tokens,
// the order of types and methods, the choice between short and long
// instructions, file layout, signatures, precompiled code and debug information.
//
// What is damaged cannot be compared: the problems of each module are returned too.
func Diff(before, after *metadata.File) (differences []Difference, problemsBefore, problemsAfter []Problem) {
	d := differ{before: newComparer(before), after: newComparer(after)}
	d.compare(d.before.manifestItems(), d.after.manifestItems())
	return d.found, d.before.damage(), d.after.damage()
}

// An item is a declaration that is matched by name.
type item struct {
	name    string
	text    func() string
	typeDef uint32 // if it has members to compare
}

type differ struct {
	before, after *printer
	found         []Difference
}

func newComparer(f *metadata.File) *printer {
	m := newModule(f, Options{})
	m.canonical = true
	m.index()
	return &printer{module: m}
}

func (p *printer) damage() []Problem {
	if p.full() {
		return []Problem{{Damage: true, Message: errTooLong.Error()}}
	}
	return slices.DeleteFunc(p.problems, func(problem Problem) bool { return !problem.Damage })
}

func (d *differ) compare(before, after []item) {
	numberDuplicates(before)
	numberDuplicates(after)
	unmatched := make(map[string]item, len(after))
	for _, it := range after {
		unmatched[it.name] = it
	}
	for _, a := range before {
		if d.before.full() || d.after.full() {
			return
		}
		b, ok := unmatched[a.name]
		if !ok {
			d.found = append(d.found, Difference{Name: a.name, Old: a.text()})
			continue
		}
		delete(unmatched, a.name)
		if textA, textB := a.text(), b.text(); textA != textB {
			d.found = append(d.found, Difference{a.name, textA, textB})
		}
		if a.typeDef != 0 {
			d.compare(d.before.memberItems(a.typeDef), d.after.memberItems(b.typeDef))
			d.compareOrder(a, b)
		}
	}
	for _, b := range after {
		if _, added := unmatched[b.name]; added {
			d.found = append(d.found, Difference{Name: b.name, New: b.text()})
		}
	}
}

func numberDuplicates(items []item) {
	seen := make(map[string]int, len(items))
	for i, it := range items {
		if seen[it.name]++; seen[it.name] > 1 {
			items[i].name += " #" + strconv.Itoa(seen[it.name])
		}
	}
}

// compareOrder reports a change in the order of members whose order is a layout.
func (d *differ) compareOrder(a, b item) {
	before, after := d.before.laidOutMembers(a.typeDef), d.after.laidOutMembers(b.typeDef)
	common := func(names, others []string) string {
		others = slices.Sorted(slices.Values(others))
		var text strings.Builder
		for _, name := range names {
			if _, found := slices.BinarySearch(others, name); found {
				text.WriteString(name + "\n")
			}
		}
		return text.String()
	}
	if textA, textB := common(before, after), common(after, before); textA != textB {
		d.found = append(d.found, Difference{"order of members in " + a.name, textA, textB})
	}
}

// laidOutMembers names the instance fields of a sequential type, or the methods of a COM interface.
func (p *printer) laidOutMembers(typeDef uint32) []string {
	const comInterface = metadata.TypeInterface | metadata.TypeImport
	var names []string
	switch flags := p.f.TypeDef(typeDef).Flags; {
	case flags&comInterface == comInterface:
		for row := range p.f.Methods(typeDef).All() {
			names = append(names, p.capture(func() { p.reference(metadata.TableMethodDef.Token(row)) }))
		}
	case flags&metadata.TypeLayoutMask == metadata.TypeSequentialLayout:
		for row := range p.f.Fields(typeDef).All() {
			if field := p.f.Field(row); field.Flags&metadata.FieldStatic == 0 {
				names = append(names, p.capture(func() { p.name(field.Name) }))
			}
		}
	}
	return names
}

func (p *printer) item(name, text func()) item {
	counted := func(write func()) string {
		s := p.capture(write)
		p.spent += len(s)
		return s
	}
	return item{name: counted(name), text: func() string { return counted(text) }}
}

func (p *printer) manifestItems() []item {
	var items []item
	for _, t := range manifestTables() {
		for row := range p.f.Rows(t.table).All() {
			token := t.table.Token(row)
			items = append(items, p.item(func() { p.manifestName(token) }, func() {
				p.indent = 0
				p.declare(token)
				t.print(p, row)
			}))
		}
	}
	items = append(items, p.item(func() { p.text("image") }, func() {
		p.current = 0
		p.checkStructure()
		p.imageDirectives()
		p.win32Resources()
		p.vtableFixups()
		p.strayAttributes()
	}))
	for row := range p.f.Rows(metadata.TableTypeDef).All() {
		it := p.declarationItem("class ", metadata.TableTypeDef.Token(row))
		it.typeDef = row
		items = append(items, it)
	}
	return items
}

func (p *printer) manifestName(t metadata.Token) {
	switch row := t.Row(); t.Table() {
	case metadata.TableModuleRef:
		p.text("module extern ")
		p.name(p.f.ModuleRef(row).Name)
	case metadata.TableAssemblyRef:
		p.text("assembly extern ")
		p.assemblyName(row)
	case metadata.TableFile:
		p.text("file ")
		p.name(p.f.File(row).Name)
	case metadata.TableExportedType:
		p.text("class extern ")
		p.exportedName(row, 0)
	case metadata.TableManifestResource:
		p.text("resource ")
		p.name(p.f.ManifestResource(row).Name)
	default:
		p.text(strings.ToLower(t.Table().String()))
	}
}

func (p *printer) memberItems(typeDef uint32) []item {
	var items []item
	add := func(kind string, table metadata.Table, rows metadata.RowList) {
		for row := range rows.All() {
			items = append(items, p.declarationItem(kind, table.Token(row)))
		}
	}
	add("field ", metadata.TableField, p.f.Fields(typeDef))
	add("method ", metadata.TableMethodDef, p.f.Methods(typeDef))
	add("event ", metadata.TableEvent, p.f.Events(typeDef))
	add("property ", metadata.TableProperty, p.f.Properties(typeDef))
	return items
}

func (p *printer) declarationItem(kind string, t metadata.Token) item {
	qualified := func() {
		p.reference(p.f.Parent(t))
		p.text("::")
		p.name(p.f.Name(t))
	}
	name := func() {
		p.text(kind)
		switch t.Table() {
		case metadata.TableEvent:
			qualified()
		case metadata.TableProperty:
			qualified()
			r := metadata.NewSigReader(p.f.Property(t.Row()).Signature)
			if _, _, count := r.MethodHeader(); count > 0 { // indexers share a name
				r.SkipType()
				p.parameterTypes(&r, count)
			}
		default:
			p.reference(t)
		}
	}
	return p.item(name, func() { p.declaration(t) })
}
