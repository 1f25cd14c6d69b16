package explain

import (
	"strings"

	"github.com/cil/cil/opcode"
)

// Transition draws the stack before and after an instruction, with its top on the right.
func Transition(op opcode.Op) string {
	switch op.Long() {
	case opcode.Leave, opcode.Endfinally:
		return "… → empty"
	case opcode.Jmp:
		return "empty → empty"
	case opcode.Ret:
		return "result if any → the caller's stack, with the result"
	}
	taken, left := stackNames(op)
	return strings.TrimSuffix("…, "+taken, ", ") + " → " + strings.TrimSuffix("…, "+left, ", ")
}

// stackNames names the values that the table counts.
func stackNames(op opcode.Op) (taken, left string) {
	switch family(op) {
	case "call":
		return "arguments", "result if any"
	case "callvirt":
		return "object, arguments", "result if any"
	case "calli":
		return "arguments, function", "result if any"
	case "newobj":
		return "arguments", "object"
	case "dup":
		return "value", "value, value"
	case "ldarga", "ldloca", "ldsflda":
		return "", "address"
	case "ldind", "ldobj":
		return "address", "value"
	case "stind", "stobj":
		return "address, value", ""
	case "initobj":
		return "address", ""
	case "cpobj":
		return "destination, source", ""
	case "cpblk":
		return "destination, source, size", ""
	case "initblk":
		return "address, value, size", ""
	case "localloc":
		return "size", "address"
	case "shl", "shr":
		return "value, count", "result"
	case "switch":
		return "index", ""
	case "ldstr":
		return "", "string"
	case "ldnull":
		return "", "null"
	case "sizeof":
		return "", "size"
	case "ldtoken", "arglist":
		return "", "handle"
	}
	return objectStackNames(op)
}

func objectStackNames(op opcode.Op) (taken, left string) {
	switch op {
	case opcode.UnboxAny, opcode.Ldfld:
		return "object", "value"
	case opcode.Unbox, opcode.Ldflda:
		return "object", "address"
	case opcode.Stfld:
		return "object, value", ""
	case opcode.Box:
		return "value", "object"
	case opcode.Castclass:
		return "object", "object"
	case opcode.Isinst:
		return "object", "object or null"
	case opcode.Throw:
		return "exception", ""
	case opcode.Ldftn:
		return "", "function"
	case opcode.Ldvirtftn:
		return "object", "function"
	case opcode.Newarr:
		return "length", "array"
	case opcode.Ldlen:
		return "array", "length"
	case opcode.Ldelema:
		return "array, index", "address"
	case opcode.Mkrefany:
		return "address", "typed reference"
	case opcode.Refanyval:
		return "typed reference", "address"
	case opcode.Refanytype:
		return "typed reference", "handle"
	}
	switch family(op) {
	case "ldelem":
		return "array, index", "value"
	case "stelem":
		return "array, index, value", ""
	}
	info := op.Info()
	if taken = [...]string{"", "value", "a, b"}[info.Pop]; info.Push == 0 {
		return taken, ""
	}
	if info.Pop == 0 {
		return "", "value"
	}
	return taken, "result"
}
