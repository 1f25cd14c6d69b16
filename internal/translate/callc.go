package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// The argument registers of the System V AMD64 ABI.
const (
	integerRegisters = 6
	floatRegisters   = 8
)

// cArguments assigns the arguments of a C call to registers and the stack (System V AMD64 ABI, 3.2.3).
type cArguments struct {
	registers, stack []*ir.Value
	integers, floats int
}

// add passes the words of one argument, all in registers or all on the stack.
func (a *cArguments) add(words []*ir.Value, inMemory bool) {
	integers, floats := a.integers, a.floats
	for _, word := range words {
		if word.Type.IsFloat() {
			floats++
		} else {
			integers++
		}
	}
	if inMemory || integers > integerRegisters || floats > floatRegisters {
		a.stack = append(a.stack, words...)
		return
	}
	a.registers, a.integers, a.floats = append(a.registers, words...), integers, floats
}

// CWords returns the registers that C passes a struct in, one for each eight
// bytes, or nil if it goes in memory.
func (s *Shared) CWords(class *types.Type) ([]ir.Type, error) {
	shape, err := s.Shape(class)
	if err != nil || shape.Size() > 16 {
		return nil, err
	}
	words := make([]ir.Type, (shape.Size()+7)/8)
	if aligned, err := s.classify(class, 0, words); err != nil || !aligned {
		return nil, err
	}
	// Bytes that no field covers belong to a fixed buffer, which its first element describes.
	previous := ir.I64
	for i, word := range words {
		if word == ir.Void {
			words[i] = previous
		}
		previous = words[i]
	}
	return words, nil
}

func (s *Shared) classify(class *types.Type, offset int, words []ir.Type) (aligned bool, err error) {
	shape, err := s.Shape(class)
	if err != nil {
		return false, err
	}
	if shape.Layout == nil {
		if word := &words[offset/8]; !shape.Type.IsFloat() {
			*word = ir.I64
		} else if *word == ir.Void {
			*word = ir.F64
		}
		return offset%int(shape.Width) == 0, nil
	}
	for _, field := range class.Fields() {
		if field.IsStatic() {
			continue
		}
		_, at, err := s.fieldShape(field)
		if err != nil {
			return false, err
		}
		inner, _ := field.Type() // fieldShape has loaded it
		if aligned, err := s.classify(inner, offset+at, words); err != nil || !aligned {
			return false, err
		}
	}
	return true, nil
}

// paddedSlot has room for a struct as whole words.
func (t *Translator) paddedSlot(shape *Shape) ir.Place {
	return t.b.NewSlot((shape.Size()+7)&^7, max(shape.align(), 8), shape.hasRefs()).Place()
}

// callC calls a C function. Its arguments need no marshalling.
func (t *Translator) callC(sig *types.Signature, function *ir.Value, brief bool) {
	convention := must(t.shared.SignatureConvention(sig))
	t.coerceArguments(convention)
	var arguments cArguments
	var result ir.Place
	results := convention.Results
	if convention.Result.Layout != nil {
		result, results = t.paddedSlot(convention.Result), must(t.shared.CWords(sig.Return))
		if results == nil {
			arguments.add([]*ir.Value{result.Base}, false)
		}
	}
	for i, it := range t.top(len(convention.Args)) {
		if it.isStruct() {
			arguments.add(t.cStruct(it, convention.argClass(i)))
		} else {
			arguments.add([]*ir.Value{it.value}, false)
		}
	}
	t.drop(len(convention.Args))
	v := t.b.Emit(ir.OpCallC, ir.Void, append(append(arguments.registers, arguments.stack...), function)...)
	v.Extra = &ir.Extra{Results: results, StackArgs: len(arguments.stack)}
	if brief {
		v.Aux = 1
	}
	switch words := t.results(v, false); {
	case result.Base != nil:
		for i, word := range words {
			t.b.Store(result.At(int32(8*i)), word, 8)
		}
		t.push(t.takeTemporary(result, convention.Result, sig.Return))
	case len(words) > 0:
		t.push(t.coerce(scalar(v), convention.Result))
	}
}

func (t *Translator) cStruct(it item, class *types.Type) (words []*ir.Value, inMemory bool) {
	kinds, place := must(t.shared.CWords(class)), t.paddedSlot(it.shape)
	t.store(place, it.shape, it)
	for offset := 0; offset < it.shape.Size(); offset += 8 {
		kind := ir.I64
		if kinds != nil {
			kind = kinds[offset/8]
		}
		words = append(words, t.b.Load(kind, place.At(int32(offset)), 8, false))
	}
	return words, kinds == nil
}
