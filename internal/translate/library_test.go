package translate_test

import (
	"path/filepath"
	"testing"

	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// library is .NET's class library with no runtime behind it.
type library struct {
	*types.Loader
	dirs    []string
	modules map[string]*types.Module
}

func openLibrary(t testing.TB) *library {
	l := &library{dirs: []string{testenv.Framework(t), filepath.Dir(testenv.Csc(t))}, modules: map[string]*types.Module{}}
	l.Loader = types.NewLoader(func(_ *types.Module, name types.AssemblyName) (*types.Module, error) { return l.open(name.Name) })
	if err := l.SetCoreModule(l.module(t, "System.Private.CoreLib")); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *library) open(name string) (module *types.Module, err error) {
	if module := l.modules[name]; module != nil {
		return module, nil
	}
	for _, dir := range l.dirs {
		var file *metadata.File
		if file, err = metadata.Open(filepath.Join(dir, name+".dll")); err == nil {
			l.modules[name] = l.AddModule(file, name)
			return l.modules[name], nil
		}
	}
	return nil, err
}

func (l *library) module(t testing.TB, name string) *types.Module {
	module, err := l.open(name)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func (*library) IsNative(m *types.Method) bool                { return m.IsInternalCall() || m.IsPInvoke() }
func (*library) Body(m *types.Method) (*il.Body, error)       { return il.Of(m) }
func (*library) Initialized(*types.Type) bool                 { return false }
func (*library) ThreadStaticOffset(*types.Field) (int, error) { return 0, nil }

func (*library) BlockCounts(*types.Method) []uint32 { return nil }

func (*library) Samples(*types.Method, int32, bool) []types.Member { return nil }

func (*library) IsInterned(string) bool { return false }

func (*library) Validate(*types.Type) error { return nil }

func (*library) Marshaller(*types.Module, *types.Signature) (*types.Method, error) { return nil, nil }

func (*library) OpenDelegateThunk(delegate *types.Type) (*types.Method, error) {
	return delegate.FindMethod("Invoke", -1), nil
}

func (*library) StaticValue(*types.Field) (translate.StaticValue, bool) {
	return translate.StaticValue{}, false
}

// methods lists every nth method with CIL, with generic parameters filled in where an argument fits.
func (l *library) methods(t testing.TB, assembly string, nth uint32, argument *types.Type) []*types.Method {
	module := l.module(t, assembly)
	var methods []*types.Method
	for row := uint32(1); row <= module.File().RowCount(metadata.TableMethodDef); row += nth {
		m, err := module.Method(metadata.TableMethodDef.Token(row), types.Context{})
		if err != nil {
			t.Fatal(err)
		}
		if _, hasBody, _ := m.ReadBody(); hasBody && !m.IsVarArg() {
			if m = instantiate(m, argument); m != nil {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

func instantiate(m *types.Method, argument *types.Type) *types.Method {
	fill := func(params []*types.Type) []*types.Type {
		args := make([]*types.Type, len(params))
		for i := range args {
			args[i] = argument
		}
		return args
	}
	if len(m.Owner.Args) > 0 {
		owner, err := m.Owner.Instantiate(fill(m.Owner.Args)...)
		if err != nil || owner.CheckConstraints() != nil {
			return nil
		}
		m = owner.MethodFor(m)
	}
	if m.IsGeneric() {
		instance, err := m.Instantiate(fill(m.Args)...)
		if err != nil || instance.CheckConstraints() != nil {
			return nil
		}
		return instance
	}
	return m
}

// loopsOf lists the loops that quick code can ask for: the switch beside its request goes back to each.
func loopsOf(f *ir.Func) (loops []translate.Loop) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.OpCallHost && v.Sym.Method == nil && v.Sym.Number == int32(translate.HelperHotLoop) {
				for number := range b.Succs[0].Succs {
					loops = append(loops, translate.Loop{Frame: v.Args[2].Sym.Text, Number: number})
				}
			}
		}
	}
	return loops
}

func TestLibraryTranslatesToWellFormedIR(t *testing.T) {
	l := openLibrary(t)
	shared := translate.NewShared(l.Loader, l)
	translator, f := shared.NewTranslator(), ir.NewFunc()
	decimal, err := l.CoreModule().FindType("System", "Decimal")
	if err != nil {
		t.Fatal(err)
	}
	failures := 0
	for _, sample := range []struct {
		assembly string
		nth      uint32
		argument *types.Type
	}{
		{"System.Private.CoreLib", 1, l.Primitive(types.I2)},
		{"System.Private.CoreLib", 3, l.Core(types.String)},
		{"System.Linq", 1, decimal},
		{"Microsoft.CodeAnalysis.CSharp", 3, l.Core(types.Object)},
	} {
		for _, m := range l.methods(t, sample.assembly, sample.nth, sample.argument) {
			tiers := []translate.Options{{Tick: true}, {Optimize: true}}
			for i := 0; i < len(tiers); i++ {
				err := translator.Translate(f, m, tiers[i])
				if i == 0 && err == nil {
					for _, loop := range loopsOf(f) {
						tiers = append(tiers, translate.Options{Optimize: true, Loop: loop})
					}
				}
				if err == nil {
					err = opt.Check(f)
				}
				if err != nil {
					t.Errorf("%s (%+v): %v", m, tiers[i], err)
					if failures++; failures > 20 {
						t.FailNow()
					}
					break
				}
			}
		}
	}
}

// BenchmarkQuickTier translates Roslyn from cold, so loading its types counts too.
func BenchmarkQuickTier(b *testing.B) {
	count := 0
	for b.Loop() {
		l := openLibrary(b)
		translator, f := translate.NewShared(l.Loader, l).NewTranslator(), ir.NewFunc()
		for _, m := range l.methods(b, "Microsoft.CodeAnalysis.CSharp", 2, l.Core(types.Object)) {
			if err := translator.Translate(f, m, translate.Options{Tick: true}); err != nil {
				b.Fatal(err)
			}
			count++
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(count), "ns/method")
}
