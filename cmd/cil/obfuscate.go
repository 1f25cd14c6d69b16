package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/obfuscate"
)

func obfuscateCommand() *cobra.Command {
	var job obfuscateJob
	var restore string
	keep := patternFlag{name: "keep", into: &job.options.Keep}
	cmd := &cobra.Command{
		Use:   "obfuscate FILE... -o OUT",
		Short: "Make assemblies harder to read, without changing what they do",
		Long: `Rename what nothing can observe, hide string literals and drop debug information.
Give assemblies that share internals together; OUT is then a folder. This slows a reader
down, and hides no secret.

With --restore, put the real names back into a stack trace, from a file or standard input.`,
		Example: "  cil obfuscate app.dll -o out/app.dll --map app.map.json\n  cil obfuscate --restore app.map.json crash.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			if restore != "" && len(args) <= 1 {
				return restoreNames(cmd, restore, args)
			} else if restore != "" {
				return usageError{errors.New("--restore takes at most one file of text")}
			} else if len(args) == 0 || job.output == "" {
				return usageError{errors.New("give at least one assembly, and -o to name the output")}
			} else if err := keep.compile(); err != nil {
				return err
			}
			job.inputs = args
			err := job.run(cmd, keep.files)
			if faults, ok := errors.AsType[diag.List](err); ok {
				faults.Print(cmd.ErrOrStderr())
				return exitStatus(exitBadInput)
			} else if err != nil {
				return errors.New(diag.Printable(err.Error()))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&job.output, "output", "o", "", "write to `OUT`: a file, or a folder")
	flags.StringVar(&job.mapFile, "map", "", "write the renaming to `FILE`")
	flags.StringVar(&job.reportFile, "report", "", "write what was kept, and why, to `FILE`")
	flags.StringArrayVar(&keep.inline, "keep", nil, "keep the names where Namespace.Type::Member matches `REGEXP`")
	flags.StringArrayVar(&keep.files, "keep-file", nil, "like --keep, for each line of `FILE`")
	flags.BoolVar(&job.options.KeepStrings, "keep-strings", false, "leave string literals readable")
	flags.BoolVar(&job.options.Flatten, "flatten", false, "also flatten control flow, which slows the program")
	flags.Uint64Var(&job.options.Seed, "seed", 0, "choose other names and keys")
	flags.StringVar(&job.keyFile, "key", "", "sign again with the strong-name key pair in `FILE`.snk")
	flags.StringArrayVarP(&job.folders, "reference", "r", nil, "also look for referenced assemblies in `DIR`")
	flags.StringVar(&restore, "restore", "", "restore the names in a stack trace by `MAP`")
	cmd.MarkFlagsMutuallyExclusive("restore", "output")
	return cmd
}

func restoreNames(cmd *cobra.Command, mapFile string, args []string) error {
	names, err := parseFile(mapFile, obfuscate.ParseMap)
	if err != nil {
		return err
	}
	source, err := input.ReadSource(append(args, input.Stdin)[0])
	if err != nil {
		return err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source.Text)
	if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), names.Restore(string(text)))
	return err
}
