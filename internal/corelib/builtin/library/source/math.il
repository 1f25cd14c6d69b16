// Math, MathF and Random.

{{template "enum" list "System.MidpointRounding" "ToEven" "AwayFromZero" "ToZero" "ToNegativeInfinity" "ToPositiveInfinity"}}

{{define "realFunctions"}}{{$real := .}}
  {{- range list "Acos" "Acosh" "Asin" "Asinh" "Atan" "Atanh" "Cbrt" "Ceiling" "Cos" "Cosh" "Exp" "Floor" "Log"
      "Log2" "Log10" "Round" "Sin" "Sinh" "Sqrt" "Tan" "Tanh" "Truncate"}}
  .method public static {{$real}} {{.}}({{$real}}) internalcall {}
  {{- end}}
  .method public static {{.}} Atan2({{.}}, {{.}}) internalcall {}
  .method public static {{.}} Pow({{.}}, {{.}}) internalcall {}
{{- end}}

.class public abstract sealed System.MathF extends System.Object {
  {{- template "realFunctions" "float32"}}
  .method public static float32 Abs(float32 x) { ldarg x  call float32 System.Math::Abs(float32)  ret }
  {{- range list "Max" "Min"}}
  .method public static float32 {{.}}(float32 a, float32 b) { ldarg a  ldarg b  call float32 System.Math::{{.}}(float32, float32)  ret }
  {{- end}}
}

.class public abstract sealed System.Math extends System.Object {
  {{- template "realFunctions" "float64"}}
  .method public static float64 FusedMultiplyAdd(float64, float64, float64) internalcall {}
  .method public static float64 IEEERemainder(float64, float64) internalcall {}
  .method public static float64 Round(float64, int32 digits) internalcall {}
  .method public static float64 Round(float64, valuetype System.MidpointRounding) internalcall {}
  .method public static float64 Round(float64, int32 digits, valuetype System.MidpointRounding) internalcall {}
  .method public static float64 Log(float64 x, float64 base) {
    ldarg base  ldc.r8 1.0  beq undefined
    ldarg x  ldc.r8 1.0  beq divide
    ldarg base  ldc.r8 0.0  beq undefined
    ldarg base  call bool System.Double::IsPositiveInfinity(float64)  brtrue undefined
  divide:
    ldarg x  call float64 System.Math::Log(float64)  ldarg base  call float64 System.Math::Log(float64)  div  ret
  undefined:
    ldc.r8 float64(0xFFF8000000000000)  ret
  }
  .method public static int64 BigMul(int32 a, int32 b) { ldarg a  conv.i8  ldarg b  conv.i8  mul  ret }
  {{- range list "int32" "int64"}}
  .method public static {{.}} DivRem({{.}} a, {{.}} b, {{.}}& remainder) {
    ldarg remainder  ldarg a  ldarg b  rem  stobj {{.}}
    ldarg a  ldarg b  div  ret
  }
  {{- end}}

{{- range $type := .Portable}}{{if .IsNumber}}
  {{- range $name, $keepFirst := pairs "Max" "bgt" "Min" "blt"}}
  .method public static {{$type.IL}} {{$name}}({{$type.IL}} a, {{$type.IL}} b) {
    ldarg a  ldarg b  {{$keepFirst}}{{$type.Un}} first
    {{- if $type.IsFloat}}
    ldarg a  ldarg a  bne.un first // NaN wins
    ldarg a  ldarg b  bne.un second
    ldc.r8 1.0  ldarg a  div  ldc.r8 0.0  {{$keepFirst}} first // -0 is less than +0
  second:
    {{- end}}
    ldarg b  ret
  first:
    ldarg a  ret
  }
  {{- end}}
  .method public static {{.IL}} Clamp({{.IL}} x, {{.IL}} low, {{.IL}} high) {
    ldarg low  ldarg high  bgt{{.Un}} fail
    ldarg x  ldarg low  blt{{.Un}} below
    ldarg x  ldarg high  bgt{{.Un}} above
    ldarg x  ret
  below:
    ldarg low  ret
  above:
    ldarg high  ret
  fail:
    ldstr "'{0}' cannot be greater than {1}."  ldarg low  box {{.IL}}  ldarg high  box {{.IL}}
    call string System.String::Format(string, object, object)
    newobj instance void System.ArgumentException::.ctor(string)  throw
  }
  {{- if not .Un}}
  .method public static int32 Sign({{.IL}} x) {
    {{- if .IsFloat}}
    ldarg x  ldarg x  beq number
    ldstr "Function does not accept floating point Not-a-Number values."
    newobj instance void System.ArithmeticException::.ctor(string)  throw
  number:
    {{- end}}
    ldarg x  ldc.i4.0  conv.{{.Code}}  cgt  ldarg x  ldc.i4.0  conv.{{.Code}}  clt  sub  ret
  }
  {{- if .IsFloat}}
  .method public static {{.IL}} Abs({{.IL}}) internalcall {}
  {{- else}}
  .method public static {{.IL}} Abs({{.IL}} x) {
    ldarg x  ldc.i4.0  conv.{{.Code}}  bge done
    ldarg x  neg  conv.{{.Code}}  starg x
    ldarg x  ldc.i4.0  conv.{{.Code}}  bge done
    ldstr "Negating the minimum value of a twos complement number is invalid."
    newobj instance void System.OverflowException::.ctor(string)  throw
  done:
    ldarg x  ret
  }
  {{- end}}
  {{- end}}
{{- end}}{{end}}
}

// A seed gives the numbers that it gives on .NET.
.class public System.Random extends System.Object {
  .field private int32[] _state
  .method public void .ctor() { ldarg.0  call int32 System.Random::AnySeed()  call instance void System.Random::Seed(int32)  ret }
  .method public void .ctor(int32 seed) { ldarg.0  ldarg seed  call instance void System.Random::Seed(int32)  ret }
  .method private static int32 AnySeed() internalcall {}
  .method private void Seed(int32) internalcall {}
  .method public virtual newslot int32 Next() internalcall {}
  .method public virtual newslot int32 Next(int32 limit) internalcall {}
  .method public virtual newslot int32 Next(int32 low, int32 limit) internalcall {}
  .method public virtual newslot float64 NextDouble() internalcall {}
}
