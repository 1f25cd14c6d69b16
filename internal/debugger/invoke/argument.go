package invoke

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// argument makes the word that is passed.
type argument func(*vm.Thread) uint64

func constant(word uint64) argument { return func(*vm.Thread) uint64 { return word } }

func parse(class *types.Type, text string) (argument, error) {
	switch {
	case class.IsReference() && text == "null":
		return constant(0), nil
	case class.Is(types.String) || class.Is(types.Object):
		return func(t *vm.Thread) uint64 { return uint64(t.NewString(text)) }, nil
	case class.Kind == types.Vector:
		return parseVector(class.Elem, text)
	case class.Kind == types.ByRef:
		target, err := parse(class.Elem, text)
		return func(t *vm.Thread) uint64 { return uint64(cell(t, target(t))) }, err
	case class.IsEnum():
		for _, member := range inspect.Constants(class) {
			if member.Name == text {
				return constant(member.Bits), nil
			}
		}
	case !class.Kind.IsPrimitive():
		return nil, fmt.Errorf("a value of the type %s cannot be given as text", diag.Printable(class.String()))
	}
	word, err := parsePrimitive(class.Underlying(), text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a value of the type %s", text, diag.Printable(class.String()))
	}
	return constant(word), nil
}

func parsePrimitive(class *types.Type, text string) (uint64, error) {
	switch class.Kind {
	case types.Bool:
		truth, err := strconv.ParseBool(text)
		if truth {
			return 1, nil
		}
		return 0, err
	case types.Char:
		if units := utf16.Encode([]rune(text)); len(units) == 1 {
			return uint64(units[0]), nil
		}
		return 0, strconv.ErrSyntax
	case types.R4:
		x, err := strconv.ParseFloat(text, 32)
		return uint64(math.Float32bits(float32(x))), err
	case types.R8:
		x, err := strconv.ParseFloat(text, 64)
		return math.Float64bits(x), err
	}
	layout, err := class.Layout()
	if err != nil {
		return 0, err
	}
	base := 10 // A leading zero does not mean octal.
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	if class.Kind.IsUnsigned() {
		return strconv.ParseUint(text, base, 8*layout.Size)
	}
	n, err := strconv.ParseInt(text, base, 8*layout.Size)
	return uint64(n), err
}

// parseVector reads 1,2,3 or [1, 2, 3].
func parseVector(element *types.Type, text string) (argument, error) {
	if element.IsArray() {
		return nil, fmt.Errorf("an array of %s cannot be given as text", diag.Printable(element.String()))
	}
	var items []argument
	if text = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"); text != "" {
		for part := range strings.SplitSeq(text, ",") {
			item, err := parse(element, strings.TrimSpace(part))
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	return func(t *vm.Thread) uint64 {
		array := t.NewVector(element, len(items))
		for i, item := range items {
			if element.IsReference() {
				t.SetElement(array, i, vm.Ref(item(t)))
				continue
			}
			size := vm.Must(element.Layout()).Size
			copy(abi.Slice[byte](vm.Data(array)+uintptr(i*size), size), abi.Slice[byte](cell(t, item(t)), size))
		}
		return uint64(array)
	}, nil
}
