package verify_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/verify"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sources() []string { return must(filepath.Glob("testdata/*.il")) }

// TestRules compares the findings with the comments in testdata. One about a
// type, or a member without a body, belongs to the line that starts the type.
func TestRules(t *testing.T) {
	testenv.Framework(t)
	expectation := regexp.MustCompile(`(?://|,) ((?:invalid|unverifiable|unresolved) \w+)`)
	for _, path := range sources() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			lines := strings.Split(string(must(os.ReadFile(path))), "\n")
			var got, want []string
			for i, line := range lines {
				for _, match := range expectation.FindAllStringSubmatch(line, -1) {
					want = append(want, fmt.Sprintf("%03d %s", i+1, match[1]))
				}
			}
			for _, f := range must(verify.File(path, verify.Options{Strict: true})).Findings {
				if f.Line == 0 {
					f.Line = 1 + slices.IndexFunc(lines, regexp.MustCompile(`^\.class [a-z ]*`+f.Type+`\b`).MatchString)
				}
				got = append(got, fmt.Sprintf("%03d %s %s", f.Line, f.Level, f.Code))
				t.Log(f)
			}
			slices.Sort(got)
			slices.Sort(want)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestSafeCSharpVerifies(t *testing.T) {
	for _, mode := range []string{"-optimize+", "-optimize-"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			out := filepath.Join(t.TempDir(), "safe.dll")
			testenv.CompileCSharp(t, out, "testdata/safe.cs", "testdata/modern.cs", mode)
			for _, f := range must(verify.File(out, verify.Options{})).Findings {
				t.Error(f)
			}
		})
	}
}

func TestNothingInDotnetIsInvalid(t *testing.T) {
	t.Parallel()
	paths := must(filepath.Glob(filepath.Join(testenv.Framework(t), "*.dll")))
	paths = append(paths, must(filepath.Glob(filepath.Join(filepath.Dir(testenv.Csc(t)), "*.dll")))...)
	for _, path := range paths {
		for _, f := range must(verify.File(path, verify.Options{InvalidOnly: true})).Findings {
			t.Errorf("%s: %v", filepath.Base(path), f)
		}
	}
}

// disagreements are the tests of ILVerify's suite on which we differ from it, with the reason.
var disagreements = map[string]string{
	"Casting.StorePlainFieldInOtherGenericType_Valid":       "it names a field that does not exist",
	"Casting.StoreGenericFieldInOtherGenericType_Valid":     "stfld on a value, not its address, faults on .NET",
	"AssignIntFuncToByteFunc_Invalid_StackUnexpected":       "it is invalid sooner: Func`2 gets one argument",
	"Return.LocalStructFieldByRef_Invalid_ReturnPtrToStack": "it is invalid sooner: ldflda gets a value, not its address",
	"Leave.TryToEnclosingCatch_Valid":                       ".NET refuses a try block that starts with a value on the stack",
	"Ldflda.InitonlyFieldOutsideCtor_Invalid_InitOnly":      "C# takes such addresses, so only writing through one is a fault",
}

// TestILVerifySuite checks the verdicts, and that one of the codes is ILVerify's.
func TestILVerifySuite(t *testing.T) {
	testenv.Framework(t)
	dir := testenv.Shared(t, "corpus", "ilverify")
	table := csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(dir, "expected.tsv"))))))
	table.Comma = '\t'
	rows := must(table.ReadAll())
	reports := map[string]*verify.Report{}
	for _, row := range rows[1:] {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		file, method := column("file"), strings.TrimPrefix(column("method"), "-")
		if strings.HasPrefix(column("test"), "special.") {
			continue // These are constructors, which a finding does not tell apart by name.
		}
		if reports[file] == nil {
			reports[file] = must(verify.File(filepath.Join(dir, file), verify.Options{}))
		}
		var codes []string
		for _, f := range reports[file].Findings {
			if f.Type == column("type") && f.Method == method {
				codes = append(codes, f.Code)
			}
		}
		agrees := len(codes) == 0
		if column("verdict") == "invalid" {
			agrees = slices.ContainsFunc(strings.Split(column("codes"), ","), func(code string) bool { return slices.Contains(codes, code) })
		}
		if _, known := disagreements[column("test")]; agrees == known {
			t.Errorf("%s: got %v, and ILVerify %s", column("test"), codes, column("codes"))
		}
	}
}

func TestEveryCodeIsDocumented(t *testing.T) {
	testenv.Framework(t)
	page := string(must(os.ReadFile("../docs/verifier.md")))
	for _, path := range append(sources(), must(filepath.Glob(testenv.Shared(t, "corpus", "ilverify", "*.il")))...) {
		for _, f := range must(verify.File(path, verify.Options{Strict: true})).Findings {
			if !strings.Contains(page, "`"+f.Code+"`") {
				t.Errorf("%s is not in docs/verifier.md", f.Code)
			}
		}
	}
}

func TestSystemModuleMayForward(t *testing.T) {
	testenv.Framework(t)
	report, err := verify.Bytes("a.il", []byte(".class C {}"), verify.Options{SystemModule: "System.Runtime"})
	if err != nil || len(report.Findings) > 0 {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestCutFileIsInvalid(t *testing.T) {
	image := must(asm.Assemble(asm.Options{}, asm.Source{Name: "a.il", Text: []byte(".class C {}")})).Image
	findings := must(verify.Bytes("a.dll", image[:len(image)-1], verify.Options{})).Findings
	if len(findings) != 1 || findings[0].Code != "BadMetadata" {
		t.Errorf("got %v", findings)
	}
}

func FuzzDamagedAssembly(f *testing.F) {
	images := [][]byte{library.Image}
	for _, path := range sources() {
		source := asm.Source{Name: path, Text: must(os.ReadFile(path))}
		images = append(images, must(asm.Assemble(asm.Options{Kind: asm.Library}, source)).Image)
	}
	for i := range images {
		for seed := range uint64(100) {
			f.Add(uint8(i), seed)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, seed uint64) {
		image := slices.Clone(images[int(which)%len(images)])
		dice := rand.New(rand.NewPCG(seed, 0))
		for range 1 + dice.IntN(len(image)/400) {
			at := dice.IntN(len(image))
			image[at] = []byte{0, 0xFF, image[at] + 1, image[at] - 1, byte(dice.IntN(0x22)), byte(dice.Uint32())}[dice.IntN(6)]
		}
		if report, err := verify.Bytes("damaged.dll", image, verify.Options{}); err == nil {
			if err := report.WriteText(io.Discard); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func ExampleBytes() {
	const source = `.method static int32 Sum() { ldc.i4.2 ldc.i4.3 ret }`
	report, err := verify.Bytes("sum.il", []byte(source), verify.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range report.Findings {
		fmt.Println(f.Level, f.Code, f.Offset, f.Stack)
	}
	// Output: invalid ReturnEmpty 2 [int32 int32]
}
