package aot

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// What reflection will call cannot be known without running the program, but its habits can. Code
// that finds a member names the class with typeof and the member with a literal. A container
// of services constructs the classes that code names with typeof. Code that makes a generic
// instance, as a serialiser does, makes it over the types that the program gave it and the
// types of their properties. A wrong guess costs only room.

// The methods that guesses lead to are at most minGuessed, or half as many as the others.
const minGuessed = 8000

type guesses struct {
	named    named
	services []*types.Type // classes that a container may construct, and that are not planned yet
	generics []generic
	isListed map[types.Member]bool
	given    map[*types.Module]*typeSet // by the assembly that they were given to
}

// named is what the method being followed names.
type named struct {
	classes []*types.Type
	texts   []string
	loads   bool // see loadsByName
}

// generic is a class or a method that reflection may instantiate.
type generic struct {
	class  *types.Type
	method *types.Method // nil for a class
	// tried counts the argument lists so far: the stand-ins, and then the given types.
	tried int
}

type typeSet struct {
	list []*types.Type
	has  map[*types.Type]bool
}

func newGuesses() guesses {
	return guesses{isListed: map[types.Member]bool{}, given: map[*types.Module]*typeSet{}}
}

// followTypeOf sees a class that code names with typeof.
func (r *reach) followTypeOf(class *types.Type, in *types.Method, d distance) {
	switch core := r.rt.Loader.CoreModule(); {
	case class.IsDelegate() && !class.IsOpen():
		r.followCast(class, d+overrideStep)
	case in.Module == core:
		r.followPlaceholder(class, in, d+overrideStep)
	case class.Module != nil && class.Elem == nil:
		r.named.classes = append(r.named.classes, class)
		if class.IsGenericDefinition() && class.Module == in.Module && !class.IsAbstract() {
			r.list(class, generic{class: class})
		} else if class.Kind == types.Class && !class.IsOpen() && !class.IsAbstract() && class.Module != core && !r.isListed[class] {
			r.isListed[class], r.services = true, append(r.services, class)
		}
	}
}

// followPlaceholder knows how the core library's sorting makes a helper: it names one over string, and swaps in its own arguments.
func (r *reach) followPlaceholder(class *types.Type, in *types.Method, d distance) {
	isOther := func(t *types.Type) bool { return !t.Is(types.String) }
	if class.Kind != types.Class || class.Module != in.Module || len(class.Args) == 0 || slices.ContainsFunc(class.Args, isOther) {
		return
	}
	if instance := validInstance(class, in.Owner.Args); instance != nil {
		r.construct(instance, d)
	}
}

// followNames plans the members that a method names by a class and a literal, and the assemblies that it loads by one.
func (r *reach) followNames(f *ir.Func, d distance) {
	classes, texts, loads := r.named.classes, r.named.texts, r.named.loads
	r.named = named{}
	if !r.rt.IsLibrary(f.Method.Module) && (loads || slices.ContainsFunc(f.Sites, func(site ir.Site) bool { return loadsByName(site.Method) })) {
		for _, text := range texts {
			r.files.loadNamed(f.Method.Module, text)
		}
		r.addIncluded()
	}
	if len(classes) == 0 || len(texts) == 0 {
		return
	}
	isText, seen := map[string]bool{}, map[*types.Type]bool{}
	for _, text := range texts {
		isText[text] = true
	}
	for _, class := range classes {
		if seen[class] {
			continue
		}
		seen[class] = true
		for _, m := range class.Methods() {
			// Overloads for each number of generic parameters tend to differ by a digit.
			if m.IsGeneric() && !class.IsOpen() && (isText[m.Name] || isText[strings.TrimRight(m.Name, "0123456789")]) {
				r.list(m, generic{class: class, method: m})
			} else if isText[m.Name] || isText[strings.TrimPrefix(m.Name, "get_")] {
				r.reflect(m, d)
			}
		}
	}
}

func (r *reach) list(member types.Member, g generic) {
	if !r.isListed[member] {
		r.isListed[member] = true
		r.generics = append(r.generics, g)
	}
}

// noteArguments sees the generic arguments that the program gives to another assembly.
func (r *reach) noteArguments(caller, callee *types.Method) {
	if r.rt.IsLibrary(caller.Module) || callee.Module == caller.Module {
		return
	}
	for _, t := range callee.Args {
		set := r.given[callee.Module]
		if set == nil {
			set = &typeSet{has: map[*types.Type]bool{}}
			r.given[callee.Module] = set
		}
		set.add(t)
	}
}

func (s *typeSet) add(t *types.Type) {
	if t != nil && !s.has[t] && !t.IsOpen() && (t.IsValueType() || t.IsReference()) && t.Kind != types.Void && nestsModestly(nil, t) {
		s.has[t], s.list = true, append(s.list, t)
	}
}

// addParts adds the elements, arguments and properties of a given type.
func (r *reach) addParts(s *typeSet, t *types.Type) {
	s.add(t.Elem)
	for _, arg := range t.Args {
		s.add(arg)
	}
	if t.Elem != nil || r.rt.IsLibrary(t.Module) {
		return
	}
	for _, m := range t.Methods() {
		if sig, err := m.Signature(); err == nil && !m.IsStatic() && strings.HasPrefix(m.Name, "get_") && m.Name != "get_EqualityContract" {
			s.add(sig.Return)
		}
	}
	for _, derived := range r.instances[t.Definition] {
		s.add(derived.class)
	}
}

// guess plans the new services and the next instance of each generic, and reports whether there were any.
func (r *reach) guess() (more bool) {
	for _, class := range r.services {
		r.construct(class, 0)
		more = true
	}
	r.services = nil
	for i := range r.generics {
		g := &r.generics[i]
		switch given := r.given[g.class.Module]; {
		case g.tried == 0:
			r.guessStandIns(g)
		case given != nil && g.tried <= len(given.list):
			t := given.list[g.tried-1]
			r.addParts(given, t)
			r.guessOver(g, t, given)
		default:
			continue
		}
		g.tried++
		more = true
	}
	return more
}

// guessStandIns makes any one instance, which leads to all the code that does not depend on the arguments.
func (r *reach) guessStandIns(g *generic) {
	for _, standIn := range [...]*types.Type{r.rt.Loader.Core(types.Object), r.rt.Loader.Primitive(types.I4)} {
		if g.method != nil {
			if r.guessMethod(g.method, slices.Repeat([]*types.Type{standIn}, len(g.method.Args))) {
				return
			}
		} else if class := validInstance(g.class, slices.Repeat([]*types.Type{standIn}, len(g.class.Args))); class != nil {
			r.construct(class, 0)
			return
		}
	}
}

// guessOver tries a given type. A class takes an enum, one of the program's own, or a collection followed by its arguments.
func (r *reach) guessOver(g *generic, t *types.Type, given *typeSet) {
	args := []*types.Type{t}
	switch {
	case g.method != nil:
		r.guessMethod(g.method, args)
		return
	case t.Elem != nil:
		args = append(args, t.Elem)
	case r.rt.IsLibrary(t.Module) && !t.IsEnum():
		if args = append(args, t.Args...); len(args) == 1 {
			return
		}
	}
	// A class that derives from Converter<Memory<T>> is of no use unless Memory<T> was given too.
	isNew := func(arg *types.Type) bool { return !given.has[arg] }
	if class := validInstance(g.class, args); class != nil && (class.Base() == nil || !slices.ContainsFunc(class.Base().Args, isNew)) {
		r.construct(class, 0)
	}
}

func (r *reach) guessMethod(generic *types.Method, args []*types.Type) bool {
	m, err := generic.Instantiate(args...)
	if err != nil || m.CheckConstraints() != nil {
		return false
	}
	r.reflect(m, 0)
	return true
}

// validInstance returns nil unless the arguments suit the class.
func validInstance(generic *types.Type, args []*types.Type) *types.Type {
	class, err := generic.Instantiate(args...)
	if err != nil || class.CheckConstraints() != nil {
		return nil
	}
	return class
}
