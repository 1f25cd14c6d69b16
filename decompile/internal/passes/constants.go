package passes

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// constantObject recognises the literals that the compiler builds with a constructor.
func constantObject(n *tree.Node) *tree.Node {
	switch {
	case symbols.Is(n.Type, "Decimal"):
		return decimalLiteral(n)
	case strings.HasPrefix(n.Type.Name, "<>z__ReadOnly") && len(n.Args) == 1:
		list := tree.Must(n.Type.Loader().Core(types.IReadOnlyListT).Instantiate(n.Type.Args...))
		if strings.Contains(n.Type.Name, "SingleElement") {
			return tree.Make(tree.Collection, list, n.Args...)
		} else if n.Args[0].Op == tree.ArrayInit {
			return tree.Make(tree.Collection, list, n.Args[0].Args...)
		}
	case symbols.IsSpan(n.Type) && len(n.Args) == 2 && n.Args[1].Op == tree.Const:
		address := n.Args[0]
		if address.Op != tree.Addr || address.Args[0].Op != tree.Field || !address.Args[0].Field.HasRVA() {
			break
		}
		field, count := address.Args[0].Field, n.Args[1].Int
		if data := tree.Must(field.Data()); n.Type.Args[0].Kind == types.U1 && int64(len(data)) == count+1 && data[count] == 0 && utf8.Valid(data) {
			return &tree.Node{Op: tree.String, Flags: tree.UTF8, Type: n.Type, Text: string(data[:count])}
		}
		return tree.Make(tree.Collection, n.Type, fieldElements(field, n.Type.Args[0], count)...)
	}
	return n
}

func decimalLiteral(n *tree.Node) *tree.Node {
	if len(n.Args) == 0 || slices.ContainsFunc(n.Args, func(arg *tree.Node) bool { return arg.Op != tree.Const || arg.Kind().IsFloat() }) {
		return n
	}
	var text string
	switch args, first := n.Args, tree.Must(n.Method.Signature()).Params[0]; {
	case len(args) == 5:
		text = symbols.Decimal(uint32(args[0].Int), uint32(args[1].Int), uint32(args[2].Int), args[3].Int != 0, uint8(args[4].Int))
	case len(args) == 1 && (args[0].Int >= 0 || !first.Kind.IsUnsigned()):
		text = strconv.FormatInt(args[0].Int, 10) + "m"
	default:
		return n
	}
	return &tree.Node{Op: tree.Literal, Type: n.Type, Text: text}
}

// fieldElements decodes that many constants from the data of a field, or with -1 all.
func fieldElements(field *types.Field, element *types.Type, count int64) []*tree.Node {
	data := tree.Must(field.Data())
	kind := element.Underlying().Kind
	if !kind.IsPrimitive() {
		tree.Fail("constant data of type %s", element)
	}
	size := int64(tree.Must(element.Layout()).Size)
	if count < 0 {
		count = int64(len(data)) / size
	}
	if count > int64(len(data))/size {
		tree.Fail("the data of %s is too short", field.Name)
	}
	nodes, values := make([]tree.Node, count), make([]*tree.Node, count)
	for i := range count {
		nodes[i] = tree.Node{Op: tree.Const, Type: element, Int: symbols.ConstantBits(kind, data[i*size:][:size])}
		values[i] = &nodes[i]
	}
	return values
}

// helperCall recognises the helpers through which the compiler makes spans and indexes inline arrays.
func helperCall(n *tree.Node) *tree.Node {
	m := n.Method
	if n.CallsOn("RuntimeHelpers", "CreateSpan") && n.Args[0].Op == tree.Handle && n.Args[0].Field != nil {
		return tree.Make(tree.Collection, n.Type, fieldElements(n.Args[0].Field, m.Args[0], -1)...)
	}
	if m.Owner.Name != symbols.Implementation || !strings.HasPrefix(m.Name, "InlineArray") || len(m.Args) != 2 {
		return n
	}
	buffer := tree.At(n.Args[0], m.Args[0])
	switch {
	case strings.HasPrefix(m.Name, "InlineArrayAs"):
		return tree.Make(tree.Cast, n.Type, n.Args[0])
	case len(n.Args) == 1:
		return tree.AddrOf(tree.Make(tree.Element, m.Args[1], tree.AddrOf(buffer), tree.Int(m.Module.Loader.Primitive(types.I4), 0)))
	}
	return tree.AddrOf(tree.Make(tree.Element, m.Args[1], tree.AddrOf(buffer), n.Args[1]))
}
