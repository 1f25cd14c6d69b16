package locate

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Framework is an installed .NET class library.
type Framework struct {
	Root    string // holds the dotnet command
	Dir     string // holds System.Private.CoreLib.dll
	Version string
}

// DotNet returns the newest .NET 10 in the first place that has one:
// DOTNET_ROOT, the folder of the dotnet command, or a usual folder.
func DotNet() (Framework, error) {
	var looked []string
	for _, roots := range [...]func() []string{rootInEnvironment, rootOnPath, usualRoots} {
		for _, root := range roots() {
			if framework, ok := newestIn(root); ok {
				return framework, nil
			}
			looked = append(looked, root)
		}
	}
	return Framework{}, &NotFoundError{What: ".NET 10", Looked: looked}
}

func rootInEnvironment() []string {
	if root := os.Getenv("DOTNET_ROOT"); root != "" {
		return []string{root}
	}
	return nil
}

func rootOnPath() []string {
	path, err := exec.LookPath("dotnet")
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil
	}
	return []string{filepath.Dir(path)}
}

func usualRoots() []string {
	var roots []string
	switch runtime.GOOS {
	case "windows":
		roots = []string{filepath.Join(os.Getenv("ProgramFiles"), "dotnet")}
	case "darwin":
		roots = []string{"/usr/local/share/dotnet", "/opt/homebrew/opt/dotnet/libexec"}
	default:
		roots = []string{"/usr/lib/dotnet", "/usr/share/dotnet", "/usr/lib64/dotnet", "/usr/local/share/dotnet", "/opt/dotnet"}
	}
	if home, err := os.UserHomeDir(); err == nil {
		roots = append(roots, filepath.Join(home, ".dotnet"))
	}
	return roots
}

func newestIn(root string) (Framework, bool) {
	shared := filepath.Join(root, "shared", "Microsoft.NETCore.App")
	entries, _ := os.ReadDir(shared) // Most candidates do not exist.
	var best Framework
	bestRank := -1
	for _, entry := range entries {
		dir := filepath.Join(shared, entry.Name())
		if rank := versionRank(entry.Name()); rank >= 0 && rank >= bestRank && IsFile(filepath.Join(dir, "System.Private.CoreLib.dll")) {
			best, bestRank = Framework{Root: root, Dir: dir, Version: entry.Name()}, rank
		}
	}
	return best, bestRank >= 0
}

// versionRank orders versions 10.0.N, a preview before its release. It is -1 for any other version.
func versionRank(version string) int {
	rest, isTen := strings.CutPrefix(version, "10.0.")
	number, _, isPreview := strings.Cut(rest, "-")
	patch, err := strconv.ParseUint(number, 10, 16)
	switch {
	case !isTen || err != nil:
		return -1
	case isPreview:
		return 2 * int(patch)
	}
	return 2*int(patch) + 1
}
