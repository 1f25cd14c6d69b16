// The files beside this one were made from it, on the built-in library, in version 1 of their formats:
//   cil run --library builtin --record sum.profile sum.il
//   cil build --library builtin --bundle sum.il -o sum.bundle
.assembly sum {}
.class public Sums extends [mscorlib]System.Object {
  .method public static int32 Add(int32 a, int32 b) noinlining { ldarg.0 ldarg.1 add ret }
  .method public static void Main() {
    .entrypoint
    ldc.i4.3
    ldc.i4.4
    call int32 Sums::Add(int32, int32)
    pop
    ret
  }
}
