package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/explain"
	"github.com/cil/cil/opcode"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [INSTRUCTION]",
		Short: "Say what an instruction does",
		Long: `Print an instruction's meaning, operand, effect on the stack and exceptions.
The start of a name lists the instructions that begin so, and no name lists them all.
An encoding in hexadecimal, such as 0x58 or FE01, finds its instruction.`,
		Example: "  cil explain ldelem\n  cil explain conv",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			for op := range opcode.All() {
				names = append(names, cobra.CompletionWithDesc(op.String(), op.Info().Meaning))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			ops, err := explain.Find(strings.Join(args, ""))
			if err != nil {
				return err
			}
			return explain.Write(os.Stdout, ops)
		},
	}
}
