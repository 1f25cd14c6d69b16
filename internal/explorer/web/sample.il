// Press Run, or Step through to watch the stack.
.assembly extern mscorlib {}
.assembly playground {}

.method static int32 Factorial(int32 n)
{
    ldarg n
    ldc.i4.1
    bgt Recurse
    ldc.i4.1
    ret
Recurse:
    ldarg n
    ldarg n
    ldc.i4.1
    sub
    call int32 Factorial(int32)
    mul.ovf
    ret
}

.method static void Main()
{
    .entrypoint
    ldstr "4! = {0}"
    ldc.i4.4
    call int32 Factorial(int32)
    box int32
    call void [mscorlib]System.Console::WriteLine(string, object)
    ret
}
