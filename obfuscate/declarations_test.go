package obfuscate_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

func TestWhatDeclarationsKeep(t *testing.T) {
	const (
		excluded = `.custom instance void [mscorlib]System.Reflection.ObfuscationAttribute::.ctor() = `
		members  = `.field private int32 count .method private static void Work() { ret }`
	)
	for name, c := range map[string]struct{ text, want string }{
		"nothing":       {`.class T {` + members + `}`, ""},
		"COM":           {`.class interface import T { .method public abstract virtual instance void Work() {} }`, "T T::Work"},
		"hook":          {`.class StartupHook { .method public static void Initialize() { ret } ` + members + `}`, "StartupHook StartupHook::Initialize"},
		"excluded":      {`.class T {` + excluded + `{}` + members + `}`, "T T::count T::Work"},
		"only the type": {`.class T {` + excluded + `{property bool ApplyToMembers = bool(false)}` + members + `}`, "T"},
		"but a member":  {`.class T {` + excluded + `{}` + members + ` .method private static void Free() {` + excluded + `{property bool Exclude = bool(false)} ret } }`, "T T::count T::Work"},
	} {
		m := assemble(`.assembly extern mscorlib {} .assembly lib {}` + c.text)
		if got := keptNames(must(obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{}))); got != strings.TrimSpace("<Module> "+c.want) {
			t.Errorf("%s: kept %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatResourcesKeep(t *testing.T) {
	for _, c := range []struct{ satellite, resource, want string }{
		{"app", "N.Texts.resources", "<Module>"},
		{"other", "N.Texts.resources", "<Module> N.Texts"},
		{"app", "app.g.resources", "<Module> N.Texts N.Texts::Main"},
	} {
		satellite := assemble(`.assembly ` + c.satellite + `.resources { .locale "de" }`)
		m := assemble(`.assembly extern mscorlib {} .assembly app {}
.class N.Texts { .method static void Main() { .entrypoint
  ldtoken N.Texts call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
  newobj instance void [mscorlib]System.Resources.ResourceManager::.ctor(class [mscorlib]System.Type) pop ret } }`)
		m.Resources = []*edit.Resource{{Name: c.resource}}
		if got := keptNames(must(obfuscate.Modules([]*edit.Module{m, satellite}, obfuscate.Options{}))); got != c.want {
			t.Errorf("with %s kept %s, want %s", c.resource, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, m := range map[string]*edit.Module{
		"multi-module": assemble(`.module part.netmodule .class T {}`),
		"core library": assemble(`.assembly core {} .class public System.Object {}`),
		"nil":          nil,
	} {
		if _, err := obfuscate.Modules([]*edit.Module{m}, obfuscate.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func wantWarnings(t *testing.T, result *obfuscate.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(result.Warnings, "\n"), part) {
			t.Errorf("no warning has %q: %q", part, result.Warnings)
		}
	}
}

func TestWarnsOfFriendsAndPatterns(t *testing.T) {
	lib := library(`.custom instance void [mscorlib]System.Runtime.CompilerServices.InternalsVisibleToAttribute::.ctor(string) = {string('tests')}`)
	app := assemble(`.assembly app {} .method static void Main() { .entrypoint ret }`)
	result := must(obfuscate.Modules([]*edit.Module{app, lib}, obfuscate.Options{Keep: []*regexp.Regexp{regexp.MustCompile("Nowhere")}}))
	wantWarnings(t, result, "that were not found: tests.", "Nowhere matches no name")
}

func TestWarnsIfMostNamesAreKept(t *testing.T) {
	text := `.assembly extern mscorlib {} .assembly app {} .method static void Main() { .entrypoint
  call string [mscorlib]System.Environment::get_StackTrace() call void [mscorlib]System.Console::WriteLine(string) ret }`
	for i := range 12 {
		text += fmt.Sprintf(" .class T%d {}", i)
	}
	result := must(obfuscate.Modules([]*edit.Module{assemble(text)}, obfuscate.Options{}))
	wantWarnings(t, result, "13 of the 13 names that could go are kept", "Console::WriteLine on a stack trace")
}

// BenchmarkChainOfLookups has each method find the next by its name.
func BenchmarkChainOfLookups(b *testing.B) {
	var text strings.Builder
	text.WriteString(`.assembly extern mscorlib {} .assembly app {} .class T {`)
	for i := range 4000 {
		fmt.Fprintf(&text, `.method static void M%d() { ldnull ldstr "M%d"
  callvirt instance class [mscorlib]System.Reflection.MethodInfo [mscorlib]System.Type::GetMethod(string) pop ret }`, i, i+1)
	}
	text.WriteString(`.method static void Main() { .entrypoint call void T::M0() ret } }`)
	b.ReportAllocs()
	for b.Loop() {
		must(obfuscate.Modules([]*edit.Module{assemble(text.String())}, obfuscate.Options{}))
	}
}
