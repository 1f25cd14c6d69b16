package opt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cil/cil/internal/ir"
)

// Check reports the first rule of the IR that f breaks. It does not change f.
func Check(f *ir.Func) error {
	for _, b := range f.Blocks {
		if err := checkShape(b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
	}
	o := &optimizer{Func: &ir.Func{}}
	o.info = make([]blockInfo, f.NumBlocks())
	for _, b := range f.Blocks {
		if len(b.Preds) == 0 {
			o.visit(b)
		}
	}
	o.Blocks, o.hasCycle = o.postorder, true
	slices.Reverse(o.Blocks)
	place := make([]int, f.NumValues())
	for i, b := range o.Blocks {
		o.info[b.ID].rank = int32(i + 1)
		for j, v := range b.Values {
			place[v.ID] = j + 1
		}
	}
	o.findDominators()
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			if err := errors.Join(o.checkOperands(v, place), checkTypes(f, v)); err != nil {
				return fmt.Errorf("%v: %s: %w", b, v.Definition(), err)
			}
		}
	}
	return nil
}

func checkShape(b *ir.Block) error {
	if len(b.Values) == 0 || !b.Terminator().Op.IsTerminator() {
		return errors.New("no terminator")
	}
	want := map[ir.Op]int{ir.OpJump: 1, ir.OpIf: 2, ir.OpSwitch: max(len(b.Succs), 1)}[b.Terminator().Op]
	if len(b.Succs) != want {
		return fmt.Errorf("%d successors", len(b.Succs))
	}
	for _, succ := range b.Succs {
		if countOf(b.Succs, succ) != countOf(succ.Preds, b) {
			return fmt.Errorf("the ends of the edge to %v disagree", succ)
		}
	}
	for _, pred := range b.Preds {
		if !slices.Contains(pred.Succs, b) {
			return fmt.Errorf("%v does not lead here", pred)
		}
	}
	for i, v := range b.Values {
		switch {
		case v.Block != b || v.Op.IsFloating() || v.Op == ir.OpCopy || v.Op.IsTerminator() && i != len(b.Values)-1:
			return fmt.Errorf("%s does not belong here", v.Definition())
		case v.Op == ir.OpPhi && (i >= len(b.Phis()) || len(v.Args) != len(b.Preds)):
			return fmt.Errorf("%s is misplaced, or has the wrong number of arguments", v.Definition())
		}
	}
	return nil
}

func countOf(blocks []*ir.Block, b *ir.Block) int {
	n := 0
	for _, other := range blocks {
		if other == b {
			n++
		}
	}
	return n
}

func (o *optimizer) checkOperands(v *ir.Value, place []int) error {
	for i, arg := range v.Args {
		use := v.Block
		if v.Op == ir.OpPhi {
			use = use.Preds[i]
		}
		switch {
		case arg.Op.IsFloating():
		case place[arg.ID] == 0:
			return fmt.Errorf("%v is in no block", arg)
		case arg.Type == ir.Void && v.Op != ir.OpResult:
			return fmt.Errorf("%v has no value", arg)
		case !o.dominates(arg.Block, use) || v.Op != ir.OpPhi && arg.Block == use && place[arg.ID] >= place[v.ID]:
			return fmt.Errorf("%v does not dominate its use", arg)
		}
	}
	return nil
}

// agree reports whether values of two types can stand for each other.
func agree(a, b ir.Type) bool {
	return a == b || a.IsInteger() && b.IsInteger() && a.Size() == b.Size()
}

func checkTypes(f *ir.Func, v *ir.Value) error {
	all := func(t ir.Type, args []*ir.Value) bool {
		return !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !agree(t, arg.Type) })
	}
	ok := true
	switch op := v.Op; {
	case op >= ir.OpShl && op <= ir.OpRotl:
		ok = all(v.Type, v.Args[:1]) && v.Args[1].Type == ir.I32
	case op >= ir.OpAdd && op <= ir.OpRound, op == ir.OpPhi, op == ir.OpFusedMulAdd:
		ok = all(v.Type, v.Args)
	case op == ir.OpBitcast:
		ok = v.Type.Size() == v.Args[0].Type.Size()
	case op.HasCond(), op == ir.OpBoundsCheck:
		ok = agree(v.Args[0].Type, v.Args[1].Type) && all(v.Type, v.Args[2:])
	case op == ir.OpAddr, op == ir.OpNullCheck:
		ok = agree(v.Args[0].Type, ir.Ptr)
	case op == ir.OpLoad:
		ok = agree(v.Args[0].Type, ir.Ptr) && v.Width > 0 && int(v.Width) <= v.Type.Size()
	case op == ir.OpStore:
		ok = agree(v.Args[0].Type, ir.Ptr) && v.Width > 0 && int(v.Width) <= v.Stored().Type.Size()
	case op == ir.OpReturn:
		ok = slices.EqualFunc(f.Sig.Results, v.Args, func(t ir.Type, arg *ir.Value) bool { return agree(t, arg.Type) })
	}
	if !ok {
		return errors.New("the operands have the wrong types")
	}
	return nil
}
