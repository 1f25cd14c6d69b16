package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/progress"
	"github.com/cil/cil/internal/safefile"
)

func buildCommand() *cobra.Command {
	var options aot.Options
	var output string
	cmd := &cobra.Command{
		Use:   "build FILE -o OUT",
		Short: "Compile a program ahead of time, to one executable",
		Long: `Compile a program, from an assembly or ILAsm text, to one executable that runs without .NET.

It holds machine code, the assemblies and native libraries that the program can need, and
the JIT, so reflection and generated code still work. The program is not run.`,
		Example: "  cil build app.dll -o app\n  cil build app.dll --include Plugin.dll -o app\n  cil build rules.dll --bundle -o rules.bundle",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options.Program, options.Warnings = args[0], os.Stderr
			if err := build(options, output); err != nil {
				return runStatus(0, err)
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`")
	cmd.Flags().StringVar(&options.Library, "library", "", "the class library: builtin or dotnet (default dotnet, if installed)")
	cmd.Flags().StringArrayVar(&options.Include, "include", nil, "add an `ASSEMBLY` that the program loads by name, given by its name or its file, or a native library's file")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "be guided by a `FILE` from cil run --record")
	cmd.Flags().BoolVar(&options.IsLibrary, "bundle", false, "write a bundle for a Go program to embed, which needs no entry point")
	_ = cmd.MarkFlagRequired("output") // It exists.
	return cmd
}

func build(options aot.Options, output string) error {
	if output == "" {
		return usageError{errors.New("-o needs the name of a file")}
	}
	growing := deferGoCollections()
	growing()
	permissions := fs.FileMode(0o777)
	if options.IsLibrary {
		permissions = 0o666
	}
	bar := progress.New("compiling")
	options.Progress = bar.Set
	result, err := aot.Build(options)
	if bar.Clear(); err != nil {
		return err
	}
	if err := safefile.CheckDistinct(output, result.Inputs...); err != nil {
		return err
	}
	file, err := safefile.Create(output, permissions)
	if err != nil {
		return err
	}
	defer file.Discard()
	if options.IsLibrary {
		_, err = file.Write(result.Bundle)
	} else {
		err = aot.WriteExecutable(file, result.Bundle)
	}
	if err == nil {
		err = file.Commit()
	}
	if err != nil || options.IsLibrary {
		return err
	}
	return makeExecutable(output)
}

// makeExecutable lets those who can read a file run it. One that was replaced has kept its permissions.
func makeExecutable(path string) error {
	const readable, readToExecute = 0o444, 2
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	return os.Chmod(path, info.Mode()|info.Mode()&readable>>readToExecute)
}
