package bridge

import (
	"fmt"
	"reflect"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Callee is a method, with the conversions for one list of Go types.
type Callee struct {
	method  *types.Method
	params  []parameter
	returns *types.Type
	result  *decoder // nil if the result is dropped
	numbers conversion
	cost    int
}

type parameter struct {
	managed *types.Type // of a byref, its element
	input   *encoder    // nil for an untyped nil
	output  *decoder    // only of a byref
	numbers conversion
}

func (c *Callee) planResult(b *Bridge, t *vm.Thread, goType reflect.Type) (err error) {
	if goType == nil || c.returns.Kind == types.Void && isAny(goType) {
		return nil
	}
	managed := c.returns
	if managed.Kind == types.ByRef {
		managed = managed.Elem
	}
	if c.result, err = b.decoder(t, goType, managed); err != nil {
		return fmt.Errorf("the result of %v: %w", c.method, err)
	}
	c.numbers = conversion{managedScalar(c.returns), goScalar(goType)}
	return nil
}

// Call runs the method, virtually if it has a receiver. result is a variable of the planned type.
func (c *Callee) Call(t *vm.Thread, receiver vm.Ref, args []reflect.Value, result reflect.Value) {
	var buffer [8]uint64
	words := buffer[:0]
	if receiver != 0 {
		words = append(words, uint64(receiver))
	}
	first := len(words)
	for i, p := range c.params {
		words = append(words, p.word(t, args[i]))
	}
	word := c.invoke(t, words)
	for i, p := range c.params {
		if p.output != nil {
			p.output.load(t, uintptr(words[first+i]), args[i].Elem(), 0)
		}
	}
	switch {
	case c.result == nil:
	case c.returns.Kind == types.ByRef:
		c.result.load(t, nonNull(t, uintptr(word)), result, 0)
	default:
		c.result.fromWord(t, c.returns, word, result, 0)
	}
}

func nonNull(t *vm.Thread, address uintptr) uintptr {
	if address == 0 {
		t.Throw("System.NullReferenceException", "")
	}
	return address
}

func (p *parameter) word(t *vm.Thread, arg reflect.Value) uint64 {
	switch {
	case p.output != nil:
		nonNull(t, arg.Pointer())
		value := t.Scratch(sizeOf(p.managed))
		p.input.store(t, value, arg.Elem(), 0)
		return uint64(value)
	case p.input != nil:
		return p.input.word(t, p.managed, arg, 0)
	case p.managed.IsNullable():
		return uint64(t.Scratch(sizeOf(p.managed)))
	}
	return 0
}

func (c *Callee) invoke(t *vm.Thread, words []uint64) uint64 {
	if c.method.IsStatic() {
		return t.Call(c.method, words...)
	}
	return t.CallVirtual(c.method, words...)
}

// Construct is Call for a constructor.
func (c *Callee) Construct(t *vm.Thread, args []reflect.Value) vm.Ref {
	class := c.method.Owner
	if class.Is(types.String) || class.IsArray() || class.IsAbstract() || class.IsByRefLike() {
		t.Throw("System.NotSupportedException", "An object of type '%s' cannot be constructed from Go.", class.ReflectionName())
	}
	object := t.New(class)
	c.Call(t, object, args, reflect.Value{})
	return object
}

// IsScalar reports whether CallScalars can serve.
func (c *Callee) IsScalar() bool {
	for _, p := range c.params {
		if !p.numbers.isPossible() {
			return false
		}
	}
	return c.result == nil || c.numbers.isPossible()
}

// CallScalars is Call without reflection. Each word has the bits of a Go value; words[0] is spare.
func (c *Callee) CallScalars(t *vm.Thread, receiver vm.Ref, words []uint64) uint64 {
	for i := range c.params {
		words[i+1] = c.params[i].numbers.apply(words[i+1])
	}
	if words[0] = uint64(receiver); receiver == 0 {
		words = words[1:]
	}
	word := c.invoke(t, words)
	if c.result == nil {
		return 0
	}
	return c.numbers.apply(word)
}

// Load copies the managed value at an address, which does not move, into a Go variable.
func (b *Bridge) Load(t *vm.Thread, from uintptr, managed *types.Type, to reflect.Value) error {
	d, err := b.decoder(t, to.Type(), managed)
	if err == nil {
		d.load(t, from, to, 0)
	}
	return err
}

// Store is the inverse of Load. If the conversion throws, the location is unchanged.
func (b *Bridge) Store(t *vm.Thread, to uintptr, managed *types.Type, from reflect.Value) error {
	e, err := b.encoder(t, from.Type(), managed)
	if err == nil {
		value := t.Scratch(sizeOf(managed))
		e.store(t, value, from, 0)
		t.CopyValue(to, value, managed)
	}
	return err
}
