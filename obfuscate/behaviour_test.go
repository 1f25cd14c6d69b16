package obfuscate_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
	"github.com/cil/cil/verify"
)

// A host compiles and runs programs on .NET; see testdata/host.cs.
type host struct {
	path       string
	libraries  []string // the folders of the SDK that hold what the programs use
	references []string
}

func newHost(t *testing.T) *host {
	roslyn := filepath.Dir(testenv.Csc(t))
	sdk := filepath.Join(roslyn, "..", "..")
	h := &host{path: filepath.Join(t.TempDir(), "host.dll"), libraries: []string{roslyn, sdk, filepath.Join(sdk, "FSharp")}}
	args := []string{"testdata/host.cs"}
	for _, path := range must(filepath.Glob(filepath.Join(roslyn, "Microsoft.CodeAnalysis*.dll"))) {
		args = append(args, "-r:"+path)
	}
	testenv.CompileCSharp(t, h.path, args...)
	h.references = slices.Concat(
		must(filepath.Glob(filepath.Join(testenv.DotnetRoot(t), "packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0/*.dll"))),
		must(filepath.Glob(filepath.Join(sdk, "Microsoft.Extensions.*.dll"))), []string{filepath.Join(sdk, "Newtonsoft.Json.dll")})
	t.Setenv("LIBRARIES", strings.Join(h.libraries, string(os.PathListSeparator)))
	t.Setenv("DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "false")
	return h
}

func (h *host) do(t *testing.T, args ...string) {
	t.Helper()
	if result := testenv.RunOnDotnet(t, h.path, args...); result.Status != 0 {
		t.Fatal(result.Stdout, result.Stderr)
	}
}

// compileSections makes a program of each section of the files, and returns their paths.
func (h *host) compileSections(t *testing.T, files ...string) (programs []string) {
	root, args := t.TempDir(), []string{"compile", strings.Join(h.references, string(os.PathListSeparator))}
	for _, file := range files {
		sections := regexp.MustCompile(`(?m)^(//|') --- `).Split(string(must(os.ReadFile(filepath.Join("testdata", file)))), -1)
		for _, section := range sections[1:] {
			name, text, _ := strings.Cut(section, "\n")
			dir := filepath.Join(root, file+" "+name)
			source := filepath.Join(dir, "p"+filepath.Ext(file))
			if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(source, []byte(sections[0]+text), 0o600)); err != nil {
				t.Fatal(err)
			}
			args, programs = append(args, source), append(programs, filepath.Join(dir, "p.dll"))
		}
	}
	h.do(t, args...)
	return programs
}

func (h *host) compileFSharp(t *testing.T, file string) string {
	folder, program := h.libraries[2], filepath.Join(t.TempDir(), file, "p.dll")
	args := []string{
		filepath.Join(folder, "fsc.dll"), "--noframework", "--targetprofile:netcore", "--nowin32manifest", "--nocopyfsharpcore", "--debug-",
		"--out:" + program, "-r:" + filepath.Join(folder, "FSharp.Core.dll"), filepath.Join("testdata", file),
	}
	for _, reference := range h.references {
		args = append(args, "-r:"+reference)
	}
	if result := runDotnet(t, args...); result.Status != 0 {
		t.Fatal(result.Stdout, result.Stderr)
	}
	return program
}

// runDotnet runs a program of the SDK, which has its own runtimeconfig.json.
func runDotnet(t *testing.T, args ...string) testenv.Result {
	cmd := exec.CommandContext(t.Context(), filepath.Join(testenv.DotnetRoot(t), "dotnet"), args...)
	cmd.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	return testenv.Run(t, cmd)
}

// nothingFound is the resolver of a machine without .NET.
type nothingFound struct{}

func (nothingFound) Resolve(*edit.AssemblyRef) (*edit.Module, error) { return nil, os.ErrNotExist }

func TestProgramsBehaveTheSame(t *testing.T) {
	h := newHost(t)
	programs := append(h.compileSections(t, "observers.cs", "routes.cs", "traces.cs", "libraries.cs", "resources.cs", "observers.vb"), h.compileFSharp(t, "observers.fs"))
	resolver, run := edit.NewFolderResolver(h.libraries[1:]...), []string{"run"}
	for _, before := range programs {
		after, unaided := variant(before, "hidden"), variant(before, "unaided")
		checkHidden(t, before, after, obfuscateFile(t, before, after, obfuscate.Options{Flatten: true, Resolver: resolver}))
		obfuscateFile(t, before, unaided, obfuscate.Options{Resolver: nothingFound{}})
		run = append(run, before, after, unaided)
	}
	h.do(t, run...)
	for _, before := range programs {
		checkSameOutput(t, before, "hidden", "unaided")
	}
}

func TestNeighboursBehaveTheSame(t *testing.T) {
	h := newHost(t)
	programs, run := h.compileSections(t, "neighbours.cs"), []string{"run"}
	others := map[string]string{"p.dll": "lib.dll", "lib.dll": "p.dll"}
	for _, program := range programs {
		run = append(run, program)
		for name, other := range others {
			from, to := filepath.Dir(program), filepath.Dir(variant(program, "only "+name))
			before, after := filepath.Join(from, name), filepath.Join(to, name)
			users := obfuscate.FindUsers([]*edit.Module{must(edit.Open(before))}, from)
			result := obfuscateFile(t, before, after, obfuscate.Options{Users: users, Resolver: edit.NewFolderResolver(from)})
			if err := os.WriteFile(filepath.Join(to, other), must(os.ReadFile(filepath.Join(from, other))), 0o600); err != nil {
				t.Fatal(err)
			}
			checkHidden(t, before, after, result)
			run = append(run, filepath.Join(to, "p.dll"))
		}
	}
	h.do(t, run...)
	for _, program := range programs {
		checkSameOutput(t, program, "only p.dll", "only lib.dll")
	}
}

func TestALibraryServesCallersThatItNeverSaw(t *testing.T) {
	h := newHost(t)
	programs, run := h.compileSections(t, "callers.cs"), []string{"run"}
	for _, program := range programs {
		caller := variant(program, "alone")
		before, after := filepath.Join(filepath.Dir(program), "lib.dll"), filepath.Join(filepath.Dir(caller), "lib.dll")
		checkHidden(t, before, after, obfuscateFile(t, before, after, obfuscate.Options{}))
		if err := os.WriteFile(caller, must(os.ReadFile(program)), 0o600); err != nil {
			t.Fatal(err)
		}
		run = append(run, program, caller)
	}
	h.do(t, run...)
	for _, program := range programs {
		checkSameOutput(t, program, "alone")
	}
}

func checkSameOutput(t *testing.T, program string, variants ...string) {
	name, want := filepath.Base(filepath.Dir(program)), string(must(os.ReadFile(program+".out")))
	if strings.Contains(want, "unhandled: ") {
		t.Errorf("%s fails as it is: %s", name, want)
		return
	}
	for _, kind := range variants {
		if got := string(must(os.ReadFile(variant(program, kind) + ".out"))); got != want {
			t.Errorf("%s, %s:\ngot  %q\nwant %q", name, kind, got, want)
		}
	}
}

func variant(program, name string) string { return filepath.Join(filepath.Dir(program), name, "p.dll") }

func obfuscateFile(t *testing.T, before, after string, options obfuscate.Options) *obfuscate.Result {
	m := must(edit.Open(before))
	modules := append(must(obfuscate.FindSatellites(m, filepath.Dir(before))), m)
	result := must(obfuscate.Modules(modules, options))
	for _, m := range modules {
		folder := filepath.Join(filepath.Dir(after), m.Assembly.Culture)
		if err := errors.Join(os.MkdirAll(folder, 0o700), m.WriteFile(filepath.Join(folder, m.Assembly.Name+".dll"))); err != nil {
			t.Fatal(err)
		}
	}
	return result
}

// checkHidden checks that what is called Secret is gone, and that the code is as verifiable as it was.
func checkHidden(t *testing.T, before, after string, result *obfuscate.Result) {
	name := filepath.Base(filepath.Dir(before))
	for _, kept := range result.Kept {
		if _, member, found := strings.Cut(kept.Name, "::"); strings.HasPrefix(member, "Secret") || !found && strings.HasSuffix(kept.Name, "SecretType") {
			t.Errorf("%s: %s was kept: %s", name, kept.Name, kept.Reason)
		}
	}
	if bytes.Contains(must(os.ReadFile(after)), []byte("S\x00e\x00c\x00r\x00e\x00t\x00")) {
		t.Errorf("%s: a literal is still readable", name)
	}
	for _, r := range must(edit.Open(after)).Resources {
		if strings.Contains(r.Name, "Secret") {
			t.Errorf("%s: resource %s has its name", name, r.Name)
		}
	}
	if got := must(verify.File(after, verify.Options{})).Findings; len(got) > 0 && len(got) > len(must(verify.File(before, verify.Options{})).Findings) {
		t.Errorf("%s is no longer verifiable: %v", name, got)
	}
}
