// Command cil is a toolchain for the Common Intermediate Language (ECMA-335).
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// Exit statuses. Only run departs from them, to pass on the program's own.
const (
	exitBadInput = 1
	exitUsage    = 2
)

// exitStatus ends a command that has already said all that it has to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// usageError marks a mistake in the command line that only the command itself can see.
type usageError struct{ error }

// commands holds the constructor of each subcommand, which has a file of its own.
var commands = []func() *cobra.Command{
	asmCommand, buildCommand, cacheCommand, debugCommand, decompileCommand, diffCommand, disasmCommand,
	explainCommand, exploreCommand, ilasmCommand, ildasmCommand, obfuscateCommand, runCommand,
	traceCommand, verifyCommand,
}

// version is stamped by the release script; other builds report their module version.
var version string

func main() {
	runBuilt()
	args := os.Args[1:]
	// Through a link with one of these names, cil stands in for Microsoft's tool.
	if name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); name == "ilasm" || name == "ildasm" {
		args = append([]string{name}, args...)
	}
	os.Exit(execute(args))
}

func execute(args []string) int {
	accepted := false // whether the command line got past flag and argument checks
	root := &cobra.Command{
		Use:           "cil",
		Short:         "A toolchain for the Common Intermediate Language, .NET's bytecode",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			accepted = cmd.ValidateRequiredFlags() == nil && cmd.ValidateFlagGroups() == nil
		},
	}
	for _, command := range commands {
		root.AddCommand(withConventions(command()))
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintf(os.Stderr, "cil: %v\n", err)
	if _, misuse := errors.AsType[usageError](err); misuse || !accepted {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitBadInput
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
