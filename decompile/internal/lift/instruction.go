package lift

import (
	"math"
	"strings"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

const unsafeClass = "System.Runtime.CompilerServices.Unsafe."

func (l *lifter) instruction() {
	if !l.constant() && !l.storage() && !l.arithmetic() && !l.control() && !l.object() {
		tree.Fail("C# has no form of %s, at IL_%04x", l.in.Op, l.in.Offset)
	}
}

func (l *lifter) constant() bool {
	switch in := l.in; in.Op {
	case opcode.Nop:
	case opcode.LdcI4:
		l.push(tree.Int(l.Primitive(types.I4), int64(int32(in.Operand))))
	case opcode.LdcI8:
		l.push(tree.Int(l.Primitive(types.I8), in.Operand))
	case opcode.LdcR4:
		l.push(tree.Int(l.Primitive(types.R4), int64(math.Float64bits(float64(math.Float32frombits(uint32(in.Operand)))))))
	case opcode.LdcR8:
		l.push(tree.Int(l.Primitive(types.R8), in.Operand))
	case opcode.Ldnull:
		l.push(tree.Make(tree.Null, nil))
	case opcode.Ldstr:
		text, ok := l.code.Module.File().UserString(in.Token())
		if !ok {
			tree.Fail("there is no string %s", in.Token())
		}
		l.push(&tree.Node{Op: tree.String, Type: l.Core(types.String), Text: string(text)})
	case opcode.Sizeof:
		l.push(&tree.Node{Op: tree.SizeOf, Type: l.Primitive(types.I4), Of: l.typeAt(in.Token())})
	case opcode.Ldtoken:
		switch member := tree.Must(l.code.Module.Member(in.Token(), l.context)).(type) {
		case *types.Type:
			handle := &tree.Node{Op: tree.Handle, Type: l.Core(types.RuntimeTypeHandle), Of: member}
			if in.Token().Table() == metadata.TableTypeSpec {
				handle.Int = 1 // List<T> inside List<T>, as opposed to List<>
			}
			l.push(handle)
		case *types.Method:
			l.push(&tree.Node{Op: tree.Handle, Type: l.Core(types.RuntimeMethodHandle), Method: member})
		case *types.Field:
			l.push(&tree.Node{Op: tree.Handle, Type: l.Core(types.RuntimeFieldHandle), Field: member})
		}
	case opcode.Dup:
		l.need(1)
		l.spill()
		l.push(l.stack[len(l.stack)-1].Clone())
	case opcode.Pop:
		l.discard(l.pop())
	default:
		return false
	}
	return true
}

func (l *lifter) discard(value *tree.Node) {
	if !value.IsPure() {
		l.emit(value)
	}
}

func (l *lifter) arithmetic() bool {
	op := l.in.Op
	name := op.Info().Name
	var flags tree.Flags
	if strings.HasSuffix(name, ".un") {
		flags |= tree.Unsigned
	}
	if strings.Contains(name, ".ovf") {
		flags |= tree.Checked
	}
	stem, rest, _ := strings.Cut(name, ".")
	operator, known := operatorNamed(stem)
	switch {
	case op == opcode.ConvRUn:
		l.push(&tree.Node{Op: tree.Convert, Type: l.Primitive(types.R8), Flags: flags, Args: l.popN(1)})
	case stem == "conv":
		l.convert(l.Primitive(kindNamed(strings.TrimSuffix(strings.TrimPrefix(rest, "ovf."), ".un"))), flags)
	case !known:
		return false
	case operator >= tree.Neg:
		operand := l.pop()
		t := operand.Type
		if !operand.Kind().IsFloat() && (operator == tree.Neg || t == nil || !t.IsEnum() || t.Underlying().Kind < types.I4) {
			t = Integer(t, t, operator == tree.Complement && t != nil && IsUnsigned(t))
		}
		l.push(&tree.Node{Op: tree.Unary, Operator: operator, Type: t, Args: []*tree.Node{operand}})
	case operator < tree.Eq:
		n := &tree.Node{Op: tree.Binary, Operator: operator, Flags: flags, Args: l.popN(2)}
		n.Type = ResultType(n)
		l.push(n)
	default:
		b, a := l.pop(), l.pop()
		if test := Comparison(l.Function, operator, flags, a, b); stem[0] == 'c' {
			l.push(test)
		} else {
			l.branch(test)
		}
	}
	return true
}

func operatorNamed(stem string) (tree.Operator, bool) {
	if len(stem) == 3 && (stem[0] == 'b' || stem[0] == 'c') {
		stem = stem[1:]
	}
	for i, name := range [...]string{"add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "eq", "ne", "lt", "ge", "gt", "le", "neg", "not"} {
		if name == stem {
			return tree.Operator(i), true
		}
	}
	return 0, false
}

// kindNamed reads the suffix of an instruction. It gives Void for "ref".
func kindNamed(suffix string) types.Kind {
	for i, name := range [...]string{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "r4", "r8", "i", "u"} {
		if name == suffix {
			return types.I1 + types.Kind(i)
		}
	}
	return types.Void
}

func (l *lifter) convert(to *types.Type, flags tree.Flags) {
	operand := l.pop()
	native := to.Kind == types.I || to.Kind == types.U
	switch {
	case operand.Op == tree.Length && to.Kind == types.I4, operand.Kind() == types.Pointer && native && flags == 0:
		l.push(operand)
	case operand.Kind() == types.ByRef && native:
		l.push(tree.Make(tree.Convert, operand.Type.Elem.PointerTo(), operand))
	case operand.Op == tree.Const && operand.Kind() == types.I4 && flags == 0 && (native || to.StackKind() == flow.Int64):
		value := operand.Int
		if to.Kind.IsUnsigned() {
			value = int64(uint32(value))
		}
		l.push(tree.Int(l.Primitive(to.Kind.Signed()), value))
	default:
		l.push(&tree.Node{Op: tree.Convert, Type: to, Flags: flags, Args: []*tree.Node{operand}})
	}
}

func (l *lifter) branch(test *tree.Node) { l.block.Exit, l.block.Test = tree.Branch, test }

func (l *lifter) control() bool {
	switch l.in.Op {
	case opcode.Br:
	case opcode.Leave, opcode.Endfinally:
		l.spill()
		l.stack = nil
	case opcode.Brtrue, opcode.Brfalse:
		value := l.pop()
		test := Truth(l.Function, value)
		if value.Op == tree.Null {
			test = tree.Int(nil, 0) // an empty cache: see liftBlock
		}
		if l.in.Op == opcode.Brfalse {
			test = tree.Negate(test)
		}
		l.branch(test)
	case opcode.Switch:
		l.block.Exit, l.block.Test = tree.Select, l.pop()
		for i := range len(l.block.Succs) - 1 {
			l.block.Cases = append(l.block.Cases, tree.Int(l.Primitive(types.I4), int64(i)))
		}
	case opcode.Ret:
		count := 1
		if tree.Must(l.code.Signature()).Return.Kind == types.Void {
			count = 0
		}
		l.emit(tree.Stmt(tree.Return, l.popN(count)...))
	case opcode.Throw:
		l.emit(tree.Stmt(tree.Throw, l.pop()))
	case opcode.Rethrow:
		l.emit(tree.Stmt(tree.Throw))
	case opcode.Endfilter:
		l.emit(tree.Stmt(tree.EndFilter, l.pop()))
	case opcode.Break:
		l.emit(tree.Spell(l.Primitive(types.Void), "System.Diagnostics.Debugger.Break()", nil))
	default:
		return false
	}
	return true
}

func (l *lifter) object() bool {
	in := l.in
	switch in.Op {
	case opcode.Call, opcode.Callvirt:
		l.call(l.method())
	case opcode.Newobj:
		m := l.method()
		l.push(l.construct(m, l.popN(m.ParamCount())))
	case opcode.Calli:
		sig := tree.Must(l.code.Module.Signature(in.Token(), l.context))
		if sig.HasThis {
			return false
		}
		pointer := l.code.Module.Loader.FnPtrTo(sig)
		l.spill() // C# evaluates the pointer first, CIL last
		l.result(&tree.Node{Op: tree.Indirect, Type: sig.Return, Of: pointer, Args: l.popN(len(sig.Params) + 1)})
	case opcode.Ldftn, opcode.Ldvirtftn:
		n := &tree.Node{Op: tree.FuncPtr, Method: l.method(), Of: l.constraint()}
		n.Type = l.code.Module.Loader.FnPtrTo(tree.Must(n.Method.Signature()))
		if in.Op == opcode.Ldvirtftn {
			n.Flags, n.Args = tree.Virtual, l.popN(1)
		}
		l.push(n)
	case opcode.Newarr:
		l.push(tree.Make(tree.NewArray, l.typeAt(in.Token()).VectorOf(), l.pop()))
	case opcode.Ldlen:
		l.push(tree.Make(tree.Length, l.Primitive(types.I4), l.pop()))
	case opcode.Box:
		if t := l.typeAt(in.Token()); !t.IsReference() {
			l.push(&tree.Node{Op: tree.Box, Type: l.Core(types.Object), Of: t, Args: l.popN(1)})
		}
	case opcode.Isinst:
		n := &tree.Node{Op: tree.As, Type: l.Core(types.Object), Of: l.typeAt(in.Token()), Args: l.popN(1)}
		if n.Of.IsReference() {
			n.Type = n.Of
		}
		l.push(n)
	case opcode.Castclass:
		t := l.typeAt(in.Token())
		if cast := tree.Make(tree.Cast, t, l.pop()); t.IsReference() {
			l.push(cast)
		} else {
			l.push(&tree.Node{Op: tree.Box, Type: l.Core(types.Object), Of: t, Args: []*tree.Node{cast}})
		}
	case opcode.UnboxAny:
		l.push(tree.Make(tree.Cast, l.typeAt(in.Token()), l.pop()))
	case opcode.Unbox:
		t := l.typeAt(in.Token())
		l.push(tree.Spell(t.ByRefTo(), unsafeClass+"Unbox<#>(%)", t, l.pop()))
	case opcode.Localloc:
		octet := l.Primitive(types.U1)
		l.push(&tree.Node{Op: tree.StackAlloc, Type: octet.PointerTo(), Of: octet, Args: l.popN(1)})
		l.spill() // C# has this only as the value of a declaration
	case opcode.Cpblk, opcode.Initblk:
		l.blockOperation()
	case opcode.Mkrefany:
		l.push(tree.Spell(l.Core(types.TypedReference), "__makeref(%)", nil, l.place(l.pop(), l.typeAt(in.Token()))))
	case opcode.Refanyval:
		t := l.typeAt(in.Token())
		l.push(tree.Spell(t.ByRefTo(), "__refvalue(%, #)", t, l.pop()))
	case opcode.Refanytype:
		l.push(tree.Spell(l.Core(types.RuntimeTypeHandle), "__reftype(%).TypeHandle", nil, l.pop()))
	case opcode.Ckfinite:
		l.need(1)
		l.spill()
		value := l.pop()
		l.push(tree.Spell(value.Type, "(#.IsFinite(%) ? % : throw new System.OverflowException())", value.Type, value, value.Clone()))
	case opcode.Arglist:
		l.push(tree.Spell(l.Core(types.RuntimeArgumentHandle), "__arglist", nil))
	default:
		return false
	}
	return true
}

func (l *lifter) blockOperation() {
	args := l.popN(3)
	pointer := l.Primitive(types.Void).PointerTo()
	name, second := "CopyBlock", pointer
	if l.in.Op == opcode.Initblk {
		name, second = "InitBlock", l.Primitive(types.U1)
	}
	if l.in.Prefixes&flow.Unaligned != 0 {
		name += "Unaligned"
	}
	for i, t := range [...]*types.Type{pointer, second, l.Primitive(types.U4)} {
		args[i] = tree.Make(tree.Convert, t, args[i])
	}
	l.emit(tree.Spell(l.Primitive(types.Void), unsafeClass+name+"(%, %, %)", nil, args...))
}
