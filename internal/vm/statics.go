package vm

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

type fieldInfo struct {
	handle, storage lazyAddress
}

func (rt *Runtime) fieldInfo(f *types.Field) *fieldInfo {
	if info := rt.fieldInfos.Get(f.ID); info != nil {
		return info
	}
	return rt.newFieldInfo(f.ID)
}

// FieldHandle returns a field's stable, non-zero handle.
func (rt *Runtime) FieldHandle(f *types.Field) uintptr {
	return rt.fieldInfo(f).handle.get(func() uintptr { return rt.newWord(uint64(f.ID)) })
}

// FieldFromHandle is the inverse of FieldHandle; zero gives nil.
func (rt *Runtime) FieldFromHandle(handle uintptr) *types.Field {
	if handle == 0 {
		return nil
	}
	return rt.Loader.FieldByID(*abi.At[uint32](handle))
}

// StaticAddress returns the address of a static field of any kind, after its type's initialiser has run.
func (t *Thread) StaticAddress(f *types.Field) uintptr {
	t.InitType(f.Owner)
	if f.IsThreadStatic() {
		return t.threadStatics(f.Owner) + uintptr(t.threadStaticBlock(f.Owner).offsets[f])
	}
	return t.staticStorage(f)
}

func fieldLayout(f *types.Field) *types.Layout { return Must(Must(f.Type()).Layout()) }

func (rt *Runtime) staticStorage(f *types.Field) uintptr {
	return rt.fieldInfo(f).storage.get(func() uintptr {
		layout := fieldLayout(f)
		if f.HasRVA() {
			return rt.mappedStorage(f, layout)
		}
		address := rt.alignedData(layout.Size, max(layout.Align, 1))
		rt.addRoots(address, layout)
		if f.Name == "Empty" && f.Owner.Is(types.String) {
			*abi.At[Ref](address) = rt.literal("")
		}
		return address
	})
}

func (rt *Runtime) addRoots(address uintptr, layout *types.Layout) {
	if len(layout.Refs) == 0 {
		return
	}
	rt.staticRoots.Lock()
	defer rt.staticRoots.Unlock()
	for _, offset := range layout.Refs {
		rt.staticRoots.slots = append(rt.staticRoots.slots, address+uintptr(offset))
	}
}

// sectionKey names a section of a module by the address at which it ends.
type sectionKey struct {
	module *types.Module
	end    int
}

// maxSharedData bounds the part of a section that is copied whole.
const maxSharedData = 256 << 10

// mappedStorage copies a field's data out of the image. Hand-written programs
// rely on such fields overlapping and following each other (ECMA-335 II.16.3),
// so theirs share one copy of the section's data.
func (rt *Runtime) mappedStorage(f *types.Field, layout *types.Layout) uintptr {
	data := Must(f.Data())
	file := f.Module.File()
	rva, _ := file.FieldRVAOf(f.Token.Row())
	rest := len(file.At(rva))
	if rt.IsLibrary(f.Module) || rest < layout.Size || rest > maxSharedData {
		address := rt.alignedData(layout.Size, max(layout.Align, 16))
		copy(abi.Slice[byte](address, layout.Size), data)
		return address
	}
	const align = 64
	end, first := int(rva)+rest, rva
	for row := range file.RowCount(metadata.TableFieldRVA) {
		other := file.FieldRVA(row + 1).RVA
		if size := end - int(other); other < first && size <= maxSharedData && len(file.At(other)) == size {
			first = other
		}
	}
	s, key := &rt.assemblies, sectionKey{f.Module, end}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.sections[key]; !ok {
		section := file.At(first)
		start := rt.alignedData(len(section)+align, align) + uintptr(first%align)
		copy(abi.Slice[byte](start, len(section)), section)
		keepFirst(&s.sections, key, start+uintptr(len(section)))
	}
	return s.sections[key] - uintptr(rest)
}

// threadStaticBlock is the layout of one type's thread statics.
type threadStaticBlock struct {
	index   uintptr // the address of a word that holds its index in abi.Thread.Statics
	offsets map[*types.Field]int
	size    int
	refs    []uintptr
}

func (rt *Runtime) threadStaticBlock(t *types.Type) *threadStaticBlock {
	return lazily(&rt.typeInfo(t).threadStatics, func() *threadStaticBlock { return rt.layOutThreadStatics(t) })
}

func (rt *Runtime) layOutThreadStatics(t *types.Type) *threadStaticBlock {
	block := &threadStaticBlock{offsets: map[*types.Field]int{}}
	for _, f := range t.Fields() {
		if !f.IsStatic() || !f.IsThreadStatic() {
			continue
		}
		layout := fieldLayout(f)
		offset := alignUp(block.size, min(max(layout.Align, 1), abi.WordSize))
		block.offsets[f], block.size = offset, offset+layout.Size
		for _, ref := range layout.Refs {
			block.refs = append(block.refs, uintptr(offset)+uintptr(ref))
		}
	}
	block.index = rt.typeInfo(t).threadStaticIndex.get(func() uintptr { return rt.newWord(uint64(rt.numThreadStatics.Add(1) - 1)) })
	return block
}

// threadStaticStore is a thread's blocks. They are in Go's heap, which does not move them, and die with the thread.
type threadStaticStore struct {
	addresses []uintptr // what abi.Thread.Statics points at
	blocks    [][]uint64
	roots     []uintptr
}

func (t *Thread) threadStatics(class *types.Type) uintptr {
	block := t.threadStaticBlock(class)
	index := *abi.At[int](block.index)
	s := &t.statics
	if index >= len(s.addresses) {
		s.addresses = append(s.addresses, make([]uintptr, index+16-len(s.addresses))...)
		t.State.Statics, t.State.StaticCount = abi.AddressOf(&s.addresses[0]), uint64(len(s.addresses))
	}
	if s.addresses[index] == 0 {
		memory := make([]uint64, block.size/abi.WordSize+1)
		s.blocks = append(s.blocks, memory)
		s.addresses[index] = abi.AddressOf(&memory[0])
		for _, offset := range block.refs {
			s.roots = append(s.roots, s.addresses[index]+offset)
		}
	}
	return s.addresses[index]
}
