// Each thing that is easy to lose on the way to text and back.
.module extern libc
.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly extern retargetable Other { .ver 1:0:0:0 .locale "de" }
.assembly extern Other as Newer { .ver 2:0:0:0 }
.assembly features { .ver 1:2:3:4 .permissionset reqmin = (2E 00)
  .permissionset reqopt = { class 'P, Other' = { property bool Skip = bool(true) }, class 'Q' = { } } }
.class extern forwarder Moved.Outer { .assembly extern Other }
.class extern Inner { .class extern Moved.Outer }
.module features.dll
.custom ([mscorlib]System.String) instance void Note::.ctor()

.field static int32 counter at Counter
.field static int32* pointer at Pointer
.data Counter = int32(7)
.data Pointer = &(Counter)
.method static vararg void Print(string format) { ret }
.method privatescope static void Twin$PST06000001() { ret }
.method privatescope static void Twin$PST06000002() { call void Twin$PST06000001() ret }

.class public Note extends [mscorlib]System.Attribute
{
  .method public specialname rtspecialname instance void .ctor() runtime managed { }
  .method public specialname rtspecialname instance void .ctor(int32[] a, string s, class [mscorlib]System.Type t, object o) runtime managed { }
}

.class interface public abstract IShape`1<+ T>
{
  .method public abstract virtual instance !T Get() { }
}

.class public explicit sealed 'odd name'.'with.dot' extends [mscorlib]System.ValueType
{
  .pack 2 .size 12
  .field [4] public marshal(fixed array [4] int16) int16[] 'value'
  .field public static literal float32 Tiny = float32(0x00000001)
  .field public static literal float64 NotANumber = float64(0xFFF8000000000123)
  .field public static literal string Surrogate = bytearray (00 D8)
  .field public static literal string Text = "é\t\"\\"
  .field public static literal object Nothing = nullref
  .field public static int32[1...3,0...,] 'esc\033[31m'
  .field public static method unmanaged cdecl int32 modopt([mscorlib]System.Int32) *(void*) Callback
  .field public static class [Newer]Versioned Second
}

.class public Box`1<class .ctor (class IShape`1<!T>) T> implements class IShape`1<!T>
{
  .custom instance void Note::.ctor(int32[], string, class [mscorlib]System.Type, object) =
    { int32[2](1 -2) string(nullref) type(class 'Note') object(bool(true)) property char Mark = char(65) }
  .param type T .custom instance void Note::.ctor()
  .param constraint T, class IShape`1<!T> .custom instance void Note::.ctor()
  .interfaceimpl type class IShape`1<!T> .custom instance void Note::.ctor() = (01 00 00 00)
  .class nested private Lid { }

  .method private virtual final instance !T Fetch()
  {
    .override method instance !0 class IShape`1<!T>::Get()
    .locals init (!T item)
    ldloc.s item
    ret
  }
  .property instance !T Item() { .get instance !0 Box`1::Fetch() }
  .event [mscorlib]System.Action Changed { .other instance !0 Box`1::Fetch() }
}

.class 'Nameless'.'' { }

.class public abstract sealed Code
{
  .method static pinvokeimpl("libc" as "puts" ansi lasterr cdecl) int32 marshal(int32) Puts([in][opt] uint8[] marshal(uint8[4 + 1]) text, int32) preservesig
  {
    .param [2] = int32(-1)
  }
  .method static !!U Operands<U>(int32 same, int32 same, int32 'add')
  {
    .zeroinit
    ldarg.s 1
    starg.s 2
    ldc.r4 (01 00 80 7F)
    ldc.r8 -0.0
    ldc.r8 1e300
    ldc.r4 7.038531e-26
    ldc.i8 0x8000000000000000
    ldstr bytearray (00 00)
    ldtoken method !!0 Code::Operands<[1]>(int32, int32, int32)
    ldtoken field int32 counter
    call !!0 Code::Operands<!!U[]>(int32, int32, int32)
    call vararg void Print(string, ..., int32)
    calli instance explicit void(object)
    switch (Done, End)
    unaligned. 1
    ldobj !!U
  Done:
    ret
  End:
  }
  .method static void Nested()
  {
    .try {
      .try { leave.s Out }
      catch [mscorlib]System.Exception { leave.s Out }
      filter { endfilter } { leave.s Out }
    } finally { endfinally }
  Out:
    ret
  }
  .method static void Apart()
  {
    A: leave.s B
    B: ret
    C: endfinally
    D:
    .try A to B fault handler C to D
  }
}
