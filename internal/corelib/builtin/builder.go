package builtin

import (
	"math"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func builderNatives() corelib.Natives {
	return corelib.Natives{
		"StringBuilder::Reserve":      func(c *vm.Call) { reserve(c, c.Int(1)) },
		"StringBuilder::Append":       func(c *vm.Call) { appendText(c, argumentText(c, 1)) },
		"StringBuilder::AppendFormat": func(c *vm.Call) { appendText(c, formatArguments(c, 1)) },
		"StringBuilder::Insert": func(c *vm.Call) {
			at, part := c.Int(1), argumentText(c, 2)
			checkRange(c, 0 <= at && at <= len(built(c)), "index", indexAtMostSize)
			splice(c, at, at, part)
		},
		"StringBuilder::Remove": func(c *vm.Call) {
			length, start := nonNegative(c, 2, "length"), nonNegative(c, 1, "startIndex")
			checkRange(c, start+length <= len(built(c)), "length", indexAtMostSize)
			splice(c, start, start+length, nil)
		},
		"StringBuilder::Replace": func(c *vm.Call) { splice(c, 0, len(built(c)), replace(c, built(c))) },
		"StringBuilder::set_Length": func(c *vm.Call) {
			length, old := nonNegative(c, 1, "value"), len(built(c))
			splice(c, min(length, old), old, make(text, max(length-old, 0)))
		},
		"DefaultInterpolatedStringHandler::FormatItem": func(c *vm.Call) {
			returnText(c, itemText(c.Thread, c.Ref(0), c.Int(1), c.String(2)))
		},
	}
}

func builderLength(c *vm.Call) *int32 { return abi.At[int32](c.Field(c.This(), "_length")) }

// built views a StringBuilder's text. The capacity is its array's.
func built(c *vm.Call) text {
	return vm.Elements[uint16](c.GetRef(c.This(), "_chars"))[:*builderLength(c)]
}

// reserve returns the text, with room for count more characters.
func reserve(c *vm.Call, count int) text {
	s := built(c)
	if len(s)+count <= cap(s) {
		return s
	}
	chars := c.NewVector(c.Loader.Primitive(types.Char), max(len(s)+count, min(2*cap(s), math.MaxInt32/2)))
	copy(vm.Elements[uint16](chars), s)
	c.SetRef(c.This(), "_chars", chars)
	return built(c)
}

func appendText(c *vm.Call, part text) {
	end := int(*builderLength(c))
	splice(c, end, end, part)
}

// splice replaces a range of the text, and returns the builder.
func splice(c *vm.Call, start, end int, part text) {
	s := slices.Replace(reserve(c, len(part)-(end-start)), start, end, part...)
	*builderLength(c) = int32(len(s))
	c.ReturnRef(c.This())
}
