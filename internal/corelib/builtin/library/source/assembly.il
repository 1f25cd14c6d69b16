// The built-in class library. docs/builtin-library.md gives its scope.
//
// Each file is a Go text/template, so that a family of like members is written
// once; generate.go describes the data. The files are assembled in order of
// name. A line holds the instructions of one statement. A method marked
// internalcall is a Go function in package builtin, or is known to the compiler.

.assembly System.Private.CoreLib { .ver 10:0:0:0 }
.module System.Private.CoreLib.dll

#define TYPE        "class System.Type"
#define ARRAY       "class System.Array"
#define EXCEPTION   "class System.Exception"
#define PROVIDER    "class System.IFormatProvider"
#define ENUMERATOR  "class System.Collections.IEnumerator"

#define IEnumerableOf       "class System.Collections.Generic.IEnumerable`1"
#define IEnumeratorOf       "class System.Collections.Generic.IEnumerator`1"
#define ICollectionOf       "class System.Collections.Generic.ICollection`1"
#define IComparerOf         "class System.Collections.Generic.IComparer`1"
#define IEqualityComparerOf "class System.Collections.Generic.IEqualityComparer`1"
#define ComparerOf          "class System.Collections.Generic.Comparer`1"
#define EqualityComparerOf  "class System.Collections.Generic.EqualityComparer`1"

#define COPY "call void System.Array::Copy(class System.Array, int32, class System.Array, int32, int32)"

// A public method that implements an interface's.
#define IMPLEMENTS  "public virtual final newslot"

{{/* "getter" TYPE NAME FIELD: a property that reads a field. */}}
{{define "getter"}}.method public {{index . 0}} get_{{index . 1}}() {
    ldarg.0  ldfld {{index . 0}} {{index . 2}}  ret
  }{{end}}

{{/* "enum" NAME MEMBER...: members count from zero. */}}
{{define "enum"}}{{$name := index . 0}}.class public sealed {{$name}} extends System.Enum {
  .field public specialname rtspecialname int32 value__
  {{- range $i, $member := slice . 1}}
  .field public static literal valuetype {{$name}} {{$member}} = int32({{$i}})
  {{- end}}
}{{end}}

// Throw holds the checks that several classes make, with .NET's messages.
.class private abstract sealed System.Throw extends System.Object {
  .method assembly static void IfNull(object argument, string name) {
    ldarg argument  brfalse fail
    ret
  fail:
    ldarg name  newobj instance void System.ArgumentNullException::.ctor(string)  throw
  }
  .method assembly static void IfNegative(int32 argument, string name) {
    ldarg argument  ldc.i4.0  blt fail
    ret
  fail:
    ldarg name  ldstr "Non-negative number required."
    newobj instance void System.ArgumentOutOfRangeException::.ctor(string, string)  throw
  }
  .method assembly static void IfChanged(int32 version, int32 seen) {
    ldarg version  ldarg seen  bne.un fail
    ret
  fail:
    ldstr "Collection was modified; enumeration operation may not execute."
    newobj instance void System.InvalidOperationException::.ctor(string)  throw
  }
}
