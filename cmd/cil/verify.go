package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/verify"
)

// A patternFlag is a repeatable regular expression, with a form that reads them from a file.
type patternFlag struct {
	name, short, usage string
	into               *[]*regexp.Regexp
	inline, files      []string
}

func verifyCommand() *cobra.Command {
	var options verify.Options
	var asJSON, asSARIF bool
	patterns := []*patternFlag{
		{name: "include", short: "i", into: &options.Include, usage: "check only where [Assembly]Namespace.Type.Method matches `REGEXP`"},
		{name: "exclude", short: "e", into: &options.Exclude, usage: "skip the types and methods that match `REGEXP`"},
		{name: "ignore-error", short: "g", into: &options.Ignore, usage: "drop the findings whose code matches `REGEXP`"},
	}
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check that assemblies are well formed and type safe",
		Long: `Check that assemblies, or files of ILAsm text, are well formed and type safe. A finding is
invalid (no runtime need run it), unverifiable (it can run, but may not be safe) or unresolved
(something that it uses was not found). With any finding the exit status is 1.

References are looked for beside the file, in -r, and in the installed .NET or else the
built-in class library.`,
		Example: "  cil verify hello.il\n  cil verify app.dll -r lib --invalid-only --json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, flag := range patterns {
				if err := flag.compile(); err != nil {
					return err
				}
			}
			options.References = expandWildcards(options.References)
			write := (*verify.Report).WriteText
			var reports []*verify.Report
			if asJSON {
				write = (*verify.Report).WriteJSON
			} else if asSARIF {
				write = func(report *verify.Report, _ io.Writer) error {
					reports = append(reports, report)
					return nil
				}
			}
			status := verifyEach(cmd, expandWildcards(args), options, write)
			if asSARIF {
				if err := verify.WriteSARIF(cmd.OutOrStdout(), reports...); err != nil {
					return err
				}
			}
			return status
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&options.References, "reference", "r", nil, "also use `PATH`: a folder, an assembly or a wildcard")
	flags.StringVarP(&options.SystemModule, "system-module", "s", "", "take System.Object from the assembly `NAME` (default: follow the references)")
	flags.BoolVar(&options.InvalidOnly, "invalid-only", false, "do not report what is merely unverifiable")
	flags.BoolVar(&options.Strict, "strict", false, "also report calls of Unsafe and its like, for which C# needs no unsafe keyword")
	flags.BoolVar(&asJSON, "json", false, "print each finding as a line of JSON")
	flags.BoolVar(&asSARIF, "sarif", false, "print one SARIF log")
	for _, flag := range patterns {
		flags.StringArrayVarP(&flag.inline, flag.name, flag.short, nil, flag.usage)
		flags.StringArrayVar(&flag.files, flag.name+"-file", nil, "like --"+flag.name+", for each line of `FILE`")
	}
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	return cmd
}

func verifyEach(cmd *cobra.Command, paths []string, options verify.Options, write func(*verify.Report, io.Writer) error) (status error) {
	debug.SetGCPercent(600) // nearly all that the verifier allocates stays live
	const worthHugePages, heapPerByte, maxHugePages = 1 << 20, 6, 64 << 20
	if info, err := os.Stat(paths[0]); err == nil && info.Size() >= worthHugePages {
		useHugePages(int(min(heapPerByte*info.Size(), maxHugePages))) // Page faults would take a sixth of the time.
	}
	for _, path := range paths {
		report, err := verify.File(path, options)
		if faults, ok := errors.AsType[diag.List](err); ok {
			faults.Print(cmd.ErrOrStderr())
		} else if err != nil {
			cmd.PrintErrln("cil:", diag.Printable(err.Error()))
		} else if err := write(report, cmd.OutOrStdout()); err != nil {
			return err
		}
		if err != nil || len(report.Findings) > 0 {
			status = exitStatus(exitBadInput)
		}
	}
	return status
}

func (p *patternFlag) compile() error {
	texts := p.inline
	for _, path := range p.files {
		data, err := os.ReadFile(path)
		if err == nil {
			data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line != "" {
				texts = append(texts, line)
			}
		}
	}
	for _, text := range texts {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return usageError{fmt.Errorf("--%s: %w", p.name, err)}
		}
		*p.into = append(*p.into, pattern)
	}
	return nil
}

// expandWildcards serves Windows and quoted patterns. A path that exists, or matches nothing, stays.
func expandWildcards(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		matches, _ := filepath.Glob(path)
		if _, err := os.Stat(path); err == nil || len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
