.assembly extern mscorlib {}
.assembly Lib {}
.class public sequential sealed Pair extends [mscorlib]System.ValueType {
  .field public int32 a
  .field public int32 b
}
.class public Lib extends [mscorlib]System.Object {
  .method public static int32 Number() { ldc.i4 100 ret }
}
