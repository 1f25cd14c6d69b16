package codegen

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// allocate makes an object, or an array of constant length, of size bytes.
func (c *Compiler) allocate(v *ir.Value, size int64, length int32) {
	t, d := c.temp(), c.def(v)
	if c.planning {
		return
	}
	path := slowPath{emit: (*Compiler).askForObject, v: v, d: d, x: regalloc.NoReg, imm: length}
	if size > abi.MaxInlineAllocation {
		c.asm.Jump(c.outOfLine(path))
		c.rejoin()
		return
	}
	end := x64.Mem(d, int32(max(abi.MinObjectSize, (size+7)&^7)))
	c.asm.Mov(8, d, link.Field(abi.ThreadAllocNext))
	c.asm.Lea(t, end)
	c.asm.ALU(x64.Cmp, 8, t, link.Field(abi.ThreadAllocLimit))
	c.detour(x64.Above, path)
	c.asm.Lea(t, c.symbol(v.Sym))
	c.asm.Store(8, x64.Mem(d, 0), t)
	if length != 0 {
		c.asm.StoreImm(4, x64.Mem(d, abi.LengthOffset), length)
	}
	c.asm.Lea(t, end)
	c.asm.Store(8, link.Field(abi.ThreadAllocNext), t)
	c.rejoin()
}

func (c *Compiler) newArray(v *ir.Value) {
	base, element := v.ArrayShape()
	if n, ok := immediate(v.Args[0]); ok && n >= 0 {
		c.allocate(v, int64(base)+int64(n)*int64(element), n)
		return
	}
	length, end, t, d := c.use(v.Args[0], late), c.temp(), c.temp(), c.def(v)
	if c.planning {
		return
	}
	c.asm.ALUImm(x64.Cmp, 8, x64.R(length), int32((abi.MaxInlineAllocation-base-7)/max(element, 1)))
	slow := c.detour(x64.Above, slowPath{emit: (*Compiler).askForObject, v: v, d: d, x: length})
	c.asm.Mov(8, d, link.Field(abi.ThreadAllocNext))
	index, scale := length, uint8(element)
	if element > 8 || element&(element-1) != 0 {
		c.asm.ImulImm(4, end, x64.R(length), int32(element))
		index, scale = end, 1
	}
	if (element|base)%8 == 0 {
		c.asm.Lea(end, x64.Indexed(d, index, scale, int32(base)))
	} else {
		c.asm.Lea(end, x64.Indexed(d, index, scale, int32(base+7)))
		c.asm.ALUImm(x64.And, 8, x64.R(end), -8)
	}
	c.asm.ALU(x64.Cmp, 8, end, link.Field(abi.ThreadAllocLimit))
	c.asm.Branch(x64.Above, slow)
	c.asm.Lea(t, c.symbol(v.Sym))
	c.asm.Store(8, x64.Mem(d, 0), t)
	c.asm.Store(4, x64.Mem(d, abi.LengthOffset), length)
	c.asm.Store(8, link.Field(abi.ThreadAllocNext), end)
	c.rejoin()
}

func (c *Compiler) askForObject(p *slowPath) {
	if p.x != regalloc.NoReg {
		c.asm.Store(8, link.Field(link.ThreadA), p.x)
	} else {
		c.asm.StoreImm(8, link.Field(link.ThreadA), p.imm)
	}
	c.ask(link.New, p)
	c.asm.Mov(8, p.d, link.Field(link.ThreadA))
}

// ask calls a stub about the symbol of a slow path's operation.
func (c *Compiler) ask(stub link.Stub, p *slowPath) {
	c.asm.Call(stub.Code())
	c.asm.Note(c.symbol(p.v.Sym))
}

// typeTest holds the registers of a test of an object's type.
type typeTest struct{ object, table, t, u x64.Reg }

func (c *Compiler) typeTest(v *ir.Value) typeTest {
	test := typeTest{object: c.use(v.Args[0], tie), t: c.temp()}
	if v.Aux != ir.CastExact {
		test.table = c.temp()
	}
	if v.Aux == ir.CastByCache {
		test.u = c.temp()
	}
	return test
}

// testType sends null to a label, and returns the condition that means a match.
func (c *Compiler) testType(v *ir.Value, test typeTest, null x64.Label) x64.Cond {
	if !v.Args[0].Has(ir.NonNull) {
		c.asm.Test(8, test.object)
		c.asm.Branch(x64.Equal, null)
	}
	compared := x64.Mem(test.object, 0)
	if v.Aux != ir.CastExact {
		c.asm.Mov(8, test.table, compared)
		compared = x64.Mem(test.table, int32(abi.TableSupers)+8*int32(v.Aux))
	}
	if v.Aux == ir.CastByCache {
		c.probe(v, test.t, test.table, test.u)
		c.asm.Test(4, test.t)
		return x64.NotEqual
	}
	c.asm.Lea(test.t, c.symbol(v.Sym))
	c.asm.ALU(x64.Cmp, 8, test.t, compared)
	return x64.Equal
}

func (c *Compiler) cast(v *ir.Value) {
	test := c.typeTest(v)
	var d x64.Reg
	if v.Op == ir.OpAsType {
		d = c.def(v)
	}
	if c.planning {
		return
	}
	done := c.asm.NewLabel()
	if v.Op == ir.OpAsType {
		c.asm.Mov(8, d, x64.R(test.object))
		c.asm.Branch(c.testType(v, test, done), done)
		c.asm.Zero(d)
	} else {
		c.detour(c.testType(v, test, done).Not(), slowPath{emit: (*Compiler).failCast, v: v, x: test.object})
	}
	c.asm.Bind(done)
}

func (c *Compiler) failCast(p *slowPath) {
	c.asm.Store(8, link.Field(link.ThreadA), p.x)
	c.ask(link.FailedCast, p)
}

func (c *Compiler) lookup(v *ir.Value) {
	if table, t, d := c.use(v.Args[0], late), c.temp(), c.def(v); !c.planning {
		c.probe(v, d, table, t)
	}
}

// probe asks v's type cache about a table, trying the first bucket in line.
func (c *Compiler) probe(v *ir.Value, answer, table, t x64.Reg) {
	c.asm.Mov(8, answer, c.symbol(v.Sym))
	c.asm.Mov(4, t, x64.Mem(table, int32(abi.TableHash)))
	c.asm.ALU(x64.And, 4, t, x64.Mem(answer, 0))
	entry := x64.Indexed(answer, t, 1, abi.CacheEntrySize)
	c.asm.ALU(x64.Cmp, 8, table, entry)
	c.detour(x64.NotEqual, slowPath{emit: (*Compiler).searchCache, v: v, d: answer, x: table})
	c.asm.Mov(8, answer, entry.Plus(8))
	c.rejoin()
}

func (c *Compiler) searchCache(p *slowPath) {
	c.asm.Store(8, link.Field(link.ThreadA), p.x)
	c.ask(link.Lookup, p)
	c.asm.Mov(8, p.d, link.Field(link.ThreadA))
}

func (c *Compiler) checkArrayStore(v *ir.Value) {
	array, object, t := c.use(v.Args[0], 0), c.use(v.Args[1], 0), c.temp()
	if c.planning {
		return
	}
	c.mark(v.Pos, 0)
	c.asm.Test(8, object)
	null := c.asm.Skip(x64.Equal)
	c.asm.Mov(8, t, x64.Mem(array, 0))
	c.asm.Mov(8, t, x64.Mem(t, int32(abi.TableElement)))
	c.asm.ALU(x64.Cmp, 8, t, x64.Mem(object, 0))
	c.detour(x64.NotEqual, slowPath{emit: (*Compiler).checkInexactStore, v: v, x: array, y: object, d: t})
	c.rejoin()
	c.asm.Bind(null)
}

func (c *Compiler) checkInexactStore(p *slowPath) {
	c.asm.ALU(x64.Cmp, 8, p.d, x64.Mem(p.d, int32(abi.TableSupers)))
	c.asm.Branch(x64.Equal, p.back) // an array of Object
	c.asm.Store(8, link.Field(link.ThreadA), p.x)
	c.asm.Store(8, link.Field(link.ThreadB), p.y)
	c.asm.Call(link.CheckArrayStore.Code())
}

func (c *Compiler) initType(v *ir.Value) {
	if c.planning {
		return
	}
	c.asm.ALUImm(x64.Cmp, 4, c.symbol(v.Sym).Plus(int32(abi.TableInitialized)), 0)
	c.detour(x64.Equal, slowPath{emit: func(c *Compiler, p *slowPath) { c.ask(link.InitType, p) }, v: v})
	c.rejoin()
}

func (c *Compiler) tick(v *ir.Value) {
	if !c.planning && v != c.entryTick {
		c.countDown(v)
	}
}

// countDown starts with an instruction long enough to be overwritten by a jump.
func (c *Compiler) countDown(v *ir.Value) {
	c.asm.ALUImm(x64.Sub, 4, c.symbol(v.Sym), 1)
	c.detour(x64.Equal, slowPath{emit: func(c *Compiler, p *slowPath) { c.ask(link.Hot, p) }, v: v})
	c.rejoin()
}
