// What the tests call on the built-in library.
.assembly Guest {}
.class public sequential sealed Point extends [mscorlib]System.ValueType { .field public int32 x  .field public float64 y  .field public string name }
.class public Guest
{
    .field public static int32 count
    .method public static pinvokeimpl("go") int32 HostAdd(int32, int32) {}
    .method public static pinvokeimpl("go") int32 HostStep(int32) {}
    .method public static pinvokeimpl("go") float32 HostMix(int8, float64, bool, float32, uint64) {}
    .method public static pinvokeimpl("go") string HostText(string) {}
    .method public static pinvokeimpl("go" as "Absent") void HostAbsent() {}

    .method public static int32 Add(int32, int32) { ldarg.0  ldarg.1  add  ret }
    .method public static int32 Divide(int32, int32) { ldarg.0  ldarg.1  div  ret }
    .method public static float32 Same(float32) { ldarg.0  ret }
    .method public static int32 Digits(int32, int32, int32) { ldarg.0  ldc.i4.s 10  mul  ldarg.1  add  ldc.i4.s 10  mul  ldarg.2  add  ret }
    .method public static string Join(string, string, string, string)
    {
        ldarg.0  ldarg.1  ldarg.2  ldarg.3
        call string [mscorlib]System.String::Concat(string, string, string, string)
        ret
    }
    .method public static int32 Step(int32) { ldarg.0  call int32 Guest::HostStep(int32)  ret }
    .method public static int32 Repeat(int32 n)
    {
        ldc.i4.0
    again:
        ldc.i4.1  call int32 Guest::HostAdd(int32, int32)
        ldarg n  ldc.i4.1  sub  dup  starg n  brtrue again
        ret
    }
    .method public static valuetype Point Rename(valuetype Point p, string suffix)
    {
        ldarga p  ldarg p  ldfld string Point::name  ldarg suffix
        call string [mscorlib]System.String::Concat(string, string)
        stfld string Point::name
        ldarg p
        ret
    }
    .method public static void Spin() { again: br again }
    .method public static int32 Down() { call int32 Guest::Down()  ldc.i4.1  add  ret }
    .method public static void Exit() { ldc.i4.3  call void [mscorlib]System.Environment::Exit(int32)  ret }
    .method public static void Hoard()
    {
        .locals init (object[] chain)
    more:
        ldc.i4 1000  newarr object  dup  ldc.i4.0  ldloc chain  stelem.ref  stloc chain
        br more
    }
    .method public static int32 Main(string[] args)
    {
        .entrypoint
        ldarg.0  ldc.i4.0  ldelem.ref
        call string [mscorlib]System.Console::ReadLine()
        call string [mscorlib]System.String::Concat(string, string)
        call void [mscorlib]System.Console::WriteLine(string)
        ldc.i4.7
        ret
    }
}
