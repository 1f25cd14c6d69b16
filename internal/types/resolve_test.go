package types_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

var libraries = map[string]string{
	"Old": `.assembly extern New {} .assembly Old {}
		.class extern forwarder N.Outer { .assembly extern New }
		.class extern forwarder N.Loop { .assembly extern New }`,
	"New": `.assembly extern Old {} .assembly New {}
		.class extern forwarder N.Loop { .assembly extern Old }
		.class public N.Outer { .class nested public Inner { .field public static int32 count } }
		.class public Base<T> { .method public static void Put(!0 x) { ret } .method public static void Put(int32 x) { ret } }
		.class public Derived<U> extends class Base<!0[]> {}
		.class public Overloads { .method public static void M(int32 modopt(Overloads) x) { ret } .method public static vararg void V(int32 x) { ret } }`,
}

// operandOf resolves the operand of one instruction against the libraries above and the built-in one.
func operandOf(t *testing.T, instruction string) (types.Member, error) {
	t.Helper()
	var loader *types.Loader
	add := func(name, text string) *types.Module {
		return loader.AddModule(must(input.FromMemory(name+".il", []byte(text))).File, name+".il")
	}
	modules := map[string]*types.Module{}
	loader = types.NewLoader(func(_ *types.Module, name types.AssemblyName) (*types.Module, error) {
		if m := modules[name.Name]; m != nil {
			return m, nil
		}
		return nil, errors.New("no such file")
	})
	modules["mscorlib"] = loader.AddModule(must(metadata.Parse(library.Image)), "")
	if err := loader.SetCoreModule(modules["mscorlib"]); err != nil {
		t.Fatal(err)
	}
	for name, text := range libraries {
		modules[name] = add(name, text)
	}
	main := add("main", ".assembly extern Old {} .assembly extern New {} .assembly extern Gone {} .method static void M() {"+instruction+" ret }")
	var g flow.Graph
	if err := g.Build(must(must(main.GlobalType()).FindMethod("M", 0).Body()).Code, nil); err != nil {
		t.Fatal(err)
	}
	return main.Member(g.Instrs[0].Token(), types.Context{})
}

func TestReferencesResolve(t *testing.T) {
	for instruction, want := range map[string]string{
		"ldsfld int32 [Old]N.Outer/Inner::count":                     "int32 N.Outer/Inner::count",
		"call void class [New]Derived<string>::Put(!0[])":            "void Base<string[]>::Put(string[])",
		"call void class [New]Base<string>::Put(int32)":              "void Base<string>::Put(int32)",
		"call vararg void [New]Overloads::V(int32, ..., string)":     "void Overloads::V(int32)",
		"call void [New]Overloads::M(int32 modopt([New]Overloads))":  "void Overloads::M(int32)",
		"call instance string& string[,]::Address(int32, int32)":     "string& string[,]::Address(int32, int32)",
		"newobj instance void int8[0...]::.ctor(int32, int32)":       "void int8[*]::.ctor(int32, int32)",
		"ldtoken method int32 *(valuetype [mscorlib]System.Double&)": "method int32 *(float64&)",
	} {
		if got, err := operandOf(t, instruction); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", instruction, got, err, want)
		}
	}
}

func TestErrorsNameWhatIsMissing(t *testing.T) {
	for _, test := range []struct {
		instruction string
		kind        types.ErrorKind
		text        string
	}{
		{"ldtoken [Gone]X", types.FileNotFound, "'Gone', which 'main' refers to: no such file"},
		{"ldtoken [Old]N.Loop", types.TypeLoad, "'N.Loop'"},
		{"ldtoken [Old]N.Outer/Other", types.TypeLoad, "'N.Outer+Other' from assembly 'New' (New.il)"},
		{"ldtoken class [New]Base<int32&>", types.TypeLoad, "'int32&' cannot be a generic argument"},
		{"call void [New]Overloads::m()", types.MissingMethod, "Did you mean M?"},
		{"call void class [New]Base<int8>::Put(int8)", types.MissingMethod, "with !0 or !!0 for a generic parameter"},
		{"ldtoken !3", types.BadImage, "a generic parameter"},
		{"ldsfld int64 [Old]N.Outer/Inner::count", types.MissingField, "There is 'int32 N.Outer/Inner::count'"},
		{"call void [New]Overloads::M(int32)", types.MissingMethod, "'void Overloads::M(int32)' in assembly 'New'"},
		{"call instance void class [New]Base<int8>::Put(int32)", types.MissingMethod, "There is 'void Put(int8)', 'void Put(int32)'"},
	} {
		_, err := operandOf(t, test.instruction)
		if got, ok := errors.AsType[*types.Error](err); !ok || got.Kind != test.kind || !strings.Contains(got.Message, test.text) {
			t.Errorf("%s: got %v, want kind %d with %q", test.instruction, err, test.kind, test.text)
		}
	}
}

func TestRacingGoroutinesGetTheSameTypes(t *testing.T) {
	loader := types.NewLoader(nil)
	core := loader.AddModule(must(metadata.Parse(library.Image)), "")
	if err := loader.SetCoreModule(core); err != nil {
		t.Fatal(err)
	}
	var results [4][]*types.Method
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			list := must(core.FindType("System.Collections.Generic", "List`1"))
			eachType(core, func(element *types.Type) {
				results[i] = append(results[i], must(list.Instantiate(element.VectorOf())).Methods()...)
			})
		})
	}
	group.Wait()
	for _, result := range results[1:] {
		for i, m := range result {
			if m != results[0][i] || loader.MethodByID(m.ID) != m {
				t.Fatalf("%v was made twice", m)
			}
		}
	}
}
