package explorer

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// resolve follows a reference to the module and the row that define it.
func (it item) resolve() (*metadata.File, metadata.Token, error) {
	t := it.token
	if t.Table() == metadata.TableMethodSpec {
		t = it.file.MethodSpec(t.Row()).Method
	}
	if t == wholeModule || slices.Contains(itemTables(), t.Table()) {
		return it.file, t, nil
	}
	u, err := it.universe()
	if err != nil {
		return nil, 0, err
	}
	// Generic arguments make no difference to the definition.
	const mostParameters = 64
	objects := slices.Repeat([]*types.Type{u.Main.Loader.Core(types.Object)}, mostParameters)
	member, err := u.Main.Member(t, types.Context{TypeArgs: objects, MethodArgs: objects})
	if err != nil {
		return nil, 0, err
	}
	var module *types.Module
	switch m := member.(type) {
	case *types.Type:
		module, t = m.Module, m.Token
	case *types.Method:
		module, t = m.Module, m.Token
	case *types.Field:
		module, t = m.Module, m.Token
	}
	if t == 0 {
		return nil, 0, fmt.Errorf("%v has no definition: the runtime provides it", member)
	}
	return module.File(), t, nil
}

// definition returns what a link leads to, and opens its assembly if need be.
func (s *shelf) definition(it item) (node, error) {
	file, t, err := it.resolve()
	if err != nil {
		return node{}, err
	}
	d := it.document
	if file != it.file {
		if d, err = s.addCopy(file.Path, file); err != nil {
			return node{}, err
		}
	}
	return item{d, t}.node(), nil
}

// users lists what refers to an item.
type users struct {
	Total int    `json:"total"`
	Nodes []node `json:"nodes"` // the first few
}

func (s *shelf) uses(target item) (*users, error) {
	const shown = 1000
	result := &users{Nodes: []node{}}
	for _, d := range s.all() {
		found := newUseFinder(d, target).find()
		result.Total += len(found)
		for _, t := range found[:min(len(found), shown-len(result.Nodes))] {
			result.Nodes = append(result.Nodes, item{d, t}.node())
		}
	}
	return result, nil
}

// A useFinder looks in one document for the uses of an item from any.
type useFinder struct {
	*document
	home     *metadata.File
	targets  []metadata.Token // in home; a property or event is used through its accessors
	names    []string
	isType   bool
	mentions func(metadata.Token) bool
}

func newUseFinder(d *document, target item) *useFinder {
	u := &useFinder{document: d, home: target.file, isType: target.token.Table() == metadata.TableTypeDef}
	add := func(it item) { u.targets, u.names = append(u.targets, it.token), append(u.names, it.name()) }
	add(target)
	if table := target.token.Table(); table == metadata.TableProperty || table == metadata.TableEvent {
		for row := range target.file.Accessors(target.token).All() {
			add(item{target.document, metadata.TableMethodDef.Token(target.file.MethodSemantics(row).Method)})
		}
	}
	u.mentions = memoize(u.test)
	return u
}

func (u *useFinder) find() []metadata.Token {
	var found []metadata.Token
	note := func(user metadata.Token, uses bool) {
		if uses && slices.Contains(itemTables(), user.Table()) {
			found = append(found, user)
		}
	}
	f := u.file
	for method, operand := range u.operands() {
		note(method, u.mentions(operand))
	}
	for row := range f.Rows(metadata.TableCustomAttribute).All() {
		attribute := f.CustomAttribute(row)
		note(attribute.Parent, u.mentions(attribute.Constructor))
	}
	for row := range f.Rows(metadata.TableMethodImpl).All() {
		impl := f.MethodImpl(row)
		note(impl.Body, u.mentions(impl.Declaration))
	}
	if u.isType {
		u.findInDeclarations(note)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (u *useFinder) findInDeclarations(note func(user metadata.Token, uses bool)) {
	f := u.file
	for row := range f.Rows(metadata.TableTypeDef).All() {
		note(metadata.TableTypeDef.Token(row), u.mentions(f.TypeDef(row).Extends))
	}
	for row := range f.Rows(metadata.TableInterfaceImpl).All() {
		impl := f.InterfaceImpl(row)
		note(metadata.TableTypeDef.Token(impl.Class), u.mentions(impl.Interface))
	}
	for row := range f.Rows(metadata.TableField).All() {
		sig, err := metadata.ParseFieldSig(f.Field(row).Signature)
		note(metadata.TableField.Token(row), err == nil && u.inTypes(sig))
	}
	for row := range f.Rows(metadata.TableMethodDef).All() {
		sig, err := metadata.ParseMethodSig(f.MethodDef(row).Signature)
		note(metadata.TableMethodDef.Token(row), err == nil && (u.inTypes(sig.Return) || u.inTypes(sig.Params...)))
	}
}

// test reports whether a token names a target or, if that is a type, involves it.
func (u *useFinder) test(t metadata.Token) bool {
	f := u.file
	switch t.Table() {
	case metadata.TableTypeDef, metadata.TableTypeRef:
		_, name := f.TypeName(t)
		return u.isType && u.is(t, name)
	case metadata.TableTypeSpec:
		sig, err := metadata.ParseTypeSig(f.TypeSpec(t.Row()).Signature)
		return err == nil && u.inTypes(sig)
	case metadata.TableMethodSpec:
		spec := f.MethodSpec(t.Row())
		arguments, _ := metadata.ParseInstantiation(spec.Instantiation)
		return u.mentions(spec.Method) || u.inTypes(arguments...)
	case metadata.TableMethodDef, metadata.TableField, metadata.TableMemberRef:
		if u.isType {
			return u.mentions(f.Member(t).Parent)
		}
		return u.is(t, f.Member(t).Name)
	default:
		return false
	}
}

func (u *useFinder) inTypes(sigs ...metadata.TypeSig) bool {
	return slices.ContainsFunc(sigs, func(sig metadata.TypeSig) bool {
		// A TypeSpec here could name itself.
		named := sig.Token.Table() != metadata.TableTypeSpec && u.mentions(sig.Token)
		return named || sig.Elem != nil && u.inTypes(*sig.Elem) || u.inTypes(sig.Args...)
	})
}

// is compares names first, so that few references are resolved.
func (u *useFinder) is(t metadata.Token, name string) bool {
	if !slices.Contains(u.names, name) {
		return false
	}
	file, t, err := item{u.document, t}.resolve()
	return err == nil && slices.Contains(u.targets, t) && file.Module(1).MVID == u.home.Module(1).MVID
}
