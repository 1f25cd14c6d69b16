package amd64

import (
	"fmt"
	"os"
	"strings"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// debugOutput serves the environment variables in the package's comment.
type debugOutput struct {
	dump    string
	perfMap *os.File
}

func newDebugOutput() debugOutput {
	d := debugOutput{dump: os.Getenv("CIL_DUMP")}
	if os.Getenv("CIL_PERF_MAP") != "" {
		var err error
		// perf looks nowhere else.
		if d.perfMap, err = os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
			fmt.Fprintln(os.Stderr, "cil: CIL_PERF_MAP:", err)
		}
	}
	return d
}

func (d *debugOutput) close() error {
	if d.perfMap == nil {
		return nil
	}
	return d.perfMap.Close()
}

func (d *debugOutput) name(address uintptr, size int, name string) {
	if d.perfMap != nil {
		_, _ = fmt.Fprintf(d.perfMap, "%x %x %s\n", address, size, name) // a profile without names shows the failure
	}
}

func (d *debugOutput) nameStubs(e *nativeEngine) {
	if d.perfMap == nil {
		return
	}
	for s, start := range e.stubs {
		end := e.entries
		for _, other := range e.stubs {
			if other > start {
				end = min(end, other)
			}
		}
		d.name(start, int(end-start), "stub "+link.Stub(s).String())
	}
	d.name(e.entries, int(e.stubArea.end-e.entries), "stub entries")
}

func (d *debugOutput) report(code *engine.Code) {
	if d.perfMap == nil && d.dump == "" {
		return
	}
	name := methodName(code.Object)
	d.name(code.Entry, code.Size, name)
	if d.dump == "" || !strings.Contains(name, d.dump) {
		return
	}
	listing, _ := Disassemble(code.Object) // Install has checked it
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %d bytes at %#x\n", name, code.Size, code.Entry)
	pos := ir.Pos(0)
	for _, inst := range listing {
		if site := code.Sites[inst.Pos]; inst.Pos != pos && site.Method != nil {
			pos = inst.Pos
			fmt.Fprintf(&text, "%50s; %s IL_%04x\n", "", site.Method.Name, site.Offset)
		}
		fmt.Fprintf(&text, "  %04x  %s\n", inst.Offset, inst.Text)
	}
	fmt.Fprintln(os.Stderr, text.String())
}

func methodName(o *engine.Object) string {
	for _, site := range o.Sites {
		if site.Method != nil && site.Caller == 0 {
			return site.Method.String()
		}
	}
	return "stub"
}
