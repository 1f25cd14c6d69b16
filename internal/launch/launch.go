// Package launch puts a runtime together: it chooses the class library and the
// back end, and reads the files that the .NET SDK leaves beside a program.
package launch

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/codecache"
	"github.com/cil/cil/internal/corelib/builtin"
	"github.com/cil/cil/internal/corelib/dotnet"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// The class libraries.
const (
	Builtin = "builtin"
	DotNet  = "dotnet"
)

// Options says what runtime to make.
type Options struct {
	vm.Config
	Library string // empty means .NET's if it is installed
	Engine  string // empty means the fastest that this system has

	// WithoutLines assembles text to the same bytes wherever it lies.
	WithoutLines bool
	// Read, if set, hears of the files of the program that are read, on any thread.
	Read func(path string)
	// Bundle, if set, supplies the Program, its class library and its code.
	Bundle *bundle.Bundle
	// Cache, if set, supplies compiled code, and gets what is new when the run ends.
	Cache *codecache.Folder
	// CacheFailed, if set, hears why that could not be stored.
	CacheFailed func(error)
}

// ChoiceError reports a library or engine that does not exist.
type ChoiceError struct{ What, Given, Known string }

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("unknown %s %q: choose %s", e.What, e.Given, e.Known)
}

// New makes a runtime. If there is a Program, assemblies are also looked for beside it.
func New(options Options) (*vm.Runtime, error) {
	config := options.Config
	newEngine, err := chooseEngine(options.Engine)
	if err != nil {
		return nil, err
	}
	if config.Open == nil {
		config.Open = options.opener()
	}
	if options.Bundle != nil {
		if err := errors.Join(mountBundle(options.Bundle, &config), options.useBundledCode(&config)); err != nil {
			return nil, err
		}
	}
	if config.Program != "" {
		folder, err := filepath.Abs(filepath.Dir(config.Program))
		if err != nil {
			return nil, err
		}
		config.SearchPath = append([]string{folder}, config.SearchPath...)
		config.NativePath = append([]string{folder}, config.NativePath...)
	}
	library, libraryFolder, err := options.chooseLibrary(&config)
	if err != nil {
		return nil, err
	}
	if err := applyHeapLimit(&config); err != nil {
		return nil, err
	}
	var rt *vm.Runtime
	if session := options.openCache(&config, libraryFolder); session != nil {
		defer session.Started()
		config.Storage = &session.Storage
		config.Ended = func(exit *vm.Exit) {
			if err := session.Finish(rt); err != nil && options.CacheFailed != nil {
				options.CacheFailed(err)
			}
			if options.Ended != nil {
				options.Ended(exit)
			}
		}
	}
	var base uintptr
	if config.Storage != nil {
		base = uintptr(config.Storage.Image.Base)
	}
	backEnd, err := newEngine(base)
	if err != nil {
		return nil, err
	}
	rt, err = vm.New(config, library, backEnd)
	return rt, err
}

// chooseLibrary also returns the library's folder, if it has one.
func (o *Options) chooseLibrary(config *vm.Config) (vm.Library, string, error) {
	if o.Bundle != nil {
		library, err := bundledLibrary(o.Bundle, config)
		return library, "", err
	}
	name := o.Library
	if name != "" && name != Builtin && name != DotNet {
		return nil, "", &ChoiceError{"library", name, "builtin or dotnet"}
	}
	// The library for Windows reaches the console and all else through calls to C, which cil cannot make there.
	onWindows := runtime.GOOS == "windows"
	if name == DotNet && onWindows {
		return nil, "", errors.New(".NET's class library cannot be used on Windows: use --library builtin, or run cil under WSL")
	}
	if name != Builtin && !onWindows {
		framework, err := locate.DotNet()
		if err == nil {
			if err := readHostFiles(config, framework); err != nil {
				return nil, "", err
			}
			o.noteRead(hostFiles(config.Program))
			config.Component = componentReader(framework)
			library, err := dotnet.Open(framework)
			return library, framework.Dir, err
		}
		if _, absent := errors.AsType[*locate.NotFoundError](err); !absent || name == DotNet {
			return nil, "", fmt.Errorf("%w\nInstall it from https://dot.net, or set DOTNET_ROOT to its folder", err)
		}
	}
	config.DeferLoadErrors = true
	return builtin.New(), "", nil
}

// opener reads assemblies and ILAsm text, and prints the assembler's warnings.
func (o *Options) opener() func(string) (*metadata.File, vm.LineTable, error) {
	open, warnings := input.Open, o.Stderr
	if o.WithoutLines {
		open = input.OpenWithoutLines
	}
	return func(path string) (*metadata.File, vm.LineTable, error) {
		assembly, err := open(path)
		if err != nil {
			return nil, nil, err
		}
		assembly.Warnings.Print(warnings)
		o.noteRead(append(assembly.Included, path)...)
		return assembly.File, assembly, nil
	}
}

func (o *Options) noteRead(paths ...string) {
	for _, path := range paths {
		if o.Read != nil {
			o.Read(path)
		}
	}
}
