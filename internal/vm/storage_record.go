package vm

import (
	"slices"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func (s *storedCode) record(change func()) {
	if s != nil && s.options.Record {
		s.mu.Lock()
		defer s.mu.Unlock()
		change()
	}
}

func (rt *Runtime) recordCode(m *types.Method, object *engine.Object) {
	s := rt.stored
	if !rt.Stores() || !s.CanName(m) || readsInterned(object.Symbols) || s.libraryUnsound.Load() || s.programUnsound.Load() && !rt.IsOfLibrary(m) {
		return
	}
	s.record(func() { s.compiled, s.used = append(s.compiled, recordedCode{m, object}), append(s.used, m.ID) })
}

// IsOfLibrary reports whether a method and all of its generic arguments are the class library's.
func (rt *Runtime) IsOfLibrary(m *types.Method) bool { return isMadeOf(m, rt.IsLibrary) }

// isMadeOf reports whether a method has metadata, and it and all of its generic arguments are of modules that suit.
func isMadeOf(m *types.Method, suits func(*types.Module) bool) bool {
	var isOther func(t *types.Type) bool
	isOther = func(t *types.Type) bool {
		return !suits(t.Module) || t.Kind == types.FnPtr || t.Elem != nil && isOther(t.Elem) || slices.ContainsFunc(t.Args, isOther)
	}
	return m.Token != 0 && !isOther(m.Owner) && !slices.ContainsFunc(m.Args, isOther)
}

// RecordLink notes something that a linked image should have ready.
func (rt *Runtime) RecordLink(kind image.LinkKind, class *types.Type, of uint32) {
	if s := rt.stored; s != nil && !s.programUnsound.Load() && !s.libraryUnsound.Load() && !rt.isLookingAhead() {
		s.record(func() { s.links = append(s.links, image.Link{Kind: kind, Type: class.ID, Of: of}) })
	}
}

// Precompile records a method's quick code without installing it, and shows its IR. The runtime never runs managed code.
func (rt *Runtime) Precompile(m *types.Method, show func(*ir.Func)) error {
	defer blameCompiler(m)
	for _, module := range rt.Loader.Modules() {
		if !rt.IsLibrary(module) {
			rt.moduleInfo(module).initialized.Store(true) // see awaitedModules
		}
	}
	return attempt(func() { rt.recordCode(m, rt.generate(m, rt.quickOptions(), show)) })
}

// Stores reports whether the runtime is recording code.
func (rt *Runtime) Stores() bool { return rt.stored != nil && rt.stored.options.Record }

// Recording is what a run has to add to its Storage.
type Recording struct {
	Compiled int      // methods
	Current  bool     // the image was made for this very program
	Used     []uint32 // the methods that were compiled, or installed on their own, in order
	Readings []image.Reading

	stored   *storedCode
	compiled []recordedCode
	links    []image.Link
}

// Recording returns what has been recorded so far, but for Readings. Threads may still be running.
func (rt *Runtime) Recording() Recording {
	var r Recording
	s := rt.stored
	s.record(func() { r = Recording{len(s.compiled), s.current, s.used, nil, s, s.compiled, s.links} })
	return r
}

// IsEmpty reports whether no stored or storable code has run.
func (r Recording) IsEmpty() bool { return len(r.Used) == 0 }

// Image returns the old image with all that was recorded added, and the part of it that is this program's.
func (r Recording) Image() (*image.Image, image.Selection) {
	b := r.stored.Extend()
	for _, code := range r.compiled {
		b.AddCode(code.method, code.object)
	}
	methods := r.Used
	if r.Current {
		methods = slices.Concat(r.stored.Methods(), methods)
	} else {
		b.Links = nil
	}
	for _, link := range r.links {
		b.AddLink(link)
	}
	for _, reading := range r.Readings {
		b.AddReading(reading)
	}
	return b.Finish(), image.Selection{Methods: methods, Links: b.Links, Readings: b.Readings}
}
