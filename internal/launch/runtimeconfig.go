package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/vm"
)

const (
	baseFramework  = "Microsoft.NETCore.App"
	supportedMajor = 10
)

type frameworkReference struct{ Name, Version string }

type runtimeConfig struct {
	RuntimeOptions struct {
		Framework        frameworkReference
		Frameworks       []frameworkReference
		ConfigProperties map[string]json.RawMessage
	}
}

func hostFiles(program string) (settings, dependencies string) {
	stem := strings.TrimSuffix(program, filepath.Ext(program))
	return stem + ".runtimeconfig.json", stem + ".deps.json"
}

// readHostFiles applies NAME.runtimeconfig.json and NAME.deps.json, where they exist.
func readHostFiles(config *vm.Config, framework locate.Framework) error {
	if config.Program == "" {
		return nil
	}
	settings, dependencies := hostFiles(config.Program)
	var file runtimeConfig
	if err := readJSON(settings, &file); err != nil {
		return err
	}
	options := file.RuntimeOptions
	properties := map[string]string{}
	for name, raw := range options.ConfigProperties {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		properties[name] = text
	}
	maps.Copy(properties, config.Properties)
	config.Properties = properties
	for _, reference := range append(options.Frameworks, options.Framework) {
		if err := addFramework(config, framework, reference); err != nil {
			return fmt.Errorf("%s: %w", config.Program, err)
		}
	}
	return readDependencies(config, framework, dependencies)
}

// readJSON leaves value alone if there is no such file.
func readJSON[T any](path string, value *T) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// addFramework finds a shared framework. A program for an older .NET runs on this one.
func addFramework(config *vm.Config, base locate.Framework, reference frameworkReference) error {
	if versionParts(reference.Version)[0] > supportedMajor {
		return fmt.Errorf("it needs %s %s, but cil runs programs on .NET %d", reference.Name, reference.Version, supportedMajor)
	}
	if reference.Name == "" || reference.Name == baseFramework {
		return nil
	}
	parent := filepath.Join(base.Root, "shared", filepath.Base(reference.Name))
	entries, _ := os.ReadDir(parent) // A folder that cannot be read holds no version.
	newest := ""
	for _, entry := range entries {
		if parts := versionParts(entry.Name()); parts[0] == supportedMajor && slices.Compare(parts, versionParts(newest)) > 0 {
			newest = entry.Name()
		}
	}
	if newest == "" {
		return &locate.NotFoundError{What: fmt.Sprintf("version %d of the framework %s", supportedMajor, reference.Name), Looked: []string{parent}}
	}
	config.SearchPath = append(config.SearchPath, filepath.Join(parent, newest))
	config.NativePath = append(config.NativePath, filepath.Join(parent, newest))
	return nil
}

// versionParts returns at least one number. A part that is no number, as in a preview, counts as zero.
func versionParts(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}

// applyHeapLimit reads .NET's two settings for it, unless the embedder has chosen.
func applyHeapLimit(config *vm.Config) error {
	const variable, property = "DOTNET_GCHeapHardLimit", "System.GC.HeapHardLimit"
	name, text, base := property, config.Properties[property], 0
	for _, entry := range config.Env {
		if value, ok := strings.CutPrefix(entry, variable+"="); ok {
			name, text, base = variable, strings.TrimPrefix(value, "0x"), 16
		}
	}
	if text == "" || config.HeapLimit != 0 {
		return nil
	}
	limit, err := strconv.ParseUint(text, base, 64)
	if err != nil {
		return fmt.Errorf("%s is not a number of bytes: %q", name, text)
	}
	config.HeapLimit = limit
	return nil
}
