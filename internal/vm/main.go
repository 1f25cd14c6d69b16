package vm

import (
	"errors"
	"fmt"

	"github.com/cil/cil/internal/types"
)

// RunMain runs the entry point of Config.Program on this goroutine, waits for
// the foreground threads, and ends the run. An error means that it could not begin.
func (rt *Runtime) RunMain() (*Exit, error) {
	return rt.Run(func(module *types.Module) (func(*Thread), error) {
		main, err := rt.entryPoint(module)
		return func(t *Thread) { t.runMain(main) }, err
	})
}

// Run is RunMain with other code in the place of the entry point: what choose gives for the program.
func (rt *Runtime) Run(choose func(program *types.Module) (func(*Thread), error)) (*Exit, error) {
	module, err := rt.LoadFile(rt.Config.Program)
	if err != nil {
		return nil, err
	}
	rt.entry.Store(module)
	body, err := choose(module)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rt.Config.Program, err)
	}
	t := rt.NewThread()
	t.unhandledIsFatal = true
	err = t.live(0, func(t *Thread) {
		body(t)
		t.awaitForeground()
		t.shutDown(0, false)
	})
	if exit := rt.ended.Load(); exit != nil {
		return exit, nil
	}
	return nil, err
}

// entryPoint checks what ECMA-335 II.15.4.1.2 asks of one.
func (rt *Runtime) entryPoint(module *types.Module) (*types.Method, error) {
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
