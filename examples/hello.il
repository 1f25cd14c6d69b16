// The smallest program: cil run examples/hello.il
.assembly extern mscorlib {}
.assembly hello {}

.method static void Main()
{
    .entrypoint
    ldstr "Hello, world!"
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}
