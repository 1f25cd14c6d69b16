// List<T>.

#define LIST            "class System.Collections.Generic.List`1<!0>"
#define LIST_ENUMERATOR "valuetype System.Collections.Generic.List`1/Enumerator<!0>"
#define MATCH           "class System.Predicate`1<!0>"
#define ITEMS           "ldarg.0  ldfld !0[] class System.Collections.Generic.List`1<!0>::_items"
#define SIZE            "ldarg.0  ldfld int32 class System.Collections.Generic.List`1<!0>::_size"

.class public System.Collections.Generic.List`1<T> extends System.Object
    implements class System.Collections.Generic.IList`1<!T>, ICollectionOf<!T>, IEnumerableOf<!T>, System.Collections.IEnumerable,
      class System.Collections.Generic.IReadOnlyList`1<!T>, class System.Collections.Generic.IReadOnlyCollection`1<!T> {
  .field private !T[] _items
  .field private int32 _size
  .field private int32 _version // counts changes, for enumerators

  .method public void .ctor() { ldarg.0  call !!0[] System.Array::Empty<!T>()  stfld !0[] LIST::_items  ret }
  .method public void .ctor(int32 capacity) {
    ldarg capacity  ldstr "capacity"  call void System.Throw::IfNegative(int32, string)
    ldarg.0  ldarg capacity  newarr !T  stfld !0[] LIST::_items
    ret
  }
  .method public void .ctor(IEnumerableOf<!T> items) {
    ldarg.0  call instance void LIST::.ctor()
    ldarg.0  ldarg items  call instance void LIST::AddRange(IEnumerableOf<!0>)
    ret
  }

  .method IMPLEMENTS int32 get_Count() { SIZE  ret }
  .method private virtual final newslot bool IsReadOnly() {
    .override method instance bool ICollectionOf<!T>::get_IsReadOnly()
    ldc.i4.0  ret
  }
  .method IMPLEMENTS !T get_Item(int32 index) {
    ldarg index  SIZE  call void System.Array::CheckIndex(int32, int32)
    ITEMS  ldarg index  ldelem !T  ret
  }
  .method IMPLEMENTS void set_Item(int32 index, !T item) {
    ldarg index  SIZE  call void System.Array::CheckIndex(int32, int32)
    ITEMS  ldarg index  ldarg item  stelem !T
    ldarg.0  ldc.i4.0  call instance void LIST::Changed(int32)
    ret
  }

  .method private void Changed(int32 growth) {
    ldarg.0  SIZE  ldarg growth  add  stfld int32 LIST::_size
    ldarg.0  dup  ldfld int32 LIST::_version  ldc.i4.1  add  stfld int32 LIST::_version
    ret
  }
  .method private void Grow() {
    ldarg.0  ldflda !0[] LIST::_items  SIZE  ldc.i4.2  mul.ovf  ldc.i4.4  call int32 System.Math::Max(int32, int32)
    call void System.Array::Resize<!T>(!!0[]&, int32)  ret
  }
  // Truncate drops the elements from size on, and lets go of what they refer to.
  .method private void Truncate(int32 size) {
    .locals init (int32 i, !T blank)
    ldarg size  stloc i
    br test
  next:
    ITEMS  ldloc i  ldloc blank  stelem !T
    ldloc i  ldc.i4.1  add  stloc i
  test:
    ldloc i  SIZE  blt next
    ldarg.0  ldarg size  SIZE  sub  call instance void LIST::Changed(int32)
    ret
  }
  .method private void CheckRange(int32 index, int32 count) {
    ldarg index  ldstr "index"  call void System.Throw::IfNegative(int32, string)
    ldarg count  ldstr "count"  call void System.Throw::IfNegative(int32, string)
    ldarg count  SIZE  ldarg index  sub  bgt fail
    ret
  fail:
    ldstr "Offset and length were out of bounds for the array or count is greater than the number of elements from index to the end of the source collection."
    newobj instance void System.ArgumentException::.ctor(string)  throw
  }

  .method IMPLEMENTS void Add(!T item) {
    SIZE  ITEMS  ldlen  conv.i4  blt fits
    ldarg.0  call instance void LIST::Grow()
  fits:
    ITEMS  SIZE  ldarg item  stelem !T
    ldarg.0  ldc.i4.1  call instance void LIST::Changed(int32)
    ret
  }
  .method public void AddRange(IEnumerableOf<!T> items) {
    .locals init (IEnumeratorOf<!T> source)
    ldarg items  ldstr "collection"  call void System.Throw::IfNull(object, string)
    ldarg items  ldarg.0  bne.un other
    ldarg.0  call instance !0[] LIST::ToArray()  starg items
  other:
    ldarg items  callvirt instance IEnumeratorOf<!0> IEnumerableOf<!T>::GetEnumerator()  stloc source
    .try {
      br test
    next:
      ldarg.0  ldloc source  callvirt instance !0 IEnumeratorOf<!T>::get_Current()  call instance void LIST::Add(!0)
    test:
      ldloc source  callvirt instance bool System.Collections.IEnumerator::MoveNext()  brtrue next
      leave done
    } finally {
      ldloc source  callvirt instance void System.IDisposable::Dispose()
      endfinally
    }
  done:
    ret
  }
  .method IMPLEMENTS void Insert(int32 index, !T item) {
    ldarg index  SIZE  bgt.un fail
    ldarg.0  ldarg item  call instance void LIST::Add(!0)
    ITEMS  ldarg index  ITEMS  ldarg index  ldc.i4.1  add  SIZE  ldarg index  sub  ldc.i4.1  sub  COPY
    ITEMS  ldarg index  ldarg item  stelem !T
    ret
  fail:
    ldstr "index"  ldstr "Index must be within the bounds of the List."
    newobj instance void System.ArgumentOutOfRangeException::.ctor(string, string)  throw
  }

  .method IMPLEMENTS void Clear() { ldarg.0  ldc.i4.0  call instance void LIST::Truncate(int32)  ret }
  .method public void RemoveRange(int32 index, int32 count) {
    .locals init (int32 after)
    ldarg.0  ldarg index  ldarg count  call instance void LIST::CheckRange(int32, int32)
    SIZE  ldarg index  sub  ldarg count  sub  dup  stloc after  brfalse moved
    ITEMS  ldarg index  ldarg count  add  ITEMS  ldarg index  ldloc after  COPY
  moved:
    ldarg.0  SIZE  ldarg count  sub  call instance void LIST::Truncate(int32)
    ret
  }
  .method IMPLEMENTS void RemoveAt(int32 index) {
    ldarg index  SIZE  call void System.Array::CheckIndex(int32, int32)
    ldarg.0  ldarg index  ldc.i4.1  call instance void LIST::RemoveRange(int32, int32)
    ret
  }
  .method IMPLEMENTS bool Remove(!T item) {
    .locals init (int32 index)
    ldarg.0  ldarg item  call instance int32 LIST::IndexOf(!0)  dup  stloc index  ldc.i4.0  blt absent
    ldarg.0  ldloc index  call instance void LIST::RemoveAt(int32)
    ldc.i4.1  ret
  absent:
    ldc.i4.0  ret
  }
  .method public int32 RemoveAll(MATCH match) {
    .locals init (int32 i, int32 kept)
    ldarg match  ldstr "match"  call void System.Throw::IfNull(object, string)
    br test
  next:
    ldarg match  ITEMS  ldloc i  ldelem !T  callvirt instance bool MATCH::Invoke(!0)  brtrue skip
    ITEMS  ldloc kept  ITEMS  ldloc i  ldelem !T  stelem !T
    ldloc kept  ldc.i4.1  add  stloc kept
  skip:
    ldloc i  ldc.i4.1  add  stloc i
  test:
    ldloc i  SIZE  blt next
    ldloc kept  ldloc i  beq done
    ldarg.0  ldloc kept  call instance void LIST::Truncate(int32)
  done:
    ldloc i  ldloc kept  sub  ret
  }

  .method IMPLEMENTS int32 IndexOf(!T item) {
    ITEMS  SIZE  ldarg item  call int32 class System.Sorter`1<!T>::IndexOf(!0[], int32, !0)  ret
  }
  .method public int32 BinarySearch(!T item) {
    ITEMS  SIZE  ldarg item  call int32 class System.Sorter`1<!T>::BinarySearch(!0[], int32, !0)  ret
  }
  .method IMPLEMENTS bool Contains(!T item) { ldarg.0  ldarg item  call instance int32 LIST::IndexOf(!0)  ldc.i4.m1  cgt  ret }
  .method public int32 FindIndex(MATCH match) {
    .locals init (int32 i)
    ldarg match  ldstr "match"  call void System.Throw::IfNull(object, string)
  next:
    ldloc i  SIZE  bge absent
    ldarg match  ITEMS  ldloc i  ldelem !T  callvirt instance bool MATCH::Invoke(!0)  brtrue found
    ldloc i  ldc.i4.1  add  stloc i
    br next
  found:
    ldloc i  ret
  absent:
    ldc.i4.m1  ret
  }
  .method public bool Exists(MATCH match) { ldarg.0  ldarg match  call instance int32 LIST::FindIndex(MATCH)  ldc.i4.m1  cgt  ret }
  .method public !T Find(MATCH match) {
    .locals init (int32 index, !T blank)
    ldarg.0  ldarg match  call instance int32 LIST::FindIndex(MATCH)  dup  stloc index  ldc.i4.0  blt absent
    ITEMS  ldloc index  ldelem !T  ret
  absent:
    ldloc blank  ret
  }
  .method public void ForEach(class System.Action`1<!T> action) {
    .locals init (LIST_ENUMERATOR source)
    ldarg action  ldstr "action"  call void System.Throw::IfNull(object, string)
    ldarg.0  call instance LIST_ENUMERATOR LIST::GetEnumerator()  stloc source
    br test
  next:
    ldarg action  ldloca source  call instance !0 LIST_ENUMERATOR::get_Current()
    callvirt instance void class System.Action`1<!T>::Invoke(!0)
  test:
    ldloca source  call instance bool LIST_ENUMERATOR::MoveNext()  brtrue next
    ret
  }

  .method IMPLEMENTS void CopyTo(!T[] destination, int32 index) { ITEMS  ldc.i4.0  ldarg destination  ldarg index  SIZE  COPY  ret }
  .method public !T[] ToArray() {
    .locals init (!T[] copy)
    ldarg.0  SIZE  newarr !T  dup  stloc copy  ldc.i4.0  call instance void LIST::CopyTo(!0[], int32)
    ldloc copy  ret
  }
  .method public LIST GetRange(int32 index, int32 count) {
    .locals init (LIST range)
    ldarg.0  ldarg index  ldarg count  call instance void LIST::CheckRange(int32, int32)
    ldarg count  newobj instance void LIST::.ctor(int32)  stloc range
    ITEMS  ldarg index  ldloc range  ldfld !0[] LIST::_items  ldc.i4.0  ldarg count  COPY
    ldloc range  ldarg count  stfld int32 LIST::_size
    ldloc range  ret
  }

  .method public void Reverse() {
    ITEMS  SIZE  call void class System.Sorter`1<!T>::Reverse(!0[], int32)
    ldarg.0  ldc.i4.0  call instance void LIST::Changed(int32)
    ret
  }
  .method public void Sort() { ldarg.0  ldnull  call instance void LIST::Sort(IComparerOf<!0>)  ret }
  .method public void Sort(IComparerOf<!T> comparer) {
    ldarg.0  ldarg comparer  call class System.Comparison`1<!0> class System.Sorter`1<!T>::OrderOf(IComparerOf<!0>)
    call instance void LIST::Sort(class System.Comparison`1<!0>)  ret
  }
  .method public void Sort(class System.Comparison`1<!T> order) {
    ITEMS  SIZE  ldarg order  call void class System.Sorter`1<!T>::Sort(!0[], int32, class System.Comparison`1<!0>)
    ldarg.0  ldc.i4.0  call instance void LIST::Changed(int32)
    ret
  }

  .method public LIST_ENUMERATOR GetEnumerator() { ldarg.0  newobj instance void LIST_ENUMERATOR::.ctor(LIST)  ret }
  {{template "enumerable" list "LIST" "!0" "LIST_ENUMERATOR"}}

  .class nested public sequential sealed Enumerator<T> extends System.ValueType
      implements IEnumeratorOf<!T>, System.Collections.IEnumerator, System.IDisposable {
    {{template "versionedEnumerator" list "LIST_ENUMERATOR" "!0" "LIST"}}
    .method IMPLEMENTS bool MoveNext() {
      .locals init (LIST list, int32 i)
      ldarg.0  call instance LIST LIST_ENUMERATOR::Source()  stloc list
      ldarg.0  ldfld int32 LIST_ENUMERATOR::_next  stloc i
      ldloc i  ldloc list  ldfld int32 LIST::_size  bge ended
      ldarg.0  ldloc list  ldfld !0[] LIST::_items  ldloc i  ldelem !T  stfld !0 LIST_ENUMERATOR::_current
      ldarg.0  ldloc i  ldc.i4.1  add  stfld int32 LIST_ENUMERATOR::_next
      ldc.i4.1  ret
    ended:
      ldc.i4.0  ret
    }
  }
}
