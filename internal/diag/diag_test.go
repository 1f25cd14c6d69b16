package diag_test

import (
	"slices"
	"testing"

	"github.com/cil/cil/internal/diag"
)

func TestRenderLinesUpTheCaretAndDisarmsControlCharacters(t *testing.T) {
	d := diag.Diagnostic{File: "a.il", Line: 3, Column: 5, Length: 3, Source: "\t日\x1b bad", Message: "no \x07", Help: "mend it"}
	want := "a.il:3:5: error: no \ufffd\n    3 | \t日\ufffd bad\n      | \t    ^~~\n   help: mend it\n"
	if got := d.Render(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestNearest(t *testing.T) {
	candidates := slices.Values([]string{"ldc.i4.1", "ldloc.0", "stloc.0", "stloc.s", "ret", "add", "and"})
	for word, want := range map[string]string{
		"Idc.i4.l": "ldc.i4.1", "stloc.O": "stloc.0", "rte": "ret", "аdd": "add", "RET": "ret", "x": "", "multiply": "",
	} {
		if got := diag.Nearest(word, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
