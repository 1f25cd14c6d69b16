// String. What loops call often is here; the rest is in Go.

#define COMPARISON    "valuetype System.StringComparison"
#define SPLIT_OPTIONS "valuetype System.StringSplitOptions"
#define CHARS         "valuetype System.ReadOnlySpan`1<char>"
#define LENGTH        "callvirt instance int32 System.String::get_Length()"
#define CHAR_AT       "callvirt instance char System.String::get_Chars(int32)"

{{template "enum" list "System.StringComparison" "CurrentCulture" "CurrentCultureIgnoreCase" "InvariantCulture"
    "InvariantCultureIgnoreCase" "Ordinal" "OrdinalIgnoreCase"}}
{{template "enum" list "System.StringSplitOptions" "None" "RemoveEmptyEntries" "TrimEntries"}}

// Just enough for C#, which joins a string and a char through spans.
.class public sequential sealed System.ReadOnlySpan`1<T> extends System.ValueType {
  .custom instance void System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
  .field assembly !T& _reference
  .field assembly int32 _length
  .method public void .ctor(!T& item) {
    ldarg.0  ldarg item  stfld !0& valuetype System.ReadOnlySpan`1<!T>::_reference
    ldarg.0  ldc.i4.1  stfld int32 valuetype System.ReadOnlySpan`1<!T>::_length
    ret
  }
}

.class public sealed System.String extends System.Object
    implements System.IComparable, class System.IComparable`1<string>, class System.IEquatable`1<string>,
      System.ICloneable, IEnumerableOf<char>, System.Collections.IEnumerable {
  .field private int32 _stringLength
  .field assembly char _firstChar
  .field public static initonly string Empty

  // A string's size depends on the arguments, so newobj calls Ctor instead.
  {{- range list "char[]" "char[], int32, int32" "char, int32" "char*" "int8*"}}
  .method public void .ctor({{.}}) internalcall {}
  .method private static string Ctor({{.}}) internalcall {}
  {{- end}}

  .method public int32 get_Length() internalcall {}
  .method public char get_Chars(int32) internalcall {}
  .method public virtual string ToString() { ldarg.0  ret }
  .method IMPLEMENTS object Clone() { ldarg.0  ret }
  .method public static bool IsNullOrEmpty(string s) {
    ldarg s  brfalse none
    ldarg s  LENGTH  ldc.i4.0  ceq  ret
  none:
    ldc.i4.1  ret
  }
  .method public static bool IsNullOrWhiteSpace(string) internalcall {}
  .method public static string Intern(string) internalcall {}
  .method public static string IsInterned(string) internalcall {}

  .method public static bool Equals(string a, string b) {
    .locals init (int32 i)
    ldarg a  ldarg b  beq same
    ldarg a  brfalse differ
    ldarg b  brfalse differ
    ldarg a  LENGTH  ldarg b  LENGTH  bne.un differ
  next:
    ldloc i  ldarg a  LENGTH  bge same
    ldarg a  ldloc i  CHAR_AT  ldarg b  ldloc i  CHAR_AT  bne.un differ
    ldloc i  ldc.i4.1  add  stloc i
    br next
  same:
    ldc.i4.1  ret
  differ:
    ldc.i4.0  ret
  }
  .method IMPLEMENTS bool Equals(string other) { ldarg.0  ldarg other  call bool System.String::Equals(string, string)  ret }
  .method public virtual bool Equals(object other) {
    ldarg.0  ldarg other  isinst string  call bool System.String::Equals(string, string)  ret
  }
  .method public static bool Equals(string a, string b, COMPARISON how) {
    ldarg a  ldarg b  ldarg how  call int32 System.String::Compare(string, string, COMPARISON)  ldc.i4.0  ceq  ret
  }
  .method public bool Equals(string other, COMPARISON how) {
    ldarg.0  ldarg other  ldarg how  call bool System.String::Equals(string, string, COMPARISON)  ret
  }
  .method public static bool op_Equality(string a, string b) { ldarg a  ldarg b  call bool System.String::Equals(string, string)  ret }
  .method public static bool op_Inequality(string a, string b) {
    ldarg a  ldarg b  call bool System.String::Equals(string, string)  ldc.i4.0  ceq  ret
  }
  // FNV-1a.
  .method public virtual int32 GetHashCode() {
    .locals init (int32 i, int32 hash)
    ldc.i4 0x811C9DC5  stloc hash
    br test
  next:
    ldloc hash  ldarg.0  ldloc i  CHAR_AT  xor  ldc.i4 0x01000193  mul  stloc hash
    ldloc i  ldc.i4.1  add  stloc i
  test:
    ldloc i  ldarg.0  LENGTH  blt next
    ldloc hash  ret
  }

  .method public static int32 Compare(string, string) internalcall {}
  .method public static int32 Compare(string, string, bool ignoreCase) internalcall {}
  .method public static int32 Compare(string, string, COMPARISON) internalcall {}
  .method public static int32 CompareOrdinal(string, string) internalcall {}
  .method IMPLEMENTS int32 CompareTo(string other) { ldarg.0  ldarg other  call int32 System.String::Compare(string, string)  ret }
  .method IMPLEMENTS int32 CompareTo(object other) {
    ldarg other  isinst string  ldarg other  bne.un fail
    ldarg.0  ldarg other  castclass string  call int32 System.String::Compare(string, string)  ret
  fail:
    ldstr "Object must be of type String."  newobj instance void System.ArgumentException::.ctor(string)  throw
  }

  {{- range list "char" "string" "string, COMPARISON"}}
  .method public bool Contains({{.}}) internalcall {}
  .method public bool StartsWith({{.}}) internalcall {}
  .method public bool EndsWith({{.}}) internalcall {}
  .method public int32 LastIndexOf({{.}}) internalcall {}
  .method public int32 IndexOf({{.}}) internalcall {}
  {{- end}}
  .method public int32 IndexOf(char, int32 start) internalcall {}
  .method public int32 IndexOf(string, int32 start) internalcall {}
  .method public int32 IndexOf(string, int32 start, COMPARISON) internalcall {}
  .method public int32 IndexOfAny(char[]) internalcall {}

  {{- range list "object" "object, object" "object, object, object" "object[]" "string, string" "string, string, string"
      "string, string, string, string" "string[]" "IEnumerableOf<string>"}}
  .method public static string Concat({{.}}) internalcall {}
  {{- end}}
  {{- range list "CHARS, CHARS" "CHARS, CHARS, CHARS" "CHARS, CHARS, CHARS, CHARS"}}
  .method public static string Concat({{.}}) internalcall {}
  {{- end}}
  .method public static CHARS op_Implicit(string s) {
    .locals init (CHARS span)
    ldarg s  brfalse done
    ldloca span  ldarg s  ldflda char System.String::_firstChar  stfld !0& CHARS::_reference
    ldloca span  ldarg s  LENGTH  stfld int32 CHARS::_length
  done:
    ldloc span  ret
  }
  {{- range list "string" "char"}}
  .method public static string Join({{.}}, string[]) internalcall {}
  .method public static string Join({{.}}, object[]) internalcall {}
  .method public static string Join<T>({{.}}, IEnumerableOf<!!T>) internalcall {}
  {{- end}}
  .method public static string Join(string, IEnumerableOf<string>) internalcall {}
  {{- range .FormatArguments}}
  .method public static string Format(string, {{.}}) internalcall {}
  .method public static string Format(PROVIDER, string, {{.}}) internalcall {}
  {{- end}}

  .method public string Substring(int32 start) internalcall {}
  .method public string Substring(int32 start, int32 length) internalcall {}
  .method public string Insert(int32 start, string) internalcall {}
  .method public string Remove(int32 start) internalcall {}
  .method public string Remove(int32 start, int32 count) internalcall {}
  .method public string Replace(char, char) internalcall {}
  .method public string Replace(string, string) internalcall {}
  .method public char[] ToCharArray() internalcall {}
  .method public string[] Split(char[]) internalcall {}
  {{- range list "char" "char[]" "string" "string[]"}}
  .method public string[] Split({{.}}, SPLIT_OPTIONS) internalcall {}
  {{- end}}
  {{- range list "Trim" "TrimStart" "TrimEnd"}}
  .method public string {{.}}() internalcall {}
  .method public string {{.}}(char) internalcall {}
  .method public string {{.}}(char[]) internalcall {}
  {{- end}}
  {{- range list "PadLeft" "PadRight"}}
  .method public string {{.}}(int32 width) internalcall {}
  .method public string {{.}}(int32 width, char) internalcall {}
  {{- end}}
  {{- range list "ToUpper" "ToLower" "ToUpperInvariant" "ToLowerInvariant"}}
  .method public string {{.}}() internalcall {}
  {{- end}}

  .method private virtual final newslot IEnumeratorOf<char> GetGenericEnumerator() {
    .override method instance IEnumeratorOf<!0> IEnumerableOf<char>::GetEnumerator()
    ldarg.0  call instance char[] System.String::ToCharArray()
    newobj instance void class System.VectorEnumerator`1<char>::.ctor(!0[])  ret
  }
  .method private virtual final newslot ENUMERATOR GetObjectEnumerator() {
    .override System.Collections.IEnumerable::GetEnumerator
    ldarg.0  call instance IEnumeratorOf<char> System.String::GetGenericEnumerator()  ret
  }
}
