package interp

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

func tableAt(f frame, c cell) *abi.MethodTable { return abi.At[abi.MethodTable](uintptr(f.word(c))) }

// serveObject does the instructions that work with method tables.
func (t *Thread) serveObject(f frame, in *instruction) {
	object, result := abi.Ref(f.word(in.a)), uintptr(0)
	switch in.op {
	case opNew:
		result = uintptr(t.host.New(tableAt(f, in.a), 0))
	case opNewArray:
		result = uintptr(t.host.New(tableAt(f, in.b), int64(f.word(in.a))))
	case opAsType:
		if object != 0 && t.matches(object.Table(), uintptr(f.word(in.b)), in.c) {
			result = uintptr(object)
		}
	case opLookup:
		result = t.lookup(uintptr(f.word(in.b)), tableAt(f, in.a))
	default:
		t.checkObject(f, in)
		return
	}
	if t.diversion == none {
		f.set(in.to, uint64(result))
	}
}

func (t *Thread) checkObject(f frame, in *instruction) {
	switch object := abi.Ref(f.word(in.a)); in.op {
	case opCast:
		if target := uintptr(f.word(in.b)); object != 0 && !t.matches(object.Table(), target, in.c) && t.diversion == none {
			t.host.Trap(ir.InvalidCast, object, target)
		}
	case opCheckArrayStore:
		if stored := abi.Ref(f.word(in.b)); stored != 0 && !isSubclass(stored.Table(), object.Table().Element) {
			t.host.CheckArrayStore(object, stored)
		}
	case opInitType:
		t.host.InitType(tableAt(f, in.a))
	case opTick:
		counter := abi.At[int32](uintptr(f.word(in.a)))
		if *counter--; *counter == 0 {
			t.host.Hot(abi.AddressOf(counter))
		}
	}
}

func isSubclass(table *abi.MethodTable, of uintptr) bool {
	for address := abi.AddressOf(table); address != 0; address = abi.At[abi.MethodTable](address).Parent {
		if address == of {
			return true
		}
	}
	return false
}

func (t *Thread) matches(table *abi.MethodTable, target uintptr, kind int32) bool {
	switch kind {
	case ir.CastExact:
		return abi.AddressOf(table) == target
	case ir.CastByCache:
		return t.lookup(target, table) != 0
	}
	return table.Supers[kind] == target
}

func (t *Thread) lookup(address uintptr, table *abi.MethodTable) uintptr {
	cache := abi.At[abi.TypeCache](address)
	if answer, ok := cache.Find(table); ok {
		return answer
	}
	return t.host.Lookup(cache, table)
}
