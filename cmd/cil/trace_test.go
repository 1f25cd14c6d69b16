package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/internal/randomil"
	"github.com/cil/cil/internal/testenv"
)

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestTracingChangesNothing checks that a traced program prints what it does untraced, and that its events nest.
func TestTracingChangesNothing(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			program := writeFile(t, "random.il", randomil.Program(seed, 4))
			want := testenv.Run(t, exec.Command("cil", "run", "--library", "builtin", program))
			for _, engine := range []string{"", "interp"} {
				cmd := exec.Command("cil", "trace", "--json", "--library", "builtin", "--engine="+engine, program)
				cmd.Env = append(os.Environ(), "CIL_DEBUG=check,gcstress=20")
				traced := testenv.Run(t, cmd)
				if output := checkEvents(t, traced.Stdout); output != want.Stdout || traced.Status != want.Status || output == "" {
					t.Errorf("engine %q gave status %d and\n%s%s\nnot %+v", engine, traced.Status, output, traced.Stderr, want)
				}
			}
		})
	}
}

// checkEvents returns the program's output.
func checkEvents(t *testing.T, trace string) string {
	var output strings.Builder
	steps, open := 0, 0
	for line := range strings.Lines(trace) {
		var e struct {
			Event, Text  string
			Depth, Steps int
			Resumed      bool
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Depth > open+1 || strings.Contains(line, "unreadable") {
			t.Fatalf("with %d calls open: %s%v", open, line, err)
		}
		switch e.Event {
		case "call":
			open++
		case "return", "unwind":
			open--
		case "step":
			if !e.Resumed {
				steps++
			}
		case "output":
			output.WriteString(e.Text)
		case "exit":
			if open != 0 || e.Steps != steps {
				t.Errorf("after %d steps, with %d calls open: %s", steps, open, line)
			}
		}
	}
	return output.String()
}
