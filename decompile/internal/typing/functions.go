package typing

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// function types what makes or calls a delegate or a function pointer.
func (t *typer) function(n *tree.Node) *tree.Node {
	switch m := n.Method; n.Op {
	case tree.Lambda:
		if (&typer{Function: n.Func}).statement(n.Args[0]); n.Type == nil {
			return n
		}
		return cast(n, n.Type)
	case tree.Indirect:
		last := len(n.Args) - 1
		for i, param := range n.Of.Sig.Params {
			if param.Kind == types.ByRef {
				n.Args[i] = t.reference(n.Args[i], param, symbols.Ref)
			} else {
				n.Args[i] = t.as(n.Args[i], param)
			}
		}
		n.Args[last] = t.exactly(n.Args[last], n.Of)
	case tree.FuncPtr:
		if !m.IsStatic() && n.Func == nil {
			tree.Fail("C# cannot take the address of the instance method %s", m.Name)
		}
		if m.HasAttribute("System.Runtime.InteropServices", "UnmanagedCallersOnlyAttribute") {
			sig := *n.Type.Sig
			sig.CallConv = metadata.CallUnmanaged
			if blob, _ := m.Module.Attribute(m.Token, "System.Runtime.InteropServices", "UnmanagedCallersOnlyAttribute"); bytes.Contains(blob, []byte("CallConvCdecl")) {
				sig.CallConv = metadata.CallC
			} else if bytes.Contains(blob, []byte("CallConvStdcall")) {
				sig.CallConv = metadata.CallStd
			}
			n.Type = m.Module.Loader.FnPtrTo(&sig)
		}
		return cast(n, n.Type)
	default:
		if accessor, _ := symbols.AccessorOf(m); accessor != symbols.NoAccessor {
			tree.Fail("C# cannot make a delegate of the accessor %s", m.Name)
		}
		switch {
		case len(n.Args) == 0:
			if !m.IsStatic() && n.Func == nil {
				tree.Fail("a delegate has no target")
			}
		case m.IsStatic():
			n.Args[0], n.Flags = t.exactly(n.Args[0], tree.Must(m.Signature()).Params[0]), tree.Extension
		case n.Args[0].Op == tree.Box && m.Owner.IsValueType():
			n.Args[0] = t.exactly(n.Args[0].Args[0], m.Owner)
		default:
			n.Args[0] = t.receiver(n)
		}
	}
	return n
}

func (t *typer) handle(n *tree.Node) *tree.Node {
	switch {
	case n.Method != nil:
		return tree.Spell(n.Type, "%.MethodHandle", nil, t.reflected(n, t.object()))
	case n.Field != nil:
		return tree.Spell(n.Type, "%.FieldHandle", nil, t.reflected(n, t.object()))
	}
	n.Op = tree.TypeOf
	return tree.Spell(n.Type, "%.TypeHandle", nil, n)
}

// reflected finds by reflection the member whose handle the code takes, as expression trees do.
func (t *typer) reflected(handle *tree.Node, result *types.Type) *tree.Node {
	const anyMember = "(System.Reflection.BindingFlags)62"
	typeOf := func(of *types.Type) *tree.Node {
		if of.Kind == types.ByRef {
			return tree.Spell(result, "typeof(#).MakeByRefType()", of.Elem)
		}
		return &tree.Node{Op: tree.TypeOf, Type: result, Of: of, Int: 1}
	}
	list := func(all []*types.Type) *tree.Node {
		array := tree.Make(tree.ArrayInit, t.Core(types.SystemType).VectorOf())
		for _, of := range all {
			array.Args = append(array.Args, typeOf(of))
		}
		return array
	}
	name := func(text string) *tree.Node {
		return &tree.Node{Op: tree.Literal, Text: `"` + strings.TrimPrefix(symbols.Identifier(text), "@") + `"`}
	}
	if f := handle.Field; f != nil {
		if f.HasRVA() {
			tree.Fail("the field %s is data in the image", f.Name)
		}
		return tree.Spell(result, "typeof(#).GetField(%, "+anyMember+")", f.Owner, name(f.Name))
	}
	m := handle.Method
	params := list(tree.Must(m.Signature()).Params)
	switch {
	case m.IsConstructor():
		return tree.Spell(result, "typeof(#).GetConstructor("+anyMember+", null, %, null)", m.Owner, params)
	case m.IsGeneric() && m.IsStatic() && m.ParamCount() <= 16 && !slices.ContainsFunc(paramsOf(m), func(p *types.Type) bool { return p.Kind == types.ByRef }):
		family, args := "Func`", append(slices.Clip(paramsOf(m)), tree.Must(m.Signature()).Return)
		if args[len(args)-1].Kind == types.Void {
			family, args = "Action`", args[:len(args)-1]
		}
		delegate := tree.Must(tree.Must(m.Module.Loader.CoreModule().FindType("System", family+strconv.Itoa(len(args)))).Instantiate(args...))
		return tree.Spell(result, "%.Method", nil, &tree.Node{Op: tree.Delegate, Type: delegate, Method: m})
	case m.IsGeneric():
		if len(m.Owner.MethodsNamed(m.Name)) > 1 {
			tree.Fail("C# cannot name the handle of the overloaded generic method %s", m.Name)
		}
		return tree.Spell(result, "typeof(#).GetMethod(%, "+anyMember+").MakeGenericMethod(%)", m.Owner, name(m.Name), list(m.Args))
	}
	return tree.Spell(result, "typeof(#).GetMethod(%, "+anyMember+", null, %, null)", m.Owner, name(m.Name), params)
}
