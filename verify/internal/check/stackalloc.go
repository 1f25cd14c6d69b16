package check

import (
	"math"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// C# compiles stackalloc into a span as
//
//	size, localloc, {dup, [offset, add], value, store}, count, newobj Span<T>(void*, int32)
//
// While the address stays on the stack it is marked as allocated, and the room
// after it is known. Whatever is written within that room is safe, since only the
// span can read it, and its constructor refuses a T that holds references.

// An extent is a constant size: count times the size of unit, or of a byte if that is nil.
type extent struct {
	count int64
	unit  *types.Type
}

// holds reports whether room is at least need.
func (room extent) holds(need extent) bool {
	switch {
	case need.count == 0:
		return true
	case room.unit != nil:
		return need.unit != nil && sameStorage(room.unit, need.unit) && need.count <= room.count
	case need.unit == nil:
		return need.count <= room.count
	}
	layout, err := need.unit.Layout()
	return err == nil && !need.unit.IsOpen() && need.count*int64(layout.Size) <= room.count
}

// extentBefore reads the constant that the instructions before the current one compute.
func (c *Checker) extentBefore() (size extent, ok bool) {
	back, scale := int32(1), extent{count: 1}
	if op := c.previous(1).Op; op == opcode.Mul || op == opcode.MulOvfUn {
		if scale, ok = c.factor(c.previous(2)); !ok {
			return extent{}, false
		}
		back = 3
	}
	if op := c.previous(back).Op; op == opcode.ConvI || op == opcode.ConvU {
		back++
	}
	size, ok = c.factor(c.previous(back))
	if scale.unit != nil {
		ok, size.unit = ok && size.unit == nil, scale.unit
	}
	size.count *= scale.count
	return size, ok && size.count <= math.MaxInt32
}

func (c *Checker) factor(in flow.Instr) (extent, bool) {
	if in.Op == opcode.Sizeof {
		t, err := c.module.Type(in.Token(), c.context)
		return extent{1, t}, err == nil
	}
	return extent{count: in.Operand}, in.Op == opcode.LdcI4 && in.Operand >= 0
}

// allocation returns the address that the current instruction gives, with that room after it.
func (c *Checker) allocation(room extent) value {
	if c.rooms == nil {
		c.rooms = map[uint32]extent{}
	}
	c.rooms[uint32(c.index)] = room
	return value{kind: flow.NativeInt, flags: allocated, reach: reach{targets: uint32(c.index)}}
}

func (c *Checker) hasRoom(address value, need extent) bool {
	return address.kind == flow.NativeInt && address.flags&allocated != 0 && c.rooms[address.targets].holds(need)
}

func (c *Checker) stackAllocate() {
	c.integer(c.pop(), "the size")
	for r := c.graph.Blocks[c.block].Region; r != 0; r = c.graph.Regions[r].Parent {
		if kind := c.graph.Regions[r].Kind; kind != flow.Try {
			c.report(Invalid, "LocallocInHandler", "localloc is not allowed in a %v", kind)
		}
	}
	if len(c.stack) > 0 {
		c.report(Invalid, "LocallocStackNotEmpty", "localloc needs a stack that holds only the size")
	}
	size, constant := c.extentBefore()
	if constant && c.initLocals && (c.following(1).Op == opcode.Dup || c.following(2).Op == opcode.Newobj) {
		c.push(c.allocation(size))
		return
	}
	if !c.isVariableSpan(c.index) {
		c.report(Unverifiable, "Unverifiable", "localloc gives an unmanaged pointer")
	}
	c.pushKind(flow.NativeInt)
}

// advance returns the sum of an allocated address and the offset just computed.
func (c *Checker) advance(address value) value {
	offset, constant := c.extentBefore()
	if !constant || !c.hasRoom(address, offset) {
		return value{kind: flow.NativeInt}
	}
	room := c.rooms[address.targets]
	if (room.unit == nil) != (offset.unit == nil) {
		return value{kind: flow.NativeInt}
	}
	return c.allocation(extent{room.count - offset.count, room.unit})
}

// blockOperation checks cpblk and initblk.
func (c *Checker) blockOperation() {
	operands := c.take(3)
	c.integer(operands[2], "the size")
	size := c.previous(1)
	fits := size.Op == opcode.LdcI4 && size.Operand >= 0 && c.hasRoom(operands[0], extent{count: size.Operand})
	if c.in.Op == opcode.Initblk && fits {
		c.integer(operands[1], "the value")
	} else if !fits || !c.copiesConstantData(size.Operand) {
		c.report(Unverifiable, "Unverifiable", "%v writes memory without regard to its type", c.in.Op)
	}
}

// copiesConstantData reports whether the source of cpblk is at least size bytes of the image:
//
//	ldsflda data
//	ldtoken data, call CreateSpan<T>, stloc s, ldloca s, ldc.i4.0, call get_Item
func (c *Checker) copiesConstantData(size int64) bool {
	if source := c.previous(2); source.Op == opcode.Ldsflda {
		return c.holdsData(source, size)
	}
	data, store, load, index := c.previous(7), c.previous(5), c.previous(4), c.previous(3)
	return data.Op == opcode.Ldtoken && c.holdsData(data, size) &&
		c.callsCore(c.previous(6), "RuntimeHelpers", "CreateSpan") &&
		store.Op == opcode.Stloc && load.Op == opcode.Ldloca && store.Operand == load.Operand &&
		index.Op == opcode.LdcI4 && index.Operand == 0 &&
		c.callsCore(c.previous(2), readOnlySpan, "get_Item")
}

func (c *Checker) callsCore(in flow.Instr, owner, name string) bool {
	if in.Op != opcode.Call {
		return false
	}
	m, err := c.module.Method(in.Token(), c.context)
	return err == nil && m.Name == name && m.Owner.Name == owner && m.Module == c.module.Loader.CoreModule()
}

// isVariableSpan reports whether the localloc at an index gives zeroed memory
// straight to a span whose length is the variable that sized it:
//
//	n, conv.u, [sizeof T or ldc.i4, mul.ovf.un], localloc, n, newobj Span<T>(void*, int32)
func (c *Checker) isVariableSpan(at int32) bool {
	block := &c.graph.Blocks[c.block]
	before, after := c.graph.Instrs[block.First:at], c.graph.Instrs[at+1:block.Limit]
	if !c.initLocals || len(after) < 2 || after[1].Op != opcode.Newobj {
		return false
	}
	ctor, err := c.module.Method(after[1].Token(), c.context)
	if err != nil {
		return false
	}
	sig, err := ctor.Signature()
	if err != nil || spanElement(ctor, sig) == nil {
		return false
	}
	scale, ok := extent{count: 1}, true
	if n := len(before); n >= 2 && before[n-1].Op == opcode.MulOvfUn {
		scale, ok = c.factor(before[n-2])
		before = before[:n-2]
	}
	n := len(before)
	if !ok || n < 2 || before[n-1].Op != opcode.ConvU || !scale.holds(extent{1, ctor.Owner.Args[0]}) {
		return false
	}
	size, count := before[n-2], after[0]
	return (size.Op == opcode.Ldloc || size.Op == opcode.Ldarg) && size.Op == count.Op && size.Operand == count.Operand
}
