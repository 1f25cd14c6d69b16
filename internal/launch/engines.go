package launch

import (
	"fmt"
	"runtime"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/interp"
)

// chooseEngine returns a function that makes the engine, at an address if it can.
func chooseEngine(name string) (func(base uintptr) (engine.Engine, error), error) {
	switch {
	case name == "interp" || name == "" && !amd64.Available():
		return func(uintptr) (engine.Engine, error) { return interp.New(), nil }, nil
	case name != "" && name != "jit":
		return nil, &ChoiceError{"engine", name, "jit or interp"}
	case !amd64.Available():
		return nil, fmt.Errorf("the JIT does not support this machine (%s/%s): use --engine interp", runtime.GOOS, runtime.GOARCH)
	}
	return amd64.NewAt, nil
}
