package opcode_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/opcode"
)

func TestTableAgreesWithDotnet(t *testing.T) {
	program := filepath.Join(t.TempDir(), "opcodes.dll")
	testenv.CompileCSharp(t, program, "testdata/opcodes.cs")
	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(testenv.RunOnDotnet(t, program).Stdout, "\r", "")), "\n")
	var got []string
	for op := range opcode.All() {
		if info := op.Info(); op != opcode.No { // .NET never implemented it
			got = append(got, fmt.Sprintf("%v %x %d %d %d", op, op.Append(nil), info.Operand.Size(), info.Pop, info.Push))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLookup(t *testing.T) {
	for op := range opcode.All() {
		for _, name := range append(op.Aliases(), op.String()) {
			if got, ok := opcode.Lookup(name); !ok || got != op {
				t.Errorf("Lookup(%q) = %v, want %v", name, got, op)
			}
		}
	}
	if op, ok := opcode.Lookup("ldc.i4.9"); ok {
		t.Errorf("ldc.i4.9 is %v", op)
	}
}

func TestShortestInvertsCanonical(t *testing.T) {
	for op := range opcode.All() {
		if op.Long() == op {
			continue
		}
		in, err := opcode.Decode(append(op.Append(nil), 100), 0)
		if err != nil {
			t.Fatal(err)
		}
		long := in.Canonical()
		if got := long.Op.Shortest(long.Operand); got != op {
			t.Errorf("%v is %v %d, whose shortest form is %v", op, long.Op, long.Operand, got)
		}
		if got := long.Op.Shortest(256); got != long.Op {
			t.Errorf("%v 256 is shortened to %v", long.Op, got)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	for code, want := range map[string]string{
		"\x24":                 "IL_0000: unknown opcode 24",
		"\xFE":                 "IL_0000: unknown opcode FE",
		"\xFE\x7F":             "IL_0000: unknown opcode FE 7F",
		"\x20\x01":             "IL_0000: the code ends inside the operand of ldc.i4",
		"\x45\xFF\xFF\xFF\xFF": "IL_0000: the code ends inside the operand of switch",
	} {
		if _, err := opcode.Decode([]byte(code), 0); err == nil || err.Error() != want {
			t.Errorf("% X: got %v, want %s", code, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x45\x01\x00\x00\x00\xFB\xFF\xFF\xFF\xFE\x0C\x01\x00\x2A"))
	f.Fuzz(func(t *testing.T, code []byte) {
		for offset := range code {
			in, err := opcode.Decode(code, offset)
			if err == nil && (in.Next <= offset || in.Next > len(code)) {
				t.Fatalf("%v at %d ends at %d", in.Op, offset, in.Next)
			}
			for i := range in.NumTargets() {
				in.Target(i)
			}
		}
	})
}

func ExampleDecode() {
	code := []byte{0x02, 0x2D, 0x02, 0x15, 0x2A, 0x1F, 0xF6, 0x2A}
	for offset := 0; offset < len(code); {
		in, err := opcode.Decode(code, offset)
		if err != nil {
			panic(err)
		}
		general := in.Canonical()
		fmt.Println(offset, in.Op, "=", general.Op, general.Operand)
		offset = in.Next
	}
	// Output:
	// 0 ldarg.0 = ldarg 0
	// 1 brtrue.s = brtrue 5
	// 3 ldc.i4.m1 = ldc.i4 -1
	// 4 ret = ret 0
	// 5 ldc.i4.s = ldc.i4 -10
	// 7 ret = ret 0
}
