package metadata

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf16"
)

// A Win32Resource is an icon, version block, manifest or the like, which Windows reads from the image.
type Win32Resource struct {
	Type, Name ResourceID
	Language   uint16
	Data       []byte
}

// A ResourceID is a name or, if that is empty, a number.
type ResourceID struct {
	Name   string
	Number uint16
}

// compare orders IDs as a resource directory does: names before numbers.
func (id ResourceID) compare(other ResourceID) int {
	if (id.Name == "") != (other.Name == "") {
		return cmp.Compare(other.Name, id.Name)
	}
	return cmp.Or(cmp.Compare(id.Name, other.Name), cmp.Compare(id.Number, other.Number))
}

const resourceLevels = 3

// path gives the resource's place in the tree of directories.
func (r *Win32Resource) path() [resourceLevels]ResourceID {
	return [...]ResourceID{r.Type, r.Name, {Number: r.Language}}
}

// win32ResourceSection returns the contents of a .rsrc section that is loaded at rva.
func win32ResourceSection(resources []Win32Resource, rva uint32) ([]byte, error) {
	if len(resources) == 0 {
		return nil, nil
	}
	sorted := slices.SortedFunc(slices.Values(resources), func(a, b Win32Resource) int {
		return cmp.Or(a.Type.compare(b.Type), a.Name.compare(b.Name), cmp.Compare(a.Language, b.Language))
	})
	for i := 1; i < len(sorted); i++ {
		if r := sorted[i]; r.path() == sorted[i-1].path() {
			return nil, fmt.Errorf("two Win32 resources have the type %v, the name %v and the language %d", r.Type, r.Name, r.Language)
		}
	}
	return appendResourceDirectory(nil, sorted, 0, rva), nil
}

func appendResourceDirectory(out []byte, resources []Win32Resource, level int, rva uint32) []byte {
	const highBit = 1 << 31
	if level == resourceLevels {
		data := resources[0].Data
		start := alignUp(len(out)+16, 8)
		out = appendUint32s(out, rva+uint32(start), uint32(len(data)), 0, 0)
		return append(pad(out, 8), data...)
	}
	var groups [][]Win32Resource
	named := 0
	for len(resources) > 0 {
		id, n := resources[0].path()[level], 1
		for n < len(resources) && resources[n].path()[level] == id {
			n++
		}
		if id.Name != "" {
			named++
		}
		groups, resources = append(groups, resources[:n]), resources[n:]
	}
	out = appendUint16s(appendUint32s(out, 0, 0, 0), uint16(named), uint16(len(groups)-named))
	entries := len(out)
	out = append(out, make([]byte, 8*len(groups))...)
	for i, group := range groups {
		id := group[0].path()[level]
		name := uint32(id.Number)
		if id.Name != "" {
			out = pad(out, 2)
			name = highBit | uint32(len(out))
			units := utf16.Encode([]rune(id.Name))
			out = appendUint16s(le.AppendUint16(out, uint16(len(units))), units...)
		}
		out = pad(out, 4)
		child := uint32(len(out))
		if level+1 < resourceLevels {
			child |= highBit
		}
		copy(out[entries+8*i:], appendUint32s(nil, name, child))
		out = appendResourceDirectory(out, group, level+1, rva)
	}
	return out
}
