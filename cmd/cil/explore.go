package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/explorer"
)

func exploreCommand() *cobra.Command {
	var (
		port      uint16
		noBrowser bool
	)
	cmd := &cobra.Command{
		Use:   "explore [FILE...]",
		Short: "Browse assemblies and try out ILAsm in a web browser",
		Long: `Browse assemblies and try out ILAsm in a web browser.

The page is served to this machine alone, at an address that changes with each
run. Keep that to yourself: whoever has it can run code as you.`,
		Example: "  cil explore app.dll lib.dll\n  cil explore",
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			server, err := explorer.Listen(explorer.Options{Files: args, Port: int(port), Command: self})
			if list, ok := errors.AsType[diag.List](err); ok {
				list.Print(os.Stderr)
				return exitStatus(exitBadInput)
			} else if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			fmt.Println(server.URL())
			fmt.Fprintln(os.Stderr, "Open that address in a browser. Press Ctrl+C to stop.")
			if !noBrowser && term.IsTerminal(int(os.Stdout.Fd())) {
				browser.Stdout, browser.Stderr = io.Discard, io.Discard
				go func() { _ = browser.OpenURL(server.OneTimeURL()) }() // The user has the address anyway.
			}
			return server.Serve(ctx)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "the port to listen on (default any free one)")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address")
	return cmd
}
