package vm

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/translate"
)

// A linked image's memory is mapped at once, but the runtime's own records of it are
// made one by one, when Go first needs each. Most methods run without that ever happening.

// restore takes over the memory of a linked image, if the engine has the address that it was linked for.
func (rt *Runtime) restore() error {
	s := rt.stored
	memory := rt.memoryAt(s.Base)
	if memory == nil {
		return nil
	}
	pages := func(part []byte) engine.Pages {
		return engine.Pages{Bytes: part, File: s.File, Offset: s.OffsetOf(part)}
	}
	snapshot := engine.Snapshot{Stubs: pages(s.Stubs), Code: pages(s.Code), Data: pages(s.Data), EntryIDs: s.EntryIDs}
	if err := memory.Restore(snapshot, rt.restoredCodeAt); err != nil {
		return err
	}
	s.base, s.linked = memory.Base(), &s.Linked
	s.installed.Store(int64(len(s.Placements)))
	rt.numTables.Store(s.Tables)
	rt.numThreadStatics.Store(s.ThreadStatics)
	rt.numCompiled.Store(uint32(len(s.Placements)))
	rt.numCaches.Store(uint32(len(s.Caches)))
	rt.staticRoots.slots = make([]uintptr, len(s.Roots), len(s.Roots)+len(s.Roots)/8)
	for i, offset := range s.Roots {
		rt.staticRoots.slots[i] = s.address(offset)
	}
	for _, section := range s.Sections {
		module, err := s.Module(section.Module)
		if err != nil {
			return err
		}
		keepFirst(&rt.assemblies.sections, sectionKey{module, int(section.End)}, s.address(section.Address))
	}
	return nil
}

// memoryAt returns nil unless the engine can take over memory that was linked for an address.
func (rt *Runtime) memoryAt(base uint64) engine.Snapshots {
	if memory, ok := rt.Engine.(engine.Snapshots); ok && uint64(memory.Base()) == base {
		return memory
	}
	return nil
}

func (s *storedCode) address(offset uint32) uintptr { return s.base + uintptr(offset) }

func (s *storedCode) facts(class image.Class, id uint32) []image.Fact {
	if s == nil {
		return nil
	}
	return s.linked.FactsOf(class, id)
}

func (rt *Runtime) newTypeInfo(id uint32) *typeInfo {
	info := new(typeInfo)
	for _, fact := range rt.stored.facts(image.Types, id) {
		switch address := rt.stored.address(fact.Address); ir.SymbolKind(fact.Kind) {
		case ir.SymTable:
			info.handle.Store(address)
		case ir.SymTypeObject:
			info.object.Store(address)
		case ir.SymCastCache:
			info.castCache.Store(address)
		case ir.SymThreadStatics:
			info.threadStaticIndex.Store(address)
		}
	}
	return rt.typeInfos.Publish(id, info)
}

func (rt *Runtime) newFieldInfo(id uint32) *fieldInfo {
	info := new(fieldInfo)
	for _, fact := range rt.stored.facts(image.Fields, id) {
		if address := rt.stored.address(fact.Address); ir.SymbolKind(fact.Kind) == ir.SymStatic {
			info.storage.Store(address)
		} else {
			info.handle.Store(address)
		}
	}
	return rt.fieldInfos.Publish(id, info)
}

func (rt *Runtime) newMethodInfo(id uint32) *methodInfo {
	info, s := new(methodInfo), rt.stored
	for _, fact := range s.facts(image.Methods, id) {
		switch address := s.address(fact.Address); fact.Kind {
		case factCode:
			info.code.Store(rt.codeByID(uint32(fact.Number)))
		case factUnboxing:
			info.unboxing.Store(address)
		case factSlotUser:
			info.users = append(info.users, codeUser{table: abi.At[abi.MethodTable](address), slot: int(fact.Number)})
		case factCallUser:
			cache := abi.At[abi.TypeCache](s.address(uint32(fact.Number)))
			info.users = append(info.users, codeUser{table: abi.At[abi.MethodTable](address), cache: cache})
		case uint32(ir.SymFunction):
			info.entry.Store(&entry{function: address, cell: s.address(uint32(fact.Number))})
		default:
			info.restoreSymbol(ir.SymbolKind(fact.Kind), fact.Number, address)
		}
	}
	return rt.methodInfos.Publish(id, info)
}

func (info *methodInfo) restoreSymbol(kind ir.SymbolKind, number int32, address uintptr) {
	switch {
	case kind == ir.SymMethodHandle:
		info.handle.Store(address)
	case kind == ir.SymHost:
		info.hostWord.Store(address)
	case kind == ir.SymImport:
		info.importWord.Store(address)
	case kind == ir.SymDispatch:
		info.dispatchCache.Store(address)
	case kind == ir.SymVirtualTarget:
		info.targetCache.Store(address)
	case number == 0:
		info.counter.Store(address)
	default:
		p := lazily(&info.profile, func() *methodProfile { return new(methodProfile) })
		if number > 0 {
			p.counts = abi.Slice[uint32](address, int(number))
		} else {
			p.sites = append(p.sites, sampleSite{number, abi.At[[translate.Samples]uintptr](address)})
		}
	}
}

// codeByID returns the compilation that an engine.Code's ID names.
func (rt *Runtime) codeByID(id uint32) *compiledCode {
	if code := rt.compiled.Get(id); code != nil {
		return code
	}
	s := rt.stored
	place := s.linked.Placements[id-1]
	outline, m := s.Outline(place.Method), rt.Loader.MethodByID(place.Method)
	code := engine.Code{Object: outline, Entry: s.address(place.Entry), Size: int(place.Size), ID: id}
	// The classes of catch clauses are the only symbols that are looked at again.
	for i := range code.Clauses {
		if clause := &code.Clauses[i]; clause.Kind == ir.Catch {
			code.Addresses = append(code.Addresses, rt.typeInfoByID(s.SymbolID(place.Method, clause.Class)).handle.Load())
			clause.Class = int32(len(code.Addresses) - 1)
		}
	}
	return rt.compiled.Publish(id, &compiledCode{Code: rt.Engine.(engine.Snapshots).Adopt(code), method: m})
}

func (rt *Runtime) restoredCodeAt(address uintptr) *engine.Code {
	offset := uint32(address - rt.stored.base)
	i, found := slices.BinarySearchFunc(rt.stored.Placements, offset, func(p image.Placement, offset uint32) int {
		if offset-p.Entry < p.Size {
			return 0
		}
		return int(p.Entry) - int(offset)
	})
	if !found {
		return nil
	}
	return rt.codeByID(uint32(i + 1)).Code
}

// question returns what a type cache answers.
func (rt *Runtime) question(id uint32) *typeCache {
	if question := rt.caches.Get(id); question != nil {
		return question
	}
	question := new(typeCache)
	switch link := rt.stored.linked.Caches[id-1]; link.Kind {
	case image.LinkCall:
		question.call = rt.Loader.MethodByID(link.Of)
	case image.LinkTarget:
		question.target = rt.Loader.MethodByID(link.Of)
	default:
		question.castTo = rt.Loader.TypeByID(link.Of)
	}
	return rt.caches.Publish(id, question)
}

// literal returns a string of the restored memory, or null.
func (s *storedCode) literal(text string) Ref {
	if s == nil || len(s.linked.Literals) == 0 {
		return 0
	}
	for i := hashLiteral(text); ; i++ {
		offset := s.Literals[i&(len(s.Literals)-1)]
		if offset == 0 {
			return 0
		}
		if candidate := Ref(s.address(offset)); charBytes(Chars(candidate)) == text {
			return candidate
		}
	}
}
