package obfuscate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
	"github.com/cil/cil/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestProgramsThatObserveNames(t *testing.T) {
	sections := strings.Split(string(must(os.ReadFile("testdata/observers.cs"))), "// --- ")
	for _, section := range sections[1:] {
		name, text, _ := strings.Cut(section, "\n")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			source, before, after := filepath.Join(dir, "p.cs"), filepath.Join(dir, "p.dll"), filepath.Join(t.TempDir(), "p.dll")
			if err := os.WriteFile(source, []byte(sections[0]+text), 0o600); err != nil {
				t.Fatal(err)
			}
			testenv.CompileCSharp(t, before, source)
			m := must(edit.Open(before))
			result := must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{Flatten: true}))
			if err := m.WriteFile(after); err != nil {
				t.Fatal(err)
			}
			if want, got := testenv.RunOnDotnet(t, before), testenv.RunOnDotnet(t, after); want.Status != 0 || got != want {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
			for _, kept := range result.Kept {
				if _, member, found := strings.Cut(kept.Name, "::"); strings.HasPrefix(member, "Secret") || !found && kept.Name == "N.SecretType" {
					t.Errorf("%s was kept: %s", kept.Name, kept.Reason)
				}
			}
			if bytes.Contains(must(os.ReadFile(after)), []byte("S\x00e\x00c\x00r\x00e\x00t\x00")) {
				t.Error("a literal is still readable")
			}
			if got := must(verify.File(after, verify.Options{})).Findings; len(got) > len(must(verify.File(before, verify.Options{})).Findings) {
				t.Errorf("no longer verifiable: %v", got)
			}
		})
	}
}

func library(extra string) *edit.Module {
	text := `.assembly extern mscorlib {} .assembly lib {` + extra + `}
.class public Api { .method public static void Open() { ret } .method assembly static void Inner() { ret } .method private static void Own() { ret } }
.class N.Helper { .method private static void Work(int32 amount) { ret }
  .method private static void Marked() { .custom instance void [mscorlib]System.Reflection.ObfuscationAttribute::.ctor() = (01 00 00 00) ret } }`
	image := must(asm.Assemble(asm.Options{}, asm.Source{Name: "lib.il", Text: []byte(text)})).Image
	return must(edit.Load(must(metadata.Parse(image)), nil))
}

func TestWhatALibraryKeeps(t *testing.T) {
	testenv.DotnetRoot(t) // a type whose base is not found keeps its names
	const friend = `.custom instance void [mscorlib]System.Runtime.CompilerServices.InternalsVisibleToAttribute::.ctor(string) = {string('other')}`
	for _, c := range []struct{ extra, keep, want string }{
		{"", "^$", "<Module> Api Api::Open N.Helper::Marked"},
		{"", "::Own$", "<Module> Api Api::Open Api::Own N.Helper::Marked"},
		{friend, "^$", "<Module> Api Api::Open Api::Inner N.Helper N.Helper::Marked"},
	} {
		var kept []string
		for _, k := range must(obfuscate.Modules([]*edit.Module{library(c.extra)}, obfuscate.Options{Keep: []*regexp.Regexp{regexp.MustCompile(c.keep)}})).Kept {
			kept = append(kept, k.Name)
		}
		if got := strings.Join(kept, " "); got != c.want {
			t.Errorf("kept %s, want %s", got, c.want)
		}
	}
}

func TestSeedAndRestore(t *testing.T) {
	testenv.DotnetRoot(t)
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
