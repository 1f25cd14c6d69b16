// Package aot compiles a program ahead of time: into a bundle, an executable or the code cache.
package aot

import (
	"errors"
	"fmt"
	"io"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/codecache"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Options says what to compile.
type Options struct {
	Program string
	Library string   // as in launch.Options
	Include []string // more assemblies, by name or path, and shared objects
	Profile string   // a file that Profile made, or empty
	// IsLibrary allows a Program without an entry point, whose [DllImport("go")] methods an embedder supplies.
	IsLibrary bool

	Warnings io.Writer
	// Progress, if set, hears how many methods are compiled, and how many may be.
	Progress func(done, total int)
}

// Result is a built program.
type Result struct {
	Bundle []byte
	Inputs []string // the files that went into it
}

// base is where built code is linked to run. It is fixed so that builds are reproducible.
const base = 0x2c11 << 32

// Build makes a bundle. The same inputs give the same bytes. It runs none of the program.
func Build(options Options) (result Result, err error) {
	config := vm.Config{Program: options.Program, Stderr: options.Warnings, Storage: Recorder()}
	if options.Profile != "" {
		if config.Storage.Image, err = readProfile(options.Profile); err != nil {
			return result, err
		}
		result.Inputs = append(result.Inputs, options.Profile)
	}
	if options.IsLibrary {
		config.Import = importFromGo
	}
	names, natives, err := includePaths(&config, options.Include)
	if err != nil {
		return result, err
	}
	read := func(path string) { result.Inputs = append(result.Inputs, path) }
	rt, err := launch.New(launch.Options{Config: config, Library: options.Library, WithoutLines: true, Read: read})
	if err != nil {
		return result, err
	}
	defer func() { _ = rt.Close() }() // The result stands without.
	if options.Profile != "" {
		if err := checkProfile(rt, config.Storage.Image); err != nil {
			return result, fmt.Errorf("%s: %w", options.Profile, err)
		}
	}
	files, err := compile(rt, options, names)
	if err != nil {
		return result, err
	}
	files.natives = append(natives, files.natives...)
	items, err := files.items()
	if err != nil {
		return result, err
	}
	if recording := rt.Recording(); !recording.IsEmpty() {
		all, selection := recording.Image()
		code, err := link(items, all.Select(selection), !options.IsLibrary)
		if err != nil {
			return result, err
		}
		items = append(items, bundle.Item{Kind: bundle.Code, Name: bundle.Version(), Data: code})
	}
	return Result{bundle.Encode(items), append(result.Inputs, files.inputs...)}, nil
}

// compile loads what the program can need, and leaves its code in the runtime's recording.
func compile(rt *vm.Runtime, options Options, included []string) (*collector, error) {
	program, err := rt.LoadFile(options.Program)
	if err != nil {
		return nil, err
	}
	main, err := rt.EntryPoint(program)
	if err != nil && !options.IsLibrary {
		return nil, fmt.Errorf("%s: %w", options.Program, err)
	}
	files := &collector{rt: rt, program: program, warnings: options.Warnings, absent: map[string]bool{}}
	if err := files.collect(included); err != nil {
		return nil, err
	}
	// On the built-in library, code would keep the error for an assembly that is supplied later.
	if amd64.Available() && rt.Stores() && (!files.incomplete || !rt.Config.DeferLoadErrors) {
		compileReachable(rt, main, files, options.Progress)
	}
	return files, nil
}

// importFromGo makes code call the embedder's functions as natives, which it finds when it runs.
func importFromGo(m *types.Method) vm.Native {
	if _, ok := launch.GoImport(m); ok {
		return func(*vm.Call) {}
	}
	return nil
}

// link installs code in a runtime that has nothing but the bundle's items, and returns the linked image.
func link(items []bundle.Item, code *image.Image, trim bool) (linked []byte, err error) {
	code.Base = base
	storage := &vm.Storage{Image: code, Trim: trim, Linked: func(im *image.Image) { linked = im.Encode() }}
	rt, err := launch.New(launch.Options{Config: vm.Config{Stderr: io.Discard, Storage: storage}, Bundle: &bundle.Bundle{Items: items}})
	if err != nil {
		return nil, err
	}
	if linked == nil {
		linked = code.Encode()
	}
	return linked, rt.Close()
}

// Fill puts a program's reachable code in a cache, ready to run. Only Program, Warnings and Progress count.
func Fill(cache codecache.Folder, options Options) error {
	// A runtime stores what it has compiled when it ends, and the next one links that.
	for _, compiles := range [...]bool{true, false} {
		var failure error
		rt, err := launch.New(launch.Options{
			Config:  vm.Config{Program: options.Program, Stderr: options.Warnings},
			Library: launch.DotNet, Cache: &cache, CacheFailed: func(err error) { failure = err },
		})
		if err != nil {
			return err
		}
		if !rt.Stores() {
			err = errors.New("there is no cache on this system, because it has no JIT")
		} else if compiles {
			_, err = compile(rt, options, nil)
		}
		if err := errors.Join(err, rt.Close(), failure); err != nil {
			return err
		}
		options.Warnings = io.Discard
	}
	return nil
}
