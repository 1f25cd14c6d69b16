package check

import (
	"math/bits"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// No reference may outlive its frame. Every managed pointer and ref struct
// carries a lifetime, which follows it through the stack and the variables.
// Across calls, the checker relies on the contract of C# 11 (scoped,
// [UnscopedRef], out), and holds each method to its own.
//
// A pointer to a ref struct can be used to store a reference, so it also
// records where it may point: to which of the method's variables, whose
// lifetimes a store then shortens, or into a caller, where a store must not
// be shorter-lived than the caller assumes.

// A lifetime says how far a reference may travel. Greater is shorter.
type lifetime uint8

const (
	forever     lifetime = iota // into the heap or a static field
	callerWide                  // anywhere in the caller
	returnOnly                  // out through the result or an out parameter
	pointerOnly                 // out as a ref result, but in no ref struct: the rule before C# 11
	thisFrame
)

// A struct of more than four fields is not kept in registers, hence the nesting.
type reach struct {
	life lifetime

	// For a pointer to a ref struct:
	outside
	targets uint32 // a bit for each tracked variable; the last stands for all further ones
}

type outside struct {
	external     bool     // it may point outside the method's variables
	holds, takes lifetime // what may be read from there, and stored there
}

const lastTarget = 31

func targetBit(tracked int) uint32 { return 1 << min(tracked, lastTarget) }

func (r reach) join(other reach) reach {
	joined := reach{
		life: max(r.life, other.life), targets: r.targets | other.targets,
		outside: outside{r.external || other.external, max(r.holds, other.holds), min(r.takes, other.takes)},
	}
	if r.external != other.external {
		joined.takes = max(r.takes, other.takes)
	}
	return joined
}

// unknownTarget is a pointer to a ref struct that could be anywhere.
func unknownTarget(life lifetime) reach {
	return reach{life: life, outside: outside{external: true, holds: thisFrame}}
}

// holdsReferences reports whether values of t have a lifetime.
func holdsReferences(t *types.Type) bool {
	return t.Kind == types.ByRef || t.Kind >= types.ValueType && t.MayBeByRefLike()
}

// contents returns the lifetime of the ref struct that v is or points to.
func (c *Checker) contents(v value) lifetime {
	if v.kind != flow.ByRef {
		return v.life
	}
	life := v.holds
	for i := range c.vars {
		if v.targets&targetBit(i) != 0 {
			life = max(life, c.vars[i].life)
		}
	}
	return life
}

// loadFrom returns a value of type t that is read out of from: a ref struct, or a pointer to one.
func (c *Checker) loadFrom(from value, t *types.Type) value {
	v := valueOf(t)
	if t.Kind == types.FnPtr {
		v.typ = nil // Plain data can be overlaid or reinterpreted, so it may hold any address.
	}
	if holdsReferences(t) {
		v.life = c.contents(from)
		if v.kind == flow.ByRef && holdsReferences(v.typ) {
			v.reach = unknownTarget(v.life)
		}
	}
	return v
}

// storeThrough accounts for a reference of that lifetime being stored where pointer points.
// If the store replaces the whole referent, what that held before is forgotten.
func (c *Checker) storeThrough(pointer value, life lifetime, whole bool) {
	if pointer.kind != flow.ByRef {
		return
	}
	if pointer.external && life > pointer.takes {
		c.report(Unverifiable, "RefEscapes", "%v lets %s be stored in a %v that outlives it", c.in.Op, life, pointer.typ)
	}
	exact := whole && pointer.flags&partial == 0 && bits.OnesCount32(pointer.targets) == 1 && pointer.targets != 1<<lastTarget
	for i, v := range c.vars {
		if pointer.targets&targetBit(i) != 0 && v.kind == flow.Value && (exact || life > v.life) {
			v.life = life
			c.setVar(i, v)
		}
	}
}

func (l lifetime) String() string {
	switch l {
	case thisFrame:
		return "a reference to a local variable or a scoped parameter"
	case returnOnly, pointerOnly:
		return "a ref parameter"
	default:
		return "a reference from the caller"
	}
}

// A callEffect gathers what a callee may do with the references that it is given.
type callEffect struct {
	returned, stored lifetime // in a ref struct that is returned, or that was passed by reference
	pointer          lifetime // as a ref result, beyond returned
	pointees         reach    // where a returned pointer to a ref struct may point
}

func (c *Checker) lend(effect *callEffect, arg value, rule paramRule) {
	switch {
	case arg.kind == flow.Value && !rule.scoped:
		effect.returned, effect.stored = max(effect.returned, arg.life), max(effect.stored, arg.life)
	case arg.kind == flow.ByRef:
		if rule.life < thisFrame {
			effect.pointer = max(effect.pointer, arg.life)
			effect.pointees = effect.pointees.join(arg.reach)
		}
		if rule.life < pointerOnly {
			effect.returned = max(effect.returned, arg.life)
		}
		if rule.life < returnOnly {
			effect.stored = max(effect.stored, arg.life)
		}
		contents := c.contents(arg)
		effect.returned = max(effect.returned, contents)
		if !rule.out {
			effect.stored = max(effect.stored, contents)
		}
	}
}

// receive accounts for what the callee may have stored in a ref struct that it got by reference.
func (c *Checker) receive(effect *callEffect, arg value, rule paramRule) {
	if arg.kind != flow.ByRef || rule.readOnly || !holdsReferences(arg.typ) {
		return
	}
	if rule.out {
		c.storeThrough(arg, effect.returned, false)
	} else {
		c.storeThrough(arg, effect.stored, false)
	}
}

func (effect *callEffect) result(t *types.Type) value {
	v := valueOf(t)
	if !holdsReferences(t) {
		return v
	}
	if v.kind == flow.ByRef && holdsReferences(v.typ) {
		v.reach, v.flags = effect.pointees, partial
		if !v.external && v.targets == 0 {
			v.reach = unknownTarget(forever)
		}
	}
	if v.life = effect.returned; v.kind == flow.ByRef {
		v.life = max(v.life, effect.pointer)
	}
	return v
}

// argument returns the value of a parameter on entry to the method.
func argument(t *types.Type, rule paramRule) value {
	v := valueOf(t)
	switch {
	case v.kind == flow.ByRef:
		v.life = rule.life
		if rule.readOnly {
			v.flags |= readOnly
		}
		if holdsReferences(v.typ) {
			v.external, v.holds, v.takes = true, callerWide, callerWide
			if rule.out {
				v.holds, v.takes = returnOnly, returnOnly
			}
		}
	case rule.scoped:
		v.life = thisFrame
	default:
		v.life = callerWide
	}
	return v
}
