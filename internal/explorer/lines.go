package explorer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/internal/highlight"
	"github.com/cil/cil/metadata"
)

// A line is one line of coloured text.
type line struct {
	Spans  []span  `json:"spans"`
	Offset *int    `json:"offset,omitempty"` // of its instruction
	Stacks *stacks `json:"stacks,omitempty"`
}

// A span is a piece of a line that has one colour, and may be a link.
type span struct {
	Text  string `json:"text"`
	Class string `json:"class,omitempty"`
	Token token  `json:"token,omitzero"`
}

func className(class highlight.Class) string {
	return [...]string{
		highlight.Comment: "comment", highlight.Directive: "directive", highlight.Keyword: "keyword", highlight.Instruction: "instruction",
		highlight.Label: "label", highlight.String: "string", highlight.Number: "number",
	}[class]
}

// colour cuts text as people write it into lines of spans.
func colour(text []byte) [][]span {
	lines := [][]span{{}}
	for class, piece := range highlight.Spans(text) {
		for i, part := range strings.Split(string(piece), "\n") {
			if i > 0 {
				lines = append(lines, []span{})
			}
			if last := &lines[len(lines)-1]; part != "" {
				*last = append(*last, span{Text: part, Class: className(class)})
			}
		}
	}
	return lines
}

// linkedLines colours the disassembler's text, and turns the comments that give tokens into links.
func linkedLines(text string) []line {
	var lines []line
	for _, spans := range colour([]byte(strings.TrimRight(text, "\n"))) {
		if slices.ContainsFunc(spans, isDebugDirective) {
			continue
		}
		var linked []span
		for _, s := range spans {
			if t, ok := tokenIn(s); ok {
				linked = link(linked, t)
			} else if s.Class == "" {
				linked = appendWords(linked, s.Text)
			} else {
				linked = append(linked, s)
			}
		}
		lines = append(lines, line{Spans: merge(linked), Offset: offsetOf(linked)})
	}
	return lines
}

// isDebugDirective finds the lines that would stand between every two instructions.
func isDebugDirective(s span) bool {
	return s.Class == "directive" && (s.Text == ".line" || s.Text == ".language")
}

func tokenIn(s span) (metadata.Token, bool) {
	digits := strings.TrimSuffix(strings.TrimPrefix(s.Text, "/*"), "*/")
	number, err := strconv.ParseUint(digits, 16, 32)
	return metadata.Token(number), s.Class == "comment" && len(digits) == 8 && err == nil
}

// appendWords adds a span for each name in text, and for each other character.
func appendWords(spans []span, text string) []span {
	for text != "" {
		size := strings.IndexFunc(text, func(r rune) bool { return !isNameRune(r) })
		switch {
		case text[0] == '\'':
			size = highlight.QuotedLength([]byte(text))
		case size < 0:
			size = len(text)
		case size == 0:
			size = 1
		}
		spans, text = append(spans, span{Text: text[:size]}), text[size:]
	}
	return spans
}

func isNameRune(r rune) bool { return r > '~' || !strings.ContainsRune(" \t'()<>[]{},:=*&!+-", r) }

// link puts a token on the name that spans end with, before any parameters and generic arguments.
func link(spans []span, t metadata.Token) []span {
	if len(spans) > 0 && spans[len(spans)-1].Text == " " {
		spans = spans[:len(spans)-1]
	}
	end := len(spans)
	switch t.Table() {
	case metadata.TableTypeDef, metadata.TableTypeRef, metadata.TableField:
	case metadata.TableMethodDef, metadata.TableMemberRef, metadata.TableMethodSpec:
		end = beforeGroup(spans, beforeGroup(spans, end, "(", ")"), "<", ">")
	default:
		return spans
	}
	for i := end - 1; i >= 0 && isName(spans[i]); i-- {
		spans[i].Token, spans[i].Class = token(t), ""
	}
	return spans
}

func isName(s span) bool {
	return s.Class != "directive" && s.Class != "comment" && (s.Text[0] == '\'' || isNameRune(rune(s.Text[0])))
}

// beforeGroup steps back over the brackets, if any, that spans[:end] ends with.
func beforeGroup(spans []span, end int, opening, closing string) int {
	depth := 0
	for i, s := range slices.Backward(spans[:end]) {
		switch s.Text {
		case closing:
			depth++
		case opening:
			if depth--; depth == 0 {
				return i
			}
		}
		if depth <= 0 {
			break
		}
	}
	return end
}

// merge joins neighbours that differ only in their text.
func merge(spans []span) []span {
	merged := []span{}
	for len(spans) > 0 {
		first := spans[0]
		var text strings.Builder
		for ; len(spans) > 0 && spans[0].Class == first.Class && spans[0].Token == first.Token; spans = spans[1:] {
			text.WriteString(spans[0].Text)
		}
		first.Text = text.String()
		merged = append(merged, first)
	}
	return merged
}

// offsetOf reads the label of a line that has an instruction.
func offsetOf(spans []span) *int {
	i := slices.IndexFunc(spans, func(s span) bool { return s.Text != " " })
	if i < 0 || spans[i].Class != "label" || !slices.ContainsFunc(spans, func(s span) bool { return s.Class == "instruction" }) {
		return nil
	}
	offset, err := strconv.ParseUint(strings.TrimPrefix(spans[i].Text, "IL_"), 16, 31)
	if err != nil {
		return nil
	}
	return new(int(offset))
}
