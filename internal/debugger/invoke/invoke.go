// Package invoke starts a program at its entry point, or at a method that the user names, with arguments given as text.
package invoke

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Run is RunMain if name is empty. Otherwise it calls that method with Config.Args and prints
// the result. An instance method gets a new object, made by the constructor without parameters if there is one.
func Run(rt *vm.Runtime, name string) (*vm.Exit, error) {
	if name == "" {
		return rt.RunMain()
	}
	return rt.Run(func(program *types.Module) (func(*vm.Thread), error) {
		c, err := choose(program, name, rt.Config.Args)
		if err != nil {
			return nil, err
		}
		return c.run, nil
	})
}

type call struct {
	method *types.Method
	sig    *types.Signature
	args   []argument
}

// choose takes the first overload that accepts the arguments. A name may end in its parameters: Add(int32, int32).
func choose(program *types.Module, name string, texts []string) (*call, error) {
	name, parameters, _ := strings.Cut(name, "(")
	var chosen *call
	var refusals []error
	for m := range inspect.Methods(program) {
		if !inspect.IsCalled(m, name) || parameters != "" && !strings.HasSuffix(unspaced(m.String()), "("+unspaced(parameters)) {
			continue
		}
		switch c, err := bind(m, texts); {
		case err != nil:
			refusals = append(refusals, fmt.Errorf("cannot call %s: %w", diag.Printable(m.String()), err))
		case chosen == nil:
			chosen = c
		case chosen.method.Owner != m.Owner && !chosen.method.Owner.IsGlobal():
			return nil, fmt.Errorf("%q may mean %s or %s", name, inspect.MethodName(chosen.method), inspect.MethodName(m))
		}
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case refusals != nil:
		return nil, errors.Join(refusals...)
	case parameters != "":
		return nil, fmt.Errorf("no method %q takes (%s", name, parameters)
	}
	return nil, NotFound(program, name)
}

func unspaced(s string) string { return strings.ReplaceAll(s, " ", "") }

// NotFound says that a module has no method of a name, and what may have been meant.
func NotFound(program *types.Module, name string) error {
	nearest := diag.Nearest(name[strings.LastIndexAny(name, ":.")+1:], func(yield func(string) bool) {
		for m := range inspect.Methods(program) {
			if !yield(m.Name) {
				return
			}
		}
	})
	if nearest == "" {
		return fmt.Errorf("there is no method %q", name)
	}
	return fmt.Errorf("there is no method %q: did you mean %q?", name, nearest)
}

func bind(m *types.Method, texts []string) (*call, error) {
	sig, err := m.Signature()
	switch {
	case err != nil:
		return nil, err
	case m.IsOpen():
		return nil, errors.New("it is generic")
	case !m.IsStatic() && m.Owner.IsAbstract():
		return nil, errors.New("its type is abstract")
	case len(texts) != len(sig.Params):
		return nil, fmt.Errorf("the number of arguments must be %d, not %d", len(sig.Params), len(texts))
	}
	c := &call{method: m, sig: sig}
	for i, text := range texts {
		arg, err := parse(sig.Params[i], text)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		c.args = append(c.args, arg)
	}
	return c, nil
}

func (c *call) run(t *vm.Thread) {
	var words []uint64
	if !c.method.IsStatic() {
		words = append(words, c.receiver(t))
	}
	for _, arg := range c.args {
		words = append(words, arg(t))
	}
	word, class := await(t, t.Call(c.method, words...), c.sig.Return)
	if class.Kind == types.Void {
		return
	}
	result := inspect.Value{Type: class, Address: uintptr(word)}
	if class.Underlying().Kind != types.ValueType {
		result.Address = cell(t, word)
	}
	text := inspect.New(t.Runtime).AppendWithin(nil, result, inspect.Limits{Bytes: 1 << 20, Chars: 1 << 30, Depth: 4})
	var err error
	t.Blocking(func() { _, err = t.Config.Stdout.Write(append(text, '\n')) })
	t.Check(err)
}

// await waits for a task, and returns its result. It returns anything else as it is.
func await(t *vm.Thread, word uint64, class *types.Type) (uint64, *types.Type) {
	name, _, _ := strings.Cut(class.Name, "`")
	isTask := class.Module == t.Loader.CoreModule() && class.Namespace == "System.Threading.Tasks" && (name == "Task" || name == "ValueTask")
	if !isTask || word == 0 {
		return word, class
	}
	steps := []string{"AsTask", "GetAwaiter", "GetResult"} // A ValueTask itself cannot be blocked on.
	if name == "Task" {
		steps = steps[1:]
	}
	for _, step := range steps {
		method := class.FindMethod(step, 0)
		word, class = t.Call(method, word), vm.Must(method.Signature()).Return
	}
	return word, class
}

func (c *call) receiver(t *vm.Thread) uint64 {
	var object vm.Ref
	owner := c.method.Owner
	if ctor := owner.DefaultConstructor(); ctor != nil && !c.method.IsConstructor() {
		object = t.Construct(ctor)
	} else {
		object = t.New(owner)
	}
	if owner.IsValueType() {
		return uint64(object) + abi.DataOffset
	}
	return uint64(object)
}

// cell returns the address of a copy of a word.
func cell(t *vm.Thread, word uint64) uintptr {
	address := t.Scratch(abi.WordSize)
	*abi.At[uint64](address) = word
	return address
}
