package native

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A Listing is one method's machine code, in order. Its text is safe to print.
type Listing struct {
	Method string  `json:"method"` // with the generic arguments that it was compiled for
	Size   int     `json:"size"`
	Groups []Group `json:"groups"`
}

// A Group is a run of machine instructions with the CIL that it comes from.
type Group struct {
	CIL     []Line `json:"cil"`               // empty for code that comes from none, such as the prologue
	Inlined string `json:"inlined,omitempty"` // the method that the code is from, if the last of CIL is an inlined call
	Code    []Line `json:"code"`
}

// A Line is one instruction of either kind.
type Line struct {
	Offset int    `json:"offset"`
	Text   string `json:"text"`
	Bytes  []byte `json:"-"`
}

func (c *Compiler) decode(method metadata.Token, code []byte) []Line {
	var lines []Line
	for in, err := opcode.Decode(code, 0); err == nil; in, err = opcode.Decode(code, in.Next) {
		lines = append(lines, Line{Offset: in.Offset, Text: c.names.Instruction(method.Row(), in)})
	}
	return lines
}

// An origin says where machine code comes from.
type origin struct {
	index   int // of the method's own instruction, or -1
	inlined string
}

func originOf(f *ir.Func, pos ir.Pos, cil []Line) origin {
	site, inlined := f.Sites[pos], ""
	if site.Caller != 0 && site.Method != nil {
		inlined = diag.Printable(site.Method.String())
	}
	for site.Caller != 0 {
		site = f.Sites[site.Caller]
	}
	index, found := slices.BinarySearchFunc(cil, int(site.Offset), func(l Line, offset int) int { return cmp.Compare(l.Offset, offset) })
	if !found || site.Method != f.Method {
		index = -1
	}
	return origin{index, inlined}
}

func newListing(f *ir.Func, code []amd64.Instruction, cil []Line) *Listing {
	listing := &Listing{Method: diag.Printable(f.Method.String())}
	var origins []origin
	taken := make([]bool, len(cil))
	for _, in := range code {
		if from := originOf(f, in.Pos, cil); len(origins) == 0 || from != origins[len(origins)-1] {
			origins, listing.Groups = append(origins, from), append(listing.Groups, Group{Inlined: from.inlined})
			if from.index >= 0 {
				taken[from.index] = true
			}
		}
		group := &listing.Groups[len(origins)-1]
		group.Code = append(group.Code, Line{in.Offset, diag.Printable(in.Text), in.Bytes})
		listing.Size += len(in.Bytes)
	}
	// An instruction with no code of its own, such as a load, is shown once, above the next that has some.
	for i, from := range origins {
		if from.index < 0 {
			continue
		}
		first := from.index
		for first > 0 && !taken[first-1] {
			first--
			taken[first] = true
		}
		listing.Groups[i].CIL = cil[first : from.index+1]
	}
	return listing
}

// Text lays a listing out in two columns, with or without the bytes of the machine code.
func (l *Listing) Text(withBytes bool) string {
	const width = 52
	var out strings.Builder
	fmt.Fprintf(&out, "// %s, %d bytes\n", l.Method, l.Size)
	for _, group := range l.Groups {
		var left []string
		for _, line := range group.CIL {
			left = append(left, fmt.Sprintf("IL_%04x: %s", line.Offset, line.Text))
		}
		// The code starts beside the instruction that it is for.
		above := max(len(left)-1, 0)
		if group.Inlined != "" {
			left = append(left, "         // inlined: "+group.Inlined)
		}
		for row := range max(len(left), above+len(group.Code)) {
			cil, code := "", ""
			if row < len(left) {
				cil = left[row]
			}
			if i := row - above; i >= 0 && i < len(group.Code) {
				code = group.Code[i].format(withBytes)
			}
			fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("%-*s | %s", width, shorten(cil, width), code), " "))
		}
	}
	return out.String() + "\n"
}

func (l Line) format(withBytes bool) string {
	if withBytes {
		return fmt.Sprintf("%04x  %-22x %s", l.Offset, l.Bytes, l.Text)
	}
	return fmt.Sprintf("%04x  %s", l.Offset, l.Text)
}

// shorten cuts out the middle, since an instruction starts with its name and ends with its member's.
func shorten(text string, width int) string {
	const head = 20
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	runes := []rune(text)
	return string(runes[:head]) + "…" + string(runes[len(runes)-(width-head-1):])
}
