package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/highlight"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

func disasmCommand() *cobra.Command {
	var (
		job        disassembly
		color      string
		publicOnly bool
		native     []string
	)
	cmd := &cobra.Command{
		Use:   "disasm FILE",
		Short: "Print an assembly as ILAsm text",
		Long: "Print an assembly as ILAsm text that assembles back to the same assembly.\n\n" +
			"With -o, resources are saved beside the text. A damaged file is shown as far\n" +
			"as it can be read, and the exit status is 1.",
		Example: "  cil disasm app.dll -o app.il\n  cil disasm app.dll --only 'Program::Main' --source\n  cil disasm app.dll --native 'Program::Main'",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			job.input = args[0]
			if len(native) > 0 {
				return job.listNative(native)
			}
			if publicOnly {
				job.options.Access = disasm.Public | disasm.Family | disasm.FamilyOrAssembly
			}
			colored, err := wantColor(color, job.output == "")
			if err != nil {
				return err
			}
			if colored {
				job.format = new(highlight.Terminal())
			}
			return job.run()
		},
	}
	flags, options := cmd.Flags(), &job.options
	flags.SortFlags = false
	flags.StringVarP(&job.output, "output", "o", "", "write the text to this `file`, and resources beside it")
	flags.StringArrayVar(&options.Only, "only", nil, "show only `TYPE[::MEMBER]`, with * and ? as wildcards; may be repeated")
	flags.BoolVar(&publicOnly, "public", false, "show only what other assemblies can see")
	flags.BoolVar(&options.NoCode, "no-code", false, "leave out method bodies")
	flags.BoolVar(&options.NoAttributes, "no-attributes", false, "leave out custom attributes")
	flags.BoolVar(&options.VerbalAttributes, "verbal", false, "spell out the arguments of custom attributes")
	flags.BoolVar(&options.RawClauses, "raw-clauses", false, "give exception clauses by label, not as blocks")
	flags.BoolVar(&job.source, "source", false, "show source lines above their code (needs a portable PDB)")
	flags.BoolVar(&job.noPDB, "no-pdb", false, "ignore the PDB: no names of locals and no .line")
	flags.BoolVar(&options.Bytes, "bytes", false, "show the bytes of each instruction")
	flags.BoolVar(&options.Tokens, "tokens", false, "show metadata tokens")
	flags.BoolVar(&options.Headers, "headers", false, "show the PE, CLI and metadata headers")
	flags.BoolVar(&options.Tables, "tables", false, "show the raw metadata tables")
	flags.StringVar(&color, "color", "auto", "`when` to use colour: auto, always or never")
	flags.StringArrayVar(&native, "native", nil, "show the CIL of `METHOD` beside its optimised x86-64 code; may be repeated")
	for _, other := range []string{"only", "public", "no-code", "source", "tokens", "headers", "tables"} {
		cmd.MarkFlagsMutuallyExclusive("native", other)
	}
	return cmd
}

// wantColor decides a --color flag.
func wantColor(when string, toStdout bool) (bool, error) {
	switch when {
	case "always", "never":
		return when == "always", nil
	case "auto":
		return toStdout && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdout.Fd())), nil
	}
	return false, usageError{fmt.Errorf("--color takes auto, always or never, not %q", when)}
}

// A disassembly is a job that either of disasm and ildasm has read from its command line.
type disassembly struct {
	input, output string
	options       disasm.Options
	noPDB, source bool
	format        *highlight.Format
	encode        func(io.Writer) io.WriteCloser // nil for plain UTF-8
}

func (job *disassembly) run() error {
	debug.SetGCPercent(400) // nearly all that is allocated stays in use
	assembly, err := input.Open(job.input)
	if err != nil {
		return err
	}
	var problems []disasm.Problem
	if !job.noPDB {
		problems = job.attachPDB(assembly)
	}
	write := func(w io.Writer) error {
		found, err := job.write(w, assembly.File)
		problems = append(problems, found...)
		return err
	}
	if job.output == "" {
		err = write(os.Stdout)
	} else if err = safefile.CheckDistinct(job.output, job.input); err == nil {
		if info, err := os.Stat(job.output); err != nil || info.Mode().IsRegular() {
			job.options.SaveResource = disasm.SaveBeside(job.output)
		}
		err = safefile.WriteFunc(job.output, write)
	}
	if err != nil {
		return err
	}
	if reportProblems(job.input, problems) {
		return exitStatus(exitBadInput)
	}
	return nil
}

func (job *disassembly) attachPDB(assembly *input.Assembly) []disasm.Problem {
	pdb, err := assembly.Symbols()
	switch {
	case errors.Is(err, metadata.ErrNoPDB) && !job.source:
		return nil
	case err != nil:
		return []disasm.Problem{{Message: "no source lines or names of locals: " + err.Error()}}
	case job.source:
		job.options.Source = disasm.FindSource(pdb, filepath.Dir(job.input))
	}
	job.options.PDB = pdb
	job.options.NoLines = job.options.NoLines || assembly.IsText // they would point at the text itself
	return nil
}

func (job *disassembly) write(w io.Writer, f *metadata.File) (problems []disasm.Problem, err error) {
	if job.encode != nil {
		encoder := job.encode(w)
		defer func() { err = errors.Join(err, encoder.Close()) }()
		w = encoder
	}
	if job.format == nil {
		return disasm.Write(w, f, job.options)
	}
	if _, err = io.WriteString(w, job.format.Header); err == nil {
		problems, err = disasm.Write(job.format.Writer(w), f, job.options)
	}
	if err == nil {
		_, err = io.WriteString(w, job.format.Footer)
	}
	return problems, err
}

// reportProblems prints the first few of each kind and reports whether any is damage.
func reportProblems(path string, problems []disasm.Problem) (damaged bool) {
	const shown = 10
	for _, kind := range []string{"warning", "error"} {
		count := 0
		for _, problem := range problems {
			if problem.Damage != (kind == "error") {
				continue
			}
			damaged = problem.Damage
			if count++; count <= shown {
				fmt.Fprintf(os.Stderr, "%s: %s: %v\n", path, kind, problem)
			}
		}
		if count > shown {
			fmt.Fprintf(os.Stderr, "%s: %d more %ss are marked in the text\n", path, count-shown, kind)
		}
	}
	return damaged
}
