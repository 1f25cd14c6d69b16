package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

type obfuscateJob struct {
	options                              obfuscate.Options
	inputs, folders                      []string
	output, mapFile, reportFile, keyFile string
}

func obfuscateCommand() *cobra.Command {
	var job obfuscateJob
	var restore string
	keep := patternFlag{name: "keep", into: &job.options.Keep}
	cmd := &cobra.Command{
		Use:   "obfuscate FILE... -o OUT",
		Short: "Make assemblies harder to read, without changing what they do",
		Long: `Rename what nothing can observe, hide string literals and drop debug information.
Give assemblies that share internals together; OUT is then a folder. This slows a reader
down, and hides no secret.

With --restore, put the real names back into a stack trace, from a file or standard input.`,
		Example: "  cil obfuscate app.dll -o out/app.dll --map app.map.json\n  cil obfuscate --restore app.map.json crash.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			if restore != "" && len(args) <= 1 {
				return restoreNames(cmd, restore, args)
			} else if restore != "" {
				return usageError{errors.New("--restore takes at most one file of text")}
			} else if len(args) == 0 || job.output == "" {
				return usageError{errors.New("give at least one assembly, and -o to name the output")}
			} else if err := keep.compile(); err != nil {
				return err
			}
			job.inputs = args
			err := job.run(cmd, keep.files)
			if faults, ok := errors.AsType[diag.List](err); ok {
				faults.Print(cmd.ErrOrStderr())
				return exitStatus(exitBadInput)
			} else if err != nil {
				return errors.New(diag.Printable(err.Error()))
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&job.output, "output", "o", "", "write to `OUT`: a file, or a folder")
	flags.StringVar(&job.mapFile, "map", "", "write the renaming to `FILE`")
	flags.StringVar(&job.reportFile, "report", "", "write what was kept, and why, to `FILE`")
	flags.StringArrayVar(&keep.inline, "keep", nil, "keep the names where Namespace.Type::Member matches `REGEXP`")
	flags.StringArrayVar(&keep.files, "keep-file", nil, "like --keep, for each line of `FILE`")
	flags.BoolVar(&job.options.KeepStrings, "keep-strings", false, "leave string literals readable")
	flags.BoolVar(&job.options.Flatten, "flatten", false, "also flatten control flow, which slows the program")
	flags.Uint64Var(&job.options.Seed, "seed", 0, "choose other names and keys")
	flags.StringVar(&job.keyFile, "key", "", "sign again with the strong-name key pair in `FILE`.snk")
	flags.StringArrayVarP(&job.folders, "reference", "r", nil, "also look for referenced assemblies in `DIR`")
	flags.StringVar(&restore, "restore", "", "restore the names in a stack trace by `MAP`")
	cmd.MarkFlagsMutuallyExclusive("restore", "output")
	return cmd
}

func restoreNames(cmd *cobra.Command, mapFile string, args []string) error {
	decode := func(data []byte) []byte {
		if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
			return text
		}
		return data
	}
	names, err := parseFile(mapFile, func(data []byte) (*obfuscate.Map, error) { return obfuscate.ParseMap(decode(data)) })
	if err != nil {
		return err
	}
	source, err := input.ReadSource(append(args, input.Stdin)[0])
	if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), names.Restore(string(decode(source.Text))))
	return err
}

func (j *obfuscateJob) run(cmd *cobra.Command, alsoRead []string) (err error) {
	debug.SetGCPercent(200) // most of what is allocated stays live
	if j.options.Key, err = parseFile(j.keyFile, metadata.ParseStrongNameKey); err != nil {
		return err
	}
	var modules []*edit.Module
	var beside []string
	for _, path := range j.inputs {
		opened, err := input.Open(path)
		if err != nil {
			return err
		}
		m, err := edit.Load(opened.File, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if modules = append(modules, m); !slices.Contains(beside, filepath.Dir(path)) {
			beside = append(beside, filepath.Dir(path))
		}
	}
	j.options.Resolver = edit.NewFolderResolver(slices.Concat(beside, j.folders)...)
	j.options.Users = obfuscate.FindUsers(modules, beside...)
	result, err := obfuscate.Modules(modules, j.options)
	if err != nil {
		return err
	}
	outputs, err := j.images(modules)
	if err != nil {
		return err
	}
	if err := j.write(outputs, result, append(alsoRead, j.keyFile)); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		cmd.PrintErrln("cil: warning:", diag.Printable(warning))
	}
	return nil
}

func (j *obfuscateJob) images(modules []*edit.Module) (outputs []safefile.Output, err error) {
	info, err := os.Stat(j.output)
	isFolder := err == nil && info.IsDir() || len(modules) > 1 || os.IsPathSeparator(j.output[len(j.output)-1])
	for i, m := range modules {
		image, _, err := m.Write()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.inputs[i], err)
		}
		path, isText := j.output, strings.EqualFold(filepath.Ext(j.inputs[i]), ".il")
		if isFolder {
			if path = filepath.Join(j.output, filepath.Base(j.inputs[i])); isText {
				path = withExtension(path, ".dll")
			}
		}
		outputs = append(outputs, safefile.Output{Path: path, Data: image})
		if info, err := os.Stat(path); m.EntryPoint == nil || err == nil && !info.Mode().IsRegular() {
			continue
		}
		config, err := os.ReadFile(withExtension(j.inputs[i], ".runtimeconfig.json"))
		if isText && err != nil {
			config, err = []byte(runtimeConfig), nil
		}
		if _, absent := os.Lstat(withExtension(path, ".runtimeconfig.json")); err == nil && errors.Is(absent, fs.ErrNotExist) {
			outputs = append(outputs, safefile.Output{Path: withExtension(path, ".runtimeconfig.json"), Data: config})
		}
	}
	if isFolder {
		return outputs, os.MkdirAll(j.output, 0o777)
	}
	return outputs, nil
}

func (j *obfuscateJob) write(outputs []safefile.Output, result *obfuscate.Result, alsoRead []string) error {
	images := len(outputs)
	if j.mapFile != "" {
		data, err := json.MarshalIndent(result.Map, "", " ")
		if err != nil {
			return err
		}
		outputs = append(outputs, safefile.Output{Path: j.mapFile, Data: append(data, '\n')})
	}
	if j.reportFile != "" {
		var report []byte
		for _, k := range result.Kept {
			report = fmt.Appendf(report, "%s\t%s\t%s\n", diag.Printable(k.Assembly), diag.Printable(k.Name), diag.Printable(k.Reason))
		}
		outputs = append(outputs, safefile.Output{Path: j.reportFile, Data: report})
	}
	written := map[string]bool{}
	for i, output := range outputs {
		// An assembly may be replaced by its obfuscated self if -o names that very file.
		protected := slices.DeleteFunc(slices.Concat(j.inputs, alsoRead), func(path string) bool {
			return i < images && output.Path == j.output && slices.Contains(j.inputs, path) && !strings.EqualFold(filepath.Ext(path), ".il")
		})
		path, err := filepath.Abs(output.Path)
		if err = errors.Join(err, safefile.CheckDistinct(output.Path, protected...)); err != nil {
			return err
		} else if written[path] {
			return fmt.Errorf("two outputs have the name %s", output.Path)
		}
		written[path] = true
	}
	return safefile.WriteAll(outputs...)
}
