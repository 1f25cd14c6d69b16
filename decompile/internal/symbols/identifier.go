package symbols

import (
	"fmt"
	"strings"
	"unicode"
)

// Identifier makes a name legal in C#. A character that cannot be spelled becomes its code between
// underscores, so that different names stay different.
func Identifier(name string) string {
	if name == "" {
		return "_empty_"
	}
	for i, r := range name {
		if !isLetter(r, i) {
			return escape(name)
		}
	}
	if name[0] < 'a' && name[0] != '_' || !isKeyword(name) {
		return name
	}
	return "@" + name
}

func isLetter(r rune, position int) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '_' || position > 0 && r >= '0' && r <= '9' ||
		r > unicode.MaxASCII && r <= 0xFFFF && unicode.IsLetter(r)
}

func escape(name string) string {
	if name == "<Module>" {
		return "_Module"
	}
	if number, ok := strings.CutPrefix(name, "<>h__TransparentIdentifier"); ok {
		return Identifier("query" + number)
	}
	if rest, ok := strings.CutPrefix(name, "<>"); ok { // how most generated names start
		return Identifier("_G" + rest)
	}
	var b strings.Builder
	for i, r := range name {
		switch {
		case isLetter(r, i):
			b.WriteRune(r)
		case r == unicode.ReplacementChar:
			fmt.Fprintf(&b, "_x%X_", name[i])
		default:
			fmt.Fprintf(&b, "_%X_", r)
		}
	}
	return b.String()
}

func isKeyword(name string) bool {
	switch name {
	case "abstract", "as", "await", "base", "bool", "break", "byte", "case", "catch", "char", "checked", "class", "const",
		"continue", "decimal", "default", "delegate", "do", "double", "else", "enum", "event", "explicit", "extern", "false",
		"finally", "fixed", "float", "for", "foreach", "goto", "if", "implicit", "in", "int", "interface", "internal", "is",
		"lock", "long", "namespace", "new", "null", "object", "operator", "out", "override", "params", "private", "protected",
		"public", "readonly", "ref", "return", "sbyte", "sealed", "short", "sizeof", "stackalloc", "static", "string", "struct",
		"switch", "this", "throw", "true", "try", "typeof", "uint", "ulong", "unchecked", "unsafe", "ushort", "using", "virtual",
		"void", "volatile", "while", "__arglist", "__makeref", "__reftype", "__refvalue":
		return true
	}
	return false
}

// WithoutArity drops the `N that ends the name of a generic type.
func WithoutArity(name string) string {
	if i := strings.LastIndexByte(name, '`'); i > 0 && strings.Trim(name[i+1:], "0123456789") == "" {
		return name[:i]
	}
	return name
}
