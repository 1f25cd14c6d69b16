package asm

import (
	"bytes"
	"errors"
	"math"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/cil/cil/internal/diag"
)

// A pos is an offset into the texts of all source files laid end to end. Zero is no position.
type pos int32

type sourceFile struct {
	name string
	data []byte // as saved
	text string // UTF-8
	base pos

	lineStarts func() []int32
}

type fileSet struct{ files []*sourceFile }

func (s *fileSet) add(name string, data []byte) (*sourceFile, error) {
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	base := pos(1)
	if len(s.files) > 0 {
		last := s.files[len(s.files)-1]
		base = last.base + pos(len(last.text)) + 1
	}
	if int64(base)+int64(len(text)) >= math.MaxInt32 {
		return nil, errors.New("the source text is over the limit of 2 GB")
	}
	file := &sourceFile{name: name, data: data, text: text, base: base}
	file.lineStarts = sync.OnceValue(file.findLines)
	s.files = append(s.files, file)
	return file, nil
}

func decodeText(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return "", errors.New("the file is UTF-32 text; save it as UTF-8")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		var err error
		if data, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err != nil {
			return "", err
		}
	case bytes.HasPrefix(data, []byte("MZ")) && bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("the file is a compiled program, not ILAsm text; `cil disasm` turns it into text")
	case bytes.IndexByte(data[:min(len(data), 16)], 0) >= 0:
		return "", errors.New("the file is binary, or UTF-16 without a byte-order mark; save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.IndexByte(data, '\n') < 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	// Tokens and names are slices of the text, which is too large to copy and is only read.
	return asString(data), nil
}

func (f *sourceFile) findLines() []int32 {
	starts := make([]int32, 1, strings.Count(f.text, "\n")+1)
	for offset := 0; ; {
		n := strings.IndexByte(f.text[offset:], '\n')
		if n < 0 {
			return starts
		}
		offset += n + 1
		starts = append(starts, int32(offset))
	}
}

func (s *fileSet) file(at pos) *sourceFile {
	after := sort.Search(len(s.files), func(i int) bool { return s.files[i].base > at })
	return s.files[max(after-1, 0)]
}

// line returns the number of the line that holds at, the line's text, and at's offset in it.
func (f *sourceFile) line(at pos) (number int, text string, offset int) {
	starts, target := f.lineStarts(), int32(at-f.base)
	number = sort.Search(len(starts), func(i int) bool { return starts[i] > target })
	end := len(f.text)
	if number < len(starts) {
		end = int(starts[number])
	}
	text = strings.TrimRight(f.text[starts[number-1]:end], "\r\n")
	return number, text, min(int(target-starts[number-1]), len(text))
}

// No one reads a line of more than longLine bytes, so it is not quoted, and its columns count bytes.
const longLine = 4096

func column(line string, offset int) int {
	if len(line) > longLine {
		return offset + 1
	}
	return utf8.RuneCountInString(line[:offset]) + 1
}

// A span is the culprit that a problem points at.
type span struct {
	pos    pos
	length int32
}

// A problem is a diagnostic whose position is not yet expanded.
type problem struct {
	span
	severity diag.Severity
	message  string
	help     string
	once     bool // said only at the first of its places
}

func (s *fileSet) diagnostic(p problem) diag.Diagnostic {
	file := s.file(p.pos)
	d := diag.Diagnostic{Severity: p.severity, File: file.name, Message: p.message, Help: p.help}
	if p.pos != 0 {
		var offset int
		d.Line, d.Source, offset = file.line(p.pos)
		d.Column = column(d.Source, offset)
		d.Length = utf8.RuneCountInString(d.Source[offset:min(offset+int(p.length), len(d.Source))])
		if len(d.Source) > longLine {
			d.Source = ""
		}
		d.Source = strings.Clone(d.Source)
	}
	return d
}
