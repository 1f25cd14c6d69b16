package interop

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// buffer converts the contents of an object. Its managed places hold the
// object, which is not null, and its native ones are the contents themselves.
type buffer struct {
	size        func(s *corelib.Stub, managed place) // pushes the number of bytes
	create      func(s *corelib.Stub)                // pushes an object to read into
	write, read step
	clear       func(s *corelib.Stub, native place) // may be nil
}

// pointerTo keeps the contents in memory of their own.
func (r rules) pointerTo(b buffer) *conversion {
	contents := func(s *corelib.Stub, native place) place {
		return func() {
			native()
			s.Op(opcode.LdindI)
		}
	}
	ifBothSet := func(copy step) step {
		return func(s *corelib.Stub, managed, native place) {
			ifSet(s, managed, func() { ifSet(s, native, func() { copy(s, managed, contents(s, native)) }) })
		}
	}
	c := r.unchanged(r.primitive(types.I))
	c.blittable, c.readBack, c.writeBack = false, ifBothSet(b.read), ifBothSet(b.write)
	c.allocate = func(s *corelib.Stub, managed, native place) {
		native()
		s.Op(opcode.LdcI4_0, opcode.ConvI, opcode.StindI)
		ifSet(s, managed, func() {
			native()
			b.size(s, managed)
			s.Op(opcode.ConvU)
			s.CallCore(interopServices+".NativeMemory", "AllocZeroed", 1)
			s.Op(opcode.StindI)
		})
	}
	c.toNative = func(s *corelib.Stub, managed, native place) {
		c.allocate(s, managed, native)
		c.writeBack(s, managed, native)
	}
	c.toManaged = func(s *corelib.Stub, managed, native place) {
		managed()
		s.Op(opcode.Ldnull, opcode.StindRef)
		ifSet(s, native, func() {
			managed()
			b.create(s)
			s.Op(opcode.StindRef)
			b.read(s, managed, contents(s, native))
		})
	}
	c.free = func(s *corelib.Stub, native place) {
		if b.clear != nil {
			ifSet(s, native, func() { b.clear(s, contents(s, native)) })
		}
		freeing("FreeCoTaskMem")(s, native)
	}
	return c
}

// inline keeps the contents, which have the given shape, in the struct that has the field. Null gives zeros.
func (b buffer) inline(shape *conversion) *conversion {
	return &conversion{
		size: shape.size, align: shape.align, integers: shape.integers, free: b.clear,
		toNative: func(s *corelib.Stub, managed, native place) {
			native()
			s.Int(0)
			s.Int(int32(shape.size))
			s.Op(opcode.Initblk)
			ifSet(s, managed, func() { b.write(s, managed, native) })
		},
		toManaged: func(s *corelib.Stub, managed, native place) {
			managed()
			b.create(s)
			s.Op(opcode.StindRef)
			b.read(s, managed, native)
		},
	}
}

// loop runs body with each index below what count pushes. The stack is empty.
func loop(s *corelib.Stub, count func(), body func(index func())) {
	index, next, test := s.NewLocal(s.Runtime.Loader.Primitive(types.I4)), s.NewLabel(), s.NewLabel()
	s.Int(0)
	s.Store(index)
	s.Branch(opcode.Br, test)
	s.Mark(next)
	body(func() { s.Load(index) })
	s.Load(index)
	s.Offset(1)
	s.Store(index)
	s.Mark(test)
	s.Load(index)
	count()
	s.Branch(opcode.Blt, next)
}

func indexed(s *corelib.Stub, base place, index func(), size int) place {
	return func() {
		base()
		index()
		s.Op(opcode.ConvI)
		s.Int(int32(size))
		s.Op(opcode.Mul, opcode.Add)
	}
}

func constant(s *corelib.Stub, n int) func() { return func() { s.Int(int32(n)) } }

// repeated converts count elements that lie side by side in both forms.
func repeated(element *conversion, elementType *types.Type, count int) *conversion {
	c := &conversion{size: count * element.size, align: element.align, blittable: element.blittable}
	for i := range min(count, maxInRegisters) {
		c.integers |= element.integers << (i * element.size)
	}
	stride := vm.Must(elementType.Layout()).Size
	each := func(copy step) step {
		return func(s *corelib.Stub, managed, native place) {
			loop(s, constant(s, count), func(i func()) { copy(s, indexed(s, managed, i, stride), indexed(s, native, i, element.size)) })
		}
	}
	c.toNative, c.toManaged = each(element.toNative), each(element.toManaged)
	c.free = clearEach(element, func(s *corelib.Stub) { s.Int(int32(count)) })
	return c
}

func clearEach(element *conversion, count func(*corelib.Stub)) func(*corelib.Stub, place) {
	if element.free == nil {
		return nil
	}
	return func(s *corelib.Stub, native place) {
		loop(s, func() { count(s) }, func(i func()) { element.free(s, indexed(s, native, i, element.size)) })
	}
}

// elements converts the first count elements of an array.
func elements(t *types.Type, element *conversion, count func(*corelib.Stub)) buffer {
	each := func(copy step) step {
		return func(s *corelib.Stub, managed, native place) {
			loop(s, func() { count(s) }, func(i func()) {
				copy(s, func() {
					managed()
					s.Op(opcode.LdindRef)
					i()
					s.Op(opcode.Readonly)
					s.Type(opcode.Ldelema, t.Elem)
				}, indexed(s, native, i, element.size))
			})
		}
	}
	return buffer{
		size: func(s *corelib.Stub, _ place) {
			count(s)
			s.Int(int32(element.size))
			s.Op(opcode.MulOvf)
		},
		create: func(s *corelib.Stub) {
			count(s)
			s.Type(opcode.Newarr, t.Elem)
		},
		write: each(element.toNative), read: each(element.toManaged), clear: clearEach(element, count),
	}
}

func (r rules) convertElement(array *types.Type, as metadata.Marshal) *conversion {
	if as.Elem == metadata.NativeUnspecified {
		as.Elem = nativeDefault
	}
	if array.Elem.IsReference() && !array.Elem.Is(types.String) {
		refuse("There is no marshaling support for arrays of %s.", array.Elem.ReflectionName())
	}
	return r.convert(array.Elem, metadata.Marshal{Type: as.Elem})
}

func (r rules) inlineArray(t *types.Type, as metadata.Marshal) *conversion {
	if as.Count < 1 {
		refuse("An array that is held inline needs a SizeConst.")
	}
	element := r.convertElement(t, as)
	contents := elements(t, element, func(s *corelib.Stub) { s.Int(int32(as.Count)) })
	write := contents.write
	contents.write = func(s *corelib.Stub, managed, native place) {
		enough := s.NewLabel()
		managed()
		s.Op(opcode.LdindRef, opcode.Ldlen, opcode.ConvI4)
		s.Int(int32(as.Count))
		s.Branch(opcode.Bge, enough)
		s.Throw("System.ArgumentException", "Type could not be marshaled because the length of an embedded array instance does not match the declared length in the layout.")
		s.Mark(enough)
		write(s, managed, native)
	}
	return contents.inline(repeated(element, t.Elem, as.Count))
}

// convertArray passes a pointer to the elements. expected pushes their number when C supplies them.
func (r rules) convertArray(s *corelib.Stub, t *types.Type, as metadata.Marshal, expected func()) *conversion {
	element := r.convertElement(t, as)
	if t.Kind == types.Array && !element.blittable {
		refuse("There is no marshaling support for %s.", t.ReflectionName())
	}
	count := s.NewLocal(r.primitive(types.I4))
	contents := elements(t, element, func(s *corelib.Stub) { s.Load(count) })
	size, create := contents.size, contents.create
	contents.size = func(s *corelib.Stub, managed place) {
		managed()
		s.Op(opcode.LdindRef, opcode.Ldlen, opcode.ConvI4)
		s.Store(count)
		size(s, managed)
	}
	contents.create = func(s *corelib.Stub) {
		expected()
		s.Store(count)
		create(s)
	}
	c := r.pointerTo(contents)
	if element.blittable {
		bounds := 0
		if t.Kind == types.Array {
			bounds = 2 * 4 * t.Rank
		}
		c.pinnedData = offsetting(abi.ElementOffset + bounds)
	}
	return c
}

// convertBuilder passes a StringBuilder as a buffer of its capacity.
func (r rules) convertBuilder(t *types.Type, as metadata.NativeType) *conversion {
	const narrow, mostBytesInUTF8 = "System.StubHelpers.UTF8BufferMarshaler", 3
	method := func(s *corelib.Stub, managed place, name string) {
		managed()
		s.Op(opcode.LdindRef)
		s.Method(opcode.Call, t.FindMethod(name, 0))
	}
	pair := func(s *corelib.Stub, managed, native place) {
		managed()
		s.Op(opcode.LdindRef)
		native()
	}
	wide := r.isWide(as)
	return r.pointerTo(buffer{
		size: func(s *corelib.Stub, managed place) {
			method(s, managed, "get_Capacity")
			s.Offset(2)
			s.Int(mostBytesInUTF8)
			s.Op(opcode.MulOvf)
		},
		create: func(s *corelib.Stub) { s.Method(opcode.Newobj, t.DefaultConstructor()) },
		write: func(s *corelib.Stub, managed, native place) {
			pair(s, managed, native)
			if wide {
				method(s, managed, "get_Length")
				s.Method(opcode.Call, t.FindMethod("InternalCopy", 2))
				return
			}
			s.Int(0)
			s.CallCore(narrow, "ConvertToNative", 3)
			s.Op(opcode.Pop)
		},
		read: func(s *corelib.Stub, managed, native place) {
			pair(s, managed, native)
			if !wide {
				s.CallCore(narrow, "ConvertToManaged", 2)
				return
			}
			native()
			s.CallCore("System.String", "wcslen", 1)
			s.Method(opcode.Call, t.FindMethod("ReplaceBufferInternal", 2))
		},
	})
}
