package dap

import (
	"cmp"
	"errors"
	"os"

	"github.com/google/go-dap"

	"github.com/cil/cil/internal/debugger"
)

type initializeArguments struct {
	LinesStartAt1   *bool `json:"linesStartAt1"` // true unless given
	ColumnsStartAt1 *bool `json:"columnsStartAt1"`
}

func (s *server) initialize(a initializeArguments) (any, error) {
	if a.LinesStartAt1 != nil && !*a.LinesStartAt1 {
		s.lineBase = 0
	}
	if a.ColumnsStartAt1 != nil && !*a.ColumnsStartAt1 {
		s.columnBase = 0
	}
	return dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsFunctionBreakpoints: true, SupportsSteppingGranularity: true,
		SupportsEvaluateForHovers: true, SupportsExceptionInfoRequest: true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{{Filter: throwFilter, Label: "Thrown exceptions", Default: true}},
	}, nil
}

type launchArguments struct {
	Program     string   `json:"program"`
	Args        []string `json:"args"`
	Cwd         string   `json:"cwd"`
	Call        string   `json:"call"`
	Library     string   `json:"library"`
	Engine      string   `json:"engine"`
	StopOnEntry bool     `json:"stopOnEntry"`
	NoDebug     bool     `json:"noDebug"`
}

func (s *server) launch(a launchArguments) (any, error) {
	options := s.Launch
	options.Program = cmp.Or(a.Program, options.Program)
	options.Library, options.Engine = cmp.Or(a.Library, options.Library), cmp.Or(a.Engine, options.Engine)
	options.Stdin = nil // It carries the protocol.
	if a.Args != nil {
		options.Args = a.Args
	}
	switch {
	case s.session != nil:
		return nil, errors.New("a program has been launched already")
	case options.Program == "" || options.Program == "-":
		return nil, errors.New(`the launch configuration needs a file as its "program"`)
	}
	if err := os.Chdir(cmp.Or(a.Cwd, ".")); err != nil {
		return nil, err
	}
	session, err := debugger.NewSession(options, cmp.Or(a.Call, s.Call))
	if err != nil {
		return nil, err
	}
	s.session, s.stopOnEntry, s.noDebug = session, a.StopOnEntry && !a.NoDebug, a.NoDebug
	s.pending = append(s.pending, func() { s.emit("initialized", nil) }) // Breakpoints can now be placed.
	return nil, nil
}

func (s *server) start() {
	if !s.started {
		s.started = true
		s.session.Start(s.stopOnEntry)
	}
}

func (s *server) resumer(r request, motion debugger.Motion) func() (any, error) {
	return func() (any, error) {
		return with(r, func(a dap.NextArguments) (any, error) {
			s.stop, s.frames, s.containers = nil, nil, nil
			s.session.Resume(motion, a.Granularity != "instruction")
			if motion == debugger.Continue {
				return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
			}
			return nil, nil
		})
	}
}

func (s *server) notify(n debugger.Notice) {
	switch {
	case n.Output != nil && n.Output.IsError:
		s.emit("output", dap.OutputEventBody{Category: "stderr", Output: n.Output.Text})
	case n.Output != nil:
		s.emit("output", dap.OutputEventBody{Category: "stdout", Output: n.Output.Text})
	case n.Stop != nil && s.noDebug:
		s.session.Resume(debugger.Continue, false)
	case n.Stop != nil:
		s.stop = n.Stop
		body := dap.StoppedEventBody{Reason: string(n.Stop.Reason), ThreadId: n.Stop.Thread.Number, AllThreadsStopped: true}
		if n.Stop.Reason == debugger.AtThrow {
			body.Text = s.session.TypeName(n.Stop.Exception)
		}
		s.emit("stopped", body)
	case n.Exit != nil:
		s.stop = nil
		s.emit("exited", dap.ExitedEventBody{ExitCode: n.Exit.Status})
		s.emit("terminated", nil)
	default:
		s.emit("output", dap.OutputEventBody{Category: "important", Output: n.Err.Error() + "\n"})
		s.emit("terminated", nil)
	}
}
