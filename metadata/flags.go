package metadata

// TypeFlags describes a type (ECMA-335 II.23.1.15).
type TypeFlags uint32

// The flags of a type. A name that ends in Mask selects among the values after it.
const (
	TypeVisibilityMask    TypeFlags = 0x7
	TypeNotPublic         TypeFlags = 0x0
	TypePublic            TypeFlags = 0x1
	TypeNestedPublic      TypeFlags = 0x2
	TypeNestedPrivate     TypeFlags = 0x3
	TypeNestedFamily      TypeFlags = 0x4
	TypeNestedAssembly    TypeFlags = 0x5
	TypeNestedFamANDAssem TypeFlags = 0x6
	TypeNestedFamORAssem  TypeFlags = 0x7

	TypeLayoutMask       TypeFlags = 0x18
	TypeAutoLayout       TypeFlags = 0x0
	TypeSequentialLayout TypeFlags = 0x8
	TypeExplicitLayout   TypeFlags = 0x10
	TypeExtendedLayout   TypeFlags = 0x18

	TypeStringFormatMask  TypeFlags = 0x30000
	TypeAnsiClass         TypeFlags = 0x0
	TypeUnicodeClass      TypeFlags = 0x10000
	TypeAutoClass         TypeFlags = 0x20000
	TypeCustomFormatClass TypeFlags = 0x30000

	TypeInterface       TypeFlags = 0x20
	TypeAbstract        TypeFlags = 0x80
	TypeSealed          TypeFlags = 0x100
	TypeSpecialName     TypeFlags = 0x400
	TypeRTSpecialName   TypeFlags = 0x800
	TypeImport          TypeFlags = 0x1000
	TypeSerializable    TypeFlags = 0x2000
	TypeWindowsRuntime  TypeFlags = 0x4000
	TypeHasSecurity     TypeFlags = 0x40000
	TypeBeforeFieldInit TypeFlags = 0x100000
	TypeForwarder       TypeFlags = 0x200000
)

// FieldFlags describes a field (ECMA-335 II.23.1.5).
type FieldFlags uint16

// The flags of a field.
const (
	FieldAccessMask   FieldFlags = 0x7
	FieldPrivateScope FieldFlags = 0x0
	FieldPrivate      FieldFlags = 0x1
	FieldFamANDAssem  FieldFlags = 0x2
	FieldAssembly     FieldFlags = 0x3
	FieldFamily       FieldFlags = 0x4
	FieldFamORAssem   FieldFlags = 0x5
	FieldPublic       FieldFlags = 0x6

	FieldStatic        FieldFlags = 0x10
	FieldInitOnly      FieldFlags = 0x20
	FieldLiteral       FieldFlags = 0x40
	FieldNotSerialized FieldFlags = 0x80
	FieldHasRVA        FieldFlags = 0x100
	FieldSpecialName   FieldFlags = 0x200
	FieldRTSpecialName FieldFlags = 0x400
	FieldHasMarshal    FieldFlags = 0x1000
	FieldPInvokeImpl   FieldFlags = 0x2000
	FieldHasDefault    FieldFlags = 0x8000
)

// MethodFlags describes a method (ECMA-335 II.23.1.10).
type MethodFlags uint16

// The flags of a method.
const (
	MethodAccessMask   MethodFlags = 0x7
	MethodPrivateScope MethodFlags = 0x0
	MethodPrivate      MethodFlags = 0x1
	MethodFamANDAssem  MethodFlags = 0x2
	MethodAssembly     MethodFlags = 0x3
	MethodFamily       MethodFlags = 0x4
	MethodFamORAssem   MethodFlags = 0x5
	MethodPublic       MethodFlags = 0x6

	MethodUnmanagedExport  MethodFlags = 0x8
	MethodStatic           MethodFlags = 0x10
	MethodFinal            MethodFlags = 0x20
	MethodVirtual          MethodFlags = 0x40
	MethodHideBySig        MethodFlags = 0x80
	MethodNewSlot          MethodFlags = 0x100
	MethodStrict           MethodFlags = 0x200
	MethodAbstract         MethodFlags = 0x400
	MethodSpecialName      MethodFlags = 0x800
	MethodRTSpecialName    MethodFlags = 0x1000
	MethodPInvokeImpl      MethodFlags = 0x2000
	MethodHasSecurity      MethodFlags = 0x4000
	MethodRequireSecObject MethodFlags = 0x8000
)

// MethodImplFlags says how a method is implemented (ECMA-335 II.23.1.11).
type MethodImplFlags uint16

// The implementation flags of a method.
const (
	ImplCodeTypeMask MethodImplFlags = 0x3
	ImplIL           MethodImplFlags = 0x0
	ImplNative       MethodImplFlags = 0x1
	ImplOPTIL        MethodImplFlags = 0x2
	ImplRuntime      MethodImplFlags = 0x3

	ImplUnmanaged              MethodImplFlags = 0x4
	ImplNoInlining             MethodImplFlags = 0x8
	ImplForwardRef             MethodImplFlags = 0x10
	ImplSynchronized           MethodImplFlags = 0x20
	ImplNoOptimization         MethodImplFlags = 0x40
	ImplPreserveSig            MethodImplFlags = 0x80
	ImplAggressiveInlining     MethodImplFlags = 0x100
	ImplAggressiveOptimization MethodImplFlags = 0x200
	ImplInternalCall           MethodImplFlags = 0x1000
	ImplAsync                  MethodImplFlags = 0x2000
)

// ParamFlags describes a parameter (ECMA-335 II.23.1.13).
type ParamFlags uint16

// The flags of a parameter.
const (
	ParamIn         ParamFlags = 0x1
	ParamOut        ParamFlags = 0x2
	ParamOptional   ParamFlags = 0x10
	ParamHasDefault ParamFlags = 0x1000
	ParamHasMarshal ParamFlags = 0x2000
)

// EventFlags describes an event (ECMA-335 II.23.1.4).
type EventFlags uint16

// The flags of an event.
const (
	EventSpecialName   EventFlags = 0x200
	EventRTSpecialName EventFlags = 0x400
)

// PropertyFlags describes a property (ECMA-335 II.23.1.14).
type PropertyFlags uint16

// The flags of a property.
const (
	PropertySpecialName   PropertyFlags = 0x200
	PropertyRTSpecialName PropertyFlags = 0x400
	PropertyHasDefault    PropertyFlags = 0x1000
)

// Semantics is the part that a method plays in a property or event (ECMA-335 II.23.1.12).
type Semantics uint16

// The kinds of accessor.
const (
	SemanticsSetter Semantics = 1 << iota
	SemanticsGetter
	SemanticsOther
	SemanticsAddOn
	SemanticsRemoveOn
	SemanticsFire
)

// GenericParamFlags gives the variance and special constraints of a generic
// parameter (ECMA-335 II.23.1.7).
type GenericParamFlags uint16

// The flags of a generic parameter.
const (
	GenericVarianceMask  GenericParamFlags = 0x3
	GenericCovariant     GenericParamFlags = 0x1
	GenericContravariant GenericParamFlags = 0x2

	GenericReferenceType      GenericParamFlags = 0x4
	GenericValueType          GenericParamFlags = 0x8
	GenericDefaultConstructor GenericParamFlags = 0x10
	GenericAllowByRefLike     GenericParamFlags = 0x20
)

// PInvokeFlags says how to call an imported native function (ECMA-335 II.23.1.8).
type PInvokeFlags uint16

// The flags of an import.
const (
	PInvokeNoMangle  PInvokeFlags = 0x1
	PInvokeLastError PInvokeFlags = 0x40

	PInvokeCharSetMask PInvokeFlags = 0x6
	PInvokeAnsi        PInvokeFlags = 0x2
	PInvokeUnicode     PInvokeFlags = 0x4
	PInvokeAutoChar    PInvokeFlags = 0x6

	PInvokeBestFitMask PInvokeFlags = 0x30
	PInvokeBestFitOn   PInvokeFlags = 0x10
	PInvokeBestFitOff  PInvokeFlags = 0x20

	PInvokeCallConvMask PInvokeFlags = 0x700
	PInvokeWinapi       PInvokeFlags = 0x100
	PInvokeCdecl        PInvokeFlags = 0x200
	PInvokeStdcall      PInvokeFlags = 0x300
	PInvokeThiscall     PInvokeFlags = 0x400
	PInvokeFastcall     PInvokeFlags = 0x500

	PInvokeCharMapErrorMask PInvokeFlags = 0x3000
	PInvokeCharMapErrorOn   PInvokeFlags = 0x1000
	PInvokeCharMapErrorOff  PInvokeFlags = 0x2000
)

// AssemblyFlags describes an assembly or a reference to one (ECMA-335 II.23.1.2).
type AssemblyFlags uint32

// The flags of an assembly.
const (
	AssemblyPublicKey           AssemblyFlags = 0x1
	AssemblyArchSpecified       AssemblyFlags = 0x80
	AssemblyRetargetable        AssemblyFlags = 0x100
	AssemblyDisableJITOptimizer AssemblyFlags = 0x4000
	AssemblyEnableJITTracking   AssemblyFlags = 0x8000

	AssemblyArchMask   AssemblyFlags = 0x70
	AssemblyArchMSIL   AssemblyFlags = 0x10
	AssemblyArchX86    AssemblyFlags = 0x20
	AssemblyArchIA64   AssemblyFlags = 0x30
	AssemblyArchAMD64  AssemblyFlags = 0x40
	AssemblyArchARM    AssemblyFlags = 0x50
	AssemblyArchARM64  AssemblyFlags = 0x60
	AssemblyNoPlatform AssemblyFlags = 0x70

	AssemblyContentTypeMask AssemblyFlags = 0xE00
	AssemblyWindowsRuntime  AssemblyFlags = 0x200
)

// FileFlags describes a file of an assembly (ECMA-335 II.23.1.6).
type FileFlags uint32

// FileNoMetadata marks a file that is not a module.
const FileNoMetadata FileFlags = 0x1

// ResourceFlags describes a manifest resource (ECMA-335 II.23.1.9).
type ResourceFlags uint32

// The visibilities of a resource.
const (
	ResourceVisibilityMask ResourceFlags = 0x7
	ResourcePublic         ResourceFlags = 0x1
	ResourcePrivate        ResourceFlags = 0x2
)

// SecurityAction says when a permission set applies (ECMA-335 II.22.11).
type SecurityAction uint16

// CLIFlags are the runtime flags of an image (ECMA-335 II.25.3.3.1).
type CLIFlags uint32

// The runtime flags.
const (
	CLIILOnly           CLIFlags = 0x1
	CLI32BitRequired    CLIFlags = 0x2
	CLIILLibrary        CLIFlags = 0x4
	CLIStrongNameSigned CLIFlags = 0x8
	CLINativeEntryPoint CLIFlags = 0x10
	CLITrackDebugData   CLIFlags = 0x10000
	CLI32BitPreferred   CLIFlags = 0x20000
)
