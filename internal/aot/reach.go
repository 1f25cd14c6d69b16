package aot

import (
	"math"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// What is reachable is found by rapid type analysis (Bacon and Sweeney, 1996) of the code itself: a
// virtual call reaches its overrides in the classes that some code allocates. Methods are compiled in
// order of distance from the program's own code, in which a step that is seldom taken counts for
// more, so that those which run lie on few pages.

// distance is roughly the negative logarithm of the chance that a method runs.
type distance int

// What each step adds. So does each halving of the weight of the block that takes it.
const (
	callStep     distance = 1
	overrideStep distance = 2
	objectStep   distance = 8 // more, for the library's overrides of Object's methods, which every class has
	throwingStep distance = 16
	// unnamedDistance is that of the program's methods that no code names.
	unnamedDistance distance = 8
)

// reach is the state of the search.
type reach struct {
	rt    *vm.Runtime
	files *collector

	queue       [][]*types.Method // by distance
	nearest     distance          // no queue before this holds anything
	planned     map[*types.Method]distance
	done        map[*types.Method]bool
	numIncluded int // of the collector's that are planned
	limits      limits

	// These are by the definition of a class or interface.
	instances map[*types.Type][]instance
	calls     map[*types.Type][]virtualCall

	allocated map[*types.Type]bool
	called    map[callSite]bool
	links     []pendingLink

	events events
	guesses
}

type instance struct {
	class *types.Type
	distance
}

// callSite is a way to reach the overrides of a method.
type callSite struct {
	method *types.Method
	kind   image.LinkKind
	of     uint32
}

type virtualCall struct {
	callSite
	distance
}

type pendingLink struct {
	callSite
	class  *types.Type
	target *types.Method
}

// compileReachable leaves code in the runtime's recording. main may be nil.
func compileReachable(rt *vm.Runtime, main *types.Method, files *collector, progress func(done, total int)) {
	r := &reach{
		rt: rt, files: files, planned: map[*types.Method]distance{}, done: map[*types.Method]bool{},
		limits:    newLimits(rt),
		instances: map[*types.Type][]instance{}, calls: map[*types.Type][]virtualCall{},
		allocated: map[*types.Type]bool{}, called: map[callSite]bool{},
		guesses: newGuesses(),
	}
	r.addRoots(main)
	r.compileUntil(math.MaxInt, progress)
	for limit := len(r.done) + max(minGuessed, len(r.done)/2); len(r.done) < limit && r.guess(); {
		r.compileUntil(limit, progress)
	}
	for _, l := range r.links {
		if r.done[l.target] {
			rt.RecordLink(l.kind, l.class, l.of)
		}
	}
}

// compileUntil compiles what is planned, and what that leads to, until limit methods are done.
func (r *reach) compileUntil(limit int, progress func(done, total int)) {
	for len(r.done) < limit {
		m, d := r.next()
		if m == nil {
			return
		}
		r.done[m] = true
		// A method that does not compile throws when it is called.
		_ = r.rt.Precompile(m, func(f *ir.Func) { r.follow(f, d) })
		if progress != nil {
			progress(len(r.done), min(limit, len(r.planned)))
		}
	}
}

// plan queues a method, which may be nil.
func (r *reach) plan(m *types.Method, d distance) {
	if m == nil || m.IsOpen() || m.IsAbstract() {
		return
	}
	if m.Module == r.files.program && len(m.Args)+len(m.Owner.Args) == 0 {
		d = min(d, unnamedDistance) / 2 // People write the code that they run.
	}
	if known, ok := r.planned[m]; ok && (known <= d || r.done[m]) || !ok && !r.limits.admit(m) {
		return
	}
	r.enqueue(m, d)
}

func (r *reach) enqueue(m *types.Method, d distance) {
	for int(d) >= len(r.queue) {
		r.queue = append(r.queue, nil)
	}
	r.planned[m], r.queue[d], r.nearest = d, append(r.queue[d], m), min(r.nearest, d)
}

// next returns the nearest method that is not done, or nil.
func (r *reach) next() (*types.Method, distance) {
	for ; int(r.nearest) < len(r.queue); r.nearest++ {
		for queue := &r.queue[r.nearest]; len(*queue) > 0; {
			m := (*queue)[0]
			if *queue = (*queue)[1:]; !r.done[m] {
				return m, r.nearest
			}
		}
	}
	return nil, 0
}

// follow plans what a method's code leads to.
func (r *reach) follow(f *ir.Func, from distance) {
	r.followCatches(f, from)
	defer r.followNames(f, from+overrideStep)
	for _, block := range f.Blocks {
		d := from + callStep
		if block.Weight == 0 {
			d += throwingStep
		} else if block.Weight < 1 {
			d += min(throwingStep, distance(-math.Log2(float64(block.Weight))))
		}
		for _, v := range block.Values {
			r.followValue(f.Method, v, d)
			for _, arg := range v.Args {
				if arg.Block == nil {
					r.followValue(f.Method, arg, d)
				}
			}
		}
	}
}

func (r *reach) followValue(in *types.Method, v *ir.Value, d distance) {
	switch sym := v.Sym; {
	case sym == nil:
	case v.Op == ir.OpInitType:
		r.plan(sym.Type.Initializer(), d)
	case v.Op == ir.OpCallVirtual && v.Aux >= 0:
		r.call(callSite{sym.Method, image.LinkSlot, uint32(v.Aux)}, d)
	case sym.Kind == ir.SymDispatch:
		r.call(callSite{sym.Method, image.LinkCall, sym.Method.ID}, d)
	case sym.Kind == ir.SymVirtualTarget:
		r.call(callSite{sym.Method, image.LinkTarget, sym.Method.ID}, d)
	case sym.Kind == ir.SymCall && r.holdsEvent(in, sym.Method):
	case sym.Kind == ir.SymCall || sym.Kind == ir.SymFunction:
		r.plan(sym.Method, d)
		r.noteArguments(in, sym.Method)
		r.named.loads = r.named.loads || loadsByName(sym.Method)
	case sym.Kind == ir.SymMethodHandle && sym.Method != in && !sym.Method.IsPInvoke(): // These use their own.
		r.reflect(sym.Method, d+overrideStep)
	case v.Op == ir.OpCast:
		r.followCast(sym.Type, d+overrideStep)
	case v.Op == ir.OpNew || v.Op == ir.OpNewArray:
		r.allocate(sym.Type, d)
	case sym.Kind == ir.SymTable && v.Op != ir.OpAsType && sym.Type.Finalizer() != nil:
		r.allocate(sym.Type, d)
		r.plan(sym.Type.Finalizer(), d+overrideStep)
	case sym.Kind == ir.SymHost && sym.Method != nil:
		r.followNative(sym.Method, d)
	case sym.Kind == ir.SymTypeObject:
		r.followTypeOf(sym.Type, in, d)
	case sym.Kind == ir.SymString:
		text := narrow([]byte(sym.Text))
		r.files.loadNamedTypes(text)
		r.named.texts = append(r.named.texts, string(text))
	}
}

func (r *reach) allocate(class *types.Type, d distance) {
	if class == nil || r.allocated[class] || class.IsOpen() || class.IsAbstract() || !nestsModestly(nil, class) {
		return
	}
	r.allocated[class] = true
	seen := map[*types.Type]bool{}
	add := func(super *types.Type) {
		if key := super.Definition; !seen[key] {
			seen[key] = true
			r.instances[key] = append(r.instances[key], instance{class, d})
			for _, call := range r.calls[key] {
				r.pair(instance{class, d}, call)
			}
		}
	}
	for base := class; base != nil; base = base.Base() {
		add(base)
		r.noteListener(base, d)
	}
	for _, iface := range class.Interfaces() {
		add(iface)
	}
}

func (r *reach) call(site callSite, d distance) {
	if r.called[site] {
		return
	}
	r.called[site] = true
	key := site.method.Owner.Definition
	r.calls[key] = append(r.calls[key], virtualCall{site, d})
	for _, receiver := range r.instances[key] {
		r.pair(receiver, virtualCall{site, d})
	}
}

func (r *reach) pair(receiver instance, call virtualCall) {
	// The overrides of a generic method are as many as classes times arguments.
	if call.method.IsGeneric() && r.limits.isSpent() || !receiver.class.CanCastTo(call.method.Owner) {
		return
	}
	target, err := types.ResolveVirtual(receiver.class, call.method)
	if err != nil {
		return
	}
	d := max(receiver.distance, call.distance) + overrideStep
	if call.method.Owner.Is(types.Object) && r.rt.IsLibrary(target.Module) {
		d += objectStep
	}
	r.plan(target, d)
	r.links = append(r.links, pendingLink{call.callSite, receiver.class, target})
}
