package builtin_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

func definedTypes(t *testing.T, module *types.Module) (all []*types.Type) {
	t.Helper()
	for row := uint32(2); int(row) <= module.File().Rows(metadata.TableTypeDef).Len(); row++ {
		class, err := module.Type(metadata.TableTypeDef.Token(row), types.Context{})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, class)
	}
	return all
}

func coreModule(t *testing.T, name string) *types.Module {
	t.Helper()
	rt, err := launch.New(launch.Options{Library: name})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	return rt.Loader.CoreModule()
}

func TestEveryTypeLoads(t *testing.T) {
	for _, class := range definedTypes(t, coreModule(t, launch.Builtin)) {
		if err := class.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryNativeExists(t *testing.T) {
	rt, err := launch.New(launch.Options{Library: launch.Builtin})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	// The compiler or the runtime supplies these.
	others := regexp.MustCompile(`^(String::(\.ctor|get_Length|get_Chars)|RuntimeHelpers::GetHashCode|GC::KeepAlive|(Monitor|Interlocked)::.*)$`)
	for _, class := range definedTypes(t, rt.Loader.CoreModule()) {
		for _, m := range class.Methods() {
			if m.IsInternalCall() && rt.Library.Bind(m).Native == nil && !others.MatchString(class.Name+"::"+m.Name) {
				t.Errorf("%s has no native", m)
			}
		}
	}
}

// A program that runs on the built-in library must find the same members in .NET's.
func TestEveryPublicMethodIsDotNets(t *testing.T) {
	console, err := metadata.Open(filepath.Join(testenv.Framework(t), "System.Console.dll"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOTNET_ROOT", testenv.DotnetRoot(t))
	core := coreModule(t, launch.DotNet)
	theirs := map[string]bool{}
	for _, class := range append(definedTypes(t, core), definedTypes(t, core.Loader.AddModule(console, ""))...) {
		for _, m := range class.Methods() {
			if m.Flags&metadata.MethodAccessMask == metadata.MethodPublic {
				theirs[m.String()] = true
			}
		}
	}
	for _, class := range definedTypes(t, coreModule(t, launch.Builtin)) {
		visibility := class.Flags & metadata.TypeVisibilityMask
		if visibility != metadata.TypePublic && visibility != metadata.TypeNestedPublic {
			continue
		}
		for _, m := range class.Methods() {
			if m.Flags&metadata.MethodAccessMask == metadata.MethodPublic && !theirs[m.String()] {
				t.Errorf(".NET has no %s", m)
			}
		}
	}
}
