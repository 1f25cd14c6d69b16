package explorer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/verify"
)

const (
	maxSource  = 256 << 10
	sourceName = "playground.il"
)

// Limits bound one run of a program.
type Limits struct {
	Time   time.Duration
	Heap   int // bytes of managed objects
	Output int // bytes
	Steps  int // of a trace
}

// A playground checks text in this process, and runs it in another.
type playground struct {
	command string
	limits  Limits
	running sync.Mutex // one program at a time, so that the limits hold for all together
}

func newPlayground(options Options) *playground {
	l := options.Limits
	return &playground{command: options.Command, limits: Limits{
		Time: cmp.Or(l.Time, 10*time.Second), Heap: cmp.Or(l.Heap, 256<<20), Output: cmp.Or(l.Output, 1<<20), Steps: cmp.Or(l.Steps, 20_000),
	}}
}

// wait returns when no program is running, and lets no other start.
func (p *playground) wait() { p.running.Lock() }

// checked is the text with its colours, and what is wrong with it.
type checked struct {
	Lines    [][]span  `json:"lines"`
	Problems []problem `json:"problems"`
}

type problem struct {
	Level   string `json:"level"` // error, warning, or a level of the verifier
	Line    int    `json:"line"`  // 0 if it is about the whole text
	Column  int    `json:"column"`
	Length  int    `json:"length"`
	Message string `json:"message"`
	Help    string `json:"help,omitempty"`
}

// assemble lets the text read no file.
func assemble(text []byte, kind asm.Kind) (*asm.Result, error) {
	options := asm.Options{Kind: kind, Debug: true, IgnoreLines: true, OpenReference: input.References()}
	return asm.Assemble(options, asm.Source{Name: sourceName, Text: text})
}

func (p *playground) check(_ *http.Request, text []byte) (*checked, error) {
	c := &checked{Lines: colour(text), Problems: []problem{}}
	result, err := assemble(text, asm.Auto)
	if list, ok := errors.AsType[diag.List](err); ok {
		c.addDiagnostics(list)
		return c, nil
	} else if err != nil {
		return nil, err
	}
	c.addDiagnostics(result.Warnings)
	return c, c.addFindings(result)
}

func (c *checked) addDiagnostics(list diag.List) {
	for _, d := range list {
		level := "warning"
		if d.Severity == diag.Error {
			level = "error"
		}
		c.Problems = append(c.Problems, problem{level, d.Line, d.Column, d.Length, d.Message, d.Help})
	}
}

func (c *checked) addFindings(result *asm.Result) error {
	report, err := verify.Bytes(sourceName, result.Image, verify.Options{})
	if err != nil {
		return err
	}
	pdb, err := metadata.ParsePDB(result.PDB)
	if err != nil {
		return err
	}
	for _, f := range report.Findings[:min(len(report.Findings), maxResults)] {
		p := problem{Level: string(f.Level), Message: diag.Printable(f.Message)}
		if f.Token.Table() == metadata.TableMethodDef {
			point, _ := pdb.SequencePointAt(f.Token.Row(), uint32(max(f.Offset, 0)))
			p.Line = int(point.StartLine)
		}
		if p.Line == 0 {
			p.Message = diag.Printable(f.String())
		}
		c.Problems = append(c.Problems, p)
	}
	return nil
}

func (p *playground) run(r *http.Request, text []byte) (*outcome, error) {
	if _, err := assemble(text, asm.Program); err != nil {
		return nil, err
	}
	return p.start(r.Context(), text, p.limits.Output, "run")
}

// A trace is an outcome with the events of docs/tracing.md.
type trace struct {
	outcome
	Events []json.RawMessage `json:"events"`
}

func (p *playground) trace(r *http.Request, text []byte) (*trace, error) {
	const bytesPerStep = 1 << 10
	if _, err := assemble(text, asm.Program); err != nil {
		return nil, err
	}
	room := p.limits.Output + bytesPerStep*p.limits.Steps
	ended, err := p.start(r.Context(), text, room, "trace", "--json", "--max-steps", strconv.Itoa(p.limits.Steps))
	if err != nil {
		return nil, err
	}
	t := &trace{outcome: *ended, Events: []json.RawMessage{}}
	for event := range bytes.Lines([]byte(ended.Stdout)) {
		if json.Valid(event) { // The last can be cut short by a limit.
			t.Events = append(t.Events, event)
		}
	}
	t.Stdout = ""
	return t, nil
}
