package aot

import (
	"math"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// What is reachable is found by rapid type analysis (Bacon and Sweeney, 1996) of the code itself: a
// virtual call reaches its overrides in the classes that some code allocates. Generics that are
// instantiated fully make that set endless, and by way of its error messages any program reaches most
// of the class library. So methods are compiled in order of distance from the program's own code,
// in which a step that is seldom taken counts for more, until a budget is spent.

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

// The budget is in methods. It grows with the number of members that the program
// names, up to a limit, and the program's own methods come on top.
const (
	baseBudget      = 500
	budgetPerMember = 200
	maxBudget       = 20_000
)

// reach is the state of the search.
type reach struct {
	rt    *vm.Runtime
	files *collector

	queue   [][]*types.Method // by distance
	nearest distance          // no queue before this holds anything
	planned map[*types.Method]distance
	done    map[*types.Method]bool

	// These are by the definition of a class or interface.
	instances map[*types.Type][]instance
	calls     map[*types.Type][]virtualCall

	allocated map[*types.Type]bool
	called    map[callSite]bool
	links     []pendingLink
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
		instances: map[*types.Type][]instance{}, calls: map[*types.Type][]virtualCall{},
		allocated: map[*types.Type]bool{}, called: map[callSite]bool{},
	}
	r.plan(main, 0)
	r.addRuntimeRoots()
	budget := r.addProgram(main == nil)
	if profile := rt.Config.Storage.Image; profile.IsProfile {
		for _, id := range profile.Methods() {
			r.plan(rt.Loader.MethodByID(id), 0)
		}
		budget += len(profile.Methods())
	}
	for m, d := r.next(); m != nil && len(r.done) < budget; m, d = r.next() {
		r.done[m] = true
		// A method that does not compile throws when it is called.
		_ = rt.Precompile(m, func(f *ir.Func) { r.follow(f, d) })
		if progress != nil {
			progress(len(r.done), min(budget, len(r.planned)))
		}
	}
	for _, l := range r.links {
		if r.done[l.target] {
			rt.RecordLink(l.kind, l.class, l.of)
		}
	}
}

// addProgram plans the methods of the program's own assembly, which reflection may call, and returns the budget.
func (r *reach) addProgram(isLibrary bool) (budget int) {
	program, d := r.files.program, unnamedDistance
	if isLibrary {
		d = 0
	}
	f := program.File()
	for row := range f.RowCount(metadata.TableMethodDef) {
		if m, err := program.Method(metadata.TableMethodDef.Token(row+1), types.Context{}); err == nil {
			if r.plan(m, d); m.IsConstructor() && !m.IsOpen() {
				r.allocate(m.Owner, d)
			}
		}
	}
	budget = min(baseBudget+budgetPerMember*membersNamed(f), maxBudget)
	for _, m := range r.rt.Loader.Modules() {
		if !r.rt.IsLibrary(m) {
			budget += int(m.File().RowCount(metadata.TableMethodDef))
			if global, err := m.GlobalType(); err == nil {
				r.plan(global.Initializer(), 0)
			}
		}
	}
	return budget
}

// membersNamed counts the members of other assemblies, and the instances of generic methods, that a module's code names.
func membersNamed(f *metadata.File) int {
	attributes := map[metadata.Token]bool{}
	for row := range f.RowCount(metadata.TableCustomAttribute) {
		if ctor := f.CustomAttribute(row + 1).Constructor; ctor.Table() == metadata.TableMemberRef {
			attributes[ctor] = true
		}
	}
	return int(f.RowCount(metadata.TableMemberRef)+f.RowCount(metadata.TableMethodSpec)) - len(attributes)
}

// plan queues a method, which may be nil.
func (r *reach) plan(m *types.Method, d distance) {
	if m == nil || m.IsOpen() || m.IsAbstract() {
		return
	}
	if m.Module == r.files.program && len(m.Args)+len(m.Owner.Args) == 0 {
		d = min(d, unnamedDistance) / 2 // People write the code that they run.
	}
	if known, ok := r.planned[m]; ok && (known <= d || r.done[m]) {
		return
	}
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
	case sym.Kind == ir.SymCall || sym.Kind == ir.SymFunction:
		r.plan(sym.Method, d)
	case v.Op == ir.OpNew || v.Op == ir.OpNewArray:
		r.allocate(sym.Type, d)
	case sym.Kind == ir.SymTable && v.Op != ir.OpAsType && v.Op != ir.OpCast && sym.Type.Finalizer() != nil:
		r.allocate(sym.Type, d)
		r.plan(sym.Type.Finalizer(), d+overrideStep)
	case sym.Kind == ir.SymHost && sym.Method != nil:
		r.followNative(sym.Method, d)
	case sym.Kind == ir.SymTypeObject:
		r.followTypeOf(sym.Type, in, d)
	case sym.Kind == ir.SymString:
		r.files.loadNamedTypes(narrow([]byte(sym.Text)))
	}
}

func (r *reach) allocate(class *types.Type, d distance) {
	if class == nil || r.allocated[class] || class.IsOpen() || class.IsAbstract() {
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
	if !receiver.class.CanCastTo(call.method.Owner) {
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
