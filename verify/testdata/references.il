#define READONLY ".custom instance void [System.Runtime]System.Runtime.CompilerServices.IsReadOnlyAttribute::.ctor() = (01 00 00 00)"
#define SCOPED ".custom instance void [System.Runtime]System.Runtime.CompilerServices.ScopedRefAttribute::.ctor() = (01 00 00 00)"
#define UNSCOPED ".custom instance void [System.Runtime]System.Diagnostics.CodeAnalysis.UnscopedRefAttribute::.ctor() = (01 00 00 00)"
#define SPAN "valuetype [System.Runtime]System.Span`1<int32>"
#define BYTES "valuetype [System.Runtime]System.ReadOnlySpan`1<uint8>"
#define WRAP "newobj instance void valuetype [System.Runtime]System.Span`1<int32>::.ctor(!0&)"
.assembly extern System.Runtime {}
.assembly references {}
.module references.dll
.custom instance void [System.Runtime]System.Runtime.CompilerServices.RefSafetyRulesAttribute::.ctor(int32) = (01 00 0B 00 00 00 00 00)

.class sequential sealed Cursor extends [System.Runtime]System.ValueType {
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor() = (01 00 00 00)
  .field public int32& At
  .field public int32 Count
  .method public instance int32& Current() { ldarg.0 ldfld int32& Cursor::At ret }
  .method instance int32& Inner() { ldarg.0 ldflda int32 Cursor::Count ret } // unverifiable ReturnPtrToStack
  .method public instance int32& Exposed() { UNSCOPED ldarg.0 ldflda int32 Cursor::Count ret }
  .method instance void Keep(int32& x) { ldarg.0 ldarg.1 stfld int32& Cursor::At ret } // unverifiable RefEscapes
  .method public instance void Hold(int32& x) { .param [1] UNSCOPED ldarg.0 ldarg.1 stfld int32& Cursor::At ret }
  .method instance void Sneak() { READONLY ldarg.0 ldc.i4.1 stfld int32 Cursor::Count ret } // unverifiable ReadOnlyIllegalWrite
}

.class Lifetimes {
  .method static int32& Same(int32& x) { ldarg.0 ret }
  .method static int32& Scoped(int32& x) { .param [1] SCOPED ldarg.0 ret } // unverifiable ReturnPtrToStack
  .method static int32& Out([out] int32& x) { ldarg.0 ret } // unverifiable ReturnPtrToStack
  .method static int32& Laundered(int32 x) { ldarga x call int32& Lifetimes::Same(int32&) ret } // unverifiable ReturnPtrToStack
  .method static int32& Kept(int32 x) { .locals init (int32& r) ldarga x stloc r ldloc r ret } // unverifiable ReturnPtrToStack
  .method static int32& Replaced(int32 x, int32& y) { .locals init (int32& r) ldarga x stloc r ldarg y stloc r ldloc r ret }
  .method static int32& OnePath(int32 x, int32& y) { .locals init (int32& r) ldarg y stloc r ldarg x brtrue L ldarga x stloc r L: ldloc r ret } // unverifiable ReturnPtrToStack
  .method static int32& InFinally(int32 x, int32& y) { .locals init (int32& r) ldarg y stloc r .try { leave L } finally { ldarga x stloc r endfinally } L: ldloc r ret } // unverifiable ReturnPtrToStack
  .method static int32& InTry(int32 x, int32& y) { .locals init (int32& r) .try { ldarga x stloc r ldarg y stloc r leave L } catch [System.Runtime]System.Object { leave L } L: ldloc r ret } // unverifiable ReturnPtrToStack

  .method static SPAN OfRef(int32& x) { ldarg.0 WRAP ret }
  .method static SPAN OfLocal(int32 x) { ldarga x WRAP ret } // unverifiable ReturnPtrToStack
  .method static int32& OfSpan(int32 x) { .locals init (SPAN s) ldarga x WRAP stloc s ldloca s ldc.i4.0 call instance !0& SPAN::get_Item(int32) ret } // unverifiable ReturnPtrToStack
  .method static void Into(SPAN& s, int32 x) { ldarg s ldarga x WRAP stobj SPAN ret } // unverifiable RefEscapes
  .method static void Copy(SPAN& to, SPAN from) { ldarg to ldarg from stobj SPAN ret }
  .method static void ByCall(SPAN& s, int32 x) { ldarg s ldarga x WRAP call void Lifetimes::Copy(SPAN&, SPAN) ret } // unverifiable RefEscapes
  .method static SPAN ByAlias(int32 x) { .locals init (SPAN s, SPAN& p) ldloca s stloc p ldloc p ldarga x WRAP call void Lifetimes::Copy(SPAN&, SPAN) ldloc s ret } // unverifiable ReturnPtrToStack
  .method static int32& Held(int32 x) { .locals init (valuetype Cursor c) ldloca c ldarga x call instance void Cursor::Hold(int32&) ldloca c call instance int32& Cursor::Current() ret } // unverifiable ReturnPtrToStack
  .method static int32& Passed(valuetype Cursor c) { ldarga c call instance int32& Cursor::Current() ret }
  .method static int32& Within(valuetype Cursor c) { ldarga c call instance int32& Cursor::Exposed() ret } // unverifiable ReturnPtrToStack
  .method static typedref Typed(int32 x) { ldarga x mkrefany int32 ret } // unverifiable ReturnPtrToStack
  .method static void Sink(int32& x) { ret }
  .method static void Tail(int32 x) { ldarga x tail. call void Lifetimes::Sink(int32&) ret } // unverifiable TailByRef
  .method static object Box(SPAN s) { ldarg.0 box SPAN ret } // invalid BoxByRef
  .method static object BoxAny<byreflike T>(!!T x) { ldarg.0 box !!T ret } // invalid BoxByRef
  .method static void Test<byreflike T>(!!T x) { ldarg.0 box !!T brtrue L L: ret }
}

.class ReadOnly {
  .field static initonly int32 Fixed
  .method static int32 Read(int32& x) { .param [1] READONLY ldarg.0 ldind.i4 ret }
  .method static void Write(int32& x) { .param [1] READONLY ldarg.0 ldc.i4.1 stind.i4 ret } // unverifiable ReadOnlyIllegalWrite
  .method static int32& Strip(int32& x) { .param [1] READONLY ldarg.0 ret } // unverifiable ReadOnlyIllegalWrite
  .method static int32 Lend() { ldsflda int32 ReadOnly::Fixed call int32 ReadOnly::Read(int32&) ret }
  .method static void Change() { ldsflda int32 ReadOnly::Fixed initobj int32 ret } // unverifiable InitOnly
  .method static void Element(BYTES s) { ldarga s ldc.i4.0 call instance !0& modreq([System.Runtime]System.Runtime.InteropServices.InAttribute) BYTES::get_Item(int32) ldc.i4.0 stind.i1 ret } // unverifiable ReadOnlyIllegalWrite
}

.class explicit sealed Stretch extends [System.Runtime]System.ValueType { // unverifiable OverlappedReferences
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor() = (01 00 00 00)
  .field [0] SPAN span
  .field [8] int32 length
}

.class abstract Promise { .method public abstract virtual instance SPAN Get(SPAN s) { .param [1] SCOPED } }
.class Broken extends Promise { .method public virtual instance SPAN Get(SPAN s) { ldarg s ret } } // unverifiable RefContract

.class sequential sealed Three extends [System.Runtime]System.ValueType {
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.InlineArrayAttribute::.ctor(int32) = (01 00 03 00 00 00 00 00)
  .field int32 first
}

.data Four = bytearray (01 02 03 04)
.class Idioms {
  .field static initonly int32 Data at Four
  .method static BYTES Constant() { ldsflda int32 Idioms::Data ldc.i4.4 newobj instance void BYTES::.ctor(void*, int32) ret }
  .method static BYTES TooLong() { ldsflda int32 Idioms::Data ldc.i4.5 newobj instance void BYTES::.ctor(void*, int32) ret } // unverifiable InitOnly, unverifiable UnmanagedPointer

  .method static void Stack() { .zeroinit ldc.i4.8 conv.u localloc ldc.i4.2 newobj instance void SPAN::.ctor(void*, int32) pop ret }
  .method static void Short() { .zeroinit ldc.i4.8 conv.u localloc ldc.i4.3 newobj instance void SPAN::.ctor(void*, int32) pop ret } // unverifiable UnmanagedPointer
  .method static void Filled() { .zeroinit ldc.i4.8 conv.u localloc dup ldc.i4.4 add ldc.i4.1 stind.i4 ldc.i4.2 newobj instance void SPAN::.ctor(void*, int32) pop ret }
  .method static void Overfilled() { .zeroinit ldc.i4.8 conv.u localloc dup ldc.i4.5 add ldc.i4.1 stind.i4 pop ret } // unverifiable UnmanagedPointer
  .method static void Before() { .zeroinit ldc.i4.8 conv.u localloc dup ldc.i4.m1 add ldc.i4.1 stind.i1 pop ret } // unverifiable UnmanagedPointer
  .method static void Moved() { .zeroinit ldc.i4.8 conv.u localloc dup pop ldc.i4.4 add ldc.i4.2 newobj instance void SPAN::.ctor(void*, int32) pop ret } // unverifiable UnmanagedPointer
  .method static void Either(bool b) { .zeroinit ldc.i4.8 conv.u localloc dup pop ldarg b brtrue L ldc.i4.8 add L: ldc.i4.1 stind.i4 ret } // unverifiable UnmanagedPointer
  .method static void Creeping() { .zeroinit ldc.i4.8 conv.u localloc dup pop L: dup ldc.i4.1 stind.i1 ldc.i4.1 add br L } // unverifiable UnmanagedPointer
  .method static void Units<T>(!!T x) { .zeroinit ldc.i4.8 conv.u localloc dup ldarg x stobj !!T pop ret } // unverifiable UnmanagedPointer
  .method static void Forged() { .zeroinit ldc.i4.8 conv.u localloc dup ldind.ref pop pop ret } // unverifiable UnmanagedPointer
  .method static void Cleared() { .zeroinit ldc.i4.8 conv.u localloc dup ldc.i4.0 ldc.i4 9 initblk pop ret } // unverifiable Unverifiable
  .method static void Copied() { .zeroinit ldc.i4.8 conv.u localloc dup ldsflda int32 Idioms::Data ldc.i4.5 cpblk pop ret } // unverifiable Unverifiable
  .method static SPAN Gone() { .zeroinit ldc.i4.8 conv.u localloc ldc.i4.2 newobj instance void SPAN::.ctor(void*, int32) ret } // unverifiable ReturnPtrToStack

  .method static !!E& AnyName<B, E>(!!B& buffer, int32 index) {
    ldarg.0 call !!1& [System.Runtime]System.Runtime.CompilerServices.Unsafe::As<!!B, !!E>(!!0&)
    ldarg.1 call !!0& [System.Runtime]System.Runtime.CompilerServices.Unsafe::Add<!!E>(!!0&, int32) ret
  }
  .method static !!E& InlineArrayElementRef<B, E>(!!B& buffer, int32 index) {
    ldarg.0 call !!1& [System.Runtime]System.Runtime.CompilerServices.Unsafe::As<!!B, !!E>(!!0&) // unverifiable UnsafeCall
    ldc.i4.8 call !!0& [System.Runtime]System.Runtime.CompilerServices.Unsafe::Add<!!E>(!!0&, int32) ret // unverifiable UnsafeCall
  }
  .method static int32& Last(valuetype Three& t) { ldarg.0 ldc.i4.2 call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) ret }
  .method static int32& Past(valuetype Three& t) { ldarg.0 ldc.i4.3 call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) ret } // unverifiable InlineArray
  .method static void Each(valuetype Three& t) { .locals init (int32 i) ldc.i4.0 stloc i br T B: ldarg.0 ldloc i call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) pop ldloc i ldc.i4.1 add stloc i T: ldloc i ldc.i4.3 blt B ret }
  .method static void Overrun(valuetype Three& t) { .locals init (int32 i) ldc.i4.0 stloc i br T B: ldarg.0 ldloc i call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) pop ldloc i ldc.i4.1 add stloc i T: ldloc i ldc.i4.4 blt B ret } // unverifiable InlineArray
  .method static void Reentered(valuetype Three& t) { .locals init (int32 i) ldc.i4.0 stloc i br T B: ldarg.0 ldloc i call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) pop ldloc i ldc.i4.1 add stloc i T: ldloc i ldc.i4.3 blt B ldc.i4.m1 stloc i br T } // unverifiable InlineArray
  .method static string& Other(valuetype Three& t) { ldarg.0 ldc.i4.0 call !!1& Idioms::AnyName<valuetype Three, string>(!!0&, int32) ret } // unverifiable InlineArray
}

.class Machine {
  .field private int32 i
  .field private valuetype Three all
  .method void Trusted() { ldarg.0 ldc.i4.0 stfld int32 Machine::i br T B: ldarg.0 ldflda valuetype Three Machine::all ldarg.0 ldfld int32 Machine::i call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) pop ret T: ldarg.0 ldfld int32 Machine::i ldc.i4.3 blt B ret } // unverifiable UnsafeCall
  .method void Overrun() { ldarg.0 ldc.i4.0 stfld int32 Machine::i br T B: ldarg.0 ldflda valuetype Three Machine::all ldarg.0 ldfld int32 Machine::i call !!1& Idioms::AnyName<valuetype Three, int32>(!!0&, int32) pop ret T: ldarg.0 ldfld int32 Machine::i ldc.i4.4 blt B ret } // unverifiable InlineArray
}

.class '<PrivateImplementationDetails>' {
  .method static string Helper(object o) { ldarg.0 call !!0 [System.Runtime]System.Runtime.CompilerServices.Unsafe::As<string>(object) ret } // unverifiable InlineArray
}

#define INIT "instance void modreq([System.Runtime]System.Runtime.CompilerServices.IsExternalInit)"
.class Settings {
  .field static class Settings Shared
  .method void .ctor() { ldarg.0 call instance void object::.ctor() ldarg.0 call INIT Settings::set_Ready() ret }
  .method INIT set_Ready() { ret }
  .method static void Fresh() { newobj void Settings::.ctor() call INIT Settings::set_Ready() ret }
  .method void Later() { ldarg.0 call INIT Settings::set_Ready() ret } // unverifiable InitOnly
  .method static void Given(object o) { ldarg.0 castclass Settings call INIT Settings::set_Ready() ret } // unverifiable InitOnly
  .method static void Stored() { ldsfld class Settings Settings::Shared call INIT Settings::set_Ready() ret } // unverifiable InitOnly
  .method static void Listed(class Settings[] all) { ldarg.0 ldc.i4.0 ldelem.ref call INIT Settings::set_Ready() ret } // unverifiable InitOnly
}

.class sequential sealed Unmarked extends [System.Runtime]System.ValueType {
  .field int32 n
  .method int32 Get() { ldarg.0 ldfld int32 Unmarked::n ret }
  .method public virtual int32 GetHashCode() { ldarg.0 call instance int32 Unmarked::Get() ret }
  .method void Set() { ldarg.0 ldc.i4.1 stfld int32 Unmarked::n ret }
  .method void Indirect() { ldarg.0 call instance void Unmarked::Set() ret }
  .method static int32 Reads(valuetype Unmarked& x) { .param [1] READONLY ldarg.0 constrained. Unmarked callvirt int32 object::GetHashCode() ret }
  .method static void Writes(valuetype Unmarked& x) { .param [1] READONLY ldarg.0 call instance void Unmarked::Indirect() ret } // unverifiable ReadOnlyIllegalWrite
}
