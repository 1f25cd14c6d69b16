package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/cil/cil/decompile"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/progress"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

// A decompilation is a job read from the command line.
type decompilation struct {
	input, output, project string
	only                   []string
	options                decompile.Options
}

func decompileCommand() *cobra.Command {
	var job decompilation
	cmd := &cobra.Command{
		Use:   "decompile FILE",
		Short: "Turn an assembly into C#",
		Long: `Turn an assembly, or a file of ILAsm text, into C# that compiles and behaves the same.
A method that C# cannot express is shown as CIL in a comment, in a body that throws, and the exit
status is then 1. References are looked for beside the file, in -r, and in the installed .NET.`,
		Example: "  cil decompile app.dll -o app.cs\n  cil decompile app.dll --only Program::Main\n  cil decompile app.dll --project app",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job.input = args[0]
			job.options.References = expandWildcards(job.options.References)
			report, err := job.run(cmd.OutOrStdout())
			if err != nil {
				return err
			}
			return job.tell(cmd, report)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&job.output, "output", "o", "", "write the C# to this `file`")
	flags.StringVarP(&job.project, "project", "p", "", "write a file for each type, and a project file, into this new or empty `folder`")
	flags.StringArrayVar(&job.only, "only", nil, "show only `TYPE[::MEMBER]`, with * and ? as wildcards; may be repeated")
	flags.StringArrayVarP(&job.options.References, "reference", "r", nil, "also use `PATH`: a folder, an assembly or a wildcard")
	cmd.MarkFlagsMutuallyExclusive("project", "output")
	cmd.MarkFlagsMutuallyExclusive("project", "only")
	return cmd
}

func (job *decompilation) run(stdout io.Writer) (report decompile.Report, err error) {
	debug.SetGCPercent(800) // the trees are short-lived, and little else is kept
	debug.SetMemoryLimit(1 << 30)
	assembly, err := input.Open(job.input)
	if err != nil {
		return report, err
	}
	if pdb, err := assembly.Symbols(); err == nil {
		job.options.PDB = pdb
	} else if !errors.Is(err, metadata.ErrNoPDB) {
		fmt.Fprintf(os.Stderr, "%s: warning: locals go unnamed: %s\n", job.input, diag.Printable(err.Error()))
	}
	bar := progress.New("decompiling")
	job.options.Progress = func(done, total int) {
		if bar.Set(done, total); done == total {
			bar.Clear()
		}
	}
	d, err := decompile.New(assembly.File, job.options)
	if err != nil {
		return report, err
	}
	if job.project != "" {
		return writeProject(d, job.project)
	}
	write := func(w io.Writer) (err error) {
		if len(job.only) == 0 {
			report, err = d.Write(w)
			return err
		}
		tokens, err := disasm.Select(assembly.File, job.only...)
		if err != nil {
			return err
		}
		var text string
		text, report = d.Source(tokens...)
		_, err = io.WriteString(w, text)
		return err
	}
	if job.output == "" {
		err = write(stdout)
	} else if err = safefile.CheckDistinct(job.output, job.input); err == nil {
		err = safefile.WriteFunc(job.output, write)
	}
	return report, err
}

func writeProject(d *decompile.Decompiler, folder string) (report decompile.Report, err error) {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return report, fmt.Errorf("%s is not empty: name a new folder", folder)
	}
	files, report := d.Project()
	for _, file := range files {
		path := filepath.Join(folder, filepath.FromSlash(file.Path))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return report, err
		}
		if err := safefile.Write(path, file.Data); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (job *decompilation) tell(cmd *cobra.Command, report decompile.Report) error {
	const shown = 10
	for _, name := range report.Missing {
		cmd.PrintErrf("%s: warning: %s was not found, so what it declares is guessed; add its folder with -r\n", job.input, diag.Printable(name))
	}
	for _, problem := range report.Problems[:min(shown, len(report.Problems))] {
		cmd.PrintErrf("%s: error: %s\n", job.input, diag.Printable(problem.String()))
	}
	if len(report.Problems) == 0 {
		return nil
	}
	cmd.PrintErrf("%s: problems marked in the text: %d, among %d methods\n", job.input, len(report.Problems), report.Methods)
	return exitStatus(exitBadInput)
}
