package decompile_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cil/cil/decompile"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

func open(t testing.TB, path string, options decompile.Options) (*decompile.Decompiler, *metadata.File) {
	t.Helper()
	assembly, err := input.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	d, err := decompile.New(assembly.File, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d, assembly.File
}

func write(t testing.TB, d *decompile.Decompiler) (string, decompile.Report) {
	t.Helper()
	var text strings.Builder
	report, err := d.Write(&text)
	if err != nil {
		t.Fatal(err)
	}
	return text.String(), report
}

// behavesTheSame compiles the text, and compares what it prints on .NET with what the original does.
func behavesTheSame(t *testing.T, original, text string) {
	t.Helper()
	dir := t.TempDir()
	source, again := filepath.Join(dir, "again.cs"), filepath.Join(dir, filepath.Base(original))
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.CompileCSharp(t, again, "-warn:0", source)
	want, got := testenv.RunOnDotnet(t, original), testenv.RunOnDotnet(t, again)
	if want.Status != 0 || want.Stdout == "" {
		t.Fatalf("the original fails: %+v", want)
	}
	if got != want {
		t.Errorf("the decompiled program gives\n%+v\nand the original\n%+v", got, want)
	}
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the text lacks %q", phrase)
		}
	}
}

func TestCSharpPrograms(t *testing.T) {
	sources, _ := filepath.Glob("testdata/*.cs")
	for _, optimize := range []string{"-optimize+", "-optimize-"} {
		t.Run(optimize, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), "program.dll")
			testenv.CompileCSharp(t, program, append(sources[:len(sources):len(sources)], "-warn:0", optimize)...)
			d, _ := open(t, program, decompile.Options{})
			text, report := write(t, d)
			if len(report.Problems)+len(report.Missing) > 0 {
				t.Fatalf("report: %+v", report)
			}
			behavesTheSame(t, program, text)
			contains(t, text, "switch (s)", `case "gamma":`, "lock (gate)", "lock (modern)", "await using (", "await foreach (", "yield return ",
				"foreach (int[] row in rows)", " when (", "?.", " ?? throw ", " with { ", "fixed (", "record Bird(string Name, bool Flies = true)",
				"public event EventHandler<int> Moved;", "operator checked +", "Access.Write", "where T : Derived, new()", `{depth,5:D3}`, "int Fib(int n)")
			if count := strings.Count(text, "goto "); count > 8 {
				t.Errorf("%d gotos", count)
			}
		})
	}
}

// assemble makes a program of a file of ILAsm text.
func assemble(t *testing.T, path string) string {
	t.Helper()
	assembly, err := input.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "program.dll")
	if err := os.WriteFile(program, assembly.File.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	return program
}

func TestCodeThatNoCompilerWrites(t *testing.T) {
	t.Parallel()
	program := assemble(t, "testdata/handwritten.il")
	d, _ := open(t, program, decompile.Options{})
	text, report := write(t, d)
	behavesTheSame(t, program, text)
	if len(report.Problems) != 1 || report.Problems[0].Name != "Odd::Inexpressible" {
		t.Errorf("problems: %v", report.Problems)
	}
	contains(t, text, "// Not decompiled: C# has no form of jmp", "jmp ", "throw new System.NotSupportedException", "@class", "two_20_words")
}

func TestMissingReference(t *testing.T) {
	testenv.DotnetRoot(t) // or the class library would be missing too
	d, _ := open(t, "testdata/orphan.il", decompile.Options{})
	text, report := write(t, d)
	if len(report.Problems) > 0 || !slices.Equal(report.Missing, []string{"Absent"}) {
		t.Errorf("report: %+v", report)
	}
	contains(t, text, `"Absent" was not found`, "TypeForwardedTo(typeof(Parts.Moved<,>))", "class Orphan : Widget", "base.Draw((Mode)2);", "return Size + Widget.Count<string>(")
}

func TestLocalNamesAndSingleMembers(t *testing.T) {
	assembly, err := input.Open("testdata/handwritten.il")
	if err != nil {
		t.Fatal(err)
	}
	pdb, err := assembly.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	d, f := open(t, "testdata/handwritten.il", decompile.Options{PDB: pdb})
	tokens, err := disasm.Select(f, "Odd::Sum")
	if err != nil {
		t.Fatal(err)
	}
	const want = `public static int Sum(int count)
{
    int total = 0;
    while (count > 0)
    {
        total += count--;
    }
    return total;
}
`
	if got, report := d.Source(tokens...); got != want || report.Methods != 1 {
		t.Errorf("got %+v for\n%s", report, got)
	}
}

func TestProjectPathsAreSafe(t *testing.T) {
	d, _ := open(t, "testdata/orphan.il", decompile.Options{})
	files, _ := d.Project()
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	want := []string{"Properties/AssemblyInfo.cs", "Orphan.cs", "orphan_2.cs", "_con.cs", "_.._/escape.cs", "orphan.csproj"}
	if !slices.Equal(paths, want) {
		t.Errorf("paths %q, want %q", paths, want)
	}
	contains(t, string(files[len(files)-1].Data), `<Reference Include="Absent" />`, "<OutputType>Library</OutputType>")
}

func TestLibraryCompilesAgain(t *testing.T) {
	t.Parallel()
	d, _ := open(t, filepath.Join(testenv.Framework(t), "System.Threading.Channels.dll"), decompile.Options{})
	text, report := write(t, d)
	if len(report.Problems) > 0 || report.Methods < 100 {
		t.Fatalf("report: %+v", report)
	}
	source := filepath.Join(t.TempDir(), "library.cs")
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.CompileCSharp(t, source+".dll", "-target:library", "-warn:0", source)
}

// TestDamage passes if nothing panics or hangs, and damage is at least sometimes noticed.
func TestDamage(t *testing.T) {
	original, err := os.ReadFile(assemble(t, "testdata/handwritten.il"))
	if err != nil {
		t.Fatal(err)
	}
	random, noticed := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		data := bytes.Clone(original)
		for range 6 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		if problems(data) > 1 {
			noticed++
		}
	}
	if noticed == 0 {
		t.Error("no damage was reported")
	}
}

func FuzzDecompile(f *testing.F) {
	for _, path := range []string{"testdata/handwritten.il", "testdata/orphan.il"} {
		assembly, err := input.Open(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(assembly.File.Bytes())
	}
	f.Fuzz(func(_ *testing.T, image []byte) { problems(image) })
}

func problems(image []byte) int {
	f, err := metadata.Parse(image)
	if err != nil {
		return 0
	}
	d, err := decompile.New(f, decompile.Options{})
	if err != nil {
		return 0
	}
	defer d.Close()
	report, _ := d.Write(io.Discard)
	return len(report.Problems)
}

func BenchmarkLibrary(b *testing.B) {
	for _, name := range []string{"System.Linq", "System.Text.Json", "System.Private.CoreLib"} {
		b.Run(name, func(b *testing.B) {
			image, err := os.ReadFile(filepath.Join(testenv.Framework(b), name+".dll"))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				problems(image)
			}
		})
	}
}
