package obfuscate_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func library(extra string) *edit.Module {
	return assemble(`.assembly extern mscorlib {} .assembly lib {` + extra + `}
.class public Api { .method public static void Open() { ret } .method assembly static void Inner() { ret } .method private static void Own() { ret } }
.class N.Helper { .method private static void Work(int32 amount) { ret }
  .method private static void Marked() { .custom instance void [mscorlib]System.Reflection.ObfuscationAttribute::.ctor() = (01 00 00 00) ret } }`)
}

func keptNames(result *obfuscate.Result) string {
	var kept []string
	for _, k := range result.Kept {
		kept = append(kept, k.Name)
	}
	return strings.Join(kept, " ")
}

func assemble(text string) *edit.Module {
	image := must(asm.Assemble(asm.Options{}, asm.Source{Name: "lib.il", Text: []byte(text)})).Image
	return must(edit.Load(must(metadata.Parse(image)), nil))
}

func TestWhatALibraryKeeps(t *testing.T) {
	const friend = `.custom instance void [mscorlib]System.Runtime.CompilerServices.InternalsVisibleToAttribute::.ctor(string) = {string('other')}`
	for _, c := range []struct{ extra, keep, want string }{
		{"", "^$", "<Module> Api Api::Open N.Helper::Marked"},
		{"", "::Own$", "<Module> Api Api::Open Api::Own N.Helper::Marked"},
		{friend, "^$", "<Module> Api Api::Open Api::Inner N.Helper N.Helper::Marked"},
	} {
		options := obfuscate.Options{Keep: []*regexp.Regexp{regexp.MustCompile(c.keep)}}
		if got := keptNames(must(obfuscate.Modules([]*edit.Module{library(c.extra)}, options))); got != c.want {
			t.Errorf("kept %s, want %s", got, c.want)
		}
	}
}

func TestSeedAndRestore(t *testing.T) {
	run := func(seed uint64) []byte {
		m := library("")
		names := must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{Seed: seed})).Map
		work := m.Types[2].Methods[0]
		trace := "at " + work.Owner.Name + "." + work.Name + "(Int32 " + work.Params[0].Name + ")"
		if got := names.Restore(trace); got != "at N.Helper.Work(Int32 amount)" || got == trace {
			t.Errorf("%q is restored as %q", trace, got)
		}
		image, _, err := m.Write()
		return must(image, err)
	}
	if first := run(1); !bytes.Equal(first, run(1)) || bytes.Equal(first, run(2)) {
		t.Error("the output does not follow from the seed")
	}
}

func TestWithoutTheClassLibrary(t *testing.T) {
	m := assemble(`.assembly extern mscorlib {} .assembly app {}
.class Plain { .field int32 count
  .method public virtual instance string ToString() { ldnull ret }
  .method public newslot virtual instance void Own() { ret } }
.class Closer implements [mscorlib]System.IDisposable { .field int32 count
  .method public newslot virtual instance void Dispose() { ret } .method private instance void Own() { ret } }`)
	result := must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{Resolver: nothingFound{}}))
	if got, want := keptNames(result), "<Module> Plain::ToString Closer::Dispose"; got != want || len(result.Warnings) != 1 {
		t.Errorf("kept %s, want %s; warnings %q", got, want, result.Warnings)
	}
}

func TestWithoutAFramework(t *testing.T) {
	m := assemble(`.assembly extern forms {} .assembly app {}
.class Home { .method public static void Index() { ret } .method private static void Own() { ret } }
.class Form extends [forms]Forms.Control { .field private int32 count }`)
	if got, want := keptNames(must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{}))), "<Module> Home Home::Index Form Form::count"; got != want {
		t.Errorf("kept %s, want %s", got, want)
	}
}

func TestRestore(t *testing.T) {
	names := must(obfuscate.ParseMap([]byte("\ufeff" + `{"version":1,"names":[{"kind":"type","old":"Shop.Order","new":"_aaaaaa"},
		{"kind":"type","old":"Shop.Repo\u00602","new":"_bbbbbb"},{"kind":"member","old":"Save","new":"_cccccc"}]}`)))
	for text, want := range map[string]string{
		"   at _aaaaaa._cccccc(_aaaaaa[] all, _bbbbbb`2 to)": "   at Shop.Order.Save(Order[] all, Repo`2 to)",
		"  at _aaaaaa._cccccc (_aaaaaa one) [0x00000]":       "  at Shop.Order.Save (Shop.Order one) [0x00000]",
		`"\n_bbbbbb\u00602\u002B_cccccc x_cccccc"`:           "\"\\nShop.Repo`2\\u002BSave x_cccccc\"",
	} {
		if got := names.Restore(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := obfuscate.ParseMap([]byte("{}")); err == nil || !strings.Contains(err.Error(), "not an obfuscation map") {
		t.Errorf("got %v", err)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(`{"version":1,"names":[{"kind":"type","old":"N.Cart`+"`1"+`","new":"_kqzvab"},{"kind":"member","old":"$1","new":"_hwnoty"}]}`, "at _kqzvab`1._hwnoty(T _other)")
	f.Add(`{"version":2}`, "")
	f.Fuzz(func(t *testing.T, stored, trace string) {
		names, err := obfuscate.ParseMap([]byte(stored))
		if err != nil {
			return
		}
		restored := names.Restore(trace)
		if !strings.Contains(trace, "_") && restored != trace {
			t.Errorf("%q has no new name, and became %q", trace, restored)
		}
		if again := must(obfuscate.ParseMap(must(json.Marshal(names)))).Restore(trace); again != restored {
			t.Errorf("once stored again, the map gives %q for %q", again, restored)
		}
	})
}

func TestCodeThatNoCompilerWrites(t *testing.T) {
	m, path := assemble(`.assembly extern mscorlib {} .assembly app {}
.class Shown { .method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void [mscorlib]System.Object::.ctor() ret } }
.method static int32 Dead(int32 n) { ldarg.0 brtrue one ldarg.0 brtrue two ldc.i4.0 ret pop br two one: ldc.i4.1 ret two: ldc.i4.2 ret }
.method static void Tail(int32 n) { ldarg.0 ldc.i4.5 beq done ldarg.0 brfalse done ldc.i4.0 tail. call void Tail(int32) done: ret }
.method static void Main() { .entrypoint
  ldc.i4.1 call void Tail(int32)
  br make
  show: call void [mscorlib]System.Console::WriteLine(object) ldc.i4.1 call int32 Dead(int32) call void [mscorlib]System.Console::WriteLine(int32) ret
  make: newobj instance void Shown::.ctor() br show }`), filepath.Join(t.TempDir(), "app.dll")
	must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{Flatten: true}))
	if err := m.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	if got := testenv.RunOnDotnet(t, path); strings.Join(strings.Fields(got.Stdout), " ") != "Shown 1" {
		t.Errorf("got %+v", got)
	}
}
