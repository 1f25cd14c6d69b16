.assembly extern mscorlib {}
.assembly stock {}

.class public Stock.Base {}

.class public Stock.Shelf`1<T>
{
  .method public static !T Take(!T item) { ldarg.0 ret }
  .method public static !T Take(!T item, int32 unused) { ldarg.0 ret }
}
