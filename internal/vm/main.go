package vm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cil/cil/internal/types"
)

// RunMain runs the entry point of Config.Program on this goroutine, waits for
// the foreground threads, and ends the run. An error means that it could not begin.
func (rt *Runtime) RunMain() (*Exit, error) { return rt.Run(rt.mainOf) }

// RunEntry is RunMain for a module that is loaded already.
func (rt *Runtime) RunEntry(module *types.Module) (*Exit, error) {
	return rt.runModule(module, rt.mainOf)
}

// Run is RunMain with other code in the place of the entry point: what choose gives for the program.
func (rt *Runtime) Run(choose func(program *types.Module) (func(*Thread), error)) (*Exit, error) {
	module, err := rt.LoadFile(rt.Config.Program)
	if err != nil {
		return nil, err
	}
	return rt.runModule(module, choose)
}

func (rt *Runtime) mainOf(module *types.Module) (func(*Thread), error) {
	main, err := rt.EntryPoint(module)
	return func(t *Thread) { t.runMain(main) }, err
}

func (rt *Runtime) runModule(module *types.Module, choose func(*types.Module) (func(*Thread), error)) (*Exit, error) {
	if rt.CurrentThread() != nil {
		return nil, errors.New("a program cannot be run from inside a call")
	}
	if !rt.addUser() {
		return rt.ended.Load(), nil
	}
	defer func() { _ = rt.dropUser() }() // Nobody is left to tell.
	rt.entry.Store(module)
	body, err := choose(module)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(rt.Config.Program, module.Path), err)
	}
	err = rt.NewThread().live(0, func(t *Thread) {
		body(t)
		t.awaitForeground()
		t.shutDown(0, false)
	})
	if exit := rt.ended.Load(); exit != nil {
		return exit, nil
	}
	return nil, err
}

// EntryPoint returns a module's, if it is what ECMA-335 II.15.4.1.2 asks for.
func (rt *Runtime) EntryPoint(module *types.Module) (*types.Method, error) {
	main, err := module.EntryPoint()
	if err != nil {
		return nil, err
	}
	if main == nil {
		return nil, errors.New("it has no entry point: it is a library, or no method has .entrypoint")
	}
	sig, err := main.Signature()
	if err != nil {
		return nil, err
	}
	arguments := rt.Loader.Core(types.String).VectorOf()
	switch result := sig.Return.Underlying().Kind; {
	case !main.IsStatic() || main.IsOpen():
		return nil, fmt.Errorf("the entry point '%v' must be static and not generic", main)
	case len(sig.Params) > 1 || len(sig.Params) == 1 && sig.Params[0] != arguments:
		return nil, fmt.Errorf("the entry point '%v' must take nothing or a string[]", main)
	case result != types.Void && result != types.I4 && result != types.U4:
		return nil, fmt.Errorf("the entry point '%v' must return void, int32 or uint32", main)
	}
	return main, nil
}

func (t *Thread) runMain(main *types.Method) {
	sig := Must(main.Signature())
	arguments := []uint64{uint64(t.Library.MainArguments(t))}
	status := int(int32(t.Call(main, arguments[:len(sig.Params)]...)))
	hasResult := sig.Return.Kind != types.Void
	if !hasResult {
		status = 0
	}
	t.awaitForeground()
	t.shutDown(status, hasResult)
}
