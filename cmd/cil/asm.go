package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

// An asmJob is one run of the assembler, by either of its command lines.
type asmJob struct {
	options       asm.Options
	inputs        []string
	output        string
	keyFile       string
	resourceFile  string
	runtimeConfig bool
	written       bool
}

func asmCommand() *cobra.Command {
	job := asmJob{runtimeConfig: true}
	var library bool
	var defines []string
	cmd := &cobra.Command{
		Use:   "asm FILE.il...",
		Short: "Assemble ILAsm text into a program or library",
		Long: `Assemble ILAsm text into a program or library. Several files make one module, and - is
standard input. A program also gets the runtimeconfig.json that "dotnet OUT" needs, unless
there is one already. After an error nothing is written.`,
		Example: "  cil asm hello.il\n  cil asm library.il --dll --debug -o out/library.dll",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job.inputs, job.options.Kind = args, asm.Program
			if library {
				job.options.Kind = asm.Library
			}
			if job.output == "" && args[0] == input.Stdin {
				return usageError{errors.New("text from standard input needs -o to name the output")}
			}
			job.options.Defines = map[string]string{}
			for _, define := range defines {
				name, text, _ := strings.Cut(define, "=")
				job.options.Defines[name] = text
			}
			diagnostics, err := job.run()
			diagnostics.Print(cmd.ErrOrStderr())
			if err == nil && diagnostics.HasErrors() {
				return exitStatus(exitBadInput)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&job.output, "output", "o", "", "write to `FILE` (default: the first input, with .exe or .dll)")
	flags.BoolVar(&library, "dll", false, "write a library, for which .entrypoint is optional")
	flags.BoolVar(&job.options.Debug, "debug", false, "also write a portable PDB, with the lines of .line or else of the text")
	flags.BoolVar(&job.options.ShortForms, "optimize", false, "use the shortest form of each instruction")
	flags.BoolVar(&job.options.FoldBodies, "fold", false, "let methods with identical bodies share one")
	flags.StringArrayVarP(&job.options.IncludeDirs, "include", "I", nil, "also look in `DIR` for included files, resources and referenced assemblies")
	flags.StringArrayVarP(&defines, "define", "D", nil, "define a macro, as `NAME` or NAME=TEXT")
	flags.StringVar(&job.keyFile, "key", "", "sign with the strong-name key pair in `FILE`.snk")
	flags.StringVar(&job.resourceFile, "win32-resources", "", "embed the Win32 resources in `FILE`, a .res file or COFF object")
	return cmd
}

func withExtension(path, extension string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

// run assembles and writes. Faults in the text are among the diagnostics; the error is any other fault.
func (j *asmJob) run() (asm.Diagnostics, error) {
	if j.output == "" && j.options.Kind == asm.Library {
		j.output = withExtension(j.inputs[0], ".dll")
	} else if j.output == "" {
		j.output = withExtension(j.inputs[0], ".exe")
	}
	sources, err := j.readInputs()
	if err != nil {
		return nil, err
	}
	prepareHeap(sources)
	read := append([]string{j.keyFile, j.resourceFile}, j.inputs...)
	j.options.Name = j.output
	j.options.ReadFile = func(path string) ([]byte, error) {
		read = append(read, path)
		return input.ReadNamedFile(path)
	}
	j.options.OpenReference = input.References(append([]string{filepath.Dir(j.inputs[0])}, j.options.IncludeDirs...)...)
	j.options.DocumentPath = func(name string) string {
		if path, err := filepath.Abs(name); err == nil {
			return path
		}
		return name
	}
	result, err := asm.Assemble(j.options, sources...)
	diagnostics, faulty := errors.AsType[asm.Diagnostics](err)
	switch {
	case faulty && result == nil:
		return diagnostics, nil
	case err != nil && !faulty:
		return nil, err
	case err == nil:
		diagnostics = result.Warnings
	}
	err = j.write(result, read)
	j.written = err == nil
	return diagnostics, err
}

// prepareHeap suits Go's heap to the assembler, which allocates about as much as it reads and
// keeps nearly all of it until the end.
func prepareHeap(sources []asm.Source) {
	const worthHugePages = 8 << 20
	debug.SetGCPercent(1200)
	size := 0
	for _, source := range sources {
		size += len(source.Text)
	}
	if size >= worthHugePages {
		useHugePages(size) // Page faults would take a tenth of the time.
	}
}

func (j *asmJob) readInputs() (sources []asm.Source, err error) {
	for _, path := range j.inputs {
		source, err := input.ReadSource(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	image := &j.options.Image
	if image.Key, err = parseFile(j.keyFile, metadata.ParseStrongNameKey); err != nil {
		return nil, err
	}
	image.Win32Resources, err = parseFile(j.resourceFile, metadata.ParseWin32Resources)
	return sources, err
}

// parseFile reads the file that an option names, if it names one.
func parseFile[T any](path string, parse func([]byte) (T, error)) (value T, err error) {
	if path == "" {
		return value, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if value, err = parse(data); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// runtimeConfig lets a program run on the newest .NET that is installed.
const runtimeConfig = `{
  "runtimeOptions": {
    "framework": { "name": "Microsoft.NETCore.App", "version": "6.0.0" },
    "rollForward": "LatestMajor"
  }
}
`

func (j *asmJob) write(result *asm.Result, read []string) error {
	outputs := []safefile.Output{{Path: j.output, Data: result.Image}}
	if info, err := os.Stat(j.output); err != nil || info.Mode().IsRegular() { // nothing goes beside /dev/null
		if pdb := withExtension(j.output, ".pdb"); result.PDB != nil && pdb == j.output {
			return fmt.Errorf("the output %s has the name of its own PDB", j.output)
		} else if result.PDB != nil {
			outputs = append(outputs, safefile.Output{Path: pdb, Data: result.PDB})
		}
		config := withExtension(j.output, ".runtimeconfig.json")
		if _, err := os.Lstat(config); j.runtimeConfig && result.IsProgram && errors.Is(err, fs.ErrNotExist) {
			outputs = append(outputs, safefile.Output{Path: config, Data: []byte(runtimeConfig)})
		}
	}
	for _, output := range outputs {
		if err := safefile.CheckDistinct(output.Path, read...); err != nil {
			return err
		}
	}
	return safefile.WriteAll(outputs...)
}
