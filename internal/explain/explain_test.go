package explain

import (
	"strings"
	"testing"

	"github.com/cil/cil/opcode"
)

func TestNamesAgreeWithTheTable(t *testing.T) {
	count := func(names string) int8 {
		return int8(len(strings.FieldsFunc(names, func(r rune) bool { return r == ',' })))
	}
	for op := range opcode.All() {
		if found, err := Find(op.String()); err != nil || len(found) != 1 || found[0] != op {
			t.Errorf("Find(%q) = %v, %v", op, found, err)
		}
		info := op.Info()
		if info.Pop == opcode.Variable {
			continue
		}
		if taken, left := stackNames(op); count(taken) != info.Pop || count(left) != info.Push {
			t.Errorf("%s takes %d and leaves %d, but is drawn as %s", op, info.Pop, info.Push, Transition(op))
		}
	}
}
