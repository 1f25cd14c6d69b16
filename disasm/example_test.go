package disasm_test

import (
	"fmt"
	"log"
	"os"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/opcode"
)

const calculator = `
	.class public Calc {
		.method public static int32 Twice(int32 n) { .maxstack 2 ldarg.s n ldc.i4.2 mul ret }
	}`

func ExampleWrite() {
	f := assemble(calculator) // or metadata.Open("calc.dll")
	if _, err := disasm.Write(os.Stdout, f, disasm.Options{Only: []string{"Calc::Twice"}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// .class public auto ansi Calc
	//        extends [mscorlib]System.Object
	// {
	//   .method public static
	//           int32 Twice(int32 n) cil managed
	//   {
	//     // Code size       5 (0x5)
	//     .maxstack  2
	//     IL_0000:  ldarg.s    n
	//     IL_0002:  ldc.i4.2
	//     IL_0003:  mul
	//     IL_0004:  ret
	//   } // end of method Calc::Twice
	//
	// } // end of class Calc
}

func ExampleNames() {
	const method = 1
	f := assemble(calculator)
	names := disasm.NewNames(f, nil)
	body, err := f.Body(f.MethodDef(method).RVA)
	if err != nil {
		log.Fatal(err)
	}
	first, err := opcode.Decode(body.Code, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names.Token(0, 0x06000001))
	fmt.Println(names.Instruction(method, first))
	// Output:
	// int32 Calc::Twice(int32)
	// ldarg.s n
}

func ExampleDiff() {
	before := assemble(calculator)
	after := assemble(`
		.class public Calc {
			.method public static int32 Zero() { ldc.i4.0 ret }
			.method public static int32 Twice(int32 n) { .maxstack 2 ldarg.0 ldc.i4 2 mul ret }
		}`)
	differences, _, _ := disasm.Diff(before, after)
	for _, d := range differences {
		fmt.Println(d.Name, "is new:", d.Old == "")
	}
	// Output: method int32 Calc::Zero() is new: true
}
