// What every enumerable class and every enumerator repeats.

{{/* "enumerable" SELF ITEM ENUMERATOR: the interfaces' GetEnumerator, from the public one that returns a struct. */}}
{{define "enumerable"}}{{$self := index . 0}}{{$item := index . 1}}{{$enumerator := index . 2 -}}
  .method private virtual final newslot IEnumeratorOf<{{$item}}> GetGenericEnumerator() {
    .override method instance IEnumeratorOf<!0> IEnumerableOf<{{$item}}>::GetEnumerator()
    ldarg.0  call instance {{$enumerator}} {{$self}}::GetEnumerator()  box {{$enumerator}}  ret
  }
  .method private virtual final newslot ENUMERATOR GetObjectEnumerator() {
    .override System.Collections.IEnumerable::GetEnumerator
    ldarg.0  call instance {{$enumerator}} {{$self}}::GetEnumerator()  box {{$enumerator}}  ret
  }
{{- end}}

{{/* "enumerator" SELF ITEM: all but MoveNext and Reset, around a field that holds the current item. */}}
{{define "enumerator"}}{{$self := index . 0}}{{$item := index . 1 -}}
  .field private {{$item}} _current
  .method IMPLEMENTS {{$item}} get_Current() { ldarg.0  ldfld {{$item}} {{$self}}::_current  ret }
  .method private virtual final newslot object GetCurrentObject() {
    .override System.Collections.IEnumerator::get_Current
    ldarg.0  ldfld {{$item}} {{$self}}::_current  box {{$item}}  ret
  }
  .method IMPLEMENTS void Dispose() { ret }
{{- end}}

{{/* "versionedEnumerator" SELF ITEM SOURCE: all but MoveNext, for a source whose _version counts its changes. */}}
{{define "versionedEnumerator"}}{{$self := index . 0}}{{$source := index . 2 -}}
  .field private {{$source}} _source
  .field private int32 _next
  .field private int32 _version
  {{template "enumerator" .}}
  .method assembly void .ctor({{$source}} source) {
    ldarg.0  initobj {{$self}}
    ldarg.0  ldarg source  stfld {{$source}} {{$self}}::_source
    ldarg.0  ldarg source  ldfld int32 {{$source}}::_version  stfld int32 {{$self}}::_version
    ret
  }
  // Source checks that nothing has changed.
  .method private {{$source}} Source() {
    ldarg.0  ldfld {{$source}} {{$self}}::_source
    dup  ldfld int32 {{$source}}::_version  ldarg.0  ldfld int32 {{$self}}::_version  call void System.Throw::IfChanged(int32, int32)
    ret
  }
  .method private virtual final newslot void Restart() {
    .override System.Collections.IEnumerator::Reset
    ldarg.0  dup  call instance {{$source}} {{$self}}::Source()  call instance void {{$self}}::.ctor({{$source}})  ret
  }
{{- end}}
