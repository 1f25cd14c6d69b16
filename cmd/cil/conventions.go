package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// withConventions makes a flag behave alike in every command that has it.
func withConventions(cmd *cobra.Command) *cobra.Command {
	complete := func(flag string, words ...string) {
		if cmd.Flags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // It exists.
		}
	}
	complete("library", "builtin", "dotnet")
	complete("engine", "jit", "interp")
	complete("color", "auto", "always", "never")
	if output := cmd.Flags().Lookup("output"); output != nil {
		output.Value = outputName{output.Value, slices.Contains([]string{"disasm", "decompile", "trace"}, cmd.Name())}
	}
	return cmd
}

// An outputName is the value of -o, where "-" means standard output and never a file.
type outputName struct {
	pflag.Value
	isText bool // text goes to standard output when -o is empty
}

func (o outputName) Set(name string) error {
	switch {
	case name != "-":
		return o.Value.Set(name)
	case o.isText:
		return o.Value.Set("")
	}
	return errors.New("it needs the name of a file: this is not written to standard output")
}
