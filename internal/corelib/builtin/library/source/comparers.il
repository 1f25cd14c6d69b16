// The default comparers. Go picks the class that suits T.

{{/* "default" CLASS */}}
{{define "default"}}.field private static initonly {{.}}<!T> s_default
  .method private static void .cctor() {
    call object {{.}}<!T>::CreateDefault()  castclass {{.}}<!T>  stsfld {{.}}<!0> {{.}}<!T>::s_default  ret
  }
  .method private static object CreateDefault() internalcall {}
  .method public static {{.}}<!T> get_Default() { ldsfld {{.}}<!0> {{.}}<!T>::s_default  ret }
  .method family void .ctor() { ret }
{{- end}}

.class public abstract beforefieldinit System.Collections.Generic.EqualityComparer`1<T> extends System.Object
    implements IEqualityComparerOf<!T> {
  {{template "default" "EqualityComparerOf"}}
  .method public abstract virtual newslot bool Equals(!T, !T) {}
  .method public abstract virtual newslot int32 GetHashCode(!T) {}
}

.class public abstract beforefieldinit System.Collections.Generic.Comparer`1<T> extends System.Object implements IComparerOf<!T> {
  {{template "default" "ComparerOf"}}
  .method public abstract virtual newslot int32 Compare(!T, !T) {}
}

{{range $class, $equals := pairs
    "ObjectEqualityComparer`1<T>" "box !T  constrained. !T  callvirt instance bool System.Object::Equals(object)"
    "GenericEqualityComparer`1<(class System.IEquatable`1<!T>) T>" "constrained. !T  callvirt instance bool class System.IEquatable`1<!T>::Equals(!0)"}}
.class private sealed System.Collections.Generic.{{$class}} extends EqualityComparerOf<!T> {
  .method public virtual bool Equals(!T a, !T b) {
    ldarg a  box !T  brfalse absent
    ldarg b  box !T  brfalse absent
    ldarga a  ldarg b  {{$equals}}  ret
  absent:
    ldarg a  box !T  ldarg b  box !T  ceq  ret
  }
  .method public virtual int32 GetHashCode(!T item) {
    ldarg item  box !T  brfalse absent
    ldarga item  constrained. !T  callvirt instance int32 System.Object::GetHashCode()  ret
  absent:
    ldc.i4.0  ret
  }
}
{{end}}

{{/* "nullsFirst": the end of Compare, for when a or b is null. */}}
{{define "nullsFirst"}}ldarg a  box !T  ldnull  cgt.un  ldarg b  box !T  ldnull  cgt.un  sub  ret{{end}}

.class private sealed System.Collections.Generic.GenericComparer`1<(class System.IComparable`1<!T>) T> extends ComparerOf<!T> {
  .method public virtual int32 Compare(!T a, !T b) {
    ldarg a  box !T  brfalse absent
    ldarg b  box !T  brfalse absent
    ldarga a  ldarg b  constrained. !T  callvirt instance int32 class System.IComparable`1<!T>::CompareTo(!0)  ret
  absent:
    {{template "nullsFirst"}}
  }
}

.class private sealed System.Collections.Generic.ObjectComparer`1<T> extends ComparerOf<!T> {
  .method public virtual int32 Compare(!T a, !T b) {
    ldarg a  box !T  brfalse absent
    ldarg b  box !T  brfalse absent
    ldarg a  box !T  isinst System.IComparable  dup  brfalse fail
    ldarg b  box !T  callvirt instance int32 System.IComparable::CompareTo(object)  ret
  absent:
    {{template "nullsFirst"}}
  fail:
    pop  ldstr "At least one object must implement IComparable."
    newobj instance void System.ArgumentException::.ctor(string)  throw
  }
}
