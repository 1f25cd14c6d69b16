package metadata

import (
	"bytes"
	"errors"
)

// resFileStart is the empty entry that starts a .res file.
const resFileStart = "\x00\x00\x00\x00\x20\x00\x00\x00\xFF\xFF\x00\x00\xFF\xFF\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

// ParseWin32Resources reads a .res file, as resource compilers write it, or the COFF object made from one.
func ParseWin32Resources(data []byte) ([]Win32Resource, error) {
	rest, isRes := bytes.CutPrefix(data, []byte(resFileStart))
	if !isRes {
		return parseResourceObject(data)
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
	end := 0
	for end+2 <= len(b) && le.Uint16(b[end:]) != 0 {
		end += 2
	}
	return ResourceID{Name: DecodeUTF16(b[:end])}, b[min(end+2, len(b)):]
}

// parseResourceObject links a COFF object so that each RVA is its file offset, and reads it as an image.
func parseResourceObject(object []byte) ([]Win32Resource, error) {
	const headerSize, relocationSize, symbolSize = 20, 10, 18
	errFormat := errors.New("neither a .res file nor a COFF object with resources")
	data := bytes.Clone(object)
	record := func(start, index uint32, size int) []byte {
		if offset := uint64(start) + uint64(index)*uint64(size); offset+uint64(size) <= uint64(len(data)) {
			return data[offset:][:size]
		}
		return nil
	}
	header := record(0, 0, headerSize)
	if header == nil {
		return nil, errFormat
	}
	sections, symbols := headerSize+uint32(le.Uint16(header[16:])), le.Uint32(header[8:])
	for i := range uint32(le.Uint16(header[2:])) {
		section := record(sections, i, sectionHeaderSize)
		if section == nil || cString(section[:8]) != ".rsrc" && cString(section[:8]) != ".rsrc$01" {
			continue
		}
		root := le.Uint32(section[20:])
		for j := range uint32(le.Uint16(section[32:])) {
			relocation := record(le.Uint32(section[24:]), j, relocationSize)
			if relocation == nil {
				return nil, errFormat
			}
			site, symbol := record(root+le.Uint32(relocation), 0, 4), record(symbols, le.Uint32(relocation[4:]), symbolSize)
			if site == nil || symbol == nil {
				return nil, errFormat
			}
			target := record(sections, uint32(le.Uint16(symbol[12:]))-1, sectionHeaderSize)
			if target == nil {
				return nil, errFormat
			}
			le.PutUint32(site, le.Uint32(site)+le.Uint32(symbol[8:])+le.Uint32(target[20:]))
		}
		image := &File{data: data, PE: PEHeader{Sections: []Section{{FileSize: uint32(len(data))}}}}
		image.PE.Directories[DirectoryResource].RVA = root
		return image.Win32Resources()
	}
	return nil, errFormat
}
