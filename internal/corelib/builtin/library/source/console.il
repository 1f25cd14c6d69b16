// Console. Its two writers are the only TextWriters.

#define WRITER "class System.IO.TextWriter"

{{/* "writes" MODIFIERS DATA */}}
{{define "writes"}}{{$modifiers := index . 0}}{{$data := index . 1}}
  .method {{$modifiers}} void WriteLine() internalcall {}
  {{- range $name := list "Write" "WriteLine"}}
  {{- range list "bool" "char" "int32" "uint32" "int64" "uint64" "float32" "float64" "string" "char[]" "object"}}
  .method {{$modifiers}} void {{$name}}({{.}}) internalcall {}
  {{- end}}
  {{- range $data.FormatArguments}}
  .method {{$modifiers}} void {{$name}}(string, {{.}}) internalcall {}
  {{- end}}
  {{- end}}
{{- end}}

.class public System.IO.TextWriter extends System.Object {
  .field private bool _isError
  .method assembly void .ctor(bool isError) { ldarg.0  ldarg isError  stfld bool System.IO.TextWriter::_isError  ret }
  {{- template "writes" list "public" .}}
  .method public void Flush() { ret } // nothing is buffered
}

.class public abstract sealed beforefieldinit System.Console extends System.Object {
  .field private static initonly WRITER s_out
  .field private static initonly WRITER s_error
  .method private static void .cctor() {
    ldc.i4.0  newobj instance void System.IO.TextWriter::.ctor(bool)  stsfld WRITER System.Console::s_out
    ldc.i4.1  newobj instance void System.IO.TextWriter::.ctor(bool)  stsfld WRITER System.Console::s_error
    ret
  }
  .method public static WRITER get_Out() { ldsfld WRITER System.Console::s_out  ret }
  .method public static WRITER get_Error() { ldsfld WRITER System.Console::s_error  ret }
  {{- template "writes" list "public static" .}}
  .method public static string ReadLine() internalcall {}
  .method public static int32 Read() internalcall {}
  .method public static valuetype System.ConsoleKeyInfo ReadKey(bool intercept) internalcall {}
  .method public static valuetype System.ConsoleKeyInfo ReadKey() {
    ldc.i4.0  call valuetype System.ConsoleKeyInfo System.Console::ReadKey(bool)  ret
  }
}

.class public sequential sealed System.ConsoleKeyInfo extends System.ValueType {
  .field private char _keyChar
  {{template "getter" list "char" "KeyChar" "System.ConsoleKeyInfo::_keyChar"}}
}
