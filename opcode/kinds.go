package opcode

// An Operand is the kind of value that follows an opcode in the code.
type Operand uint8

// The kinds of operand. Those from OperandMethod on are metadata tokens.
const (
	OperandNone Operand = iota
	OperandInt8
	OperandUint8
	OperandInt32
	OperandInt64
	OperandFloat32
	OperandFloat64
	OperandShortArg
	OperandArg
	OperandShortLocal
	OperandLocal
	OperandShortBranch
	OperandBranch
	OperandSwitch
	OperandMethod
	OperandField
	OperandType
	OperandToken // a type, method or field
	OperandString
	OperandSignature
)

var operandSizes = [...]uint8{
	OperandInt8: 1, OperandUint8: 1, OperandShortArg: 1, OperandShortLocal: 1, OperandShortBranch: 1,
	OperandArg: 2, OperandLocal: 2,
	OperandInt32: 4, OperandFloat32: 4, OperandBranch: 4, OperandSwitch: 4,
	OperandMethod: 4, OperandField: 4, OperandType: 4, OperandToken: 4, OperandString: 4, OperandSignature: 4,
	OperandInt64: 8, OperandFloat64: 8,
}

// Size returns the length of the operand in bytes. For a switch it is that of
// the count, which 4 bytes for each target follow.
func (o Operand) Size() int { return int(operandSizes[o]) }

// IsToken reports whether the operand is a metadata token.
func (o Operand) IsToken() bool { return o >= OperandMethod }

// IsBranch reports whether the operand is a single branch target.
func (o Operand) IsBranch() bool { return o == OperandShortBranch || o == OperandBranch }

// Flow says where control goes after an instruction.
type Flow uint8

// The kinds of control flow.
const (
	FlowNext       Flow = iota // to the next instruction
	FlowCall                   // into a method, then to the next instruction
	FlowPrefix                 // to the next instruction, which this one modifies
	FlowCondBranch             // to a target or the next instruction; includes switch
	FlowBranch                 // to the target; includes leave
	FlowReturn                 // out of the method or handler: ret, jmp, endfinally, endfilter
	FlowThrow                  // to an exception handler
)

// FallsThrough reports whether the next instruction can run after this one.
func (f Flow) FallsThrough() bool { return f <= FlowCondBranch }

// Throws is the set of exceptions that an instruction itself can raise.
type Throws uint16

// The exceptions. The last three come from resolving the operand.
const (
	ThrowsNullReference Throws = 1 << iota
	ThrowsIndexOutOfRange
	ThrowsArrayTypeMismatch
	ThrowsInvalidCast
	ThrowsDivideByZero
	ThrowsOverflow
	ThrowsOutOfMemory
	ThrowsStackOverflow
	ThrowsTypeLoad
	ThrowsMissingMember
	ThrowsAccess
)

// Names returns the exception types in the set, all of namespace System.
func (t Throws) Names() []string {
	var names []string
	for bit, name := range [...]string{
		"NullReference", "IndexOutOfRange", "ArrayTypeMismatch", "InvalidCast", "DivideByZero", "Overflow",
		"OutOfMemory", "StackOverflow", "TypeLoad", "MissingMember", "MemberAccess",
	} {
		if t>>bit&1 != 0 {
			names = append(names, name+"Exception")
		}
	}
	return names
}
