// Package randomil writes random, well-typed, terminating ILAsm programs. What
// one prints depends on all that its methods compute, so two correct runtimes,
// or two tiers of one, print the same.
package randomil

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const prelude = `
.assembly extern mscorlib {}
.assembly Random {}
.class sequential sealed Pair extends [mscorlib]System.ValueType {
  .field public int32 int32_
  .field public uint8 uint8_
  .field public float64 float64_
  .field public class Node node
}
.class explicit sealed Union extends [mscorlib]System.ValueType {
  .field [0] public int64 int64_
  .field [4] public int32 int32_
  .field [2] public int16 int16_
  .field [1] public uint8 uint8_
}
.class Node {
  .field public int32 int32_
  .field public int64 int64_
  .field public int16 int16_
  .field public float32 float32_
  .field public int32[] items
  .method public instance void .ctor() { ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret }
  .method public virtual int32 Get(int32 x) { ldarg.0 ldfld int32 Node::int32_ ldarg.1 add ret }
}
.class Leaf extends Node {
  .method public instance void .ctor() { ldarg.0 call instance void Node::.ctor() ret }
  .method public virtual int32 Get(int32 x) { ldarg.0 ldfld int16 Node::int16_ ldarg.1 xor ret }
}
.class Program {
  .field static int64 hash
  .field static int32 int32_
  .field static float64 float64_
  .field static class Node kept
  .method static void Mix(int64 x) {
    ldsfld int64 Program::hash ldc.i8 1000003 mul ldarg.0 add stsfld int64 Program::hash ret
  }
  .method static void Mix(float64 x) {
    ldarg.0 ldarg.0 bne.un nan
    ldarga x ldind.i8 call void Program::Mix(int64)
    nan: ret
  }
  .method static valuetype Pair Turn(valuetype Pair p, int32 x) {
    ldarga p ldarg.0 ldfld uint8 Pair::uint8_ ldarg.1 add stfld int32 Pair::int32_ ldarg.0 ret
  }
  .method static void Bump(int32& x) { ldarg.0 dup ldind.i4 ldc.i4.3 add stind.i4 ret }
`

const (
	methodSignature = "int64 Program::M%d(int32, int64, float64)"
	helperMethods   = 4 // the first methods are small and call nothing, so that the others can call them in loops
	callsOfEach     = 40
)

type generator struct {
	*rand.Rand
	text   strings.Builder
	labels int
	method int
	loops  int // how many counters are in use
}

// Program returns the text of a program with the given number of random methods.
// It prints one line for each.
func Program(seed uint64, methods int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(prelude)
	for g.method = range methods {
		g.writeMethod()
	}
	for g.method = range methods {
		g.writeDriver()
	}
	g.emit(".method static void Main() { .entrypoint")
	for i := range methods {
		g.emit("call void Program::Drive%d()", i)
	}
	g.emit("ret } }")
	return g.text.String()
}

func (g *generator) emit(format string, args ...any) {
	fmt.Fprintf(&g.text, "  "+format+"\n", args...)
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("L", g.labels)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// writeDriver calls a method often enough for it to get hot.
func (g *generator) writeDriver() {
	g.emit(".method static void Drive%d() { .maxstack 8 .locals init (int32 n)", g.method)
	g.emit("ldc.i8 0 stsfld int64 Program::hash again:")
	g.tryCatch(func() {
		g.emit("ldloc n ldc.i4.7 mul ldc.i4 41 rem ldc.i4.3 sub")
		g.emit("ldloc n conv.i8 ldc.i8 %d mul ldloc n conv.r8 ldc.r8 7.25 sub", g.Int64()>>g.IntN(64))
		g.emit("call "+methodSignature+" call void Program::Mix(int64)", g.method)
	}, func() {})
	g.emit("ldloc n ldc.i4.1 add dup stloc n ldc.i4 %d blt again", callsOfEach)
	g.emit("ldsfld int64 Program::hash call void [mscorlib]System.Console::WriteLine(int64) ret }")
}

func (g *generator) writeMethod() {
	g.emit(".method static int64 M%d(int32 a, int64 b, float64 c) { .maxstack 64", g.method)
	g.emit(".locals init (int32 i0, int32 i1, int32 i2, valuetype Pair p0, valuetype Pair p1, valuetype Union u, class Node n0, class Node n1)")
	for _, s := range storages {
		g.emit(".locals init (%[1]s %[1]s_0, %[1]s %[1]s_1, %[1]s[] %[1]s_a0, %[1]s[] %[1]s_a1)", s.name)
	}
	g.emit("ldarg a stloc int32_0 ldarg b stloc int64_0 ldarg c stloc float64_0 ldarg c conv.r4 stloc float32_0")
	g.emit("newobj instance void Node::.ctor() stloc n0 newobj instance void Leaf::.ctor() stloc n1")
	for _, s := range storages {
		g.newArray(s, 0)
		g.newArray(s, 1)
	}
	g.emit("ldloc n0 ldloc int32_a0 stfld int32[] Node::items ldloc n1 ldloc int32_a1 stfld int32[] Node::items")
	g.writeStatements()
	g.mixEverything()
	g.expression(long, 2)
	g.emit("ret }")
}

func (g *generator) writeStatements() {
	size := 12
	switch {
	case g.method < helperMethods:
		size = 2
	case g.method%2 == 0: // a handler would keep these loops' variables in memory
		pick(g, g.arrayLoop, g.arrayLoop, g.arrayLoop, g.iteration)()
		return
	}
	for range 1 + g.IntN(size) {
		if g.IntN(3) == 0 {
			g.statement(3)
		} else {
			g.tryCatch(func() { g.statement(3) }, func() {})
		}
	}
}

func (g *generator) newArray(s storage, which int) {
	g.emit("ldc.i4 %d ldarg a ldc.i4.3 and add newarr %s stloc %s_a%d", pick(g, 8, 40, 40, 70, 70), s.name, s.name, which)
	if g.method >= helperMethods {
		g.overArray(s, which, func(index string) {
			g.emit("ldloc %s_a%d ldloc %s dup ldc.i4 %d mul ldarg a sub %s stelem %[1]s", s.name, which, index, g.IntN(99), s.kind.convert)
		})
	}
}

func (g *generator) overArray(s storage, which int, body func(index string)) {
	g.loop("ldc.i4.0", fmt.Sprintf("ldloc %s_a%d ldlen conv.i4 blt", s.name, which), 1, body)
}

func (g *generator) mixEverything() {
	for _, s := range storages {
		for which := range 2 {
			if g.IntN(4) > 0 {
				g.emit("ldloc %s_%d %s", s.name, which, s.kind.mix)
			}
			if g.method >= helperMethods && g.IntN(4) > 0 {
				g.overArray(s, which, func(index string) {
					g.emit("ldloc %s_a%d ldloc %s ldelem %[1]s %[4]s", s.name, which, index, s.kind.mix)
				})
			}
		}
	}
}
