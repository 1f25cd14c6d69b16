// StringBuilder, and the struct that C# builds interpolated strings with.

#define BUILDER        "class System.Text.StringBuilder"
#define BUILDER_CHARS  "char[] System.Text.StringBuilder::_chars"
#define BUILDER_LENGTH "int32 System.Text.StringBuilder::_length"

.class public sealed System.Text.StringBuilder extends System.Object {
  .field private char[] _chars
  .field private int32 _length

  .method public void .ctor() { ldarg.0  ldc.i4 16  call instance void System.Text.StringBuilder::.ctor(int32)  ret }
  .method public void .ctor(int32 capacity) {
    ldarg capacity  ldstr "capacity"  call void System.Throw::IfNegative(int32, string)
    ldarg.0  ldarg capacity  newarr char  stfld BUILDER_CHARS
    ret
  }
  .method public void .ctor(string text) {
    ldarg.0  call instance void System.Text.StringBuilder::.ctor()
    ldarg.0  ldarg text  call instance BUILDER System.Text.StringBuilder::Append(string)  pop
    ret
  }

  {{template "getter" list "int32" "Length" "System.Text.StringBuilder::_length"}}
  .method public void set_Length(int32) internalcall {}
  .method public BUILDER Clear() { ldarg.0  ldc.i4.0  stfld BUILDER_LENGTH  ldarg.0  ret }
  .method public char get_Chars(int32 index) {
    ldarg index  ldarg.0  ldfld BUILDER_LENGTH  bge.un fail
    ldarg.0  ldfld BUILDER_CHARS  ldarg index  ldelem.u2  ret
  fail:
    newobj instance void System.IndexOutOfRangeException::.ctor()  throw
  }
  .method public void set_Chars(int32 index, char c) {
    ldarg index  ldarg.0  ldfld BUILDER_LENGTH  call void System.Array::CheckIndex(int32, int32)
    ldarg.0  ldfld BUILDER_CHARS  ldarg index  ldarg c  stelem.i2
    ret
  }
  .method public virtual string ToString() {
    ldarg.0  ldfld BUILDER_CHARS  ldc.i4.0  ldarg.0  ldfld BUILDER_LENGTH
    newobj instance void System.String::.ctor(char[], int32, int32)  ret
  }

  // Extend makes the text longer by count, which is positive, and returns the address of the new part.
  .method private char& Extend(int32 count) {
    .locals init (int32 start)
    ldarg.0  ldfld BUILDER_LENGTH  stloc start
    ldarg count  ldarg.0  ldfld BUILDER_CHARS  ldlen  conv.i4  ldloc start  sub  ble fits
    ldarg.0  ldarg count  call instance void System.Text.StringBuilder::Reserve(int32)
  fits:
    ldarg.0  ldloc start  ldarg count  add  stfld BUILDER_LENGTH
    ldarg.0  ldfld BUILDER_CHARS  ldloc start  ldelema char  ret
  }
  .method private void Reserve(int32 count) internalcall {}

  .method public BUILDER Append(char c) {
    ldarg.0  ldc.i4.1  call instance char& System.Text.StringBuilder::Extend(int32)  ldarg c  stind.i2
    ldarg.0  ret
  }
  .method public BUILDER Append(string text) {
    ldarg text  call bool System.String::IsNullOrEmpty(string)  brtrue done
    ldarg.0  ldarg text  LENGTH  call instance char& System.Text.StringBuilder::Extend(int32)
    ldarg text  ldflda char System.String::_firstChar
    ldarg text  LENGTH  ldc.i4.2  mul  cpblk
  done:
    ldarg.0  ret
  }
  .method public BUILDER Append(char c, int32 count) {
    ldarg.0  ldarg c  ldarg count  newobj instance void System.String::.ctor(char, int32)
    call instance BUILDER System.Text.StringBuilder::Append(string)  ret
  }
  .method public BUILDER AppendLine() {
    ldarg.0  call string System.Environment::get_NewLine()  call instance BUILDER System.Text.StringBuilder::Append(string)  ret
  }
  .method public BUILDER AppendLine(string text) {
    ldarg.0  ldarg text  call instance BUILDER System.Text.StringBuilder::Append(string)
    call instance BUILDER System.Text.StringBuilder::AppendLine()  ret
  }
  {{- range .Portable}}
  {{- if ne .Name "Char"}}
  .method public BUILDER Append({{.IL}}) internalcall {}
  {{- end}}
  .method public BUILDER Insert(int32, {{.IL}}) internalcall {}
  {{- end}}
  {{- range list "object" "char[]" "BUILDER"}}
  .method public BUILDER Append({{.}}) internalcall {}
  {{- end}}
  {{- range list "object" "char[]" "string"}}
  .method public BUILDER Insert(int32, {{.}}) internalcall {}
  {{- end}}
  {{- range .FormatArguments}}
  .method public BUILDER AppendFormat(string, {{.}}) internalcall {}
  {{- end}}
  .method public BUILDER Remove(int32 start, int32 length) internalcall {}
  .method public BUILDER Replace(char, char) internalcall {}
  .method public BUILDER Replace(string, string) internalcall {}
}

#define HANDLER "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler"

.class public sequential sealed HANDLER extends System.ValueType {
  .custom instance void System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
  .field private BUILDER _text

  .method public void .ctor(int32 literalLength, int32 formattedCount) {
    ldarg.0  ldarg literalLength  ldarg formattedCount  ldc.i4.8  mul  add
    newobj instance void System.Text.StringBuilder::.ctor(int32)  stfld BUILDER HANDLER::_text
    ret
  }
  {{- range list "AppendLiteral" "AppendFormatted"}}
  .method public void {{.}}(string text) {
    ldarg.0  ldfld BUILDER HANDLER::_text  ldarg text  callvirt instance BUILDER System.Text.StringBuilder::Append(string)  pop
    ret
  }
  {{- end}}
  .method public void AppendFormatted(object item, int32 width, string format) {
    ldarg.0  ldarg item  ldarg width  ldarg format  call string HANDLER::FormatItem(object, int32, string)
    call instance void HANDLER::AppendLiteral(string)  ret
  }
  .method private static string FormatItem(object, int32 width, string format) internalcall {}
  {{- range $signature, $arguments := pairs
      "AppendFormatted<T>(!!T item)"                             "box !!T  ldc.i4.0  ldnull"
      "AppendFormatted<T>(!!T item, int32 width)"                "box !!T  ldarg width  ldnull"
      "AppendFormatted<T>(!!T item, string format)"              "box !!T  ldc.i4.0  ldarg format"
      "AppendFormatted<T>(!!T item, int32 width, string format)" "box !!T  ldarg width  ldarg format"
      "AppendFormatted(string item, int32 width, string format)" "ldarg width  ldarg format"}}
  .method public void {{$signature}} {
    ldarg.0  ldarg item  {{$arguments}}  call instance void HANDLER::AppendFormatted(object, int32, string)  ret
  }
  {{- end}}
  .method public string ToStringAndClear() {
    ldarg.0  ldfld BUILDER HANDLER::_text  callvirt instance string System.Object::ToString()
    ldarg.0  ldfld BUILDER HANDLER::_text  callvirt instance BUILDER System.Text.StringBuilder::Clear()  pop
    ret
  }
}
