package types_test

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A universe loads assemblies from some folders and from .NET.
type universe struct {
	*types.Loader
	dirs    []string
	lock    sync.Mutex
	modules map[string]*types.Module
}

func newUniverse(t testing.TB, dirs ...string) *universe {
	u := &universe{dirs: append(dirs, testenv.Framework(t)), modules: map[string]*types.Module{}}
	u.Loader = types.NewLoader(func(_ *types.Module, name types.AssemblyName) (*types.Module, error) { return u.open(name.Name) })
	if err := u.SetCoreModule(must(u.open("System.Private.CoreLib"))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, m := range u.Modules() {
			_ = m.File().Close()
		}
	})
	return u
}

func (u *universe) open(name string) (*types.Module, error) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.modules[name] == nil {
		path, err := locate.Assembly(name, u.dirs)
		if err != nil {
			return nil, err
		}
		u.modules[name] = u.AddModule(must(metadata.Open(path)), path)
	}
	return u.modules[name], nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func eachType(m *types.Module, visit func(*types.Type)) {
	for row := range m.File().Rows(metadata.TableTypeDef).All() {
		visit(must(m.Type(metadata.TableTypeDef.Token(row), types.Context{})))
	}
}

func TestLibraryLoads(t *testing.T) {
	u := newUniverse(t, filepath.Dir(testenv.Csc(t)))
	for _, name := range []string{"System.Private.CoreLib", "System.Linq", "System.Linq.Parallel", "System.Collections.Immutable", "Microsoft.CodeAnalysis"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var g flow.Graph
			eachType(must(u.open(name)), func(typ *types.Type) {
				if err := typ.Validate(); err != nil {
					t.Error(err)
				}
				for _, m := range typ.Methods() {
					if err := resolveOperands(&g, m); err != nil {
						t.Errorf("%s: %v", m, err)
					}
				}
			})
		})
	}
}

func resolveOperands(g *flow.Graph, m *types.Method) error {
	body, err := m.Body()
	if body == nil {
		return err
	}
	if err := g.Build(body.Code, body.Clauses); err != nil {
		return err
	}
	if errs := g.CheckTransfers(); errs != nil {
		return errs[0]
	}
	for _, in := range g.Instrs {
		if operand := in.Op.Info().Operand; operand.IsToken() && operand < opcode.OperandString {
			if _, err := m.Module.Member(in.Token(), m.Context()); err != nil {
				return err
			}
		}
	}
	_, err = m.Module.Locals(body.Locals, m.Context())
	return err
}

func BenchmarkStartUp(b *testing.B) {
	path := filepath.Join(testenv.Framework(b), "System.Private.CoreLib.dll")
	for b.Loop() {
		l, f := types.NewLoader(nil), must(metadata.Open(path))
		if err := l.SetCoreModule(l.AddModule(f, path)); err != nil {
			b.Fatal(err)
		}
		must(l.Primitive(types.I4).NumSlots())
		must(l.Core(types.Exception).InstanceLayout())
		_ = f.Close()
	}
}
