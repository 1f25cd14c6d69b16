package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cil/cil/internal/testenv"
)

// TestLibraryValues compares how the class library's own types are shown with the library's text for them.
func TestLibraryValues(t *testing.T) {
	program := filepath.Join(t.TempDir(), "values.dll")
	testenv.CompileCSharp(t, program, "testdata/values.cs")
	cil := func(args ...string) testenv.Result {
		cmd := exec.CommandContext(t.Context(), "cil", args...)
		cmd.Env = append(cmd.Environ(), "DOTNET_ROOT="+testenv.DotnetRoot(t), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "CIL_CACHE="+t.TempDir())
		return testenv.Run(t, cmd)
	}
	trace := cil("trace", program, "--method", "Show")
	shown := regexp.MustCompile(`\(value = (.*), text = .*\n(?s:.*?)out\| want (.*)`).FindAllStringSubmatch(trace.Stdout, -1)
	if len(shown) != 20 {
		t.Fatalf("%d values in %+v", len(shown), trace)
	}
	for _, match := range shown {
		if match[1] != match[2] {
			t.Errorf("shown as %s, want %s", match[1], match[2])
		}
	}
	for method, want := range map[string]string{"Later": "3\n", "Half": "1.5\n"} {
		if got := cil("run", program, "--call", method, "3"); got.Stdout != want {
			t.Errorf("%s gave %+v, want %q", method, got, want)
		}
	}
	if got := cil("run", program, "--call", "Fail"); got.Status == 0 || !strings.Contains(got.Stderr, "FormatException: late") {
		t.Errorf("a task that fails gave %+v", got)
	}
}

func TestBuiltinLibraryValues(t *testing.T) {
	program := writeFile(t, "values.il", strings.ReplaceAll(`.method static void Main() { .entrypoint
		newobj instance void TABLE::.ctor()
		dup  ldc.i4.1  ldstr "a"  call instance void TABLE::Add(!0, !1)
		dup  ldc.i4.2  ldstr "b"  call instance void TABLE::Add(!0, !1)
		dup  ldc.i4.1  call instance bool TABLE::Remove(!0)  pop  pop
		ldstr "hi"  newobj instance void [mscorlib]System.Text.StringBuilder::.ctor(string)  pop  ret }`,
		"TABLE", "class [mscorlib]System.Collections.Generic.Dictionary`2<int32, string>"))
	trace := testenv.Run(t, exec.CommandContext(t.Context(), "cil", "trace", "--library", "builtin", program))
	for _, want := range []string{`> {}]`, `{1: "a", 2: "b"}`, `{2: "b"}`, `StringBuilder "hi"`} {
		if !strings.Contains(trace.Stdout, want) {
			t.Errorf("no %s in %+v", want, trace)
		}
	}
}
