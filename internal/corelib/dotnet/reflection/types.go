package reflection

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

func (r *Reflector) bindTypes(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeTypeHandle_GetRuntimeTypeFromHandleSlow": func(c *vm.Call) { qcall.SetType(c, 1, qcall.Handle(c, 0)) },
		"RuntimeTypeHandle::GetElementTypeHandle":        func(c *vm.Call) { returnHandle(c, qcall.Handle(c, 0).Elem) },
		"RuntimeTypeHandle::CompareCanonicalHandles":     func(c *vm.Call) { c.ReturnBool(typeArg(c, 0) == typeArg(c, 1)) },
		"RuntimeTypeHandle::GetArrayRank":                func(c *vm.Call) { c.ReturnInt(typeArg(c, 0).Rank) },
		"RuntimeTypeHandle::GetGenericVariableIndex":     func(c *vm.Call) { c.ReturnInt(typeArg(c, 0).Index) },
		"RuntimeTypeHandle::GetUtf8NameInternal":         func(c *vm.Call) { c.ReturnPtr(r.cString(qcall.Handle(c, 0).Name)) },
		"RuntimeTypeHandle::GetToken": func(c *vm.Call) {
			c.ReturnInt(int(max(typeArg(c, 0).Token, metadata.TableTypeDef.Token(0))))
		},
		"RuntimeTypeHandle::IsUnmanagedFunctionPointer": func(c *vm.Call) {
			sig := typeArg(c, 0).Sig
			c.ReturnBool(sig != nil && sig.CallConv != types.Default && sig.CallConv != types.VarArg)
		},
		"RuntimeTypeHandle_GetArgumentTypesFromFunctionPointer": func(c *vm.Call) {
			sig := qcall.Type(c, 0).Sig
			if sig == nil {
				c.Throw("System.ArgumentException", "The handle is invalid.")
			}
			qcall.SetObject(c, 1, typeArray(c.Thread, slices.Concat([]*types.Type{sig.Return}, sig.Params), false))
		},
		"RuntimeTypeHandle_ConstructName": func(c *vm.Call) {
			qcall.SetString(c, 2, typeName(qcall.Type(c, 0), nameFormat(c.Int(1))))
		},
		"RuntimeTypeHandle_GetDeclaringTypeHandle": func(c *vm.Call) {
			if of := qcall.Handle(c, 0); !of.IsArray() {
				returnHandle(c, of.Enclosing())
			} else {
				returnHandle(c, nil)
			}
		},
		"RuntimeTypeHandle_GetDeclaringTypeHandleForGenericVariable": func(c *vm.Call) {
			switch owner := qcall.Handle(c, 0).ParamOwner().(type) {
			case *types.Type:
				returnHandle(c, owner)
			case *types.Method:
				returnHandle(c, owner.Owner)
			}
		},
		"RuntimeTypeHandle_GetDeclaringMethodForGenericParameter": func(c *vm.Call) {
			if owner, ok := qcall.Type(c, 0).ParamOwner().(*types.Method); ok {
				qcall.SetObject(c, 1, r.MethodObject(c.Thread, owner))
			}
		},
		"RuntimeTypeHandle_GetConstraints": func(c *vm.Call) {
			qcall.SetObject(c, 1, typeArray(c.Thread, vm.Must(qcall.Type(c, 0).Constraints()), false))
		},
		"RuntimeTypeHandle_GetInstantiation": func(c *vm.Call) {
			qcall.SetObject(c, 1, typeArray(c.Thread, qcall.Type(c, 0).Args, qcall.Bool(c, 2)))
		},
		"RuntimeTypeHandle_GetGenericTypeDefinition":          func(c *vm.Call) { qcall.SetType(c, 1, qcall.Type(c, 0).Definition) },
		"RuntimeTypeHandle_IsVisible":                         func(c *vm.Call) { c.ReturnBool(isVisible(qcall.Type(c, 0))) },
		"RuntimeTypeHandle_IsCollectible":                     func(c *vm.Call) { c.ReturnBool(r.isCollectible(qcall.Type(c, 0))) },
		"RuntimeTypeHandle_RegisterCollectibleTypeDependency": corelib.Zero,
		"RuntimeTypeHandle_AllocateTypeAssociatedMemory":      func(c *vm.Call) { c.ReturnPtr(c.Data(int(c.Uint32(1)))) },
		"ReflectionInvocation_GetGuid":                        func(c *vm.Call) { qcall.Set(c, 1, guidOf(qcall.Handle(c, 0))) },
		"ReflectionInvocation_RunClassConstructor": func(c *vm.Call) {
			if class := qcall.Type(c, 0); hasTable(class) && !class.IsOpen() {
				c.InitType(class)
			}
		},
		"ReflectionInvocation_SizeOf": func(c *vm.Call) {
			size := -1
			if of := qcall.Type(c, 0); !of.IsOpen() && of.Kind != types.Void {
				size = vm.Must(of.Layout()).Size
			}
			c.ReturnInt(size)
		},
	})
}

// moduleOf returns the module that reflection gives for a type.
func moduleOf(t *types.Type) *types.Module {
	if t.Module == nil {
		return t.Loader().CoreModule()
	}
	return t.Module
}

// hasTable tells classes, values and arrays from the types that only a TypeDesc describes.
func hasTable(t *types.Type) bool {
	return t.Kind != types.Pointer && t.Kind != types.ByRef && t.Kind != types.FnPtr && !t.IsGenericParam()
}

func attributes(t *types.Type) metadata.TypeFlags {
	switch {
	case t.IsArray():
		return metadata.TypePublic | metadata.TypeSealed | metadata.TypeSerializable
	case !hasTable(t):
		return metadata.TypePublic
	}
	return t.Flags
}

func isVisible(t *types.Type) bool {
	switch {
	case t.Elem != nil:
		return isVisible(t.Elem)
	case t.Sig != nil:
		return isVisible(t.Sig.Return) && !slices.ContainsFunc(t.Sig.Params, isHidden)
	case t.IsGenericParam():
		return true
	case slices.ContainsFunc(t.Args, isHidden):
		return false
	case t.Flags&metadata.TypeVisibilityMask == metadata.TypeNestedPublic:
		return isVisible(t.Enclosing())
	}
	return t.Flags&metadata.TypeVisibilityMask == metadata.TypePublic
}

func isHidden(t *types.Type) bool { return !isVisible(t) }

func (r *Reflector) isCollectible(t *types.Type) bool {
	if t.Elem != nil {
		return r.isCollectible(t.Elem)
	}
	return r.state(moduleOf(t)).collectible || slices.ContainsFunc(t.Args, r.isCollectible)
}

// guidOf returns what a type's GuidAttribute says, or else a digest of its name.
func guidOf(t *types.Type) (guid metadata.GUID) {
	if blob, ok := t.Module.Attribute(t.Token, "System.Runtime.InteropServices", "GuidAttribute"); ok {
		text := firstString(t.Module.File(), blob)
		if digits, err := hex.DecodeString(strings.ReplaceAll(strings.Trim(text, "{}"), "-", "")); err == nil {
			copy(guid[:], digits)
			slices.Reverse(guid[0:4])
			slices.Reverse(guid[4:6])
			slices.Reverse(guid[6:8])
			return guid
		}
	}
	digest := sha1.Sum([]byte(typeName(t, withNamespace|withAssembly)))
	return metadata.GUID(digest[:len(guid)])
}
