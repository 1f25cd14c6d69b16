package metadata

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

var le = binary.LittleEndian

// A Directory locates a structure in the loaded image.
type Directory struct{ RVA, Size uint32 }

// Indexes into [PEHeader.Directories].
const (
	DirectoryExport      = 0
	DirectoryImport      = 1
	DirectoryResource    = 2
	DirectoryCertificate = 4
	DirectoryRelocation  = 5
	DirectoryDebug       = 6
	DirectoryTLS         = 9
	DirectoryIAT         = 12
	DirectoryCLI         = 14
)

// PEHeader holds the COFF and optional headers and the section table (ECMA-335 II.25.2).
type PEHeader struct {
	Machine                         uint16
	Timestamp                       uint32
	Characteristics                 uint16
	PE32Plus                        bool
	EntryPointRVA                   uint32
	ImageBase                       uint64
	SectionAlignment, FileAlignment uint32
	SubsystemMajor, SubsystemMinor  uint16
	ImageSize, Checksum             uint32
	Subsystem, DLLCharacteristics   uint16
	StackReserve, StackCommit       uint64
	HeapReserve, HeapCommit         uint64
	Directories                     [16]Directory
	Sections                        []Section
}

// IsDLL reports whether the image is marked as a library.
func (h *PEHeader) IsDLL() bool { return h.Characteristics&0x2000 != 0 }

// A Section is an entry of the section table (ECMA-335 II.25.3).
type Section struct {
	Name                 string
	VirtualSize, RVA     uint32
	FileSize, FileOffset uint32
	Characteristics      uint32
}

// CLIHeader is the runtime header (ECMA-335 II.25.3.3).
type CLIHeader struct {
	RuntimeMajor, RuntimeMinor uint16
	Metadata                   Directory
	Flags                      CLIFlags
	EntryPoint                 Token // a MethodDef or File; an RVA under CLINativeEntryPoint
	Resources                  Directory
	StrongNameSignature        Directory
	VTableFixups               Directory
	ManagedNativeHeader        Directory
}

// IsReadyToRun reports whether the image holds precompiled code beside its CIL.
func (f *File) IsReadyToRun() bool {
	return bytes.HasPrefix(f.At(f.CLI.ManagedNativeHeader.RVA), []byte("RTR\x00"))
}

// At returns the bytes that the file holds from an RVA to the end of its
// section, or nil if it holds none.
func (f *File) At(rva uint32) []byte {
	for i := range f.PE.Sections {
		s := &f.PE.Sections[i]
		if within := rva - s.RVA; rva >= s.RVA && within < s.FileSize {
			start := uint64(s.FileOffset) + uint64(within)
			end := min(uint64(s.FileOffset)+uint64(s.FileSize), uint64(len(f.data)))
			if start < end {
				return f.data[start:end]
			}
		}
	}
	return nil
}

// directory returns the contents of d, or an error that calls it structure.
func (f *File) directory(structure string, d Directory) ([]byte, error) {
	b := f.At(d.RVA)
	if uint64(len(b)) < uint64(d.Size) {
		return nil, damaged(structure, f.offsetOf(b), "%d bytes at RVA %#x are not all in the file; it may be truncated", d.Size, d.RVA)
	}
	return b[:d.Size], nil
}

// offsetOf returns the file offset of a slice of the file whose capacity was never clipped.
func (f *File) offsetOf(b []byte) int { return cap(f.data) - cap(b) }

func (f *File) parsePE() error {
	const coffSize, sectionSize = 24, 40
	data := f.data
	if len(data) < 0x40 || string(data[:2]) != "MZ" {
		return fmt.Errorf("%w: it has no PE header", ErrNotAssembly)
	}
	start := int64(le.Uint32(data[0x3C:]))
	if start+coffSize > int64(len(data)) {
		return damaged("PE header", int(start), "past the end of the file, which may be truncated")
	}
	coff := data[start:]
	if string(coff[:4]) != "PE\x00\x00" {
		return fmt.Errorf("%w: it has no PE signature", ErrNotAssembly)
	}
	f.PE.Machine, f.PE.Timestamp, f.PE.Characteristics = le.Uint16(coff[4:]), le.Uint32(coff[8:]), le.Uint16(coff[22:])
	count, optionalSize := int(le.Uint16(coff[6:])), int(le.Uint16(coff[20:]))
	optional := coff[coffSize:]
	if optionalSize+count*sectionSize > len(optional) {
		return damaged("section table", int(start)+coffSize+optionalSize, "%d sections run past the end of the file, which may be truncated", count)
	}
	if err := f.parseOptionalHeader(optional[:optionalSize]); err != nil {
		return err
	}
	f.PE.Sections = make([]Section, count)
	for i := range f.PE.Sections {
		b := optional[optionalSize+i*sectionSize:]
		f.PE.Sections[i] = Section{
			Name:        cString(b[:8]),
			VirtualSize: le.Uint32(b[8:]), RVA: le.Uint32(b[12:]),
			FileSize: le.Uint32(b[16:]), FileOffset: le.Uint32(b[20:]),
			Characteristics: le.Uint32(b[36:]),
		}
	}
	return f.parseCLIHeader()
}

func (f *File) parseOptionalHeader(b []byte) error {
	const pe32, pe32Plus, sizesOffset = 0x10B, 0x20B, 72
	h := &f.PE
	if len(b) < 2 || le.Uint16(b) != pe32 && le.Uint16(b) != pe32Plus {
		return damaged("PE optional header", f.offsetOf(b), "neither PE32 nor PE32+")
	}
	h.PE32Plus = le.Uint16(b) == pe32Plus
	word := 4
	if h.PE32Plus {
		word = 8
	}
	directories := sizesOffset + 4*word + 8
	if len(b) < directories {
		return damaged("PE optional header", f.offsetOf(b), "%d bytes is too short", len(b))
	}
	wordAt := func(offset int) uint64 {
		if h.PE32Plus {
			return le.Uint64(b[offset:])
		}
		return uint64(le.Uint32(b[offset:]))
	}
	h.EntryPointRVA, h.ImageBase = le.Uint32(b[16:]), wordAt(32-word)
	h.SectionAlignment, h.FileAlignment = le.Uint32(b[32:]), le.Uint32(b[36:])
	h.SubsystemMajor, h.SubsystemMinor = le.Uint16(b[48:]), le.Uint16(b[50:])
	h.ImageSize, h.Checksum = le.Uint32(b[56:]), le.Uint32(b[64:])
	h.Subsystem, h.DLLCharacteristics = le.Uint16(b[68:]), le.Uint16(b[70:])
	h.StackReserve, h.StackCommit = wordAt(sizesOffset), wordAt(sizesOffset+word)
	h.HeapReserve, h.HeapCommit = wordAt(sizesOffset+2*word), wordAt(sizesOffset+3*word)
	for i := range min(len(h.Directories), (len(b)-directories)/8) {
		h.Directories[i] = directoryAt(b[directories+8*i:])
	}
	return nil
}

func directoryAt(b []byte) Directory { return Directory{le.Uint32(b), le.Uint32(b[4:])} }

func (f *File) parseCLIHeader() error {
	const size = 72
	rva := f.PE.Directories[DirectoryCLI].RVA
	if rva == 0 {
		return fmt.Errorf("%w: it is a native PE file, with no CLI header", ErrNotAssembly)
	}
	b, err := f.directory("CLI header", Directory{rva, size})
	if err != nil {
		return err
	}
	f.CLI = CLIHeader{
		RuntimeMajor: le.Uint16(b[4:]), RuntimeMinor: le.Uint16(b[6:]),
		Metadata:            directoryAt(b[8:]),
		Flags:               CLIFlags(le.Uint32(b[16:])),
		EntryPoint:          Token(le.Uint32(b[20:])),
		Resources:           directoryAt(b[24:]),
		StrongNameSignature: directoryAt(b[32:]),
		VTableFixups:        directoryAt(b[48:]),
		ManagedNativeHeader: directoryAt(b[64:]),
	}
	return nil
}
