package testenv

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const runtimeConfig = `{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"10.0.0"}}}`

// DotnetRoot returns the folder of an installed .NET 10 SDK.
func DotnetRoot(t testing.TB) string {
	t.Helper()
	root := cmp.Or(os.Getenv("DOTNET_ROOT"), commandFolder("dotnet"))
	if sdks, _ := filepath.Glob(filepath.Join(root, "sdk", "10.*")); root == "" || len(sdks) == 0 {
		Missing(t, "the .NET 10 SDK, in DOTNET_ROOT or on the path")
	}
	return root
}

// Framework returns the folder of .NET 10's class library.
func Framework(t testing.TB) string {
	t.Helper()
	return inDotnet(t, "shared/Microsoft.NETCore.App/10.*")
}

// Csc returns the path of the C# compiler's assembly.
func Csc(t testing.TB) string {
	t.Helper()
	return inDotnet(t, "sdk/10.*/Roslyn/bincore/csc.dll")
}

func inDotnet(t testing.TB, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(DotnetRoot(t), pattern))
	if len(found) == 0 {
		Missing(t, pattern+" in the .NET SDK")
	}
	return found[len(found)-1]
}

// CompileCSharp compiles the files among args, optimised and with unsafe code
// allowed, into out. Other args are the compiler's options.
func CompileCSharp(t testing.TB, out string, args ...string) {
	t.Helper()
	references, _ := filepath.Glob(filepath.Join(inDotnet(t, "packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0"), "*.dll"))
	all := []string{"-nologo", "-optimize+", "-unsafe", "-deterministic", "-warn:0", "-out:" + out}
	for _, reference := range references {
		all = append(all, "-r:"+reference)
	}
	if result := dotnet(t, Csc(t), append(all, args...)); result.Status != 0 {
		t.Fatalf("csc: %s%s", result.Stdout, result.Stderr)
	}
}

// Result is what a finished program left behind.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// RunOnDotnet runs an assembly on real .NET, writing a runtimeconfig.json beside it.
func RunOnDotnet(t testing.TB, assembly string, args ...string) Result {
	t.Helper()
	config := strings.TrimSuffix(assembly, filepath.Ext(assembly)) + ".runtimeconfig.json"
	if err := os.WriteFile(config, []byte(runtimeConfig), 0o644); err != nil {
		t.Fatal(err)
	}
	return dotnet(t, assembly, args)
}

func dotnet(t testing.TB, assembly string, args []string) Result {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(DotnetRoot(t), "dotnet"), append([]string{assembly}, args...)...)
	cmd.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	return Run(t, cmd)
}

// Run runs cmd to its end. Only a failure to start it fails the test.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
