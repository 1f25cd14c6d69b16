package codegen

import (
	"encoding/binary"
	"slices"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// output is what goes into the object besides instructions.
type output struct {
	symbols     []ir.Symbol
	symbolIndex map[ir.Symbol]int32 // of those past the first few
	constants   []constant
	jumpTables  x64.Label
	jumpTargets []x64.Label
	align       int32
	clause      int32 // of the code being emitted

	tables      link.Tables
	markPoints  []x64.Point
	code, body  []byte
	relocations []x64.Relocation
}

type constant struct {
	low, high uint64
	label     x64.Label
}

func (o *output) reset() {
	clear(o.symbolIndex)
	o.symbols, o.constants, o.jumpTargets, o.markPoints = o.symbols[:0], o.constants[:0], o.jumpTargets[:0], o.markPoints[:0]
	o.tables = link.Tables{Handlers: o.tables.Handlers[:0], Marks: o.tables.Marks[:0], Spills: o.tables.Spills[:0]}
	o.jumpTables, o.align = 0, 16
}

// symbol returns the memory that a symbol names.
func (c *Compiler) symbol(s *ir.Symbol) x64.Operand {
	if c.planning {
		return 0
	}
	return x64.External(int32(link.NumStubs) + c.symbolNumber(s))
}

func (o *output) symbolNumber(s *ir.Symbol) int32 {
	const few = 48
	for i := range o.symbols[:min(len(o.symbols), few)] {
		if known := &o.symbols[i]; known.Method == s.Method && known.Type == s.Type && *known == *s {
			return int32(i)
		}
	}
	number := int32(len(o.symbols))
	if number >= few {
		if known, ok := o.symbolIndex[*s]; ok {
			return known
		}
		if o.symbolIndex == nil {
			o.symbolIndex = map[ir.Symbol]int32{}
		}
		o.symbolIndex[*s] = number
	}
	o.symbols = append(o.symbols, *s)
	return number
}

// constant returns 16 aligned bytes that follow the code.
func (c *Compiler) constant(low, high uint64) x64.Operand {
	const recent = 32
	for _, k := range c.constants[max(0, len(c.constants)-recent):] {
		if k.low == low && k.high == high {
			return x64.At(k.label)
		}
	}
	c.constants = append(c.constants, constant{low, high, c.asm.NewLabel()})
	return x64.At(c.constants[len(c.constants)-1].label)
}

// mark describes the code that follows.
func (c *Compiler) mark(pos ir.Pos, flags link.MarkFlags) {
	c.addMark(link.Mark{Pos: pos, Clause: c.clause, Flags: c.frameFlags | flags})
}

// markBlock ends the latest mark, unless it can stand for the start of this block too.
func (c *Compiler) markBlock() {
	if last := &c.tables.Marks[len(c.tables.Marks)-1]; last.Clause != c.clause || last.Flags&^link.Precise != c.frameFlags {
		c.mark(c.block.Values[0].Pos, 0)
	}
}

// preciseMark describes the current instruction, which calls something with stackSize bytes of arguments.
func (c *Compiler) preciseMark(pos ir.Pos, stackSize int32) link.Mark {
	return link.Mark{
		Pos: pos, Clause: c.clause, Flags: c.frameFlags | link.Precise,
		Live: uint16(c.alloc.Insts[c.position].Live), Position: c.position, Outgoing: stackSize / 8,
	}
}

func (c *Compiler) addMark(m link.Mark) {
	here := c.asm.Here()
	if last := len(c.markPoints) - 1; last >= 0 {
		if c.markPoints[last] == here {
			c.tables.Marks[last] = m
			return
		}
		if c.tables.Marks[last] == m {
			return
		}
	}
	c.tables.Marks, c.markPoints = append(c.tables.Marks, m), append(c.markPoints, here)
}

func (c *Compiler) finish() *engine.Object {
	textEnd := c.asm.Here()
	c.emitData()
	c.asm.Layout()
	c.code, c.relocations = c.asm.Finish(c.code[:0], c.relocations[:0])
	for i, target := range c.jumpTargets {
		binary.LittleEndian.PutUint64(c.code[len(c.code)-8*(len(c.jumpTargets)-i):], uint64(c.asm.LabelOffset(target)))
	}
	for i, point := range c.markPoints {
		c.tables.Marks[i].Offset = c.asm.Offset(point)
	}
	c.listSpills()
	object := &engine.Object{Sites: slices.Clone(c.f.Sites), Clauses: c.clauses()}
	header := link.Header{
		Align: c.align, TextSize: c.asm.Offset(textEnd), JumpTargets: int32(len(c.jumpTargets)),
		FrameSize: c.size, Outgoing: c.outgoing, Saved: int32(c.saved), RefDepth: c.refDepth, RefSize: c.refSize,
	}
	c.body = link.AppendBody(c.body[:0], &header, c.code, c.relocations, &c.tables)
	object.Symbols, object.Body = slices.Clone(c.symbols), slices.Clone(c.body)
	return object
}

func (c *Compiler) emitData() {
	if len(c.constants) == 0 && c.jumpTables == 0 {
		return
	}
	c.asm.Align(16)
	for _, k := range c.constants {
		c.asm.Bind(k.label)
		c.asm.Uint64(k.low)
		c.asm.Uint64(k.high)
	}
	if c.jumpTables != 0 {
		c.asm.Bind(c.jumpTables)
	}
	for range c.jumpTargets {
		c.asm.Uint64(0)
	}
}

func (c *Compiler) listSpills() {
	for _, v := range c.alloc.Spilled() {
		if source := c.sources[v]; source == nil || !source.Type.IsTraced() {
			continue
		}
		depth := c.spills[c.alloc.Values[v].Slot]
		for _, s := range c.alloc.Spans(v) {
			c.tables.Spills = append(c.tables.Spills, link.Spill{Depth: depth, From: s.From, To: s.To})
		}
	}
}

func (c *Compiler) clauses() []engine.Clause {
	if len(c.f.Regions) == 0 {
		return nil
	}
	offset := func(b *ir.Block) int32 {
		if b == nil {
			return 0
		}
		return c.asm.LabelOffset(c.blocks[b.ID].label)
	}
	clauses := make([]engine.Clause, len(c.f.Regions))
	for i, r := range c.f.Regions {
		clauses[i] = engine.Clause{Kind: r.Kind, Next: -1, Class: -1}
		if r.Next != nil {
			clauses[i].Next = r.Next.Index
		}
		if r.Kind == ir.Catch {
			clauses[i].Class = c.symbolNumber(&ir.Symbol{Kind: ir.SymTable, Type: r.Class})
		}
		c.tables.Handlers = append(c.tables.Handlers, link.Handler{Filter: offset(r.Filter), Handler: offset(r.Handler)})
	}
	return clauses
}
