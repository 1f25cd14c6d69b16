package typing

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

func (t *typer) call(n *tree.Node) *tree.Node {
	m := n.Method
	if special := t.specialCall(n); special != nil {
		return special
	}
	if declared := symbols.ExplicitlyImplemented(m); declared != nil && !m.IsStatic() && m.Owner.IsReference() {
		m, n.Method, n.Flags = declared, declared, tree.Virtual
	}
	args, lookup := n.Args, m.Owner
	switch {
	case n.Func != nil || n.Op == tree.New:
	case !m.IsStatic():
		args[0] = t.receiver(n)
		if args, lookup = args[1:], value(args[0]).Type; m.IsConstructor() || n.Has(tree.Base) {
			lookup = m.Owner
		}
	}
	t.arguments(n, args, lookup)
	if n.Op == tree.Call && m.IsStatic() && len(n.Args) > 0 && n.Func == nil && canExtend(m, args[0]) {
		n.Flags |= tree.Extension
	}
	return n
}

// specialCall types the calls that C# writes otherwise, and returns nil for the rest.
func (t *typer) specialCall(n *tree.Node) *tree.Node {
	m := n.Method
	if symbol, checked := symbols.Operator(m); symbol != "" {
		return t.operator(n, symbol, checked)
	}
	switch {
	case n.Op == tree.New && n.Type.IsNullable() && len(n.Args) == 1:
		return cast(t.exactly(n.Args[0], n.Type.Args[0]), n.Type)
	case n.Op == tree.New && len(symbols.TupleElements(n.Type)) == len(n.Args) && len(n.Args) > 0,
		n.Op == tree.New && symbols.IsAnonymous(n.Type) && !t.Unit.Plain:
		for i, param := range tree.Must(m.Signature()).Params {
			n.Args[i] = t.exactly(n.Args[i], param)
		}
		n.Op = tree.Tuple
		return n
	case n.CallsOn("String", "Concat"):
		return t.concatenation(n)
	case n.Calls(symbols.CloneMethod):
		return &tree.Node{Op: tree.Init, Flags: tree.With, Type: n.Type, Args: []*tree.Node{t.exactly(n.Args[0], n.Type)}}
	case n.CallsOn("Activator", "CreateInstance") && len(m.Args) == 1 && m.Args[0].IsGenericParam() && m.Args[0].ParamFlags()&metadata.GenericDefaultConstructor != 0:
		return tree.Make(tree.New, n.Type)
	case n.CallsOn("MethodBase", "GetMethodFromHandle") && n.Args[0].Op == tree.Handle, n.CallsOn("FieldInfo", "GetFieldFromHandle") && n.Args[0].Op == tree.Handle:
		return t.reflected(n.Args[0], n.Type)
	}
	return nil
}

func (t *typer) concatenation(n *tree.Node) *tree.Node {
	text := t.Core(types.String)
	parts := n.Args
	if len(parts) == 1 && parts[0].Op == tree.ArrayInit && parts[0].Type.Elem == text && len(parts[0].Args) > 1 {
		parts = parts[0].Args
	} else if len(parts) < 2 || tree.Must(n.Method.Signature()).Params[0] != text {
		return nil
	}
	var sum *tree.Node
	for _, part := range parts {
		if part = t.exactly(part, text); sum == nil {
			sum = part
			continue
		}
		// C# calls ToString by itself, and on a number that has no effect to reorder.
		if part.Calls("ToString") && len(part.Args) == 1 && value(part.Args[0]).Kind().IsPrimitive() {
			part = value(part.Args[0])
		}
		sum = &tree.Node{Op: tree.Binary, Type: text, Flags: tree.Overloaded, Text: "+", Args: []*tree.Node{sum, part}}
	}
	return sum
}

func (t *typer) receiver(n *tree.Node) *tree.Node {
	m, object := n.Method, n.Args[0]
	isThis := object.Reads(t.This) || object.Op == tree.Box && object.Args[0].Op == tree.Deref && object.Args[0].Args[0].Reads(t.This)
	current := t.Unit.Root.Method.Owner
	switch {
	case m.IsConstructor():
		if !isThis || !t.Method.IsConstructor() {
			tree.Fail("a constructor is called on an object that exists")
		}
		return object
	case isThis && m.Owner.Definition != current.Definition && m.Owner.Kind != types.Interface &&
		(!n.Has(tree.Virtual) && m.IsVirtual() || !m.IsVirtual() && current.IsReference() && !symbols.Reaches(current, m)):
		n.Flags |= tree.Base
		return tree.Use(t.This)
	case m.Owner.IsValueType():
		return t.structReceiver(t.expr(object), m.Owner)
	case n.Of != nil:
		place := value(t.toReference(t.expr(object), n.Of.ByRefTo()))
		if n.Of.IsValueType() && m.Owner.Kind == types.Interface && hasPublicMethod(n.Of, m) {
			return place
		}
		if n.Of.IsValueType() && m.Owner.Kind == types.Interface && m.Name != "Dispose" && !n.Of.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute") {
			tree.Fail("C# cannot call %s on a %s without boxing it", m.Name, n.Of)
		}
		return t.receiverOf(place, m)
	case !n.Has(tree.Virtual) && m.IsVirtual() && !m.IsFinal() && !m.Owner.IsSealed() && (object.Type == nil || !object.Type.IsSealed()):
		tree.Fail("C# cannot call the virtual method %s without dispatch", m.Name)
	}
	typed := t.as(object, m.Owner)
	if typed.Op == tree.Lambda || object.Op == tree.Box && typed.Type.IsValueType() && (m.Owner.Kind == types.Interface || m.Name == "GetType" && typed.Type.IsNullable()) {
		return t.pin(typed, m.Owner)
	}
	return t.receiverOf(typed, m)
}

func hasPublicMethod(t *types.Type, m *types.Method) bool {
	implementation, err := types.Implementation(t, m.Uninstantiated())
	return err == nil && implementation != nil && implementation.Name == m.Name && implementation.Owner == t
}

// receiverOf casts a typed object if C# would find another member on it than m.
func (t *typer) receiverOf(object *tree.Node, m *types.Method) *tree.Node {
	if object.Type != nil && symbols.Reaches(object.Type, m) {
		return object
	}
	return t.pin(t.convertTo(object, m.Owner), m.Owner)
}

// arguments types the arguments of n, with the casts and generic arguments that select its method among those of lookup.
func (t *typer) arguments(n *tree.Node, args []*tree.Node, lookup *types.Type) {
	m := n.Method
	params := tree.Must(m.Signature()).Params
	position := func(i int) int { return i }
	var rivals []*types.Method
	if n.Func != nil {
		position = func(i int) int { return n.Func.Params[i].Index }
	} else if len(args) > 0 {
		rivals = t.overloads(m, lookup, len(args))
	}
	for i, arg := range args {
		switch param := params[position(i)]; {
		case param.Kind == types.ByRef && arg.Op == tree.Interpolate && arg.Type == param.Elem: // C# prefers a handler to a string
			args[i], rivals = t.expr(arg), nil
		case param.Kind == types.ByRef:
			args[i] = t.reference(arg, param, symbols.PassingOf(m, position(i)))
		case arg.Op == tree.Lambda && arg.Type == param:
			(&typer{Function: arg.Func, exactReturns: len(rivals) > 0 || m.IsGeneric()}).statement(arg.Args[0])
		default:
			args[i] = t.as(arg, param)
		}
	}
	if n.Func != nil {
		if n.Func.TypeArgs == 0 && m.IsGeneric() && infers(m, args) {
			n.Flags |= tree.Inferred
		}
		return
	}
	threats := slices.DeleteFunc(candidates(rivals, args), func(c candidate) bool { return c.losesTo(m, params, args) })
	for i, arg := range args {
		if !isExact(arg, params[i]) && slices.ContainsFunc(threats, func(c candidate) bool {
			return c.params[i] != params[i] && (!c.params[i].IsOpen() || c.params[i].Definition != params[i].Definition)
		}) {
			args[i] = t.pin(arg, params[i])
		}
	}
	if m.IsGeneric() && !slices.ContainsFunc(threats, func(c candidate) bool { return !c.method.IsGeneric() }) && infers(m, args) {
		n.Flags |= tree.Inferred
	}
	if len(threats) == 0 && n.Op != tree.Property {
		t.dropDefaults(n, args, lookup)
	}
	if len(rivals) == 0 && !m.IsGeneric() && n.Op != tree.Property {
		for i, arg := range args {
			shortenDelegate(arg, params[i])
		}
		t.expandParams(n, args, lookup)
	}
}

// shortenDelegate writes a delegate as just its method, in a place whose type is the delegate's.
func shortenDelegate(n *tree.Node, want *types.Type) {
	if n.Op == tree.Delegate && n.Type == want {
		n.Flags |= tree.Bare
	}
}

// expandParams passes the elements of a new array one by one, where only m can take them.
func (t *typer) expandParams(n *tree.Node, args []*tree.Node, lookup *types.Type) {
	if len(args) == 0 || len(n.Args) == 0 || n.Last() != args[len(args)-1] || n.Calls("Add") {
		return
	}
	list, param := n.Last(), paramsOf(n.Method)[len(args)-1]
	if list.Op != tree.ArrayInit && list.Op != tree.Collection || list.Type != param || len(list.Args) == 0 || !symbols.HasParams(n.Method) {
		return
	}
	if len(list.Args) == 1 && mayPass(list.Args[0], param) || len(t.overloads(n.Method, lookup, len(args)-1+len(list.Args))) > 0 {
		return
	}
	n.Args = append(n.Args[:len(n.Args)-1], list.Args...)
}

// dropDefaults leaves out the last arguments if C# would supply just those.
func (t *typer) dropDefaults(n *tree.Node, args []*tree.Node, lookup *types.Type) {
	m, count := n.Method, len(args)
	if m.IsVirtual() && lookup != m.Owner || m.IsConstructor() && n.Op != tree.New {
		return
	}
	for ; count > 0; count-- {
		token, row := symbols.Param(m, count-1)
		if row.Flags&metadata.ParamOptional == 0 || !args[count-1].IsZero() || args[count-1].Op == tree.Const {
			break
		}
		if value, ok := m.Module.File().ConstantOf(token); !ok || value.Type != metadata.ElemClass || hasCallerInfo(m.Module.File(), token) {
			break
		}
	}
	if count < len(args) && (count > 0 || n.Op != tree.New) && len(t.overloads(m, lookup, count)) == 0 && (!n.Has(tree.Inferred) || infers(m, args[:count])) {
		n.Args = n.Args[:len(n.Args)-len(args)+count]
	}
}

func hasCallerInfo(f *metadata.File, param metadata.Token) bool {
	for row := range f.CustomAttributes(param).All() {
		if _, name := f.TypeName(f.Member(f.CustomAttribute(row).Constructor).Parent); strings.HasPrefix(name, "Caller") {
			return true
		}
	}
	return false
}

// canExtend reports whether a call of a static method is safely written on its first argument.
func canExtend(m *types.Method, first *tree.Node) bool {
	if first.Type == nil || first.Kind() == types.ByRef || first.Op == tree.Lambda || first.Op == tree.Collection || first.Op == tree.Const ||
		m.Flags&metadata.MethodAccessMask != metadata.MethodPublic || !m.HasAttribute(symbols.CompilerServices, "ExtensionAttribute") {
		return false
	}
	from, param := first.Type, tree.Must(m.Signature()).Params[0]
	if from != param && (!param.IsReference() || !converts(from, param)) || symbols.IsSpan(param) && symbols.IsSpan(from) != symbols.IsSpan(param) {
		return false
	}
	if slices.ContainsFunc(symbols.Supertypes(from), func(c *types.Type) bool { return c.FindMethod(m.Name, -1) != nil }) {
		return false
	}
	if from == param {
		return true
	}
	// Another class may extend the narrower type.
	if from.IsArray() || from.Is(types.String) {
		spans, err := m.Module.Loader.CoreModule().FindType("System", "MemoryExtensions")
		return err != nil || spans.FindMethod(m.Name, -1) == nil
	}
	return !strings.HasPrefix(from.Name, "Immutable") && !strings.Contains(from.Name, "Query") &&
		!slices.ContainsFunc(from.Interfaces(), func(i *types.Type) bool { return i.Name == "IQueryable" })
}
