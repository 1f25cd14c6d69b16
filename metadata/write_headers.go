package metadata

import "crypto/sha256"

// dosHeader is the MS-DOS header and program that ECMA-335 II.25.2.1 prescribes.
const dosHeader = "MZ\x90\x00\x03\x00\x00\x00\x04\x00\x00\x00\xFF\xFF\x00\x00" +
	"\xB8\x00\x00\x00\x00\x00\x00\x00\x40\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x00\x00\x00" +
	"\x0E\x1F\xBA\x0E\x00\xB4\x09\xCD\x21\xB8\x01\x4C\xCD\x21" +
	"This program cannot be run in DOS mode.\r\r\n$\x00\x00\x00\x00\x00\x00\x00"

const (
	peHeaderOffset       = len(dosHeader)
	optionalHeaderOffset = peHeaderOffset + 24
	sectionHeaderSize    = 40
)

func (w *imageWriter) optionalHeaderSize() int { return 208 + 4*w.pointerSize() }

func (w *imageWriter) headersEnd() int {
	return optionalHeaderOffset + w.optionalHeaderSize() + sectionHeaderSize*len(w.header.Sections)
}

func (w *imageWriter) headersSize() uint32 {
	return alignUp(uint32(w.headersEnd()), w.header.FileAlignment)
}

func (w *imageWriter) appendPointers(out []byte, values ...uint64) []byte {
	for _, v := range values {
		out = le.AppendUint64(out, v)[:len(out)+w.pointerSize()]
	}
	return out
}

// headers returns everything before the first section (II.25.2).
func (w *imageWriter) headers() []byte {
	const linkerVersion = 11
	h := &w.header
	out := appendUint16s([]byte(dosHeader+"PE\x00\x00"), h.Machine, uint16(len(h.Sections)))
	out = appendUint32s(out, 0, 0, 0)
	out = appendUint16s(out, uint16(w.optionalHeaderSize()), h.Characteristics)

	text, dataSize, dataBase := h.Sections[0], uint32(0), uint32(0)
	for i := len(h.Sections) - 1; i > 0; i-- {
		dataSize += h.Sections[i].FileSize
		dataBase = h.Sections[i].RVA
	}
	magic := uint16(0x10B)
	if h.PE32Plus {
		magic = 0x20B
	}
	out = appendUint16s(out, magic, linkerVersion)
	out = appendUint32s(out, text.FileSize, dataSize, 0, h.EntryPointRVA, text.RVA)
	if !h.PE32Plus {
		out = le.AppendUint32(out, dataBase)
	}
	out = w.appendPointers(out, h.ImageBase)
	out = appendUint32s(out, h.SectionAlignment, h.FileAlignment)
	out = appendUint16s(out, 4, 0, 0, 0, h.SubsystemMajor, h.SubsystemMinor)
	out = appendUint32s(out, 0, h.ImageSize, w.headersSize(), 0)
	out = appendUint16s(out, h.Subsystem, h.DLLCharacteristics)
	out = w.appendPointers(out, h.StackReserve, h.StackCommit, h.HeapReserve, h.HeapCommit)
	out = appendUint32s(out, 0, uint32(len(h.Directories)))
	out = appendDirectories(out, h.Directories[:]...)

	for _, s := range h.Sections {
		var name [8]byte
		copy(name[:], s.Name)
		out = appendUint32s(append(out, name[:]...), s.VirtualSize, s.RVA, s.FileSize, s.FileOffset, 0, 0, 0, s.Characteristics)
	}
	return out
}

func appendDirectories(out []byte, directories ...Directory) []byte {
	for _, d := range directories {
		out = appendUint32s(out, d.RVA, d.Size)
	}
	return out
}

// cliHeader returns the runtime header (II.25.3.3).
func (w *imageWriter) cliHeader() []byte {
	c := &w.cli
	out := appendUint16s(le.AppendUint32(nil, cliHeaderSize), c.RuntimeMajor, c.RuntimeMinor)
	out = appendUint32s(appendDirectories(out, c.Metadata), uint32(c.Flags), uint32(c.EntryPoint))
	return appendDirectories(out, c.Resources, c.StrongNameSignature, Directory{}, c.VTableFixups, Directory{}, Directory{})
}

// A PDBLink ties an image to its portable PDB. [Builder.PDB] makes one.
type PDBLink struct {
	Path     string // where debuggers look for the PDB
	ID       GUID
	Stamp    uint32
	Checksum [sha256.Size]byte
}

// debugDirectory returns the entries of the debug directory, and the data that they point at.
func (w *imageWriter) debugDirectory() (entries, data []byte) {
	const codeView, reproducible, pdbChecksum = 2, 16, 19
	add := func(kind, stamp uint32, major, minor uint16, content []byte) {
		var rva, offset uint32
		if len(content) > 0 {
			rva = w.debugData + uint32(len(data))
			offset = w.fileOffset(rva)
		}
		entries = appendUint16s(appendUint32s(entries, 0, stamp), major, minor)
		entries = appendUint32s(entries, kind, uint32(len(content)), rva, offset)
		data = append(data, content...)
	}
	link := le.AppendUint32(append([]byte("RSDS"), w.PDB.ID[:]...), 1)
	add(codeView, w.PDB.Stamp, 0x100, 'P'<<8|'M', append(append(link, w.PDB.Path...), 0))
	add(pdbChecksum, 0, 1, 0, append([]byte("SHA256\x00"), w.PDB.Checksum[:]...))
	add(reproducible, 0, 0, 0, nil)
	return entries, data
}
