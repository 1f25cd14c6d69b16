package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/explain"
)

func init() { commands = append(commands, explainCommand) }

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [INSTRUCTION]",
		Short: "Say what an instruction does",
		Long: `Print an instruction's meaning, operand, effect on the stack and exceptions.
The start of a name lists the instructions that begin so, and no name lists them all.`,
		Example: "  cil explain ldelem\n  cil explain conv",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			ops, err := explain.Find(strings.Join(args, ""))
			if err != nil {
				return err
			}
			return explain.Write(os.Stdout, ops)
		},
	}
}
