package metadata

import (
	"bytes"
	"errors"
	"unicode/utf16"
)

// resFileStart is the empty entry that starts a .res file.
const resFileStart = "\x00\x00\x00\x00\x20\x00\x00\x00\xFF\xFF\x00\x00\xFF\xFF\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

// ParseWin32Resources reads a .res file, as resource compilers write it.
func ParseWin32Resources(data []byte) ([]Win32Resource, error) {
	rest, isRes := bytes.CutPrefix(data, []byte(resFileStart))
	if !isRes {
		return nil, errors.New("not a .res file")
	}
	var resources []Win32Resource
	for len(rest) > 0 {
		const tailSize, languageOffset = 16, 6
		if len(rest) < len(resFileStart) {
			return nil, damaged("Win32 resource", len(data)-len(rest), "the header is cut short")
		}
		size, headerSize := uint64(le.Uint32(rest)), uint64(le.Uint32(rest[4:]))
		if headerSize < uint64(len(resFileStart)) || headerSize+size > uint64(len(rest)) {
			return nil, damaged("Win32 resource", len(data)-len(rest), "%d bytes run past the end of the file", size)
		}
		r := Win32Resource{Language: le.Uint16(rest[headerSize-tailSize+languageOffset:]), Data: rest[headerSize:][:size]}
		ids := rest[8 : headerSize-tailSize]
		r.Type, ids = cutResourceID(ids)
		r.Name, _ = cutResourceID(ids)
		resources = append(resources, r)
		rest = rest[min(alignUp(int(headerSize+size), 4), len(rest)):]
	}
	return resources, nil
}

func cutResourceID(b []byte) (ResourceID, []byte) {
	if len(b) >= 4 && le.Uint16(b) == 0xFFFF {
		return ResourceID{Number: le.Uint16(b[2:])}, b[4:]
	}
	var units []uint16
	for ; len(b) >= 2 && le.Uint16(b) != 0; b = b[2:] {
		units = append(units, le.Uint16(b))
	}
	return ResourceID{Name: string(utf16.Decode(units))}, b[min(2, len(b)):]
}
