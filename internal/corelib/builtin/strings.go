package builtin

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func this(c *vm.Call) text { return vm.Chars(c.This()) }

func stringNatives() corelib.Natives {
	upper := func(c *vm.Call) { returnText(c, this(c).mapped(toUpper)) }
	lower := func(c *vm.Call) { returnText(c, this(c).mapped(toLower)) }
	return corelib.Natives{
		"String::Ctor":       func(c *vm.Call) { returnText(c, constructString(c)) },
		"String::Intern":     func(c *vm.Call) { c.ReturnRef(c.Intern(required(c, 0, "str"), true)) },
		"String::IsInterned": func(c *vm.Call) { c.ReturnRef(c.Intern(required(c, 0, "str"), false)) },
		"String::IsNullOrWhiteSpace": func(c *vm.Call) {
			c.ReturnBool(len(text(vm.Chars(c.Ref(0))).trimStart(isSpace)) == 0)
		},
		"String::Concat": concat,
		"String::Join":   func(c *vm.Call) { returnText(c, join(c, argumentText(c, 0), 1)) },
		"String::Format": func(c *vm.Call) {
			i, _ := optional(c, "String")
			returnText(c, formatArguments(c, i))
		},
		"String::Substring": substring,
		"String::Insert": func(c *vm.Call) {
			s, start, part := this(c), c.Int(1), text(vm.Chars(required(c, 2, "value")))
			if uint(start) > uint(len(s)) { // .NET shows it unsigned
				throwValue(c, "startIndex", uint32(start), fmt.Sprintf("less than or equal to '%d'", len(s)))
			}
			returnText(c, slices.Concat(s[:start], part, s[start:]))
		},
		"String::Remove":  removeFromString,
		"String::Replace": func(c *vm.Call) { returnText(c, replace(c, this(c))) },
		"String::Split":   split,
		"String::ToCharArray": func(c *vm.Call) {
			chars := c.NewVector(c.Loader.Primitive(types.Char), len(this(c)))
			copy(vm.Elements[uint16](chars), this(c))
			c.ReturnRef(chars)
		},
		"String::Trim":      func(c *vm.Call) { returnText(c, this(c).trimStart(charSet(c)).trimEnd(charSet(c))) },
		"String::TrimStart": func(c *vm.Call) { returnText(c, this(c).trimStart(charSet(c))) },
		"String::TrimEnd":   func(c *vm.Call) { returnText(c, this(c).trimEnd(charSet(c))) },
		"String::PadLeft":   func(c *vm.Call) { padString(c, 1) },
		"String::PadRight":  func(c *vm.Call) { padString(c, -1) },
		"String::ToUpper":   upper, "String::ToUpperInvariant": upper,
		"String::ToLower": lower, "String::ToLowerInvariant": lower,
	}
}

func constructString(c *vm.Call) text {
	switch first := argumentType(c, 0); {
	case first.Kind == types.Char:
		return slices.Repeat(argumentText(c, 0), nonNegative(c, 1, "count"))
	case argumentCount(c) == 3:
		chars := vm.Elements[uint16](required(c, 0, "value"))
		start, length := nonNegative(c, 1, "startIndex"), nonNegative(c, 2, "length")
		atMost(c, "startIndex", start, len(chars)-length)
		return chars[start : start+length]
	case first.Kind == types.Vector:
		return argumentText(c, 0)
	case first.Elem.Kind == types.Char:
		return terminated[uint16](c.Ptr(0))
	}
	return textOf(string(terminated[byte](c.Ptr(0))))
}

// terminated views the units before a zero.
func terminated[T byte | uint16](address uintptr) []T {
	n := 0
	for address != 0 && abi.Slice[T](address, n+1)[n] != 0 {
		n++
	}
	return abi.Slice[T](address, n)
}

func concat(c *vm.Call) {
	if first := argumentType(c, 0); first.Kind == types.Vector || first.Kind == types.Interface {
		returnText(c, join(c, nil, 0))
		return
	}
	var parts [4]text
	length := 0
	for i := range argumentCount(c) {
		if argumentType(c, i).Is(types.ReadOnlySpan) {
			parts[i] = abi.Slice[uint16](c.Ptr(i), int(int32(c.Word(i, 1))))
		} else {
			parts[i] = objectText(c.Thread, c.Ref(i), "")
		}
		length += len(parts[i])
	}
	result := c.AllocString(length)
	rest := vm.Chars(result)
	for _, part := range parts {
		rest = rest[copy(rest, part):]
	}
	c.ReturnRef(result)
}

// join takes the items of an argument that is an array of references, or an IEnumerable.
func join(c *vm.Call, separator text, i int) (joined text) {
	var before text
	add := func(item vm.Ref) {
		joined = append(append(joined, before...), objectText(c.Thread, item, "")...)
		before = separator
	}
	items := required(c, i, "values")
	if argumentType(c, i).Kind == types.Vector {
		for n := range items.Length() {
			c.Scope(func() { add(c.Element(items, n)) })
		}
		return joined
	}
	enumerator := c.CallVirtual(c.CoreMethod("System.Collections.IEnumerable", "GetEnumerator", 0), uint64(items))
	moveNext := c.CoreMethod("System.Collections.IEnumerator", "MoveNext", 0)
	current := c.CoreMethod("System.Collections.IEnumerator", "get_Current", 0)
	exception := c.Try(func() {
		for byte(c.CallVirtual(moveNext, enumerator)) != 0 {
			c.Scope(func() { add(vm.Ref(c.CallVirtual(current, enumerator))) })
		}
	})
	if c.IsInstance(vm.Ref(enumerator), c.Class("System.IDisposable")) {
		c.CallVirtual(c.CoreMethod("System.IDisposable", "Dispose", 0), enumerator)
	}
	if exception != 0 {
		c.ThrowObject(exception)
	}
	return joined
}

const startPastEnd = "startIndex cannot be larger than length of string."

func substring(c *vm.Call) {
	s := this(c)
	start := nonNegative(c, 1, "startIndex")
	checkRange(c, start <= len(s), "startIndex", startPastEnd)
	if s = s[start:]; argumentCount(c) == 3 {
		length := nonNegative(c, 2, "length")
		checkRange(c, length <= len(s), "length", "Index and length must refer to a location within the string.")
		s = s[:length]
	}
	returnText(c, s)
}

func removeFromString(c *vm.Call) {
	s := this(c)
	start, end := c.Int(1), len(s)
	if argumentCount(c) == 3 {
		nonNegative(c, 1, "startIndex")
		count := nonNegative(c, 2, "count")
		atMost(c, "count", count, len(s)-start)
		end = start + count
	}
	checkRange(c, start >= 0, "startIndex", "StartIndex cannot be less than zero.")
	checkRange(c, start <= len(s), "startIndex", startPastEnd)
	returnText(c, slices.Concat(s[:start], s[end:]))
}

// replace serves String and StringBuilder.
func replace(c *vm.Call, s text) (replaced text) {
	old, with := soughtText(c, "oldValue"), argumentText(c, 2)
	if len(old) == 0 {
		throwBadArgument(c, "oldValue", "The value cannot be an empty string.")
	}
	for at := s.index(old); at >= 0; at = s.index(old) {
		replaced = append(append(replaced, s[:at]...), with...)
		s = s[at+len(old):]
	}
	return append(replaced, s...)
}

func isSpace(char uint16) bool { return unicode.IsSpace(rune(char)) }

// charSet tests for the characters of the first parameter. With none, it tests for white space.
func charSet(c *vm.Call) func(uint16) bool {
	if argumentCount(c) > 1 {
		if set := argumentText(c, 1); len(set) > 0 {
			return func(char uint16) bool { return slices.Contains(set, char) }
		}
	}
	return isSpace
}

func (t text) trimStart(drop func(uint16) bool) text {
	for len(t) > 0 && drop(t[0]) {
		t = t[1:]
	}
	return t
}

func (t text) trimEnd(drop func(uint16) bool) text {
	for len(t) > 0 && drop(t[len(t)-1]) {
		t = t[:len(t)-1]
	}
	return t
}

// mapped changes each code point for one as long, and keeps a lone surrogate.
func (t text) mapped(change func(rune) rune) text {
	out := make(text, 0, len(t))
	for len(out) < len(t) {
		rest := t[len(out):]
		if !utf16.IsSurrogate(rune(rest[0])) {
			out = append(out, uint16(change(rune(rest[0]))))
		} else if pair := utf16.Decode(rest[:min(2, len(rest))])[0]; pair != unicode.ReplacementChar {
			out = utf16.AppendRune(out, change(pair))
		} else {
			out = append(out, rest[0])
		}
	}
	return out
}

func padString(c *vm.Call, direction int) {
	with := uint16(' ')
	if argumentCount(c) == 3 {
		with = uint16(c.Int(2))
	}
	returnText(c, pad(this(c), direction*nonNegative(c, 1, "totalWidth"), with))
}

// separatorTest returns a function that gives the length of the separator at the start of a text, or zero.
func separatorTest(c *vm.Call) func(text) int {
	var separators []text
	switch of := argumentType(c, 1); {
	case of.Is(types.String):
		separators = append(separators, argumentText(c, 1))
	case of.Kind == types.Vector && of.Elem.Is(types.String) && c.Ref(1) != 0 && c.Ref(1).Length() > 0:
		for i := range c.Ref(1).Length() {
			separators = append(separators, vm.Chars(c.Element(c.Ref(1), i)))
		}
	default:
		isSeparator := charSet(c)
		return func(s text) int {
			if isSeparator(s[0]) {
				return 1
			}
			return 0
		}
	}
	return func(s text) int {
		for _, separator := range separators {
			if len(separator) > 0 && s.hasPrefix(separator) {
				return len(separator)
			}
		}
		return 0
	}
}

func split(c *vm.Call) {
	const removeEmpty, trim = 1, 2
	s, options, separatorAt := this(c), option(c, "StringSplitOptions"), separatorTest(c)
	var parts []text
	add := func(part text) {
		if options&trim != 0 {
			part = part.trimStart(isSpace).trimEnd(isSpace)
		}
		if len(part) > 0 || options&removeEmpty == 0 {
			parts = append(parts, part)
		}
	}
	for at := 0; at < len(s); at++ {
		if n := separatorAt(s[at:]); n > 0 {
			add(s[:at])
			s, at = s[at+n:], -1
		}
	}
	add(s)
	result := c.NewVector(c.Loader.Core(types.String), len(parts))
	for i, part := range parts {
		c.Scope(func() { c.SetElement(result, i, c.NewStringUTF16(part)) })
	}
	c.ReturnRef(result)
}
