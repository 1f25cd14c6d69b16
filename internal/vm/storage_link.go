package vm

import (
	"hash/crc32"
	"maps"
	"slices"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// The kinds of image.Fact. One below these is an ir.SymbolKind: the fact is what that symbol resolves to.
const (
	factCode     = 256 + iota // Number: its ID
	factUnboxing              // the stub
	factSlotUser              // a table, whose slot Number holds the code
	factCallUser              // a table, for which the cache at Number holds the code
)

// linkStorage installs all of the stored code, if that is asked for, and hands over the result.
func (rt *Runtime) linkStorage() {
	s := rt.stored
	memory, ok := rt.Engine.(engine.Snapshots)
	if s == nil || !ok || s.options.Linked == nil || !s.current || s.IsLinked {
		return
	}
	careful, interns := rt.hasInitializers(), rt.modulesThatIntern()
	for _, id := range s.Methods() {
		// What fails here fails again if it is ever needed, and then says why.
		_ = attempt(func() {
			m := rt.Loader.MethodByID(id)
			waits := careful && len(rt.awaitedModules(m, s.Symbols(id))) > 0 || interns[m.Module] && hasLiteral(s.Symbols(id))
			if !waits {
				code := rt.installStored(m)
				rt.methodInfo(m).code.Store(code)
				rt.publish(code)
			}
		})
	}
	for _, link := range s.Links {
		_ = attempt(func() { rt.applyLink(link) }) // likewise
	}
	for _, reading := range s.Readings {
		_ = attempt(func() { rt.applyReading(rt.Loader.MethodByID(reading.Method), reading) }) // It is only advice.
	}
	linked := rt.snapshot(memory)
	if s.options.Trim {
		linked = linked.Trim(memory.TablesOf)
	}
	s.options.Linked(linked)
	s.links = nil
}

func (rt *Runtime) applyLink(link image.Link) {
	class := rt.Loader.TypeByID(link.Type)
	table := abi.At[abi.MethodTable](rt.TypeHandle(class))
	call := func(user codeUser, m *types.Method) {
		if rt.methodInfo(m).code.Load() != nil {
			rt.linkPrepared(user, m)
		}
	}
	switch link.Kind {
	case image.LinkSlot:
		call(codeUser{table: table, slot: int(link.Of)}, Must(class.SlotMethod(int(link.Of))))
	case image.LinkCall:
		m := rt.Loader.MethodByID(link.Of)
		call(codeUser{table: table, cache: abi.At[abi.TypeCache](rt.dispatchCache(m))}, Must(types.ResolveVirtual(class, m)))
	case image.LinkTarget:
		m := rt.Loader.MethodByID(link.Of)
		rt.remember(abi.At[abi.TypeCache](rt.targetCache(m)), table, rt.BoxedFunctionPointer(override(class, m)))
	case image.LinkCast:
		rt.canCast(table, rt.Loader.TypeByID(link.Of))
	}
}

// snapshotter writes down where the runtime has put things.
type snapshotter struct {
	*image.Builder
	rt *Runtime
}

func (w *snapshotter) offset(address uintptr) uint32 { return uint32(address - uintptr(w.Base)) }

func (w *snapshotter) fact(kind uint32, number int32, address uintptr) {
	if address != 0 {
		w.Facts = append(w.Facts, image.Fact{Kind: kind, Number: number, Address: w.offset(address)})
	}
}

func (w *snapshotter) symbol(kind ir.SymbolKind, address *lazyAddress) {
	w.fact(uint32(kind), 0, address.Load())
}

func (rt *Runtime) snapshot(memory engine.Snapshots) *image.Image {
	w := snapshotter{rt.stored.Extend(), rt}
	w.Base, w.IsLinked = uint64(memory.Base()), true
	w.Tables, w.ThreadStatics = rt.numTables.Load(), rt.numThreadStatics.Load()
	pages := memory.Snapshot()
	w.Stubs, w.Code, w.Data, w.EntryIDs = pages.Stubs.Bytes, pages.Code.Bytes, pages.Data.Bytes, pages.EntryIDs

	lastType, lastMethod, lastField := rt.Loader.LastIDs()
	writeFacts(&w, image.Types, lastType, &rt.typeInfos, w.typeFacts)
	writeFacts(&w, image.Methods, lastMethod, &rt.methodInfos, w.methodFacts)
	writeFacts(&w, image.Fields, lastField, &rt.fieldInfos, func(info *fieldInfo) {
		w.symbol(ir.SymFieldHandle, &info.handle)
		w.symbol(ir.SymStatic, &info.storage)
	})
	for id := range rt.numCompiled.Load() {
		code := rt.compiled.Get(id + 1)
		w.Placements = append(w.Placements, image.Placement{Method: code.method.ID, Entry: w.offset(code.Entry), Size: uint32(code.Size)})
	}
	for id := range rt.numCaches.Load() {
		w.Caches = append(w.Caches, rt.caches.Get(id+1).link())
	}
	for _, slot := range rt.staticRoots.slots {
		w.Roots = append(w.Roots, w.offset(slot))
	}
	for key, end := range rt.assemblies.sections {
		w.Sections = append(w.Sections, image.Section{Module: rt.stored.IndexOf(key.module), End: uint32(key.end), Address: w.offset(end)})
	}
	slices.SortFunc(w.Sections, func(a, b image.Section) int { return int(a.Address) - int(b.Address) })
	w.writeLiterals()
	return w.Finish()
}

func (q *typeCache) link() image.Link {
	switch {
	case q.call != nil:
		return image.Link{Kind: image.LinkCall, Of: q.call.ID}
	case q.target != nil:
		return image.Link{Kind: image.LinkTarget, Of: q.target.ID}
	}
	return image.Link{Kind: image.LinkCast, Of: q.castTo.ID}
}

func writeFacts[T any](w *snapshotter, class image.Class, last uint32, infos *types.Table[T], write func(*T)) {
	starts := make([]uint32, last+2)
	for id := range last + 1 {
		starts[id] = uint32(len(w.Facts))
		if info := infos.Get(id); info != nil {
			write(info)
		}
		// Linking leads only to bound modules, so every member that has memory can be named.
		if int(starts[id]) != len(w.Facts) && !w.Add(class, id) {
			panic("linking made a member that stored code cannot name")
		}
	}
	starts[last+1] = uint32(len(w.Facts))
	w.FactStarts[class] = starts
}

func (w *snapshotter) typeFacts(info *typeInfo) {
	w.symbol(ir.SymTable, &info.handle)
	w.symbol(ir.SymTypeObject, &info.object)
	w.symbol(ir.SymCastCache, &info.castCache)
	w.symbol(ir.SymThreadStatics, &info.threadStaticIndex)
}

func (w *snapshotter) methodFacts(info *methodInfo) {
	if e := info.entry.Load(); e != nil {
		w.fact(uint32(ir.SymFunction), int32(w.offset(e.cell)), e.function)
	}
	w.symbol(ir.SymMethodHandle, &info.handle)
	w.symbol(ir.SymHost, &info.hostWord)
	w.symbol(ir.SymImport, &info.importWord)
	w.symbol(ir.SymDispatch, &info.dispatchCache)
	w.symbol(ir.SymVirtualTarget, &info.targetCache)
	w.symbol(ir.SymCounter, &info.counter)
	w.fact(factUnboxing, 0, info.unboxing.Load())
	if p := info.profile.Load(); p != nil {
		w.fact(uint32(ir.SymCounter), int32(len(p.counts)), abi.AddressOf(unsafe.SliceData(p.counts)))
		for _, site := range p.sites {
			w.fact(uint32(ir.SymCounter), site.number, abi.AddressOf(site.samples))
		}
	}
	if code := info.code.Load(); code != nil {
		w.fact(factCode, int32(code.ID), code.Entry)
	}
	for _, user := range info.users {
		if user.cache == nil {
			w.fact(factSlotUser, int32(user.slot), abi.AddressOf(user.table))
		} else {
			w.fact(factCallUser, int32(w.offset(abi.AddressOf(user.cache))), abi.AddressOf(user.table))
		}
	}
}

func hashLiteral(text string) int {
	return int(crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(text), len(text))) >> 1)
}

func (w *snapshotter) writeLiterals() {
	size := 1
	for size <= 2*len(w.rt.frozen.literals) {
		size *= 2
	}
	w.Literals = make([]uint32, size)
	for _, s := range slices.Sorted(maps.Values(w.rt.frozen.literals)) {
		i := hashLiteral(charBytes(Chars(s)))
		for w.Literals[i&(size-1)] != 0 {
			i++
		}
		w.Literals[i&(size-1)] = w.offset(uintptr(s))
	}
}
