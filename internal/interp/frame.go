package interp

import (
	"github.com/cil/cil/internal/ir"
)

// frameLayout gives each value and slot of a function its place in the frame.
type frameLayout struct {
	shape
	cells       []cell // by value ID
	slots       []int32
	uses        []int32 // by value ID
	shared      []bool  // by value ID: it is used in another block, or by a phi
	template    []uint64
	symbols     []ir.Symbol
	symbolWords []int32
	symbolIndex map[ir.Symbol]int32
	constants   map[uint64]cell
	scratch     [numScratch]cell // for addresses of slots and other passing values; scanned
}

const numScratch = 5

func (l *frameLayout) build(f *ir.Func) {
	l.cells, l.uses, l.slots = make([]cell, f.NumValues()), make([]int32, f.NumValues()), make([]int32, len(f.Slots))
	l.shared = make([]bool, f.NumValues())
	l.symbolIndex, l.constants = map[ir.Symbol]int32{}, map[uint64]cell{}
	l.templateStart = headerSize + int32(len(f.Sig.Params))*wordSize
	l.constant(0)
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			l.noteOperands(v)
		}
	}
	end := l.templateStart + int32(len(l.template))*wordSize
	for i := range l.scratch {
		l.scratch[i], end = end, end+wordSize
	}
	end = l.placeValues(f, end, true)
	l.template = append(l.template, make([]uint64, int(end-l.templateStart)/wordSize-len(l.template))...)
	l.scannedEnd = l.placeSlots(f, end, true)
	l.size = alignUp(l.placeSlots(f, l.placeValues(f, l.scannedEnd, false), false), frameAlign)
}

func alignUp(n, unit int32) int32 { return (n + unit - 1) &^ (unit - 1) }

func (l *frameLayout) noteOperands(v *ir.Value) {
	if v.Sym != nil && (v.Op != ir.OpCallVirtual || v.Aux < 0) {
		l.symbolCell(v.Sym)
	}
	if v.Op == ir.OpCopyMem || v.Op == ir.OpZeroMem {
		l.constant(uint64(v.Extra.Layout.Size))
	}
	for _, arg := range v.Args {
		l.uses[arg.ID]++
		l.shared[arg.ID] = l.shared[arg.ID] || arg.Block != v.Block || v.Op == ir.OpPhi
		switch {
		case arg.Op == ir.OpSymbol:
			l.cells[arg.ID] = l.symbolCell(arg.Sym)
		case arg.IsConst() && arg.Type == ir.I32:
			l.cells[arg.ID] = l.constant(uint64(uint32(arg.Aux)))
		case arg.IsConst():
			l.cells[arg.ID] = l.constant(uint64(arg.Aux))
		}
	}
}

func (l *frameLayout) templateCell(word int32) cell { return l.templateStart + word*wordSize }

func (l *frameLayout) constant(bits uint64) cell {
	c, ok := l.constants[bits]
	if !ok {
		c = l.templateCell(int32(len(l.template)))
		l.template, l.constants[bits] = append(l.template, bits), c
	}
	return c
}

// symbol returns the index of sym among those that the code needs.
func (l *frameLayout) symbol(sym ir.Symbol) int32 {
	i, ok := l.symbolIndex[sym]
	if !ok {
		i = int32(len(l.symbols))
		l.symbols, l.symbolWords, l.symbolIndex[sym] = append(l.symbols, sym), append(l.symbolWords, -1), i
	}
	return i
}

func (l *frameLayout) symbolCell(sym *ir.Symbol) cell {
	i := l.symbol(*sym)
	if l.symbolWords[i] < 0 {
		l.symbolWords[i] = int32(len(l.template))
		l.template = append(l.template, 0)
	}
	return l.templateCell(l.symbolWords[i])
}

// placeValues hands out cells from end on, to the traced values or to the others.
// A value that is used only in its own block gives its cell up after its last use.
func (l *frameLayout) placeValues(f *ir.Func, end int32, traced bool) int32 {
	var free []cell
	seen := make([]int32, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Op == ir.OpParam:
				l.cells[v.ID] = headerSize + int32(v.Aux)*wordSize
			case v.Type == ir.Void || v.Type.IsTraced() != traced:
			case len(free) > 0 && v.Op != ir.OpPhi && !l.shared[v.ID]:
				l.cells[v.ID], free = free[len(free)-1], free[:len(free)-1]
			default:
				l.cells[v.ID], end = end, end+wordSize
			}
			for _, arg := range v.Args {
				if v.Op == ir.OpPhi || arg.Block != b || arg.Op <= ir.OpPhi || arg.Type == ir.Void || arg.Type.IsTraced() != traced {
					continue
				}
				if seen[arg.ID]++; seen[arg.ID] == l.uses[arg.ID] {
					free = append(free, l.cells[arg.ID])
				}
			}
		}
	}
	return end
}

func (l *frameLayout) placeSlots(f *ir.Func, end int32, hasRefs bool) int32 {
	for _, slot := range f.Slots {
		if slot.HasRefs == hasRefs && slot.Size > 0 {
			l.slots[slot.ID] = alignUp(end, min(max(slot.Align, wordSize), frameAlign))
			end = alignUp(l.slots[slot.ID]+slot.Size, wordSize)
		}
	}
	return end
}
