// Package native lists a method's optimised x86-64 code beside its CIL, without running the program.
package native

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// A Compiler compiles the methods of one assembly.
type Compiler struct {
	runtime *vm.Runtime
	module  *types.Module
	names   *disasm.Names
}

// Open loads an assembly as cil run would. The caller closes the compiler.
func Open(f *metadata.File, names *disasm.Names) (*Compiler, error) {
	rt, err := launch.New(launch.Options{Config: vm.Config{Program: f.Path, Stdout: io.Discard, Stderr: io.Discard}})
	if err != nil {
		return nil, err
	}
	c := &Compiler{runtime: rt, names: names, module: rt.Loader.CoreModule()}
	if !bytes.Equal(f.Bytes(), c.module.File().Bytes()) { // There can be only one System.Object.
		c.module = rt.AddModule(f, f.Path, nil)
	}
	return c, nil
}

// Close frees the compiler's memory.
func (c *Compiler) Close() { _ = c.runtime.Close() } // Nothing was written.

// List compiles a MethodDef. Generic parameters become the first of int32, char and object that fits.
func (c *Compiler) List(token metadata.Token) (*Listing, error) {
	listing, err := c.list(token)
	if err != nil {
		return nil, fmt.Errorf("cannot compile %s: %w", c.names.Token(0, token), err)
	}
	return listing, nil
}

func (c *Compiler) list(token metadata.Token) (*Listing, error) {
	m, err := c.module.Method(token, types.Context{})
	if err != nil {
		return nil, err
	}
	body, ok, err := m.ReadBody()
	if err != nil {
		return nil, err
	}
	if !ok {
		return nil, errors.New("it has no body")
	}
	if m.IsOpen() {
		if m, err = c.instantiate(m); err != nil {
			return nil, err
		}
	}
	f, err := c.runtime.Optimized(m)
	if err != nil {
		return nil, err
	}
	code, err := amd64.List(f, c.runtime.Engine.HasVectors())
	if err != nil {
		return nil, err
	}
	return newListing(f, code, c.decode(token, body.Code)), nil
}

func (c *Compiler) instantiate(m *types.Method) (*types.Method, error) {
	loader := c.runtime.Loader
	for _, argument := range []*types.Type{loader.Primitive(types.I4), loader.Primitive(types.Char), loader.Core(types.Object)} {
		if closed, err := instantiateWith(m, argument); err == nil {
			return closed, nil
		}
	}
	return nil, errors.New("it is generic, and its constraints allow none of int32, char and object")
}

func instantiateWith(m *types.Method, argument *types.Type) (*types.Method, error) {
	repeat := func(like []*types.Type) []*types.Type { return slices.Repeat([]*types.Type{argument}, len(like)) }
	if m.Owner.IsGenericDefinition() {
		owner, err := m.Owner.Instantiate(repeat(m.Owner.Args)...)
		if err != nil {
			return nil, err
		}
		if err := owner.CheckConstraints(); err != nil {
			return nil, err
		}
		m = owner.MethodFor(m)
	}
	if !m.IsGeneric() {
		return m, nil
	}
	m, err := m.Instantiate(repeat(m.Args)...)
	if err != nil {
		return nil, err
	}
	return m, m.CheckConstraints()
}
