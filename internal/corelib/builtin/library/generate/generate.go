// Command generate assembles the built-in class library. It runs in package library's folder.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/cil/cil/asm"
)

func main() {
	expand := flag.Bool("expand", false, "print the CIL that the templates give, whose lines errors refer to")
	flag.Parse()
	if err := run(*expand); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(expand bool) error {
	sources, err := expandAll("source")
	if err != nil {
		return err
	}
	if expand {
		for _, source := range sources {
			fmt.Printf("// ---- %s\n%s", source.Name, source.Text)
		}
		return nil
	}
	image, err := assemble(sources)
	if err != nil {
		return err
	}
	return os.WriteFile("corelib.dll", image, 0o644)
}

func assemble(sources []asm.Source) ([]byte, error) {
	result, err := asm.Assemble(asm.Options{Name: "corelib.dll", Kind: asm.Library}, sources...)
	if err != nil {
		return nil, err
	}
	if len(result.Warnings) > 0 {
		return nil, result.Warnings
	}
	return result.Image, nil
}

func expandAll(folder string) ([]asm.Source, error) {
	pattern := filepath.Join(folder, "*.il")
	templates, err := template.New("").Funcs(template.FuncMap{
		"list":  func(items ...any) []any { return items },
		"add":   func(a, b int) int { return a + b },
		"pairs": pairs,
	}).ParseGlob(pattern)
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	var sources []asm.Source
	for _, path := range paths {
		var text bytes.Buffer
		name := filepath.Base(path)
		if err := templates.ExecuteTemplate(&text, name, data{}); err != nil {
			return nil, err
		}
		sources = append(sources, asm.Source{Name: name, Text: text.Bytes()})
	}
	return sources, nil
}

// pairs makes a map of keys and values in turn, which a template ranges over in order of key.
func pairs(items ...string) map[string]string {
	m := map[string]string{}
	for pair := range slices.Chunk(items, 2) {
		m[pair[0]] = pair[1]
	}
	return m
}

// data is what the templates see as dot.
type data struct{}

// FormatArguments lists the ways in which a composite format takes its arguments.
func (data) FormatArguments() []string {
	return []string{"object", "object, object", "object, object, object", "object[]"}
}

// Portable lists the primitives whose size is the same everywhere.
func (data) Portable() []primitive {
	return []primitive{
		{"Boolean", "bool", "", 1}, {"Char", "char", "", 2},
		{"SByte", "int8", "i1", 1}, {"Byte", "uint8", "u1", 1},
		{"Int16", "int16", "i2", 2}, {"UInt16", "uint16", "u2", 2},
		{"Int32", "int32", "i4", 4}, {"UInt32", "uint32", "u4", 4},
		{"Int64", "int64", "i8", 8}, {"UInt64", "uint64", "u8", 8},
		{"Single", "float32", "r4", 4}, {"Double", "float64", "r8", 8},
	}
}

// Primitives adds the native integers.
func (d data) Primitives() []primitive {
	return append(d.Portable(), primitive{"IntPtr", "native int", "i", 8}, primitive{"UIntPtr", "native uint", "u", 8})
}

type primitive struct {
	Name, IL string
	Code     string // what follows "conv.", for a number
	Size     int
}

func (p primitive) IsNumber() bool  { return p.Code != "" }
func (p primitive) IsFloat() bool   { return strings.HasPrefix(p.Code, "r") }
func (p primitive) IsInteger() bool { return p.IsNumber() && !p.IsFloat() }
func (p primitive) IsNarrow() bool  { return p.Size < 4 }

// Un is the suffix that instructions take for an unsigned number.
func (p primitive) Un() string {
	if strings.HasPrefix(p.Code, "u") {
		return ".un"
	}
	return ""
}
