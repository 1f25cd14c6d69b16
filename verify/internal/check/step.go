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
	case opcode.Localloc:
		c.stackAllocate()
	case opcode.Cpblk, opcode.Initblk:
		c.blockOperation()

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
