package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/vm"
)

// layOut writes files under a new folder, in which app/app.dll is the program and dotnet the installed .NET.
func layOut(t *testing.T, files map[string]string) (root string, config *vm.Config, framework locate.Framework) {
	t.Helper()
	root = t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	config = &vm.Config{Program: filepath.Join(root, "app", "app.dll"), SearchPath: []string{filepath.Join(root, "app")}}
	return root, config, locate.Framework{Root: filepath.Join(root, "dotnet"), Dir: filepath.Join(root, "dotnet", "base")}
}

func TestHostFiles(t *testing.T) {
	rid := runtimeIdentifiers()[0]
	root, got, framework := layOut(t, map[string]string{
		"app/app.runtimeconfig.json": "\uFEFF" + `{"runtimeOptions": {
			"frameworks": [{"name": "Microsoft.NETCore.App", "version": "8.0.0"}, {"name": "Web", "version": "10.0.0"}],
			"configProperties": {"Flag": true, "Text": "a b", "System.GC.HeapHardLimit": 4096}}}`,
		"app/app.deps.json": `{"runtimeTarget": {"name": "net"}, "targets": {"net": {
			"Old/1": {"runtime": {"lib/Old.dll": {"assemblyVersion": "8.0.0.0"}}},
			"New/1": {"runtime": {"lib/New.dll": {"assemblyVersion": "11.0.0.0"}}},
			"Ports/1": {"runtimeTargets": {
				"any/Ports.dll": {"rid": "any", "assetType": "runtime"},
				"here/Ports.dll": {"rid": "` + rid + `", "assetType": "runtime"},
				"native/libports.so": {"rid": "` + rid + `", "assetType": "native"},
				"elsewhere/libports.so": {"rid": "plan9", "assetType": "native"}}}}}}`,
		"app/Old.dll": "", "app/New.dll": "", "app/any/Ports.dll": "", "app/here/Ports.dll": "",
		"dotnet/base/Old.dll": "", "dotnet/base/New.dll": "",
		"dotnet/shared/Web/10.0.9/x": "", "dotnet/shared/Web/10.0.10/x": "", "dotnet/shared/Web/11.0.0/x": "",
	})
	if err := readHostFiles(got, framework); err != nil {
		t.Fatal(err)
	}
	if err := applyHeapLimit(got); err != nil {
		t.Fatal(err)
	}
	at := func(name string) string { return filepath.Join(root, name) }
	want := &vm.Config{
		Program:    got.Program,
		Properties: map[string]string{"Flag": "true", "Text": "a b", "System.GC.HeapHardLimit": "4096"},
		Assemblies: map[string]string{"New": at("app/New.dll"), "Ports": at("app/here/Ports.dll")},
		SearchPath: []string{at("app"), at("dotnet/shared/Web/10.0.10")},
		NativePath: []string{at("dotnet/shared/Web/10.0.10"), at("app/native")},
		HeapLimit:  4096,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHostFileErrors(t *testing.T) {
	for text, want := range map[string]string{
		`{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "11.0.0"}}}`: "it needs Microsoft.NETCore.App 11.0.0",
		`{"runtimeOptions": {"framework": {"name": "Web", "version": "10.0.0"}}}`:                   "cannot find version 10 of the framework Web",
		`{"runtimeOptions": `: "app.runtimeconfig.json: unexpected end",
	} {
		_, config, framework := layOut(t, map[string]string{"app/app.runtimeconfig.json": text})
		if err := readHostFiles(config, framework); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
