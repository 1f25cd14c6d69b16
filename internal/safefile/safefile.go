// Package safefile writes files so that a reader sees the old content or the whole new one, never a part.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A File collects output that takes the place of its destination on Commit.
type File struct {
	file        *os.File
	path        string // as the caller gave it
	destination string // empty if file is the destination itself
}

// Create starts a replacement for path. A file that exists keeps its permissions, and a symbolic
// link stays a link; a new file gets perm, less the umask. A device or pipe is written directly.
// The caller must call Commit or Discard.
func Create(path string, perm fs.FileMode) (*File, error) {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{file: file, path: path}, nil
	}
	f := &File{path: path, destination: path}
	if exists {
		if f.destination, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	// os.CreateTemp would ignore the umask.
	temporary := filepath.Join(filepath.Dir(f.destination), ".cil-"+strconv.FormatUint(rand.Uint64(), 36))
	if f.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err != nil {
		return nil, f.blame(err)
	}
	if exists {
		if err := f.file.Chmod(old.Mode().Perm()); err != nil {
			f.Discard()
			return nil, f.blame(err)
		}
	}
	return f, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.blame(err)
}

// Commit puts what was written in place.
func (f *File) Commit() error {
	err := f.file.Close()
	if err == nil && f.destination != "" {
		err = os.Rename(f.file.Name(), f.destination)
	}
	if err != nil {
		f.Discard()
	}
	f.destination = ""
	return f.blame(err)
}

// Discard drops what was written. After Commit it does nothing, so it can be deferred.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.destination != "" {
		_ = os.Remove(f.file.Name())
	}
}

// blame names the caller's path in an error about the temporary file.
func (f *File) blame(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: f.path, Err: err}
}

// WriteFunc replaces path with what write produces, unless that fails.
func WriteFunc(path string, write func(io.Writer) error) error {
	f, err := Create(path, 0o666)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// Write replaces path with data.
func Write(path string, data []byte) error { return WriteAll(Output{path, data}) }

// An Output is one file of a set that belongs together.
type Output struct {
	Path string
	Data []byte
}

// WriteAll replaces several files, none of them before all have been written in full.
// It fails if two are the same file, under whatever names.
func WriteAll(outputs ...Output) error {
	var files []*File
	for _, output := range outputs {
		f, err := Create(output.Path, 0o666)
		if err != nil {
			return err
		}
		defer f.Discard()
		if i := slices.IndexFunc(files, f.replacesSameFile); i >= 0 {
			return errors.New("the outputs " + files[i].path + " and " + f.path + " are the same file")
		}
		if _, err := f.Write(output.Data); err != nil {
			return err
		}
		files = append(files, f)
	}
	for _, f := range files {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) replacesSameFile(other *File) bool {
	name, otherName := filepath.Base(f.destination), filepath.Base(other.destination)
	if f.destination == "" || other.destination == "" || !strings.EqualFold(name, otherName) {
		return false
	}
	// The other's folder is this one if it has this temporary file, and ignores case if it has it in capitals.
	temporary := filepath.Base(f.file.Name())
	if name != otherName {
		temporary = strings.ToUpper(temporary)
	}
	_, err := os.Lstat(strings.TrimSuffix(other.destination, otherName) + temporary)
	return err == nil
}

// CheckDistinct fails if output is one of the inputs, under whatever name.
func CheckDistinct(output string, inputs ...string) error {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // a file that is not there cannot be lost
	}
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
			return errors.New("the output " + output + " would overwrite the input " + input)
		}
	}
	return nil
}
