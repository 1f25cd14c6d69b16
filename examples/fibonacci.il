// A loop, locals and a call: prints the first ten Fibonacci numbers.
.assembly extern mscorlib {}
.assembly fibonacci {}

.method static int64 Fibonacci(int32 n)
{
    .locals init (int64 current, int64 next)
    ldc.i8 1
    stloc next
    br Test
Step:
    ldloc next              // stack: next
    ldloc current
    ldloc next
    add.ovf                 // stack: next, current + next
    stloc next
    stloc current
    ldarg n
    ldc.i4.1
    sub
    starg n
Test:
    ldarg n
    brtrue Step
    ldloc current
    ret
}

.method static void Main()
{
    .entrypoint
    .locals init (int32 i)
Next:
    ldloc i
    call int64 Fibonacci(int32)
    call void [mscorlib]System.Console::WriteLine(int64)
    ldloc i
    ldc.i4.1
    add
    dup
    stloc i
    ldc.i4 10
    blt Next
    ret
}
