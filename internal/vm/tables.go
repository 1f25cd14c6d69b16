package vm

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
)

// typeInfo is what the runtime has made for a type. Every part is made on first use.
type typeInfo struct {
	handle    lazyAddress
	object    lazyAddress
	castCache lazyAddress

	threadStaticIndex lazyAddress

	offsets              atomic.Pointer[[]namedOffset]
	constructors         atomic.Pointer[exceptionConstructors]
	threadStatics        atomic.Pointer[threadStaticBlock]
	openThunk, multicast atomic.Pointer[types.Method]
	initialization       *initialization // guarded by Runtime.initLock
}

func (rt *Runtime) typeInfo(t *types.Type) *typeInfo { return rt.typeInfoByID(t.ID) }

func (rt *Runtime) typeInfoByID(id uint32) *typeInfo {
	if info := rt.typeInfos.Get(id); info != nil {
		return info
	}
	return rt.newTypeInfo(id)
}

// Bits of MethodTable.Flags that only .NET's class library reads.
const (
	flagOpen               = 0x20000000
	flagByRefLike          = 0x1000
	flagDefaultConstructor = 0x200
	flagInstantiated       = 0x10
	flagGenericDefinition  = 0x30

	kindStruct    = 0x40000
	kindNullable  = 0x50000
	kindEnum      = 0x60000
	kindPrimitive = 0x70000
	kindArray     = 0x80000
	kindVector    = 0xA0000
	kindInterface = 0xC0000
)

// auxiliary precedes a method table.
type auxiliary struct {
	_          uint64  // flags that only the class library uses
	arguments  uintptr // the address of argument
	typeObject Ref
	argument   uintptr // the table of a Nullable's T
}

const auxiliarySize = 32

// typeDesc stands for a type that has no objects: a pointer, byref or generic parameter.
type typeDesc struct {
	_          uint32
	typeID     uint32
	typeObject Ref
}

const (
	typeDescSize   = 16
	typeDescTag    = 2
	stringBaseSize = 22
	objectOverhead = 16 // the header and the table pointer
)

// TypeHandle returns the address of a type's method table, or of its descriptor plus two. It throws if the type cannot load.
func (rt *Runtime) TypeHandle(t *types.Type) uintptr {
	return rt.typeInfo(t).handle.get(func() uintptr {
		switch t.Kind {
		case types.Pointer, types.ByRef, types.FnPtr, types.TypeParam, types.MethodParam:
			address := rt.Data(typeDescSize)
			abi.At[typeDesc](address).typeID = t.ID
			return address + typeDescTag
		}
		return rt.newTable(t)
	})
}

// Table returns the method table of a type that can have objects.
func (rt *Runtime) Table(t *types.Type) *abi.MethodTable {
	return abi.At[abi.MethodTable](rt.TypeHandle(t))
}

// TypeFromHandle is the inverse of TypeHandle; zero gives nil.
func (rt *Runtime) TypeFromHandle(handle uintptr) *types.Type {
	switch {
	case handle == 0:
		return nil
	case handle&typeDescTag != 0:
		return rt.Loader.TypeByID(abi.At[typeDesc](handle - typeDescTag).typeID)
	}
	return rt.typeOfTable(abi.At[abi.MethodTable](handle))
}

// TypeOf returns the exact type of an object.
func (rt *Runtime) TypeOf(object Ref) *types.Type { return rt.typeOfTable(object.Table()) }

func (rt *Runtime) typeOfTable(table *abi.MethodTable) *types.Type {
	return rt.Loader.TypeByID(table.TypeID)
}

func (rt *Runtime) newTable(t *types.Type) uintptr {
	check(t.Load())
	if !t.IsArray() && !rt.IsLibrary(t.Module) {
		check(t.Validate())
	}
	slots := 0
	if t.Kind != types.Interface && !t.IsOpen() {
		slots = Must(t.NumSlots())
	}
	aux := rt.Data(auxiliarySize + abi.TableSlots + slots*abi.WordSize)
	address := aux + auxiliarySize
	table := abi.At[abi.MethodTable](address)
	table.TypeID = t.ID
	table.Hash = rt.numTables.Add(1) * abi.CacheEntrySize
	table.Auxiliary = aux
	table.Flags = tableFlags(t)
	rt.setAncestors(table, t)
	if t.IsArray() {
		rt.describeArray(table, t)
	} else {
		rt.describeObject(table, t)
	}
	if t.IsArray() || t.IsOpen() || t.Initializer() == nil {
		table.Initialized = 1
	}
	copy(abi.Slice[uintptr](address+uintptr(abi.TableSlots), slots), rt.slotStubs(slots))
	rt.RecordLink(image.LinkTable, t, 0)
	return address
}

func tableFlags(t *types.Type) uint32 {
	flags := kindFlags(t)
	if t.IsOpen() {
		flags |= flagOpen
	}
	switch {
	case t.IsArray():
		return flags
	case t.IsGenericDefinition():
		flags |= flagGenericDefinition
	case len(t.Args) > 0:
		flags |= flagInstantiated
	}
	if t.Kind == types.ValueType && t.IsByRefLike() {
		flags |= flagByRefLike
	}
	if t.Kind == types.ValueType && t.DefaultConstructor() != nil {
		flags |= flagDefaultConstructor
	}
	if t.Kind == types.Class && !t.IsOpen() && t.Finalizer() != nil {
		flags |= abi.HasFinalizer
	}
	return flags
}

func kindFlags(t *types.Type) uint32 {
	switch {
	case t.Kind == types.Class:
		return 0
	case t.Kind == types.Interface:
		return kindInterface
	case t.Kind == types.Vector:
		return kindVector
	case t.Kind == types.Array:
		return kindArray
	case t.Kind != types.ValueType:
		return kindPrimitive
	case t.IsEnum():
		return kindEnum
	case t.IsNullable():
		return kindNullable
	}
	return kindStruct
}

func (rt *Runtime) setAncestors(table *abi.MethodTable, t *types.Type) {
	base := t.Base()
	if t.Kind == types.Interface {
		base = rt.Loader.Core(types.Object)
	}
	if base != nil {
		parent := rt.Table(base)
		table.Parent, table.Supers = abi.AddressOf(parent), parent.Supers
	}
	if depth := t.Depth(); depth < abi.SuperDepth && t.Kind != types.Interface {
		table.Supers[depth] = abi.AddressOf(table)
	}
}

func (rt *Runtime) describeObject(table *abi.MethodTable, t *types.Type) {
	table.BaseSize = abi.MinObjectSize
	switch {
	case t.Is(types.String):
		table.Flags |= abi.HasElements | 2
		table.BaseSize = stringBaseSize
		return
	case t.IsOpen() || t.Kind == types.Interface || t.Kind == types.Void:
		return
	}
	layout := Must(t.InstanceLayout())
	table.BaseSize = uint32(max(abi.MinObjectSize, objectOverhead+alignUp(layout.Size, abi.WordSize)))
	rt.setReferences(table, layout)
	if t.IsNullable() {
		aux := abi.At[auxiliary](table.Auxiliary)
		aux.argument, aux.arguments = rt.TypeHandle(t.Args[0]), abi.AddressOf(&aux.argument)
		table.Element = abi.AddressOf(&aux.arguments)
		table.Nullable = uint64(nullableOffset(t)) | uint64(Must(t.Args[0].Layout()).Size)<<32
	}
	if t.IsEnum() {
		table.Nullable = uint64(rt.TypeHandle(t.Underlying()))
	}
}

// nullableOffset returns where a Nullable keeps its value; its flag is first.
func nullableOffset(t *types.Type) uintptr {
	var value *types.Field
	for _, f := range t.Fields() {
		if !f.IsStatic() {
			value = f
		}
	}
	return uintptr(Must(value.Offset()))
}

func (rt *Runtime) describeArray(table *abi.MethodTable, t *types.Type) {
	table.Flags |= abi.HasElements
	table.BaseSize = abi.MinObjectSize
	if t.Kind == types.Array {
		table.BaseSize += uint32(t.Rank) * 8
	}
	table.Element = rt.TypeHandle(t.Elem)
	if t.IsOpen() {
		return
	}
	refuse := func(why string) {
		message := fmt.Sprintf("Could not create array type '%s' because %s.", t.ReflectionName(), why)
		panic(failure{&types.Error{Kind: types.TypeLoad, Name: t.ReflectionName(), Message: message}})
	}
	if t.Elem.Kind == types.Void || t.Elem.Kind == types.ByRef || t.Elem.IsByRefLike() {
		refuse("its element type cannot be in the heap")
	}
	layout := Must(t.Elem.Layout())
	if layout.Size > math.MaxUint16 {
		refuse("its element type is too large")
	}
	table.Flags |= uint32(layout.Size)
	rt.setReferences(table, layout)
}

func (rt *Runtime) setReferences(table *abi.MethodTable, layout *types.Layout) {
	refs := layout.Refs
	if len(refs) == 0 {
		return
	}
	table.Flags |= abi.HasRefs
	if refs[len(refs)-1]/abi.WordSize < 64 {
		for _, offset := range refs {
			table.RefMask |= 1 << (offset / abi.WordSize)
		}
		return
	}
	table.RefMap = rt.Data(4 * (len(refs) + 1))
	words := abi.Slice[uint32](table.RefMap, len(refs)+1)
	words[0] = uint32(len(refs))
	for i, offset := range refs {
		words[i+1] = offset / abi.WordSize
	}
}
