package verify

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/verify/internal/check"
)

// An Inspector verifies single types and members of one assembly. It is safe for concurrent use.
type Inspector struct {
	lock   sync.Mutex
	worker worker
}

// Stacks holds the types on the evaluation stack around one instruction, bottom first.
type Stacks struct {
	Before, After []string
	Broken        bool // the instruction cannot be applied, so there is no After
}

// Inspect takes its input as [Bytes] does. Options.Include and Options.Exclude
// have no effect. The caller closes the inspector.
func Inspect(path string, content []byte, options Options) (*Inspector, error) {
	assembly, err := input.FromMemory(path, content)
	if err != nil {
		return nil, err
	}
	j, err := newJob(assembly, options)
	if err != nil {
		return nil, err
	}
	return &Inspector{worker: worker{job: j, checker: check.NewChecker(&j.facts)}}, nil
}

// Check returns the findings about a TypeDef, Field or MethodDef. For a method it
// also returns the stacks of each instruction that can be reached, by its offset.
func (in *Inspector) Check(token metadata.Token) ([]Finding, map[int]Stacks) {
	in.lock.Lock()
	defer in.lock.Unlock()
	w, file := &in.worker, in.worker.module.File()
	owner := metadata.TableTypeDef.Token(ownerOf(file, token))
	if !file.Has(token) || !file.Has(owner) {
		return nil, nil
	}
	t, problems := w.checker.Type(w.module, owner)
	problems = append(problems, w.checker.Declarations(file, owner.Row())...)
	w.findings = nil
	if t == nil || t.Load() != nil {
		w.keep(problems) // They say why no member can be checked.
		return w.findings, nil
	}
	w.keep(slices.DeleteFunc(problems, func(p check.Problem) bool { return p.Token != token }))
	stacks := map[int]Stacks{}
	for _, m := range t.Methods() {
		if m.Token != token {
			continue
		}
		problems, recorded := w.checker.MethodWithStacks(m)
		w.keep(problems)
		for offset, s := range recorded {
			stacks[offset] = Stacks(s)
		}
	}
	return w.findings, stacks
}

// Close releases the files that were read. The stacks that Check returned must not be used afterwards.
func (in *Inspector) Close() { in.worker.close() }
