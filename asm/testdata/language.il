// A tour of the grammar that checks itself on .NET: each Expect prints a line if it fails.
.assembly extern mscorlib as core { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly language { .ver 1:2:3:4 }
.module language.dll
.typelist { Second First }

#define ANSWER "42"
#define FLAG
#ifdef FLAG
  #ifndef FLAG
    this is never read “
  #else
    .typedef [core]System.Console as Console
  #endif
#else
  nor this
#endif
.typedef method void Expect(object, object) as expect;
.typedef method class [core]System.Type [core]System.Type::GetTypeFromHandle(valuetype [core]System.RuntimeTypeHandle) as typeOf
.typedef class [core]System.Collections.Generic.List`1<int32> as Numbers
.typedef .custom instance void [core]System.ObsoleteAttribute::.ctor() as Obsolete

.method static void Expect(object got, object want) {
  ldarg got
  call string [core]System.Convert::ToString(object)
  ldarg want
  call bool [core]System.Object::Equals(object, object)
  brtrue Same
  ldstr "got {0}, want {1}"  ldarg.0  ldarg.1
  call void Console::WriteLine(string, object, object)
Same: ret
}

.class First { Obsolete }
.class Second {}
.class enum Colour { .field public int32 value__  .field public static literal valuetype Colour Red = int32(7) }

.namespace Outer { .namespace Inner {
  .class public Box<T> {
    .field !T item
    .method public void .ctor(!T item) {
      ldarg.0  call instance void .base::.ctor()
      ldarg.0  ldarg item  stfld !0 class .this<!T>::item
      ret
    }
    .method public !!U As<(!T) U>() { ldarg.0  ldfld !0 class .this<!T>::item  box !T  unbox.any !!U  ret }
    .class public Lid { .method public static class [core]System.Type Owner() { ldtoken .nester  call typeOf  ret } }
  }
} }

.class public Note extends [core]System.Attribute {
  .field public object Boxed
  .field public valuetype Colour Tint
  .field public string Text
  .method public void .ctor(int32[] numbers, class [core]System.Type kind, string none, float64 scale) {
    ldarg.0  ldstr "{0} {1} {2}"
    ldarg numbers  ldc.i4.1  ldelem.i4  box int32
    ldarg kind
    ldarg scale  box float64
    call string [core]System.String::Format(string, object, object, object)
    stfld string Note::Text
    ret
  }
}

.class interface IName { .method public abstract virtual string Name() {} }
.class Noted implements IName {
  .custom void Note::.ctor(int32[], class [core]System.Type, string, float64) = {
    int32[2](1 -1) type([core]System.Environment/SpecialFolder) string(nullref) float64(2.5)
    field object Boxed = object(string('inside'))
    field enum Colour Tint = int32(7)
  }
  .method public void .ctor() { ret }
}
.class Noted { // reopened
  .method private virtual final string Other() { .override IName::Name  ldstr "other"  ret }
}

.class value explicit Overlay { .field [0] public float32 real  .field [0] public int32 bits }
.data Table = { int16(1)[2], int16(-2), char*("A") }
.field static int16 first at Table

.method static pinvokeimpl("libc" as "strlen" ansi cdecl lasterr bestfit:off) native int Length(string marshal(lpstr) text) preservesig {}

.method static int32 Unwind() {
  .locals init (int32 steps)
  .try {
    .try { newobj void [core]System.Exception::.ctor()  throw }
    fault { ldloc steps  ldc.i4.1  add  stloc steps  endfault }
  }
  filter { pop  ldc.i4.1  endfilter }
  { pop  ldloc steps  ldc.i4 10  mul  stloc steps  leave Second }
Second: leave Done
Handler: ldloc steps  ldc.i4.3  add  stloc steps  endfinally
Done: ldloc steps  ret
  .try Second to Handler finally handler Handler to Done
}

.method static void Main() {
  .entrypoint
  .locals init (valuetype Overlay overlay, class Note note)

  ldc.i4 ANSWER  box int32  ldstr "42"  call expect
  ldc.i4 010  box int32  ldstr "8"  call expect
  ldc.i4.s 0xFF  box int32  ldstr "-1"  call expect
  ldc.i8 -9223372036854775808  box int64  ldstr "-9223372036854775808"  call expect
  ldc.r8 3  box float64  ldstr "3"  call expect
  ldc.r8 float32(0x3FC00000)  box float64  ldstr "1.5"  call expect
  .emitbyte 0x1A  box int32  ldstr "4"  call expect
  ldstr "a\tb\101" + "\
         c"  ldstr bytearray (61 00 09 00 62 00 41 00 63 00)  call expect
  ldstr ansi("AB")  ldstr bytearray (41 42 00)  call expect

  ldloca overlay  ldc.r4 1.  stfld float32 Overlay::real
  ldloc overlay  ldfld int32 Overlay::bits  box int32  ldstr "1065353216"  call expect
  ldsflda int16 first  ldc.i4.4  add  ldind.i2  box int32  ldstr "-2"  call expect
  ldsflda int16 first  ldc.i4.6  add  ldind.u2  box char  ldstr "A"  call expect

  { .locals ([2] int32 x)  ldc.i4.5  stloc x }
  { .locals ([2] int32 y)  ldloc y  box int32  ldstr "5"  call expect }
  ldc.i4.1  switch (Zero, One)
Zero: ldstr "zero"  br.s Switched
One:  ldstr "one"
Switched: ldstr "one"  call expect
  call int32 Unwind()  box int32  ldstr "13"  call expect

  ldc.i4.2  ldc.i4.3  newobj void int32[0..., 0...]::.ctor(int32, int32)
  call instance int32 [core]System.Array::get_Length()  box int32  ldstr "6"  call expect
  newobj void Numbers::.ctor()  ldstr "System.Collections.Generic.List`1[System.Int32]"  call expect
  ldstr "in"  newobj void class Outer.Inner.Box<object>::.ctor(!0)
  callvirt !!0 class Outer.Inner.Box<object>::As<string>()  ldstr "in"  call expect
  call class [core]System.Type Outer.Inner.Box/Lid::Owner()  ldstr "Outer.Inner.Box[T]"  call expect
  newobj void Noted::.ctor()  callvirt string IName::Name()  ldstr "other"  call expect
  ldtoken Second  call typeOf  callvirt int32 [core]System.Reflection.MemberInfo::get_MetadataToken()
  box int32  ldstr "33554434"  call expect

  ldtoken Noted  call typeOf  ldc.i4.0
  callvirt object[] [core]System.Reflection.MemberInfo::GetCustomAttributes(bool)
  ldc.i4.0  ldelem.ref  castclass Note  stloc note
  ldloc note  ldfld string Note::Text  ldstr "-1 System.Environment+SpecialFolder 2.5"  call expect
  ldloc note  ldfld object Note::Boxed  ldstr "inside"  call expect
  ldloc note  ldfld valuetype Colour Note::Tint  box Colour  ldstr "Red"  call expect
  ldtoken First  call typeOf  ldc.i4.0
  callvirt object[] [core]System.Reflection.MemberInfo::GetCustomAttributes(bool)
  ldc.i4.0  ldelem.ref  ldstr "System.ObsoleteAttribute"  call expect

  ldstr "four"  call native int Length(string)  conv.i4  box int32  ldstr "4"  call expect
  ldstr "done"  call void Console::WriteLine(string)
  ret
}
