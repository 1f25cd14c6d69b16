package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/cil/cil/internal/testenv"
)

// client is an editor. go-dap decodes each message strictly by its kind.
type client struct {
	*testing.T
	in     *bufio.Reader
	out    io.Writer
	seq    int
	output string
}

func startAdapter(t *testing.T) *client {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	cmd := exec.CommandContext(ctx, "cil", "debug", "--dap")
	out, _ := cmd.StdinPipe()
	in, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c := &client{T: t, in: bufio.NewReader(in), out: out}
	t.Cleanup(func() {
		defer cancel()
		ask[*dap.DisconnectResponse](c, "disconnect", `{}`)
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	})
	ask[*dap.InitializeResponse](c, "initialize", `{"adapterID":"cil"}`)
	return c
}

func await[M dap.Message](c *client) M {
	c.Helper()
	for {
		message, err := dap.ReadProtocolMessage(c.in)
		if wanted, ok := message.(M); ok {
			return wanted
		}
		if output, ok := message.(*dap.OutputEvent); ok {
			c.output += output.Body.Output
			continue
		}
		c.Fatalf("waiting for %T, got %+v, %v", *new(M), message, err)
	}
}

func ask[M dap.Message](c *client, command, arguments string, values ...any) M {
	c.Helper()
	c.seq++
	text := fmt.Sprintf(`{"seq":%d,"type":"request","command":%q,"arguments":%s}`, c.seq, command, fmt.Sprintf(arguments, values...))
	if err := dap.WriteBaseMessage(c.out, json.RawMessage(text)); err != nil {
		c.Fatal(err)
	}
	return await[M](c)
}

func (c *client) launch(program string, stopOnEntry bool) {
	ask[*dap.LaunchResponse](c, "launch", `{"program":%q,"stopOnEntry":%t}`, program, stopOnEntry)
	await[*dap.InitializedEvent](c)
}

// stopped expects a reason and the frames, innermost first, and returns the innermost.
func (c *client) stopped(want string) dap.StackFrame {
	c.Helper()
	stop := await[*dap.StoppedEvent](c).Body
	frames := ask[*dap.StackTraceResponse](c, "stackTrace", `{"threadId":%d}`, stop.ThreadId).Body.StackFrames
	got := stop.Reason
	for _, f := range frames {
		got += fmt.Sprintf(" %s:%d", f.Name, f.Line)
	}
	if !strings.HasPrefix(got, want) {
		c.Fatalf("stopped with %q, want %q", got, want)
	}
	return frames[0]
}

func (c *client) expectVariables(reference int, want string) []dap.Variable {
	c.Helper()
	variables := ask[*dap.VariablesResponse](c, "variables", `{"variablesReference":%d}`, reference).Body.Variables
	var texts []string
	for _, v := range variables {
		texts = append(texts, v.Type+" "+v.Name+"="+v.Value)
	}
	if got := strings.Join(texts, "; "); got != want {
		c.Fatalf("got %q, want %q", got, want)
	}
	return variables
}

func (c *client) scopes(f dap.StackFrame) []dap.Scope {
	return ask[*dap.ScopesResponse](c, "scopes", `{"frameId":%d}`, f.Id).Body.Scopes
}

func example(t *testing.T, name string) string {
	return filepath.Join(testenv.ModuleRoot(t), "examples", name)
}

func TestAdapterStepsAndShowsValues(t *testing.T) {
	c, program := startAdapter(t), example(t, "shapes.il")
	c.launch(program, true)
	placed := ask[*dap.SetBreakpointsResponse](c, "setBreakpoints",
		`{"source":{"path":%q},"breakpoints":[{"line":28},{"line":999}]}`, program).Body.Breakpoints
	if !placed[0].Verified || placed[0].Line != 30 || placed[1].Verified {
		t.Fatalf("breakpoints: %+v", placed)
	}
	ask[*dap.ConfigurationDoneResponse](c, "configurationDone", `{}`)
	if f := c.stopped("entry Main:65"); f.Source.Path != program {
		t.Errorf("source: %+v", f.Source)
	}
	for _, want := range []string{"step Main:66", "step Main:67", "step Main:68"} {
		ask[*dap.NextResponse](c, "next", `{"threadId":1}`)
		c.stopped(want)
	}
	ask[*dap.StepInResponse](c, "stepIn", `{"threadId":1}`)
	c.stopped("step Describe:53 Main:68")
	ask[*dap.ContinueResponse](c, "continue", `{"threadId":1}`)
	f := c.stopped("breakpoint Rectangle::Area:30 Describe:56 Main:68")
	this := c.expectVariables(c.scopes(f)[1].VariablesReference, "Rectangle this={width: 2, height: 3}")[0]
	c.expectVariables(this.VariablesReference, "int32 width=2; int32 height=3")
	if got := ask[*dap.EvaluateResponse](c, "evaluate", `{"expression":"this.height","frameId":%d}`, f.Id).Body.Result; got != "3" {
		t.Errorf("this.height = %s", got)
	}
	ask[*dap.StepOutResponse](c, "stepOut", `{"threadId":1}`)
	c.expectVariables(c.scopes(c.stopped("step Describe:57"))[0].VariablesReference,
		`int32 [2]=6; Rectangle [1]={width: 2, height: 3}; string [0]="{0} has the area {1}"`)
	ask[*dap.SetBreakpointsResponse](c, "setBreakpoints", `{"source":{"path":%q}}`, program)
	ask[*dap.ContinueResponse](c, "continue", `{"threadId":1}`)
	if status := await[*dap.ExitedEvent](c).Body.ExitCode; status != 0 || c.output != "Rectangle has the area 6\nSquare has the area 16\n" {
		t.Errorf("status %d, output %q", status, c.output)
	}
	await[*dap.TerminatedEvent](c)
}

func TestAdapterStopsOnThrowWithoutSource(t *testing.T) {
	program := filepath.Join(t.TempDir(), "exceptions.dll")
	testenv.Run(t, exec.Command("cil", "asm", example(t, "exceptions.il"), "-o", program))
	c := startAdapter(t)
	c.launch(program, false)
	ask[*dap.SetExceptionBreakpointsResponse](c, "setExceptionBreakpoints", `{"filters":["throw"]}`)
	ask[*dap.SetFunctionBreakpointsResponse](c, "setFunctionBreakpoints", `{"breakpoints":[{"name":"Divide"}]}`)
	ask[*dap.ConfigurationDoneResponse](c, "configurationDone", `{}`)
	f := c.stopped("breakpoint Divide:1 Main:3")
	listing := ask[*dap.SourceResponse](c, "source", `{"sourceReference":%d}`, f.Source.SourceReference).Body.Content
	if want := "IL_0000:  ldarg a\nIL_0004:  ldarg b\nIL_0008:  div\nIL_0009:  ret\n"; listing != want {
		t.Errorf("listing:\n%s", listing)
	}
	ask[*dap.ContinueResponse](c, "continue", `{"threadId":1}`)
	c.stopped("exception Divide:3 Main:3")
	if got := ask[*dap.ExceptionInfoResponse](c, "exceptionInfo", `{"threadId":1}`).Body.ExceptionId; got != "System.DivideByZeroException" {
		t.Errorf("thrown: %s", got)
	}
	ask[*dap.NextResponse](c, "next", `{"threadId":1}`)
	c.stopped("step Main:6")
}

func TestAdapterStepsThroughCSharp(t *testing.T) {
	source := writeFile(t, "list.cs", `using System.Collections.Generic;
class P {
  static void Main() {
    var list = new List<int> { 4, 5 };
    int? last = list[1];
    System.Func<int> f = Zero;
    var grid = new byte[1, 2];
    System.Console.WriteLine(last);
    System.Diagnostics.Process.Start("echo", "not a message").WaitForExit();
  }
  static int Zero() => 0;
}`)
	program := filepath.Join(filepath.Dir(source), "list.dll")
	testenv.CompileCSharp(t, program, "-debug:portable", "-optimize-", source)
	t.Setenv("DOTNET_ROOT", testenv.DotnetRoot(t))
	c := startAdapter(t)
	c.launch(program, false)
	ask[*dap.SetBreakpointsResponse](c, "setBreakpoints", `{"source":{"path":%q},"breakpoints":[{"line":7}]}`, source)
	ask[*dap.ConfigurationDoneResponse](c, "configurationDone", `{}`)
	c.stopped("breakpoint P::Main:7")
	ask[*dap.NextResponse](c, "next", `{"threadId":1}`)
	locals := c.expectVariables(c.scopes(c.stopped("step P::Main:8"))[2].VariablesReference,
		"System.Collections.Generic.List`1<int32> list=[4, 5]; System.Nullable`1<int32> last=5; "+
			"System.Func`1<int32> f=P::Zero; uint8[,] grid=[0, 0]")
	c.expectVariables(locals[3].VariablesReference, "uint8 [0,0]=0; uint8 [0,1]=0")
	ask[*dap.ContinueResponse](c, "continue", `{"threadId":1}`)
	if status := await[*dap.ExitedEvent](c).Body.ExitCode; status != 0 || c.output != "5\n" {
		t.Errorf("status %d, output %q", status, c.output)
	}
	await[*dap.TerminatedEvent](c)
}

func TestAdapterPausesAndRefuses(t *testing.T) {
	c := startAdapter(t)
	refuse := func(command, arguments, want string) {
		t.Helper()
		if got := ask[*dap.ErrorResponse](c, command, "%s", arguments).Message; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	refuse("next", `{}`, "before a program is launched")
	refuse("launch", `{}`, `"program"`)
	refuse("launch", `{"program":"absent.il"}`, "absent.il")
	c.launch(writeFile(t, "spin.il", ".method static void Main() { .entrypoint\nAgain: br Again }"), false)
	ask[*dap.ConfigurationDoneResponse](c, "configurationDone", `{}`)
	refuse("stackTrace", `{"threadId":1}`, "not stopped")
	ask[*dap.PauseResponse](c, "pause", `{"threadId":1}`)
	c.stopped("pause Main:2")
	refuse("variables", `{"variablesReference":99}`, "does not exist")
	refuse("scopes", `{"frameId":"one"}`, "frameId")
	refuse("stepBack", `{}`, "not supported")
}
