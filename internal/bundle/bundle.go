// Package bundle is a program with all that it needs to run: its assemblies,
// its part of the class library, native libraries, settings and compiled code.
// A built executable is cil itself with a bundle appended.
package bundle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/mapfile"
)

// Kind says what an Item is.
type Kind uint8

// The kinds of item.
const (
	Program   Kind = iota // the entry assembly, by its file's name
	Assembly              // another of the program's, by the name that finds it
	Framework             // one of .NET's class library, by its file's name; without any, the built-in library serves
	Native                // a shared object, by its path from the program's folder
	Property              // of runtimeconfig.json
	Code                  // an image, by the Version of the cil that compiled it
	// NativeInFolder is a Native that needs others, or is needed by one, so that all must lie in one folder.
	NativeInFolder
)

// Item is one part of a bundle.
type Item struct {
	Kind Kind
	Name string
	Data []byte
}

// Bundle is a view of an encoded bundle.
type Bundle struct {
	Items []Item
	// Executable is the path of the built executable that holds the bundle, or empty.
	Executable string

	data   []byte
	file   *os.File
	offset int64 // in that file
}

// The items' data are followed by an index, and a trailer: the offset of the index, the size of the whole, and the magic.
const (
	magic       = "cil bundle, v1\r\n"
	trailerSize = 16 + len(magic)
	// Alignment is what the start of a bundle must have in an executable: the largest size of a page.
	Alignment = 64 << 10
)

// Encode returns the bundle of some items.
func Encode(items []Item) []byte {
	size := trailerSize
	for _, item := range items {
		size += image.PageSize + len(item.Data) + len(item.Name)
	}
	data, index := make([]byte, 0, size), []byte(nil)
	for _, item := range items {
		align := 64
		if item.Kind == Code {
			align = image.PageSize
		}
		data = append(data, make([]byte, -len(data)&(align-1))...)
		for _, number := range [...]int{int(item.Kind), len(data), len(item.Data), len(item.Name)} {
			index = binary.LittleEndian.AppendUint64(index, uint64(number))
		}
		data, index = append(data, item.Data...), append(index, item.Name...)
	}
	index = binary.LittleEndian.AppendUint64(index, uint64(len(data)))
	index = binary.LittleEndian.AppendUint64(index, uint64(len(data)+len(index)+8+len(magic)))
	return append(append(data, index...), magic...)
}

// ErrDamaged reports bytes that Encode did not write.
var ErrDamaged = errors.New("it is not a bundle from cil build, or it is damaged")

// Parse returns a view of data, which must not change.
func Parse(data []byte) (*Bundle, error) {
	word := func(at []byte, i int) uint64 { return binary.LittleEndian.Uint64(at[8*i:]) }
	if len(data) < trailerSize || !bytes.HasSuffix(data, []byte(magic)) {
		return nil, ErrDamaged
	}
	end := uint64(len(data) - trailerSize)
	if word(data[end:], 0) > end || word(data[end:], 1) != uint64(len(data)) {
		return nil, ErrDamaged
	}
	b := &Bundle{data: data}
	const entrySize = 32
	index := data[word(data[end:], 0):end]
	for len(index) >= entrySize {
		start, size, name := word(index, 1), word(index, 2), word(index, 3)
		if start > end || size > end-start || name > uint64(len(index)-entrySize) {
			return nil, ErrDamaged
		}
		b.Items = append(b.Items, Item{Kind(word(index, 0)), string(index[entrySize:][:name]), data[start : start+size : start+size]})
		index = index[entrySize+name:]
	}
	if _, ok := b.First(Program); !ok || len(index) > 0 {
		return nil, ErrDamaged
	}
	return b, nil
}

// InExecutable returns the bundle at the end of the running executable, or nil if there is none.
func InExecutable() (*Bundle, error) {
	if hasMarker && !isMarked() {
		return nil, nil
	}
	b, err := readExecutable()
	switch {
	case errors.Is(err, ErrDamaged):
		return nil, errLost
	case b != nil || !isMarked():
		return b, nil
	}
	return nil, cmp.Or(err, errLost)
}

func readExecutable() (*Bundle, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := OpenExecutable()
	if err != nil {
		return nil, err
	}
	var trailer [trailerSize]byte
	info, err := file.Stat()
	if err == nil {
		_, err = file.ReadAt(trailer[:], info.Size()-int64(trailerSize))
	}
	if err != nil || !bytes.HasSuffix(trailer[:], []byte(magic)) {
		return nil, file.Close()
	}
	size := int64(binary.LittleEndian.Uint64(trailer[8:]))
	if size <= 0 || size > info.Size() {
		return nil, ErrDamaged
	}
	data, err := mapfile.Map(file, info.Size()-size, int(size))
	if err != nil {
		return nil, err
	}
	b, err := Parse(data)
	if err == nil {
		b.Executable, b.file, b.offset = path, file, info.Size()-size
	}
	return b, err
}

// First returns the first item of a kind.
func (b *Bundle) First(kind Kind) (Item, bool) {
	for _, item := range b.Items {
		if item.Kind == kind {
			return item, true
		}
	}
	return Item{}, false
}

// Find returns the data of an item, or nil.
func (b *Bundle) Find(kind Kind, name string) []byte {
	for _, item := range b.Items {
		if item.Kind == kind && item.Name == name {
			return item.Data
		}
	}
	return nil
}

// Image returns the compiled code, or nil if there is none for a Version of cil.
func (b *Bundle) Image(version func() string) (*image.Image, error) {
	item, ok := b.First(Code)
	if !ok {
		return nil, nil
	}
	start := uintptr(unsafe.Pointer(unsafe.SliceData(item.Data)))
	if b.file != nil {
		// Like the rest of an executable, it is trusted without being read.
		im, err := image.Decode(item.Data)
		if err == nil {
			im.File, im.Offset = b.file, b.offset+int64(start-uintptr(unsafe.Pointer(unsafe.SliceData(b.data))))
		}
		return im, err
	}
	if item.Name == "" || item.Name != version() {
		return nil, nil
	}
	if err := image.Check(item.Data); err != nil {
		return nil, err
	}
	if start%8 != 0 {
		item.Data = bytes.Clone(item.Data)
	}
	return image.Decode(item.Data)
}

// Version returns the version of the cil module in this executable, or nothing if that does not settle its source.
func Version() string {
	const path = "github.com/cil/cil"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == path && m.Replace == nil && strings.HasPrefix(m.Version, "v") && !strings.HasSuffix(m.Version, "+dirty") {
			return m.Version
		}
	}
	return ""
}
