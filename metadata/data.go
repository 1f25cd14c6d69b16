package metadata

import (
	"fmt"
	"slices"
)

// ResourceData returns the contents of a manifest resource that this file
// holds: one whose Implementation is 0.
func (f *File) ResourceData(resource ManifestResourceRow) ([]byte, error) {
	if resource.Implementation != 0 {
		return nil, fmt.Errorf("resource %q is in another file", resource.Name)
	}
	b := f.At(f.CLI.Resources.RVA)
	if start := uint64(resource.Offset) + 4; start <= uint64(len(b)) {
		if end := start + uint64(le.Uint32(b[resource.Offset:])); end <= uint64(len(b)) {
			return b[start:end:end], nil
		}
	}
	return nil, damaged(fmt.Sprintf("resource %q", resource.Name), f.offsetOf(b)+int(resource.Offset), "runs past the end of its section")
}

// A VTableFixup is a run of slots that hold method tokens in the file and
// native entry points once loaded (ECMA-335 II.25.3.3.3).
type VTableFixup struct {
	RVA     uint32
	Flags   uint16
	Methods []Token
}

// SlotSize returns the width of each slot: 4 or 8 bytes.
func (v VTableFixup) SlotSize() int {
	const wide = 0x2
	if v.Flags&wide != 0 {
		return 8
	}
	return 4
}

// VTableFixups returns the slots through which native code calls into the module.
func (f *File) VTableFixups() ([]VTableFixup, error) {
	b, err := f.directory("vtable fixups", f.CLI.VTableFixups)
	var fixups []VTableFixup
	for total := 0; len(b) >= 8; b = b[8:] {
		fixup := VTableFixup{RVA: le.Uint32(b), Flags: le.Uint16(b[6:])}
		slots, size := f.At(fixup.RVA), int(le.Uint16(b[4:]))*fixup.SlotSize()
		if total += size; size > len(slots) || total > len(f.data) {
			return fixups, damaged("vtable fixup", f.offsetOf(b), "its slots are not all in the file")
		}
		for offset := 0; offset < size; offset += fixup.SlotSize() {
			fixup.Methods = append(fixup.Methods, Token(le.Uint32(slots[offset:])))
		}
		fixups = append(fixups, fixup)
	}
	return fixups, err
}

// An Export is an entry of the PE export table.
type Export struct {
	Ordinal uint32
	Name    string
	RVA     uint32 // of its code
	SlotRVA uint32 // of the vtable slot that the code jumps through, or 0 if it is no such stub
}

// Exports returns the functions that the image offers to native code.
func (f *File) Exports() ([]Export, error) {
	const headerSize = 40
	rva := f.PE.Directories[DirectoryExport].RVA
	if rva == 0 {
		return nil, nil
	}
	header, err := f.directory("export table", Directory{rva, headerSize})
	if err != nil {
		return nil, err
	}
	base, count, named := le.Uint32(header[16:]), uint64(le.Uint32(header[20:])), uint64(le.Uint32(header[24:]))
	addresses, names, ordinals := f.At(le.Uint32(header[28:])), f.At(le.Uint32(header[32:])), f.At(le.Uint32(header[36:]))
	if 4*count > uint64(len(addresses)) || 4*named > uint64(len(names)) || 2*named > uint64(len(ordinals)) {
		return nil, damaged("export table", f.offsetOf(header), "its entries are not all in the file")
	}
	exports := make([]Export, count)
	for i := range exports {
		code := le.Uint32(addresses[4*i:])
		exports[i] = Export{Ordinal: base + uint32(i), RVA: code, SlotRVA: f.stubSlot(code)}
	}
	for i := range named {
		if index := int(le.Uint16(ordinals[2*i:])); index < len(exports) {
			exports[index].Name = cString(f.At(le.Uint32(names[4*i:])))
		}
	}
	return exports, nil
}

// stubSlot recognises the x86 and x64 stubs that jump through a slot.
func (f *File) stubSlot(rva uint32) uint32 {
	const jumpIndirect, loadRAX = "\xFF\x25", "\x48\xA1"
	switch code := f.At(rva); {
	case len(code) >= 10 && string(code[:2]) == loadRAX:
		return uint32(le.Uint64(code[2:]) - f.PE.ImageBase)
	case len(code) < 6 || string(code[:2]) != jumpIndirect:
		return 0
	case f.PE.PE32Plus:
		return rva + 6 + le.Uint32(code[2:])
	default:
		return le.Uint32(code[2:]) - uint32(f.PE.ImageBase)
	}
}

// Relocations returns, in order, the RVA of each absolute address that the loader adjusts.
func (f *File) Relocations() []uint32 {
	const headerSize, highLow, dir64 = 8, 3, 10
	b, _ := f.directory("base relocations", f.PE.Directories[DirectoryRelocation])
	var rvas []uint32
	for len(b) >= headerSize {
		page, size := le.Uint32(b), int(le.Uint32(b[4:]))
		if size < headerSize || size > len(b) {
			break
		}
		for i := headerSize; i+2 <= size; i += 2 {
			if entry := le.Uint16(b[i:]); entry>>12 == highLow || entry>>12 == dir64 {
				rvas = append(rvas, page+uint32(entry&0xFFF))
			}
		}
		b = b[size:]
	}
	slices.Sort(rvas)
	return rvas
}
