package metadata

// unknownDataSize is how much data is kept for a type whose size only another assembly knows.
const unknownDataSize = 256

// A DataSizer finds how many bytes the data of a field takes, without loading other assemblies.
type DataSizer struct {
	f      *File
	bounds map[uint32]uint32 // by TypeDef row
}

// NewDataSizer returns a sizer for the fields of f. It is not safe for concurrent use.
func NewDataSizer(f *File) DataSizer { return DataSizer{f, map[uint32]uint32{}} }

// Size returns the size of the type of a Field row. One that is not exact is an upper estimate.
func (s DataSizer) Size(field uint32) (size uint32, exact bool) { return s.field(field, 0) }

func (s DataSizer) field(row uint32, depth int) (size uint32, exact bool) {
	const maxDepth, maxSize, word = 32, 1 << 30, 8
	r := NewSigReader(s.f.Field(row).Signature)
	r.Byte()
	r.SkipModifiers()
	switch e := r.Element(); {
	case e.Size() > 0:
		return uint32(e.Size()), true
	case e == ElemGenericInst:
		return unknownDataSize, false
	case e != ElemValueType:
		return word, false
	}
	t := r.TypeToken()
	if t.Table() != TableTypeDef || depth > maxDepth {
		return unknownDataSize, false
	}
	layout, _ := s.f.ClassLayoutOf(t.Row())
	bound, known := s.bounds[t.Row()]
	if !known {
		s.bounds[t.Row()] = unknownDataSize // in case it contains itself
		for field := range s.f.Fields(t.Row()).All() {
			if s.f.Field(field).Flags&FieldStatic == 0 {
				size, _ := s.field(field, depth+1)
				offset, explicit := s.f.FieldOffsetOf(field)
				if !explicit {
					offset = (bound + min(size, word) - 1) / max(1, min(size, word)) * min(size, word)
				}
				bound = min(max(bound, min(offset, maxSize)+size), maxSize)
			}
		}
		s.bounds[t.Row()] = bound
	}
	if layout.ClassSize >= max(bound, 1) {
		return min(layout.ClassSize, maxSize), true
	}
	return max(bound, 1), false
}
