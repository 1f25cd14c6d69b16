// Array, and the generic interfaces that vectors have without declaring them.

// WHOLE turns a vector on the stack into itself and its length.
#define WHOLE "dup  call int32 System.Array::LengthOf(class System.Array)"

.class public abstract System.Array extends System.Object implements System.ICloneable, System.Collections.IEnumerable {
  .method public int32 get_Length() { ldarg.0  ldlen  conv.i4  ret }
  .method public int64 get_LongLength() { ldarg.0  ldlen  conv.u8  ret }
  .method public int32 get_Rank() internalcall {}
  .method public int32 GetLength(int32 dimension) internalcall {}
  .method public int32 GetLowerBound(int32 dimension) internalcall {}
  .method public int32 GetUpperBound(int32 dimension) internalcall {}
  .method IMPLEMENTS object Clone() { ldarg.0  call instance object System.Object::MemberwiseClone()  ret }
  .method IMPLEMENTS ENUMERATOR GetEnumerator() { ldarg.0  newobj instance void System.ArrayEnumerator::.ctor(ARRAY)  ret }
  .method assembly object GetFlatValue(int32) internalcall {}
  {{- range list "int32" "int32, int32" "int32, int32, int32" "int32[]"}}
  .method public static ARRAY CreateInstance(TYPE, {{.}}) internalcall {}
  .method public object GetValue({{.}}) internalcall {}
  .method public void SetValue(object, {{.}}) internalcall {}
  {{- end}}
  .method public static void Copy(ARRAY source, ARRAY destination, int32 length) internalcall {}
  .method public static void Copy(ARRAY source, int32, ARRAY destination, int32, int32 length) internalcall {}
  .method public void CopyTo(ARRAY destination, int32 index) {
    ldarg.0  dup  ldc.i4.0  call instance int32 System.Array::GetLowerBound(int32)
    ldarg destination  ldarg index  ldarg.0  call instance int32 System.Array::get_Length()  COPY
    ret
  }
  .method public static void Clear(ARRAY) internalcall {}
  .method public static void Clear(ARRAY, int32 index, int32 length) internalcall {}

  .method assembly static int32 LengthOf(ARRAY items) {
    ldarg items  ldstr "array"  call void System.Throw::IfNull(object, string)
    ldarg items  call instance int32 System.Array::get_Length()  ret
  }
  .method assembly static void CheckIndex(int32 index, int32 count) {
    ldarg index  ldarg count  bge.un fail
    ret
  fail:
    ldstr "index"  ldstr "Index was out of range. Must be non-negative and less than the size of the collection."
    newobj instance void System.ArgumentOutOfRangeException::.ctor(string, string)  throw
  }

  .method public static !!T[] Empty<T>() { ldsfld !0[] class System.EmptyArray`1<!!T>::Value  ret }
  .method public static void Resize<T>(!!T[]& place, int32 size) {
    .locals init (!!T[] old, !!T[] resized)
    ldarg size  ldstr "newSize"  call void System.Throw::IfNegative(int32, string)
    ldarg place  ldind.ref  dup  stloc old  brfalse allocate
    ldloc old  ldlen  conv.i4  ldarg size  beq done
  allocate:
    ldarg size  newarr !!T  stloc resized
    ldloc old  brfalse replace
    ldloc old  ldloc resized  ldloc old  ldlen  conv.i4  ldarg size  call int32 System.Math::Min(int32, int32)
    call void System.Array::Copy(ARRAY, ARRAY, int32)
  replace:
    ldarg place  ldloc resized  stind.ref
  done:
    ret
  }
  .method public static void Fill<T>(!!T[] items, !!T item) {
    .locals init (int32 i)
    br test
  next:
    ldarg items  ldloc i  ldarg item  stelem !!T
    ldloc i  ldc.i4.1  add  stloc i
  test:
    ldloc i  ldarg items  call int32 System.Array::LengthOf(ARRAY)  blt next
    ret
  }
  {{- range list "IndexOf" "BinarySearch"}}
  .method public static int32 {{.}}<T>(!!T[] items, !!T item) {
    ldarg items  WHOLE  ldarg item  call int32 class System.Sorter`1<!!T>::{{.}}(!0[], int32, !0)  ret
  }
  {{- end}}
  .method public static void Reverse<T>(!!T[] items) {
    ldarg items  WHOLE  call void class System.Sorter`1<!!T>::Reverse(!0[], int32)  ret
  }
  .method public static void Sort<T>(!!T[] items) {
    ldarg items  ldnull  call void System.Array::Sort<!!T>(!!0[], IComparerOf<!!0>)  ret
  }
  .method public static void Sort<T>(!!T[] items, IComparerOf<!!T> comparer) {
    ldarg items  ldarg comparer  call class System.Comparison`1<!0> class System.Sorter`1<!!T>::OrderOf(IComparerOf<!0>)
    call void System.Array::Sort<!!T>(!!0[], class System.Comparison`1<!!0>)  ret
  }
  .method public static void Sort<T>(!!T[] items, class System.Comparison`1<!!T> order) {
    ldarg items  WHOLE  ldarg order  call void class System.Sorter`1<!!T>::Sort(!0[], int32, class System.Comparison`1<!0>)  ret
  }
}

.class private abstract sealed beforefieldinit System.EmptyArray`1<T> extends System.Object {
  .field assembly static initonly !T[] Value
  .method private static void .cctor() { ldc.i4.0  newarr !T  stsfld !0[] class System.EmptyArray`1<!T>::Value  ret }
}

// The runtime calls these with a T[] as "this".
.class private sealed System.SZArrayHelper extends System.Object {
  .method assembly IEnumeratorOf<!!T> GetEnumerator<T>() {
    ldarg.0  newobj instance void class System.VectorEnumerator`1<!!T>::.ctor(!0[])  ret
  }
  .method assembly int32 get_Count<T>() { ldarg.0  ldlen  conv.i4  ret }
  .method assembly bool get_IsReadOnly<T>() { ldc.i4.1  ret }
  .method assembly !!T get_Item<T>(int32 index) {
    ldarg index  ldarg.0  ldlen  conv.i4  call void System.Array::CheckIndex(int32, int32)
    ldarg.0  ldarg index  ldelem !!T  ret
  }
  .method assembly void set_Item<T>(int32 index, !!T item) {
    ldarg index  ldarg.0  ldlen  conv.i4  call void System.Array::CheckIndex(int32, int32)
    ldarg.0  ldarg index  ldarg item  stelem !!T  ret
  }
  .method assembly int32 IndexOf<T>(!!T item) { ldarg.0  ldarg item  call int32 System.Array::IndexOf<!!T>(!!0[], !!0)  ret }
  .method assembly bool Contains<T>(!!T item) {
    ldarg.0  ldarg item  call int32 System.Array::IndexOf<!!T>(!!0[], !!0)  ldc.i4.m1  cgt  ret
  }
  .method assembly void CopyTo<T>(!!T[] destination, int32 index) {
    ldarg.0  ldarg destination  ldarg index  call instance void System.Array::CopyTo(ARRAY, int32)  ret
  }
  {{- range list "void Add<T>(!!T)" "void Insert<T>(int32, !!T)" "bool Remove<T>(!!T)" "void RemoveAt<T>(int32)"}}
  .method assembly {{.}} {
    ldstr "Collection was of a fixed size."  newobj instance void System.NotSupportedException::.ctor(string)  throw
  }
  {{- end}}
  .method assembly void Clear<T>() {
    ldstr "Collection is read-only."  newobj instance void System.NotSupportedException::.ctor(string)  throw
  }
}

{{/* "arrayEnumerator" SELF ARRAY ITEM LOAD */}}
{{define "arrayEnumerator"}}{{$self := index . 0}}{{$array := index . 1}}{{$item := index . 2 -}}
  .field private {{$array}} _items
  .field private int32 _next
  {{template "enumerator" list $self $item}}
  .method assembly void .ctor({{$array}} items) { ldarg.0  ldarg items  stfld {{$array}} {{$self}}::_items  ret }
  .method IMPLEMENTS void Reset() { ldarg.0  ldc.i4.0  stfld int32 {{$self}}::_next  ret }
  .method IMPLEMENTS bool MoveNext() {
    .locals init (int32 i)
    ldarg.0  ldfld int32 {{$self}}::_next  stloc i
    ldloc i  ldarg.0  ldfld {{$array}} {{$self}}::_items  call instance int32 System.Array::get_Length()  bge ended
    ldarg.0  ldarg.0  ldfld {{$array}} {{$self}}::_items  ldloc i  {{index . 3}}  stfld {{$item}} {{$self}}::_current
    ldarg.0  ldloc i  ldc.i4.1  add  stfld int32 {{$self}}::_next
    ldc.i4.1  ret
  ended:
    ldc.i4.0  ret
  }
{{- end}}

.class private sealed System.VectorEnumerator`1<T> extends System.Object
    implements IEnumeratorOf<!T>, System.Collections.IEnumerator, System.IDisposable {
  {{template "arrayEnumerator" list "class System.VectorEnumerator`1<!0>" "!0[]" "!0" "ldelem !0"}}
}

.class private sealed System.ArrayEnumerator extends System.Object implements System.Collections.IEnumerator {
  {{template "arrayEnumerator" list "System.ArrayEnumerator" "ARRAY" "object" "call instance object System.Array::GetFlatValue(int32)"}}
}
