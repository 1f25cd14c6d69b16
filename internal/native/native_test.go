package native_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/native"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

// Each instruction of some library code that is rich in vectors starts where GNU objdump says.
func TestListingAgreesWithObjdump(t *testing.T) {
	objdump, err := exec.LookPath("objdump")
	if !amd64.Available() {
		t.Skip("objdump may not know x86-64 here")
	} else if err != nil {
		testenv.Missing(t, "objdump")
	}
	code, texts := listAll(t, "System.Text.Ascii", "System.Numerics.BitOperations", "System.Numerics.Matrix4x4", "System.Math", "SpanHelpers::*Char*")
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o600); err != nil {
		t.Fatal(err)
	}
	dump := testenv.Run(t, exec.Command(objdump, "-D", "-z", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn", path)).Stdout
	lines, vex := regexp.MustCompile(`(?m)^ *([0-9a-f]+):\t(\S+)`).FindAllStringSubmatch(dump, -1), 0
	for _, line := range lines {
		offset, _ := strconv.ParseInt(line[1], 16, 32)
		text, ok := texts[int(offset)]
		// The two spell conditions differently.
		if line[2][0] == 'v' && !strings.HasPrefix(line[2], "vcmp") {
			vex++
			ok = strings.HasPrefix(text+" ", line[2]+" ")
		}
		if !ok {
			t.Fatalf("at %#x objdump has %s, and the listing %q", offset, line[2], text)
		}
	}
	if len(lines) != len(texts) || amd64.HasAVX2() && vex < 1000 {
		t.Errorf("objdump has %d instructions, %d of them with VEX, and the listing %d", len(lines), vex, len(texts))
	}
}

// listAll returns the code of some methods of the core library, and each instruction's text by its offset.
func listAll(t *testing.T, patterns ...string) (code []byte, texts map[int]string) {
	file, err := metadata.Open(filepath.Join(testenv.Framework(t), "System.Private.CoreLib.dll"))
	if err != nil {
		t.Fatal(err)
	}
	methods, err := disasm.Methods(file, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	compiler, err := native.Open(file, disasm.NewNames(file, nil))
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	texts = map[int]string{}
	for _, method := range methods {
		if !file.MethodDef(method.Row()).HasBody() || file.GenericParams(method).Len() > 0 {
			continue
		}
		listing, err := compiler.List(method)
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range listing.Groups {
			for _, line := range group.Code {
				texts[len(code)] = line.Text
				code = append(code, line.Bytes...)
			}
		}
	}
	return code, texts
}
