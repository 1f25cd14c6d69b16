package randomil

import "fmt"

const maxLoops = 2 // nested, apart from the innermost loop over arrays

func (g *generator) block(depth int) {
	for range 1 + g.IntN(3) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	if depth <= 0 {
		g.simpleStatement()
		return
	}
	switch n := g.IntN(12); {
	case n < 3 && g.loops < maxLoops && g.method >= helperMethods:
		g.randomLoop(func(string) { g.block(depth - 1) })
	case n < 5 && g.method >= helperMethods:
		g.arrayLoop()
	case n == 5 && g.loops == 0 && g.method >= helperMethods:
		g.iteration()
	case n < 7:
		otherwise, end := g.label(), g.label()
		g.condition(otherwise, 1)
		g.block(depth - 1)
		g.emit("br %s %s:", end, otherwise)
		if g.IntN(2) == 0 {
			g.block(depth - 1)
		}
		g.emit("%s: nop", end)
	case n == 7:
		g.switchStatement(depth)
	case n == 8:
		g.tryCatch(func() { g.block(depth - 1) }, g.simpleStatement)
	case n == 9:
		end := g.label()
		g.emit(".try {")
		g.block(depth - 1)
		g.emit("leave %s } %s {", end, pick(g, "finally", "finally", "fault"))
		g.simpleStatement()
		g.emit("endfinally } %s: nop", end)
	default:
		g.simpleStatement()
	}
}

func (g *generator) simpleStatement() {
	s := pick(g, storages[:]...)
	a, b := g.IntN(2), g.IntN(2)
	switch g.IntN(24) {
	case 0:
		g.emit("ldloc p%d stloc p%d", a, b)
	case 1:
		g.emit("ldloc p%d ldarg a call valuetype Pair Program::Turn(valuetype Pair, int32) stloc p%d", a, b)
	case 2:
		g.emit("%s", pick(g, "ldloca p0 initobj Pair", "ldloca u initobj Union", "ldloc p0 box Pair unbox.any Pair stloc p1"))
	case 3:
		g.emit("%s call void Program::Bump(int32&)", pick(g, "ldloca int32_0", "ldloca p0 ldflda int32 Pair::int32_", "ldloc n0 ldflda int32 Node::int32_"))
	case 4:
		g.emit("ldloc %s_a%d stloc %[1]s_a%[3]d", s.name, a, b)
	case 5:
		g.emit("newobj instance void %s::.ctor() dup ldloc int32_a%d stfld int32[] Node::items stloc n%d", pick(g, "Node", "Leaf"), a, b)
	case 6:
		g.emit("%s", pick(g, "ldloc n0 stloc n1", "ldloc n1 stsfld class Node Program::kept", "ldloca p0 ldloc n1 stfld class Node Pair::node",
			"ldloc p0 ldfld class Node Pair::node stloc n0"))
	case 7, 8, 9:
		g.expression(s.kind, 3)
		g.emit("%s", s.kind.mix)
	default:
		_, store := g.place(s, 2)
		g.expression(s.kind, 1+g.IntN(3))
		g.emit("%s", store)
	}
}

func (g *generator) switchStatement(depth int) {
	cases, end := [...]string{g.label(), g.label(), g.label()}, g.label()
	g.expression(integer, 1)
	g.emit("ldc.i4.5 rem switch (%s, %s, %s, %[1]s)", cases[0], cases[1], cases[2])
	for _, label := range cases {
		g.emit("%s %s:", pick(g, "br "+end, "br "+end, "nop"), label)
		g.statement(depth - 1)
	}
	g.emit("%s: nop", end)
}

// tryCatch mixes the kind of any exception into the hash.
func (g *generator) tryCatch(try, catch func()) {
	end := g.label()
	g.emit(".try {")
	try()
	g.emit("leave %s }", end)
	for i, class := range [...]string{"IndexOutOfRange", "Overflow", "DivideByZero", "NullReference"} {
		if g.IntN(8) == 0 {
			g.emit("filter { isinst [mscorlib]System.%sException ldnull cgt.un endfilter } {", class)
		} else {
			g.emit("catch [mscorlib]System.%sException {", class)
		}
		g.emit("pop ldc.i8 %d call void Program::Mix(int64)", i)
		catch()
		g.emit("leave %s }", end)
	}
	g.emit("%s: nop", end)
}

// loop counts from start, while test, given the counter, branches.
func (g *generator) loop(start, test string, step int, body func(counter string)) {
	counter, top, bottom := fmt.Sprint("i", g.loops), g.label(), g.label()
	g.emit("%s stloc %s br %s %s:", start, counter, bottom, top)
	g.loops++
	body(counter)
	g.loops--
	g.emit("ldloc %s ldc.i4 %d add stloc %[1]s %[3]s: ldloc %[1]s %[4]s %[5]s", counter, step, bottom, test, top)
}

func (g *generator) randomLoop(body func(counter string)) {
	length := fmt.Sprintf("ldloc %s_a%d ldlen conv.i4", pick(g, storages[:]...).name, g.IntN(2))
	low := pick(g, "ldc.i4.0", "ldc.i4.0", "ldc.i4.1", "ldarg a ldc.i4.4 rem")
	high := pick(g, length, length+" ldc.i4.1 sub", "ldc.i4.7", "ldc.i4 38", "ldarg a ldc.i4 50 rem")
	step := pick(g, 1, 1, 1, 1, 1, 1, 2, 3)
	if g.IntN(5) == 0 {
		g.loop(high, low+pick(g, " bgt", " bge"), -step, body)
	} else {
		g.loop(low, high+pick(g, " blt", " blt", " blt", " ble"), step, body)
	}
}

// arrayLoop is of the kinds that can be vectorised.
func (g *generator) arrayLoop() {
	s := pick(g, storages[:]...)
	operations := []string{"add", "sub", "mul", "xor", "and", "or"}
	if s.kind.isFloat {
		operations = []string{"add", "sub", "mul", "div"}
	}
	g.randomLoop(func(counter string) {
		element := func() string {
			return fmt.Sprintf("ldloc %s_a%d ldloc %s %s", s.name, g.IntN(2), counter, pick(g, "", "", "", "", "ldc.i4.1 add", "ldc.i4.1 sub"))
		}
		operand := func() string {
			other := pick(g, storages[:]...)
			return pick(g, element()+" ldelem "+s.name, element()+" ldelem "+s.name, "ldloc "+s.name+"_1", "ldloc "+counter, "ldc.i4.5",
				fmt.Sprintf("ldloc %s_a0 ldloc %s ldelem %[1]s", other.name, counter)) + " " + s.kind.convert
		}
		value := fmt.Sprintf("%s %s %s %s", operand(), operand(), pick(g, operations...), s.kind.convert)
		if !s.kind.isFloat {
			value += pick(g, "", "", " ldc.i4.3 shr", " ldc.i4.2 shl", " ldc.i4.1 shr.un")
		}
		if g.IntN(4) == 0 {
			kept := g.label()
			g.emit("%s dup %s %s %s pop %s %[4]s:", value, operand(), pick(g, "blt", "bge", "bgt.un", "beq"), kept, pick(g, "ldloc "+s.name+"_0", "ldc.i4.1 "+s.kind.convert))
			if g.IntN(2) == 0 {
				g.emit("stloc %s_0", s.name)
			} else {
				g.emit("ldloc %s_0 add stloc %[1]s_0", s.name)
			}
		} else if g.IntN(3) == 0 {
			g.emit("ldloc %s_0 %s %s stloc %[1]s_0", s.name, value, pick(g, operations[0], pick(g, operations...)))
		} else {
			g.emit("%s %s stelem %s", element(), value, s.name)
		}
	})
}

// iteration is a pair of loops whose inner one only computes, and may end early.
func (g *generator) iteration() {
	s := g.storageOf(pick(g, single, double))
	x, y, convert := s.name+"_0", s.name+"_1", s.kind.convert
	g.randomLoop(func(outer string) {
		end := g.label()
		g.emit("ldloc %s %s ldc.r4 0.13 mul %[2]s stloc %s ldarg c %[2]s stloc %[4]s", outer, convert, x, y)
		g.loop("ldc.i4.0", pick(g, "ldc.i4 20", "ldarg a")+" blt", 1, func(string) {
			g.emit("ldloc %s ldloc %s %s ldloc %[1]s %[4]s %[5]s stloc %[2]s", x, y, pick(g, "add", "mul"), pick(g, "add", "div"), convert)
			g.emit("ldloc %s ldc.r4 %d %s %s %s", y, g.IntN(50), convert, pick(g, "bgt", "bge.un", "ble", "blt.un", "beq"), end)
			g.emit("ldloc %s dup mul ldc.r4 0.3 sub %s stloc %[1]s", x, convert)
		})
		g.emit("%s: ldloc i1 %s ldloc %s %s", end, integer.mix, pick(g, x, y), s.kind.mix)
	})
}
