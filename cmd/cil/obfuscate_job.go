package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

// An obfuscateJob finds the files of one run, and decides where its results go.
type obfuscateJob struct {
	options                              obfuscate.Options
	inputs, folders                      []string
	output, mapFile, reportFile, keyFile string

	modules  []*edit.Module // one for each input
	isFolder bool           // the output is one
	read     []string       // the other files that the run depends on, which no output may replace
}

func (j *obfuscateJob) run(cmd *cobra.Command, alsoRead []string) (err error) {
	debug.SetGCPercent(200) // most of what is allocated stays live
	j.read = append(alsoRead, j.keyFile)
	if j.options.Key, err = parseFile(j.keyFile, metadata.ParseStrongNameKey); err != nil {
		return err
	}
	if err := j.open(); err != nil {
		return err
	}
	if err := j.checkSatellites(); err != nil {
		return err
	}
	result, err := obfuscate.Modules(j.modules, j.options)
	if err != nil {
		return err
	}
	outputs, err := j.images()
	if err != nil {
		return err
	}
	if err := j.write(outputs, result); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		cmd.PrintErrln("cil: warning:", diag.Printable(warning))
	}
	return nil
}

func (j *obfuscateJob) open() error {
	for _, folder := range j.folders {
		if _, err := os.ReadDir(folder); err != nil {
			return err
		}
	}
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
		j.read = append(j.read, withExtension(path, ".runtimeconfig.json"))
		if j.modules = append(j.modules, m); !slices.Contains(beside, filepath.Dir(path)) {
			beside = append(beside, filepath.Dir(path))
		}
	}
	j.options.Resolver = notingResolver{edit.NewFolderResolver(slices.Concat(beside, j.folders)...), j}
	j.options.Users = obfuscate.FindUsers(j.modules, beside...)
	j.note(j.options.Users...)
	info, err := os.Stat(j.output)
	j.isFolder = err == nil && info.IsDir() || len(j.inputs) > 1 || os.IsPathSeparator(j.output[len(j.output)-1])
	return nil
}

// note protects the files of the modules.
func (j *obfuscateJob) note(modules ...*edit.Module) {
	for _, m := range modules {
		if path := m.Source().Path; !slices.Contains(j.read, path) {
			j.read = append(j.read, path)
		}
	}
}

// A notingResolver protects the assemblies that it finds.
type notingResolver struct {
	edit.Resolver
	job *obfuscateJob
}

func (r notingResolver) Resolve(ref *edit.AssemblyRef) (*edit.Module, error) {
	m, err := r.Resolver.Resolve(ref)
	if err == nil {
		r.job.note(m)
	}
	return m, err
}

func isILText(path string) bool { return strings.EqualFold(filepath.Ext(path), ".il") }

func (j *obfuscateJob) outputPath(m *edit.Module, from string) string {
	name := filepath.Base(from)
	if isILText(from) {
		name = withExtension(name, ".dll")
	}
	switch {
	case obfuscate.IsSatellite(m) && j.isFolder:
		return filepath.Join(j.output, m.Assembly.Culture, name)
	case j.isFolder:
		return filepath.Join(j.output, name)
	}
	return j.output
}

func (j *obfuscateJob) images() (outputs []safefile.Output, err error) {
	for i, m := range j.modules {
		image, _, err := m.Write()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.inputs[i], err)
		}
		path := j.outputPath(m, j.inputs[i])
		outputs = append(outputs, safefile.Output{Path: path, Data: image})
		if info, err := os.Stat(path); m.EntryPoint == nil || err == nil && !info.Mode().IsRegular() {
			continue
		}
		config, err := os.ReadFile(withExtension(j.inputs[i], ".runtimeconfig.json"))
		if isILText(j.inputs[i]) && err != nil {
			config, err = []byte(runtimeConfig), nil
		}
		if _, absent := os.Lstat(withExtension(path, ".runtimeconfig.json")); err == nil && errors.Is(absent, fs.ErrNotExist) {
			outputs = append(outputs, safefile.Output{Path: withExtension(path, ".runtimeconfig.json"), Data: config})
		}
	}
	return outputs, nil
}

func (j *obfuscateJob) write(outputs []safefile.Output, result *obfuscate.Result) error {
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
	for i, output := range outputs {
		// An assembly may be replaced by its obfuscated self if -o names that very file.
		protected := slices.DeleteFunc(slices.Concat(j.inputs, j.read), func(path string) bool {
			return i < images && output.Path == j.output && slices.Contains(j.inputs, path) && !isILText(path)
		})
		if err := safefile.CheckDistinct(output.Path, protected...); err != nil {
			return err
		}
	}
	for _, output := range outputs {
		if err := os.MkdirAll(filepath.Dir(output.Path), 0o777); err != nil {
			return err
		}
	}
	return safefile.WriteAll(outputs...)
}
