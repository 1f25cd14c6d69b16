package interop

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// maxStructDepth stops a class that holds itself.
const maxStructDepth = 64

// nativeField is a field of a struct or class, as C sees it.
type nativeField struct {
	*conversion
	field                       *types.Field
	managedOffset, nativeOffset int
}

func hasLayout(t *types.Type) bool { return t.Flags&metadata.TypeLayoutMask != metadata.TypeAutoLayout }

func alignUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func shifted(s *corelib.Stub, base place, bytes int) place {
	return func() {
		base()
		s.Offset(bytes)
	}
}

// layOut places the fields of a struct or class, and gives the conversion of all of them together.
func (r rules) layOut(t *types.Type) (*conversion, []nativeField) {
	if r.depth++; r.depth > maxStructDepth || !hasLayout(t) && !t.IsEnum() {
		refuse("Type '%s' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be computed.", t.ReflectionName())
	}
	r.inField, r.unicode = true, t.Flags&metadata.TypeStringFormatMask == metadata.TypeUnicodeClass
	whole, fields := &conversion{align: 1, blittable: true}, []nativeField(nil)
	if base := t.Base(); t.Kind == types.Class && !base.Is(types.Object) {
		whole, fields = r.layOut(base)
	}
	file, managed := t.Module.File(), vm.Must(t.InstanceLayout())
	declared, _ := file.ClassLayoutOf(t.Token.Row())
	start := whole.size
	for _, field := range t.Fields() {
		if field.IsStatic() {
			continue
		}
		f := nativeField{field: field, managedOffset: vm.Must(field.Offset())}
		fieldType := vm.Must(field.Type())
		f.conversion = r.convert(fieldType, descriptorOf(file, field.Token))
		if managed.InlineLength > 0 {
			f.conversion = repeated(f.conversion, fieldType, managed.InlineLength)
		}
		align := f.align
		if declared.PackingSize != 0 {
			align = min(align, int(declared.PackingSize))
		}
		f.nativeOffset = alignUp(whole.size, align)
		if offset, ok := file.FieldOffsetOf(field.Token.Row()); ok {
			f.nativeOffset = start + int(offset)
		}
		whole.size, whole.align = max(whole.size, f.nativeOffset+f.size), max(whole.align, align)
		whole.integers |= f.integers << f.nativeOffset
		whole.blittable = whole.blittable && f.blittable && f.nativeOffset == f.managedOffset
		fields = append(fields, f)
	}
	if t.IsValueType() && whole.blittable {
		whole.size, whole.align = managed.Size, managed.Align
	} else if declared.ClassSize != 0 {
		whole.size = max(whole.size, start+int(declared.ClassSize))
	} else {
		whole.size = max(alignUp(whole.size, whole.align), 1)
	}
	whole.combine(fields)
	return whole, fields
}

// combine makes c convert each of its fields.
func (c *conversion) combine(fields []nativeField) {
	if c.blittable {
		c.copyBytes()
		return
	}
	each := func(pick func(*conversion) step) step {
		return func(s *corelib.Stub, managed, native place) {
			for _, f := range fields {
				pick(f.conversion)(s, shifted(s, managed, f.managedOffset), shifted(s, native, f.nativeOffset))
			}
		}
	}
	c.toNative = each(func(f *conversion) step { return f.toNative })
	c.toManaged = each(func(f *conversion) step { return f.toManaged })
	owners := slices.DeleteFunc(slices.Clone(fields), func(f nativeField) bool { return f.free == nil })
	if len(owners) > 0 {
		c.free = func(s *corelib.Stub, native place) {
			for _, f := range owners {
				f.free(s, shifted(s, native, f.nativeOffset))
			}
		}
	}
}

func (c *conversion) copyBytes() {
	size := int32(c.size)
	c.toNative = func(s *corelib.Stub, managed, native place) {
		native()
		managed()
		s.Int(size)
		s.Op(opcode.Cpblk)
	}
	c.toManaged = func(s *corelib.Stub, managed, native place) { c.toNative(s, native, managed) }
}

func (r rules) convertStruct(t *types.Type) *conversion {
	if r.raw && !hasLayout(t) {
		refuse("Structures marked with [StructLayout(LayoutKind.Auto)] cannot be marshaled.")
	}
	c, _ := r.layOut(t)
	if c.blittable {
		c.passedAs = t
	} else if len(t.Args) > 0 && !r.inField {
		refuse("Non-blittable generic types cannot be marshaled.")
	}
	return c
}

// convertClass holds an object's fields inline in a struct, and passes a pointer to them anywhere else.
func (r rules) convertClass(t *types.Type) *conversion {
	fields, _ := r.layOut(t)
	data := func(s *corelib.Stub, managed place) place {
		return func() {
			managed()
			s.Op(opcode.LdindRef)
			s.Field(opcode.Ldflda, r.rt.Class("System.Runtime.CompilerServices.RawData").FindField("Data"))
		}
	}
	contents := buffer{
		size:   func(s *corelib.Stub, _ place) { s.Int(int32(fields.size)) },
		create: func(s *corelib.Stub) { s.Allocate(t) },
		write:  func(s *corelib.Stub, managed, native place) { fields.toNative(s, data(s, managed), native) },
		read:   func(s *corelib.Stub, managed, native place) { fields.toManaged(s, data(s, managed), native) },
		clear:  fields.free,
	}
	if r.inField {
		return contents.inline(fields)
	}
	c := r.pointerTo(contents)
	if fields.blittable {
		c.pinnedData = offsetting(abi.DataOffset)
	}
	return c
}

// nativeType returns a managed type that is passed as c's native form is.
func (r rules) nativeType(c *conversion) *types.Type {
	if c.passedAs != nil {
		return c.passedAs
	}
	return r.words(c, 0, alignUp(c.size, abi.WordSize)/abi.WordSize)
}

// words returns a struct that stands for some of c's words.
func (r rules) words(c *conversion, first, count int) *types.Type {
	if count == 1 {
		if c.isFloatWord(first) {
			return r.primitive(types.R8)
		}
		return r.primitive(types.I8)
	}
	half := count / 2
	if c.size > maxInRegisters { // their kinds do not matter, so halves share their types
		first = 2
	}
	pair := r.rt.Class("System.Collections.Generic.KeyValuePair`2")
	return vm.Must(pair.Instantiate(r.words(c, first, half), r.words(c, first+half, count-half)))
}

// maxInRegisters is the size of the largest struct that System V passes in registers.
const maxInRegisters = 16

func (c *conversion) isFloatWord(word int) bool {
	return c.size <= maxInRegisters && uint8(c.integers>>(8*word)) == 0
}
