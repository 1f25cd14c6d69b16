package types

import (
	"slices"
)

// MaxRank is the most dimensions that an array can have.
const MaxRank = 32

// VectorOf returns t[].
func (t *Type) VectorOf() *Type { return t.wrap(Vector, 1) }

// ArrayOf returns the array of t with that many dimensions. Rank 1 gives t[*], which is not t[].
func (t *Type) ArrayOf(rank int) *Type { return t.wrap(Array, rank) }

// PointerTo returns t*.
func (t *Type) PointerTo() *Type { return t.wrap(Pointer, 0) }

// ByRefTo returns t&.
func (t *Type) ByRefTo() *Type {
	if byRef := t.byRef.Load(); byRef != nil {
		return byRef
	}
	return publish(&t.byRef, t.wrap(ByRef, 0))
}

func (t *Type) wrap(kind Kind, rank int) *Type {
	l := t.Loader()
	matches := func(c *Type) bool { return c.Elem == t && c.Kind == kind && c.Rank == rank }
	return l.composites.intern(mix(mix(uint32(kind)<<8|uint32(rank), 0), t.ID), matches, func() *Type {
		c := &Type{Kind: kind, Module: t.Module, Elem: t, Rank: rank}
		c.contain([]*Type{t})
		if c.IsArray() {
			c.Flags = arrayFlags
		}
		c.Definition = c
		return l.typeIDs.add(c, &c.ID)
	})
}

// FnPtrTo returns the type of pointers to functions with that signature. Custom modifiers play no part.
func (l *Loader) FnPtrTo(sig *Signature) *Type {
	matches := func(c *Type) bool { return c.Kind == FnPtr && c.Sig.Equal(sig) }
	return l.composites.intern(mixTypes(mix(uint32(FnPtr), sig.Return.ID), sig.Params), matches, func() *Type {
		plain := *sig
		plain.Modifiers = nil
		c := &Type{Kind: FnPtr, Module: l.core, Sig: &plain}
		c.contain([]*Type{sig.Return})
		c.Definition = c
		c.contain(sig.Params)
		return l.typeIDs.add(c, &c.ID)
	})
}

func (t *Type) contain(parts []*Type) {
	for _, part := range parts {
		t.open = t.open || part.open
		t.nesting = max(t.nesting, part.nesting+1)
		t.extent = min(t.extent+part.extent+1, maxExtent)
	}
}

// Instantiate returns t's definition with those arguments. It does not check constraints.
func (t *Type) Instantiate(args ...*Type) (*Type, error) {
	def := t.Definition
	if len(args) != len(def.Args) {
		return nil, def.loadError("it takes %d generic arguments and was given %d", len(def.Args), len(args))
	}
	if bad := invalidArgument(args); bad != nil {
		return nil, def.loadError("'%s' cannot be a generic argument", bad)
	}
	instance := def.instantiate(args)
	if instance.nesting > maxNesting {
		return nil, def.loadError("its generic arguments nest more than %d deep", maxNesting)
	}
	if instance.extent == maxExtent {
		return nil, def.loadError("its generic arguments mention more than %d types", maxExtent)
	}
	return instance, nil
}

func invalidArgument(args []*Type) *Type {
	for _, arg := range args {
		if arg.Kind == Void || arg.Kind == Pointer || arg.Kind == ByRef || arg.Kind == FnPtr || arg.Is(TypedReference) {
			return arg
		}
	}
	return nil
}

func (t *Type) instantiate(args []*Type) *Type {
	if slices.Equal(args, t.Args) {
		return t
	}
	l := t.Loader()
	matches := func(c *Type) bool { return c.Definition == t && slices.Equal(c.Args, args) }
	return l.composites.intern(mixTypes(mix(0, t.ID), args), matches, func() *Type {
		c := &Type{
			Kind: t.Kind, Module: t.Module, Token: t.Token, Flags: t.Flags, Namespace: t.Namespace, Name: t.Name,
			Definition: t, Args: copyTypes(args), core: t.core, def: t.def,
		}
		c.contain(args)
		return l.typeIDs.add(c, &c.ID)
	})
}

// copyTypes is slices.Clone, except that it lets the original stay on the stack.
func copyTypes(list []*Type) []*Type {
	out := make([]*Type, len(list))
	copy(out, list)
	return out
}

// Substitute replaces the generic parameters in t by the arguments at their positions, where ctx has them.
func (t *Type) Substitute(ctx Context) *Type {
	if !t.open {
		return t
	}
	switch t.Kind {
	case TypeParam:
		return argumentOr(t, ctx.TypeArgs)
	case MethodParam:
		return argumentOr(t, ctx.MethodArgs)
	case Vector, Array, Pointer, ByRef:
		return t.Elem.Substitute(ctx).wrap(t.Kind, t.Rank)
	case FnPtr:
		sig := *t.Sig
		sig.Return = sig.Return.Substitute(ctx)
		sig.Params = substituteAll(nil, sig.Params, ctx)
		return t.Loader().FnPtrTo(&sig)
	}
	var buf [4]*Type
	return t.Definition.instantiate(substituteAll(buf[:0], t.Args, ctx))
}

func argumentOr(param *Type, args []*Type) *Type {
	if param.Index < len(args) {
		return args[param.Index]
	}
	return param
}

func substituteAll(out, list []*Type, ctx Context) []*Type {
	for _, t := range list {
		out = append(out, t.Substitute(ctx))
	}
	return out
}
