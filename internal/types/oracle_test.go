package types_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// askDotnet compiles a program from testdata with more source, runs it on
// .NET, and returns its module and its lines of output.
func askDotnet(t *testing.T, program, more string) (*types.Module, []string) {
	t.Helper()
	dir := t.TempDir()
	extra, out := filepath.Join(dir, "more.cs"), filepath.Join(dir, "oracle.dll")
	if err := os.WriteFile(extra, []byte(more), 0o644); err != nil {
		t.Fatal(err)
	}
	testenv.CompileCSharp(t, out, filepath.Join("testdata", program), extra)
	result := testenv.RunOnDotnet(t, out)
	if result.Status != 0 {
		t.Fatal(result.Stderr)
	}
	return must(newUniverse(t, dir).open("oracle")), strings.Split(strings.TrimSpace(strings.ReplaceAll(result.Stdout, "\r", "")), "\n")
}

// randomTypes declares structs and classes of every kind of layout, each using earlier ones.
func randomTypes(count int) string {
	dice := rand.New(rand.NewPCG(1, 5))
	pick := func(list []string) string { return list[dice.IntN(len(list))] }
	scalars := []string{"byte", "byte", "bool", "short", "char", "int", "int", "float", "long", "double", "nint", "DayOfWeek", "int*"}
	others := []string{"object", "string", "Guid", "decimal", "DateTime", "Int128", "(byte, short, byte)", "int?", "System.Runtime.Intrinsics.Vector256<int>"}
	bases := map[string][]string{}
	var out strings.Builder
	out.WriteString("using System; using System.Runtime.InteropServices;\n")
	for i := range count {
		name, layout, pool := fmt.Sprint("T", i), pick([]string{"Auto", "Sequential", "Sequential", "Explicit"}), scalars
		options := pick([]string{"", "", "", ", Pack = 1", ", Pack = 2", ", Pack = 4", ", Pack = 16", ", Size = 21"})
		header := "struct " + name
		isClass := dice.IntN(3) == 0
		if isClass {
			header = "class " + name
			if len(bases[layout]) > 0 && layout != "Explicit" && dice.IntN(3) > 0 {
				header += " : " + pick(bases[layout])
			}
			bases[layout] = append(bases[layout], name)
		}
		fmt.Fprintf(&out, "[StructLayout(LayoutKind.%s%s)] unsafe %s {", layout, options, header)
		for f := range dice.IntN(6) {
			if layout == "Explicit" {
				fmt.Fprintf(&out, " [FieldOffset(%d)]", dice.IntN(20))
			} else if pool = scalars; dice.IntN(4) == 0 {
				pool = others
			}
			fmt.Fprintf(&out, " public %s f%d;", pick(pool), f)
		}
		out.WriteString(" }\n")
		if !isClass && len(others) < 80 {
			others = append(others, name)
		}
	}
	return out.String()
}

func TestLayoutMatchesDotnet(t *testing.T) {
	t.Parallel()
	source := randomTypes(1500)
	module, lines := askDotnet(t, "layout.cs", source)
	failures := 0
	for _, want := range lines {
		var assembly string
		var token metadata.Token
		if _, err := fmt.Sscan(want, &assembly, &token); err != nil {
			t.Fatal(err)
		}
		home := module
		if assembly == "core" {
			home = module.Loader.CoreModule()
		}
		typ := must(home.Type(token, types.Context{}))
		got := fmt.Sprintf("%s %d", assembly, uint32(token))
		if typ.IsValueType() {
			got += fmt.Sprint(" size ", must(typ.Layout()).Size)
		}
		for _, f := range typ.Fields() {
			if !f.IsStatic() {
				got += fmt.Sprint(" ", must(f.Offset()))
			}
		}
		if got != want {
			_, declaration, _ := strings.Cut(source, " "+typ.Name+" ")
			declaration, _, _ = strings.Cut(declaration, "\n")
			t.Errorf("%v (flags %#x) %s\n got %s\nwant %s", typ, typ.Flags, declaration, got, want)
			if failures++; failures == 10 {
				break
			}
		}
	}
}

func TestCastsAndDispatchMatchDotnet(t *testing.T) {
	t.Parallel()
	module, lines := askDotnet(t, "casts.cs", "")
	var list []*types.Type
	for _, f := range must(module.FindType("", "Samples")).Fields() {
		list = append(list, must(f.Type()))
	}
	for i, from := range list {
		name, row, _ := strings.Cut(lines[i], " ")
		if from.ReflectionName() != name {
			t.Errorf("got the name %s, want %s", from.ReflectionName(), name)
		}
		for j, to := range list {
			if got := from.CanCastTo(to); got != (row[j] == '1') {
				t.Errorf("%v to %v: got %v", from, to, got)
			}
		}
	}
	for _, line := range lines[len(list):] {
		var receiver, declarer int
		var want string
		if _, err := fmt.Sscan(line, &receiver, &declarer, &want); err != nil {
			t.Fatal(err)
		}
		got, err := types.ResolveVirtual(list[receiver], list[declarer].FindMethod("Who", 0))
		if err != nil || got.Owner.Name+"."+got.Name != want {
			t.Errorf("%v as %v: got %v, %v; want %s", list[receiver], list[declarer], got, err, want)
		}
	}
}
