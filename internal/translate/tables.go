package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

var conditions = [opcode.Count]ir.Cond{
	opcode.Beq: ir.EQ, opcode.Bge: ir.GE, opcode.Bgt: ir.GT, opcode.Ble: ir.LE, opcode.Blt: ir.LT,
	opcode.BneUn: ir.NE, opcode.BgeUn: ir.UGE, opcode.BgtUn: ir.UGT, opcode.BleUn: ir.ULE, opcode.BltUn: ir.ULT,
	opcode.Ceq: ir.EQ, opcode.Cgt: ir.GT, opcode.Clt: ir.LT, opcode.CgtUn: ir.UGT, opcode.CltUn: ir.ULT,
}

var operations = [opcode.Count]ir.Op{
	opcode.Add: ir.OpAdd, opcode.Sub: ir.OpSub, opcode.Mul: ir.OpMul,
	opcode.Div: ir.OpDiv, opcode.Rem: ir.OpRem, opcode.DivUn: ir.OpUDiv, opcode.RemUn: ir.OpURem,
	opcode.And: ir.OpAnd, opcode.Or: ir.OpOr, opcode.Xor: ir.OpXor,
	opcode.Shl: ir.OpShl, opcode.Shr: ir.OpShr, opcode.ShrUn: ir.OpUShr,
	opcode.Neg: ir.OpNeg, opcode.Not: ir.OpNot,
	opcode.AddOvf: ir.OpAddChecked, opcode.SubOvf: ir.OpSubChecked, opcode.MulOvf: ir.OpMulChecked,
	opcode.AddOvfUn: ir.OpUAddChecked, opcode.SubOvfUn: ir.OpUSubChecked, opcode.MulOvfUn: ir.OpUMulChecked,
}

// kinds holds the type that is part of an instruction's name.
var kinds = [opcode.Count]types.Kind{
	opcode.LdindI1: types.I1, opcode.LdindI2: types.I2, opcode.LdindI4: types.I4, opcode.LdindI8: types.I8,
	opcode.LdindU1: types.U1, opcode.LdindU2: types.U2, opcode.LdindU4: types.U4, opcode.LdindI: types.I,
	opcode.LdindR4: types.R4, opcode.LdindR8: types.R8, opcode.LdindRef: types.Class,

	opcode.StindI1: types.I1, opcode.StindI2: types.I2, opcode.StindI4: types.I4, opcode.StindI8: types.I8,
	opcode.StindI: types.I, opcode.StindR4: types.R4, opcode.StindR8: types.R8, opcode.StindRef: types.Class,

	opcode.LdelemI1: types.I1, opcode.LdelemI2: types.I2, opcode.LdelemI4: types.I4, opcode.LdelemI8: types.I8,
	opcode.LdelemU1: types.U1, opcode.LdelemU2: types.U2, opcode.LdelemU4: types.U4, opcode.LdelemI: types.I,
	opcode.LdelemR4: types.R4, opcode.LdelemR8: types.R8, opcode.LdelemRef: types.Class,

	opcode.StelemI1: types.I1, opcode.StelemI2: types.I2, opcode.StelemI4: types.I4, opcode.StelemI8: types.I8,
	opcode.StelemI: types.I, opcode.StelemR4: types.R4, opcode.StelemR8: types.R8, opcode.StelemRef: types.Class,

	opcode.ConvI1: types.I1, opcode.ConvI2: types.I2, opcode.ConvI4: types.I4, opcode.ConvI8: types.I8, opcode.ConvI: types.I8,
	opcode.ConvU1: types.U1, opcode.ConvU2: types.U2, opcode.ConvU4: types.U4, opcode.ConvU8: types.U8, opcode.ConvU: types.U8,

	opcode.ConvOvfI1: types.I1, opcode.ConvOvfI2: types.I2, opcode.ConvOvfI4: types.I4, opcode.ConvOvfI8: types.I8,
	opcode.ConvOvfU1: types.U1, opcode.ConvOvfU2: types.U2, opcode.ConvOvfU4: types.U4, opcode.ConvOvfU8: types.U8,
	opcode.ConvOvfI: types.I8, opcode.ConvOvfU: types.U8,

	opcode.ConvOvfI1Un: types.I1, opcode.ConvOvfI2Un: types.I2, opcode.ConvOvfI4Un: types.I4, opcode.ConvOvfI8Un: types.I8,
	opcode.ConvOvfU1Un: types.U1, opcode.ConvOvfU2Un: types.U2, opcode.ConvOvfU4Un: types.U4, opcode.ConvOvfU8Un: types.U8,
	opcode.ConvOvfIUn: types.I8, opcode.ConvOvfUUn: types.U8,
}
