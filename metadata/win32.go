package metadata

import "unicode/utf16"

// Win32Resources returns the icons, version blocks and manifests of the image.
func (f *File) Win32Resources() ([]Win32Resource, error) {
	rva := f.PE.Directories[DirectoryResource].RVA
	if rva == 0 {
		return nil, nil
	}
	r := win32Reader{file: f, root: f.At(rva), budget: len(f.data)}
	if !r.directory(0, nil) {
		return r.found, damaged("Win32 resources", f.offsetOf(r.root), "bad directory")
	}
	return r.found, nil
}

type win32Reader struct {
	file   *File
	root   []byte
	found  []Win32Resource
	budget int // bytes still to be visited, since entries can share what they point to
}

// at returns size bytes at an offset from the root, or nil.
func (r *win32Reader) at(offset uint32, size int) []byte {
	if r.budget -= size; r.budget < 0 || uint64(offset)+uint64(size) > uint64(len(r.root)) {
		return nil
	}
	return r.root[offset:][:size]
}

// directory walks the tree of type, name and language below path.
func (r *win32Reader) directory(offset uint32, path []ResourceID) bool {
	const headerSize, entrySize, highBit = 16, 8, 1 << 31
	header := r.at(offset, headerSize)
	if header == nil {
		return false
	}
	if len(path) == resourceLevels {
		data, err := r.file.directory("", directoryAt(header))
		if r.budget -= len(data); err != nil || r.budget < 0 {
			return false
		}
		r.found = append(r.found, Win32Resource{Type: path[0], Name: path[1], Language: path[2].Number, Data: data})
		return true
	}
	entries := r.at(offset+headerSize, entrySize*(int(le.Uint16(header[12:]))+int(le.Uint16(header[14:]))))
	for b := entries; len(b) > 0; b = b[entrySize:] {
		id, ok := ResourceID{Number: le.Uint16(b)}, true
		if name := le.Uint32(b); name&highBit != 0 {
			id, ok = r.name(name &^ highBit)
		}
		if !ok || !r.directory(le.Uint32(b[4:])&^highBit, append(path, id)) {
			return false
		}
	}
	return entries != nil
}

func (r *win32Reader) name(offset uint32) (ResourceID, bool) {
	length := r.at(offset, 2)
	if length == nil {
		return ResourceID{}, false
	}
	text := r.at(offset+2, 2*int(le.Uint16(length)))
	return ResourceID{Name: DecodeUTF16(text)}, text != nil
}

// DecodeUTF16 converts a string literal or constant, replacing each unpaired surrogate with U+FFFD.
func DecodeUTF16(b []byte) string {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = le.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}
