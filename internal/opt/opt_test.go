package opt_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
)

var expectation = regexp.MustCompile(`(?m)// (has|lacks|hot lacks): (.*)$`)

// TestPasses optimises each function in testdata, checking the IR after every pass.
// Its comments give patterns that the result has, lacks, or lacks in its hottest blocks.
func TestPasses(t *testing.T) {
	text, err := os.ReadFile(filepath.Join("testdata", "passes.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse(text).Files {
		t.Run(file.Name, func(t *testing.T) {
			f := optimize(t, string(file.Data))
			expectations := expectation.FindAllStringSubmatch(string(file.Data), -1)
			if len(expectations) == 0 {
				t.Fatal("the case expects nothing")
			}
			for _, e := range expectations {
				result := f.String()
				if e[1] == "hot lacks" {
					result = hottest(f)
				}
				if regexp.MustCompile(e[2]).MatchString(result) != (e[1] == "has") {
					t.Errorf("want a result that %s %q, got\n%s", e[1], e[2], f)
				}
			}
		})
	}
}

func optimize(t *testing.T, text string) *ir.Func {
	t.Helper()
	f, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	f.Optimize, f.Vectors = true, true
	if err := new(opt.Optimizer).RunObserved(f, func(string) error { return opt.Check(f) }); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
	return f
}

func hottest(f *ir.Func) string {
	var text strings.Builder
	var greatest float32
	for _, b := range f.Blocks {
		greatest = max(greatest, b.Weight)
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if b.Weight > greatest/2 {
				text.WriteString(v.Definition() + "\n")
			}
		}
	}
	return text.String()
}

func FuzzParse(f *testing.F) {
	f.Add("func i32 -> i32\nslot s0 size=4\nb0:\n v0 = param i32\n return v0\n")
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := ir.Parse(text); (parsed == nil) == (err == nil) {
			t.Fatalf("got %v and %v", parsed, err)
		}
	})
}
