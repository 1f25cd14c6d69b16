// Inlines a method of Lib, and depends on the layout of its struct without naming it to the linker.
.assembly extern mscorlib {}
.assembly extern Lib {}
.assembly app {}
.method static void Main() {
  .entrypoint
  call int32 [Lib]Lib::Number()
  sizeof [Lib]Pair
  add
  call void [mscorlib]System.Console::WriteLine(int32)
  ret
}
