//go:build (linux || darwin) && !nodl

package interp

import (
	"math"
	"reflect"
	"strconv"

	"github.com/ebitengine/purego"
)

// integerRegisters is how many arguments System V passes in general registers.
const integerRegisters = 6

// call replaces the arguments in words by the results. A float of either size
// travels as the float64 with its bits, which puts those bits in the register.
func (s *cSignature) call(function uintptr, words []uint64) {
	if s.floatArgs == 0 && s.floatResults == 0 && s.stackArgs == 0 {
		args := make([]uintptr, s.args)
		for i := range args {
			args[i] = uintptr(words[i])
		}
		first, second, _ := purego.SyscallN(function, args...)
		words[0], words[1] = uint64(first), uint64(second)
		return
	}
	args := s.arguments(words)
	params := make([]reflect.Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type()
	}
	fields := make([]reflect.StructField, max(s.results, 1))
	for i := range fields {
		fields[i] = reflect.StructField{Name: "R" + strconv.Itoa(i), Type: wordValue(0, s.floatResults>>i&1 != 0).Type()}
	}
	callable := reflect.New(reflect.FuncOf(params, []reflect.Type{reflect.StructOf(fields)}, false))
	purego.RegisterFunc(callable.Interface(), function)
	result := callable.Elem().Call(args)[0]
	for i := range fields {
		if field := result.Field(i); field.CanFloat() {
			words[i] = math.Float64bits(field.Float())
		} else {
			words[i] = field.Uint()
		}
	}
}

func (s *cSignature) arguments(words []uint64) []reflect.Value {
	var args []reflect.Value
	integers := 0
	for i, word := range words[:s.args] {
		onStack := i >= int(s.args-s.stackArgs)
		for ; onStack && integers < integerRegisters; integers++ {
			args = append(args, wordValue(0, false))
		}
		isFloat := s.floatArgs>>i&1 != 0 && !onStack
		if !isFloat {
			integers++
		}
		args = append(args, wordValue(word, isFloat))
	}
	return args
}

func wordValue(word uint64, isFloat bool) reflect.Value {
	if isFloat {
		return reflect.ValueOf(math.Float64frombits(word))
	}
	return reflect.ValueOf(word)
}
