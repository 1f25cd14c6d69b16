// Package explain describes instructions to people, from the table in package opcode.
package explain

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/opcode"
)

// Find returns the instruction of a name or an encoding in hexadecimal, or else all whose names go on from it, as conv.i4 does from conv.
func Find(name string) ([]opcode.Op, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, spelling := range []string{name, name + ".", strings.ReplaceAll(name, "_", ".")} {
		if op, ok := opcode.Lookup(spelling); ok {
			return []opcode.Op{op}, nil
		}
	}
	encoded := strings.NewReplacer("0x", "", " ", "").Replace(name)
	var family []opcode.Op
	for op := range opcode.All() {
		if fmt.Sprintf("%x", op.Append(nil)) == encoded {
			return []opcode.Op{op}, nil
		}
		if strings.HasPrefix(op.String(), name) {
			family = append(family, op)
		}
	}
	if family != nil {
		return family, nil
	}
	nearest := diag.Nearest(name, func(yield func(string) bool) {
		for op := range opcode.All() {
			if !yield(op.String()) {
				return
			}
		}
	})
	if nearest == "" {
		return nil, fmt.Errorf("there is no instruction %q: cil explain alone lists them all", name)
	}
	return nil, fmt.Errorf("there is no instruction %q: did you mean %s?", name, nearest)
}

// Write describes one instruction in full, or several with a line each.
func Write(w io.Writer, ops []opcode.Op) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var text strings.Builder
	if len(ops) == 1 {
		describe(&text, ops[0])
	} else {
		for _, op := range ops {
			fmt.Fprintf(&text, "%s\t%s\n", op, op.Info().Meaning)
		}
	}
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}

var operands = [...]struct{ placeholder, meaning string }{
	opcode.OperandInt8:        {"NUMBER", "an int8, -128 to 127"},
	opcode.OperandUint8:       {"NUMBER", "a uint8"},
	opcode.OperandInt32:       {"NUMBER", "an int32"},
	opcode.OperandInt64:       {"NUMBER", "an int64"},
	opcode.OperandFloat32:     {"NUMBER", "a float32"},
	opcode.OperandFloat64:     {"NUMBER", "a float64"},
	opcode.OperandShortArg:    {"ARGUMENT", "the name or number of an argument, up to 255"},
	opcode.OperandArg:         {"ARGUMENT", "the name or number of an argument"},
	opcode.OperandShortLocal:  {"LOCAL", "the name or number of a local variable, up to 255"},
	opcode.OperandLocal:       {"LOCAL", "the name or number of a local variable"},
	opcode.OperandShortBranch: {"LABEL", "a label, from -128 to 127 bytes after the next instruction"},
	opcode.OperandBranch:      {"LABEL", "a label"},
	opcode.OperandSwitch:      {"(LABEL, ...)", "a list of labels"},
	opcode.OperandMethod:      {"METHOD", "a method, such as int32 Maths::Add(int32, int32)"},
	opcode.OperandField:       {"FIELD", "a field, such as int32 Point::x"},
	opcode.OperandType:        {"TYPE", "a type, such as int32 or [mscorlib]System.String"},
	opcode.OperandToken:       {"MEMBER", "a type, or the word method or field and then one of those"},
	opcode.OperandString:      {"STRING", "text in double quotes"},
	opcode.OperandSignature:   {"SIGNATURE", "a call's signature, such as int32(int32, int32)"},
}

func describe(text *strings.Builder, op opcode.Op) {
	info := op.Info()
	operand := operands[info.Operand]
	fmt.Fprintf(text, "%s\n\n%s\n\n", strings.TrimSpace(info.Name+" "+operand.placeholder), info.Meaning)
	row := func(name string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			fmt.Fprintf(text, "  %s\t%s\n", name, wrap(values))
		}
	}
	row("Stack", Transition(op))
	row("Operand", operand.meaning)
	row("Throws", info.Throws.Names()...)
	row("Encoding", encoding(op))
	row("Also spelt", op.Aliases()...)
	row("See also", relatives(op)...)
}

// wrap lists values, on as many lines of the second column as they need.
func wrap(values []string) string {
	const width = 64
	text, column := values[0], len(values[0])
	for _, value := range values[1:] {
		if column += len(value) + 2; column > width {
			text, column = text+",\n\t"+value, len(value)
		} else {
			text += ", " + value
		}
	}
	return text
}

func encoding(op opcode.Op) string {
	text := fmt.Sprintf("% X", op.Append(nil))
	switch operand := op.Info().Operand; {
	case operand == opcode.OperandSwitch:
		return text + ", then a count and each offset, in 4 bytes each"
	case operand.IsToken():
		return text + ", then a token of 4 bytes"
	case operand.Size() == 1:
		return text + ", then 1 byte"
	case operand.Size() > 1:
		return fmt.Sprintf("%s, then %d bytes", text, operand.Size())
	}
	return text
}

func family(op opcode.Op) string {
	name, _, _ := strings.Cut(op.String(), ".")
	return name
}

func relatives(op opcode.Op) []string {
	var names []string
	for other := range opcode.All() {
		if other != op && family(other) == family(op) {
			names = append(names, other.String())
		}
	}
	return names
}
