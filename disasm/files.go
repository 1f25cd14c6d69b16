package disasm

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // PDBs name their sources by it
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cil/cil/internal/safefile"
	"github.com/cil/cil/metadata"
)

// SaveBeside returns an [Options.SaveResource] that writes into the folder of
// textPath, where the text will go. A resource's name is reduced to a plain
// file name. No file is ever overwritten: one with the same content is used as
// it is, and otherwise the name gets a number.
func SaveBeside(textPath string) func(name string, data []byte) (string, error) {
	folder := filepath.Dir(textPath)
	tried := make(map[string]int)
	return func(name string, data []byte) (string, error) {
		name = plainFileName(name)
		for ; ; tried[name]++ {
			file := name
			if n := tried[name]; n > 0 {
				file = strings.TrimSuffix(name, filepath.Ext(name)) + "." + strconv.Itoa(n+1) + filepath.Ext(name)
			}
			if strings.EqualFold(file, filepath.Base(textPath)) {
				continue
			}
			path := filepath.Join(folder, file)
			info, err := os.Lstat(path)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return file, safefile.Write(path, data)
			case err != nil:
				return "", err
			case info.Mode().IsRegular() && info.Size() == int64(len(data)):
				if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
					return file, nil
				}
			}
		}
	}
}

// plainFileName returns a name that is one visible, ordinary file on every system.
func plainFileName(name string) string {
	const maxBytes = 200
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+ ", r) {
			return r
		}
		return '_'
	}, name)
	name = strings.TrimRight(strings.ToValidUTF8(name[max(0, len(name)-maxBytes):], ""), ". ")
	if name == "" || strings.ContainsAny(name[:1], ".- ") || !filepath.IsLocal(name) {
		name = "_" + name
	}
	return name
}

// FindSource returns an [Options.Source] that takes each document from the
// PDB, or else from disk: at its recorded path, or in folder. A file on disk
// is used only if it has the checksum that the PDB records.
func FindSource(pdb *metadata.PDB, folder string) func(document uint32) []byte {
	const maxSize = 1 << 28
	return func(document uint32) []byte {
		text, _ := pdb.EmbeddedSource(document) // a damaged one is as good as none
		recorded := pdb.DocumentName(document)
		for _, path := range []string{filepath.Join(folder, recorded[strings.LastIndexAny(recorded, `/\`)+1:]), recorded} {
			if text != nil || strings.HasPrefix(filepath.ToSlash(path), "//") { // never a network share
				break
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && 0 < info.Size() && info.Size() < maxSize {
				if data, err := os.ReadFile(path); err == nil && hasChecksum(data, pdb.Document(document).Hash) {
					text = data
				}
			}
		}
		text, _, _ = transform.Bytes(textunicode.BOMOverride(encoding.Nop.NewDecoder()), text)
		return text
	}
}

func hasChecksum(data, sum []byte) bool {
	if len(sum) == sha1.Size {
		return sha1.Sum(data) == [sha1.Size]byte(sum) //nolint:gosec // see the import
	}
	return len(sum) == sha256.Size && sha256.Sum256(data) == [sha256.Size]byte(sum)
}
