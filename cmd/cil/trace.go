package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cil/cil/internal/debugger/trace"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/internal/vm"
)

func traceCommand() *cobra.Command {
	var options trace.Options
	var output, colour string
	cmd := &cobra.Command{
		Use:   "trace [flags] FILE [ARG...]",
		Short: "Run a program and show the evaluation stack after each instruction",
		Long: `Run a program and show each instruction of your code with the evaluation stack
after it, the variables that changed, calls, and exceptions finding their handlers.

Lines that the program prints start with "out|" or "err|". With -o the trace goes
to a file, and the program prints as usual.`,
		Example: "  cil trace hello.il\n  cil trace add.il --call Add 2 3\n  cil trace app.dll --method Parser:: --max-steps 1000 --json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := setProgram(cmd, args, &options.Launch); err != nil {
				return err
			}
			if options.MaxSteps < 0 {
				return usageError{errors.New("--max-steps cannot be negative")}
			}
			if options.Colour, err = wantColor(colour, output == ""); err != nil {
				return err
			}
			return runStatus(writeTrace(options, output))
		},
	}
	addLaunchFlags(cmd, &options.Launch, &options.Call)
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the trace to `FILE`")
	flags.BoolVar(&options.JSON, "json", false, "write one JSON object a line")
	flags.StringArrayVar(&options.Methods, "method", nil, "trace only methods whose Type::Name contains `TEXT`; may be repeated")
	flags.Int64Var(&options.MaxSteps, "max-steps", 0, "stop the program after `N` instructions")
	flags.StringVar(&colour, "color", "auto", "`when` to use colour: auto, always or never")
	return cmd
}

func writeTrace(options trace.Options, output string) (status int, err error) {
	if output == "" {
		return trace.Run(context.Background(), os.Stdout, options)
	}
	if err := safefile.CheckDistinct(output, options.Launch.Program); err != nil {
		return 0, err
	}
	file, err := safefile.Create(output, 0o666)
	if err != nil {
		return 0, err
	}
	defer file.Discard()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // The trace so far is kept.
	defer stop()
	options.Echo = true
	if status, err = trace.Run(ctx, file, options); err != nil {
		return 0, err
	}
	return status, file.Commit()
}

const callUsage = "call `METHOD` with the arguments instead of the entry point, and print its result"

// addLaunchFlags declares what trace and debug have in common. setProgram completes the parsing.
func addLaunchFlags(cmd *cobra.Command, options *launch.Options, call *string) {
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&options.Library, "library", "", "the class library: builtin or dotnet (default dotnet, if installed)")
	flags.StringVar(&options.Engine, "engine", "", "what runs the code: jit or interp (default jit, where there is one)")
	flags.StringVar(call, "call", "", callUsage)
}

// setProgram reads the flags that follow FILE. Unlike the usual parser, it takes a negative number for an argument.
func setProgram(cmd *cobra.Command, args []string, options *launch.Options) error {
	var positional, literal []string
	if cmd.ArgsLenAtDash() == 0 {
		args, positional = nil, args
	} else if dash := slices.Index(args, "--"); dash >= 0 {
		args, literal = args[:dash], args[dash+1:]
	}
	for len(args) > 0 {
		if _, err := strconv.ParseFloat(args[0], 64); err == nil || args[0] == "-" || !strings.HasPrefix(args[0], "-") {
			positional, args = append(positional, args[0]), args[1:]
			continue
		}
		taken := 1
		if takesValue(cmd.Flags(), args[0]) {
			taken = min(2, len(args))
		}
		if err := cmd.Flags().Parse(args[:taken]); err != nil {
			return usageError{err}
		}
		args = args[taken:]
	}
	if help, _ := cmd.Flags().GetBool("help"); help {
		return pflag.ErrHelp
	}
	positional = append(positional, literal...)
	switches, err := vm.ParseDebug(os.Getenv("CIL_DEBUG"))
	if err != nil {
		return usageError{err}
	}
	options.Config = vm.Config{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Env: os.Environ(), Debug: switches,
	}
	if len(positional) > 0 {
		options.Program, options.Args = positional[0], positional[1:]
	}
	return nil
}

func takesValue(flags *pflag.FlagSet, arg string) bool {
	flag := flags.Lookup(strings.TrimPrefix(arg, "--"))
	if len(arg) == 2 {
		flag = flags.ShorthandLookup(arg[1:])
	}
	return flag != nil && flag.NoOptDefVal == ""
}

// runStatus turns the end of a run into the command's.
func runStatus(status int, err error) error {
	if list, ok := errors.AsType[diag.List](err); ok {
		list.Print(os.Stderr)
		return exitStatus(exitBadInput)
	}
	if _, misuse := errors.AsType[*launch.ChoiceError](err); misuse {
		return usageError{err}
	}
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}
