package explorer

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/cil/cil/decompile"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/universe"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/verify"
)

// wholeModule is the token of a module's one row, and so stands for the document itself.
const wholeModule metadata.Token = 1

// A shelf holds the assemblies that the user named, and those that links have led to.
type shelf struct {
	lock      sync.Mutex
	documents []*document
}

// A document is an open assembly. What takes time is made on first use.
type document struct {
	name     string // unique on the shelf
	assembly *input.Assembly
	file     *metadata.File

	names       *disasm.Names
	linkedNames func() *disasm.Names // with tokens, which become links
	universe    func() (*universe.Universe, error)
	inspector   func() (*verify.Inspector, error)
	decompiler  func() (*decompile.Decompiler, error)
}

// An item is a row of a document: mostly a type, a member or the module.
type item struct {
	*document
	token metadata.Token
}

func (s *shelf) open(path string) (*document, error) {
	assembly, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	if assembly.IsText {
		return s.add(assembly), nil
	}
	defer func() { _ = assembly.File.Close() }() // It was only read.
	return s.addCopy(path, assembly.File)
}

// addCopy keeps a file in memory, because people rebuild what they are looking at.
func (s *shelf) addCopy(path string, file *metadata.File) (*document, error) {
	if d := withContent(s.all(), file); d != nil {
		return d, nil
	}
	assembly, err := input.FromMemory(path, bytes.Clone(file.Bytes()))
	if err != nil {
		return nil, err
	}
	return s.add(assembly), nil
}

func (s *shelf) add(assembly *input.Assembly) *document {
	s.lock.Lock()
	defer s.lock.Unlock()
	if d := withContent(s.documents, assembly.File); d != nil {
		return d
	}
	d := newDocument(assembly)
	taken := func(other *document) bool { return other.name == d.name }
	for name, n := d.name, 2; slices.ContainsFunc(s.documents, taken); n++ {
		d.name = name + " (" + strconv.Itoa(n) + ")"
	}
	s.documents = append(s.documents, d)
	return d
}

func withContent(documents []*document, file *metadata.File) *document {
	for _, d := range documents {
		if bytes.Equal(d.file.Bytes(), file.Bytes()) {
			return d
		}
	}
	return nil
}

func newDocument(assembly *input.Assembly) *document {
	f := assembly.File
	pdb, _ := assembly.Symbols() // It would only name locals.
	names := disasm.NewNames(f, pdb)
	return &document{
		name:     diag.Printable(cmp.Or(f.Assembly(1).Name, filepath.Base(f.Path))),
		assembly: assembly, file: f, names: names,
		linkedNames: sync.OnceValue(names.WithTokens),
		universe:    sync.OnceValues(func() (*universe.Universe, error) { return universe.Open(assembly, nil, "") }),
		inspector:   sync.OnceValues(func() (*verify.Inspector, error) { return verify.Inspect(f.Path, f.Bytes(), verify.Options{}) }),
		decompiler:  sync.OnceValues(func() (*decompile.Decompiler, error) { return decompile.New(f, decompile.Options{PDB: pdb}) }),
	}
}

func (s *shelf) all() []*document {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.documents)
}

func (s *shelf) named(name string) *document {
	for _, d := range s.all() {
		if d.name == name {
			return d
		}
	}
	return nil
}
