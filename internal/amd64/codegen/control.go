package codegen

import (
	"slices"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

func (c *Compiler) startBlock(b *ir.Block) {
	info := &c.blocks[b.ID]
	if info.loopEnd != 0 {
		c.asm.AlignLoop(info.loopEnd)
	}
	c.asm.Bind(info.label)
	c.seek(b)
	c.placed, c.frameFlags = b, link.Frameless
	switch {
	case info.index == 0:
		c.enterFunction()
	case len(b.Preds) == 0:
		c.frameFlags = 0
		c.enterHandler(info.isFilter)
	case info.framed && (len(b.Preds) > 1 || c.blocks[b.Preds[0].ID].framed):
		c.frameFlags = 0
	}
	if info.framed && c.frameFlags != 0 {
		c.prologue()
	}
	c.markBlock()
	c.emitMoves(c.alloc.Blocks[info.index].Head)
}

// enterFunction counts the call before anything else, so that Redirect can overwrite the count.
func (c *Compiler) enterFunction() {
	clause := c.clause
	c.clause = -1
	c.mark(c.block.Values[0].Pos, 0)
	if i := slices.IndexFunc(c.block.Values, func(v *ir.Value) bool { return v.Op == ir.OpTick }); i >= 0 {
		c.entryTick = c.block.Values[i]
		c.countDown(c.entryTick)
		c.slow[len(c.slow)-1].mark.Live = link.ArgumentRegs
	}
	c.clause = clause
}

func (c *Compiler) jump() {
	to, info := c.block.Succs[0], &c.blocks[c.block.ID]
	if c.planning {
		for i := 0; len(to.Preds) > 1 && to.Values[i].Op == ir.OpPhi; i++ {
			c.alloc.AddPhiArg(c.reg(to.Values[i].Args[info.predIndex]), c.reg(to.Values[i]))
		}
		return
	}
	if len(to.Preds) > 1 && c.blocks[to.ID].framed && c.frameFlags != 0 {
		if bare := c.destination(to); c.returnsBare(bare) {
			c.repeat(bare)
			return
		}
		c.prologue()
	}
	c.goTo(to)
}

func (c *Compiler) branch(v *ir.Value) {
	then, otherwise := c.block.Succs[0], c.block.Succs[1]
	if x, _, cond := comparands(v); x.Op == ir.OpAsType && c.values[x.ID].folded {
		if cond == ir.EQ {
			then, otherwise = otherwise, then
		}
		c.branchOnType(x, then, otherwise)
		return
	}
	if k := c.comparison(v); !c.planning {
		c.fork(c.setFlags(k), then, otherwise)
	}
}

func (c *Compiler) branchOnType(v *ir.Value, match, other *ir.Block) {
	if test := c.typeTest(v); !c.planning {
		c.fork(c.testType(v, test, c.label(other)), match, other)
	}
}

func (c *Compiler) fork(cond x64.Cond, then, otherwise *ir.Block) {
	if c.follows(then) || !c.follows(otherwise) && otherwise.Weight > then.Weight {
		cond, then, otherwise = cond.Not(), otherwise, then
	}
	c.asm.Branch(cond, c.label(then))
	c.goTo(otherwise)
}

func (c *Compiler) jumpTable(v *ir.Value) {
	index, t := c.use(v.Args[0], 0), c.temp()
	if c.planning {
		return
	}
	cases := c.block.Succs[:len(c.block.Succs)-1]
	c.asm.ALUImm(x64.Cmp, 4, x64.R(index), int32(len(cases)))
	c.asm.Branch(x64.AboveOrEqual, c.label(c.block.Succs[len(cases)]))
	if c.jumpTables == 0 {
		c.jumpTables = c.asm.NewLabel()
	}
	info := &c.blocks[c.block.ID]
	if info.tableEnd == 0 {
		for _, b := range cases {
			c.jumpTargets = append(c.jumpTargets, c.label(b))
		}
		info.tableEnd = int32(len(c.jumpTargets))
	}
	c.asm.Lea(t, x64.At(c.jumpTables).Plus(8*(info.tableEnd-int32(len(cases)))))
	c.asm.JumpIndirect(x64.Indexed(t, index, 8, 0))
}
