package explorer_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cil/cil/internal/explorer"
	"github.com/cil/cil/internal/testenv"
)

const printHello = `ldstr "hello" call void [mscorlib]System.Console::WriteLine(string)`

type outcome struct {
	Stdout, Stderr, Stopped string
	Status                  int
	Events                  []struct{ Event string }
}

func TestProblemsHaveTheirPlace(t *testing.T) {
	s := serve(t, explorer.Options{})
	for code, want := range map[string]string{
		printHello:                     "[]",
		"nop\n  ldc.i4.s 300 pop":      "[{error 5 12}]",
		"ldnull\nldc.i4.1\nmul\npop":   "[{unverifiable 6 0}]",
		`#include "testdata/stock.il"`: "[{error 4 10}]",
	} {
		checked := ask[struct {
			Problems []struct {
				Level        string
				Line, Column int
			}
		}](s, "check", program(code))
		expect(t, code, fmt.Sprint(checked.Problems), want)
	}
	status, _, text := s.send("POST", s.URL()+"api/run", strings.Repeat(" ", 300<<10), "Origin", s.origin)
	if status != http.StatusUnprocessableEntity || !strings.Contains(text, "at most 256 KB") {
		t.Errorf("too much text: status %d: %s", status, text)
	}
}

func TestProgramsKeepToTheLimits(t *testing.T) {
	s := serve(t, explorer.Options{Limits: explorer.Limits{Time: time.Minute, Heap: 32 << 20, Output: 4 << 10, Steps: 50}})
	expect(t, "a good program", ask[outcome](s, "run", program(printHello)), outcome{Stdout: "hello\n"})

	chatty := ask[outcome](s, "run", program("Again: "+printHello+" br Again"))
	if chatty.Stopped != "it wrote more than 4 KB" || len(chatty.Stdout) != 4<<10 {
		t.Errorf("endless output: %q after %d bytes", chatty.Stopped, len(chatty.Stdout))
	}
	greedy := ask[outcome](s, "run", program("ldc.i4 100000000 newarr uint8 call void [mscorlib]System.Console::WriteLine(object)"))
	if !strings.Contains(greedy.Stderr, "OutOfMemoryException") {
		t.Errorf("a large array: %+v", greedy)
	}
	if events := ask[outcome](s, "trace", program("Again: br Again")).Events; len(events) != 52 || events[51].Event != "limit" {
		t.Errorf("an endless trace: %v", events)
	}

	hasty := serve(t, explorer.Options{Limits: explorer.Limits{Time: 300 * time.Millisecond}})
	expect(t, "an endless loop", ask[outcome](hasty, "run", program("Again: br Again")).Stopped, "it ran for more than 300ms")
}

func TestNativeMemoryIsLimited(t *testing.T) {
	if testenv.Framework(t); runtime.GOOS != "linux" {
		t.Skip("only Linux has this limit")
	}
	s := serve(t, explorer.Options{})
	allocate := func(size int) outcome {
		return ask[outcome](s, "run", program(fmt.Sprint("ldc.i4 ", size, " call native int [mscorlib]System.Runtime.InteropServices.Marshal::AllocHGlobal(int32) pop")))
	}
	expect(t, "a little", allocate(1<<20), outcome{})
	if got := allocate(2_000_000_000); !strings.Contains(got.Stderr, "OutOfMemoryException") {
		t.Errorf("too much: %+v", got)
	}
}
