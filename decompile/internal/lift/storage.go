package lift

import (
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// storage lifts the loads and stores.
func (l *lifter) storage() bool {
	switch op := l.in.Op; {
	case op == opcode.Ldarg:
		l.push(l.variable(l.args))
	case op == opcode.Ldloc:
		l.push(l.variable(l.locals))
	case op == opcode.Ldarga:
		l.pushAddress(l.variable(l.args))
	case op == opcode.Ldloca:
		l.pushAddress(l.variable(l.locals))
	case op == opcode.Starg:
		l.store(l.variable(l.args), l.pop())
	case op == opcode.Stloc:
		l.store(l.variable(l.locals), l.pop())
	case op == opcode.Ldfld || op == opcode.Ldsfld:
		l.load(l.field())
	case op == opcode.Ldflda || op == opcode.Ldsflda:
		l.pushAddress(l.field())
	case op == opcode.Stfld || op == opcode.Stsfld:
		value := l.pop()
		l.store(l.field(), value)
	case op >= opcode.LdindI1 && op <= opcode.LdindRef || op == opcode.Ldobj:
		l.load(l.accessed(l.pop(), true))
	case op >= opcode.StindRef && op <= opcode.StindR8 || op == opcode.StindI || op == opcode.Stobj:
		value := l.pop()
		l.store(l.accessed(l.pop(), false), value)
	case op == opcode.Initobj:
		t := l.typeAt(l.in.Token())
		l.store(l.place(l.pop(), t), tree.Make(tree.Default, t))
	case op == opcode.Cpobj:
		t := l.typeAt(l.in.Token())
		value := l.place(l.pop(), t)
		l.store(l.place(l.pop(), t), value)
	case op == opcode.Ldelema:
		l.pushAddress(l.element())
	case op >= opcode.LdelemI1 && op <= opcode.LdelemRef || op == opcode.Ldelem:
		element := l.element()
		l.push(l.extended(element, l.operandType()))
	case op >= opcode.StelemI && op <= opcode.StelemRef || op == opcode.Stelem:
		value := l.pop()
		l.store(l.element(), value)
	default:
		return false
	}
	return true
}

func closure() *tree.Node { return tree.Make(tree.Closure, nil) }

func (l *lifter) variable(vars []*tree.Var) *tree.Node {
	if l.in.Operand >= int64(len(vars)) {
		tree.Fail("%s at IL_%04x names no variable", l.in.Op, l.in.Offset)
	}
	if v := vars[l.in.Operand]; v != nil {
		return tree.Use(v)
	}
	return closure()
}

func (l *lifter) pushAddress(place *tree.Node) {
	if place.Op != tree.Closure {
		place = tree.AddrOf(place)
	}
	l.push(place)
}

// needsFence reports whether the access is volatile, though the place is not declared so.
func (l *lifter) needsFence(place *tree.Node) bool {
	return l.in.Prefixes&flow.Volatile != 0 && place.Type != nil && (place.Op != tree.Field || !symbols.IsVolatile(place.Field))
}

func (l *lifter) load(place *tree.Node) {
	if l.needsFence(place) {
		place = tree.Spell(place.Type, "System.Threading.Volatile.Read(ref %)", nil, tree.AddrOf(place))
	}
	l.push(place)
}

func (l *lifter) store(place, value *tree.Node) {
	switch {
	case place.Op == tree.Closure || place.Op == tree.Null:
		l.discard(value)
	case l.in.Op == opcode.Stfld && (place.Reads(l.This) || place.Op == tree.Deref && place.Args[0].Reads(l.This)): // a closure takes its copy of this
	case place.Op == tree.Local && value.Op == tree.Local && l.adopts(place.Var, value.Var):
	case l.needsFence(place):
		exact := tree.Make(tree.Convert, place.Type, value)
		l.emit(tree.Spell(l.Primitive(types.Void), "System.Threading.Volatile.Write(ref %, %)", nil, tree.AddrOf(place), exact))
	default:
		l.emit(tree.Make(tree.Assign, place.Type, place, value))
	}
}

// adopts makes a parameter itself stand for the closure's field that it is copied to.
func (l *lifter) adopts(captured, param *tree.Var) bool {
	if captured.Closure == nil || param.Kind != tree.Param || param.Name != captured.Name || param.Captured {
		return false
	}
	param.Captured = true
	l.Unit.Fields[captured.Closure.FindField(captured.Name)] = param
	return true
}

// operandType returns the type that the instruction names by token or suffix, or nil for "ref".
func (l *lifter) operandType() *types.Type {
	info := l.in.Op.Info()
	if info.Operand == opcode.OperandType {
		return l.typeAt(l.in.Token())
	}
	if _, suffix, _ := strings.Cut(info.Name, "."); suffix != "ref" {
		return l.Primitive(kindNamed(suffix))
	}
	return nil
}

func storageKind(t *types.Type) types.Kind {
	switch k := t.Underlying().Kind; k {
	case types.Bool:
		return types.U1
	case types.Char:
		return types.U2
	case types.Pointer, types.FnPtr:
		return types.I
	default:
		return k
	}
}

// extended converts a small integer that the instruction widens otherwise than its type would.
func (l *lifter) extended(place *tree.Node, as *types.Type) *tree.Node {
	if as != nil && storageKind(as) < types.I4 && storageKind(as) != storageKind(place.Type) && place.Kind() != types.Bool {
		return tree.Make(tree.Convert, as, place)
	}
	return place
}

// accessed returns the place of an indirect load or store, with its declared type if that is the same to the machine.
func (l *lifter) accessed(address *tree.Node, isLoad bool) *tree.Node {
	t := l.operandType()
	if isAddress(address) {
		declared := address.Type.Elem
		have := storageKind(declared)
		switch {
		case t == nil && (declared.IsReference() || declared.IsGenericParam()):
			t = declared
		case t != nil && have.IsPrimitive() && have.Signed() == storageKind(t).Signed() && (!isLoad || have >= types.I4 || have == storageKind(t)):
			t = declared
		}
	}
	if t == nil {
		t = l.Core(types.Object)
	}
	return l.place(address, t)
}

func (l *lifter) place(address *tree.Node, t *types.Type) *tree.Node {
	if address.Op == tree.Closure {
		return address
	}
	return tree.At(address, t)
}

func (l *lifter) element() *tree.Node {
	args := l.popN(2)
	if args[0].Kind() != types.Vector {
		t := l.operandType()
		if t == nil {
			t = l.Core(types.Object)
		}
		args[0] = tree.Make(tree.Cast, t.VectorOf(), args[0])
	}
	return tree.Make(tree.Element, args[0].Type.Elem, args...)
}

// field pops the receiver, if the instruction has one, and returns the place.
func (l *lifter) field() *tree.Node {
	f := tree.Must(l.code.Module.Field(l.in.Token(), l.context))
	n := &tree.Node{Op: tree.Field, Field: f, Type: tree.Must(f.Type())}
	if op := l.in.Op; op == opcode.Ldfld || op == opcode.Ldflda || op == opcode.Stfld {
		if n.Args = l.popN(1); f.IsStatic() {
			l.discard(n.Args[0])
			n.Args = nil
		}
	}
	switch {
	case symbols.IsCache(f) && (!l.Unit.Plain || f.Owner.Name == symbols.Implementation):
		return tree.Make(tree.Null, nil)
	case !l.dissolves(f.Owner):
		return n
	case l.dissolves(n.Type):
		return closure()
	case f.Name == symbols.ThisField && l.This != nil:
		if l.This.Type.Kind == types.ByRef {
			return tree.At(tree.Use(l.This), n.Type)
		}
		return tree.Use(l.This)
	}
	return tree.Use(l.fieldVariable(f, n.Type))
}

// fieldVariable returns the variable that a field of a closure or a state machine was in the source.
// Scopes are lexical, so only one object of such a class is ever in sight.
func (l *lifter) fieldVariable(f *types.Field, t *types.Type) *tree.Var {
	if v := l.Unit.Fields[f.Definition]; v != nil {
		return v
	}
	var v *tree.Var
	if symbols.IsClosure(f.Owner) {
		v = &tree.Var{Type: t, Captured: true, Closure: f.Owner.Definition}
		v.Name, _ = symbols.Split(f.Name)
	} else {
		v = l.NewVar(tree.Hoisted, t)
		v.Name, _ = symbols.Split(f.Name)
		for _, param := range l.Params {
			if param.Name == f.Name {
				v = param
			}
		}
	}
	if l.Unit.Fields == nil {
		l.Unit.Fields = map[*types.Field]*tree.Var{}
	}
	l.Unit.Fields[f.Definition] = v
	return v
}
