package edit_test

import (
	"fmt"
	"log"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

const (
	library = `.assembly shapes {}
.class public Square { .method public static int32 Area(int32 side) { ldarg side dup mul ret } }`
	program = `.assembly extern shapes {} .assembly app {}
.class Program {
  .method static int32 Main() { .entrypoint
    ldc.i4 7
    call int32 [shapes]Square::Area(int32)
    ret }
  .method static void Unused() { ret }
}`
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// assemble stands in for edit.Open.
func assemble(text string) *edit.Module {
	result := must(asm.Assemble(asm.Options{Debug: true}, asm.Source{Name: "app.il", Text: []byte(text)}))
	return load(result.Image, result.PDB)
}

func load(image, pdb []byte) *edit.Module {
	return must(edit.Load(must(metadata.Parse(image)), must(metadata.ParsePDB(pdb))))
}

func written(m *edit.Module) *edit.Module {
	image, pdb, err := m.Write()
	if err != nil {
		log.Fatal(err)
	}
	return load(image, pdb)
}

func ExampleResolveMethod() {
	resolver := edit.NewFolderResolver()
	resolver.Add(assemble(library))
	for _, in := range must(assemble(program).EntryPoint.Body()).Instructions {
		if callee, ok := in.Operand.(edit.Method); ok {
			def := must(edit.ResolveMethod(resolver, callee))
			fmt.Println(def, "takes", def.Params[0].Name)
		}
	}
	// Output: Square::Area takes side
}

// Source lines follow their instructions through an edit.
func ExampleBody_Rewrite() {
	m := assemble(program)
	area := m.ImportMethod(assemble(library).Type("", "Square").Method("Area"))
	must(m.EntryPoint.Body()).Rewrite(func(in *edit.Instruction) []*edit.Instruction {
		if in.Op != opcode.Ret {
			return nil
		}
		return []*edit.Instruction{edit.Instr(opcode.Dup, nil), edit.Instr(opcode.Brfalse, in), edit.Instr(opcode.Call, area), in}
	})
	for _, in := range must(written(m).EntryPoint.Body()).Instructions {
		if in.Line != nil {
			fmt.Printf("line %d: ", in.Line.StartLine)
		}
		fmt.Println(in.Op)
	}
	// Output:
	// line 4: ldc.i4
	// line 5: call
	// line 6: dup
	// brfalse
	// call
	// ret
}

func ExampleModule_AddType() {
	m := assemble(program)
	m.Type("", "Program").Methods = []*edit.MethodDef{m.EntryPoint} // removes Unused
	t := m.AddType(&edit.TypeDef{Namespace: "Build", Name: "Info", Flags: metadata.TypePublic, Base: m.CoreType("System", "Object")})
	t.AddMethod(&edit.MethodDef{
		Name: "Version", Flags: metadata.MethodPublic | metadata.MethodStatic, Sig: edit.StaticSig(edit.Simple(metadata.ElemString)),
	}).SetBody(&edit.Body{Instructions: []*edit.Instruction{edit.Instr(opcode.Ldstr, edit.Text("1.0")), edit.Instr(opcode.Ret, nil)}})
	for t := range written(m).AllTypes() {
		fmt.Println(t, t.Methods)
	}
	// Output:
	// <Module> []
	// Program [Program::Main]
	// Build.Info [Build.Info::Version]
}

// instrument makes every method print its name on entry.
func instrument(m *edit.Module) {
	writeLine := &edit.MethodRef{
		Parent: &edit.TypeRef{Scope: &edit.AssemblyRef{AssemblyRefRow: metadata.AssemblyRefRow{Name: "System.Console"}}, Namespace: "System", Name: "Console"},
		Name:   "WriteLine", Sig: edit.StaticSig(edit.Simple(metadata.ElemVoid), edit.Simple(metadata.ElemString)),
	}
	for t := range m.AllTypes() {
		for _, method := range t.Methods {
			if body := must(method.Body()); body != nil {
				body.Prepend(edit.Instr(opcode.Ldstr, edit.Text("> "+method.String())), edit.Instr(opcode.Call, writeLine))
			}
		}
	}
}

func Example_instrument() {
	m := assemble(program)
	instrument(m)
	fmt.Println(must(written(m).EntryPoint.Body()).Instructions[0].Operand)
	// Output: > Program::Main
}
