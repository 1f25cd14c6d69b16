package types

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cil/cil/metadata"
)

// Layout is the size and shape of some data. The rules are CoreCLR's, which
// unsafe code and the class library depend on.
type Layout struct {
	Size, Align  int
	Refs, ByRefs []uint32 // ascending offsets of object references and of managed pointers
	InlineLength int      // of an [InlineArray]; otherwise 0

	// These describe the type itself or any struct within it.
	HasPadding     bool // bytes that are in no field, or in two
	Explicit, Auto bool
}

// HasPointers reports whether the collector must look into the data.
func (l *Layout) HasPointers() bool { return len(l.Refs)+len(l.ByRefs) > 0 }

// maxInstanceSize is CoreCLR's limit on a field's offset.
const maxInstanceSize = 1<<27 - 8

var (
	atStart         = []uint32{0}
	referenceLayout = Layout{Size: PointerSize, Align: PointerSize, Refs: atStart}
	byRefLayout     = Layout{Size: PointerSize, Align: PointerSize, ByRefs: atStart}
	scalarLayouts   = [...]Layout{1: {Size: 1, Align: 1}, 2: {Size: 2, Align: 2}, 4: {Size: 4, Align: 4}, 8: {Size: 8, Align: 8}}
)

type fieldLayout struct {
	Layout
	fields  []placedField // the type's own instance fields, by row
	ordered bool          // it has sequential or explicit layout, so a derived class can too
}

type placedField struct{ row, offset uint32 }

// Layout describes a location of type t: a local, a field or an array element.
func (t *Type) Layout() (*Layout, error) { return t.locationLayout(0) }

func (t *Type) locationLayout(depth int) (*Layout, error) {
	switch kind := t.Underlying().Kind; kind {
	case ValueType:
		layout, err := t.layOut(depth)
		if err != nil {
			return nil, err
		}
		return &layout.Layout, nil
	case ByRef:
		return &byRefLayout, nil
	case Pointer, FnPtr:
		return &scalarLayouts[PointerSize], nil
	case Class, Interface, Vector, Array, TypeParam, MethodParam: // .NET lays out an open type as if over references
		return &referenceLayout, nil
	default:
		return &scalarLayouts[primitives[kind].size], nil
	}
}

// InstanceLayout describes the fields of an object of type t, inherited ones
// included. They follow the method table pointer. For a class, Size is not rounded up.
func (t *Type) InstanceLayout() (*Layout, error) {
	if t.IsValueType() {
		return t.Layout()
	}
	layout, err := t.layOut(0)
	if err != nil {
		return nil, err
	}
	return &layout.Layout, nil
}

func (t *Type) layOut(depth int) (*fieldLayout, error) {
	if layout := t.layout.Load(); layout != nil {
		return layout, nil
	}
	if depth > maxDepth {
		return nil, t.Definition.loadError("it contains itself")
	}
	b := layoutBuilder{t: t, out: &fieldLayout{Layout: Layout{Align: 1}}}
	if err := b.build(depth); err != nil {
		return nil, err
	}
	return publish(&t.layout, b.out), nil
}

type layoutBuilder struct {
	t     *Type
	out   *fieldLayout
	items []layoutItem
	start int // where the base class's fields end
}

type layoutItem struct {
	*Layout
	row      uint32
	offset   int
	isStruct bool
}

func (b *layoutBuilder) build(depth int) error {
	t := b.t
	mode := t.Flags & metadata.TypeLayoutMask
	if err := t.Load(); err != nil {
		return err
	}
	if base := t.Base(); base != nil && !t.IsValueType() && !base.Is(Object) {
		inherited, err := base.layOut(0)
		if err != nil {
			return err
		}
		b.out.Layout, b.start = inherited.Layout, inherited.Size
		b.out.Refs = slices.Clip(inherited.Refs)
		if !inherited.ordered && mode == metadata.TypeSequentialLayout {
			mode = metadata.TypeAutoLayout
		}
	}
	if err := b.collect(depth); err != nil {
		return err
	}
	if err := b.place(mode); err != nil {
		return err
	}
	if b.out.Size > maxInstanceSize && (len(b.items) > 1 || b.out.HasPointers()) {
		return t.loadError("its fields take more than %d bytes", maxInstanceSize)
	}
	b.record()
	if t.Kind == ValueType && len(b.items) == 1 {
		return b.repeatInlineArray()
	}
	return nil
}

func (b *layoutBuilder) collect(depth int) error {
	t, f := b.t, b.t.Module.File()
	for row := range t.fieldRows().All() {
		field := f.Field(row)
		if field.Flags&metadata.FieldStatic != 0 {
			continue
		}
		item := layoutItem{row: row, Layout: &referenceLayout}
		switch fieldElement(field.Signature) {
		case metadata.ElemClass, metadata.ElemString, metadata.ElemObject, metadata.ElemSZArray, metadata.ElemArray:
		case metadata.ElemPtr, metadata.ElemFnPtr:
			item.Layout = &scalarLayouts[PointerSize]
		default:
			fieldType, err := SigReader{Module: t.Module, Context: t.Context()}.Field(field.Signature)
			if err != nil {
				return err
			}
			if (fieldType.Kind == ByRef || fieldType.IsByRefLike()) && !t.IsByRefLike() {
				return t.loadError("its field '%s' has the type '%s', which only a ref struct can hold", field.Name, fieldType)
			}
			if item.Layout, err = fieldType.locationLayout(depth + 1); err != nil {
				return err
			}
			item.isStruct = fieldType.Underlying().Kind == ValueType
		}
		b.items = append(b.items, item)
	}
	return nil
}

func (b *layoutBuilder) record() {
	out := b.out
	out.fields = make([]placedField, len(b.items))
	for i, item := range b.items {
		out.fields[i] = placedField{item.row, uint32(item.offset)}
	}
	slices.SortFunc(out.fields, func(a, b placedField) int { return cmp.Compare(a.row, b.row) })
	slices.SortFunc(b.items, func(a, b layoutItem) int { return cmp.Compare(a.offset, b.offset) })
	end := b.start
	for _, item := range b.items {
		out.Refs = appendShifted(out.Refs, item.Refs, item.offset)
		out.ByRefs = appendShifted(out.ByRefs, item.ByRefs, item.offset)
		out.HasPadding = out.HasPadding || item.HasPadding || item.offset != end
		out.Explicit, out.Auto = out.Explicit || item.Explicit, out.Auto || item.Auto
		end = item.offset + item.Size
	}
	out.HasPadding = out.HasPadding || end != out.Size
	if out.Explicit && len(b.items) > 1 {
		out.Refs, out.ByRefs = sortedSet(out.Refs), sortedSet(out.ByRefs)
	}
}

func sortedSet(offsets []uint32) []uint32 {
	return slices.Compact(slices.Sorted(slices.Values(offsets)))
}

func appendShifted(out, offsets []uint32, by int) []uint32 {
	for _, offset := range offsets {
		out = append(out, offset+uint32(by))
	}
	return out
}

func (b *layoutBuilder) repeatInlineArray() error {
	t, out := b.t, b.out
	blob, ok := t.Module.Attribute(t.Token, compilerServices, "InlineArrayAttribute")
	if !ok || len(blob) < 6 {
		return nil
	}
	length := int(int32(binary.LittleEndian.Uint32(blob[2:])))
	switch {
	case t.Flags&metadata.TypeLayoutMask == metadata.TypeExplicitLayout:
		return t.loadError("an inline array cannot have explicit layout")
	case length <= 0 || length*out.Size > maxInstanceSize:
		return t.loadError("an inline array of its field cannot have the length %d", length)
	}
	refs, byRefs := out.Refs, out.ByRefs
	for i := 1; i < length && out.HasPointers(); i++ {
		out.Refs = appendShifted(out.Refs, refs, i*out.Size)
		out.ByRefs = appendShifted(out.ByRefs, byRefs, i*out.Size)
	}
	out.InlineLength, out.Size = length, length*out.Size
	return nil
}

func alignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }
