package metadata

import (
	"cmp"
	"fmt"
	"slices"
)

// This file writes the parts of an image that only the Windows loader reads.

// An ExportedSlot lets native code call a method, through one of the [FixupSlots].
type ExportedSlot struct {
	Name    string
	Ordinal uint16
	Slot    Address
}

// A stub is an indirect jump, after padding that aligns its operand.
const (
	stubSize    = 8
	stubPadding = 2
)

type relocation struct{ rva, target uint32 }

func (w *imageWriter) isX86() bool {
	return w.header.Machine == MachineI386 || w.header.Machine == MachineAMD64
}

// hasStub reports whether the image starts through mscoree.dll. Like compilers, we
// leave that out where no loader ever needed it.
func (w *imageWriter) hasStub() bool {
	needed := w.header.Machine == MachineI386 || w.isX86() && w.Flags&CLIILOnly == 0
	return needed && !w.NoStartupStub
}

// importTable returns the import directory (ECMA-335 II.25.3.1), followed by what it points at.
func (w *imageWriter) importTable() []byte {
	const directorySize = 40
	start := w.header.Directories[DirectoryImport].RVA
	function := "\x00\x00_CorExeMain\x00"
	if w.DLL {
		function = "\x00\x00_CorDllMain\x00"
	}
	hint := start + directorySize + 2*uint32(w.pointerSize())
	out := appendUint32s(nil, start+directorySize, 0, 0, hint+uint32(len(function)), w.header.Directories[DirectoryIAT].RVA)
	out = w.appendPointers(append(out, make([]byte, 20)...), uint64(hint), 0)
	return append(out, function+"mscoree.dll\x00"...)
}

func (w *imageWriter) tlsDirectorySize() int { return 4*w.pointerSize() + 8 }

// stubs returns the RVA of each stub and of the slot that it jumps through.
func (w *imageWriter) stubs() []relocation {
	var stubs []relocation
	if w.hasStub() {
		stubs = append(stubs, relocation{w.stub, w.header.Directories[DirectoryIAT].RVA})
	}
	for i, export := range w.Exports {
		stubs = append(stubs, relocation{w.exportStubs + uint32(i)*stubSize, w.rva(export.Slot)})
	}
	return stubs
}

// relocationTable collects every absolute address in the image, and returns their base relocations.
func (w *imageWriter) relocationTable() []byte {
	w.relocations = nil
	if w.header.Machine == MachineI386 {
		for _, stub := range w.stubs() {
			w.relocations = append(w.relocations, relocation{stub.rva + stubPadding + 2, stub.target})
		}
	}
	for _, p := range w.builder.pointers {
		w.relocations = append(w.relocations, relocation{w.rva(p.at), w.rva(p.target)})
	}
	if tls, size := w.header.Directories[DirectoryTLS], uint32(w.pointerSize()); tls.RVA != 0 {
		start, index := w.areas[AreaThread], tls.RVA+tls.Size
		for i, target := range []uint32{start, start + uint32(len(w.builder.areas[AreaThread])), index, index + size} {
			w.relocations = append(w.relocations, relocation{tls.RVA + uint32(i)*size, target})
		}
	}
	if w.NoRelocations {
		return nil
	}
	slices.SortFunc(w.relocations, func(a, b relocation) int { return cmp.Compare(a.rva, b.rva) })
	const pageMask = 0xFFF
	kind := uint16(3) // IMAGE_REL_BASED_HIGHLOW
	if w.PE32Plus {
		kind = 10 // IMAGE_REL_BASED_DIR64
	}
	var out []byte
	for rest := w.relocations; len(rest) > 0; {
		block, page := len(out), rest[0].rva&^pageMask
		out = appendUint32s(out, page, 0)
		for ; len(rest) > 0 && rest[0].rva&^pageMask == page; rest = rest[1:] {
			out = le.AppendUint16(out, kind<<12|uint16(rest[0].rva&pageMask))
		}
		out = pad(out, 4)
		le.PutUint32(out[block+4:], uint32(len(out)-block))
	}
	return out
}

// exportDirectory returns the export directory of the PE format, followed by its tables and names.
func (w *imageWriter) exportDirectory() []byte {
	if len(w.Exports) == 0 {
		return nil
	}
	first, last := w.Exports[0].Ordinal, w.Exports[0].Ordinal
	for _, export := range w.Exports {
		first, last = min(first, export.Ordinal), max(last, export.Ordinal)
	}
	functions := make([]uint32, int(last-first)+1)
	for i, export := range w.Exports {
		functions[export.Ordinal-first] = w.exportStubs + uint32(i)*stubSize + stubPadding
	}
	byName := slices.SortedStableFunc(slices.Values(w.Exports), func(a, b ExportedSlot) int { return cmp.Compare(a.Name, b.Name) })

	const directorySize = 40
	count := uint32(len(byName))
	functionTable := w.header.Directories[DirectoryExport].RVA + directorySize
	nameTable := functionTable + 4*uint32(len(functions))
	ordinalTable := nameTable + 4*count
	text := ordinalTable + 2*count
	out := appendUint32s(nil, 0, 0, 0, text, uint32(first), uint32(len(functions)), count, functionTable, nameTable, ordinalTable)
	out = appendUint32s(out, functions...)
	names := append([]byte(w.ExportName), 0)
	for _, export := range byName {
		out = le.AppendUint32(out, text+uint32(len(names)))
		names = append(append(names, export.Name...), 0)
	}
	for _, export := range byName {
		out = le.AppendUint16(out, export.Ordinal-first)
	}
	return append(out, names...)
}

func (w *imageWriter) fillNative() error {
	directories := &w.header.Directories
	if w.hasStub() {
		imports := w.importTable()
		copy(w.at(directories[DirectoryImport].RVA), imports)
		copy(w.at(directories[DirectoryIAT].RVA), imports[40:][:w.pointerSize()])
	}
	for _, stub := range w.stubs() {
		// The operand is relative on x64. On x86 it is absolute, and set below.
		copy(w.at(stub.rva+stubPadding), le.AppendUint32([]byte{0xFF, 0x25}, stub.target-(stub.rva+stubSize)))
	}
	copy(w.at(directories[DirectoryExport].RVA), w.exportDirectory())
	copy(w.at(directories[DirectoryRelocation].RVA), w.relocationTable())
	for _, r := range w.relocations {
		address := w.appendPointers(nil, w.header.ImageBase+uint64(r.target))
		if copy(w.at(r.rva), address) < len(address) {
			return fmt.Errorf("a pointer at RVA %#x lies outside the image", r.rva)
		}
	}
	return nil
}
