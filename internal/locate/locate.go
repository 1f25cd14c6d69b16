// Package locate finds the installed .NET and assemblies in folders. When it
// finds nothing, its error says where it looked.
package locate

import (
	"os"
	"path/filepath"
	"strings"
)

// NotFoundError reports a search that failed.
type NotFoundError struct {
	What   string
	Looked []string
}

func (e *NotFoundError) Error() string {
	if len(e.Looked) == 0 {
		return "cannot find " + e.What
	}
	return "cannot find " + e.What + "; looked in " + strings.Join(e.Looked, ", ")
}

var extensions = [...]string{".dll", ".exe", ".il"}

// Assembly returns the first file in dirs that is called name, with the
// extension .dll, .exe or .il. Assembly names ignore case, so a file that
// differs only in case serves when no folder has an exact match.
func Assembly(name string, dirs []string) (string, error) {
	if isFileName(name) {
		if path := exactMatch(name, dirs); path != "" {
			return path, nil
		}
		if path := caselessMatch(name, dirs); path != "" {
			return path, nil
		}
	}
	return "", &NotFoundError{What: "assembly '" + name + "'", Looked: dirs}
}

// File returns the path of a file of a multi-module assembly, whose name includes its extension.
func File(name, dir string) (string, error) {
	if path := filepath.Join(dir, name); isFileName(name) && IsFile(path) {
		return path, nil
	}
	return "", &NotFoundError{What: "module '" + name + "'", Looked: []string{dir}}
}

// Satellite is a file of translated resources.
type Satellite struct{ Culture, Path string }

// Satellites returns the files at CULTURE/ASSEMBLY.resources.dll in a folder.
func Satellites(assembly, dir string) (satellites []Satellite) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed shows none.
	for _, entry := range entries {
		if path, err := File(assembly+".resources.dll", filepath.Join(dir, entry.Name())); err == nil {
			satellites = append(satellites, Satellite{entry.Name(), path})
		}
	}
	return satellites
}

// isFileName keeps a name read from an assembly from leading out of a folder.
func isFileName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`)
}

func exactMatch(name string, dirs []string) string {
	for _, dir := range dirs {
		for _, extension := range extensions {
			if path := filepath.Join(dir, name+extension); IsFile(path) {
				return path
			}
		}
	}
	return ""
}

func caselessMatch(name string, dirs []string) string {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // An unreadable folder holds nothing for us.
		for _, extension := range extensions {
			want := name + extension
			for _, entry := range entries {
				if !strings.EqualFold(entry.Name(), want) {
					continue
				}
				if path := filepath.Join(dir, entry.Name()); IsFile(path) {
					return path
				}
			}
		}
	}
	return ""
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
