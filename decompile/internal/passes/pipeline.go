// Package passes takes a method from a graph of blocks to statements that C# can spell.
package passes

import (
	"errors"
	"fmt"
	"os"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/decompile/internal/typing"
	"github.com/cil/cil/internal/types"
)

type pass struct {
	name string
	run  func(*tree.Function)
}

// functionPasses run on each method, lambda and local function.
func functionPasses() []pass {
	return []pass{
		{"lift", func(f *tree.Function) { f.Blocks = lift.Body(f, f.Method) }},
		{"state machine", unrollStateMachine},
		{"filter types", typeFilters},
		{"split variables", splitVariables}, // the compiler reuses slots, and a variable must be used once to be inlined
		{"expressions", foldExpressions},
		{"await in finally", restoreFinally},
		{"switch", findSwitches}, // before its comparisons become conditions
		{"conditions", foldConditions},
		{"returns", foldReturns},
		{"pins", findPins},
		{"structure", structure},
		{"statements", findStatements},
		{"gotos", removeGotos}, // those that did not become continue
	}
}

// unitPasses then run on the method with all its functions in place.
func unitPasses() []pass {
	return []pass{
		{"place local functions", placeLocalFunctions},
		{"constructor", foldConstructorPrefix},
		{"typing", typing.Apply},
		{"unsafe blocks", encloseUnsafe},
		{"declare", declareVariables},
		{"anonymous types", checkAnonymous},
		{"name", nameVariables},
	}
}

// maxFunctions bounds the lambdas of one method, which in a damaged file may contain themselves.
const maxFunctions = 5000

// PanicVariable, if set in the environment, lets a fault in a pass crash with its stack.
const PanicVariable = "CIL_DECOMPILE_PANIC"

// Options say how to decompile a method.
type Options struct {
	// LocalNames returns the names that the PDB gives to the locals of a method.
	LocalNames func(m *types.Method, count int) []string
	// Plain leaves closures as classes, and PlainMachines state machines.
	Plain, PlainMachines bool
}

// Run decompiles a method that has a body.
func Run(m *types.Method, options Options) (root *tree.Function, err error) {
	current := "lift"
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case tree.Unsupported:
			err = errors.New(string(fault))
		default:
			err = fmt.Errorf("the code defeats the pass %q", current)
			if os.Getenv(PanicVariable) != "" {
				panic(fault)
			}
		}
	}()
	run := func(f *tree.Function, list []pass) {
		for _, p := range list {
			current = p.name
			p.run(f)
		}
	}
	root = lift.NewFunction(&tree.Unit{Plain: options.Plain, PlainMachines: options.PlainMachines, LocalNames: options.LocalNames}, m)
	list, queue := functionPasses(), []*tree.Function{root}
	for i := 0; i < len(queue); i++ {
		if i > maxFunctions {
			tree.Fail("there are more than %d lambdas", maxFunctions)
		}
		if f := queue[i]; f.Name != "" && !symbols.HasBody(f.Method) {
			f.Body = tree.Stmt(tree.Seq)
			continue
		}
		run(queue[i], list)
		queue = append(queue, nestedFunctions(queue[i])...)
	}
	attachBodies(root, queue[1:])
	run(root, unitPasses())
	return root, nil
}
