package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// step checks the current instruction and applies it to the frame.
func (c *Checker) step() {
	switch op := c.in.Op; op {
	case opcode.Nop, opcode.Break, opcode.Br, opcode.Rethrow:
	case opcode.Pop:
		c.take(1)
	case opcode.Dup:
		v := c.take(1)[0]
		c.push(v)
		c.push(v)
	case opcode.Leave, opcode.Endfinally:
		c.stack = c.stack[:0]

	case opcode.LdcI4:
		c.pushKind(flow.Int32)
	case opcode.LdcI8:
		c.pushKind(flow.Int64)
	case opcode.LdcR4, opcode.LdcR8:
		c.pushKind(flow.Float)
	case opcode.Ldnull:
		c.pushKind(flow.ObjRef)
	case opcode.Ldstr:
		if _, ok := c.module.File().UserString(c.in.Token()); !ok {
			c.report(Invalid, "StringOperand", "token %v is not a string", c.in.Token())
		}
		c.push(value{kind: flow.ObjRef, typ: c.core(types.String)})
	case opcode.Ldtoken:
		c.loadToken()
	case opcode.Sizeof:
		c.storableOperand()
		c.pushKind(flow.Int32)

	case opcode.Ldarg, opcode.Ldloc:
		c.loadVariable()
	case opcode.Ldarga, opcode.Ldloca:
		c.addressVariable()
	case opcode.Starg, opcode.Stloc:
		c.storeVariable()

	case opcode.Add, opcode.Sub, opcode.Mul, opcode.Div, opcode.DivUn, opcode.Rem, opcode.RemUn, opcode.And, opcode.Or, opcode.Xor,
		opcode.Shl, opcode.Shr, opcode.ShrUn, opcode.AddOvf, opcode.AddOvfUn, opcode.MulOvf, opcode.MulOvfUn, opcode.SubOvf, opcode.SubOvfUn:
		c.binary()
	case opcode.Ceq, opcode.Cgt, opcode.CgtUn, opcode.Clt, opcode.CltUn:
		c.compare()
		c.pushKind(flow.Int32)
	case opcode.Beq, opcode.Bge, opcode.Bgt, opcode.Ble, opcode.Blt, opcode.BneUn, opcode.BgeUn, opcode.BgtUn, opcode.BleUn, opcode.BltUn:
		c.compare()
	case opcode.Brtrue, opcode.Brfalse, opcode.Switch:
		c.unary()

	case opcode.Call, opcode.Callvirt:
		c.call()
	case opcode.Calli:
		c.callIndirect()
	case opcode.Newobj:
		c.newObject()
	case opcode.Ldftn, opcode.Ldvirtftn:
		c.loadFunction()
	case opcode.Jmp:
		c.jump()
	case opcode.Ret:
		c.ret()
	case opcode.Throw:
		c.object(c.pop())
	case opcode.Endfilter:
		c.endFilter()

	case opcode.Ldfld, opcode.Ldsfld:
		c.loadField()
	case opcode.Ldflda, opcode.Ldsflda:
		c.addressField()
	case opcode.Stfld, opcode.Stsfld:
		c.storeField()

	case opcode.Box:
		c.box()
	case opcode.Unbox:
		c.unbox()
	case opcode.UnboxAny, opcode.Castclass, opcode.Isinst:
		c.cast()
	case opcode.Mkrefany, opcode.Refanyval, opcode.Refanytype:
		c.typedReference()
	case opcode.Arglist:
		c.argumentList()

	case opcode.Newarr:
		c.newArray()
	case opcode.Ldlen:
		c.vector(c.pop())
		c.pushKind(flow.NativeInt)
	case opcode.Ldelema:
		c.addressElement()
	case opcode.Ldelem, opcode.LdelemI1, opcode.LdelemU1, opcode.LdelemI2, opcode.LdelemU2, opcode.LdelemI4, opcode.LdelemU4,
		opcode.LdelemI8, opcode.LdelemI, opcode.LdelemR4, opcode.LdelemR8, opcode.LdelemRef:
		c.loadElement()
	case opcode.Stelem, opcode.StelemI, opcode.StelemI1, opcode.StelemI2, opcode.StelemI4, opcode.StelemI8,
		opcode.StelemR4, opcode.StelemR8, opcode.StelemRef:
		c.storeElement()

	case opcode.Ldobj, opcode.LdindI1, opcode.LdindU1, opcode.LdindI2, opcode.LdindU2, opcode.LdindI4, opcode.LdindU4,
		opcode.LdindI8, opcode.LdindI, opcode.LdindR4, opcode.LdindR8, opcode.LdindRef:
		t := c.accessType()
		c.push(c.loadIndirect(c.pop(), t))
	case opcode.Stobj, opcode.StindRef, opcode.StindI1, opcode.StindI2, opcode.StindI4, opcode.StindI8,
		opcode.StindR4, opcode.StindR8, opcode.StindI:
		t, operands := c.accessType(), c.take(2)
		c.storeIndirect(operands[0], c.ready(operands[1]), t)
	case opcode.Cpobj:
		t, operands := c.accessType(), c.take(2)
		c.storeIndirect(operands[0], c.loadIndirect(operands[1], t), t)
	case opcode.Initobj:
		t := c.accessType()
		c.storeIndirect(c.pop(), valueOf(t), t)
	case opcode.Localloc, opcode.Cpblk, opcode.Initblk:
		c.rawMemory()

	default: // neg, not, ckfinite and the conversions
		c.pushKind(c.unary())
	}
}

func (c *Checker) core(which types.CoreType) *types.Type {
	t := c.module.Loader.Core(which)
	if t == nil {
		c.report(Unresolved, "ClassLoadGeneral", "the core library, %s, lacks the type that %v needs", c.module.Loader.CoreModule().Name(), c.in.Op)
		panic(abandon{})
	}
	return t
}

func (c *Checker) checkPrefixes() {
	op, prefixes := c.in.Op, c.in.Prefixes
	indirect := opcode.LdindI1 <= op && op <= opcode.StindR8 || op == opcode.StindI || op == opcode.Ldobj || op == opcode.Stobj ||
		op == opcode.Ldfld || op == opcode.Stfld || op == opcode.Cpblk || op == opcode.Initblk
	for _, rule := range [...]struct {
		prefix     flow.Prefix
		name, code string
		allowed    bool
	}{
		{flow.Tail, "tail.", "TailCall", op == opcode.Call || op == opcode.Callvirt || op == opcode.Calli},
		{flow.Volatile, "volatile.", "Volatile", indirect || op == opcode.Ldsfld || op == opcode.Stsfld},
		{flow.Unaligned, "unaligned.", "Unaligned", indirect},
		{flow.Constrained, "constrained.", "Constrained", op == opcode.Callvirt || op == opcode.Call || op == opcode.Ldftn},
		{flow.Readonly, "readonly.", "ReadOnly", op == opcode.Ldelema || op == opcode.Call || op == opcode.Callvirt},
	} {
		if prefixes&rule.prefix != 0 && !rule.allowed {
			c.report(Invalid, rule.code, "%s cannot come before %v", rule.name, op)
		}
	}
	if prefixes&flow.No != 0 {
		c.report(Unverifiable, "Unverifiable", "no. skips the checks that make %v safe", op)
	}
}

func (c *Checker) binary() {
	operands := c.take(2)
	a, b := operands[0], operands[1]
	kind, validity := flow.Binary(c.in.Op, a.kind, b.kind)
	if validity == flow.Verifiable {
		c.pushKind(kind)
		return
	}
	code := "StackUnexpected"
	shift := opcode.Shl <= c.in.Op && c.in.Op <= opcode.ShrUn
	if _, alone := flow.Binary(c.in.Op, a.kind, a.kind); alone != flow.Verifiable && (shift && !a.kind.IsInteger() || a.kind == flow.Float) {
		code = "ExpectedIntegerType"
	} else if !shift && (a.kind > flow.Float || b.kind > flow.Float) {
		code = "ExpectedNumericType"
	}
	c.badPair(levelOf(validity), code, "combine", a, b)
	c.push(value{})
}

func (c *Checker) compare() {
	operands := c.take(2)
	a, b := c.ready(operands[0]), c.ready(operands[1])
	if validity := flow.Compare(c.in.Op, a.kind, b.kind); validity != flow.Verifiable {
		c.badPair(levelOf(validity), "StackUnexpected", "compare", a, b)
	}
}

func (c *Checker) badPair(level Level, code, verb string, a, b value) {
	switch {
	case a.isUnknown() || b.isUnknown():
	case level == Unverifiable || a.kind == flow.Value && a.typ.IsGenericParam() || b.kind == flow.Value && b.typ.IsGenericParam():
		c.report(Unverifiable, code, "%v cannot verifiably %s %v with %v", c.in.Op, verb, a, b)
	default:
		c.report(level, code, "%v cannot %s %v with %v", c.in.Op, verb, a, b)
	}
}

func (c *Checker) unary() flow.StackKind {
	v := c.pop()
	kind, validity := flow.Unary(c.in.Op, v.kind)
	if validity == flow.Verifiable {
		return kind
	}
	if validity == flow.Unverifiable {
		c.report(Unverifiable, "ExpectedNumericType", "%v makes an unmanaged pointer of %v", c.in.Op, v)
		return kind
	}
	code, expected := "ExpectedNumericType", "a number"
	switch c.in.Op {
	case opcode.Not:
		code, expected = "ExpectedIntegerType", "an integer"
	case opcode.Ckfinite:
		code, expected = "ExpectedFloatType", "a float"
	case opcode.Switch:
		code, expected = "StackUnexpected", "int32"
	case opcode.Brtrue, opcode.Brfalse:
		code, expected = "StackUnexpected", "an integer or a reference"
	}
	c.mismatch(min(levelOf(validity), worstFor(v)), code, v, expected, "")
	return kind
}

// worstFor caps the level of a misuse of v: a generic parameter may turn out to be of the right kind.
func worstFor(v value) Level {
	if v.kind == flow.Value && v.typ.IsGenericParam() {
		return Unverifiable
	}
	return Invalid
}

func (c *Checker) integer(v value, role string) {
	switch v.kind {
	case flow.Int32, flow.NativeInt:
	case flow.Int64:
		c.mismatch(Unverifiable, "StackUnexpected", v, "int32 or native int", role)
	default:
		c.mismatch(worstFor(v), "StackUnexpected", v, "int32 or native int", role)
	}
}

func (c *Checker) variable() (v *variable, what string, isThis bool) {
	list, what, code := c.locals, "local", "UnrecognizedLocalNumber"
	isArgument := c.in.Op == opcode.Ldarg || c.in.Op == opcode.Ldarga || c.in.Op == opcode.Starg
	if isArgument {
		list, what, code = c.args, "argument", "UnrecognizedArgumentNumber"
	}
	if int(c.in.Operand) >= len(list) {
		c.fatal(code, "there is no %s %d: the method has %d", what, c.in.Operand, len(list))
	}
	return &list[c.in.Operand], what, isArgument && c.in.Operand == 0 && c.own.sig.HasThis
}

func (c *Checker) loadVariable() {
	variable, _, this := c.variable()
	v := variable.loaded
	if variable.tracked != untracked {
		v = c.vars[variable.tracked]
	}
	if this && (!c.thisChanges || !c.thisReady) {
		v.flags |= isThis
		if !c.thisReady {
			v.flags |= unready
		}
	}
	c.push(v)
}

func (c *Checker) addressVariable() {
	variable, what, this := c.variable()
	c.keepThis(this)
	if variable.typ.Kind == types.ByRef {
		c.report(Unverifiable, "AddressOfByRef", "%s %d is a managed pointer, and nothing may point to one", what, c.in.Operand)
		c.push(value{})
		return
	}
	v := value{kind: flow.ByRef, typ: variable.typ, reach: reach{life: thisFrame}}
	if variable.tracked != untracked {
		v.targets = targetBit(variable.tracked)
	}
	c.push(v)
}

func (c *Checker) keepThis(this bool) {
	if this && !c.thisReady {
		c.report(Unverifiable, "ThisUninitStore", "%v could replace this before it is initialised", c.in.Op)
	}
}

func (c *Checker) storeVariable() {
	variable, what, this := c.variable()
	c.keepThis(this)
	v := c.pop()
	c.assign(v, variable.typ, role{what: what, index: int(c.in.Operand) + 1})
	if variable.tracked != untracked {
		stored := valueOf(variable.typ)
		stored.flags, stored.reach = v.flags, v.reach
		c.setVar(variable.tracked, stored)
	}
}

func (c *Checker) endFilter() {
	v := c.pop()
	if v.kind != flow.Int32 {
		c.mismatch(Invalid, "StackUnexpected", v, "int32", "")
	}
	if len(c.stack) > 0 {
		c.report(Invalid, "EndfilterStack", "endfilter leaves %s on the stack", flow.Values(len(c.stack)))
	}
}

func (c *Checker) ret() {
	result := c.own.sig.Return
	if !c.thisReady {
		c.report(Unverifiable, "ThisUninitReturn", "the constructor returns without calling one of %v or of its base class", c.method.Owner)
	}
	switch {
	case result.Kind == types.Void && len(c.stack) > 0:
		c.report(Invalid, "ReturnVoid", "the method returns void, and ret leaves %s on the stack", flow.Values(len(c.stack)))
	case result.Kind != types.Void && len(c.stack) == 0:
		c.report(Invalid, "ReturnMissing", "the method returns %v, and the stack is empty", result)
	case len(c.stack) > 1:
		c.report(Invalid, "ReturnEmpty", "ret takes one value, and leaves %d more on the stack", len(c.stack)-1)
	}
	if result.Kind == types.Void || len(c.stack) == 0 {
		return
	}
	v := c.pop()
	c.assign(v, result, role{what: "the result"})
	if v.life == thisFrame {
		c.report(Unverifiable, "ReturnPtrToStack", "the result may hold %v, which ends with this call", v.life)
	} else if v.life == pointerOnly && v.kind != flow.ByRef {
		c.report(Unverifiable, "RefEscapes", "the result may hold a ref parameter, which callers expect only of a module with [RefSafetyRules]")
	}
	if result.Kind == types.ByRef && !c.own.contract.returnsReadOnly {
		c.writable(v, unwritable)
	}
}
