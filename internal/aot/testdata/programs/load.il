// Loads the assembly that its argument names.
.assembly extern mscorlib {}
.assembly load {}
.method static void Main(string[] args) {
  .entrypoint
  ldarg.0
  ldc.i4.0
  ldelem.ref
  call class [mscorlib]System.Reflection.Assembly [mscorlib]System.Reflection.Assembly::Load(string)
  call void [mscorlib]System.Console::WriteLine(object)
  ret
}
