// Package flow decodes a method body into instructions, basic blocks and a
// tree of exception regions, and holds the rules of the evaluation stack that
// need no type system. The compiler, the verifier and the assembler share it.
package flow

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Prefix is a set of prefixes (III.2).
type Prefix uint8

// The prefixes.
const (
	Tail Prefix = 1 << iota
	Volatile
	Unaligned
	Constrained
	Readonly
	No
)

// Instr is an instruction with its prefixes folded in.
type Instr struct {
	Op         opcode.Op // the long form: ldarg for ldarg.0, br for br.s
	Prefixes   Prefix
	Offset     uint32 // of the first prefix
	OpOffset   uint32 // of the opcode itself
	Constraint metadata.Token
	// Operand is an integer, the bits of a float, a variable's index, a token
	// or the index of the block that a branch goes to. For a switch see Graph.Targets.
	Operand int64
}

// Token returns the operand as a token.
func (in *Instr) Token() metadata.Token { return metadata.Token(in.Operand) }

// Block is a run of instructions that is entered only at its first.
type Block struct {
	Start, End   uint32 // offsets
	First, Limit int32  // it holds Instrs[First:Limit]
	Region       int32  // the innermost; 0 is the method itself
	Preds        int32  // incoming branches and fall-throughs; entering the method counts
	LoopHead     bool   // a backward branch goes here
	FallsThrough bool   // control can run on past its end
	FallsOff     bool   // it falls through and is the last: an error if it is reached
}

// Graph is a decoded method body. Building again reuses its memory.
type Graph struct {
	Code    []byte
	Instrs  []Instr
	Blocks  []Block
	Regions []Region // each before those inside it
	Clauses []Clause // in the order of the file

	targets []int32 // for each switch, a count and then the blocks
	marks   []int32 // by offset: mark bits, and then the index of the block that starts there
	spans   []span
	depths  []int32
	work    []int32
}

const (
	startsInstr = 1 << iota
	startsBlock
)

// Error is a broken rule. Its Code is the verifier's.
type Error struct {
	Code    string
	Offset  uint32
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("IL_%04x: %s", e.Offset, e.Message) }

func errorAt(code string, offset uint32, format string, args ...any) *Error {
	return &Error{Code: code, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Build decodes a body. Its error, an *Error, means that the code or the
// clauses have no structure at all, and leaves the graph unusable.
func (g *Graph) Build(code []byte, clauses []metadata.Clause) error {
	g.Code, g.Instrs, g.Blocks, g.targets = code, g.Instrs[:0], g.Blocks[:0], g.targets[:0]
	if len(code) == 0 {
		return errorAt("CodeSizeZero", 0, "the method has no instructions")
	}
	g.marks = slices.Grow(g.marks[:0], len(code)+1)[:len(code)+1]
	clear(g.marks)
	if err := g.decode(); err != nil {
		return err
	}
	if err := g.buildRegions(clauses); err != nil {
		return err
	}
	if err := g.split(); err != nil {
		return err
	}
	g.link()
	g.assignRegions()
	return nil
}

func prefixOf(op opcode.Op) Prefix {
	switch op {
	case opcode.Tail:
		return Tail
	case opcode.Volatile:
		return Volatile
	case opcode.Unaligned:
		return Unaligned
	case opcode.Constrained:
		return Constrained
	case opcode.Readonly:
		return Readonly
	}
	return No
}

func (g *Graph) decode() *Error {
	code, marks := g.Code, g.marks
	instrs := g.Instrs[:cap(g.Instrs)]
	count := 0
	for offset := 0; offset < len(code); count++ {
		if count == len(instrs) {
			instrs = slices.Grow(instrs, 16+(len(code)-offset)/3)
			instrs = instrs[:cap(instrs)]
		}
		in := &instrs[count]
		marks[offset] |= startsInstr
		op := opcode.Op(code[offset])
		info := op.Info()
		in.Op, in.Prefixes, in.Constraint, in.Offset, in.OpOffset = op, 0, 0, uint32(offset), uint32(offset)
		// Four instructions in five are one byte, alone or with a token, and go on to the next.
		switch plain := info.Flow <= opcode.FlowCall && info.Name != ""; {
		case plain && info.Operand == opcode.OperandNone:
			in.Operand = int64(info.Implied)
			if info.Long != opcode.Nop {
				in.Op = info.Long
			}
			offset++
		case plain && info.Operand.IsToken() && offset+5 <= len(code):
			in.Operand = int64(binary.LittleEndian.Uint32(code[offset+1:]))
			offset += 5
		default:
			var err *Error
			if offset, err = g.decodeAny(in, offset); err != nil {
				return err
			}
		}
	}
	g.Instrs = instrs[:count]
	marks[0] |= startsBlock
	marks[len(code)] = startsInstr | startsBlock
	return nil
}

// decodeAny reads an instruction with its prefixes, and returns the offset of the next.
func (g *Graph) decodeAny(in *Instr, offset int) (int, *Error) {
	for offset < len(g.Code) {
		raw, err := opcode.Decode(g.Code, offset)
		if err != nil {
			problem, _ := errors.AsType[*opcode.DecodeError](err)
			return 0, errorAt("UnknownOpcode", uint32(offset), "%s", problem.Problem)
		}
		offset = raw.Next
		info := raw.Op.Info()
		if info.Flow == opcode.FlowPrefix {
			in.Prefixes |= prefixOf(raw.Op)
			if raw.Op == opcode.Constrained {
				in.Constraint = metadata.Token(raw.Operand)
			}
			continue
		}
		in.Op, in.OpOffset, in.Operand = raw.Op.Long(), uint32(raw.Offset), raw.Operand
		if info.Operand == opcode.OperandNone {
			in.Operand = int64(info.Implied)
		}
		if info.Flow < opcode.FlowPrefix {
			return offset, nil
		}
		g.marks[offset] |= startsBlock
		return offset, g.markTargets(&raw, in)
	}
	return 0, errorAt("MethodEnd", in.Offset, "the method ends with a prefix")
}

func (g *Graph) markTargets(raw *opcode.Instruction, in *Instr) *Error {
	count := raw.NumTargets()
	if in.Op == opcode.Switch {
		in.Operand = int64(len(g.targets))
		g.targets = append(g.targets, int32(count))
	}
	for i := range count {
		target := raw.Target(i)
		if target < 0 || target >= len(g.Code) {
			return errorAt("BadBranch", in.Offset, "%v goes to offset %d, outside the method's %d bytes", in.Op, target, len(g.Code))
		}
		g.marks[target] |= startsBlock
		if in.Op == opcode.Switch {
			g.targets = append(g.targets, int32(target))
		}
	}
	return nil
}

// split makes the blocks, and replaces the mark at the start of each by its index.
func (g *Graph) split() *Error {
	if offset := slices.Index(g.marks, startsBlock); offset >= 0 {
		return g.badTarget(offset)
	}
	for i := range g.Instrs {
		offset := g.Instrs[i].Offset
		if g.marks[offset]&startsBlock == 0 {
			continue
		}
		if i > 0 {
			last := &g.Blocks[len(g.Blocks)-1]
			last.End, last.Limit = offset, int32(i)
		}
		g.marks[offset] = int32(len(g.Blocks))
		g.Blocks = append(g.Blocks, Block{Start: offset, End: uint32(len(g.Code)), First: int32(i), Limit: int32(len(g.Instrs))})
	}
	return nil
}

func (g *Graph) badTarget(target int) *Error {
	var from uint32
	for i := range g.Instrs {
		in := &g.Instrs[i]
		if in.Op.Info().Operand.IsBranch() && int(in.Operand) == target || in.Op == opcode.Switch && slices.Contains(g.Targets(in), int32(target)) {
			from = in.Offset
			break
		}
	}
	return errorAt("BadJumpTarget", from, "a branch goes to IL_%04x, which is inside an instruction or just after a prefix", target)
}

// link turns branch offsets into block indexes and counts the edges.
func (g *Graph) link() {
	g.Blocks[0].Preds = 1
	edge := func(from int, offset int32) int32 {
		to := g.marks[offset]
		g.Blocks[to].Preds++
		g.Blocks[to].LoopHead = g.Blocks[to].LoopHead || int(to) <= from
		return to
	}
	for b := range g.Blocks {
		block := &g.Blocks[b]
		last := &g.Instrs[block.Limit-1]
		info := last.Op.Info()
		if info.Operand.IsBranch() {
			last.Operand = int64(edge(b, int32(last.Operand)))
		} else if last.Op == opcode.Switch {
			targets := g.Targets(last)
			for i, offset := range targets {
				targets[i] = edge(b, offset)
			}
		}
		if block.FallsThrough = info.Flow.FallsThrough(); block.FallsThrough {
			if block.FallsOff = b == len(g.Blocks)-1; !block.FallsOff {
				g.Blocks[b+1].Preds++
			}
		}
	}
}

// Targets returns the blocks of the cases of a switch.
func (g *Graph) Targets(in *Instr) []int32 {
	return g.targets[in.Operand+1:][:g.targets[in.Operand]]
}

// Last returns the instruction that ends a block.
func (g *Graph) Last(b int32) *Instr { return &g.Instrs[g.Blocks[b].Limit-1] }

// Successors appends to buf the blocks that b branches or leaves to, and then the one that it falls into.
func (g *Graph) Successors(b int32, buf []int32) []int32 {
	if last := g.Last(b); last.Op == opcode.Switch {
		buf = append(buf, g.Targets(last)...)
	} else if last.Op.Info().Operand.IsBranch() {
		buf = append(buf, int32(last.Operand))
	}
	if block := &g.Blocks[b]; block.FallsThrough && !block.FallsOff {
		buf = append(buf, b+1)
	}
	return buf
}

// BlockAt returns the block that holds an offset.
func (g *Graph) BlockAt(offset uint32) int32 {
	return int32(sort.Search(len(g.Blocks)-1, func(b int) bool { return g.Blocks[b].End > offset }))
}
