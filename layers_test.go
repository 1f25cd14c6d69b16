package cil

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/cil/cil"

// layers lists the folders of the table in docs/architecture.md, from the top.
type layers []string

func readLayers(t *testing.T) (folders layers) {
	_, section, _ := strings.Cut(string(must(os.ReadFile("docs/architecture.md"))(t)), "| Layer |")
	table, _, _ := strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(\\*\\*)?`([a-z0-9/]+)`").FindAllStringSubmatch(table, -1) {
		switch isPublic, name := match[1] != "", match[2]; {
		case name == "cil":
			folders = append(folders, ".")
		case isPublic:
			folders = append(folders, name)
		default:
			folders = append(folders, "internal/"+name)
		}
	}
	return folders
}

// rank returns the place of a folder, or of the nearest listed one that holds it, or -1.
func (l layers) rank(folder string) int {
	for !slices.Contains(l, folder) && path.Dir(folder) != "." {
		folder = path.Dir(folder)
	}
	return slices.Index(l, folder)
}

// The files are parsed, not loaded, so that those of every platform count.
func TestImportsRunDownward(t *testing.T) {
	order, seen := readLayers(t), map[string]bool{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file := must(parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly))(t)
		if file.Name.Name == "main" { // Nothing can import a command.
			return nil
		}
		folder := filepath.ToSlash(filepath.Dir(name))
		if order.rank(folder) < 0 && !seen[folder] {
			t.Errorf("docs/architecture.md gives %s no layer", folder)
		}
		seen[folder] = true
		for _, spec := range file.Imports {
			rest, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePath)
			if imported := path.Join(".", rest); isOurs && order.rank(imported) < order.rank(folder) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range order {
		if !seen[folder] {
			t.Errorf("docs/architecture.md lists %s, which is no package", folder)
		}
	}
}
