// Interfaces. Each has all of its members, since programs implement them.

#define ABSTRACT "public abstract virtual newslot"

.class public interface abstract System.IDisposable { .method ABSTRACT void Dispose() {} }
.class public interface abstract System.ICloneable { .method ABSTRACT object Clone() {} }
.class public interface abstract System.IComparable { .method ABSTRACT int32 CompareTo(object) {} }
.class public interface abstract System.IComparable`1<-T> { .method ABSTRACT int32 CompareTo(!T) {} }
.class public interface abstract System.IEquatable`1<T> { .method ABSTRACT bool Equals(!T) {} }
.class public interface abstract System.IFormatProvider { .method ABSTRACT object GetFormat(TYPE) {} }
.class public interface abstract System.IFormattable { .method ABSTRACT string ToString(string, PROVIDER) {} }

// Every delegate type mentions this one, in methods that .NET no longer supports.
.class public interface abstract System.IAsyncResult {}

.class public interface abstract System.Collections.IEnumerable {
  .method ABSTRACT ENUMERATOR GetEnumerator() {}
}

.class public interface abstract System.Collections.IEnumerator {
  .method ABSTRACT bool MoveNext() {}
  .method ABSTRACT object get_Current() {}
  .method ABSTRACT void Reset() {}
}

.class public interface abstract System.Collections.Generic.IEnumerable`1<+T> implements System.Collections.IEnumerable {
  .method ABSTRACT IEnumeratorOf<!T> GetEnumerator() {}
}

.class public interface abstract System.Collections.Generic.IEnumerator`1<+T>
    implements System.IDisposable, System.Collections.IEnumerator {
  .method ABSTRACT !T get_Current() {}
}

.class public interface abstract System.Collections.Generic.ICollection`1<T>
    implements IEnumerableOf<!T>, System.Collections.IEnumerable {
  .method ABSTRACT int32 get_Count() {}
  .method ABSTRACT bool get_IsReadOnly() {}
  .method ABSTRACT void Add(!T) {}
  .method ABSTRACT void Clear() {}
  .method ABSTRACT bool Contains(!T) {}
  .method ABSTRACT void CopyTo(!T[], int32) {}
  .method ABSTRACT bool Remove(!T) {}
}

.class public interface abstract System.Collections.Generic.IList`1<T>
    implements ICollectionOf<!T>, IEnumerableOf<!T>, System.Collections.IEnumerable {
  .method ABSTRACT !T get_Item(int32) {}
  .method ABSTRACT void set_Item(int32, !T) {}
  .method ABSTRACT int32 IndexOf(!T) {}
  .method ABSTRACT void Insert(int32, !T) {}
  .method ABSTRACT void RemoveAt(int32) {}
}

.class public interface abstract System.Collections.Generic.IReadOnlyCollection`1<+T>
    implements IEnumerableOf<!T>, System.Collections.IEnumerable {
  .method ABSTRACT int32 get_Count() {}
}

.class public interface abstract System.Collections.Generic.IReadOnlyList`1<+T>
    implements class System.Collections.Generic.IReadOnlyCollection`1<!T>, IEnumerableOf<!T>, System.Collections.IEnumerable {
  .method ABSTRACT !T get_Item(int32) {}
}

.class public interface abstract System.Collections.Generic.IComparer`1<-T> {
  .method ABSTRACT int32 Compare(!T, !T) {}
}

.class public interface abstract System.Collections.Generic.IEqualityComparer`1<-T> {
  .method ABSTRACT bool Equals(!T, !T) {}
  .method ABSTRACT int32 GetHashCode(!T) {}
}
