package asm_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/metadata"
)

func ExampleAssemble() {
	result, err := asm.Assemble(asm.Options{}, asm.Source{Name: "maths.il", Text: []byte(`
		.class public Maths {
			.method public static int32 Add(int32 a, int32 b) {
				ldarg.0
				ldarg.1
				add
				ret
			}
		}`)})
	if err != nil {
		log.Fatal(err)
	}
	file, err := metadata.Parse(result.Image) // or write result.Image to maths.dll
	if err != nil {
		log.Fatal(err)
	}
	method := file.MethodDef(1)
	body, err := file.Body(method.RVA)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s: % X\n", file.Module(1).Name, method.Name, body.Code)
	// Output: maths.dll: Add: 02 03 58 2A
}

func ExampleDiagnostics() {
	_, err := asm.Assemble(asm.Options{}, asm.Source{Name: "sum.il", Text: []byte(`.method static int32 Sum() {
    ldc.i4.s 300
    ret
}`)})
	if diagnostics, ok := errors.AsType[asm.Diagnostics](err); ok {
		fmt.Println("the first is on line", diagnostics[0].Line)
		fmt.Println(diagnostics)
	}
	// Output:
	// the first is on line 2
	// sum.il:2:14: error: 300 does not fit ldc.i4.s, which takes -128 to 127
	//     2 |     ldc.i4.s 300
	//       |              ^~~
	//    help: use the long form: ldc.i4 300
}
