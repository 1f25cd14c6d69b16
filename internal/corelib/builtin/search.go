package builtin

import (
	"cmp"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Every comparison is ordinal, as in .NET's invariant globalization mode.

func searchNatives() corelib.Natives {
	return corelib.Natives{
		"String::Compare": compareStrings, "String::CompareOrdinal": compareOrdinal,
		"String::Contains": func(c *vm.Call) {
			s, sought := searchOperands(c)
			c.ReturnBool(s.index(sought) >= 0)
		},
		"String::StartsWith": func(c *vm.Call) {
			s, sought := searchOperands(c)
			c.ReturnBool(s.hasPrefix(sought))
		},
		"String::EndsWith": func(c *vm.Call) {
			s, sought := searchOperands(c)
			c.ReturnBool(s[max(len(s)-len(sought), 0):].hasPrefix(sought))
		},
		"String::IndexOf": func(c *vm.Call) {
			s, sought := searchOperands(c)
			start := option(c, "Int32")
			checkRange(c, 0 <= start && start <= len(s), "startIndex", indexAtMostSize)
			at := s[start:].index(sought)
			if at >= 0 {
				at += start
			}
			c.ReturnInt(at)
		},
		"String::LastIndexOf": func(c *vm.Call) {
			s, sought := searchOperands(c)
			at := len(s)
			for at >= 0 && !s[at:].hasPrefix(sought) {
				at--
			}
			c.ReturnInt(at)
		},
		"String::IndexOfAny": func(c *vm.Call) {
			set := soughtText(c, "anyOf")
			c.ReturnInt(slices.IndexFunc(this(c), func(char uint16) bool { return slices.Contains(set, char) }))
		},
	}
}

// soughtText returns the first parameter, which must not be null.
func soughtText(c *vm.Call, name string) text {
	if argumentType(c, 1).Kind != types.Char {
		required(c, 1, name)
	}
	return argumentText(c, 1)
}

// folded returns a text in capitals, if the arguments say to ignore case.
func folded(c *vm.Call, s text) text {
	if option(c, "Boolean") != 0 || option(c, "StringComparison")%2 != 0 {
		return s.mapped(toUpper)
	}
	return s
}

func searchOperands(c *vm.Call) (s, sought text) {
	return folded(c, this(c)), folded(c, soughtText(c, "value"))
}

func (t text) hasPrefix(prefix text) bool {
	return len(t) >= len(prefix) && slices.Equal(t[:len(prefix)], prefix)
}

func (t text) index(sought text) int {
	for at := 0; at+len(sought) <= len(t); at++ {
		if t[at:].hasPrefix(sought) {
			return at
		}
	}
	return -1
}

// compareOrdinal takes an empty string's terminator for its first character, as .NET does.
func compareOrdinal(c *vm.Call) {
	if c.Ref(0) != 0 && c.Ref(1) != 0 {
		first := func(i int) int { return int(*abi.At[uint16](vm.Data(c.Ref(i)))) }
		if difference := first(0) - first(1); difference != 0 {
			c.ReturnInt(difference)
			return
		}
	}
	compareStrings(c)
}

// compareStrings gives the difference of the first characters that differ, or else of the lengths. Null comes first.
func compareStrings(c *vm.Call) {
	if c.Ref(0) == 0 || c.Ref(1) == 0 {
		c.ReturnInt(cmp.Compare(c.Ref(0), c.Ref(1)))
		return
	}
	a, b := folded(c, vm.Chars(c.Ref(0))), folded(c, vm.Chars(c.Ref(1)))
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			c.ReturnInt(int(a[i]) - int(b[i]))
			return
		}
	}
	c.ReturnInt(len(a) - len(b))
}
