// Conversions between primitives, text and bytes.

.class public abstract sealed System.Convert extends System.Object {
{{- range $to := .Portable}}
  {{- range $.Portable}}
  .method public static {{$to.IL}} To{{$to.Name}}({{.IL}}) internalcall {}
  {{- end}}
  .method public static {{.IL}} To{{.Name}}(object) internalcall {}
  .method public static {{.IL}} To{{.Name}}(string) internalcall {}
  .method public static {{.IL}} To{{.Name}}(string, PROVIDER) internalcall {}
  .method public static string ToString({{.IL}}) internalcall {}
{{- end}}
  .method public static string ToString(object) internalcall {}
{{- range list "uint8" "int16" "int32" "int64"}}
  .method public static string ToString({{.}}, int32 toBase) internalcall {}
{{- end}}
  .method public static int32 ToInt32(string, int32 fromBase) internalcall {}
  .method public static int64 ToInt64(string, int32 fromBase) internalcall {}
}

.class public abstract sealed System.BitConverter extends System.Object {
  .method public static int64 DoubleToInt64Bits(float64 x) { ldarga x  ldind.i8  ret }
  .method public static float64 Int64BitsToDouble(int64 x) { ldarga x  ldind.r8  ret }
  .method public static int32 SingleToInt32Bits(float32 x) { ldarga x  ldind.i4  ret }
  .method public static float32 Int32BitsToSingle(int32 x) { ldarga x  ldind.r4  ret }
{{- range .Portable}}{{if gt .Size 1}}
  .method public static uint8[] GetBytes({{.IL}} x) {
    sizeof {{.IL}}  newarr uint8
    dup  ldc.i4.0  ldelema uint8  ldarg x  stobj {{.IL}}
    ret
  }
  .method public static {{.IL}} To{{.Name}}(uint8[] bytes, int32 start) {
    ldarg bytes  ldarg start  sizeof {{.IL}}  call void System.BitConverter::CheckRange(uint8[], int32, int32)
    ldarg bytes  ldarg start  ldelema uint8  unaligned. 1  ldobj {{.IL}}  ret
  }
{{- end}}{{end}}
  .method private static void CheckRange(uint8[], int32 start, int32 size) internalcall {}
}
