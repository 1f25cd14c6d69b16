// Prints its first argument, and exits with their number less one.
.assembly extern mscorlib {}
.assembly echo {}
.method static int32 Main(string[] args) {
  .entrypoint
  ldarg.0
  ldc.i4.0
  ldelem.ref
  call void [mscorlib]System.Console::WriteLine(string)
  ldarg.0
  ldlen
  conv.i4
  ldc.i4.1
  sub
  ret
}
