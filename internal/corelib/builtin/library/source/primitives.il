// The primitive types. Every format provider is taken for the invariant culture.

{{range .Primitives}}{{$self := print "System." .Name}}
.class public sequential sealed {{$self}} extends System.ValueType
    implements System.IComparable, class System.IComparable`1<{{.IL}}>, class System.IEquatable`1<{{.IL}}>
    {{- if ne .Name "Boolean"}}, System.IFormattable{{end}} {
  .field private {{.IL}} m_value

  .method public virtual string ToString() internalcall {}
  .method public string ToString(PROVIDER) internalcall {}
  .method public static {{.IL}} Parse(string) internalcall {}
  .method public static bool TryParse(string, {{.IL}}&) internalcall {}
  {{- if .IsNumber}}
  .method public string ToString(string) internalcall {}
  .method IMPLEMENTS string ToString(string, PROVIDER) internalcall {}
  .method public static {{.IL}} Parse(string, PROVIDER) internalcall {}
  {{- end}}

  .method IMPLEMENTS int32 CompareTo({{.IL}} other) {
  {{- if .IsNarrow}}
    ldarg.0  ldobj {{.IL}}  ldarg other  sub  ret
  {{- else}}
    {{- if .IsFloat}}
    // NaN comes before every number, and equals itself.
    ldarg.0  ldobj {{.IL}}  dup  bne.un unordered
    ldarg other  dup  beq ordered
  unordered:
    ldarg.0  ldobj {{.IL}}  dup  ceq  ldarg other  dup  ceq  sub  ret
  ordered:
    {{- end}}
    ldarg.0  ldobj {{.IL}}  ldarg other  cgt{{.Un}}
    ldarg.0  ldobj {{.IL}}  ldarg other  clt{{.Un}}
    sub  ret
  {{- end}}
  }
  .method IMPLEMENTS int32 CompareTo(object other) {
    ldarg other  brfalse greater
    ldarg other  isinst {{.IL}}  brfalse fail
    ldarg.0  ldarg other  unbox.any {{.IL}}  call instance int32 {{$self}}::CompareTo({{.IL}})  ret
  greater:
    ldc.i4.1  ret
  fail:
    ldstr "Object must be of type {{.Name}}."  newobj instance void System.ArgumentException::.ctor(string)  throw
  }
  .method IMPLEMENTS bool Equals({{.IL}} other) {
  {{- if .IsFloat}}
    ldarg.0  ldarg other  call instance int32 {{$self}}::CompareTo({{.IL}})  ldc.i4.0  ceq  ret
  {{- else}}
    ldarg.0  ldobj {{.IL}}  ldarg other  ceq  ret
  {{- end}}
  }
  .method public virtual bool Equals(object other) {
    ldarg other  isinst {{.IL}}  brfalse differ
    ldarg.0  ldarg other  unbox.any {{.IL}}  call instance bool {{$self}}::Equals({{.IL}})  ret
  differ:
    ldc.i4.0  ret
  }
  .method public virtual int32 GetHashCode() {
  {{- if .IsFloat}}
    // Values that are equal hash alike: both zeros, and every NaN.
    ldarg.0  ldobj {{.IL}}  ldc.r8 0.0  beq zero
    ldarg.0  ldobj {{.IL}}  dup  beq number
    ldc.i4 {{if eq .Size 8}}0x7FF00000{{else}}0x7F800000{{end}}  ret
  zero:
    ldc.i4.0  ret
  number:
  {{- end}}
  {{- if eq .Size 8}}
    ldarg.0  ldind.i8  dup  ldc.i4 32  shr  xor  conv.i4  ret
  {{- else if eq .Size 4}}
    ldarg.0  ldind.i4  ret
  {{- else if eq .Name "Char"}}
    ldarg.0  ldind.u2  ldc.i4 0x10001  mul  ret
  {{- else}}
    ldarg.0  ldobj {{.IL}}  ret
  {{- end}}
  }

  {{- if .IsFloat}}
  .method public static bool IsNaN({{.IL}} x) { ldarg x  ldarg x  ceq  ldc.i4.0  ceq  ret }
  .method public static bool IsFinite({{.IL}} x) { ldarg x  ldarg x  sub  ldc.r8 0.0  ceq  ret }
  .method public static bool IsPositiveInfinity({{.IL}} x) { ldarg x  ldc.r8 float64(0x7FF0000000000000)  ceq  ret }
  .method public static bool IsNegativeInfinity({{.IL}} x) { ldarg x  neg  call bool {{$self}}::IsPositiveInfinity({{.IL}})  ret }
  .method public static bool IsInfinity({{.IL}} x) {
    ldarg x  call {{.IL}} System.Math::Abs({{.IL}})  call bool {{$self}}::IsPositiveInfinity({{.IL}})  ret
  }
  {{- end}}

  {{- if eq .Name "Char"}}
  .method private virtual final newslot string Format(string format, PROVIDER provider) {
    .override System.IFormattable::ToString
    ldarg.0  call instance string System.Char::ToString()  ret
  }
  .method public static string ToString(char) internalcall {}
  {{- range list "Control" "Digit" "Letter" "LetterOrDigit" "Lower" "Number" "Punctuation" "Symbol" "Upper" "WhiteSpace"}}
  .method public static bool Is{{.}}(char) internalcall {}
  {{- end}}
  {{- range list "Lower" "Upper" "LowerInvariant" "UpperInvariant"}}
  .method public static char To{{.}}(char) internalcall {}
  {{- end}}
  {{- end}}

  {{- if or (eq .Name "IntPtr") (eq .Name "UIntPtr")}}{{$native := .}}
  .field public static initonly {{.IL}} Zero
  .method public static int32 get_Size() { sizeof {{.IL}}  ret }
  .method public static bool op_Equality({{.IL}} a, {{.IL}} b) { ldarg a  ldarg b  ceq  ret }
  .method public static bool op_Inequality({{.IL}} a, {{.IL}} b) { ldarg a  ldarg b  ceq  ldc.i4.0  ceq  ret }
  .method public static {{.IL}} op_Addition({{.IL}} a, int32 b) { ldarg a  ldarg b  conv.i  add  ret }
  .method public static {{.IL}} op_Subtraction({{.IL}} a, int32 b) { ldarg a  ldarg b  conv.i  sub  ret }
  .method public void* ToPointer() { ldarg.0  ldind.i  ret }
  .method public static void* op_Explicit({{.IL}} x) { ldarg x  ret }
  .method public static {{.IL}} op_Explicit(void* x) { ldarg x  ret }
  {{- range $.Primitives}}{{if and .IsInteger (ge .Size 4) (eq .Un $native.Un) (ne .Name $native.Name)}}
  .method public void .ctor({{.IL}} x) { ldarg.0  ldarg x  conv.{{$native.Code}}  stind.i  ret }
  .method public {{.IL}} To{{.Name}}() { ldarg.0  ldind.i  conv.ovf.{{.Code}}{{.Un}}  ret }
  .method public static {{.IL}} op_Explicit({{$native.IL}} x) { ldarg x  conv.ovf.{{.Code}}{{.Un}}  ret }
  .method public static {{$native.IL}} op_Explicit({{.IL}} x) { ldarg x  conv.{{$native.Code}}  ret }
  {{- end}}{{end}}
  {{- end}}
}
{{end}}

.class public System.Globalization.CultureInfo extends System.Object implements System.IFormatProvider {
  .field private static initonly class System.Globalization.CultureInfo s_invariant
  .method private static void .cctor() {
    newobj instance void System.Globalization.CultureInfo::.ctor()
    stsfld class System.Globalization.CultureInfo System.Globalization.CultureInfo::s_invariant  ret
  }
  .method private void .ctor() { ret }
  .method public static class System.Globalization.CultureInfo get_InvariantCulture() {
    ldsfld class System.Globalization.CultureInfo System.Globalization.CultureInfo::s_invariant  ret
  }
  .method private virtual final newslot object NoFormat(TYPE format) {
    .override System.IFormatProvider::GetFormat
    ldnull  ret
  }
}
