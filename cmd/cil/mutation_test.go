package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/verify"
)

const (
	mutantPrelude = `
.assembly extern mscorlib {}
.class Node { .field public int64 n .field public class Node next
  .method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret }
  .method public virtual instance int32 Size() { ldarg.0 ldfld int64 Node::n conv.i4 ret }
  .method public static int32 Count(string s) { ldarg.0 callvirt instance int32 [mscorlib]System.String::get_Length() ret } }
.class Leaf extends Node { .field public string text
  .method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void Node::.ctor() ldarg.0 ldstr "leaf" stfld string Leaf::text ret }
  .method public virtual instance int32 Size() { ldarg.0 ldfld string Leaf::text call int32 Node::Count(string) ret } }
.class sequential sealed Pair extends [mscorlib]System.ValueType { .field public int64 n .field public string text }
`
	// The locals start as live objects and as integers that are no address, and all are used at the end.
	mutantStart = `.maxstack 12 .locals init (class Node node, class Leaf leaf, string text, object any, int64 big, int32 small,
  valuetype Pair pair, int64[] numbers, object[] things, int64& at, string& cell)
  newobj instance void Node::.ctor() stloc node  newobj instance void Leaf::.ctor() stloc leaf  ldstr "text" stloc text
  ldc.i8 0x123456780003 stloc big  ldc.i4.2 stloc small  ldloc big box int64 stloc any
  ldc.i4.3 newarr int64 stloc numbers  ldc.i4.3 newarr string stloc things  ldloca big stloc at  ldloca text stloc cell`
	mutantEnd = `ldloc node ldloc leaf ldloc text ldloc any ldloc pair ldfld string Pair::text ldloc cell ldind.ref ldloc things ldc.i4.1 ldelem.ref
  call void Touch(object) call void Touch(object) call void Touch(object) call void Touch(object) call void Touch(object) call void Touch(object) call void Touch(object) ret`
	mutantHelpers = `
.method static void Touch(object o) noinlining { ldarg.0 brfalse E ldarg.0 callvirt instance int32 [mscorlib]System.Object::GetHashCode() pop E: ret }
.method static void Try(method void *() mutant) noinlining {
  .try { ldarg.0 calli void() leave E }
  catch [mscorlib]System.InvalidProgramException { pop rethrow }
  catch [mscorlib]System.AccessViolationException { pop rethrow }
  catch [mscorlib]System.Exception { pop leave E }
  E: ret }`
)

// Valid statements, with their instructions between semicolons. They branch only forward, so every mutant ends.
var mutantSeeds = []string{
	"ldloc node; ldloc big; stfld int64 Node::n; ldloc node; ldloc leaf; stfld class Node Node::next",
	"ldloc leaf; ldloc text; stfld string Leaf::text; ldloc leaf; callvirt instance int32 Node::Size(); stloc small",
	"ldloc node; castclass Leaf; ldflda string Leaf::text; stloc cell",
	"ldloc any; isinst string; call int32 Node::Count(string); stloc small",
	"ldloc numbers; ldloc small; ldelema int64; dup; stloc at; ldloc big; stind.i8",
	"ldloc things; ldc.i4.1; ldloc text; stelem.ref; ldloc things; ldc.i4.1; ldelem.ref; stloc any",
	"ldloc numbers; ldc.i4.1; ldloc big; stelem.i8; ldloc numbers; ldlen; conv.i4; stloc small",
	"ldloca pair; ldloc at; ldind.i8; stfld int64 Pair::n; ldloc pair; box Pair; stloc any",
	"ldloc any; unbox.any int64; ldc.i8 8; add; stloc big",
	"ldloc cell; ldloc text; stind.ref; ldloca pair; ldflda string Pair::text; stloc cell",
	"ldloca pair; ldloc pair; stobj Pair; ldloca pair; initobj Pair; ldloc at; ldloca big; cpobj int64",
	"ldloc leaf; ldloc small; brtrue J; pop; ldloc node; J: nop; stloc node",
	"ldloc node; dup; ldvirtftn instance int32 Node::Size(); newobj instance void class [mscorlib]System.Func`1<int32>::.ctor(object, native int); " +
		"callvirt instance !0 class [mscorlib]System.Func`1<int32>::Invoke(); stloc small",
	"ldloc text; ldftn int32 Node::Count(string); calli int32(string); stloc small",
	"ldloca pair; constrained. Pair callvirt instance string [mscorlib]System.Object::ToString(); stloc text",
	"ldloca big; mkrefany int64; refanyval int64; stloc at",
}

// mutants changes, adds, drops or swaps instructions of the seeds.
func mutants(count int) []string {
	dice := rand.New(rand.NewPCG(4, 335))
	pool := slices.DeleteFunc(strings.Split(strings.Join(mutantSeeds, "; "), "; "), func(in string) bool { return strings.Contains(in, "J") })
	pool = append(pool, "ldnull", "conv.i", "ldind.ref", "ldloca any", "ldloca node", "ldloc at", "unbox Pair", "ldelema string", "ldelem.i8", "stloc leaf")
	bodies := map[string]bool{}
	var list []string
	for len(list) < count {
		code := strings.Split(mutantSeeds[dice.IntN(len(mutantSeeds))], "; ")
		for range 1 + dice.IntN(2) {
			i, other := dice.IntN(len(code)-1), pool[dice.IntN(len(pool))]
			switch how := dice.IntN(8); {
			case strings.Contains(code[i]+code[i+1], "J"):
			case how == 0:
				code = slices.Insert(code, i, other)
			case how == 1:
				code = slices.Delete(code, i, i+1)
			case how == 2:
				code[i], code[i+1] = code[i+1], code[i]
			default:
				// One that starts alike is the likeliest to be nearly right.
				for i += dice.IntN(2); how > 3 && other[:2] != code[i][:2]; {
					other = pool[dice.IntN(len(pool))]
				}
				code[i] = other
			}
		}
		if body := strings.Join(code, "\n  "); !bodies[body] {
			bodies[body], list = true, append(list, body)
		}
	}
	return list
}

func mutantProgram(bodies []string) []byte {
	var text, calls strings.Builder
	text.WriteString(mutantPrelude + mutantHelpers)
	for i, body := range bodies {
		fmt.Fprintf(&text, "\n.method static void M%d() { %s\n  %s\n  %s }", i, mutantStart, body, mutantEnd)
		fmt.Fprintf(&calls, "ldftn void M%d() call void Try(method void *())\n", i)
	}
	fmt.Fprintf(&text, "\n.method static int32 Main() { .entrypoint\n%s ldc.i4 100 ret }", &calls)
	return []byte(text.String())
}

func TestWhatVerifiesRunsWithoutAMemoryFault(t *testing.T) {
	t.Parallel()
	testenv.Framework(t)
	all := mutants(16000)
	report, err := verify.Bytes("mutants.il", mutantProgram(all), verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	refused := map[string]bool{}
	for _, f := range report.Findings {
		if !strings.HasPrefix(f.Method, "M") {
			t.Fatal(f)
		}
		refused[f.Method] = true
	}
	var accepted []string
	for i, body := range all {
		if !refused[fmt.Sprint("M", i)] {
			accepted = append(accepted, body)
		}
	}
	t.Logf("accepted %d of %d", len(accepted), len(all))
	if len(accepted) < 100 || len(refused) < 100 {
		t.Fatal("too few on one side to show anything")
	}
	path := filepath.Join(t.TempDir(), "mutants.il")
	if err := os.WriteFile(path, mutantProgram(accepted), 0o644); err != nil {
		t.Fatal(err)
	}
	if result := testenv.Run(t, exec.CommandContext(t.Context(), "cil", "run", path)); result.Status != 100 {
		t.Fatalf("status %d: %s", result.Status, result.Stderr)
	}
}
