package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A loop and a switch, in a try block with a catch, all in one with a finally.
var sample = []byte{
	0x02,       // 00 ldarg.0
	0x2D, 0xFD, // 01 brtrue.s 00
	0x15,                         // 03 ldc.i4.m1
	0x45, 1, 0, 0, 0, 0, 0, 0, 0, // 04 switch (0d)
	0xDE, 0x0C, // 0d leave.s 1b
	0xFE, 0x13, 0x7B, 1, 0, 0, 4, // 0f volatile. ldfld
	0x26,       // 16 pop
	0xDE, 0x02, // 17 leave.s 1b
	0x00, 0xDC, // 19 nop, endfinally
	0x2A, // 1b ret
}

var sampleClauses = []metadata.Clause{
	{Kind: metadata.ClauseCatch, TryLength: 0x0F, HandlerOffset: 0x0F, HandlerLength: 0x0A},
	{Kind: metadata.ClauseFinally, TryLength: 0x19, HandlerOffset: 0x19, HandlerLength: 2},
}

func noEffect(*flow.Instr) (pop, push int, ok bool) { return 0, 0, true }

func TestGraph(t *testing.T) {
	var g flow.Graph
	if err := g.Build(sample, sampleClauses); err != nil {
		t.Fatal(err)
	}
	var got []string
	for b, block := range g.Blocks {
		region := g.Regions[block.Region]
		got = append(got, fmt.Sprintf("%02x %v in %d, to %v, preds %d, loop %v", block.Start, region.Kind, region.Parent, g.Successors(int32(b), nil), block.Preds, block.LoopHead))
	}
	want := []string{
		"00 try block in 1, to [0 1], preds 2, loop true",
		"03 try block in 1, to [2 2], preds 1, loop false",
		"0d try block in 1, to [5], preds 2, loop false",
		"0f catch handler in 1, to [5], preds 0, loop false",
		"19 finally handler in 0, to [], preds 0, loop false",
		"1b method in 0, to [], preds 2, loop false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if in := g.Instrs[2]; in.Op != opcode.LdcI4 || in.Operand != -1 {
		t.Errorf("ldc.i4.m1 became %+v", in)
	}
	if in := g.Instrs[5]; in != (flow.Instr{Op: opcode.Ldfld, Prefixes: flow.Volatile, Offset: 0x0F, OpOffset: 0x11, Operand: 0x04000001}) {
		t.Errorf("volatile. ldfld became %+v", in)
	}
	if deepest, errs := g.Depths(noEffect); deepest != 1 || errs != nil || g.CheckTransfers() != nil {
		t.Errorf("got depth %d, %v and %v", deepest, errs, g.CheckTransfers())
	}
}

func TestBadClauses(t *testing.T) {
	for want, c := range map[string]metadata.Clause{
		"outside the method":    {TryLength: 3, HandlerOffset: 0x19, HandlerLength: 0xFFFFFFFF},
		"inside an instruction": {TryLength: 2, HandlerOffset: 0x1B, HandlerLength: 1},
		"without nesting":       {TryOffset: 0x0D, TryLength: 9, HandlerOffset: 0x1B, HandlerLength: 1},
		"its own handler":       {TryLength: 4, HandlerOffset: 3, HandlerLength: 1},
	} {
		var g flow.Graph
		if err := g.Build(sample, append(slices.Clip(sampleClauses), c)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzBuild checks that a graph, if there is one, agrees with plain decoding.
func FuzzBuild(f *testing.F) {
	f.Add(sample, []byte{0, 0, 0x0F, 0x0F, 0x0A, 0, 2, 0, 0x19, 0x19, 2, 0})
	f.Fuzz(func(t *testing.T, code, table []byte) {
		var clauses []metadata.Clause
		for ; len(table) >= 6; table = table[6:] {
			clauses = append(clauses, metadata.Clause{
				Kind: metadata.ClauseKind(table[0]), TryOffset: uint32(table[1]), TryLength: uint32(table[2]),
				HandlerOffset: uint32(table[3]), HandlerLength: uint32(table[4]), FilterOffset: uint32(table[5]),
			})
		}
		var g flow.Graph
		if g.Build(code, clauses) != nil {
			return
		}
		g.CheckTransfers()
		g.Depths(noEffect)
		for _, in := range g.Instrs {
			raw, err := opcode.Decode(code, int(in.OpOffset))
			want := raw.Canonical()
			if want.Op.Info().Operand.IsBranch() {
				in.Operand = int64(g.Blocks[in.Operand].Start)
			}
			if err != nil || in.Op != want.Op || in.Op != opcode.Switch && in.Operand != want.Operand {
				t.Fatalf("got %+v, want %+v (%v)", in, want, err)
			}
		}
		for _, block := range g.Blocks {
			if region := g.Regions[block.Region]; block.Start < region.Start || block.End > region.End {
				t.Fatalf("block %+v is not in its region %+v", block, region)
			}
		}
	})
}
