package translate

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// simpleInstruction translates what can neither throw nor load a token, and so
// needs no position. It reports false for anything else.
func (t *Translator) simpleInstruction(in *flow.Instr) bool {
	if len(t.lessons.failures) > 0 && t.frame.caller == nil {
		if err := t.failureAt(in.Offset); err != nil {
			t.mark(in.Offset)
			t.raiseLoadError(err)
			t.neverReturns()
			return true
		}
	}
	if in.Prefixes != 0 {
		t.checkPrefixes(in)
	}
	switch op := in.Op; op {
	case opcode.Nop, opcode.Break:
	case opcode.Ldarg:
		t.loadVariable(t.argument(in.Operand))
	case opcode.Ldloc:
		t.loadVariable(t.local(in.Operand))
	case opcode.Starg:
		t.storeVariable(t.argument(in.Operand))
	case opcode.Stloc:
		t.storeVariable(t.local(in.Operand))
	case opcode.Ldarga:
		t.loadVariableAddress(t.argument(in.Operand))
	case opcode.Ldloca:
		t.loadVariableAddress(t.local(in.Operand))
	case opcode.Ldnull:
		t.pushValue(t.null())
	case opcode.LdcI4:
		t.pushValue(t.b.Const(ir.I32, in.Operand))
	case opcode.LdcI8:
		t.pushValue(t.b.Const(ir.I64, in.Operand))
	case opcode.LdcR4:
		t.pushValue(t.b.Const(ir.F32, int64(uint32(in.Operand))))
	case opcode.LdcR8:
		t.pushValue(t.b.Const(ir.F64, in.Operand))
	case opcode.Dup:
		t.duplicate()
	case opcode.Pop:
		t.pop()
	case opcode.Br:
		t.goTo(int32(in.Operand), open)
	case opcode.Brfalse, opcode.Brtrue:
		t.branchOnTruth(op == opcode.Brtrue, int32(in.Operand))
	case opcode.Beq, opcode.Bge, opcode.Bgt, opcode.Ble, opcode.Blt,
		opcode.BneUn, opcode.BgeUn, opcode.BgtUn, opcode.BleUn, opcode.BltUn:
		cond := conditions[op]
		x, y := t.popPair(cond >= ir.ULT || op == opcode.BneUn)
		t.branch(cond, x, y, int32(in.Operand))
	case opcode.Switch:
		t.switchOn(in)
	case opcode.Ret:
		t.ret()
	case opcode.Ceq, opcode.Cgt, opcode.CgtUn, opcode.Clt, opcode.CltUn:
		cond := conditions[op]
		x, y := t.popPair(false)
		t.pushBool(t.b.Compare(cond, x, y))
	case opcode.Add, opcode.Sub, opcode.Mul, opcode.And, opcode.Or, opcode.Xor:
		t.arithmetic(op)
	case opcode.Shl, opcode.Shr, opcode.ShrUn:
		t.shift(operations[op])
	case opcode.Neg, opcode.Not:
		t.unary(operations[op])
	case opcode.ConvI1, opcode.ConvI2, opcode.ConvI4, opcode.ConvI8,
		opcode.ConvU1, opcode.ConvU2, opcode.ConvU4, opcode.ConvU8:
		t.push(t.toInteger(t.popScalar(), kinds[op]))
	case opcode.ConvI, opcode.ConvU:
		t.push(t.toInteger(t.popScalar(), kinds[op]))
		t.markNativeInt()
	case opcode.ConvR4, opcode.ConvR8, opcode.ConvRUn:
		t.toFloat(op)
	default:
		return false
	}
	return true
}

func (t *Translator) instruction(in *flow.Instr) {
	switch op := in.Op; op {
	case opcode.Call, opcode.Callvirt:
		t.callInstruction(in)
	case opcode.Calli:
		t.calli(must(t.frame.body.Tokens.Signature(in.Token(), t.frame.body.Context)), false)
	case opcode.Jmp:
		t.jmp(t.methodOperand())
	case opcode.Newobj:
		t.newObject(t.methodOperand())
	case opcode.Ldftn:
		t.loadFunction(t.constrainedStatic(t.methodOperand()))
	case opcode.Ldvirtftn:
		t.loadVirtualFunction(t.methodOperand())
	case opcode.Ldfld, opcode.Ldsfld:
		t.loadField(t.fieldOperand())
	case opcode.Ldflda, opcode.Ldsflda:
		t.loadFieldAddress(t.fieldOperand())
	case opcode.Stfld, opcode.Stsfld:
		t.storeField(t.fieldOperand())
	case opcode.Ldstr:
		t.push(t.literal(must(t.frame.body.Tokens.String(in.Token()))))
	case opcode.Ldtoken:
		t.loadToken(in)
	case opcode.Throw:
		t.throw(HelperThrow, t.popObject().value)
	case opcode.Rethrow:
		t.rethrow()
	case opcode.Leave:
		t.leave(int32(in.Operand))
	case opcode.Endfinally:
		t.endFinally()
	case opcode.Endfilter:
		t.endFilter()
	case opcode.Div, opcode.DivUn, opcode.Rem, opcode.RemUn,
		opcode.AddOvf, opcode.AddOvfUn, opcode.SubOvf, opcode.SubOvfUn, opcode.MulOvf, opcode.MulOvfUn:
		t.arithmetic(op)
	case opcode.Ckfinite:
		t.checkFinite()
	case opcode.Ldlen:
		t.loadLength()
	case opcode.Localloc:
		t.localloc()
	case opcode.Cpblk:
		t.copyBlock(0)
	case opcode.Initblk:
		t.fillBlock()
	case opcode.Refanytype:
		t.referenceType()
	case opcode.Arglist:
		t.invalid("arglist is used in a method that takes no variable arguments (III.3.4)")
	default:
		if op.Info().Operand == opcode.OperandType {
			t.typeInstruction(in, t.typeOperand(in.Token()))
		} else {
			t.kindInstruction(op, kinds[op])
		}
	}
}

// typeInstruction translates the instructions that name a type.
func (t *Translator) typeInstruction(in *flow.Instr, class *types.Type) {
	switch in.Op {
	case opcode.Ldobj:
		t.loadIndirect(t.shape(class), class)
	case opcode.Stobj:
		t.storeIndirect(t.shape(class))
	case opcode.Cpobj:
		t.copyObject(class)
	case opcode.Initobj:
		t.clear(t.popPlace(), t.shape(class))
	case opcode.Sizeof:
		t.pushValue(t.int32(t.shape(class).Size()))
	case opcode.Box:
		t.boxInstruction(class)
	case opcode.Unbox:
		t.push(t.addressOf(t.unbox(t.popObject(), class)))
	case opcode.UnboxAny:
		t.unboxAny(class)
	case opcode.Castclass:
		t.push(t.cast(t.popObject(), class))
	case opcode.Isinst:
		t.push(t.asType(t.popObject(), class))
	case opcode.Newarr:
		t.newVector(class, t.popInteger())
	case opcode.Ldelem:
		t.loadElement(t.shape(class), class)
	case opcode.Ldelema:
		t.loadElementAddress(class)
	case opcode.Stelem:
		t.storeElement(t.shape(class))
	case opcode.Mkrefany:
		t.push(t.structOf(t.core(types.TypedReference), t.popAs(byRefShape).value, t.table(class)))
	case opcode.Refanyval:
		t.referenceValue(class)
	default:
		t.invalid("%s is not an instruction", in.Op)
	}
}

// kindInstruction translates the instructions that have a type in their name.
func (t *Translator) kindInstruction(op opcode.Op, kind types.Kind) {
	shape := kindShapes[kind]
	switch {
	case kind == types.Void:
		t.invalid("%s is not an instruction", op)
	case op >= opcode.LdindI1 && op <= opcode.LdindRef:
		t.loadIndirect(shape, nil)
	case op >= opcode.StindRef && op <= opcode.StindR8, op == opcode.StindI:
		t.storeIndirect(shape)
	case op >= opcode.LdelemI1 && op <= opcode.LdelemRef:
		t.loadElement(shape, nil)
	case op >= opcode.StelemI && op <= opcode.StelemRef:
		t.storeElement(shape)
	default:
		t.push(t.toIntegerChecked(t.popScalar(), kind, op >= opcode.ConvOvfI1Un && op <= opcode.ConvOvfUUn))
	}
}

func (t *Translator) duplicate() {
	it := t.top(1)[0]
	if it.shape.ByAddress {
		it.facts |= borrowed
		it = t.owned(it)
	}
	t.push(it)
}
