package randomil

import (
	"fmt"
	"math"
)

// kind is a type on the evaluation stack.
type kind struct {
	convert string
	mix     string // consumes a value into the hash
	isFloat bool
}

var (
	integer = kind{"conv.i4", "conv.i8 call void Program::Mix(int64)", false}
	long    = kind{"conv.i8", "call void Program::Mix(int64)", false}
	single  = kind{"conv.r4", "conv.r8 call void Program::Mix(float64)", true}
	double  = kind{"conv.r8", "call void Program::Mix(float64)", true}
)

// storage is a type of variables and elements.
type storage struct {
	name   string
	kind   kind
	owners []string // the types with a field of it
}

var storages = [...]storage{
	{"int32", integer, []string{"Pair", "Union", "Node", "Program"}},
	{"int64", long, []string{"Union", "Node"}},
	{"uint8", integer, []string{"Pair", "Union"}},
	{"int16", integer, []string{"Union", "Node"}},
	{"float32", single, []string{"Node"}},
	{"float64", double, []string{"Pair", "Program"}},
}

func (g *generator) storageOf(k kind) storage {
	for {
		if s := pick(g, storages[:]...); s.kind == k {
			return s
		}
	}
}

func (g *generator) anyKind() kind { return pick(g, integer, integer, long, single, double) }

// place emits what goes below the value, and returns the instructions that load and store.
func (g *generator) place(s storage, depth int) (load, store string) {
	switch g.IntN(5) {
	case 0, 1:
		name := fmt.Sprintf("%s_%d", s.name, g.IntN(2))
		return "ldloc " + name, "stloc " + name
	case 2, 3:
		if s.name == "int32" && g.IntN(3) == 0 {
			g.emit("ldloc n%d ldfld int32[] Node::items", g.IntN(2))
		} else {
			g.emit("ldloc %s_a%d", s.name, g.IntN(2))
		}
		g.index(depth)
		if g.IntN(5) == 0 {
			g.emit("ldelema %s", s.name)
			return "ldobj " + s.name, "stobj " + s.name
		}
		return "ldelem " + s.name, "stelem " + s.name
	}
	owner := pick(g, s.owners...)
	field := fmt.Sprintf(" %s %s::%[1]s_", s.name, owner)
	switch owner {
	case "Program":
		return "ldsfld" + field, "stsfld" + field
	case "Pair":
		g.emit("ldloca p%d", g.IntN(2))
	case "Union":
		g.emit("ldloca u")
	default:
		g.emit("ldloc n%d", g.IntN(2))
	}
	return "ldfld" + field, "stfld" + field
}

// index is usually in range.
func (g *generator) index(depth int) {
	switch n := g.IntN(10); {
	case g.loops > 0 && n < 7:
		g.emit("ldloc i%d %s", g.IntN(g.loops), pick(g, "", "", "", "", "ldc.i4.1 add", "ldc.i4.1 sub", "ldarg a add", "ldc.i4.1 shr", "neg ldc.i4.7 add"))
	case n < 9 || depth <= 0:
		g.emit("ldc.i4 %d", g.IntN(9))
	default:
		g.expression(integer, depth-1)
		g.emit("%s", pick(g, "ldc.i4.7 and", "ldc.i4.8 rem.un", "ldc.i4.8 rem", "ldc.i4 29 shr.un"))
	}
}

func (g *generator) constant(k kind) {
	n := pick(g, 0, 1, -1, 2, 3, 7, 8, 10, 31, 32, 255, 1000, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64, g.Int64()>>g.IntN(64))
	switch k {
	case integer:
		g.emit("ldc.i4 %d", int32(n))
	case long:
		g.emit("ldc.i8 %d", n)
	default:
		g.emit("ldc.r8 %d.%d %s", n%100000, pick(g, 0, 5, 1), k.convert)
	}
}

func (g *generator) expression(k kind, depth int) {
	if depth <= 0 {
		g.leaf(k)
		return
	}
	switch g.IntN(14) {
	case 0:
		g.leaf(k)
	case 1:
		g.conversion(k, depth)
	case 2:
		otherwise, end := g.label(), g.label()
		g.condition(otherwise, depth-1)
		g.expression(k, depth-1)
		g.emit("br %s %s:", end, otherwise)
		g.expression(k, depth-1)
		g.emit("%s:", end)
	case 3:
		g.expression(k, depth-1)
		if k.isFloat {
			g.emit("neg")
		} else {
			g.emit("%s %s", pick(g, "neg", "not", "conv.i1", "conv.u1", "conv.i2", "conv.u2", "conv.u4"), k.convert)
		}
	case 4:
		g.call(k, depth)
	case 5:
		load, _ := g.place(g.storageOf(k), depth)
		g.emit("%s", load)
	default:
		g.arithmetic(k, depth)
	}
}

func (g *generator) leaf(k kind) {
	switch n := g.IntN(6); {
	case n == 0:
		g.constant(k)
	case n == 1 && g.loops > 0:
		g.emit("ldloc i%d %s", g.IntN(g.loops), k.convert)
	case n == 2:
		g.emit("ldarg a %s", k.convert)
	default:
		load, _ := g.place(g.storageOf(k), 0)
		g.emit("%s", load)
	}
}

func (g *generator) arithmetic(k kind, depth int) {
	g.expression(k, depth-1)
	if k.isFloat {
		g.expression(k, depth-1)
		g.emit("%s %s", pick(g, "add", "sub", "mul", "div", "add", "mul", "rem"), k.convert)
		return
	}
	switch g.IntN(12) {
	case 0, 1:
		g.constant(k)
		g.emit("ldc.i4.2 %s or %s", k.convert, pick(g, "div", "rem", "div.un", "rem.un"))
	case 2, 3:
		g.expression(integer, depth-2)
		g.emit("ldc.i4 %d and %s", map[kind]int{integer: 31, long: 63}[k], pick(g, "shl", "shr", "shr.un"))
	case 4:
		g.expression(k, depth-1)
		g.emit("%s", pick(g, "div", "rem", "div.un", "rem.un", "add.ovf", "sub.ovf", "mul.ovf", "add.ovf.un", "sub.ovf.un", "mul.ovf.un"))
	default:
		g.expression(k, depth-1)
		g.emit("%s", pick(g, "add", "add", "sub", "mul", "and", "or", "xor"))
	}
}

func (g *generator) conversion(k kind, depth int) {
	from := g.anyKind()
	g.expression(from, depth-1)
	switch n := g.IntN(6); {
	case n == 0 && k == integer:
		g.expression(from, depth-1)
		g.emit("%s", pick(g, "ceq", "clt", "cgt", "clt.un", "cgt.un"))
		return
	case n == 1 && k == double && !from.isFloat:
		g.emit("conv.r.un")
	case n == 2 && k == integer:
		g.emit("%s", pick(g, "conv.u4", "conv.ovf.i4", "conv.ovf.u1", "conv.ovf.i2"))
	case n == 2 && k == long:
		g.emit("%s", pick(g, "conv.u8", "conv.ovf.u8", "conv.ovf.i8"))
	}
	g.emit("%s", k.convert)
}

func (g *generator) call(k kind, depth int) {
	if g.method < helperMethods || g.loops > 1 || g.IntN(3) > 0 {
		g.emit("ldloc n%d", g.IntN(2))
		g.expression(integer, depth-1)
		g.emit("callvirt instance int32 Node::Get(int32) %s", k.convert)
		return
	}
	g.expression(integer, depth-1)
	g.expression(long, depth-2)
	g.expression(double, depth-2)
	g.emit("call "+methodSignature+" %s", g.IntN(helperMethods), k.convert)
}

// condition branches to target, or not.
func (g *generator) condition(target string, depth int) {
	if g.IntN(10) == 0 {
		g.emit("ldloc n%d isinst Leaf %s %s", g.IntN(2), pick(g, "brtrue", "brfalse"), target)
		return
	}
	k := g.anyKind()
	g.expression(k, depth)
	g.expression(k, depth-1)
	g.emit("%s %s", pick(g, "beq", "bne.un", "blt", "ble", "bgt", "bge", "blt.un", "ble.un", "bgt.un", "bge.un"), target)
}
