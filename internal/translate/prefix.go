package translate

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/opcode"
)

// checkPrefixes refuses a prefix on an instruction that cannot have it (III.2).
func (t *Translator) checkPrefixes(in *flow.Instr) {
	switch {
	case !t.frame.body.Checked:
	case in.Prefixes&(flow.Tail|flow.Volatile|flow.Unaligned|flow.Readonly|flow.Constrained)&^allowedPrefixes(in.Op) != 0:
		t.invalid("%s cannot take this prefix (III.2)", in.Op)
	case in.Prefixes&flow.Tail != 0 && !t.returnsNext():
		t.invalid("a tail call must be followed by ret (III.2.4)")
	}
}

func allowedPrefixes(op opcode.Op) flow.Prefix {
	const access = flow.Volatile | flow.Unaligned
	switch op {
	case opcode.Call, opcode.Callvirt:
		return flow.Tail | flow.Constrained | flow.Readonly
	case opcode.Calli:
		return flow.Tail
	case opcode.Ldftn:
		return flow.Constrained
	case opcode.Ldelema:
		return flow.Readonly
	case opcode.Ldsfld, opcode.Stsfld:
		return flow.Volatile
	case opcode.Ldfld, opcode.Stfld, opcode.Ldobj, opcode.Stobj, opcode.Initblk, opcode.Cpblk, opcode.Initobj, opcode.StindI:
		return access
	}
	if op >= opcode.LdindI1 && op <= opcode.StindR8 {
		return access
	}
	return 0
}
