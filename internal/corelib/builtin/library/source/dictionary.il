// Dictionary<TKey, TValue>: chained buckets over one array of entries. It
// enumerates in the order that .NET's does, which programs come to rely on:
// that of insertion, with the place of the last removal reused first.

#define PAIR       "valuetype System.Collections.Generic.KeyValuePair`2<!0, !1>"
#define DICTIONARY "class System.Collections.Generic.Dictionary`2<!0, !1>"
#define ENTRY      "valuetype System.Collections.Generic.Dictionary`2/Entry<!0, !1>"
#define KEY_TEST   "class System.Collections.Generic.IEqualityComparer`1<!0>"

.class public sequential sealed System.Collections.Generic.KeyValuePair`2<TKey, TValue> extends System.ValueType {
  .field assembly !TKey key
  .field assembly !TValue 'value'
  .method public void .ctor(!TKey key, !TValue item) {
    ldarg.0  ldarg key  stfld !0 PAIR::key
    ldarg.0  ldarg item  stfld !1 PAIR::'value'
    ret
  }
  {{template "getter" list "!0" "Key" "PAIR::key"}}
  {{template "getter" list "!1" "Value" "PAIR::'value'"}}
  .method public void Deconstruct(!TKey& key, !TValue& item) {
    ldarg key  ldarg.0  ldfld !0 PAIR::key  stobj !TKey
    ldarg item  ldarg.0  ldfld !1 PAIR::'value'  stobj !TValue
    ret
  }
  .method public virtual string ToString() {
    ldstr "[{0}, {1}]"  ldarg.0  ldfld !0 PAIR::key  box !TKey  ldarg.0  ldfld !1 PAIR::'value'  box !TValue
    call string System.String::Format(string, object, object)  ret
  }
}

{{/* "entryEnumerator" SELF ITEM SELECT: SELECT turns the address of a pair into the item. */}}
{{define "entryEnumerator"}}{{$self := index . 0}}{{$item := index . 1 -}}
  .class nested public sequential sealed Enumerator<TKey, TValue> extends System.ValueType
      implements IEnumeratorOf<{{$item}}>, System.Collections.IEnumerator, System.IDisposable {
    {{template "versionedEnumerator" list $self $item "DICTIONARY"}}
    .method IMPLEMENTS bool MoveNext() {
      .locals init (DICTIONARY source, ENTRY& entry)
      ldarg.0  call instance DICTIONARY {{$self}}::Source()  stloc source
    next:
      ldarg.0  ldfld int32 {{$self}}::_next  ldloc source  ldfld int32 DICTIONARY::_used  bge ended
      ldarg.0  dup  ldfld int32 {{$self}}::_next  ldc.i4.1  add  stfld int32 {{$self}}::_next
      ldloc source  ldarg.0  ldfld int32 {{$self}}::_next  call instance ENTRY& DICTIONARY::At(int32)  stloc entry
      ldloc entry  ldfld int32 ENTRY::hash  brfalse next
      ldarg.0  ldloc entry  ldflda PAIR ENTRY::pair  {{index . 2}}  stfld {{$item}} {{$self}}::_current
      ldc.i4.1  ret
    ended:
      ldc.i4.0  ret
    }
  }
{{- end}}

{{/* "view" NAME ITEM SELECT: the keys, or the values. */}}
{{define "view"}}{{$name := index . 0}}{{$item := index . 1}}
  {{- $self := printf "class System.Collections.Generic.Dictionary`2/%sCollection<!0, !1>" $name}}
  {{- $enumerator := printf "valuetype System.Collections.Generic.Dictionary`2/%sCollection/Enumerator<!0, !1>" $name -}}
  .method public {{$self}} get_{{$name}}s() { ldarg.0  newobj instance void {{$self}}::.ctor(DICTIONARY)  ret }
  .class nested public sealed {{$name}}Collection<TKey, TValue> extends System.Object
      implements IEnumerableOf<{{$item}}>, System.Collections.IEnumerable, class System.Collections.Generic.IReadOnlyCollection`1<{{$item}}> {
    .field private DICTIONARY _source
    .method public void .ctor(DICTIONARY source) { ldarg.0  ldarg source  stfld DICTIONARY {{$self}}::_source  ret }
    .method IMPLEMENTS int32 get_Count() { ldarg.0  ldfld DICTIONARY {{$self}}::_source  ldfld int32 DICTIONARY::_count  ret }
    .method public {{$enumerator}} GetEnumerator() {
      ldarg.0  ldfld DICTIONARY {{$self}}::_source  newobj instance void {{$enumerator}}::.ctor(DICTIONARY)  ret
    }
    {{template "enumerable" list $self $item $enumerator}}
    {{template "entryEnumerator" list $enumerator $item (index . 2)}}
  }
{{- end}}

.class public System.Collections.Generic.Dictionary`2<TKey, TValue> extends System.Object
    implements IEnumerableOf<PAIR>, System.Collections.IEnumerable, class System.Collections.Generic.IReadOnlyCollection`1<PAIR> {
  // A link is an entry's index plus one, or zero for none.
  .class nested private sequential sealed Entry<TKey, TValue> extends System.ValueType {
    .field assembly int32 hash // zero marks a free entry
    .field assembly int32 next // links a bucket's entries, or the free ones
    .field assembly PAIR pair
  }

  .field private int32[] _buckets // links; as many as there are entries, a power of two
  .field private ENTRY[] _entries
  .field private KEY_TEST _comparer
  .field private int32 _used // entries, free ones too
  .field private int32 _count
  .field private int32 _free // a link
  .field private int32 _version // counts additions, for enumerators

  .method public void .ctor() { ldarg.0  ldnull  call instance void DICTIONARY::.ctor(KEY_TEST)  ret }
  .method public void .ctor(int32 capacity) {
    ldarg capacity  ldstr "capacity"  call void System.Throw::IfNegative(int32, string)
    ldarg.0  call instance void DICTIONARY::.ctor()
    ret
  }
  .method public void .ctor(KEY_TEST comparer) {
    ldarg comparer  brtrue given
    call EqualityComparerOf<!0> EqualityComparerOf<!TKey>::get_Default()  starg comparer
  given:
    ldarg.0  ldarg comparer  stfld KEY_TEST DICTIONARY::_comparer
    ldarg.0  call instance void DICTIONARY::Clear()
    ret
  }
  .method public void Clear() {
    ldarg.0  ldc.i4.4  newarr int32  stfld int32[] DICTIONARY::_buckets
    ldarg.0  ldc.i4.4  newarr ENTRY  stfld ENTRY[] DICTIONARY::_entries
    ldarg.0  ldc.i4.0  stfld int32 DICTIONARY::_used
    ldarg.0  ldc.i4.0  stfld int32 DICTIONARY::_count
    ldarg.0  ldc.i4.0  stfld int32 DICTIONARY::_free
    ret
  }

  .method private ENTRY& At(int32 link) {
    ldarg.0  ldfld ENTRY[] DICTIONARY::_entries  ldarg link  ldc.i4.1  sub  ldelema ENTRY  ret
  }
  // Hash scrambles a key's hash code, and never gives zero.
  .method private int32 Hash(!TKey key) {
    ldarg key  box !TKey  brtrue present
    ldnull  ldstr "key"  call void System.Throw::IfNull(object, string)
  present:
    ldarg.0  ldfld KEY_TEST DICTIONARY::_comparer  ldarg key  callvirt instance int32 KEY_TEST::GetHashCode(!0)
    ldc.i4 0x9E3779B1  mul  ldc.i4.1  or  ret
  }
  // Bucket goes by the top bits of the hash.
  .method private int32& Bucket(int32 hash) {
    ldarg.0  ldfld int32[] DICTIONARY::_buckets
    dup  ldlen  conv.u8  ldarg hash  conv.u8  mul  ldc.i4 32  shr.un  conv.i4
    ldelema int32  ret
  }
  // Find returns the address of the link to a key's entry, or else of the zero that ends its bucket.
  .method private int32& Find(!TKey key, int32 hash) {
    .locals init (int32& link, ENTRY& entry)
    ldarg.0  ldarg hash  call instance int32& DICTIONARY::Bucket(int32)  stloc link
  next:
    ldloc link  ldind.i4  brfalse done
    ldarg.0  ldloc link  ldind.i4  call instance ENTRY& DICTIONARY::At(int32)  stloc entry
    ldloc entry  ldfld int32 ENTRY::hash  ldarg hash  bne.un other
    ldarg.0  ldfld KEY_TEST DICTIONARY::_comparer  ldloc entry  ldflda PAIR ENTRY::pair  ldfld !0 PAIR::key  ldarg key
    callvirt instance bool KEY_TEST::Equals(!0, !0)  brtrue done
  other:
    ldloc entry  ldflda int32 ENTRY::next  stloc link
    br next
  done:
    ldloc link  ret
  }
  .method private int32& Find(!TKey key) {
    ldarg.0  ldarg key  ldarg.0  ldarg key  call instance int32 DICTIONARY::Hash(!0)
    call instance int32& DICTIONARY::Find(!0, int32)  ret
  }
  // Chain puts an entry at the head of its bucket.
  .method private void Chain(int32 link) {
    .locals init (int32& bucket, ENTRY& entry)
    ldarg.0  ldarg link  call instance ENTRY& DICTIONARY::At(int32)  stloc entry
    ldarg.0  ldloc entry  ldfld int32 ENTRY::hash  call instance int32& DICTIONARY::Bucket(int32)  stloc bucket
    ldloc entry  ldloc bucket  ldind.i4  stfld int32 ENTRY::next
    ldloc bucket  ldarg link  stind.i4
    ret
  }
  // Claim returns a link to an unused entry.
  .method private int32 Claim() {
    .locals init (int32 link)
    ldarg.0  ldfld int32 DICTIONARY::_free  dup  stloc link  brfalse fresh
    ldarg.0  ldarg.0  ldloc link  call instance ENTRY& DICTIONARY::At(int32)  ldfld int32 ENTRY::next  stfld int32 DICTIONARY::_free
    ldloc link  ret
  fresh:
    ldarg.0  ldfld int32 DICTIONARY::_used  stloc link
    ldloc link  ldarg.0  ldfld ENTRY[] DICTIONARY::_entries  ldlen  conv.i4  blt fits
    ldarg.0  ldflda ENTRY[] DICTIONARY::_entries  ldloc link  ldc.i4.2  mul.ovf  call void System.Array::Resize<ENTRY>(!!0[]&, int32)
    ldarg.0  ldloc link  ldc.i4.2  mul  newarr int32  stfld int32[] DICTIONARY::_buckets
  rechain:
    ldarg.0  ldloc link  call instance void DICTIONARY::Chain(int32)
    ldloc link  ldc.i4.1  sub  dup  stloc link  brtrue rechain
  fits:
    ldarg.0  dup  ldfld int32 DICTIONARY::_used  ldc.i4.1  add  stfld int32 DICTIONARY::_used
    ldarg.0  ldfld int32 DICTIONARY::_used  ret
  }
  // Insert adds a pair and returns zero, or returns the link to the key's entry.
  .method private int32 Insert(!TKey key, !TValue item) {
    .locals init (int32 hash, int32 link, ENTRY& entry)
    ldarg.0  ldarg key  call instance int32 DICTIONARY::Hash(!0)  stloc hash
    ldarg.0  ldarg key  ldloc hash  call instance int32& DICTIONARY::Find(!0, int32)  ldind.i4  dup  brtrue done
    ldarg.0  call instance int32 DICTIONARY::Claim()  stloc link
    ldarg.0  ldloc link  call instance ENTRY& DICTIONARY::At(int32)  stloc entry
    ldloc entry  ldloc hash  stfld int32 ENTRY::hash
    ldloc entry  ldflda PAIR ENTRY::pair  ldarg key  ldarg item  call instance void PAIR::.ctor(!0, !1)
    ldarg.0  ldloc link  call instance void DICTIONARY::Chain(int32)
    ldarg.0  dup  ldfld int32 DICTIONARY::_count  ldc.i4.1  add  stfld int32 DICTIONARY::_count
    ldarg.0  dup  ldfld int32 DICTIONARY::_version  ldc.i4.1  add  stfld int32 DICTIONARY::_version
  done:
    ret
  }
  .method private !TValue& ValueAt(int32 link) {
    ldarg.0  ldarg link  call instance ENTRY& DICTIONARY::At(int32)  ldflda PAIR ENTRY::pair  ldflda !1 PAIR::'value'  ret
  }

  .method IMPLEMENTS int32 get_Count() { ldarg.0  ldfld int32 DICTIONARY::_count  ret }
  .method public bool ContainsKey(!TKey key) {
    ldarg.0  ldarg key  call instance int32& DICTIONARY::Find(!0)  ldind.i4  ldc.i4.0  cgt  ret
  }
  .method public bool ContainsValue(!TValue item) {
    ldarg.0  call instance class System.Collections.Generic.Dictionary`2/ValueCollection<!0, !1> DICTIONARY::get_Values()
    newobj instance void class System.Collections.Generic.List`1<!TValue>::.ctor(IEnumerableOf<!0>)
    ldarg item  call instance bool class System.Collections.Generic.List`1<!TValue>::Contains(!0)  ret
  }
  .method public bool TryGetValue(!TKey key, !TValue& item) {
    .locals init (int32 link)
    ldarg.0  ldarg key  call instance int32& DICTIONARY::Find(!0)  ldind.i4  dup  stloc link  brfalse absent
    ldarg item  ldarg.0  ldloc link  call instance !1& DICTIONARY::ValueAt(int32)  cpobj !TValue
    ldc.i4.1  ret
  absent:
    ldarg item  initobj !TValue
    ldc.i4.0  ret
  }
  .method public !TValue get_Item(!TKey key) {
    .locals init (!TValue item)
    ldarg.0  ldarg key  ldloca item  call instance bool DICTIONARY::TryGetValue(!0, !1&)  brfalse absent
    ldloc item  ret
  absent:
    ldstr "The given key '{0}' was not present in the dictionary."  ldarg key  box !TKey  call string System.String::Format(string, object)
    newobj instance void System.Collections.Generic.KeyNotFoundException::.ctor(string)  throw
  }
  .method public void set_Item(!TKey key, !TValue item) {
    .locals init (int32 link)
    ldarg.0  ldarg key  ldarg item  call instance int32 DICTIONARY::Insert(!0, !1)  dup  stloc link  brfalse done
    ldarg.0  ldloc link  call instance !1& DICTIONARY::ValueAt(int32)  ldarg item  stobj !TValue
  done:
    ret
  }
  .method public bool TryAdd(!TKey key, !TValue item) {
    ldarg.0  ldarg key  ldarg item  call instance int32 DICTIONARY::Insert(!0, !1)  ldc.i4.0  ceq  ret
  }
  .method public void Add(!TKey key, !TValue item) {
    ldarg.0  ldarg key  ldarg item  call instance int32 DICTIONARY::Insert(!0, !1)  brtrue taken
    ret
  taken:
    ldstr "An item with the same key has already been added. Key: "  ldarg key  box !TKey  call string System.String::Concat(object, object)
    newobj instance void System.ArgumentException::.ctor(string)  throw
  }
  .method public bool Remove(!TKey key) {
    .locals init (int32& place, int32 link, ENTRY& entry)
    ldarg.0  ldarg key  call instance int32& DICTIONARY::Find(!0)  stloc place
    ldloc place  ldind.i4  dup  stloc link  brfalse absent
    ldarg.0  ldloc link  call instance ENTRY& DICTIONARY::At(int32)  stloc entry
    ldloc place  ldloc entry  ldfld int32 ENTRY::next  stind.i4
    ldloc entry  initobj ENTRY
    ldloc entry  ldarg.0  ldfld int32 DICTIONARY::_free  stfld int32 ENTRY::next
    ldarg.0  ldloc link  stfld int32 DICTIONARY::_free
    ldarg.0  dup  ldfld int32 DICTIONARY::_count  ldc.i4.1  sub  stfld int32 DICTIONARY::_count
    ldc.i4.1  ret
  absent:
    ldc.i4.0  ret
  }

  {{$enumerator := "valuetype System.Collections.Generic.Dictionary`2/Enumerator<!0, !1>" -}}
  .method public {{$enumerator}} GetEnumerator() { ldarg.0  newobj instance void {{$enumerator}}::.ctor(DICTIONARY)  ret }
  {{template "enumerable" list "DICTIONARY" "PAIR" $enumerator}}
  {{template "entryEnumerator" list $enumerator "PAIR" "ldobj PAIR"}}
  {{template "view" list "Key" "!0" "ldfld !0 PAIR::key"}}
  {{template "view" list "Value" "!1" "ldfld !1 PAIR::'value'"}}
}
