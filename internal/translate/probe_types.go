package translate

import (
	"strings"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// The translation has no need to tell a native int from an int64, or to know what
// a managed pointer points to. A trace shows both, so traced code keeps them in item.class.

func (t *Translator) stackType(it item) *types.Type {
	loader := t.shared.loader
	switch it.shape.Type {
	case ir.I32:
		return loader.Primitive(types.I4)
	case ir.I64:
		if it.class != nil && it.class.StackKind() == flow.NativeInt {
			return loader.Primitive(types.I)
		}
		return loader.Primitive(types.I8)
	case ir.F32:
		return loader.Primitive(types.R4)
	case ir.F64:
		return loader.Primitive(types.R8)
	case ir.Ref:
		if it.class != nil && it.class.IsReference() {
			return it.class
		}
		return loader.Core(types.Object)
	case ir.Ptr:
		if it.class != nil && it.class.Kind == types.ByRef {
			return it.class
		}
		return loader.Primitive(types.Void).ByRefTo()
	}
	return it.class
}

// resultType prefers the declared type, such as bool, unless ret must convert the value to that.
func (t *Translator) resultType(it item) *types.Type {
	if convention := t.frame.convention; registerShape(convention.Result) == registerShape(it.shape) {
		return convention.source.Return
	}
	return t.stackType(it)
}

// labelResult gives a class to the word that an instruction has just pushed.
func (t *Translator) labelResult(in *flow.Instr, before []StackValue) {
	if len(t.stack) == 0 {
		return
	}
	if it := &t.stack[len(t.stack)-1]; it.shape.Type == ir.I64 || it.shape.Type == ir.Ptr {
		if class := t.pushedType(in, before); class != nil {
			it.class = class
		}
	}
}

// pushedType returns nil if the instruction pushes nothing, or the item knows its class already.
func (t *Translator) pushedType(in *flow.Instr, before []StackValue) *types.Type {
	f, primitive := t.frame, t.shared.loader.Primitive
	switch op := in.Op; op {
	case opcode.Ldarg:
		return t.variableType(t.argument(in.Operand))
	case opcode.Ldarga:
		return addressType(t.variableType(t.argument(in.Operand)))
	case opcode.Ldloca:
		return addressType(t.local(in.Operand).class)
	case opcode.Ldflda, opcode.Ldsflda:
		return addressType(must(must(f.body.Tokens.Field(in.Token(), f.body.Context)).Type()))
	case opcode.Ldelema, opcode.Unbox, opcode.Refanyval:
		return addressType(must(f.body.Tokens.Type(in.Token(), f.body.Context)))
	case opcode.Call, opcode.Callvirt:
		if result := must(must(f.body.Tokens.Method(in.Token(), f.body.Context)).Signature()).Return; result.Kind != types.Void {
			return result
		}
	case opcode.Ldlen, opcode.Ldftn, opcode.Ldvirtftn, opcode.Localloc, opcode.LdindI, opcode.LdelemI:
		return primitive(types.I)
	case opcode.Neg, opcode.Not:
		return before[len(before)-1].Type
	case opcode.Add, opcode.Sub, opcode.Mul, opcode.Div, opcode.DivUn, opcode.Rem, opcode.RemUn,
		opcode.And, opcode.Or, opcode.Xor, opcode.Shl, opcode.Shr, opcode.ShrUn,
		opcode.AddOvf, opcode.AddOvfUn, opcode.SubOvf, opcode.SubOvfUn, opcode.MulOvf, opcode.MulOvfUn:
		x, y := before[len(before)-2].Type, before[len(before)-1].Type
		if x == nil || y == nil {
			return nil
		}
		if kind, _ := flow.Binary(op, x.StackKind(), y.StackKind()); kind == flow.NativeInt {
			return primitive(types.I)
		}
	default:
		if strings.HasPrefix(op.String(), "conv.") {
			if kind, _ := flow.Unary(op, flow.Int32); kind == flow.NativeInt {
				return primitive(types.I)
			}
			return primitive(types.I8)
		}
	}
	return nil
}

func addressType(class *types.Type) *types.Type {
	if class.Kind == types.ByRef {
		class = class.Loader().Primitive(types.Void)
	}
	return class.ByRefTo()
}
