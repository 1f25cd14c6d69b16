package translate

import (
	"errors"
	"fmt"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// resolve returns the implementation of m on a class. If there is none, it throws and returns nil.
func (t *Translator) resolve(class *types.Type, m *types.Method) *types.Method {
	target, err := types.ResolveVirtual(class, m)
	var failed *types.Error
	if errors.As(err, &failed) && (failed.Kind == types.Ambiguous || failed.Kind == types.EntryPointNotFound) {
		t.raiseLoadError(failed)
		t.neverReturns()
		return nil
	}
	return must(target, err)
}

// constrainedStatic applies a constrained. prefix to a static virtual method.
func (t *Translator) constrainedStatic(m *types.Method) *types.Method {
	if in := t.frame.instr; in.Prefixes&flow.Constrained != 0 && m.IsStatic() {
		return t.resolve(t.typeOperand(in.Constraint), m)
	}
	return m
}

// constrainReceiver is III.2.1. The receiver is the address of a value of the class.
func (t *Translator) constrainReceiver(m *types.Method, class *types.Type) (target *types.Method, virtual bool) {
	index := len(t.stack) - len(t.top(len(must(m.Signature()).Params)+1))
	place := t.placeAt(t.stack[index])
	if !class.IsValueType() {
		t.stack[index] = t.load(place, refShape, class)
		return m, true
	}
	if class.IsEnum() && m.Name == "GetHashCode" && m.Owner.Is(types.Object) {
		class = class.Underlying()
	}
	if target, err := types.ResolveVirtual(class, m); err == nil && target.Owner == class {
		return target, false
	}
	if class.IsByRefLike() {
		t.raise("System.InvalidProgramException", fmt.Sprintf("The ref struct '%s' does not implement '%s', and cannot be boxed.", class, m.Name), "")
		t.neverReturns()
		return nil, false
	}
	box := t.box(t.load(place, t.shape(class), class), class)
	t.stack[index] = box
	return m, true
}

// devirtualize returns what a virtual call must run, or nil if that depends on the receiver.
func (t *Translator) devirtualize(receiver item, m *types.Method) *types.Method {
	if m.Owner.Kind != types.Interface && (m.IsFinal() || m.Owner.IsSealed() && !m.IsAbstract()) {
		return m
	}
	class, isExact := receiver.exactClass(), true
	if class == nil {
		// A subclass may implement an interface anew, even with a final method.
		if class, isExact = receiver.class, false; class == nil || class == m.Owner || !t.options.Optimize ||
			class.Kind != types.Class || m.Owner.Kind == types.Interface {
			return nil
		}
	}
	if m.Owner.Kind != types.Interface && !class.DerivesFrom(m.Owner) {
		return nil
	}
	target, err := types.ResolveVirtual(class, m)
	if err != nil || target.IsAbstract() || !isExact && !target.IsFinal() {
		return nil
	}
	return target
}
