package explorer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/native"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/verify"
)

// A description is an item's page.
type description struct {
	Node      node      `json:"node"`
	Ancestors []node    `json:"ancestors"`
	Lines     []line    `json:"lines"`
	HasBody   bool      `json:"hasBody"`
	Findings  []finding `json:"findings"`
}

type stacks struct {
	Before []string `json:"before"`
	After  []string `json:"after"`
	Broken bool     `json:"broken,omitempty"`
}

type finding struct {
	Level   verify.Level `json:"level"`
	Code    string       `json:"code,omitempty"`
	Message string       `json:"message"`
	Offset  int          `json:"offset"`
	Node    *node        `json:"node,omitempty"` // in a list for the whole assembly
}

func newFinding(f *verify.Finding) finding {
	return finding{Level: f.Level, Code: f.Code, Message: diag.Printable(f.Message), Offset: f.Offset}
}

func (it item) describe() (*description, error) {
	d := &description{Node: it.node(), Ancestors: it.ancestors(), Findings: []finding{}}
	if it.token == wholeModule {
		d.Lines = linkedLines(it.linkedNames().Manifest())
		return d, nil
	}
	if !slices.Contains(itemTables(), it.token.Table()) {
		return nil, fmt.Errorf("%v is not a type or a member", it.token)
	}
	d.Lines = linkedLines(it.linkedNames().Declaration(it.token))
	d.HasBody = it.hasBody()

	inspector, err := it.inspector()
	if err != nil {
		d.Findings = append(d.Findings, newFinding(&verify.Finding{Level: verify.Unresolved, Message: err.Error(), Offset: verify.NoOffset}))
		return d, nil
	}
	findings, types := inspector.Check(it.token)
	for i := range findings {
		d.Findings = append(d.Findings, newFinding(&findings[i]))
	}
	for i, l := range d.Lines {
		if l.Offset == nil {
			continue
		}
		if s, ok := types[*l.Offset]; ok {
			d.Lines[i].Stacks = &stacks{printable(s.Before), printable(s.After), s.Broken}
		}
	}
	return d, nil
}

func printable(names []string) []string {
	safe := make([]string, len(names))
	for i, name := range names {
		safe[i] = diag.Printable(name)
	}
	return safe
}

func (it item) hasBody() bool {
	return it.token.Table() == metadata.TableMethodDef && it.file.MethodDef(it.token.Row()).HasBody()
}

func (it item) body() (metadata.Body, error) {
	if !it.hasBody() {
		return metadata.Body{}, errors.New("this has no code")
	}
	return it.file.Body(it.file.MethodDef(it.token.Row()).RVA)
}

func (it item) csharp() (string, error) {
	decompiler, err := it.decompiler()
	if err != nil {
		return "", err
	}
	text, _ := decompiler.Source(it.token) // What it reports is marked in the text too.
	return text, nil
}

func (it item) machineCode() (*native.Listing, error) {
	compiler, err := native.Open(it.file, it.names)
	if err != nil {
		return nil, err
	}
	defer compiler.Close()
	return compiler.List(it.token)
}

// A verdict is the verifier's on a whole assembly.
type verdict struct {
	Methods  int       `json:"methods"`
	Total    int       `json:"total"`
	Findings []finding `json:"findings"` // the first few; those that are merely unverifiable come last
}

func (it item) allFindings() (*verdict, error) {
	report, err := verify.Bytes(it.file.Path, it.file.Bytes(), verify.Options{})
	if err != nil {
		return nil, err
	}
	v := &verdict{Methods: report.Methods, Total: len(report.Findings), Findings: []finding{}}
	for _, mild := range []bool{false, true} {
		for i := 0; i < len(report.Findings) && len(v.Findings) < maxResults; i++ {
			f := &report.Findings[i]
			if (f.Level == verify.Unverifiable) != mild {
				continue
			}
			entry := newFinding(f)
			if slices.Contains(itemTables(), f.Token.Table()) && it.file.Has(f.Token) {
				entry.Node = new(item{it.document, f.Token}.node())
			}
			v.Findings = append(v.Findings, entry)
		}
	}
	return v, nil
}
