package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// Argument is what is known of one before a method is chosen.
type Argument struct {
	Type  reflect.Type // nil for an untyped nil
	Class *types.Type  // of the object behind a handle, if that is known
}

// Request describes a call, for which Choose finds the method.
type Request struct {
	Class     *types.Type
	Name      string
	Static    bool
	TypeArgs  []*types.Type // nil to infer them
	Arguments []Argument
	Result    reflect.Type // nil to drop it
}

// Choose returns the overload to which the arguments convert most directly.
func (b *Bridge) Choose(t *vm.Thread, r Request) (*Callee, error) {
	var best, tied *Callee
	var refusals []error
	for _, m := range candidates(r) {
		switch callee, err := b.callee(t, m, r); {
		case err != nil:
			refusals = append(refusals, fmt.Errorf("%v: %w", m, err))
		case best == nil || callee.cost < best.cost:
			best, tied = callee, nil
		case callee.cost == best.cost && m.Owner == best.method.Owner:
			tied = callee
		}
	}
	switch {
	case best == nil && refusals == nil:
		return nil, notFound(r)
	case best == nil:
		return nil, fmt.Errorf("no method %s of %v fits the arguments:\n%w", r.Name, r.Class, errors.Join(refusals...))
	case tied != nil:
		return nil, fmt.Errorf("the arguments fit both %v and %v: give them more exact types", best.method, tied.method)
	}
	return best, best.planResult(b, t, r.Result)
}

// notFound says what a class lacks, as its user would name it, and what may have been meant.
func notFound(r Request) error {
	which, other := "instance", "static: reach it through the type"
	if r.Static {
		which, other = "static", "not static: reach it through an object"
	}
	accessor, property, _ := strings.Cut(r.Name, "_")
	what, name := "method", r.Name
	if accessor == "get" || accessor == "set" {
		what, name = "property or field", property
	}
	opposite, getter := r, r
	opposite.Static, getter.Name = !r.Static, "get_"+property
	switch {
	case r.Name == ".ctor":
		return fmt.Errorf("%v has no constructor", r.Class)
	case len(candidates(opposite)) > 0:
		return fmt.Errorf("%v::%s is %s", r.Class, name, other)
	case accessor == "set" && len(candidates(getter)) > 0:
		return fmt.Errorf("%v::%s is read-only", r.Class, name)
	}
	nearest := diag.Nearest(name, func(yield func(string) bool) {
		for _, m := range r.Class.Methods() {
			if !yield(strings.TrimPrefix(m.Name, "get_")) {
				return
			}
		}
	})
	if nearest == "" || nearest == name {
		return fmt.Errorf("%v has no %s %s %s", r.Class, which, what, name)
	}
	return fmt.Errorf("%v has no %s %s %s: did you mean %s?", r.Class, which, what, name, nearest)
}

// candidates lists the most derived methods first, and those of interfaces last.
func candidates(r Request) []*types.Method {
	methods := slices.Clone(r.Class.MethodsNamed(r.Name))
	if r.Name == ".ctor" {
		return methods
	}
	for class := r.Class.Base(); class != nil; class = class.Base() {
		methods = append(methods, class.MethodsNamed(r.Name)...)
	}
	for _, face := range r.Class.Interfaces() {
		if !r.Static {
			methods = append(methods, face.MethodsNamed(r.Name)...)
		}
	}
	return slices.DeleteFunc(methods, func(m *types.Method) bool { return m.IsStatic() != r.Static })
}

func (b *Bridge) callee(t *vm.Thread, m *types.Method, r Request) (*Callee, error) {
	if m.ParamCount() != len(r.Arguments) {
		return nil, fmt.Errorf("it takes %d arguments", m.ParamCount())
	}
	c := &Callee{method: m}
	if m.IsGeneric() || r.TypeArgs != nil {
		var err error
		if c.method, err = b.instantiate(t, m, r); err != nil {
			return nil, err
		}
		c.cost++ // as in C#, a method that is not generic wins a tie
	}
	sig, err := c.method.Signature()
	if err != nil {
		return nil, err
	}
	if m.Flags&metadata.MethodAccessMask != metadata.MethodPublic {
		c.cost += costHidden
	}
	c.returns = sig.Return
	for i, managed := range sig.Params {
		param, cost, err := b.parameter(t, r.Arguments[i], managed)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		c.params, c.cost = append(c.params, param), c.cost+2*cost
	}
	return c, nil
}

func (b *Bridge) parameter(t *vm.Thread, arg Argument, managed *types.Type) (p parameter, cost int, err error) {
	p.managed = managed
	goType := arg.Type
	switch {
	case goType == nil && (managed.IsReference() || managed.IsNullable()):
		return p, 0, nil
	case goType == nil:
		return p, 0, fmt.Errorf("%v cannot be nil", managed)
	case managed.Kind == types.ByRef && goType.Kind() == reflect.Pointer && goType != b.Handles.Type:
		goType, p.managed = goType.Elem(), managed.Elem
		if p.output, err = b.decoder(t, goType, p.managed); err != nil {
			return p, 0, err
		}
	case arg.Class != nil && !arg.Class.CanCastTo(managed):
		return p, 0, mismatch(arg.Class, managed)
	case arg.Class != nil:
		cost = castCost(arg.Class, managed)
	}
	if p.input, err = b.encoder(t, goType, p.managed); err != nil {
		return p, 0, err
	}
	p.numbers = conversion{goScalar(arg.Type), managedScalar(managed)}
	return p, cost + p.input.cost, nil
}

// castCost prefers the nearest base class, then an interface, then object.
func castCost(from, to *types.Type) int {
	switch {
	case to.Is(types.Object):
		return from.Depth() + 1
	case !from.DerivesFrom(to):
		return from.Depth()
	}
	return from.Depth() - to.Depth()
}

func (b *Bridge) instantiate(t *vm.Thread, m *types.Method, r Request) (*types.Method, error) {
	args := r.TypeArgs
	if args == nil {
		sig, err := m.Signature()
		if err != nil {
			return nil, err
		}
		args = make([]*types.Type, len(m.Args))
		for i, arg := range r.Arguments {
			if arg.Class != nil {
				infer(args, sig.Params[i], arg.Class)
			} else if arg.Type != nil {
				infer(args, sig.Params[i], b.naturalManaged(t, arg.Type))
			}
		}
		if slices.Contains(args, nil) {
			return nil, fmt.Errorf("its type arguments cannot be inferred: name them, as in %s<int>", m.Name)
		}
	}
	if len(args) != len(m.Args) {
		return nil, fmt.Errorf("it takes %d type arguments", len(m.Args))
	}
	m, err := m.Instantiate(args...)
	if err != nil {
		return nil, err
	}
	return m, m.CheckConstraints()
}

// infer fills in the type arguments that make a parameter's type the actual one.
func infer(args []*types.Type, param, actual *types.Type) {
	switch {
	case actual == nil:
	case param.Kind == types.MethodParam && args[param.Index] == nil:
		args[param.Index] = actual
	case param.Kind == types.Vector && actual.Kind == types.Vector:
		infer(args, param.Elem, actual.Elem)
	case len(param.Args) == 1 && actual.Kind == types.Vector:
		infer(args, param.Args[0], actual.Elem)
	case len(param.Args) > 0:
		for _, view := range append([]*types.Type{actual}, actual.Interfaces()...) {
			for i := 0; view.Definition == param.Definition && i < len(param.Args); i++ {
				infer(args, param.Args[i], view.Args[i])
			}
		}
	}
}
