package reflection

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// bindTypeMembers binds the natives that list what a type has.
func (r *Reflector) bindTypeMembers(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeTypeHandle::GetFirstIntroducedMethod": func(c *vm.Call) {
			if class := typeArg(c, 0); hasTable(class) && len(class.Methods()) > 0 {
				returnMethod(c, class.Methods()[0])
			} else {
				returnMethod(c, nil)
			}
		},
		"RuntimeTypeHandle::GetNextIntroducedMethod": func(c *vm.Call) {
			handle := abi.At[uintptr](c.Ptr(0))
			m := c.MethodFromHandle(*handle)
			*handle = 0
			if next := indexOf(m) + 1; next < len(m.Owner.Methods()) {
				*handle = c.MethodHandle(m.Owner.Methods()[next])
			}
		},
		"RuntimeTypeHandle::GetNumVirtuals": func(c *vm.Call) { c.ReturnInt(slotCount(typeArg(c, 0))) },
		"RuntimeTypeHandle_GetNumVirtualsAndStaticVirtuals": func(c *vm.Call) {
			class := qcall.Type(c, 0)
			c.ReturnInt(slotCount(class) + len(staticVirtuals(class)))
		},
		"RuntimeTypeHandle_GetMethodAt": func(c *vm.Call) {
			class, slot := qcall.Handle(c, 0), c.Int(1)
			if extra := slot - slotCount(class); extra < 0 {
				returnMethod(c, vm.Must(class.SlotMethod(slot)))
			} else if statics := staticVirtuals(class); extra < len(statics) {
				returnMethod(c, statics[extra])
			} else {
				c.Throw("System.ArgumentException", "Specified argument was out of the range of valid values.")
			}
		},
		"RuntimeTypeHandle_GetFields": func(c *vm.Call) {
			fields := slices.DeleteFunc(slices.Clone(qcall.Handle(c, 0).Fields()), (*types.Field).IsLiteral)
			slices.SortStableFunc(fields, func(a, b *types.Field) int { return fieldGroup(a) - fieldGroup(b) })
			count := abi.At[int32](c.Ptr(2))
			fits := len(fields) <= int(*count)
			*count = int32(len(fields))
			if fits {
				handles := abi.Slice[uintptr](c.Ptr(1), len(fields))
				for i, field := range fields {
					handles[i] = c.FieldHandle(field)
				}
			}
			c.ReturnBool(fits)
		},
		"RuntimeTypeHandle_GetInterfaces": func(c *vm.Call) {
			class := qcall.Handle(c, 0)
			if class.IsArray() { // the library adds a vector's generic interfaces
				class = class.Base()
			}
			qcall.SetObject(c, 1, typeArray(c.Thread, class.Interfaces(), false))
		},
		"RuntimeTypeHandle_VerifyInterfaceIsImplemented": func(c *vm.Call) {
			switch class, wanted := qcall.Type(c, 0), qcall.Type(c, 1); {
			case !hasTable(class):
				c.Throw("System.ArgumentException", "Interface not found.")
			case class.Kind == types.Interface:
				c.Throw("System.ArgumentException", "'this' type cannot be an interface itself.")
			case wanted.Kind != types.Interface:
				c.Throw("System.ArgumentException", "Type passed must be an interface.")
			case !class.CanCastTo(wanted):
				c.Throw("System.ArgumentException", "Interface not found.")
			}
		},
		"RuntimeTypeHandle_GetInterfaceMethodImplementation": func(c *vm.Call) {
			// A method that is abstract again, or ambiguous, maps to null.
			target, _ := types.Implementation(qcall.Type(c, 0), methodArg(c, 2))
			if target != nil && target.IsAbstract() && target.Owner.Kind == types.Interface {
				target = nil
			}
			returnMethod(c, target)
		},
		"Enum_GetValuesAndNames": getEnumValues,
	})
}

// fieldGroup orders fields as .NET lists them.
func fieldGroup(f *types.Field) int {
	switch {
	case !f.IsStatic():
		return 0
	case !f.IsThreadStatic():
		return 1
	}
	return 2
}

// indexOf returns a method's place among its type's.
func indexOf(m *types.Method) int {
	methods := m.Owner.Methods()
	if guess := int(m.Token) - int(methods[0].Token); guess >= 0 && guess < len(methods) && methods[guess] == m {
		return guess
	}
	return slices.Index(methods, m.Uninstantiated())
}

func slotCount(t *types.Type) int {
	if !hasTable(t) {
		return 0
	}
	return vm.Must(t.NumSlots())
}

func staticVirtuals(t *types.Type) []*types.Method {
	return slices.DeleteFunc(slices.Clone(t.Methods()), func(m *types.Method) bool { return !m.IsStatic() || !m.IsVirtual() })
}

func getEnumValues(c *vm.Call) {
	enum := qcall.Type(c, 0)
	file := enum.Module.File()
	size := vm.Must(enum.Layout()).Size
	var names []string
	var data []byte
	for row := range file.Fields(enum.Token.Row()).All() {
		if field := file.Field(row); field.Flags&metadata.FieldStatic != 0 {
			constant, _ := file.ConstantOf(metadata.TableField.Token(row))
			value := make([]byte, size)
			copy(value, constant.Value)
			data = append(data, value...)
			names = append(names, field.Name)
		}
	}
	values := c.NewVector(c.Loader.Primitive(storageKind(enum.Underlying().Kind)), len(names))
	copy(abi.Slice[byte](vm.Data(values), len(data)), data)
	qcall.SetObject(c, 1, values)
	if qcall.Bool(c, 3) {
		qcall.SetObject(c, 2, c.NewStrings(names))
	}
}

// storageKind returns the unsigned type in which the library keeps an enum's values.
func storageKind(underlying types.Kind) types.Kind {
	switch underlying {
	case types.Bool, types.I1:
		return types.U1
	case types.I2:
		return types.U2
	case types.I4:
		return types.U4
	case types.I8:
		return types.U8
	case types.I:
		return types.U
	default:
		return underlying
	}
}
