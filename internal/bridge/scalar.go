package bridge

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

type numberKind uint8

const (
	notScalar numberKind = iota
	boolean
	signed
	unsigned
	float
)

// scalar is a number or bool of either side. Its value is the low bits of a word.
type scalar struct {
	kind numberKind
	bits uint8
}

func goScalar(goType reflect.Type) scalar {
	bits := uint8(goType.Size() * 8)
	switch kind := goType.Kind(); {
	case kind == reflect.Bool:
		return scalar{boolean, bits}
	case kind >= reflect.Int && kind <= reflect.Int64:
		return scalar{signed, bits}
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		return scalar{unsigned, bits}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return scalar{float, bits}
	}
	return scalar{}
}

func managedScalar(managed *types.Type) scalar {
	kind := managed.Underlying().Kind
	if !kind.IsPrimitive() {
		return scalar{}
	}
	switch bits := uint8(sizeOf(managed) * 8); {
	case kind == types.Bool:
		return scalar{boolean, bits}
	case kind.IsFloat():
		return scalar{float, bits}
	case kind == types.Char || kind.IsUnsigned():
		return scalar{unsigned, bits}
	default:
		return scalar{signed, bits}
	}
}

// conversion turns one scalar into another.
type conversion struct{ from, to scalar }

func (c conversion) isPossible() bool {
	switch c.from.kind {
	case notScalar:
		return false
	case boolean, float:
		return c.to.kind == c.from.kind
	}
	return c.to.kind >= signed
}

// extend fills the bits above a scalar's own.
func (s scalar) extend(word uint64) uint64 {
	unused := (64 - s.bits) & 63
	if s.kind == signed {
		return uint64(int64(word) << unused >> unused)
	}
	return word << unused >> unused
}

// apply converts a word, whose other bits may hold anything, or throws if the number does not fit.
func (c conversion) apply(word uint64) uint64 {
	if c.from == c.to && c.to.kind != boolean {
		return c.from.extend(word)
	}
	return c.change(c.from.extend(word))
}

func (c conversion) change(word uint64) uint64 {
	switch c.to.kind {
	case boolean:
		return min(word, 1)
	case float:
		x := c.from.asFloat(word)
		if c.to.bits == 64 {
			return math.Float64bits(x)
		}
		if math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0) {
			c.overflow(word)
		}
		return uint64(math.Float32bits(float32(x)))
	}
	if c.to.extend(word) != word || c.from.kind != c.to.kind && int64(word) < 0 {
		c.overflow(word)
	}
	return word
}

func (s scalar) asFloat(word uint64) float64 {
	switch {
	case s.kind == signed:
		return float64(int64(word))
	case s.kind == unsigned:
		return float64(word)
	case s.bits == 32:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

func (c conversion) overflow(word uint64) {
	number, name := strconv.FormatUint(word, 10), "int"
	switch c.from.kind {
	case signed:
		number = strconv.FormatInt(int64(word), 10)
	case float:
		number, name = fmt.Sprint(c.from.asFloat(word)), "float"
	default:
	}
	if c.to.kind == unsigned {
		name = "uint"
	}
	vm.Must(0, error(&vm.Exception{Class: "System.OverflowException", Message: fmt.Sprintf("%s does not fit %s%d.", number, name, c.to.bits)}))
}

func (s scalar) load(address uintptr) uint64 { return abi.Load(address, s.bits/8) }

func (s scalar) store(address uintptr, word uint64) { abi.Store(address, s.bits/8, word) }

func (s scalar) get(v reflect.Value) uint64 {
	switch {
	case s.kind == signed:
		return uint64(v.Int())
	case s.kind == unsigned:
		return v.Uint()
	case s.kind == float && s.bits == 32:
		return uint64(math.Float32bits(float32(v.Float())))
	case s.kind == float:
		return math.Float64bits(v.Float())
	case v.Bool():
		return 1
	}
	return 0
}

func (s scalar) set(v reflect.Value, word uint64) {
	switch s.kind {
	case signed:
		v.SetInt(int64(word))
	case unsigned:
		v.SetUint(word)
	case float:
		v.SetFloat(s.asFloat(word))
	default:
		v.SetBool(word != 0)
	}
}
