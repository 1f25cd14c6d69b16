package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

const ilasmUsage = `Usage: ilasm [options] FILE... [options]

Only the first three letters of an option count, in any case. A value follows = or :.
  -exe, -dll           write a program (the default) or a library
  -output=FILE         name the output
  -quiet, -nologo      print no progress; print no banner
  -clock               print the time taken
  -debug[=impl|opt|N]  write a portable PDB and set the debugging modes
  -pdb                 write a portable PDB only
  -det                 accepted: the output is always deterministic
  -aname=NAME          replace the name of the assembly
  -optimize, -fold     use short forms; share identical bodies
  -include=DIR         look there for #include (default: $ILASM_INCLUDE)
  -noautoinherit       do not imply extends System.Object
  -error               write the output despite errors
  -key=FILE            sign with a strong-name key pair
  -resource=FILE       embed Win32 resources, from a .res file or a COFF object
  -subsystem=N, -ssver=A.B, -flags=N, -stack=N, -alignment=N, -base=N
                       set fields of the headers
  -mdv=TEXT, -msv=A.B  set the versions of the metadata and its tables
  -pe64, -x64, -arm, -arm64, -32bitpreferred
                       choose the platform
  -highentropyva, -appcontainer, -nocorstub, -stripreloc
                       set PE flags; leave out the startup stub or the relocations
`

func ilasmCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "ilasm [OPTION]... FILE...",
		Short:              "Assemble, with the options and messages of Microsoft's ilasm",
		Long:               ilasmUsage,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !ilasm(args, cmd.OutOrStdout(), cmd.ErrOrStderr()) {
				return exitStatus(exitBadInput)
			}
			return nil
		},
	}
}

type ilasmJob struct {
	asmJob
	help, quiet, noLogo, clock, prefer32Bit bool
}

// ilasm reports whether it succeeded.
func ilasm(args []string, stdout, stderr io.Writer) bool {
	start := time.Now()
	job := ilasmJob{asmJob: asmJob{options: asm.Options{Kind: asm.Program}}}
	if err := job.parse(args); err != nil {
		_, _ = fmt.Fprintf(stderr, "ilasm : error : %v\n", err)
		_, _ = io.WriteString(stdout, ilasmUsage)
		return false
	}
	if job.help {
		_, _ = io.WriteString(stdout, ilasmUsage)
		return true
	}
	progress := stdout
	if job.quiet {
		progress = io.Discard
	}
	if !job.noLogo {
		_, _ = fmt.Fprintf(progress, "cil ilasm %s\n", buildVersion())
	}
	diagnostics, err := job.run()
	if err != nil {
		diagnostics = append(diagnostics, asm.Diagnostic{File: "ilasm", Message: err.Error()})
	}
	for _, d := range diagnostics {
		_, _ = fmt.Fprintln(stderr, ilasmMessage(d))
	}
	if job.clock {
		_, _ = fmt.Fprintf(stdout, "Total run: %d ms\n", time.Since(start).Milliseconds())
	}
	switch {
	case !job.written:
		_, _ = fmt.Fprintln(stdout, "\n***** FAILURE *****")
	case diagnostics.HasErrors():
		_, _ = fmt.Fprintf(stdout, "Wrote '%s', which contains errors\n", job.output)
	default:
		_, _ = fmt.Fprintf(progress, "Wrote '%s'\nOperation completed successfully\n", job.output)
	}
	return job.written
}

// ilasmMessage gives the form that MSBuild and editors look for.
func ilasmMessage(d asm.Diagnostic) string {
	place, message := d.File, d.Message
	if d.Line > 0 {
		place += "(" + strconv.Itoa(d.Line) + ")"
	}
	if d.Help != "" {
		message += " (" + d.Help + ")"
	}
	return diag.Printable(fmt.Sprintf("%s : %v : %s", place, d.Severity, message))
}

// isClassicOption tells an option of ilasm or ildasm from a file. Scripts for Windows and Mono
// start options with /, which elsewhere starts a path too: one that exists, or has a folder or extension.
func isClassicOption(arg string) bool {
	if len(arg) < 2 || arg[0] != '/' || runtime.GOOS == "windows" {
		return len(arg) > 1 && (arg[0] == '-' || arg[0] == '/')
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(arg[1:], ":", "="), "=")
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(name, "/.")
}

// classicSpelling rewrites the options of .NET's newer ilasm, whose values may be separate arguments.
func classicSpelling(args []string) (classic []string) {
	short := map[string]string{"-g": "--debug", "-q": "--quiet", "-o": "--output", "-I": "--include", "-k": "--key"}
	withValue := []string{"--output", "--include", "--key", "--debug-mode", "--aname", "--subsystem", "--flags", "--stack", "--alignment", "--base"}
	for i := 0; i < len(args); i++ {
		arg := cmp.Or(short[args[i]], args[i])
		if slices.Contains(withValue, arg) && i+1 < len(args) {
			i++
			arg += "=" + args[i]
		}
		classic = append(classic, arg)
	}
	return classic
}

func (j *ilasmJob) parse(args []string) error {
	for _, arg := range classicSpelling(args) {
		if !isClassicOption(arg) {
			if filepath.Ext(arg) == "" && arg != "-" {
				arg += ".il"
			}
			j.inputs = append(j.inputs, arg)
			continue
		}
		name, value := strings.TrimPrefix(arg[1:], "-"), ""
		if i := strings.IndexAny(name, "=:"); i >= 0 {
			name, value = name[:i], strings.Trim(name[i+1:], `" `)
		}
		if name = strings.ToLower(name); name != "arm64" {
			name = name[:min(len(name), 3)]
		}
		if !j.setSwitch(name) {
			if err := j.setValue(name, value); err != nil {
				return fmt.Errorf("%s: %w", arg, err)
			}
		}
	}
	image := &j.options.Image
	if image.PE32Plus && image.Machine == 0 {
		image.Machine = metadata.MachineAMD64
	}
	if folder := os.Getenv("ILASM_INCLUDE"); folder != "" && len(j.options.IncludeDirs) == 0 {
		j.options.IncludeDirs = filepath.SplitList(folder)
	}
	switch {
	case j.help:
	case len(j.inputs) == 0:
		return errors.New("no input file")
	case j.prefer32Bit && (image.Machine != 0 || j.options.Kind == asm.Library):
		return errors.New("-32bitpreferred is only for a program that runs on any platform")
	case j.prefer32Bit:
		image.Flags |= metadata.CLIILOnly | metadata.CLI32BitRequired | metadata.CLI32BitPreferred
	}
	return nil
}

func (j *ilasmJob) setSwitch(name string) bool {
	const highEntropyVA, appContainer = 0x20, 0x1000
	options, image := &j.options, &j.options.Image
	switches := map[string]*bool{
		"?": &j.help, "h": &j.help, "hel": &j.help, "qui": &j.quiet, "nol": &j.noLogo, "clo": &j.clock, "32b": &j.prefer32Bit,
		"pdb": &options.Debug, "opt": &options.ShortForms, "fol": &options.FoldBodies, "noa": &options.NoAutoInherit,
		"err": &options.KeepGoing, "pe6": &image.PE32Plus, "noc": &image.NoStartupStub, "str": &image.NoRelocations,
		"det": new(bool),
	}
	switch name {
	case "exe":
		options.Kind = asm.Program
	case "dll":
		options.Kind = asm.Library
	case "x64":
		image.Machine = metadata.MachineAMD64
	case "arm":
		image.Machine = metadata.MachineARM
	case "arm64":
		image.Machine = metadata.MachineARM64
	case "hig":
		image.DLLCharacteristics |= highEntropyVA
	case "app":
		image.DLLCharacteristics |= appContainer
	default:
		if switches[name] == nil {
			return false
		}
		*switches[name] = true
	}
	return true
}

func (j *ilasmJob) setValue(name, value string) (err error) {
	options, image := &j.options, &j.options.Image
	texts := map[string]*string{
		"out": &j.output, "ana": &options.AssemblyName, "key": &j.keyFile, "res": &j.resourceFile, "mdv": &image.RuntimeVersion,
	}
	switch {
	case name == "deb":
		options.Debug = true
		options.DebuggingModes, err = debuggingModes(value)
	case (texts[name] != nil || name == "inc") && value == "":
		err = errors.New("this option needs a value")
	case name == "key" && value[0] == '@':
		err = errors.New("key containers are not supported; give an .snk file")
	case texts[name] != nil:
		*texts[name] = value
	case name == "inc":
		options.IncludeDirs = append(options.IncludeDirs, value)
	case name == "sub":
		err = parseUnsigned(value, &image.Subsystem)
	case name == "fla":
		err = parseUnsigned(value, &image.Flags)
	case name == "sta":
		err = parseUnsigned(value, &image.StackReserve)
	case name == "ali":
		err = parseUnsigned(value, &image.FileAlignment)
	case name == "bas":
		err = parseUnsigned(value, &image.ImageBase)
	case name == "ssv":
		err = parseTwoPartVersion(value, &image.SubsystemVersion)
	case name == "msv":
		err = parseTwoPartVersion(value, &image.TablesVersion)
	default:
		err = errors.New("unknown option")
	}
	return err
}

// debuggingModes gives the DebuggableAttribute.DebuggingModes that -debug asks for.
func debuggingModes(value string) (modes uint32, err error) {
	const tracking, implicitSequencePoints, noOptimization = 0x1, 0x2, 0x100
	switch strings.ToLower(value[:min(len(value), 3)]) {
	case "":
		return tracking | noOptimization, nil
	case "imp":
		return tracking | implicitSequencePoints | noOptimization, nil
	case "opt":
		return tracking | implicitSequencePoints, nil
	}
	err = parseUnsigned(value, &modes)
	return modes, err
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// parseUnsigned reads a decimal or 0x number.
func parseUnsigned[T unsigned](text string, number *T) error {
	base := 10
	digits, hex := strings.CutPrefix(strings.ToLower(text), "0x")
	if hex {
		base = 16
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if *number = T(value); err != nil || uint64(*number) != value {
		return fmt.Errorf("%q is not a number from 0 to %d", text, ^T(0))
	}
	return nil
}

func parseTwoPartVersion[T unsigned](text string, version *[2]T) error {
	major, minor, _ := strings.Cut(text, ".")
	if parseUnsigned(major, &version[0]) != nil || parseUnsigned(minor, &version[1]) != nil {
		return fmt.Errorf("%q is not a version such as 4.0", text)
	}
	return nil
}
