package asm

import (
	"fmt"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// The assembler loads no other assembly, yet a signature alone tells an integer
// from a float or an object. That catches a forgotten box or conversion within a
// basic block. Whatever needs more is unknown here, and is left to the verifier.

const unknownKind = flow.Invalid

// sigKinds packs the stack kinds of a signature's last few types, the last lowest, and above them its result's.
type sigKinds uint32

const (
	kindBits    = 4
	keptKinds   = 7
	resultShift = kindBits * keptKinds
)

func (k sigKinds) add(kind flow.StackKind) sigKinds {
	const params = 1<<resultShift - 1
	return k&^params | k<<kindBits&params | sigKinds(kind)
}

func (k sigKinds) fromEnd(n int) flow.StackKind {
	if n >= keptKinds {
		return unknownKind
	}
	return flow.StackKind(k >> (kindBits * n) & (1<<kindBits - 1))
}

func (k sigKinds) result() flow.StackKind { return flow.StackKind(k >> resultShift) }

func resultKinds(sig []byte) sigKinds { return sigKinds(kindOf(sig)) << resultShift }

// kindOf returns the stack kind of a type. A value type may be an enum, so it is unknown.
func kindOf(sig []byte) flow.StackKind {
	if len(sig) == 0 {
		return unknownKind
	}
	switch metadata.ElementType(sig[0]) {
	case metadata.ElemBoolean, metadata.ElemChar, metadata.ElemI1, metadata.ElemU1, metadata.ElemI2, metadata.ElemU2, metadata.ElemI4, metadata.ElemU4:
		return flow.Int32
	case metadata.ElemI8, metadata.ElemU8:
		return flow.Int64
	case metadata.ElemR4, metadata.ElemR8:
		return flow.Float
	case metadata.ElemString, metadata.ElemObject, metadata.ElemClass, metadata.ElemSZArray, metadata.ElemArray:
		return flow.ObjRef
	case metadata.ElemByRef:
		return flow.ByRef
	case metadata.ElemGenericInst:
		return kindOf(sig[1:])
	default:
		return unknownKind
	}
}

// A kindChecker follows the kinds on the stack through the blocks of a body whose depths are right.
type kindChecker struct {
	*parser
	m     *method
	in    *flow.Instr
	stack []flow.StackKind // what this block has pushed
}

func (p *parser) checkKinds(m *method) {
	g := &p.code.graph
	k := kindChecker{parser: p, m: m, stack: p.code.kinds}
	for b := range g.Blocks {
		if !g.Reached(b) {
			continue
		}
		k.stack = k.stack[:0]
		for i := g.Blocks[b].First; i < g.Blocks[b].Limit; i++ {
			k.in = &g.Instrs[i]
			k.step()
		}
	}
	p.code.kinds = k.stack
}

func (k *kindChecker) push(kind flow.StackKind) { k.stack = append(k.stack, kind) }

func (k *kindChecker) pop() flow.StackKind {
	if len(k.stack) == 0 {
		return unknownKind
	}
	kind := k.stack[len(k.stack)-1]
	k.stack = k.stack[:len(k.stack)-1]
	return kind
}

func (k *kindChecker) drop(n int) { k.stack = k.stack[:max(len(k.stack)-n, 0)] }

func (k *kindChecker) warn(help, format string, args ...any) {
	k.warnAt(k.in.OpOffset, fmt.Sprintf("%v ", k.in.Op)+fmt.Sprintf(format, args...), help)
}

// take pops a value for a location of that kind.
func (k *kindChecker) take(want flow.StackKind) {
	got := k.pop()
	if got == want || got == unknownKind || want == unknownKind || flow.Coerces(got, want) {
		return
	}
	help := ""
	switch {
	case got <= flow.Float && want <= flow.Float:
		help = "convert the value first, with conv.r8, conv.i4 or their like"
	case got <= flow.Float && want == flow.ObjRef:
		help = "a number becomes an object only through box"
	}
	k.warn(help, "needs %v, and the stack holds %v", want, got)
}

func (k *kindChecker) step() {
	switch op := k.in.Op; op {
	case opcode.LdcI4:
		k.push(flow.Int32)
	case opcode.LdcI8:
		k.push(flow.Int64)
	case opcode.LdcR4, opcode.LdcR8:
		k.push(flow.Float)
	case opcode.Ldstr, opcode.Ldnull:
		k.push(flow.ObjRef)
	case opcode.Box, opcode.Newarr:
		k.drop(1)
		k.push(flow.ObjRef)
	case opcode.Dup:
		kind := k.pop()
		k.stack = append(k.stack, kind, kind)
	case opcode.Ldloc, opcode.Ldarg:
		k.push(k.variableKind(op == opcode.Ldloc))
	case opcode.Ldloca, opcode.Ldarga:
		k.variableKind(op == opcode.Ldloca)
		k.push(flow.ByRef)
	case opcode.Stloc, opcode.Starg:
		k.take(k.variableKind(op == opcode.Stloc))
	case opcode.Ldfld, opcode.Ldsfld:
		k.drop(int(op.Info().Pop))
		k.push(k.operandKinds().result())
	case opcode.Stfld, opcode.Stsfld:
		k.take(k.operandKinds().result())
		k.drop(int(op.Info().Pop) - 1)
	case opcode.Call, opcode.Callvirt, opcode.Calli, opcode.Newobj:
		k.call()
	case opcode.Ret:
		k.take(k.m.sig.kinds.result())
	default:
		k.compute(op)
	}
}

func (k *kindChecker) compute(op opcode.Op) {
	switch flow.ArithmeticOf(op) {
	case flow.BinaryOp:
		b, a := k.pop(), k.pop()
		result, validity := flow.Binary(op, a, b)
		if validity == flow.Illegal && a != unknownKind && b != unknownKind {
			k.warn("", "cannot combine %v with %v", a, b)
		}
		k.push(result)
	case flow.Comparison:
		if b, a := k.pop(), k.pop(); a != unknownKind && b != unknownKind && flow.Compare(op, a, b) == flow.Illegal {
			k.warn("", "cannot compare %v with %v", a, b)
		}
		k.push(flow.Int32) // A branch ends the block anyway.
	case flow.UnaryOp:
		a := k.pop()
		result, validity := flow.Unary(op, a)
		if validity == flow.Illegal && a != unknownKind {
			k.warn("", "cannot take %v", a)
		}
		k.push(result)
	default:
		info := op.Info()
		k.drop(max(int(info.Pop), 0))
		for range info.Push {
			k.push(unknownKind)
		}
	}
}

func (k *kindChecker) variableKind(isLocal bool) flow.StackKind {
	index, count := int(k.in.Operand), k.variableCount(isLocal)
	switch {
	case index >= count && isLocal:
		k.warn("locals are declared with .locals, and numbered from 0", "names local %d, and the method has %d", index, count)
	case index >= count:
		k.warn("arguments are numbered from 0", "names argument %d, and the method has %d", index, count)
	case isLocal:
		return kindOf(k.code.slots[index])
	default:
		return k.m.sig.kinds.fromEnd(count - 1 - index)
	}
	return unknownKind
}

func (k *kindChecker) operandKinds() sigKinds {
	r := k.refs[k.in.Token()]
	if r.kind == refMethodSpec {
		r = r.parent
	}
	if r.sig == nil {
		return 0
	}
	return r.sig.kinds
}

func (k *kindChecker) call() {
	pop, push, _ := k.stackEffect(k.m, k.in)
	kinds, params := k.operandKinds(), int(k.refs[k.in.Token()].shape.params)
	if k.in.Op == opcode.Calli {
		k.drop(1)
		pop--
	}
	for i := range params {
		k.take(kinds.fromEnd(i))
	}
	if k.drop(pop - params); push > 0 {
		k.push(kinds.result())
	}
}
