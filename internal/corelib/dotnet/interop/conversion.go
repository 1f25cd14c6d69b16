package interop

import (
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

const (
	interopServices = "System.Runtime.InteropServices"
	marshalClass    = interopServices + ".Marshal"
)

// The native types that MarshalAs can name, beyond those that metadata decodes.
const (
	nativeDefault     metadata.NativeType = 0
	nativeI1          metadata.NativeType = 0x03
	nativeU1          metadata.NativeType = 0x04
	nativeI2          metadata.NativeType = 0x05
	nativeU2          metadata.NativeType = 0x06
	nativeCurrency    metadata.NativeType = 0x0F
	nativeVariantBool metadata.NativeType = 0x25
	nativeBStr        metadata.NativeType = 0x13
	nativeLPStr       metadata.NativeType = 0x14
	nativeLPWStr      metadata.NativeType = 0x15
	nativeLPTStr      metadata.NativeType = 0x16
	nativeLPStruct    metadata.NativeType = 0x2B
	nativeLPUTF8Str   metadata.NativeType = 0x30
)

// A place pushes an address.
type place func()

// A step writes the CIL that copies between a managed value and its native form.
type step func(s *corelib.Stub, managed, native place)

// conversion says how a managed type looks to C.
type conversion struct {
	size, align int
	integers    uint16      // which of its first 16 bytes hold something other than a float
	passedAs    *types.Type // a managed type that C's conventions treat alike; nil for a struct that needs a stand-in
	blittable   bool        // the two forms are the same bytes

	toNative, toManaged step
	free                func(s *corelib.Stub, native place) // nil if the native form owns nothing

	// Of a pointer to the contents of an object: the parts of toNative and toManaged.
	allocate, readBack, writeBack step
	pinnedData                    func(s *corelib.Stub) // if C can use the object itself: turns it into the address of its contents
}

// cannotMarshal is the panic by which a conversion is refused.
type cannotMarshal struct{ reason string }

func refuse(format string, args ...any) { panic(cannotMarshal{fmt.Sprintf(format, args...)}) }

// attempt returns why f refused a conversion, or "".
func attempt(f func()) (reason string) {
	defer func() {
		if failure := recover(); failure != nil {
			refusal, ok := failure.(cannotMarshal)
			if !ok {
				panic(failure)
			}
			reason = refusal.reason
		}
	}()
	f()
	return ""
}

// rules holds what decides conversions in one signature or struct.
type rules struct {
	rt      *vm.Runtime
	unicode bool
	raw     bool // [DisableRuntimeMarshalling]: values pass as they are
	inField bool
	depth   int
}

func (r rules) primitive(kind types.Kind) *types.Type { return r.rt.Loader.Primitive(kind) }

func (r rules) isA(t *types.Type, class string) bool { return t.DerivesFrom(r.rt.Class(class)) }

func descriptorOf(file *metadata.File, owner metadata.Token) metadata.Marshal {
	if blob, ok := file.MarshalOf(owner); ok {
		return vm.Must(metadata.ParseMarshal(blob))
	}
	return metadata.Marshal{Count: -1, Param: -1}
}

// convert chooses the conversion of anything but a parameter's array, byref or handle.
func (r rules) convert(t *types.Type, as metadata.Marshal) *conversion {
	switch kind := t.Underlying().Kind; {
	case r.raw && (kind == types.ByRef || vm.Must(t.Layout()).HasPointers()):
		refuse("Cannot marshal managed types when the runtime marshalling system is disabled.")
	case as.Type == nativeCurrency || as.Type == nativeVariantBool:
		refuse("COM's types are not supported.")
	case kind == types.Bool && !r.raw:
		return r.convertBool(as.Type)
	case kind == types.Char && !r.raw && (as.Type == nativeI1 || as.Type == nativeU1 || !r.unicode && as.Type != nativeI2 && as.Type != nativeU2):
		const class = "System.StubHelpers.AnsiCharMarshaler"
		return r.scalar(t, types.U1, func(s *corelib.Stub) {
			s.Op(opcode.LdcI4_0, opcode.LdcI4_0)
			s.CallCore(class, "ConvertToNative", 3)
		}, calling(class, "ConvertToManaged"))
	case kind.IsPrimitive(), kind == types.Pointer, kind == types.FnPtr:
		return r.unchanged(t)
	case t.Is(types.String):
		return r.convertString(as)
	case t.IsDelegate():
		return r.convertDelegate(t)
	case kind == types.Vector && as.Type == metadata.NativeFixedArray && r.inField:
		return r.inlineArray(t, as)
	case t == r.rt.Class("System.DateTime") && !r.raw:
		return r.scalar(t, types.R8, calling("System.StubHelpers.DateMarshaler", "ConvertToNative"), calling("System.DateTime", "FromOADate"))
	case kind == types.ValueType:
		return r.convertStruct(t)
	case kind == types.Class && r.inField && r.isHandle(t):
		return r.handleField(t)
	case kind == types.Class && hasLayout(t):
		return r.convertClass(t)
	}
	refuse("The type %s has no native form.", t.ReflectionName())
	return nil
}

// calling returns code that passes the value on the stack through a method of the core library.
func calling(class, method string) func(*corelib.Stub) {
	return func(s *corelib.Stub) { s.CallCore(class, method, 1) }
}

func nothing(*corelib.Stub) {}

// scalar converts by way of the stack.
func (r rules) scalar(managedType *types.Type, kind types.Kind, toNative, toManaged func(*corelib.Stub)) *conversion {
	nativeType := r.primitive(kind)
	move := func(from, to *types.Type, change func(*corelib.Stub), s *corelib.Stub, source, target place) {
		target()
		source()
		s.Type(opcode.Ldobj, from)
		change(s)
		s.Type(opcode.Stobj, to)
	}
	size := vm.Must(nativeType.Layout()).Size
	c := &conversion{
		size: size, align: size, passedAs: nativeType,
		toNative: func(s *corelib.Stub, managed, native place) {
			move(managedType, nativeType, toNative, s, managed, native)
		},
		toManaged: func(s *corelib.Stub, managed, native place) {
			move(nativeType, managedType, toManaged, s, native, managed)
		},
	}
	if !kind.IsFloat() {
		c.integers = 1<<size - 1
	}
	return c
}

func (r rules) unchanged(t *types.Type) *conversion {
	kind := t.Underlying().Kind
	if !kind.IsPrimitive() {
		kind = types.I
	}
	c := r.scalar(r.primitive(kind), kind, nothing, nothing)
	c.passedAs, c.blittable = t, true
	return c
}

func (r rules) convertBool(as metadata.NativeType) *conversion {
	kind := types.I4
	if as == nativeI1 || as == nativeU1 {
		kind = types.U1
	}
	normalise := func(s *corelib.Stub) { s.Op(opcode.LdcI4_0, opcode.CgtUn) }
	return r.scalar(r.primitive(types.Bool), kind, normalise, normalise)
}

func (r rules) isWide(as metadata.NativeType) bool {
	return as == nativeLPWStr || as == nativeLPTStr || r.unicode && as != nativeLPStr && as != nativeLPUTF8Str
}

func (r rules) convertString(as metadata.Marshal) *conversion {
	text := r.rt.Loader.Core(types.String)
	owned := func(to, from, free string) *conversion {
		c := r.scalar(text, types.I, calling(marshalClass, to), func(s *corelib.Stub) {
			unlessZero(s, func() { s.CallCore(marshalClass, from, 1) }, opcode.Ldnull)
		})
		c.free = freeing(free)
		return c
	}
	switch {
	case as.Type == metadata.NativeFixedString && r.inField:
		return r.inlineString(as.Count)
	case as.Type == nativeBStr:
		return owned("StringToBSTR", "PtrToStringBSTR", "FreeBSTR")
	case as.Type != nativeDefault && as.Type != nativeLPStr && as.Type != nativeLPUTF8Str && as.Type != nativeLPWStr && as.Type != nativeLPTStr:
		refuse("Invalid managed/unmanaged type combination (String parameters and return types must be paired with LPStr, LPWStr, LPTStr, LPUTF8Str or BStr).")
	case r.isWide(as.Type):
		c := owned("StringToCoTaskMemUni", "PtrToStringUni", "FreeCoTaskMem")
		c.pinnedData = offsetting(abi.CharsOffset)
		return c
	}
	return owned("StringToCoTaskMemUTF8", "PtrToStringUTF8", "FreeCoTaskMem")
}

func offsetting(bytes int) func(*corelib.Stub) {
	return func(s *corelib.Stub) { s.Offset(bytes) }
}

// unlessZero replaces the value on the stack by what change makes of it or, if it is null or zero, by what the operations push.
func unlessZero(s *corelib.Stub, change func(), otherwise ...opcode.Op) {
	some, done := s.NewLabel(), s.NewLabel()
	s.Op(opcode.Dup)
	s.Branch(opcode.Brtrue, some)
	s.Op(opcode.Pop)
	s.Op(otherwise...)
	s.Branch(opcode.Br, done)
	s.Mark(some)
	change()
	s.Mark(done)
}

// ifSet runs body unless the pointer or reference at an address is null.
func ifSet(s *corelib.Stub, at place, body func()) {
	done := s.NewLabel()
	at()
	s.Op(opcode.LdindI)
	s.Branch(opcode.Brfalse, done)
	body()
	s.Mark(done)
}

func freeing(method string) func(*corelib.Stub, place) {
	return func(s *corelib.Stub, native place) {
		native()
		s.Op(opcode.LdindI)
		s.CallCore(marshalClass, method, 1)
	}
}

func (r rules) inlineString(length int) *conversion {
	class, width := "System.StubHelpers.CSTRMarshaler", 1
	toNative, toManaged := "ConvertFixedToNative", "ConvertFixedToManaged"
	if r.unicode {
		class, width, toNative, toManaged = "System.StubHelpers.FixedWSTRMarshaler", 2, "ConvertToNative", "ConvertToManaged"
	}
	if length < 1 {
		refuse("A string that is held inline needs a SizeConst.")
	}
	return &conversion{
		size: length * width, align: width, integers: 1<<min(length*width, 16) - 1,
		toNative: func(s *corelib.Stub, managed, native place) {
			if !r.unicode {
				s.Int(0) // no best fit
			}
			managed()
			s.Op(opcode.LdindRef)
			native()
			s.Int(int32(length))
			s.CallCore(class, toNative, -1)
		},
		toManaged: func(s *corelib.Stub, managed, native place) {
			managed()
			native()
			s.Int(int32(length))
			s.CallCore(class, toManaged, 2)
			s.Op(opcode.StindRef)
		},
	}
}

func (r rules) convertDelegate(t *types.Type) *conversion {
	if len(t.Args) > 0 {
		refuse("Non-blittable generic types cannot be marshaled.")
	}
	class := r.rt.Class(marshalClass)
	return r.scalar(t, types.I, func(s *corelib.Stub) {
		unlessZero(s, func() {
			s.Method(opcode.Call, class.FindMethodBySig("GetFunctionPointerForDelegate", r.rt.Loader.Core(types.Delegate)))
		}, opcode.LdcI4_0, opcode.ConvI)
	}, func(s *corelib.Stub) {
		unlessZero(s, func() {
			pushType(s, t)
			s.CallCore(marshalClass, "GetDelegateForFunctionPointer", 2)
			s.Type(opcode.Castclass, t)
		}, opcode.Ldnull)
	})
}

func pushType(s *corelib.Stub, t *types.Type) {
	s.Type(opcode.Ldtoken, t)
	s.CallCore("System.Type", "GetTypeFromHandle", 1)
}

func (r rules) isHandle(t *types.Type) bool {
	return r.isA(t, interopServices+".SafeHandle") || r.isA(t, interopServices+".CriticalHandle")
}

// handleOf returns the field in which a SafeHandle or CriticalHandle keeps its value.
func (r rules) handleOf(t *types.Type) *types.Field {
	if r.isA(t, interopServices+".SafeHandle") {
		return r.rt.Class(interopServices + ".SafeHandle").FindField("handle")
	}
	return r.rt.Class(interopServices + ".CriticalHandle").FindField("handle")
}

// handleField gives C a handle's value, and keeps the managed object on the way back.
func (r rules) handleField(t *types.Type) *conversion {
	c := r.scalar(t, types.I, func(s *corelib.Stub) { s.Field(opcode.Ldfld, r.handleOf(t)) }, nil)
	c.toManaged = func(*corelib.Stub, place, place) {}
	return c
}
