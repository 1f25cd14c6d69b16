package cil

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Assembly is a loaded assembly. As a Target, it has the methods and fields that are outside any class.
type Assembly struct {
	runtime *Runtime
	module  *types.Module
	origin
}

// origin is where an assembly came from.
type origin struct {
	beside fs.FS // where its references are looked for, or nil
	parse  func(name string, content []byte) (*input.Assembly, error)
}

// parserIn lets text include the files of one file system, which may be nil, and no others.
func parserIn(files fs.FS) func(string, []byte) (*input.Assembly, error) {
	return func(name string, content []byte) (*input.Assembly, error) { return input.FromFS(files, name, content) }
}

// Load loads an assembly, or ILAsm text, from memory. name is the file's, for messages.
// Assemblies that it refers to must be loaded before the code that needs them runs.
// Text can include no file.
func (r *Runtime) Load(name string, content []byte) (*Assembly, error) {
	return r.load(name, slices.Clone(content), origin{nil, parserIn(nil)})
}

// LoadFile loads an assembly or ILAsm text. Those that it refers to are looked for beside it.
func (r *Runtime) LoadFile(name string) (*Assembly, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return r.load(full, content, origin{os.DirFS(filepath.Dir(full)), input.FromMemory})
}

// LoadFS is LoadFile for a file system, such as an embed.FS.
func (r *Runtime) LoadFS(files fs.FS, name string) (*Assembly, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	folder, err := fs.Sub(files, path.Dir(name))
	if err != nil {
		return nil, err
	}
	return r.load(name, content, origin{folder, parserIn(files)})
}

func (r *Runtime) load(name string, content []byte, from origin) (a *Assembly, err error) {
	err = r.do(context.Background(), func(t *vm.Thread) error {
		if a, err = r.open(name, content, from); err != nil {
			return err
		}
		if !t.Register(a.module) {
			return fmt.Errorf("%s: an assembly named %s is loaded already", name, a.module.Name())
		}
		r.remember(a)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

func (r *Runtime) open(name string, content []byte, from origin) (*Assembly, error) {
	opened, err := from.parse(name, content)
	if err != nil {
		return nil, err
	}
	return &Assembly{r, r.vm.AddModule(opened.File, name, opened), from}, nil
}

func (r *Runtime) remember(a *Assembly) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.assemblies = append(r.assemblies, a)
}

func (r *Runtime) loaded() []*Assembly {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.assemblies
}

// findBeside looks beside the assembly that refers to a name, and then beside the others.
func (r *Runtime) findBeside(from *types.Module, name types.AssemblyName) (*types.Module, error) {
	neighbours := slices.Clone(r.loaded())
	if i := slices.IndexFunc(neighbours, func(a *Assembly) bool { return a.module == from }); i > 0 {
		neighbours[0], neighbours[i] = neighbours[i], neighbours[0]
	}
	for _, neighbour := range neighbours {
		for _, extension := range [...]string{".dll", ".exe", ".il"} {
			file := path.Join(name.Culture, name.Name+extension)
			if neighbour.beside == nil || !fs.ValidPath(file) || strings.ContainsAny(name.Name, `/\`) {
				continue
			}
			content, err := fs.ReadFile(neighbour.beside, file)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			var a *Assembly
			if err == nil {
				a, err = r.open(filepath.Join(filepath.Dir(neighbour.module.Path), file), content, neighbour.origin)
			}
			if err != nil {
				return nil, &types.Error{Kind: types.BadImage, Name: name.Name, Message: fmt.Sprintf("Could not load '%s': %v", file, err), Err: err}
			}
			if name.Culture == "" && r.vm.Register(a.module) {
				r.remember(a)
			}
			return a.module, nil
		}
	}
	return nil, nil
}

// RunMain runs the entry point as a process would: it waits for the program's
// foreground threads, and the runtime then ends. The error is nil if the program
// chose its status, by returning or by Environment.Exit.
func (a *Assembly) RunMain(ctx context.Context) (status int, err error) {
	rt := a.runtime.vm
	if err := a.runtime.do(ctx, func(*vm.Thread) error { return nil }); err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { rt.Cancel(ctx) })()
	exit, err := rt.RunEntry(a.module)
	if err != nil {
		return 0, fmt.Errorf("cil: %w", err)
	}
	if exit.Reason != "" {
		return exit.Status, publicError(exit)
	}
	return exit.Status, nil
}

func (a *Assembly) owner() *Runtime { return a.runtime }

func (a *Assembly) members(*vm.Thread) (*types.Type, vm.Ref) {
	return vm.Must(a.module.GlobalType()), 0
}
