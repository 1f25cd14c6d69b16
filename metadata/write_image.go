package metadata

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
)

// ImageOptions are the headers of an image, and what it holds besides metadata.
// A zero field means the value that compilers use for a portable console program.
type ImageOptions struct {
	DLL        bool
	EntryPoint Token    // a MethodDef or File
	Flags      CLIFlags // written as given: a portable image needs CLIILOnly

	Machine            uint16 // MachineI386 by default
	PE32Plus           bool
	ImageBase          uint64
	FileAlignment      uint32
	StackReserve       uint64
	Subsystem          uint16
	SubsystemVersion   [2]uint16
	DLLCharacteristics uint16 // added to those that every image has
	NoStartupStub      bool   // leave out the import of mscoree.dll, which only old Windows loaders use
	NoRelocations      bool

	RuntimeVersion string   // "v4.0.30319" by default
	TablesVersion  [2]uint8 // 2.0 by default

	VTableFixups   []FixupSlots
	Exports        []ExportedSlot
	ExportName     string // the file's name in its export directory
	Win32Resources []Win32Resource
	PDB            *PDBLink
	Key            *StrongNameKey // signs the image; its public key belongs in the Assembly row
}

// The machine types of an image.
const (
	MachineI386  = 0x14C
	MachineARM   = 0x1C4
	MachineAMD64 = 0x8664
	MachineARM64 = 0xAA64
)

// FixupSlots are a run of method tokens that the loader turns into function pointers (ECMA-335 II.25.3.3.3).
type FixupSlots struct {
	At          Address
	Count, Kind uint16
}

// Characteristics of sections (ECMA-335 II.25.3).
const (
	textSection     = 0x60000020
	writableSection = 0xC0000040
	readOnlySection = 0x40000040
	relocSection    = 0x42000040
)

const (
	cliHeaderSize = 72
	maxImageSize  = math.MaxInt32
)

// An imageWriter first gives each part of the image its RVA, then fills the parts in.
type imageWriter struct {
	ImageOptions
	builder *Builder
	root    *rootWriter
	header  PEHeader
	cli     CLIHeader
	areas   [areaCount]uint32 // RVAs
	next    uint64            // the first RVA not yet given out

	stub, exportStubs, debugData uint32
	relocations                  []relocation
	out                          []byte
}

// Image writes the module as a PE file. If the Module row has no MVID, it gets one from a hash of
// the file, as does the time stamp.
func (b *Builder) Image(options ImageOptions) ([]byte, error) {
	if b.RowCount(TableModule) != 1 {
		b.failf("a module needs exactly one row in the Module table")
	}
	if b.err != nil {
		return nil, b.err
	}
	if methods := b.tables[TableMethodDef]; b.RowCount(TableParam) == math.MaxUint16 && len(methods) > 0 && methods[len(methods)-1] > math.MaxUint16 {
		b.Add(TableParam, 0, 0, 0) // the last method's empty run needs a wide index; a nameless result row changes nothing else
	}
	w := &imageWriter{ImageOptions: options, builder: b}
	if err := w.setHeader(); err != nil {
		return nil, err
	}
	const mvidColumn = 2
	guids, mvid := b.guids, &b.tables[TableModule][mvidColumn]
	needsMVID := *mvid == 0
	if needsMVID {
		guids = append(slices.Clip(guids), GUID{})
		*mvid = uint32(len(guids))
		defer func() { *mvid = 0 }()
	}
	w.root = newRootWriter(b, guids, cmp.Or(w.RuntimeVersion, "v4.0.30319"), [NumTables]uint32{})
	if w.TablesVersion != [2]uint8{} {
		w.root.major, w.root.minor = w.TablesVersion[0], w.TablesVersion[1]
	}
	if err := w.layOut(); err != nil {
		return nil, err
	}
	if err := w.fill(); err != nil {
		return nil, err
	}
	id, stamp := contentID(sha256.Sum256(w.out))
	if needsMVID {
		copy(w.at(w.cli.Metadata.RVA)[w.root.streamOffset("#GUID")+16*(len(guids)-1):], id[:])
	}
	le.PutUint32(w.out[peHeaderOffset+8:], stamp)
	if w.Key != nil {
		return w.out, w.sign()
	}
	return w.out, nil
}

// contentID makes a version 4 GUID and a time stamp, which no real date has, out of a hash.
func contentID(hash [sha256.Size]byte) (id GUID, stamp uint32) {
	id = GUID(hash[:16])
	id[7] = id[7]&0x0F | 0x40
	id[8] = id[8]&0x3F | 0x80
	return id, le.Uint32(hash[16:]) | 1<<31
}

func (w *imageWriter) pointerSize() int {
	if w.PE32Plus {
		return 8
	}
	return 4
}

func (w *imageWriter) place(size, alignment int) Directory {
	if size == 0 {
		return Directory{}
	}
	w.next += -w.next & uint64(alignment-1)
	d := Directory{uint32(w.next), uint32(size)}
	w.next += uint64(size)
	return d
}

// section adds a section for what place puts in it, unless that is nothing.
func (w *imageWriter) section(name string, characteristics uint32, place func()) {
	start := w.next
	place()
	if size := uint32(w.next - start); size > 0 {
		w.header.Sections = append(w.header.Sections, Section{
			Name: name, RVA: uint32(start), VirtualSize: size, Characteristics: characteristics,
			FileSize: alignUp(size, w.header.FileAlignment),
		})
		w.next += -w.next & uint64(w.header.SectionAlignment-1)
	}
}

func (w *imageWriter) placeArea(area Area, alignment int) {
	size := len(w.builder.areas[area])
	if area != areaCode && w.builder.areas[area] != nil {
		size++ // so that a label at the very end is still inside the section
	}
	w.areas[area] = w.place(size, alignment).RVA
}

func (w *imageWriter) layOut() error {
	h := &w.header
	w.next = uint64(h.SectionAlignment)
	w.section(".text", textSection, w.layOutText)
	w.section(".sdata", writableSection, func() {
		w.placeArea(AreaWritable, MaxAlignment)
		h.Directories[DirectoryExport] = w.place(len(w.exportDirectory()), 4)
	})
	w.section(".tls", writableSection, func() {
		if w.placeArea(AreaThread, MaxAlignment); w.areas[AreaThread] != 0 {
			h.Directories[DirectoryTLS] = w.place(w.tlsDirectorySize(), 8)
			w.place(2*w.pointerSize(), 8) // the index, and an empty list of callbacks
		}
	})
	resources, err := win32ResourceSection(w.Win32Resources, 0)
	if err != nil {
		return err
	}
	w.section(".rsrc", readOnlySection, func() { h.Directories[DirectoryResource] = w.place(len(resources), 4) })
	w.section(".reloc", relocSection, func() {
		h.Directories[DirectoryRelocation] = w.place(len(w.relocationTable()), 4)
	})
	if w.next > maxImageSize {
		return errors.New("the image is over the limit of 2 GB")
	}
	h.ImageSize = uint32(w.next)
	offset := w.headersSize()
	for i := range h.Sections {
		h.Sections[i].FileOffset = offset
		offset += h.Sections[i].FileSize
	}
	w.out = make([]byte, offset)
	return nil
}

func (w *imageWriter) layOutText() {
	directories := &w.header.Directories
	if w.hasStub() {
		directories[DirectoryIAT] = w.place(2*w.pointerSize(), 8)
	}
	directories[DirectoryCLI] = w.place(cliHeaderSize, 4)
	w.placeArea(areaCode, 4)
	w.cli = CLIHeader{RuntimeMajor: 2, RuntimeMinor: 5, Flags: w.Flags, EntryPoint: w.EntryPoint}
	w.cli.Metadata = w.place(w.root.size(), 4)
	w.cli.Resources = w.place(len(w.builder.resources), 8)
	w.cli.StrongNameSignature = w.place(w.signatureSize(), 4)
	w.cli.VTableFixups = w.place(8*len(w.VTableFixups), 4)
	if w.Key != nil {
		w.cli.Flags |= CLIStrongNameSigned
	}
	if w.PDB != nil {
		entries, data := w.debugDirectory()
		directories[DirectoryDebug] = w.place(len(entries), 4)
		w.debugData = w.place(len(data), 4).RVA
	}
	if w.hasStub() {
		directories[DirectoryImport] = w.place(len(w.importTable()), 4)
		w.stub = w.place(stubSize, 8).RVA
		w.header.EntryPointRVA = w.stub + stubPadding
	}
	w.exportStubs = w.place(stubSize*len(w.Exports), 8).RVA
	w.placeArea(AreaReadOnly, MaxAlignment)
}

func (w *imageWriter) rva(a Address) uint32 {
	if a.area() >= areaCount {
		return 0
	}
	return w.areas[a.area()] + a.offset()
}

func (w *imageWriter) fileOffset(rva uint32) uint32 {
	for _, s := range w.header.Sections {
		if rva-s.RVA < s.VirtualSize {
			return s.FileOffset + rva - s.RVA
		}
	}
	return uint32(len(w.out))
}

// at returns the output from an RVA on; for RVA 0, nothing.
func (w *imageWriter) at(rva uint32) []byte { return w.out[w.fileOffset(rva):] }

func (w *imageWriter) fill() error {
	directories := &w.header.Directories
	for area, data := range w.builder.areas {
		copy(w.at(w.areas[area]), data)
	}
	copy(w.at(w.cli.Resources.RVA), w.builder.resources)
	copy(w.at(directories[DirectoryCLI].RVA), w.cliHeader())
	for i, fixup := range w.VTableFixups {
		copy(w.at(w.cli.VTableFixups.RVA)[8*i:], appendUint16s(le.AppendUint32(nil, w.rva(fixup.At)), fixup.Count, fixup.Kind))
	}
	if w.PDB != nil {
		entries, data := w.debugDirectory()
		copy(w.at(directories[DirectoryDebug].RVA), entries)
		copy(w.at(w.debugData), data)
	}
	resources, err := win32ResourceSection(w.Win32Resources, directories[DirectoryResource].RVA)
	if err != nil {
		return err
	}
	copy(w.at(directories[DirectoryResource].RVA), resources)
	if err := w.fillNative(); err != nil {
		return err
	}
	copy(w.out, w.headers())
	return w.root.write(w.at(w.cli.Metadata.RVA)[:w.cli.Metadata.Size], w.rva)
}

func (w *imageWriter) setHeader() error {
	const (
		executable        = 0x2
		largeAddressAware = 0x20
		library           = 0x2000
		relocsStripped    = 0x1
		dynamicBase       = 0x40
		usualFeatures     = 0x8500 // terminal server aware, no SEH, NX compatible
		console           = 3
	)
	base := uint64(0x400000)
	if w.PE32Plus {
		base = 0x140000000
	}
	h := PEHeader{
		Machine: cmp.Or(w.Machine, MachineI386), PE32Plus: w.PE32Plus, Characteristics: executable | largeAddressAware,
		ImageBase: cmp.Or(w.ImageBase, base), FileAlignment: cmp.Or(w.FileAlignment, 0x200),
		Subsystem: cmp.Or(w.Subsystem, console), DLLCharacteristics: w.DLLCharacteristics | usualFeatures | dynamicBase,
		SubsystemMajor: cmp.Or(w.SubsystemVersion[0], 4), SubsystemMinor: w.SubsystemVersion[1],
		StackReserve: cmp.Or(w.StackReserve, 0x100000), HeapReserve: 0x100000, HeapCommit: 0x1000,
	}
	h.StackCommit = min(h.StackReserve, 0x1000)
	h.SectionAlignment = max(h.FileAlignment, 0x2000)
	if w.DLL {
		h.Characteristics |= library
	}
	if w.NoRelocations {
		h.Characteristics |= relocsStripped
		h.DLLCharacteristics &^= dynamicBase
	}
	w.header = h
	switch {
	case h.FileAlignment < 0x200 || h.FileAlignment > 0x10000 || h.FileAlignment&(h.FileAlignment-1) != 0:
		return fmt.Errorf("the file alignment %#x is not a power of two from 0x200 to 0x10000", h.FileAlignment)
	case h.ImageBase%0x10000 != 0:
		return fmt.Errorf("the image base %#x is not a multiple of 0x10000", h.ImageBase)
	case !h.PE32Plus && (h.ImageBase > 0x80000000 || h.StackReserve > math.MaxUint32):
		return fmt.Errorf("the image base %#x or the stack size %#x is too large for a 32-bit image", h.ImageBase, h.StackReserve)
	case len(w.RuntimeVersion) > 254:
		return errors.New("the metadata version is longer than 254 bytes")
	case len(w.Exports) > 0 && !w.isX86():
		return errors.New("unmanaged exports are supported only for x86 and x64")
	}
	return nil
}
