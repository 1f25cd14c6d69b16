package disasm

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cil/cil/metadata"
)

// A dataBlock is a labelled run of bytes that a field, a vtable or a pointer refers to.
type dataBlock struct {
	rva, size uint32
	exact     bool // otherwise size is an upper bound
	isVTable  bool
}

// dataLayout is the .data of a module (ECMA-335 II.16.3).
type dataLayout struct {
	blocks      []dataBlock // by RVA
	pointers    []uint32    // the sorted RVAs of relocated addresses
	pointerSize uint32
}

// unknownSize is how much data is kept for a type whose size only another assembly knows.
const unknownSize = 256

func layOutData(f *metadata.File, fixups []metadata.VTableFixup) dataLayout {
	d := dataLayout{pointerSize: 4}
	if f.PE.PE32Plus {
		d.pointerSize = 8
	}
	sizes := metadata.NewDataSizer(f)
	for row := range f.Rows(metadata.TableFieldRVA).All() {
		r := f.FieldRVA(row)
		size, exact := sizes.Size(r.Field)
		d.blocks = append(d.blocks, dataBlock{rva: r.RVA, size: size, exact: exact})
	}
	for _, fixup := range fixups {
		d.blocks = append(d.blocks, dataBlock{fixup.RVA, uint32(len(fixup.Methods) * fixup.SlotSize()), true, true})
	}
	if len(d.blocks) > 0 && !f.IsReadyToRun() {
		d.pointers = f.Relocations()
		d.addPointees(f)
	}
	d.sortBlocks()
	for i := 1; i < len(d.blocks); i++ {
		if b := &d.blocks[i-1]; !b.exact {
			b.size = min(b.size, d.blocks[i].rva-b.rva)
		}
	}
	return d
}

// sortBlocks keeps the largest block at each address.
func (d *dataLayout) sortBlocks() {
	slices.SortFunc(d.blocks, func(a, b dataBlock) int { return cmp.Or(cmp.Compare(a.rva, b.rva), cmp.Compare(b.size, a.size)) })
	d.blocks = slices.CompactFunc(d.blocks, func(a, b dataBlock) bool { return a.rva == b.rva })
}

// addPointees gives a block to whatever the data points at.
func (d *dataLayout) addPointees(f *metadata.File) {
	const maxPointees = 1 << 16
	labelled := make(map[uint32]bool)
	for _, b := range d.blocks {
		labelled[b.rva] = true
	}
	for i := 0; i < len(d.blocks) && i < maxPointees; i++ {
		for _, at := range d.pointersIn(d.blocks[i]) {
			if target := d.pointee(f, at); !labelled[target] && len(f.At(target)) > 0 {
				labelled[target] = true
				d.blocks = append(d.blocks, dataBlock{rva: target, size: unknownSize})
			}
		}
	}
}

func (d *dataLayout) pointersIn(b dataBlock) []uint32 {
	first, _ := slices.BinarySearch(d.pointers, b.rva)
	end, _ := slices.BinarySearch(d.pointers, b.rva+b.size)
	return d.pointers[first:max(first, end)]
}

func (d *dataLayout) pointee(f *metadata.File, at uint32) uint32 {
	var address [4]byte // the low half is enough for an RVA
	copy(address[:], f.At(at))
	return binary.LittleEndian.Uint32(address[:]) - uint32(f.PE.ImageBase)
}

func (d *dataLayout) find(rva uint32) (int, bool) {
	return slices.BinarySearchFunc(d.blocks, rva, func(b dataBlock, rva uint32) int { return cmp.Compare(b.rva, rva) })
}

// dataLabel numbers the blocks, so that the text does not change when they only move.
func (p *printer) dataLabel(rva uint32) {
	i, _ := p.data.find(rva)
	p.text("D_")
	p.int(int64(i))
}

func (p *printer) fieldData(field, rva uint32) {
	p.text(" at ")
	if !p.canonical {
		p.dataLabel(rva)
		return
	}
	size, _ := metadata.NewDataSizer(p.f).Size(field)
	if i, ok := p.data.find(rva); ok {
		size = min(size, p.data.blocks[i].size)
	}
	data := p.f.At(rva)
	p.bytes(data[:min(len(data), int(size))])
}

// sectionOf returns the section that holds an RVA once it is loaded.
func sectionOf(f *metadata.File, rva uint32) (metadata.Section, bool) {
	for _, s := range f.PE.Sections {
		if rva >= s.RVA && rva-s.RVA < max(s.VirtualSize, s.FileSize) {
			return s, true
		}
	}
	return metadata.Section{}, false
}

func (p *printer) dataBlock(i int) {
	const writable = 0x80000000
	p.current = 0
	b := p.data.blocks[i]
	section, ok := sectionOf(p.f, b.rva)
	if room := max(section.VirtualSize, section.FileSize) - (b.rva - section.RVA); !ok || b.size > room {
		if b.size = room; !ok {
			b.size = 0
		}
		if b.exact || !ok {
			p.damagedLine("the data of a field is not all in the file")
		}
	}
	if i+1 < len(p.data.blocks) && b.rva+b.size > p.data.blocks[i+1].rva {
		p.warn("this data overlaps the next, and will be a separate copy")
	}
	p.start(".data ")
	if section.Name == ".tls" {
		p.text("tls ")
	} else if section.Characteristics&writable == 0 && !b.isVTable {
		p.text("cil ")
	}
	p.dataLabel(b.rva)
	p.text(" = ")
	if b.isVTable { // .vtentry fills it
		p.printf("int8[%d]\n", b.size)
		return
	}
	p.dataItems(b)
	p.end()
}

// dataItems prints a block as bytes, addresses, and the zeros that the file leaves to the loader.
func (p *printer) dataItems(b dataBlock) {
	data := p.f.At(b.rva)
	data = data[:min(len(data), int(b.size))]
	pointers := p.data.pointersIn(b)
	if len(pointers) == 0 && len(data) == int(b.size) {
		p.text("bytearray ")
		p.bytes(data)
		return
	}
	separator, done := "{ ", uint32(0)
	item := func(text string) {
		p.text(separator + text)
		separator = ", "
	}
	bytesUpTo := func(end uint32) {
		if end > done {
			item("bytearray ")
			p.bytes(data[done:end])
		}
	}
	for _, at := range pointers {
		target := p.data.pointee(p.f, at)
		if _, labelled := p.data.find(target); labelled && at-b.rva >= done && int(at-b.rva) < len(data) {
			bytesUpTo(at - b.rva)
			item("&(")
			p.dataLabel(target)
			p.char(')')
			done = at - b.rva + p.data.pointerSize
		}
	}
	bytesUpTo(uint32(len(data)))
	if done = max(done, uint32(len(data))); done < b.size {
		item("")
		p.printf("int8[%d]", b.size-done)
	}
	p.text(" }")
}
