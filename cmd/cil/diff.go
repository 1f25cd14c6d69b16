package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	linediff "github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/input"
)

func diffCommand() *cobra.Command {
	var (
		brief bool
		color string
	)
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "List what differs in meaning between two assemblies",
		Long: "List what differs in meaning between two assemblies, free of token numbers,\n" +
			"offsets and file layout. The exit status is 0 only if they are the same.",
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			colored, err := wantColor(color, true)
			if err != nil {
				return err
			}
			before, err := input.Open(args[0])
			if err != nil {
				return err
			}
			after, err := input.Open(args[1])
			if err != nil {
				return err
			}
			differences, problemsBefore, problemsAfter := disasm.Diff(before.File, after.File)
			out := bufio.NewWriter(os.Stdout)
			for _, d := range differences {
				printDifference(out, d, brief, colored)
			}
			if err := out.Flush(); err != nil {
				return err
			}
			reportProblems(args[0], problemsBefore)
			reportProblems(args[1], problemsAfter)
			if len(differences)+len(problemsBefore)+len(problemsAfter) > 0 {
				return exitStatus(exitBadInput)
			}
			return nil
		},
	}
	cmd.Flags().BoolVarP(&brief, "brief", "q", false, "name what differs, without the lines")
	cmd.Flags().StringVar(&color, "color", "auto", "`when` to use colour: auto, always or never")
	return cmd
}

func printDifference(w io.Writer, d disasm.Difference, brief, colored bool) {
	const bold, red, green = "1", "31", "32"
	line := func(style, text string) {
		if colored && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[m"
		}
		_, _ = fmt.Fprintln(w, text) // the caller's Flush reports a failure
	}
	switch {
	case d.Old == "":
		line(green, "added "+d.Name)
		return
	case d.New == "":
		line(red, "removed "+d.Name)
		return
	}
	line(bold, "changed "+d.Name)
	if brief {
		return
	}
	const headerLines = 4 // up to the first hunk's range, which means nothing here
	unified := strings.TrimSuffix(string(linediff.Diff("", []byte(d.Old), "", []byte(d.New))), "\n")
	for _, text := range strings.Split(unified, "\n")[headerLines:] {
		switch text[0] {
		case '-':
			line(red, "  "+text)
		case '+':
			line(green, "  "+text)
		case '@':
			line("", "   ...")
		default:
			line("", "  "+text)
		}
	}
}
