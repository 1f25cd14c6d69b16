package disasm

import (
	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// nativeEntries are the ways in which native code calls into the module (ECMA-335 II.15.5.1).
type nativeEntries struct {
	fixups  []metadata.VTableFixup
	slots   map[metadata.Token]vtableSlot
	exports map[uint32]metadata.Export // by the RVA of their slot
	foreign int                        // exports that are native code
	errors  []error
}

// A vtableSlot is counted from 1, as .vtentry does.
type vtableSlot struct {
	fixup, slot int
	rva         uint32
}

func findNativeEntries(f *metadata.File) nativeEntries {
	fixups, fixupErr := f.VTableFixups()
	n := nativeEntries{fixups: fixups, slots: map[metadata.Token]vtableSlot{}, exports: map[uint32]metadata.Export{}}
	for i, fixup := range fixups {
		for j, method := range fixup.Methods {
			n.slots[method] = vtableSlot{i + 1, j + 1, fixup.RVA + uint32(j*fixup.SlotSize())}
		}
	}
	exports, exportErr := f.Exports()
	for _, export := range exports {
		if export.SlotRVA != 0 {
			n.exports[export.SlotRVA] = export
		} else if export.RVA != 0 && !f.IsReadyToRun() {
			n.foreign++
		}
	}
	n.errors = []error{fixupErr, exportErr}
	return n
}

func (p *printer) vtableFixups() {
	for _, err := range p.native.errors {
		if err != nil {
			p.damagedLine(err.Error())
		}
	}
	if p.native.foreign > 0 {
		p.warn("exports of native code cannot be written as CIL")
	}
	for _, fixup := range p.native.fixups {
		p.start(".vtfixup ")
		p.printf("[%d] ", len(fixup.Methods))
		p.flags(keyword.VTableFixup, uint32(fixup.Flags), 0, false)
		if !p.canonical {
			p.text("at ")
			p.dataLabel(fixup.RVA)
		}
		p.end()
	}
}

func (p *printer) nativeEntry(method metadata.Token) {
	slot, ok := p.native.slots[method]
	if !ok {
		return
	}
	p.linef(".vtentry %d : %d", slot.fixup, slot.slot)
	if export, ok := p.native.exports[slot.rva]; ok {
		p.start(".export ")
		p.printf("[%d]", export.Ordinal)
		if export.Name != "" {
			p.text(" as ")
			p.id(export.Name)
		}
		p.end()
	}
}
