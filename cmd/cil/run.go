package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/codecache"
	"github.com/cil/cil/internal/debugger/invoke"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/profile"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/verify"
)

type runFlags struct {
	library, engine, profile string
	record                   string
	bundle                   *bundle.Bundle // of a built executable
	call                     string
	verify, stats, noCache   bool

	inputs sync.Map // the paths of the files that the run has read
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] FILE [ARG...]",
		Short: "Run a program, from an assembly or ILAsm text",
		Long: `Run a program, from an assembly or ILAsm text, and exit with its status.

Assemblies and .il files that it refers to are looked for beside it. It runs on
.NET 10's class library if that is installed, and otherwise on a small built-in one.
It can do whatever you can: cil is not a sandbox.`,
		Example: "  cil run hello.il\n  cil run --stats app.dll input.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 && args[1] == "--call" && flags.call == "" && cmd.ArgsLenAtDash() != 0 {
				flags.call = args[2]
				return flags.run(args[0], args[3:])
			}
			return flags.run(args[0], args[1:])
		},
	}
	cmd.Flags().SetInterspersed(false) // What follows FILE is the program's.
	cmd.Flags().StringVar(&flags.library, "library", "", "the class library: builtin or dotnet (default dotnet, if installed)")
	cmd.Flags().StringVar(&flags.engine, "engine", "", "what runs the code: jit or interp (default jit, where there is one)")
	cmd.Flags().StringVar(&flags.call, "call", "", callUsage+"; may also come straight after FILE")
	cmd.Flags().BoolVar(&flags.verify, "verify", false, "refuse the program if cil verify finds fault with it or the assemblies beside it that it uses")
	cmd.Flags().BoolVar(&flags.noCache, "no-cache", false, "neither use nor keep compiled code from other runs")
	cmd.Flags().BoolVar(&flags.stats, "stats", false, "print compile and collection times at exit")
	cmd.Flags().StringVar(&flags.profile, "profile", "", "write a profile for pprof to `FILE`")
	cmd.Flags().StringVar(&flags.record, "record", "", "write a profile for cil build --profile to `FILE`")
	return cmd
}

func (f *runFlags) run(program string, args []string) error {
	start := time.Now()
	switches, err := vm.ParseDebug(os.Getenv("CIL_DEBUG"))
	if err != nil {
		return usageError{fmt.Errorf("CIL_DEBUG: %w", err)}
	}
	if f.verify {
		if err := verifyProgram(program); err != nil {
			return err
		}
	}
	growing := deferGoCollections()
	debug.SetMaxThreads(math.MaxInt32) // Each managed thread has an OS thread.
	var rt *vm.Runtime
	var recorder profile.Recorder
	config := vm.Config{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Program: program, Args: args, Env: os.Environ(), Debug: switches, Busy: growing,
		Ended: func(exit *vm.Exit) { os.Exit(f.finish(rt, &recorder, exit.Status, time.Since(start))) },
	}
	if f.profile != "" {
		if err := safefile.CheckDistinct(f.profile, program); err != nil {
			return err
		}
		config.Sample = recorder.Add
	}
	if f.record != "" {
		if err := safefile.CheckDistinct(f.record, program); err != nil {
			return err
		}
		config.Storage = aot.Recorder()
	}
	options := launch.Options{Config: config, Library: f.library, Engine: f.engine, Bundle: f.bundle, WithoutLines: f.record != ""}
	if f.record != "" || f.profile != "" {
		options.Read = func(path string) { f.inputs.Store(path, true) }
	}
	if cache, err := codecache.Default(); err == nil && !f.noCache {
		options.Cache = &cache
	}
	if rt, err = launch.New(options); err != nil {
		return runStatus(0, err)
	}
	if rt.Loader.CoreModule().Path != "" { // Programs on the built-in library need too little to gain.
		skipToHugePages()
	}
	_, err = invoke.Run(rt, f.call)
	if err == nil {
		select {} // Another thread is in Ended.
	}
	return runStatus(0, err)
}

// runBuilt runs the program that cil build has appended to this executable. It returns if there is none.
func runBuilt() {
	b, err := bundle.InExecutable()
	if b != nil {
		stats := os.Getenv("CIL_STATS")
		flags := runFlags{bundle: b, noCache: true, stats: stats != "" && stats != "0"}
		err = flags.run(b.Executable, os.Args[1:])
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[0], err)
		os.Exit(exitBadInput)
	}
}

// verifyProgram checks a program and, in turn, the files that it depends on.
func verifyProgram(program string) error {
	if program == "-" {
		return usageError{errors.New("--verify needs a file, not standard input")}
	}
	for paths, i := []string{program}, 0; i < len(paths); i++ {
		report, err := verify.File(paths[i], verify.Options{})
		if err != nil {
			return err
		}
		if len(report.Findings) > 0 {
			return errors.Join(report.WriteText(os.Stderr), fmt.Errorf("%s was not run, because %s does not verify", program, paths[i]))
		}
		for _, path := range report.Dependencies {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return nil
}

// finish writes what the flags ask for, and returns the status to exit with.
func (f *runFlags) finish(rt *vm.Runtime, recorder *profile.Recorder, status int, elapsed time.Duration) int {
	if f.stats {
		printStats(os.Stderr, rt.Stats(), elapsed)
	}
	if f.record != "" {
		data, err := aot.Profile(rt)
		if err == nil {
			err = f.write(f.record, data)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "cil: %v\n", err)
			status = cmp.Or(status, exitBadInput)
		}
	}
	if f.profile != "" {
		if err := f.write(f.profile, recorder.Encode(rt, elapsed)); err != nil {
			fmt.Fprintf(os.Stderr, "cil: %v\n", err)
			return cmp.Or(status, exitBadInput)
		}
	}
	return status
}

// write refuses to replace a file of the program, most of which are known only by the end.
func (f *runFlags) write(path string, data []byte) error {
	for input := range f.inputs.Range {
		if err := safefile.CheckDistinct(path, input.(string)); err != nil {
			return err
		}
	}
	return safefile.Write(path, data)
}

func printStats(w io.Writer, s vm.Stats, elapsed time.Duration) {
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	tier := func(name string, t vm.TierStats) {
		fmt.Fprintf(w, "%-12s %9.1f ms  %d methods, %d KB of code\n", name, ms(t.Time), t.Methods, t.CodeBytes>>10)
	}
	fmt.Fprintf(w, "%-12s %9.1f ms  %d threads, %d exceptions\n", "total", ms(elapsed), s.Threads, s.Exceptions)
	fmt.Fprintf(w, "%-12s %12s  %d methods\n", "stored code", "", s.Stored)
	tier("quick JIT", s.Quick)
	fmt.Fprintf(w, "%-12s %12s  %d methods, of which %d ran\n", "ahead", "", s.Ahead, s.AheadUsed)
	tier("optimiser", s.Optimized)
	fmt.Fprintf(w, "%-12s %9.1f ms  %d collections (%d full), longest pause %.1f ms, %d KB allocated\n", "collector",
		ms(s.Heap.TotalPause), s.Heap.Collections, s.Heap.FullCollections, ms(s.Heap.LongestPause), s.Heap.Allocated>>10)
}
