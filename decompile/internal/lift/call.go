package lift

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func (l *lifter) method() *types.Method {
	m := tree.Must(l.code.Module.Method(l.in.Token(), l.context))
	if m.IsVarArg() {
		tree.Fail("%s takes a variable argument list", m.Name)
	}
	return m
}

func (l *lifter) constraint() *types.Type {
	if l.in.Prefixes&flow.Constrained == 0 {
		return nil
	}
	return l.typeAt(l.in.Constraint)
}

func (l *lifter) result(n *tree.Node) {
	if n.Type.Kind == types.Void {
		l.emit(n)
	} else {
		l.push(n)
	}
}

func (l *lifter) call(m *types.Method) {
	sig := tree.Must(m.Signature())
	count := len(sig.Params)
	if !m.IsStatic() {
		count++
	}
	n := &tree.Node{Op: tree.Call, Type: sig.Return, Method: m, Of: l.constraint(), Args: l.popN(count)}
	if l.in.Op == opcode.Callvirt {
		n.Flags = tree.Virtual
	}
	if n.Of != nil && !m.IsStatic() && n.Of.IsReference() {
		n.Args[0], n.Of = l.place(n.Args[0], n.Of), nil
	}
	accessor, _ := symbols.AccessorOf(m)
	switch {
	case m.ArrayOp == types.ArrayGet:
		l.push(tree.Make(tree.Element, m.Owner.Elem, n.Args...))
	case m.ArrayOp == types.ArrayAddress:
		l.pushAddress(tree.Make(tree.Element, m.Owner.Elem, n.Args...))
	case m.ArrayOp == types.ArraySet:
		l.store(tree.Make(tree.Element, m.Owner.Elem, n.Args[:count-1]...), n.Last())
	case m.IsConstructor() && m.Owner.IsValueType() && (!n.Args[0].Reads(l.This) || !l.code.IsConstructor()):
		l.store(l.place(n.Args[0], m.Owner), l.construct(m, n.Args[1:]))
	case accessor == symbols.Getter && sig.Return.Kind != types.Void:
		n.Op = tree.Property
		l.push(n)
	case accessor == symbols.Setter && sig.Return.Kind == types.Void:
		value := n.Last()
		n.Op, n.Type, n.Args = tree.Property, sig.Params[len(sig.Params)-1], n.Args[:count-1]
		l.emit(tree.Make(tree.Assign, n.Type, n, value))
	case n.CallsOn("Type", "GetTypeFromHandle") && n.Args[0].Op == tree.Handle && n.Args[0].Of != nil:
		l.push(&tree.Node{Op: tree.TypeOf, Type: n.Type, Of: n.Args[0].Of, Int: n.Args[0].Int})
	case !l.Unit.Plain && symbols.LocalFunctionName(m) != "":
		n.Args = slices.DeleteFunc(n.Args[count-len(sig.Params):], func(arg *tree.Node) bool { return arg.Op == tree.Closure })
		l.result(n)
	default:
		l.result(n)
	}
}

func (l *lifter) construct(m *types.Method, args []*tree.Node) *tree.Node {
	t := m.Owner
	switch {
	case l.dissolves(t):
		l.emit(&tree.Node{Op: tree.Fresh, Of: t.Definition})
		return closure()
	case t.IsArray():
		if len(args) != t.Rank {
			tree.Fail("an array has lower bounds")
		}
		return tree.Make(tree.NewArray, t, args...)
	case len(args) == 2 && args[1].Op == tree.FuncPtr && t.Base() != nil && t.IsDelegate():
		target := args[1]
		n := &tree.Node{Op: tree.Delegate, Type: t, Method: target.Method, Of: target.Of, Flags: target.Flags}
		nested := !l.Unit.Plain && (symbols.IsLambda(n.Method) || symbols.LocalFunctionName(n.Method) != "")
		if nested && symbols.IsLambda(n.Method) {
			n.Op = tree.Lambda
		} else if !nested && (!n.Method.IsStatic() || args[0].Op != tree.Null || closesOverFirst(n)) {
			n.Args = args[:1]
		}
		return n
	}
	return &tree.Node{Op: tree.New, Type: t, Method: m, Args: args}
}

func closesOverFirst(delegate *tree.Node) bool {
	invoke := symbols.Invoke(delegate.Type)
	return invoke != nil && invoke.ParamCount() < delegate.Method.ParamCount()
}
