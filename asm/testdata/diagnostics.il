// Cases are separated by a line of three dashes. A comment "error: PATTERN" or "warning: PATTERN" expects
// a message on its line, whose text and help match. Any other message fails the test.
.method static void M() {
  Idc.i4.3        // error: unknown instruction Idc.i4.3.*did you mean ldc.i4.3\?
  stloc.O         // error: did you mean stloc.0\?
  LDNULL          // error: did you mean ldnull\?
  lodstr "x"      // error: did you mean ldstr\?
  ldc.i4.10       // error: did you mean ldc.i4 10\?
  ldloc.4         // error: did you mean ldloc 4\?
  maxstack 2      // error: did you mean .maxstack\?
  .maxstak 2      // error: did you mean .maxstack\?
  ret
}
---
.method static void M(int32 count) {
  .locals init (int32 total)
  ldc.i4.s 300          // error: 300 does not fit ldc.i4.s, which takes -128 to 127.*ldc.i4 300
  ldc.i4.s -129         // error: does not fit
  ldc.i4.s 255
  ldc.i4.s 0xFFFFFFFF
  ldc.i4 0xFFFFFFFF
  ldc.i4 4294967296     // error: ldc.i8 4294967296
  ldc.i8 18446744073709551616  // error: does not fit 64 bits
  ldc.i4 089            // error: octal
  ldc.r4 1e39           // warning: becomes infinity
  ldc.r8 (00 01)        // error: takes 8 bytes, not 2
  ldloc.s 256           // error: takes 0 to 255.*ldloc 256
  ldarg -1              // error: does not fit ldarg
  ldloc totl            // error: no local named totl.*did you mean total\?
  ldarg cuont           // error: no parameter named cuont.*did you mean count\?
  { .locals (int32 inner) }
  ldloc inner           // error: no local named inner
  ret
}
---
.method static void M() {
  br Finsh        // error: label Finsh is not defined.*did you mean Finish\?
  switch (Finish, Nowhere)  // error: label Nowhere is not defined
Finish:
  nop
Again: Again:     // error: label Again is defined twice
  ret
}
.method static void N() {
  br.s 200        // error: 200 bytes away.*use the long form, br
  ret
}
.method static void O() {
A: nop
B: ret
  .try B to A finally handler A to B  // error: ends before it starts
}
---
.method static void Underflow() {
  pop             // warning: pop needs 1 value
  ret
}
.method static int32 Extra() {
  ldc.i4.1
  ldc.i4.2
  ret             // warning: ret leaves 1 value
}
.method static void FallsOff() {
  nop             // warning: runs off the end
}
.method static void Shallow() {
  .maxstack 1     // warning: gets 2 deep.*\.maxstack 2
  ldnull ldnull pop pop ret
}
.method static void Empty() {}  // warning: gets a ret
---
.class C {
  .field int32 x
  .field int64 x
  .field int32 x                      // error: x is defined twice.*first is at .*:\d+
  .method void M() { ret }
  .method void M() { ret }            // error: M is defined twice
  .method void M$PST06000003() { ret }
  .property instance int32 P() {
    .get instance int32 C::get_P()    // error: no method of this module
  }
}
---
.class Program {
  .field static int32 count
  .method static void Note(int64 n) { ret }
  .method static void M() {
    ldc.i4.1
    call void Program::Note(int32)    // warning: no method Note with this signature.*Note\(int64 n\)
    ldsfld int32 Program::cuont       // warning: no field cuont.*did you mean count\?
    pop
    ldnull
    call instance string Program::ToString()
    pop
    ret
  }
}
---
.class value Cell<T> {
  .method static void M() {
    call void valuetype Cell::M()     // warning: Cell has no type arguments
    call void valuetype Cell<!T>::M()
    ret
  }
}
---
.class Shapes.Circle {}
.class D extends Shapes.Circel {}     // error: Shapes.Circel is not defined.*did you mean Shapes.Circle\?
.class E extends Circle {}            // error: did you mean Shapes.Circle\?
.class F extends Shapes.Circle/Inner {}  // error: Shapes.Circle/Inner is not defined
---
.class pubilc C {                     // error: pubilc is not an attribute.*did you mean public\?
  .field static long x                // error: did you mean int64\?
  .field Car y                        // error: needs class or valuetype
  .feild int32 z                      // error: did you mean .field\?
  .method statc void M() {            // error: did you mean static\?
    ldarg whatever
    rett                              // error: did you mean ret\?
  }
  .method void N() cil manged { ret } // error: did you mean managed\?
  .pack 3                             // error: power of two
}
---
.class C<T> {
  .field !U x                         // error: class has no generic parameter U
  .method !!V M<V>(!T t) {
    ldtoken !!T                       // error: method has no generic parameter T
    ret
  }
  .param type [2]                     // error: no such generic parameter
}
---
.class C {
  .field int8 a = int8(256)           // error: does not fit 8 bits
  .field int32[5...2] b               // error: cannot have -2 elements
  .custom void [mscorlib]System.ObsoleteAttribute::.ctor(int32[]) = { int32[3](1 2) }  // error: declared with 3 elements, but has 2
  .custom void [mscorlib]System.ObsoleteAttribute::.ctor() = (01 0G)                   // error: expected a hexadecimal byte
  .field static int32 d at Missing    // error: no .data with the label Missing
  .field [Nowhere]Some.Type e         // error: needs class or valuetype before it, since its definition was not found
}
.data A = int32(1)
.vtfixup [2] int32 at A               // error: the slots need 8 bytes
.data A = int32(2)                    // error: defined twice
---
.method static void A() { .entrypoint ret }
.method static void B() { .entrypoint ret }  // error: already an .entrypoint
---
.class C { .method void Main() { .entrypoint ret } }  // error: must be a static method
---
.assembly extern System.Console {}
.assembly a {}
.assembly b {}                        // error: already named a
.class C extends [System.Consol]X {}  // warning: not declared.*did you mean System.Console\?
.mresource r.txt {}                   // error: no access to files
---
.method static void M() {
  ldstr “hello”                       // error: typographic quote.*straight quotes
  ldc.i4 –1                           // error: typographic dash
  ldstr "open                         // error: no closing
  ret
}
---
ldc.i4.1                              // error: must stand inside a method
---
.class C {                            // error: never closed
  .method void M() { ret }
---
#ifdef X                              // error: has no #endif
---
#endif                                // error: without #ifdef
#include "missing.il"                 // error: cannot include missing.il
---
#define LOOP "LOOP"
LOOP                                  // error: nested more than 64 deep
---
.data int64[2000000000]               // error: over the limit
---
/* open                               // error: never closed
---
.method static int32 Kinds(int32 n, string s) {
  .locals init (float64 d, valuetype [mscorlib]System.DayOfWeek day)
  ldarg n call void [mscorlib]System.Console::WriteLine(object) // warning: call needs object reference, and the stack holds int32; .* box
  ldarg n box int32 call void [mscorlib]System.Console::WriteLine(object)
  ldarg s ldarg n ldloc d call void [mscorlib]System.Console::Some(string, int32, float64)
  ldarg n ldloc d ldloc d call void [mscorlib]System.Console::Some(string, float64, float64) // warning: call needs object reference
  ldc.i4.1 stloc d // warning: stloc needs float, and the stack holds int32; convert
  ldc.i4.1 conv.r8 stloc d ldc.i4.1 stloc day
  ldloc d ldc.i4.2 mul pop // warning: mul cannot combine float with int32
  ldloc d ldc.i4.2 clt pop // warning: clt cannot compare float with int32
  ldloc d not pop // warning: not cannot take float
  ldarg s stsfld int32 [lib]C::Count // warning: stsfld needs int32
  ldloc.2 pop // warning: ldloc names local 2, and the method has 2
  ldarg.2 pop // warning: ldarg names argument 2, and the method has 2
  ldarg s ret // warning: ret needs int32, and the stack holds object reference
}
.assembly extern mscorlib {}
.assembly extern lib {}
---
.method static void Regions() {
  .try {
    nop // warning: control runs off the end of a try block
  } finally { endfinally }
  ret
}
---
.method static void FromCSharp() {
  call void [mscorlib]System.Console.WriteLine() // error: expected ::.*System.Console::WriteLine
  call [mscorlib]System.Console::WriteLine() // error: type is missing.*result type first
  call Program::Run() // error: expected a type.*result type first
  ldsfld [mscorlib]System.String::Empty // error: type is missing.*a field
  ldc.r4 1.5f // error: unknown instruction f; a number takes no suffix
  nop ; remark // error: a comment starts with //
}
