package metadata_test

import (
	"fmt"
	"log"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// This lists every call that a module makes. For a file, use Open in place of Parse.
func Example_calls() {
	built, err := asm.Assemble(asm.Options{}, asm.Source{Name: "greeter.il", Text: []byte(`
		.assembly extern mscorlib {}
		.class Demo.Greeter {
			.method static void Greet() {
				ldstr "Hello"
				call void [mscorlib]System.Console::WriteLine(string)
				ret
			}
		}`)})
	if err != nil {
		log.Fatal(err)
	}
	f, err := metadata.Parse(built.Image)
	if err != nil {
		log.Fatal(err)
	}
	for row := range f.Rows(metadata.TableMethodDef).All() {
		method := f.MethodDef(row)
		if !method.HasBody() {
			continue
		}
		body, err := f.Body(method.RVA)
		if err != nil {
			log.Fatal(err)
		}
		for offset := 0; offset < len(body.Code); {
			in, err := opcode.Decode(body.Code, offset)
			if err != nil {
				log.Fatal(err)
			}
			if in.Op.Info().Operand == opcode.OperandMethod {
				callee := f.Member(metadata.Token(in.Token()))
				_, calleeType := f.TypeName(callee.Parent)
				fmt.Printf("%s.%s calls %s.%s\n", f.TypeDef(f.MethodOwner(row)).Name, method.Name, calleeType, callee.Name)
			}
			offset = in.Next
		}
	}
	// Output: Greeter.Greet calls Console.WriteLine
}
