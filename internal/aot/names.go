package aot

import (
	"bytes"
	"strings"

	"github.com/cil/cil/internal/types"
)

// narrow drops the high bytes of ASCII text in UTF-16.
func narrow(text []byte) []byte { return bytes.ReplaceAll(text, []byte{0}, nil) }

func isOutsideName(r rune) bool {
	return !strings.ContainsRune("._`+-", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

// loadNamedTypes finds "Namespace.Type, Assembly" in strings and attributes, and loads the assemblies that there are.
func (c *collector) loadNamedTypes(text []byte) {
	const maxName = 1024
	for comma, b := range text {
		if b != ',' {
			continue
		}
		before := withoutArguments(text[max(comma-maxName, 0):comma])
		class := string(before[bytes.LastIndexFunc(before, isOutsideName)+1:])
		assembly := bytes.TrimLeft(text[comma+1:min(comma+maxName, len(text))], " ")
		if end := bytes.IndexFunc(assembly, isOutsideName); end >= 0 {
			assembly = assembly[:end]
		}
		if dot := strings.LastIndexByte(class, '.'); dot >= 0 && len(assembly) > 0 {
			c.loadType(string(assembly), class[:dot], class[dot+1:])
		}
	}
}

// withoutArguments cuts the generic arguments and the marks of arrays from the end of a type's name.
func withoutArguments(name []byte) []byte {
	depth := 0
	for i := len(name) - 1; i >= 0; i-- {
		switch {
		case name[i] == ']':
			depth++
		case name[i] == '[' && depth > 0:
			depth--
		case depth == 0:
			return name[:i+1]
		}
	}
	return nil
}

func (c *collector) loadType(assembly, namespace, name string) {
	if m := c.loadIfPresent(assembly); m != nil {
		name, _, _ = strings.Cut(name, "+")
		// The byte that gives a string's length may pass for its first letter.
		for _, namespace := range [...]string{namespace, namespace[min(1, len(namespace)):]} {
			_, _, _ = m.Locate(namespace, name) // It leads from a facade to the type's own assembly.
		}
	}
}

func (c *collector) loadIfPresent(assembly string) *types.Module {
	if c.absent[assembly] {
		return nil
	}
	m, err := c.rt.Refer(c.program, types.AssemblyName{Name: assembly})
	c.absent[assembly] = err != nil
	return m
}

// loadsByName reports whether a method is one of the library's that take the name of an assembly or a native library.
func loadsByName(m *types.Method) bool {
	return m != nil && (m.Name == "Load" || m.Name == "TryLoad") && (m.Owner.Name == "Assembly" || m.Owner.Name == "NativeLibrary")
}

// loadNamed adds whatever a literal names, in a method that calls one of those.
func (c *collector) loadNamed(from *types.Module, literal string) {
	c.addNative(from, literal)
	if name, _, _ := strings.Cut(literal, ","); name != "" && !strings.ContainsFunc(name, isOutsideName) {
		if m := c.loadIfPresent(name); m != nil {
			c.include(m)
		}
	}
}
