// Package input opens what a command is given: an assembly, or ILAsm text that it assembles in memory.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/mapfile"
	"github.com/cil/cil/metadata"
)

// Stdin is the path that means standard input, and stdinName what messages call it.
const (
	Stdin     = "-"
	stdinName = "stdin"
)

// An Assembly is an opened module.
type Assembly struct {
	File     *metadata.File // its Path is the path given, also for text
	IsText   bool
	PDB      []byte    // for text: a portable PDB with the line of every instruction
	Warnings diag.List // of the assembler
	Included []string  // the other files that text names

	symbols struct {
		sync.Once
		pdb *metadata.PDB
		err error
	}
}

// Open opens a PE file, or assembles a file of text. A file is text if its name says so, or
// if it is a stream, unless it starts like a PE file. For faulty text the error is a [diag.List].
func Open(path string) (*Assembly, error) { return open(path, true) }

// OpenWithoutLines is Open, but text gets no PDB, so its bytes do not depend on its path.
func OpenWithoutLines(path string) (*Assembly, error) { return open(path, false) }

func open(path string, lines bool) (*Assembly, error) {
	if path != Stdin && !hasTextName(path) {
		if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
			file, err := metadata.Open(path)
			if extension := strings.ToLower(filepath.Ext(path)); errors.Is(err, metadata.ErrNotAssembly) && extension != ".dll" && extension != ".exe" {
				return nil, fmt.Errorf("%w; if it is ILAsm text, give it a name that ends in .il", err)
			} else if err != nil {
				return nil, err
			}
			return &Assembly{File: file}, nil
		}
	}
	source, err := ReadSource(path)
	if err != nil {
		return nil, err
	}
	return fromMemory(source.Name, source.Text, lines)
}

func hasTextName(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".il", ".cil", ".msil":
		return true
	}
	return false
}

// FromMemory is like Open for the content of a file, which must not change afterwards.
func FromMemory(path string, data []byte) (*Assembly, error) { return fromMemory(path, data, true) }

func fromMemory(path string, data []byte, lines bool) (*Assembly, error) {
	return parse(path, data, asm.Options{Debug: lines, ReadFile: ReadNamedFile, OpenReference: References(filepath.Dir(path))})
}

// FromFS is like FromMemory, but the files that text names are those of a file system. If that is nil, there are none.
func FromFS(files fs.FS, path string, data []byte) (*Assembly, error) {
	installed := References()
	if files == nil {
		return parse(path, data, asm.Options{Debug: true, OpenReference: installed})
	}
	read := func(name string) ([]byte, error) { return fs.ReadFile(files, filepath.ToSlash(name)) }
	return parse(path, data, asm.Options{Debug: true, ReadFile: read, OpenReference: func(name string) (*metadata.File, error) {
		if image, err := read(filepath.Join(filepath.Dir(path), name+".dll")); err == nil {
			return metadata.Parse(image)
		}
		return installed(name)
	}})
}

func parse(path string, data []byte, options asm.Options) (*Assembly, error) {
	a := &Assembly{IsText: !bytes.HasPrefix(data, []byte("MZ"))}
	if a.IsText {
		options.IgnoreLines = true
		if read := options.ReadFile; read != nil {
			options.ReadFile = func(path string) ([]byte, error) {
				a.Included = append(a.Included, path)
				return read(path)
			}
		}
		result, err := asm.Assemble(options, asm.Source{Name: path, Text: data})
		if err != nil {
			return nil, err
		}
		data, a.PDB, a.Warnings = result.Image, result.PDB, result.Warnings
	}
	var err error
	if a.File, err = metadata.Parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	a.File.Path = path
	return a, nil
}

// Symbols returns the PDB: of the text, or the one in or beside a PE file. It is opened on first
// use. If there is none, the error is [metadata.ErrNoPDB].
func (a *Assembly) Symbols() (*metadata.PDB, error) {
	s := &a.symbols
	s.Do(func() {
		if a.PDB != nil {
			s.pdb, s.err = metadata.ParsePDB(a.PDB)
		} else {
			s.pdb, s.err = a.File.OpenPDB()
		}
	})
	return s.pdb, s.err
}

// Close releases the file and its PDB. Nothing that came from either may be used afterwards.
func (a *Assembly) Close() (err error) {
	s := &a.symbols
	if s.Do(func() { s.err = fs.ErrClosed }); s.pdb != nil {
		err = s.pdb.Close()
	}
	return errors.Join(err, a.File.Close())
}

// Line returns the source line of an instruction, if it is known.
func (a *Assembly) Line(method metadata.Token, offset uint32) (file string, line int, ok bool) {
	pdb, err := a.Symbols()
	if err != nil {
		return "", 0, false
	}
	point, ok := pdb.SequencePointAt(method.Row(), offset)
	if !ok {
		return "", 0, false
	}
	return pdb.DocumentName(point.Document), int(point.StartLine), true
}

// References returns a function that opens an assembly from the folders, or else from the installed .NET.
func References(folders ...string) func(name string) (*metadata.File, error) {
	return func(name string) (*metadata.File, error) {
		path, err := locate.Reference(name, folders)
		if err != nil {
			return nil, err
		}
		return metadata.Open(path)
	}
}

// ReadSource reads a file of text that the user named.
func ReadSource(path string) (asm.Source, error) {
	if path == Stdin {
		text, err := readStream(os.Stdin)
		return asm.Source{Name: stdinName, Text: text}, err
	}
	text, err := readFile(path)
	return asm.Source{Name: path, Text: text}, err
}

// A file of this size is mapped, for the life of the process, rather than copied.
const mapThreshold = 1 << 20

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() >= mapThreshold {
		data, _, err := mapfile.Open(path)
		return data, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	return readStream(file)
}

var errTooLarge = errors.New("over the limit of 2 GB")

func readStream(file *os.File) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, math.MaxInt32))
	if len(data) == math.MaxInt32 {
		err = &fs.PathError{Op: "read", Path: file.Name(), Err: errTooLarge}
	}
	return data, err
}

// ReadNamedFile reads a file that the text names. That cannot be a device or a pipe, which may never end.
func ReadNamedFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	return readFile(path)
}
