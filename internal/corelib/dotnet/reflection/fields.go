package reflection

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func (r *Reflector) bindFields(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeFieldHandle::GetUtf8NameInternal":           func(c *vm.Call) { c.ReturnPtr(r.cString(fieldArg(c, 0).Name)) },
		"RuntimeFieldHandle::GetAttributes":                 func(c *vm.Call) { c.ReturnInt(int(fieldArg(c, 0).Flags)) },
		"RuntimeFieldHandle::GetToken":                      func(c *vm.Call) { c.ReturnInt(int(fieldArg(c, 0).Token)) },
		"RuntimeFieldHandle::GetApproxDeclaringMethodTable": func(c *vm.Call) { returnHandle(c, fieldArg(c, 0).Owner) },
		"RuntimeFieldHandle::GetStaticFieldForGenericType":  func(c *vm.Call) { c.ReturnPtr(c.Ptr(0)) },
		"RuntimeFieldHandle::AcquiresContextFromThis":       corelib.Zero,
		"RuntimeFieldHandle::GetLoaderAllocatorInternal":    corelib.Zero,
		"RuntimeFieldHandle::GetInstanceFieldOffset":        func(c *vm.Call) { c.ReturnInt(vm.Must(FieldIn(c.Thread, c.This()).Offset())) },
		"RuntimeFieldHandle::GetStaticFieldAddress":         func(c *vm.Call) { c.ReturnPtr(c.StaticAddress(FieldIn(c.Thread, c.This()))) },
		"RuntimeFieldHandle::IsFastPathSupported": func(c *vm.Call) {
			// The library's own path expects a static struct to be boxed.
			f := FieldIn(c.Thread, c.This())
			c.ReturnBool(!f.IsStatic() || !f.IsThreadStatic() && vm.Must(f.Type()).Underlying().Kind != types.ValueType)
		},
		"RuntimeFieldHandle_GetRVAFieldInfo": func(c *vm.Call) {
			f := fieldArg(c, 0)
			if f.HasRVA() {
				qcall.Set(c, 1, c.StaticAddress(f))
				qcall.Set(c, 2, uint32(len(vm.Must(f.Data()))))
			}
			c.ReturnBool(f.HasRVA())
		},
		"RuntimeFieldHandle_GetFieldDataReference": func(c *vm.Call) {
			qcall.Set(c, 2, fieldAddress(c, fieldArg(c, 0), dataOf(qcall.Object(c, 1))))
		},
		"RuntimeFieldHandle_GetValue": func(c *vm.Call) {
			f := fieldArg(c, 0)
			qcall.SetObject(c, 5, loadField(c, f, dataOf(qcall.Object(c, 1))))
			qcall.Set(c, 4, qcall.BoolOf(isReady(c, f)))
		},
		"RuntimeFieldHandle_SetValue": func(c *vm.Call) {
			f := fieldArg(c, 0)
			storeField(c, f, dataOf(qcall.Object(c, 1)), qcall.Object(c, 2))
			qcall.Set(c, 5, qcall.BoolOf(isReady(c, f)))
		},
		"RuntimeFieldHandle_GetValueDirect": func(c *vm.Call) {
			qcall.SetObject(c, 4, loadField(c, fieldArg(c, 0), referencedData(c, 1)))
		},
		"RuntimeFieldHandle_SetValueDirect": func(c *vm.Call) {
			storeField(c, fieldArg(c, 0), referencedData(c, 1), qcall.Object(c, 2))
		},
	})
}

func fieldArg(c *vm.Call, i int) *types.Field { return valid(c.Thread, c.FieldFromHandle(c.Ptr(i))) }

// FieldIn reads an IRuntimeFieldInfo.
func FieldIn(t *vm.Thread, object abi.Ref) *types.Field {
	return t.FieldFromHandle(qcall.Field[uintptr](t, object, "m_fieldHandle"))
}

// FieldObject returns an IRuntimeFieldInfo.
func (*Reflector) FieldObject(t *vm.Thread, f *types.Field) abi.Ref {
	object := t.New(t.Class("System.RuntimeFieldInfoStub"))
	qcall.SetField(t, object, "m_fieldHandle", t.FieldHandle(f))
	return object
}

func dataOf(object abi.Ref) uintptr { return uintptr(object) + abi.DataOffset }

// referencedData returns the fields of what a TypedReference* refers to.
func referencedData(c *vm.Call, i int) uintptr {
	reference := abi.At[struct{ value, handle uintptr }](c.Ptr(i))
	if c.TypeFromHandle(reference.handle).IsValueType() {
		return reference.value
	}
	return dataOf(c.LoadRef(reference.value))
}

// isReady says whether the library may reach a field without asking again.
func isReady(c *vm.Call, f *types.Field) bool {
	return !f.IsStatic() || f.Owner.Initializer() == nil || c.IsInitialized(f.Owner)
}

func fieldAddress(c *vm.Call, f *types.Field, data uintptr) uintptr {
	if !f.IsStatic() {
		if data < abi.NullPage {
			c.Throw("System.NullReferenceException", "")
		}
		return data + uintptr(vm.Must(f.Offset()))
	}
	var address uintptr
	if failure := c.Try(func() { address = c.StaticAddress(f) }); failure != 0 {
		c.ThrowObject(c.Construct(invocationException(c.Runtime), uint64(failure)))
	}
	return address
}

func loadField(c *vm.Call, f *types.Field, data uintptr) abi.Ref {
	address := fieldAddress(c, f, data)
	switch of := vm.Must(f.Type()); of.Kind {
	case types.Pointer:
		box := c.CoreMethod("System.Reflection.Pointer", "Box", 2)
		return abi.Ref(c.Call(box, *abi.At[uint64](address), uint64(c.TypeObject(of))))
	case types.FnPtr:
		return c.Box(c.Loader.Primitive(types.I), address)
	default:
		return c.Box(of, address)
	}
}

// storeField stores a value that the library has already checked and converted.
func storeField(c *vm.Call, f *types.Field, data uintptr, value abi.Ref) {
	if f.IsStatic() && f.IsInitOnly() && isReady(c, f) {
		c.Throw("System.FieldAccessException", "Cannot set initonly static field '%s' after type '%s' is initialized.", f.Name, f.Owner.Name)
	}
	address := fieldAddress(c, f, data)
	switch of := vm.Must(f.Type()); {
	case of.IsReference():
		c.StoreRef(address, value)
	case value == 0:
		c.CopyValue(address, c.Scratch(vm.Must(of.Layout()).Size), of)
	case of.IsNullable() && c.TypeOf(value) != of:
		c.Unbox(address, of, value)
	default:
		c.CopyValue(address, dataOf(value), of)
	}
}
