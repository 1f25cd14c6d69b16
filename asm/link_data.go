package asm

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
)

// Kinds of vtable fixup (ECMA-335 II.25.3.3.3).
const (
	fixup32Bit         = 0x1
	fixup64Bit         = 0x2
	fixupFromUnmanaged = 0x4
)

func (l *linker) dataAt(label token) *dataItem {
	item := l.dataByLabel[label.text]
	if item == nil {
		problem := l.errorf(label.span, "there is no .data with the label %s", label.text)
		if l.errors <= maxProblems {
			problem.suggest(diag.Nearest(label.text, maps.Keys(l.dataByLabel)))
		}
		return &dataItem{}
	}
	return item
}

// layOutData places the data in the order of the text. An item follows the one before it directly,
// unless a field at its label needs alignment and no earlier field reaches over it.
func (l *linker) layOutData() {
	items := gather(l, func(u *unit) []*dataItem { return u.data })
	l.dataByLabel = make(map[string]*dataItem, len(items))
	for _, item := range items {
		item.makeRoomForPointers(l.pointerSize())
		if name := item.label.text; name != "" && l.dataByLabel[name] != nil {
			l.errorf(item.label.span, "the data label %s is defined twice", name)
		} else if name != "" {
			l.dataByLabel[name] = item
		}
	}
	for _, f := range l.fields {
		if f.dataLabel != nil {
			item := l.dataAt(*f.dataLabel)
			size, alignment := l.dataShape(f)
			item.used, item.alignment = max(item.used, size), max(item.alignment, alignment)
		}
	}
	fixups := l.fillVTables(&items)
	reach := map[metadata.Area]metadata.Address{}
	for _, item := range items {
		alignment := max(item.alignment, 1)
		if l.AddData(item.area, nil, 1) < reach[item.area] {
			alignment = 1
		}
		item.address = l.AddData(item.area, item.bytes, alignment)
		reach[item.area] = max(reach[item.area], item.address+metadata.Address(min(item.used, maxOverhang+len(item.bytes))))
	}
	for _, area := range slices.Sorted(maps.Keys(reach)) { // a field may be larger than its data
		if end := l.AddData(area, nil, 1); end < reach[area] {
			l.AddData(area, make([]byte, reach[area]-end), 1)
		}
	}
	for _, item := range items {
		for _, pointer := range item.pointers {
			l.AddPointer(item.address+metadata.Address(pointer.offset), l.dataAt(pointer.label).address)
			l.image.Flags &^= metadata.CLIILOnly
		}
	}
	for _, f := range l.fields {
		if f.dataLabel != nil {
			l.Add(metadata.TableFieldRVA, uint32(l.dataAt(*f.dataLabel).address), f.token.Row())
		}
	}
	l.addFixups(fixups)
}

// maxOverhang bounds the zeros added for a field that is larger than its data.
const maxOverhang = 1 << 20

// dataShape returns the size and alignment of a field's type, as far as this module tells.
func (l *linker) dataShape(f *field) (size, alignment int) {
	const modifierSize, natural = 7, 8
	sig := f.sig.name[1:]
	for element := metadata.ElementType(sig[0]); element == metadata.ElemCModOpt || element == metadata.ElemCModReqd; {
		sig = sig[modifierSize:]
		element = metadata.ElementType(sig[0])
	}
	element := metadata.ElementType(sig[0])
	if size := element.Size(); size > 0 {
		return size, size
	}
	if element != metadata.ElemValueType {
		return 0, l.pointerSize()
	}
	c := l.localClass(f.sig.unit.refs[binary.LittleEndian.Uint32([]byte(sig[3:7]))])
	if c == nil {
		return 0, natural
	}
	if c.size != nil {
		size = int(*c.size)
	}
	if c.pack == nil || *c.pack == 0 || *c.pack > metadata.MaxAlignment || *c.pack&(*c.pack-1) != 0 {
		return size, natural
	}
	return size, int(*c.pack)
}

// A vtable is a .vtfixup with its data and the methods in its slots.
type vtable struct {
	vtableFixup
	data    *dataItem
	exports map[uint32]*export // by slot, from 0
}

func (v *vtable) slotSize() int {
	if v.kind&fixup64Bit != 0 {
		return 8
	}
	return 4
}

// fillVTables stores the token of each method with .vtentry in its slot (II.15.5.1).
// A method with .export alone gets a table of its own.
func (l *linker) fillVTables(items *[]*dataItem) []*vtable {
	var tables []*vtable
	for _, fixup := range gather(l, func(u *unit) []vtableFixup { return u.vtableFixups }) {
		v := &vtable{vtableFixup: fixup, data: l.dataAt(fixup.label), exports: map[uint32]*export{}}
		v.data.alignment = max(v.data.alignment, v.slotSize())
		if size := int(v.count) * v.slotSize(); size > len(v.data.bytes) {
			l.errorf(fixup.label.span, "the slots need %d bytes, and the data at %s has %d", size, fixup.label.text, len(v.data.bytes))
			v.count = 0
		}
		tables = append(tables, v)
	}
	declared, ordinals := uint32(len(tables)), map[uint16]bool{}
	for _, m := range l.methods {
		var v *vtable
		var slot uint32
		switch entry := m.vtableEntry; {
		case entry != nil && entry.table-1 < declared && entry.slot-1 < tables[entry.table-1].count:
			v, slot = tables[entry.table-1], entry.slot-1
		case entry != nil && m.export == nil:
			l.warnf(entry.at, "no .vtfixup has slot %d of table %d, so this has no effect", entry.slot, entry.table)
			continue
		case m.export != nil:
			size := l.pointerSize()
			data := &dataItem{area: metadata.AreaWritable, bytes: make([]byte, size), alignment: size}
			v = &vtable{vtableFixup{count: 1, kind: uint32(size/4) | fixupFromUnmanaged}, data, map[uint32]*export{}}
			tables, *items = append(tables, v), append(*items, data)
		default:
			continue
		}
		binary.LittleEndian.PutUint32(v.data.bytes[int(slot)*v.slotSize():], uint32(m.token))
		if m.export != nil {
			if ordinals[m.export.ordinal] {
				l.errorf(m.export.at, "the ordinal %d is exported twice", m.export.ordinal)
			}
			v.exports[slot], ordinals[m.export.ordinal] = m.export, true
		}
	}
	return tables
}

func (l *linker) addFixups(tables []*vtable) {
	for _, v := range tables {
		if v.kind&(fixup32Bit|fixup64Bit) == 0 {
			v.kind |= fixup32Bit
		}
		l.image.VTableFixups = append(l.image.VTableFixups, metadata.FixupSlots{At: v.data.address, Count: uint16(v.count), Kind: uint16(v.kind)})
		for _, slot := range slices.Sorted(maps.Keys(v.exports)) {
			address := v.data.address + metadata.Address(int(slot)*v.slotSize())
			l.image.Exports = append(l.image.Exports, metadata.ExportedSlot{Name: v.exports[slot].name, Ordinal: v.exports[slot].ordinal, Slot: address})
		}
	}
	if len(l.image.Exports) > 0 { // the stubs are native code
		l.image.Flags = l.image.Flags&^metadata.CLIILOnly | metadata.CLI32BitRequired
	}
}
