package translate_test

import (
	"strings"
	"testing"

	"github.com/cil/cil/internal/vm"
)

func TestInvalidCILIsRefused(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"underflow", "ldc.i4.1 add pop ret", "IL_0001: add takes more values than the stack holds (III.1.7.5). The stack is [int32]"},
		{"missing argument", "ldc.i4.1 call void Bad(int32) call void Bad(int32) ret", "IL_0006: call takes more values"},
		{"depths differ", "ldarg.0 brtrue.s join ldnull join: ret", "reaches IL_0004 with a stack of depth 1, and another with 0"},
		{"types differ", "ldnull ldarg.0 brtrue.s join pop ldc.r8 1 join: pop ret", "where another has float64"},
		{"falls off", "nop", "control falls off the end of the method"},
		{"into an instruction", "br.s 1 ldc.i4 7 pop ret", "IL_0000"},
		{"left on the stack", `ldstr "x" ret`, "the stack must be empty when a void method returns (III.3.57). The stack is [string]"},
		{"integer and float", "ldc.i4.1 ldc.r8 1 mul pop ret", "mul cannot combine int32 with float64"},
		{"native int", "ldc.i4.1 conv.i ldc.i4.2 add ldc.r8 1 mul pop ret", "mul cannot combine native int with float64"},
		{"native local", ".locals init (native int, int64) ldloc.0 ldloc.1 ldloc.0 conv.i8 ret", "The stack is [native int, int64, int64]"},
		{"float as an integer", "ldc.r4 1 starg 0 ret", "float32 is used where int32 is needed"},
		{"no such local", "ldloc.2 pop ret", "there is no local variable 2: the method has 0"},
		{"ret in a try", ".try { ret } finally { endfinally }", "ret is inside a try block"},
		{"branch out of a try", ".try { br out } finally { endfinally } out: ret", "without leave"},
		{"branch into a try", "br in .try { nop in: leave out } finally { endfinally } out: ret", "the middle of a try block"},
		{"misplaced prefix", "ldc.i4.1 volatile. pop ret", "pop cannot take this prefix"},
		{"tail call and more", "ldarg.0 tail. call void Bad(int32) nop ret", "a tail call must be followed by ret"},
		{"left at endfilter", ".try { ldnull throw } filter { ldc.i4.1 endfilter } { pop leave out } out: ret", "and nothing else, at endfilter"},
		{"stray endfinally", "endfinally", "endfinally is not directly inside a finally"},
		{"stray rethrow", "rethrow", "rethrow is not inside a catch handler"},
		{"localloc in a handler", ".try { leave out } finally { ldc.i4.4 localloc pop endfinally } out: ret", "localloc is inside a handler"},
	} {
		t.Run(c.name, func(t *testing.T) {
			program := assemble(t, `
				.method static void Bad(int32) noinlining { `+c.body+` }
				.method static void Main() { .entrypoint ldc.i4.0 call void Bad(int32) ret }`)
			for _, debug := range []vm.Debug{{}, {Optimize: true}} {
				got := run(t, program, "", debug)
				for _, want := range []string{"System.InvalidProgramException", "Bad(int32)", c.want} {
					if got.Status == 0 || !strings.Contains(got.Stderr, want) {
						t.Errorf("got %+v, want a failure that says %q", got, want)
					}
				}
			}
		})
	}
}
