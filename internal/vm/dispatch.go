package vm

import (
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
)

// dispatchState guards every write to a virtual slot, type cache or cell. Readers take no lock.
type dispatchState struct {
	mu           sync.Mutex
	stubs        []uintptr // what each unfilled slot holds
	emptyBuckets lazyAddress
}

// typeCache is the question that an abi.TypeCache answers. One of its fields is set.
type typeCache struct {
	castTo *types.Type
	call   *types.Method // the code to call
	target *types.Method // the function pointer
}

// codeUser is a slot or cache entry that holds a method's code itself, and so must follow it to the next tier.
type codeUser struct {
	table *abi.MethodTable
	cache *abi.TypeCache // nil for a slot
	slot  int
}

func (rt *Runtime) slotStubs(n int) []uintptr {
	d := &rt.dispatch
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.stubs) < n {
		d.stubs = append(d.stubs, Must(rt.Engine.SlotStub(len(d.stubs))))
	}
	return d.stubs[:n]
}

func (rt *Runtime) newCache(question typeCache) uintptr {
	id := rt.numCaches.Add(1)
	rt.caches.Set(id, &question)
	address := rt.Data(2 * abi.WordSize)
	empty := rt.dispatch.emptyBuckets.get(func() uintptr { return rt.Data(2 * abi.CacheEntrySize) })
	*abi.At[abi.TypeCache](address) = abi.TypeCache{Buckets: empty, ID: uint64(id)}
	return address
}

func (rt *Runtime) dispatchCache(m *types.Method) uintptr {
	return rt.methodInfo(m).dispatchCache.get(func() uintptr { return rt.newCache(typeCache{call: m}) })
}

func (rt *Runtime) targetCache(m *types.Method) uintptr {
	return rt.methodInfo(m).targetCache.get(func() uintptr { return rt.newCache(typeCache{target: m}) })
}

func (rt *Runtime) castCache(t *types.Type) uintptr {
	return rt.typeInfo(t).castCache.get(func() uintptr { return rt.newCache(typeCache{castTo: t}) })
}

// probe returns the entry that holds a table, or the empty one where it belongs.
func probe(buckets uintptr, table *abi.MethodTable) (entry *abi.CacheEntry, found bool) {
	mask := uintptr(abi.At[abi.CacheHeader](buckets).Mask)
	for offset := uintptr(table.Hash) & mask; ; offset = (offset + abi.CacheEntrySize) & mask {
		entry := abi.At[abi.CacheEntry](buckets + abi.CacheEntrySize + offset)
		if held := atomic.LoadUintptr(&entry.Table); held == 0 || held == abi.AddressOf(table) {
			return entry, held != 0
		}
	}
}

// put adds or replaces an answer, keeping the cache at most half full. The caller holds the lock.
func (rt *Runtime) put(cache *abi.TypeCache, table *abi.MethodTable, value uintptr) {
	entry, found := probe(cache.Buckets, table)
	if !found {
		header := abi.At[abi.CacheHeader](cache.Buckets)
		if capacity := int(header.Mask/abi.CacheEntrySize) + 1; 2*(int(header.Count)+1) > capacity {
			atomic.StoreUintptr(&cache.Buckets, rt.grownBuckets(cache.Buckets, capacity))
			entry, _ = probe(cache.Buckets, table)
		}
		abi.At[abi.CacheHeader](cache.Buckets).Count++
	}
	atomic.StoreUintptr(&entry.Value, value)
	atomic.StoreUintptr(&entry.Table, abi.AddressOf(table))
}

func (rt *Runtime) grownBuckets(old uintptr, capacity int) uintptr {
	grown := max(8, 2*capacity)
	buckets := rt.Data((grown + 1) * abi.CacheEntrySize)
	*abi.At[abi.CacheHeader](buckets) = abi.CacheHeader{
		Mask:  uint64(grown-1) * abi.CacheEntrySize,
		Count: abi.At[abi.CacheHeader](old).Count,
	}
	for _, entry := range abi.Slice[abi.CacheEntry](old+abi.CacheEntrySize, capacity) {
		if entry.Table != 0 {
			place, _ := probe(buckets, abi.At[abi.MethodTable](entry.Table))
			*place = entry
		}
	}
	return buckets
}

func (rt *Runtime) remember(cache *abi.TypeCache, table *abi.MethodTable, value uintptr) uintptr {
	rt.dispatch.mu.Lock()
	defer rt.dispatch.mu.Unlock()
	rt.put(cache, table, value)
	return value
}

// point makes a slot or cache entry hold code. The caller holds the lock.
func (rt *Runtime) point(user codeUser, code uintptr) {
	if user.cache != nil {
		rt.put(user.cache, user.table, code)
		return
	}
	slot := abi.AddressOf(user.table) + uintptr(abi.TableSlots+user.slot*abi.WordSize)
	atomic.StoreUintptr(abi.At[uintptr](slot), code)
}

// link compiles the target of a virtual call and points a slot or cache entry at it.
func (t *Thread) link(user codeUser, m *types.Method) uintptr {
	t.prepare(m)
	return t.linkPrepared(user, m)
}

func (rt *Runtime) linkPrepared(user codeUser, m *types.Method) uintptr {
	var target uintptr
	if takesUnboxedThis(m) {
		target = rt.BoxedFunctionPointer(m)
	}
	info := rt.methodInfo(m)
	rt.dispatch.mu.Lock()
	defer rt.dispatch.mu.Unlock()
	if target == 0 {
		code := info.code.Load()
		if target = code.Entry; !code.final {
			info.users = append(info.users, user)
		}
	}
	rt.point(user, target)
	return target
}

func (t *Thread) answer(cache *abi.TypeCache, table *abi.MethodTable) uintptr {
	question, class := t.question(uint32(cache.ID)), t.typeOfTable(table)
	switch {
	case question.call != nil:
		t.RecordLink(image.LinkCall, class, question.call.ID)
		return t.link(codeUser{table: table, cache: cache}, Must(types.ResolveVirtual(class, question.call)))
	case question.target != nil:
		t.RecordLink(image.LinkTarget, class, question.target.ID)
		return t.remember(cache, table, t.BoxedFunctionPointer(override(class, question.target)))
	case t.canCast(table, question.castTo):
		return t.remember(cache, table, 1)
	}
	return 0
}

// override finds what ldvirtftn gives. Like a call, it takes a class's slot without checking the receiver's type.
func override(receiver *types.Type, m *types.Method) *types.Method {
	if m.Owner.Kind == types.Class && m.IsVirtual() && !m.IsGeneric() && !receiver.CanCastTo(m.Owner) {
		if slot := Must(m.Slot()); slot < Must(receiver.NumSlots()) {
			return Must(receiver.SlotMethod(slot))
		}
	}
	return Must(types.ResolveVirtual(receiver, m))
}

// virtualTarget returns the function pointer that a virtual call of m on an object reaches.
func (t *Thread) virtualTarget(object Ref, m *types.Method) uintptr {
	if object == 0 {
		t.throwNullReference()
	}
	cache := abi.At[abi.TypeCache](t.targetCache(m))
	if function, found := cache.Find(object.Table()); found {
		return function
	}
	return t.answer(cache, object.Table())
}

// IsInstance reports whether isinst would accept an object. Null is an instance of nothing.
func (rt *Runtime) IsInstance(object Ref, of *types.Type) bool {
	return object != 0 && rt.canCast(object.Table(), of)
}

func (rt *Runtime) canCast(table *abi.MethodTable, to *types.Type) bool {
	if table.TypeID == to.ID {
		return true
	}
	cache := abi.At[abi.TypeCache](rt.castCache(to))
	verdict, found := cache.Find(table)
	if !found {
		class := rt.typeOfTable(table)
		rt.RecordLink(image.LinkCast, class, to.ID)
		if verdict = 0; class.CanCastTo(to) {
			verdict = 1
		}
		rt.remember(cache, table, verdict)
	}
	return verdict != 0
}

// derivesFrom is the cast to a class that is no array and has no variance.
func derivesFrom(table, base *abi.MethodTable) bool {
	for address := abi.AddressOf(table); address != 0; address = abi.At[abi.MethodTable](address).Parent {
		if address == abi.AddressOf(base) {
			return true
		}
	}
	return false
}
