// Sorting and searching, for arrays and lists. The methods take a vector's first count elements.

#define SORTER     "class System.Sorter`1<!T>"
#define ORDER      "class System.Comparison`1<!T>"
#define COMPARE    "callvirt instance int32 class System.Comparison`1<!T>::Invoke(!0, !0)"

.class private abstract sealed System.Sorter`1<T> extends System.Object {
  // OrderOf gives a comparer's order, or for null the default one.
  .method assembly static ORDER OrderOf(IComparerOf<!T> comparer) {
    ldarg comparer  brtrue given
    call ComparerOf<!0> ComparerOf<!T>::get_Default()  starg comparer
  given:
    ldarg comparer  dup  ldvirtftn instance int32 IComparerOf<!T>::Compare(!0, !0)
    newobj instance void ORDER::.ctor(object, native int)  ret
  }

  .method assembly static void Sort(!T[] items, int32 count, ORDER order) {
    ldarg order  ldstr "comparison"  call void System.Throw::IfNull(object, string)
    .try {
      ldarg items  ldarg count  ldc.i4.2  div  newarr !T  ldc.i4.0  ldarg count  ldarg order
      call void SORTER::MergeSort(!0[], !0[], int32, int32, class System.Comparison`1<!0>)
      leave done
    } catch System.Exception {
      .locals init (EXCEPTION cause)
      stloc cause
      ldstr "Failed to compare two elements in the array."  ldloc cause
      newobj instance void System.InvalidOperationException::.ctor(string, EXCEPTION)  throw
    }
  done:
    ret
  }

  // MergeSort sorts from start up to end. spare has room for the first half.
  .method private static void MergeSort(!T[] items, !T[] spare, int32 start, int32 end, ORDER order) {
    .locals init (int32 half, int32 left, int32 right)
    ldarg end  ldarg start  sub  ldc.i4.2  div  stloc half
    ldloc half  brfalse done
    ldarg start  ldloc half  add  stloc right
    ldarg items  ldarg spare  ldarg start  ldloc right  ldarg order
    call void SORTER::MergeSort(!0[], !0[], int32, int32, class System.Comparison`1<!0>)
    ldarg items  ldarg spare  ldloc right  ldarg end  ldarg order
    call void SORTER::MergeSort(!0[], !0[], int32, int32, class System.Comparison`1<!0>)
  save:
    ldarg spare  ldloc left  ldarg items  ldarg start  ldloc left  add  ldelem !T  stelem !T
    ldloc left  ldc.i4.1  add  dup  stloc left  ldloc half  blt save
    ldc.i4.0  stloc left
    .try {
    merge:
      ldarg order  ldarg spare  ldloc left  ldelem !T  ldarg items  ldloc right  ldelem !T  COMPARE
      ldc.i4.0  bgt fromRight
      ldarg items  ldarg start  ldarg spare  ldloc left  ldelem !T  stelem !T
      ldarg start  ldc.i4.1  add  starg start
      ldloc left  ldc.i4.1  add  dup  stloc left  ldloc half  blt merge
      leave done
    fromRight:
      ldarg items  ldarg start  ldarg items  ldloc right  ldelem !T  stelem !T
      ldarg start  ldc.i4.1  add  starg start
      ldloc right  ldc.i4.1  add  dup  stloc right  ldarg end  blt merge
      leave done
    } finally { // no element is lost, even if a comparison throws
    rest:
      ldloc left  ldloc half  bge restored
      ldarg items  ldarg start  ldarg spare  ldloc left  ldelem !T  stelem !T
      ldarg start  ldc.i4.1  add  starg start
      ldloc left  ldc.i4.1  add  stloc left
      br rest
    restored:
      endfinally
    }
  done:
    ret
  }

  .method assembly static int32 BinarySearch(!T[] items, int32 count, !T item) {
    .locals init (int32 low, int32 high, int32 middle, int32 sign)
    ldarg count  ldc.i4.1  sub  stloc high
  next:
    ldloc low  ldloc high  bgt absent
    ldloc low  ldloc high  add  ldc.i4.1  shr.un  stloc middle
    call ComparerOf<!0> ComparerOf<!T>::get_Default()  ldarg items  ldloc middle  ldelem !T  ldarg item
    callvirt instance int32 ComparerOf<!T>::Compare(!0, !0)  stloc sign
    ldloc sign  brfalse found
    ldloc sign  ldc.i4.0  blt above
    ldloc middle  ldc.i4.1  sub  stloc high
    br next
  above:
    ldloc middle  ldc.i4.1  add  stloc low
    br next
  found:
    ldloc middle  ret
  absent:
    ldloc low  not  ret
  }

  .method assembly static int32 IndexOf(!T[] items, int32 count, !T item) {
    .locals init (int32 i)
  next:
    ldloc i  ldarg count  bge absent
    call EqualityComparerOf<!0> EqualityComparerOf<!T>::get_Default()  ldarg items  ldloc i  ldelem !T  ldarg item
    callvirt instance bool EqualityComparerOf<!T>::Equals(!0, !0)  brtrue found
    ldloc i  ldc.i4.1  add  stloc i
    br next
  found:
    ldloc i  ret
  absent:
    ldc.i4.m1  ret
  }

  .method assembly static void Reverse(!T[] items, int32 count) {
    .locals init (int32 i)
  next:
    ldarg count  ldc.i4.1  sub  starg count
    ldloc i  ldarg count  bge done
    ldarg items  ldloc i  ldarg items  ldarg count  ldelem !T // waits on the stack
    ldarg items  ldarg count  ldarg items  ldloc i  ldelem !T  stelem !T
    stelem !T
    ldloc i  ldc.i4.1  add  stloc i
    br next
  done:
    ret
  }
}
