// Package aot compiles a program ahead of time, into a bundle or an executable.
package aot

import (
	"fmt"
	"io"
	"os"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Options says what to build.
type Options struct {
	Program string
	Library string   // as in launch.Options
	Include []string // more assemblies, by name or path
	// IsLibrary allows a Program without an entry point, and compiles all that it has.
	IsLibrary bool

	Warnings io.Writer
	// Progress, if set, hears how many methods are compiled, and how many may be.
	Progress func(done, total int)
}

// Result is a built program.
type Result struct {
	Bundle  []byte
	Inputs  []string // the files that went into it
	Methods int      // that have machine code
}

// base is where built code is linked to run. It is fixed so that builds are reproducible.
const base = 0x2c11 << 32

// Build makes a bundle. The same inputs give the same bytes. It runs none of the program.
func Build(options Options) (result Result, err error) {
	config := vm.Config{Program: options.Program, Stderr: options.Warnings, Env: os.Environ()}
	config.Storage = &vm.Storage{Image: &image.Image{Header: image.Header{Vectors: amd64.HasAVX2()}}, Record: true}
	if options.IsLibrary {
		config.Import = importFromGo
	}
	names, err := includePaths(&config, options.Include)
	if err != nil {
		return result, err
	}
	rt, err := launch.New(launch.Options{Config: config, Library: options.Library})
	if err != nil {
		return result, err
	}
	defer func() { _ = rt.Close() }() // The result stands without.
	program, err := rt.LoadFile(options.Program)
	if err != nil {
		return result, err
	}
	main, err := rt.EntryPoint(program)
	if err != nil && !options.IsLibrary {
		return result, fmt.Errorf("%s: %w", options.Program, err)
	}
	files := &collector{rt: rt, program: program, warnings: options.Warnings}
	if err := files.collect(names); err != nil {
		return result, err
	}
	var code *image.Image
	// On the built-in library, code would keep the error for an assembly that the embedder may yet supply.
	if amd64.Available() && (!files.incomplete || !rt.Config.DeferLoadErrors) {
		code = compileReachable(rt, main, files, options.Progress)
	}
	items, err := files.items()
	if err != nil {
		return result, err
	}
	if code != nil {
		linked, err := link(items, code)
		if err != nil {
			return result, err
		}
		items, result.Methods = append(items, bundle.Item{Kind: bundle.Code, Name: bundle.Version(), Data: linked}), len(code.Methods())
	}
	result.Bundle, result.Inputs = bundle.Encode(items), files.inputs
	return result, nil
}

// importFromGo makes code call the embedder's functions as natives, which it finds when it runs.
func importFromGo(m *types.Method) vm.Native {
	if _, ok := launch.GoImport(m); ok {
		return func(*vm.Call) {}
	}
	return nil
}

// link installs code in a runtime that has nothing but the bundle's items, and returns the linked image.
func link(items []bundle.Item, code *image.Image) (linked []byte, err error) {
	code.Base = base
	storage := &vm.Storage{Image: code, Linked: func(im *image.Image) { linked = im.Encode() }}
	rt, err := launch.New(launch.Options{Config: vm.Config{Stderr: io.Discard, Storage: storage}, Bundle: &bundle.Bundle{Items: items}})
	if err != nil {
		return nil, err
	}
	if linked == nil {
		linked = code.Encode()
	}
	return linked, rt.Close()
}
