package explorer

import (
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// start is what the page needs before it can show anything.
type start struct {
	Assemblies   []node                 `json:"assemblies"`
	First        *node                  `json:"first"`   // what to show: the first file's entry point, or that file
	Sources      []source               `json:"sources"` // for the playground
	Instructions map[string]instruction `json:"instructions"`
}

type source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type instruction struct {
	Meaning string   `json:"meaning"`
	Throws  []string `json:"throws"`
}

func (s *shelf) start() start {
	result := start{Assemblies: []node{}, Sources: []source{}, Instructions: map[string]instruction{}}
	for _, d := range s.all() {
		result.Assemblies = append(result.Assemblies, item{d, wholeModule}.node())
		if result.First == nil {
			result.First = new(d.firstItem().node())
		}
		if text, ok := d.source(); ok {
			result.Sources = append(result.Sources, source{filepath.Base(d.file.Path), text})
		}
	}
	for op := range opcode.All() {
		info := op.Info()
		for _, name := range append([]string{info.Name}, op.Aliases()...) {
			result.Instructions[name] = instruction{info.Meaning, info.Throws.Names()}
		}
	}
	return result
}

func (d *document) firstItem() item {
	if entry := d.file.CLI.EntryPoint; entry.Table() == metadata.TableMethodDef && d.file.Has(entry) {
		return item{d, entry}
	}
	return item{d, wholeModule}
}

// source reads the text that a document was assembled from, if it is a file that suits the playground.
func (d *document) source() (string, bool) {
	if info, err := os.Stat(d.file.Path); !d.assembly.IsText || err != nil || info.Size() > maxSource {
		return "", false
	}
	data, err := input.ReadNamedFile(d.file.Path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	return string(data), err == nil
}
