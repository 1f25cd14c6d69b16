package builtin

import (
	"slices"
	"unicode/utf16"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// text is UTF-16. It may be a view of a pinned string, so it is never changed in place.
type text []uint16

func textOf(s string) text {
	t := make(text, 0, len(s))
	for _, r := range s {
		t = utf16.AppendRune(t, r)
	}
	return t
}

func (t text) String() string { return string(utf16.Decode(t)) }

func returnText(c *vm.Call, t text) { c.ReturnRef(c.NewStringUTF16(t)) }

// argumentText is an argument as Console.Write shows it.
func argumentText(c *vm.Call, i int) text {
	switch t := argumentType(c, i); {
	case t.Kind.IsPrimitive():
		return primitiveArgument(c, i).text(c.Thread, "")
	case t.Kind == types.Vector && c.Ref(i) != 0:
		return vm.Elements[uint16](c.Ref(i))
	}
	return objectText(c.Thread, c.Ref(i), "")
}

// objectText calls ToString. Null is empty.
func objectText(t *vm.Thread, object vm.Ref, format string) text {
	if object == 0 {
		return nil
	}
	switch class := t.TypeOf(object); {
	case class.Is(types.String):
		return vm.Chars(object)
	case class.Kind.IsPrimitive():
		return loadPrimitive(class, payload(object)).text(t, format)
	}
	return vm.Chars(vm.Ref(t.CallVirtual(t.CoreMethod("System.Object", "ToString", 0), uint64(object))))
}

// itemText fills a hole of a composite format: a positive width aligns right, a negative one left.
func itemText(t *vm.Thread, item vm.Ref, width int, format string) text {
	var s text
	if t.IsInstance(item, t.Class("System.IFormattable")) && !t.TypeOf(item).Kind.IsPrimitive() {
		var formatObject vm.Ref
		if format != "" {
			formatObject = t.NewString(format)
		}
		s = vm.Chars(vm.Ref(t.CallVirtual(t.CoreMethod("System.IFormattable", "ToString", 2), uint64(item), uint64(formatObject), 0)))
	} else {
		s = objectText(t, item, format)
	}
	return pad(s, width, ' ')
}

func pad(s text, width int, with uint16) text {
	padding := slices.Repeat(text{with}, max(width-len(s), -width-len(s), 0))
	if width < 0 {
		return slices.Concat(s, padding)
	}
	return append(padding, s...)
}

// formatArguments applies the composite format at an index to the arguments after it.
func formatArguments(c *vm.Call, i int) text {
	f := composite{Thread: c.Thread, format: vm.Chars(required(c, i, "format"))}
	if argumentType(c, i+1).Kind == types.Vector {
		for n := range required(c, i+1, "args").Length() {
			f.items = append(f.items, c.Element(c.Ref(i+1), n))
		}
	} else {
		for n := i + 1; n < argumentCount(c); n++ {
			f.items = append(f.items, c.Ref(n))
		}
	}
	return f.expand()
}

// composite reads a format such as "{0,8:F2}".
type composite struct {
	*vm.Thread
	format text
	at     int
	items  []vm.Ref
}

func (f *composite) expand() (out text) {
	for ; f.at < len(f.format); f.at++ {
		char := f.format[f.at]
		switch {
		case char != '{' && char != '}', f.advance() == char:
			out = append(out, char)
		case char == '}':
			f.fail("Unexpected closing brace without a corresponding opening brace.")
		default:
			out = append(out, f.hole()...)
		}
	}
	return out
}

func (f *composite) fail(reason string) {
	f.Throw("System.FormatException", "Input string was not in a correct format. Failure to parse near offset %d. %s", f.at, reason)
}

const endsEarly = "Format item ends prematurely."

func (f *composite) advance() uint16 {
	if f.at++; f.at == len(f.format) {
		f.fail(endsEarly)
	}
	return f.format[f.at]
}

func (f *composite) skipSpaces() uint16 {
	for f.format[f.at] == ' ' {
		f.advance()
	}
	return f.format[f.at]
}

func (f *composite) number() (n int) {
	const limit = 1_000_000
	if f.format[f.at]-'0' > 9 {
		f.fail("Expected an ASCII digit.")
	}
	for char := f.format[f.at]; char-'0' <= 9 && n < limit; char = f.advance() {
		n = 10*n + int(char-'0')
	}
	return n
}

// hole starts after the opening brace, and stops at the closing one.
func (f *composite) hole() text {
	index, width := f.number(), 0
	if f.skipSpaces() == ',' {
		if f.advance(); f.skipSpaces() == '-' {
			f.advance()
			width = -f.number()
		} else {
			width = f.number()
		}
	}
	var format text
	if f.skipSpaces() == ':' {
		for char := f.advance(); char != '}' && char != '{'; char = f.advance() {
			format = append(format, char)
		}
	}
	if f.format[f.at] != '}' {
		f.fail(endsEarly)
	}
	if index >= len(f.items) {
		f.Throw("System.FormatException",
			"Index (zero based) must be greater than or equal to zero and less than the size of the argument list.")
	}
	return itemText(f.Thread, f.items[index], width, format.String())
}
