package explorer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

// A node is an item, or a namespace, as the tree and every list show it.
type node struct {
	Assembly string `json:"assembly"`
	Token    token  `json:"token"` // for a namespace, the module's
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Detail   string `json:"detail,omitempty"` // what follows the name: parameters, a type or a version
	Owner    string `json:"owner,omitempty"`  // the namespace or type that it is in
	Leaf     bool   `json:"leaf,omitempty"`
}

// globalType is <Module>, which holds the global members (ECMA-335 II.10.8).
const globalType metadata.Token = 0x02000001

func (it item) node() node {
	n := node{Assembly: it.document.name, Token: token(it.token), Name: diag.Printable(it.name()), Leaf: true}
	f, row := it.file, it.token.Row()
	switch it.token.Table() {
	case metadata.TableTypeDef:
		n.Kind, n.Leaf = it.typeKind(), f.Fields(row).Len()+f.Methods(row).Len()+f.NestedTypes(row).Len() == 0
	case metadata.TableMethodDef:
		n.Kind, n.Detail = "method", it.parameters()
	case metadata.TableField:
		n.Kind = "field"
		if t, err := metadata.ParseFieldSig(f.Field(row).Signature); err == nil {
			n.Detail = " : " + it.shortType(0, &t)
		}
	case metadata.TableProperty:
		n.Kind = "property"
	case metadata.TableEvent:
		n.Kind = "event"
	default:
		n.Kind, n.Detail, n.Leaf = "assembly", " "+f.Assembly(1).Version.String(), false
	}
	n.Owner = diag.Printable(it.ownerName())
	return n
}

func (it item) name() string {
	if it.token == wholeModule {
		return it.document.name
	}
	return it.file.Name(it.token)
}

// owner returns the type that declares the item, if there is one.
func (it item) owner() (item, bool) {
	owner := it.file.Parent(it.token)
	return item{it.document, owner}, !owner.IsNil()
}

// owners returns the types around the item, outermost first, and their namespace.
func (it item) owners() (namespace string, types []item) {
	for owner, ok := it.owner(); ok && len(types) < metadata.MaxNesting; owner, ok = it.owner() {
		it, types = owner, append(types, owner)
	}
	if it.token.Table() == metadata.TableTypeDef {
		namespace = it.file.TypeDef(it.token.Row()).Namespace
	}
	slices.Reverse(types)
	return namespace, types
}

func (it item) ownerName() string {
	name, types := it.owners()
	for _, t := range types {
		name += "." + t.name()
	}
	return strings.TrimPrefix(name, ".")
}

// ancestors returns the nodes above the item in the tree, from the root down.
func (it item) ancestors() []node {
	if it.token == wholeModule {
		return []node{}
	}
	path := []node{item{it.document, wholeModule}.node()}
	namespace, types := it.owners()
	if namespace != "" {
		path = append(path, it.namespaceNode(namespace))
	}
	for _, t := range types {
		path = append(path, t.node())
	}
	return path
}

func (d *document) namespaceNode(name string) node {
	return node{Assembly: d.name, Token: token(wholeModule), Kind: "namespace", Name: diag.Printable(name)}
}

func (it item) typeKind() string {
	t := it.file.TypeDef(it.token.Row())
	switch namespace, base := it.file.TypeName(t.Extends); {
	case t.Flags&metadata.TypeInterface != 0:
		return "interface"
	case namespace != "System":
	case base == "Enum":
		return "enum"
	case base == "ValueType" && (t.Namespace != "System" || t.Name != "Enum"):
		return "struct"
	case base == "MulticastDelegate":
		return "delegate"
	}
	return "class"
}

func (it item) parameters() string {
	sig, err := metadata.ParseMethodSig(it.file.MethodDef(it.token.Row()).Signature)
	if err != nil {
		return "(?)"
	}
	names := make([]string, len(sig.Params))
	for i := range names {
		names[i] = it.shortType(it.token.Row(), &sig.Params[i])
	}
	return "(" + strings.Join(names, ", ") + ") : " + it.shortType(it.token.Row(), &sig.Return)
}

// qualifiers matches what a reader can do without in a type's name.
var qualifiers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\b(class|valuetype) (\\[[^]]*\\])?|\\b(\\w+\\.)+|`\\d+|!")
})

func (d *document) shortType(method uint32, t *metadata.TypeSig) string {
	return qualifiers().ReplaceAllString(d.names.Type(method, t.Unmodified().Append(nil)), "")
}

// children lists a type's members or, of the module, the contents of a namespace.
func (it item) children(namespace string) []node {
	if it.token == wholeModule {
		return it.namespaceChildren(namespace)
	}
	nodes := []node{}
	if it.token.Table() != metadata.TableTypeDef {
		return nodes
	}
	add := func(table metadata.Table, rows metadata.RowList) {
		first := len(nodes)
		for row := range rows.All() {
			nodes = append(nodes, item{it.document, table.Token(row)}.node())
		}
		if table != metadata.TableField { // Their order is their layout.
			sortByName(nodes[first:])
		}
	}
	f, row := it.file, it.token.Row()
	add(metadata.TableTypeDef, f.NestedTypes(row))
	add(metadata.TableField, f.Fields(row))
	add(metadata.TableProperty, f.Properties(row))
	add(metadata.TableEvent, f.Events(row))
	add(metadata.TableMethodDef, f.Methods(row))
	return nodes
}

// namespaceChildren lists a namespace's types. The empty one also holds every other namespace.
func (d *document) namespaceChildren(namespace string) []node {
	namespaces, types, seen := []node{}, []node{}, map[string]bool{}
	for row := range d.file.NestedTypes(0).All() {
		switch in := diag.Printable(d.file.TypeDef(row).Namespace); {
		case in == namespace:
			if n := (item{d, metadata.TableTypeDef.Token(row)}).node(); !n.Leaf || n.Token != token(globalType) {
				types = append(types, n)
			}
		case namespace == "" && !seen[in]:
			seen[in], namespaces = true, append(namespaces, d.namespaceNode(in))
		}
	}
	sortByName(namespaces)
	sortByName(types)
	return append(namespaces, types...)
}

func sortByName(nodes []node) {
	slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
}
