package keyword

import "github.com/cil/cil/metadata"

// Type holds the attributes of .class (ECMA-335 II.10.1).
var Type = Set{
	{"interface", uint32(metadata.TypeInterface), uint32(metadata.TypeInterface)},
	{"public", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypePublic)},
	{"private", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNotPublic)},
	{"abstract", uint32(metadata.TypeAbstract), uint32(metadata.TypeAbstract)},
	{"auto", uint32(metadata.TypeLayoutMask), uint32(metadata.TypeAutoLayout)},
	{"sequential", uint32(metadata.TypeLayoutMask), uint32(metadata.TypeSequentialLayout)},
	{"explicit", uint32(metadata.TypeLayoutMask), uint32(metadata.TypeExplicitLayout)},
	{"extended", uint32(metadata.TypeLayoutMask), uint32(metadata.TypeExtendedLayout)},
	{"ansi", uint32(metadata.TypeStringFormatMask), uint32(metadata.TypeAnsiClass)},
	{"unicode", uint32(metadata.TypeStringFormatMask), uint32(metadata.TypeUnicodeClass)},
	{"autochar", uint32(metadata.TypeStringFormatMask), uint32(metadata.TypeAutoClass)},
	{"import", uint32(metadata.TypeImport), uint32(metadata.TypeImport)},
	{"windowsruntime", uint32(metadata.TypeWindowsRuntime), uint32(metadata.TypeWindowsRuntime)},
	{"serializable", uint32(metadata.TypeSerializable), uint32(metadata.TypeSerializable)},
	{"sealed", uint32(metadata.TypeSealed), uint32(metadata.TypeSealed)},
	{"nested public", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedPublic)},
	{"nested private", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedPrivate)},
	{"nested family", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamily)},
	{"nested assembly", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedAssembly)},
	{"nested famandassem", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamANDAssem)},
	{"nested famorassem", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamORAssem)},
	{"beforefieldinit", uint32(metadata.TypeBeforeFieldInit), uint32(metadata.TypeBeforeFieldInit)},
	{"specialname", uint32(metadata.TypeSpecialName), uint32(metadata.TypeSpecialName)},
	{"rtspecialname", uint32(metadata.TypeRTSpecialName), uint32(metadata.TypeRTSpecialName)},
}

// ExportedType holds the attributes of .class extern (ECMA-335 II.6.8).
var ExportedType = Set{
	{"forwarder", uint32(metadata.TypeForwarder), uint32(metadata.TypeForwarder)},
	{"public", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypePublic)},
	{"private", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNotPublic)},
	{"nested public", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedPublic)},
	{"nested private", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedPrivate)},
	{"nested family", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamily)},
	{"nested assembly", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedAssembly)},
	{"nested famandassem", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamANDAssem)},
	{"nested famorassem", uint32(metadata.TypeVisibilityMask), uint32(metadata.TypeNestedFamORAssem)},
}

// Field holds the attributes of .field (ECMA-335 II.16.1).
var Field = Set{
	{"public", uint32(metadata.FieldAccessMask), uint32(metadata.FieldPublic)},
	{"private", uint32(metadata.FieldAccessMask), uint32(metadata.FieldPrivate)},
	{"family", uint32(metadata.FieldAccessMask), uint32(metadata.FieldFamily)},
	{"assembly", uint32(metadata.FieldAccessMask), uint32(metadata.FieldAssembly)},
	{"famandassem", uint32(metadata.FieldAccessMask), uint32(metadata.FieldFamANDAssem)},
	{"famorassem", uint32(metadata.FieldAccessMask), uint32(metadata.FieldFamORAssem)},
	{"privatescope", uint32(metadata.FieldAccessMask), uint32(metadata.FieldPrivateScope)},
	{"compilercontrolled", uint32(metadata.FieldAccessMask), uint32(metadata.FieldPrivateScope)},
	{"static", uint32(metadata.FieldStatic), uint32(metadata.FieldStatic)},
	{"initonly", uint32(metadata.FieldInitOnly), uint32(metadata.FieldInitOnly)},
	{"literal", uint32(metadata.FieldLiteral), uint32(metadata.FieldLiteral)},
	{"notserialized", uint32(metadata.FieldNotSerialized), uint32(metadata.FieldNotSerialized)},
	{"specialname", uint32(metadata.FieldSpecialName), uint32(metadata.FieldSpecialName)},
	{"rtspecialname", uint32(metadata.FieldRTSpecialName), uint32(metadata.FieldRTSpecialName)},
}

// Method holds the attributes of .method (ECMA-335 II.15.4.2), except pinvokeimpl.
var Method = Set{
	{"public", uint32(metadata.MethodAccessMask), uint32(metadata.MethodPublic)},
	{"private", uint32(metadata.MethodAccessMask), uint32(metadata.MethodPrivate)},
	{"family", uint32(metadata.MethodAccessMask), uint32(metadata.MethodFamily)},
	{"assembly", uint32(metadata.MethodAccessMask), uint32(metadata.MethodAssembly)},
	{"famandassem", uint32(metadata.MethodAccessMask), uint32(metadata.MethodFamANDAssem)},
	{"famorassem", uint32(metadata.MethodAccessMask), uint32(metadata.MethodFamORAssem)},
	{"privatescope", uint32(metadata.MethodAccessMask), uint32(metadata.MethodPrivateScope)},
	{"compilercontrolled", uint32(metadata.MethodAccessMask), uint32(metadata.MethodPrivateScope)},
	{"hidebysig", uint32(metadata.MethodHideBySig), uint32(metadata.MethodHideBySig)},
	{"newslot", uint32(metadata.MethodNewSlot), uint32(metadata.MethodNewSlot)},
	{"specialname", uint32(metadata.MethodSpecialName), uint32(metadata.MethodSpecialName)},
	{"rtspecialname", uint32(metadata.MethodRTSpecialName), uint32(metadata.MethodRTSpecialName)},
	{"static", uint32(metadata.MethodStatic), uint32(metadata.MethodStatic)},
	{"abstract", uint32(metadata.MethodAbstract), uint32(metadata.MethodAbstract)},
	{"strict", uint32(metadata.MethodStrict), uint32(metadata.MethodStrict)},
	{"virtual", uint32(metadata.MethodVirtual), uint32(metadata.MethodVirtual)},
	{"final", uint32(metadata.MethodFinal), uint32(metadata.MethodFinal)},
	{"unmanagedexp", uint32(metadata.MethodUnmanagedExport), uint32(metadata.MethodUnmanagedExport)},
	{"reqsecobj", uint32(metadata.MethodRequireSecObject), uint32(metadata.MethodRequireSecObject)},
	{"requiresecobj", uint32(metadata.MethodRequireSecObject), uint32(metadata.MethodRequireSecObject)},
}

// Impl holds the implementation attributes of .method (ECMA-335 II.15.4.3).
var Impl = Set{
	{"cil", uint32(metadata.ImplCodeTypeMask), uint32(metadata.ImplIL)},
	{"il", uint32(metadata.ImplCodeTypeMask), uint32(metadata.ImplIL)},
	{"native", uint32(metadata.ImplCodeTypeMask), uint32(metadata.ImplNative)},
	{"optil", uint32(metadata.ImplCodeTypeMask), uint32(metadata.ImplOPTIL)},
	{"runtime", uint32(metadata.ImplCodeTypeMask), uint32(metadata.ImplRuntime)},
	{"managed", uint32(metadata.ImplUnmanaged), 0},
	{"unmanaged", uint32(metadata.ImplUnmanaged), uint32(metadata.ImplUnmanaged)},
	{"preservesig", uint32(metadata.ImplPreserveSig), uint32(metadata.ImplPreserveSig)},
	{"forwardref", uint32(metadata.ImplForwardRef), uint32(metadata.ImplForwardRef)},
	{"internalcall", uint32(metadata.ImplInternalCall), uint32(metadata.ImplInternalCall)},
	{"synchronized", uint32(metadata.ImplSynchronized), uint32(metadata.ImplSynchronized)},
	{"noinlining", uint32(metadata.ImplNoInlining), uint32(metadata.ImplNoInlining)},
	{"aggressiveinlining", uint32(metadata.ImplAggressiveInlining), uint32(metadata.ImplAggressiveInlining)},
	{"nooptimization", uint32(metadata.ImplNoOptimization), uint32(metadata.ImplNoOptimization)},
	{"aggressiveoptimization", uint32(metadata.ImplAggressiveOptimization), uint32(metadata.ImplAggressiveOptimization)},
	{"async", uint32(metadata.ImplAsync), uint32(metadata.ImplAsync)},
}

// Param holds the attributes of a parameter, each written in brackets (ECMA-335 II.15.4).
var Param = Set{
	{"in", uint32(metadata.ParamIn), uint32(metadata.ParamIn)},
	{"out", uint32(metadata.ParamOut), uint32(metadata.ParamOut)},
	{"opt", uint32(metadata.ParamOptional), uint32(metadata.ParamOptional)},
}

// Event holds the attributes of .event (ECMA-335 II.18).
var Event = Set{
	{"specialname", uint32(metadata.EventSpecialName), uint32(metadata.EventSpecialName)},
	{"rtspecialname", uint32(metadata.EventRTSpecialName), uint32(metadata.EventRTSpecialName)},
}

// Property holds the attributes of .property (ECMA-335 II.17).
var Property = Set{
	{"specialname", uint32(metadata.PropertySpecialName), uint32(metadata.PropertySpecialName)},
	{"rtspecialname", uint32(metadata.PropertyRTSpecialName), uint32(metadata.PropertyRTSpecialName)},
}

// Accessor holds the directives that name the methods of a property or event.
var Accessor = Set{
	{".set", uint32(metadata.SemanticsSetter), uint32(metadata.SemanticsSetter)},
	{".get", uint32(metadata.SemanticsGetter), uint32(metadata.SemanticsGetter)},
	{".other", uint32(metadata.SemanticsOther), uint32(metadata.SemanticsOther)},
	{".addon", uint32(metadata.SemanticsAddOn), uint32(metadata.SemanticsAddOn)},
	{".removeon", uint32(metadata.SemanticsRemoveOn), uint32(metadata.SemanticsRemoveOn)},
	{".fire", uint32(metadata.SemanticsFire), uint32(metadata.SemanticsFire)},
}

// GenericParam holds the attributes of a generic parameter (ECMA-335 II.10.1.7).
var GenericParam = Set{
	{"+", uint32(metadata.GenericCovariant), uint32(metadata.GenericCovariant)},
	{"-", uint32(metadata.GenericContravariant), uint32(metadata.GenericContravariant)},
	{"class", uint32(metadata.GenericReferenceType), uint32(metadata.GenericReferenceType)},
	{"valuetype", uint32(metadata.GenericValueType), uint32(metadata.GenericValueType)},
	{"byreflike", uint32(metadata.GenericAllowByRefLike), uint32(metadata.GenericAllowByRefLike)},
	{".ctor", uint32(metadata.GenericDefaultConstructor), uint32(metadata.GenericDefaultConstructor)},
}

// PInvoke holds the attributes inside pinvokeimpl (ECMA-335 II.15.5.2).
var PInvoke = Set{
	{"nomangle", uint32(metadata.PInvokeNoMangle), uint32(metadata.PInvokeNoMangle)},
	{"ansi", uint32(metadata.PInvokeCharSetMask), uint32(metadata.PInvokeAnsi)},
	{"unicode", uint32(metadata.PInvokeCharSetMask), uint32(metadata.PInvokeUnicode)},
	{"autochar", uint32(metadata.PInvokeCharSetMask), uint32(metadata.PInvokeAutoChar)},
	{"lasterr", uint32(metadata.PInvokeLastError), uint32(metadata.PInvokeLastError)},
	{"winapi", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeWinapi)},
	{"platformapi", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeWinapi)},
	{"cdecl", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeCdecl)},
	{"stdcall", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeStdcall)},
	{"thiscall", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeThiscall)},
	{"fastcall", uint32(metadata.PInvokeCallConvMask), uint32(metadata.PInvokeFastcall)},
	{"bestfit:on", uint32(metadata.PInvokeBestFitMask), uint32(metadata.PInvokeBestFitOn)},
	{"bestfit:off", uint32(metadata.PInvokeBestFitMask), uint32(metadata.PInvokeBestFitOff)},
	{"charmaperror:on", uint32(metadata.PInvokeCharMapErrorMask), uint32(metadata.PInvokeCharMapErrorOn)},
	{"charmaperror:off", uint32(metadata.PInvokeCharMapErrorMask), uint32(metadata.PInvokeCharMapErrorOff)},
}

// Assembly holds the attributes of .assembly and .assembly extern.
var Assembly = Set{
	{"retargetable", uint32(metadata.AssemblyRetargetable), uint32(metadata.AssemblyRetargetable)},
	{"windowsruntime", uint32(metadata.AssemblyContentTypeMask), uint32(metadata.AssemblyWindowsRuntime)},
	{"noplatform", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyNoPlatform)},
	{"cil", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchMSIL)},
	{"x86", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchX86)},
	{"ia64", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchIA64)},
	{"amd64", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchAMD64)},
	{"arm", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchARM)},
	{"arm64", uint32(metadata.AssemblyArchMask), uint32(metadata.AssemblyArchARM64)},
}

// File holds the attribute of .file (ECMA-335 II.6.2.3).
var File = Set{
	{"nometadata", uint32(metadata.FileNoMetadata), uint32(metadata.FileNoMetadata)},
}

// Resource holds the attributes of .mresource (ECMA-335 II.6.2.2).
var Resource = Set{
	{"public", uint32(metadata.ResourceVisibilityMask), uint32(metadata.ResourcePublic)},
	{"private", uint32(metadata.ResourceVisibilityMask), uint32(metadata.ResourcePrivate)},
}

// VTableFixup holds the attributes of .vtfixup (ECMA-335 II.15.5.1).
var VTableFixup = Set{
	{"int32", 0x1, 0x1},
	{"int64", 0x2, 0x2},
	{"fromunmanaged", 0x4, 0x4},
	{"retainappdomain", 0x8, 0x8},
	{"callmostderived", 0x10, 0x10},
}

// CallConv holds the calling conventions of a signature (ECMA-335 II.15.3), except default.
var CallConv = Set{
	{"instance", uint32(metadata.CallHasThis), uint32(metadata.CallHasThis)},
	{"explicit", uint32(metadata.CallExplicitThis), uint32(metadata.CallExplicitThis)},
	{"vararg", uint32(metadata.CallKindMask), uint32(metadata.CallVarArg)},
	{"unmanaged cdecl", uint32(metadata.CallKindMask), uint32(metadata.CallC)},
	{"unmanaged stdcall", uint32(metadata.CallKindMask), uint32(metadata.CallStd)},
	{"unmanaged thiscall", uint32(metadata.CallKindMask), uint32(metadata.CallThis)},
	{"unmanaged fastcall", uint32(metadata.CallKindMask), uint32(metadata.CallFast)},
	{"unmanaged", uint32(metadata.CallKindMask), uint32(metadata.CallUnmanaged)},
}
