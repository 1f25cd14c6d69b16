package types

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

func (b *layoutBuilder) place(mode metadata.TypeFlags) error {
	t := b.t
	hasRefs := len(b.out.Refs) > 0 || slices.ContainsFunc(b.items, func(item layoutItem) bool { return len(item.Refs) > 0 })
	if mode == metadata.TypeAutoLayout || mode == metadata.TypeSequentialLayout && hasRefs {
		b.out.Auto = b.out.Auto || mode == metadata.TypeAutoLayout && !t.IsEnum()
		b.placeAuto(hasRefs)
		return nil
	}
	stated, _ := t.Module.File().ClassLayoutOf(t.Token.Row())
	pack := cmp.Or(int(stated.PackingSize), 128)
	if pack > 128 || pack&(pack-1) != 0 {
		return t.loadError("its packing size, %d, is not a power of two up to 128", pack)
	}
	b.out.ordered, b.out.Align = true, min(b.out.Align, pack)
	end := b.start
	for i := range b.items {
		item := &b.items[i]
		align := min(item.Align, pack)
		b.out.Align = max(b.out.Align, align)
		item.offset = alignUp(end, align)
		if mode == metadata.TypeExplicitLayout {
			offset, ok := t.Module.File().FieldOffsetOf(item.row)
			if !ok {
				return t.loadError("its layout is explicit and field '%s' has no offset", t.Module.File().Field(item.row).Name)
			}
			item.offset = b.start + int(offset)
		}
		end = max(end, item.offset+item.Size)
	}
	b.out.Align = max(b.out.Align, t.hardwareAlignment())
	b.out.Size = alignUp(end, b.out.Align)
	if t.core == VectorT && t.Module.Loader.HasVectors {
		stated.ClassSize = 32
	}
	if stated.ClassSize != 0 {
		b.out.Size = max(end, b.start+int(stated.ClassSize))
	}
	if t.IsValueType() {
		b.out.Size = max(b.out.Size, 1)
	}
	if mode != metadata.TypeExplicitLayout {
		return nil
	}
	b.out.Explicit = true
	if hasRefs {
		b.out.Size, b.out.Align = alignUp(b.out.Size, PointerSize), max(b.out.Align, PointerSize)
	}
	return b.checkOverlaps()
}

func (t *Type) hardwareAlignment() int {
	switch t.core {
	case Int128, UInt128, Vector128:
		return 16
	case Vector256:
		return 32
	case Vector512:
		return 64
	}
	return 1
}

// placeAuto puts small fields in the gap after the base class, then
// references, then the other scalars from large to small, then structs.
func (b *layoutBuilder) placeAuto(hasRefs bool) {
	const unplaced = -1
	end := b.start
	for i := range b.items {
		b.items[i].offset = unplaced
	}
	placeScalars := func(size, limit int, wantRefs bool) (placed int) {
		for i := 0; i < len(b.items) && placed < limit; i++ {
			item := &b.items[i]
			if item.offset == unplaced && !item.isStruct && item.Size == size && (len(item.Refs) > 0) == wantRefs {
				item.offset = alignUp(end, size)
				end = item.offset + size
				placed++
			}
		}
		return placed
	}
	remains := func(smallest, largest int) bool {
		return slices.ContainsFunc(b.items, func(item layoutItem) bool {
			return item.offset == unplaced && !item.isStruct && smallest <= item.Size && item.Size <= largest
		})
	}
	for size := 1; size < PointerSize; size *= 2 {
		if end%(2*size) == 0 {
			continue
		}
		if !remains(2*size, PointerSize) || !remains(1, size) {
			break
		}
		for placeScalars(size, 1, false) == 0 {
			size /= 2
		}
	}
	placeScalars(PointerSize, len(b.items), true)
	for size := PointerSize; size > 0; size /= 2 {
		placeScalars(size, len(b.items), false)
	}
	align := 1
	for i := range b.items {
		item := &b.items[i]
		if !item.isStruct {
			align = max(align, PointerSize)
			continue
		}
		item.offset = alignUp(end, item.Align)
		end = item.offset + item.Size
		align = max(align, item.Align)
	}
	switch {
	case !b.t.IsValueType():
		b.out.Size, b.out.Align = end, PointerSize
		return
	case end <= PointerSize:
		for align = 1; align < end; {
			align *= 2
		}
	case hasRefs:
		align = PointerSize
	}
	b.out.Size, b.out.Align = alignUp(max(end, 1), align), align
}

// checkOverlaps refuses an explicit layout through which a reference could be forged (II.10.7).
func (b *layoutBuilder) checkOverlaps() error {
	for _, item := range b.items {
		for kind, offsets := range [...][]uint32{item.Refs, item.ByRefs} {
			for _, offset := range offsets {
				at := item.offset + int(offset)
				clashes := func(other layoutItem) bool {
					if at >= other.offset+other.Size || at+PointerSize <= other.offset {
						return false
					}
					_, same := slices.BinarySearch([...][]uint32{other.Refs, other.ByRefs}[kind], uint32(at-other.offset))
					return !same
				}
				if at%PointerSize != 0 || slices.ContainsFunc(b.items, clashes) {
					return b.t.loadError("it contains an object field at offset %d that is incorrectly aligned or overlapped by a non-object field", at)
				}
			}
		}
	}
	return nil
}
