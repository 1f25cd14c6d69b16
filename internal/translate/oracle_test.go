package translate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/launch/launchtest"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

func assemble(t *testing.T, source string) string {
	t.Helper()
	result, err := asm.Assemble(asm.Options{}, asm.Source{Name: "test.il", Text: []byte(source)})
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "test.dll")
	if err := os.WriteFile(program, result.Image, 0o644); err != nil {
		t.Fatal(err)
	}
	return program
}

func run(t *testing.T, program, library string, debug vm.Debug, args ...string) testenv.Result {
	t.Helper()
	config := vm.Config{Program: program, Args: args, Debug: debug}
	return launchtest.Run(t, launch.Options{Library: library, Config: config})
}

func compareWithDotnet(t *testing.T, program string, args ...string) {
	want := testenv.RunOnDotnet(t, program, args...)
	if want.Status != 0 || want.Stdout == "" {
		t.Fatalf(".NET gave %+v", want)
	}
	for name, debug := range map[string]vm.Debug{
		"tiered":    {},
		"eager":     {Eager: true, Check: true},
		"optimised": {Optimize: true, Check: true},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, run(t, program, launch.DotNet, debug, args...)); diff != "" {
				t.Errorf("(-dotnet +cil):\n%s", diff)
			}
		})
	}
}

func TestCSharpPrograms(t *testing.T) {
	for _, name := range []string{"tiers", "intrinsics", "x86"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), name+".dll")
			testenv.CompileCSharp(t, program, filepath.Join("testdata", name+".cs"))
			compareWithDotnet(t, program)
		})
	}
}

func TestWorkloads(t *testing.T) {
	t.Parallel()
	sources, err := filepath.Glob(filepath.Join("testdata", "workloads", "*.cs"))
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "workloads.dll")
	testenv.CompileCSharp(t, program, sources...)
	compareWithDotnet(t, program, "all", "100")
}

func TestUnusualControlFlow(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile(filepath.Join("testdata", "flow.il"))
	if err != nil {
		t.Fatal(err)
	}
	compareWithDotnet(t, assemble(t, string(source)))
}

// operandValues are the edges of each type that the stack holds.
var operandValues = map[string][]string{
	"int32":      {"ldc.i4 -1", "ldc.i4 0", "ldc.i4 200", "ldc.i4 0x7fffffff", "ldc.i4 0x80000000"},
	"native int": {"ldc.i8 -1 conv.i", "ldc.i8 3 conv.i", "ldc.i8 0xffffffff conv.i", "ldc.i8 0x8000000000000000 conv.i"},
	"float32":    {"ldc.r4 0.1", "ldc.r4 -129.5", "ldc.r4 2147483648", "ldc.r4 (00 00 C0 7F)"},
	"float64": {
		"ldc.r8 0.1", "ldc.r8 -0.9", "ldc.r8 255.9", "ldc.r8 70000", "ldc.r8 -2147483648.9", "ldc.r8 4294967295.5",
		"ldc.r8 -9223372036854775808.0", "ldc.r8 9223372036854775808.0", "ldc.r8 1e30", "ldc.r8 (00 00 00 00 00 00 F8 7F)",
	},
}

// operandProgram prints the result of instructions for every choice of operands.
type operandProgram struct{ methods, main strings.Builder }

func (p *operandProgram) add(instruction, result string, operands ...string) {
	name, parameters := fmt.Sprint("m", p.methods.Len()), strings.Join(operands, ", ")
	loads := strings.Join([]string{"ldarg.0", "ldarg.1"}[:len(operands)], " ")
	fmt.Fprintf(&p.methods, ".method static %s %s(%s) { %s %s ret }\n", result, name, parameters, loads, instruction)
	choices := operandValues[operands[0]]
	if len(operands) == 2 {
		choices = nil
		for _, x := range operandValues[operands[0]] {
			for _, y := range operandValues[operands[1]] {
				choices = append(choices, x+" "+y)
			}
		}
	}
	fmt.Fprintf(&p.main, "call void all_%s()\n", name)
	fmt.Fprintf(&p.methods, ".method static void all_%s() {\n", name)
	for i, arguments := range choices {
		fmt.Fprintf(&p.methods, `ldstr "%[1]s | %[2]s = " call void [mscorlib]System.Console::Write(string)
			.try { %[1]s call %[3]s %[4]s(%[5]s) call void [mscorlib]System.Console::WriteLine(%[3]s) leave next%[6]d }
			catch [mscorlib]System.ArithmeticException {
				call instance class [mscorlib]System.Type object::GetType() call void [mscorlib]System.Console::WriteLine(object) leave next%[6]d
			} next%[6]d:
			`, arguments, instruction, result, name, parameters, i)
	}
	p.methods.WriteString("ret }\n")
}

func TestMixedOperands(t *testing.T) {
	t.Parallel()
	var p operandProgram
	integers := [][]string{{"int32", "int32"}, {"int32", "native int"}, {"native int", "int32"}}
	floats := [][]string{{"float32", "float32"}, {"float32", "float64"}}
	for _, pair := range integers {
		for op := range strings.FieldsSeq("add sub mul div rem div.un rem.un and or xor shl shr shr.un add.ovf add.ovf.un sub.ovf sub.ovf.un mul.ovf mul.ovf.un") {
			p.add(op+" conv.i8", "int64", pair...)
		}
	}
	for _, pair := range floats {
		for op := range strings.FieldsSeq("add sub mul div rem") {
			p.add(op+" conv.r8", "float64", pair...)
		}
	}
	for _, pair := range append(integers, floats...) {
		for op := range strings.FieldsSeq("ceq cgt cgt.un clt clt.un") {
			p.add(op, "int32", pair...)
		}
		for op := range strings.FieldsSeq("beq bge bgt ble blt bne.un bge.un bgt.un ble.un blt.un") {
			p.add(op+" yes ldc.i4.0 ret yes: ldc.i4.1", "int32", pair...)
		}
	}
	for _, operand := range []string{"int32", "native int", "float32", "float64"} {
		for size := range strings.FieldsSeq("i1 i2 i4 i8 i u1 u2 u4 u8 u") {
			for _, form := range []string{"conv.%s", "conv.ovf.%s", "conv.ovf.%s.un"} {
				p.add(fmt.Sprintf(form, size)+" conv.i8", "int64", operand)
			}
		}
		for _, op := range []string{"conv.r4", "conv.r8", "conv.r.un", "conv.r.un conv.r4"} {
			p.add(op+" conv.r8", "float64", operand)
		}
	}
	compareWithDotnet(t, assemble(t, p.methods.String()+".method static void Main() { .entrypoint\n"+p.main.String()+"ret }"))
}
