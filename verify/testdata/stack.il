// A comment "level Code" expects that finding on its line.
.class Stack {
  .method static void Underflow() { pop ret } // invalid StackUnderflow
  .method static void Overflow() { .maxstack 1 .locals init (int32 x) ldc.i4.1 ldc.i4.2 pop pop ret } // invalid StackOverflow
  .method static void Void() { ldc.i4.1 ret } // invalid ReturnVoid
  .method static int32 Missing() { ret } // invalid ReturnMissing
  .method static int32 Extra() { ldc.i4.1 dup ret } // invalid ReturnEmpty
  .method static void Falls() { nop } // invalid MethodFallthrough
  .method static void Opcode() { .emitbyte 0xA6 ret } // invalid UnknownOpcode
  .method static void Inside() { br 1 ldc.i4 7 pop ret } // invalid BadJumpTarget
  .method static void Outside() { br 100 } // invalid BadBranch
  .method static void Local() { ldloc.3 pop ret } // invalid UnrecognizedLocalNumber
  .method static void Argument() { ldarg.0 pop ret } // invalid UnrecognizedArgumentNumber
  .method static void Unzeroed() { .locals (int32 x) ret } // unverifiable InitLocals
  .method static void Depth(bool b) { ldarg.0 brtrue L ldc.i4.1 L: ldnull throw } // invalid PathStackDepth
  .method static void Kinds(bool b) { ldc.r8 1.0 ldarg.0 brtrue L pop ldnull L: pop ret } // invalid PathStackUnexpected
  .method static void Dead() { ret pop ldc.i4.1 throw }

  .method static int32 Mixed() { ldc.i4.1 ldc.r8 1.0 add ret } // invalid StackUnexpected
  .method static int64 Widened() { ldc.i4.1 ldc.i8 1 add ret } // unverifiable StackUnexpected
  .method static float64 Bits() { ldc.r8 1.0 dup and ret } // invalid ExpectedIntegerType
  .method static int32 Finite() { ldc.i4.1 ckfinite ret } // invalid ExpectedFloatType
  .method static native int Native() { ldc.i4.1 conv.i ldc.i4.2 add ret }
  .method static string Downcast(object o) { ldarg.0 ret } // unverifiable StackUnexpected
  .method static string Number() { ldc.i4.1 ret } // invalid StackUnexpected
  .method static void Throw() { ldc.i4.1 throw } // invalid StackObjRef

  // The first pass through the loop sees a string, and the second an object.
  .method static void Loop(object o) { ldstr "" L: callvirt instance int32 [mscorlib]System.String::get_Length() pop ldarg.0 br L } // unverifiable StackUnexpected
  .method static class [mscorlib]System.Exception Join(class [mscorlib]System.FormatException a, class [mscorlib]System.IO.IOException b) { ldarg.0 dup brtrue L pop ldarg.1 L: ret }
  .method static class [mscorlib]System.IComparable Boxed() { ldc.i4.1 box int32 ret }
  .method static int32 Unboxed(object o) { ldarg.0 unbox int32 ldind.i4 ret }
  .method static void Reboxed(object o) { ldarg.0 unbox int32 ldc.i4.1 stind.i4 ret } // unverifiable ReadOnlyIllegalWrite

  .method static int64 Wide(int32[] a) { ldarg.0 ldc.i4.0 ldelem.i8 ret } // unverifiable StackUnexpectedArrayType
  .method static int32 Length(string s) { ldarg.0 ldlen ret } // unverifiable ExpectedArray
  .method static int32 Grid(int32[,] a) { ldarg.0 ldc.i4.0 ldc.i4.1 call instance int32 int32[,]::Get(int32, int32) ret }
  .method static int32 Raw(int32* p) { ldarg.0 ldind.i4 ret } // unverifiable UnmanagedPointer
  .method static int32 Moved(int32& p) { ldarg.0 ldc.i4.4 add ldind.i4 ret } // unverifiable ExpectedNumericType
  .method static void Covariant(string& s) { ldarg.0 newobj instance void [mscorlib]System.Object::.ctor() stind.ref ret } // unverifiable StackUnexpected

  .method static int32 Twice(int32 x) { ldarg.0 dup add ret }
  .method static int32 Pointer() { .locals init (method int32 *(int32) f) ldftn int32 Stack::Twice(int32) stloc.0 ldc.i4.1 ldloc.0 calli int32(int32) ret }
  .method static string Punned() { ldc.i4.1 ldftn int32 Stack::Twice(int32) calli string(int32) ret } // unverifiable StackMethod
  .method static void Forged() { .locals init (method void *() f) ldc.i4.8 conv.i stloc.0 ret } // unverifiable UnmanagedPointer
  .field static method void *() Hook
  .method static void Hooked() { ldsfld method void *() Stack::Hook calli void() ret }
  .method static void Overlaid(method void *()& p) { ldarg.0 ldind.i calli void() ret } // unverifiable StackMethod
  .method static void Absent() { call void [mscorlib]System.Console::WriteLn() ret } // unresolved MissingMethod
  .method static void NoType() { ldtoken [mscorlib]System.Strnig pop ret } // unresolved ClassLoadGeneral

  .method static void Escape() { .try { br E } finally { endfinally } E: ret } // invalid BranchOutOfTry
  .method static void Return() { .try { ret } finally { endfinally } } // invalid ReturnFromTry
  .method static void Rethrow() { rethrow } // invalid Rethrow
  .method static void Enter() { ldc.i4.1 .try { leave E } finally { endfinally } E: ret } // invalid TryNonEmptyStack
  .method static void Caught() { .try { leave E } catch [mscorlib]System.Exception { callvirt instance string [mscorlib]System.Exception::get_Message() leave E } E: ret }
}

.class Early {
  .method specialname rtspecialname instance void .ctor() { ret } // unverifiable ThisUninitReturn
  .method specialname rtspecialname instance void .ctor(bool b) { ldarg.1 brtrue L ldarg.0 call instance void [mscorlib]System.Object::.ctor() L: ret } // unverifiable ThisUninitReturn
  .method specialname rtspecialname instance void .ctor(int32 i) { ldarg.0 throw } // unverifiable UninitStack
  .method instance void Again() { ldarg.0 call instance void Early::.ctor() ret } // unverifiable CallCtor
}
