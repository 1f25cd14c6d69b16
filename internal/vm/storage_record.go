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
	if !s.options.Record || s.libraryUnsound.Load() || s.programUnsound.Load() && !rt.isOfLibrary(m) {
		return
	}
	s.record(func() { s.compiled, s.used = append(s.compiled, recordedCode{m, object}), append(s.used, m.ID) })
}

// isOfLibrary reports whether a method and all of its generic arguments are the class library's.
func (rt *Runtime) isOfLibrary(m *types.Method) bool {
	var isProgram func(t *types.Type) bool
	isProgram = func(t *types.Type) bool {
		return !rt.IsLibrary(t.Module) || t.Kind == types.FnPtr || t.Elem != nil && isProgram(t.Elem) || slices.ContainsFunc(t.Args, isProgram)
	}
	return m.Token != 0 && !isProgram(m.Owner) && !slices.ContainsFunc(m.Args, isProgram)
}

// RecordLink notes something that a linked image should have ready.
func (rt *Runtime) RecordLink(kind image.LinkKind, class *types.Type, of uint32) {
	if s := rt.stored; s != nil && !s.programUnsound.Load() && !s.libraryUnsound.Load() {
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
	options := rt.firstTier()
	options.Stored = true
	return attempt(func() { rt.recordCode(m, rt.generate(m, options, show)) })
}

// Recording is what a run has to add to its Storage.
type Recording struct {
	Compiled int  // methods
	Current  bool // the image was made for this very program

	stored   *storedCode
	compiled []recordedCode
	used     []uint32
	links    []image.Link
}

// Recording returns what has been recorded so far, while threads may still run. It is empty if nothing is being recorded.
func (rt *Runtime) Recording() Recording {
	var r Recording
	s := rt.stored
	s.record(func() { r = Recording{len(s.compiled), s.current, s, s.compiled, s.used, s.links} })
	return r
}

// IsEmpty reports whether no stored or storable code has run.
func (r Recording) IsEmpty() bool { return len(r.used) == 0 }

// Image returns the old image with all that was recorded added, and the methods and links that are this program's.
func (r Recording) Image() (all *image.Image, methods []uint32, links []image.Link) {
	b := r.stored.Extend()
	for _, code := range r.compiled {
		b.AddCode(code.method, code.object)
	}
	if r.Current {
		methods = slices.Clip(r.stored.Methods())
	} else {
		b.Links = nil
	}
	for _, link := range r.links {
		b.AddLink(link)
	}
	return b.Finish(), append(methods, r.used...), b.Links
}
