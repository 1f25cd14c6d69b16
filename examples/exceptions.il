// Protected blocks: a division by zero, a catch and a finally.
.assembly extern mscorlib {}
.assembly exceptions {}

.method static int32 Divide(int32 a, int32 b)
{
    ldarg a
    ldarg b
    div
    ret
}

.method static void Main()
{
    .entrypoint
    .try
    {
        .try
        {
            ldc.i4.1
            ldc.i4.0
            call int32 Divide(int32, int32)
            call void [mscorlib]System.Console::WriteLine(int32)
            leave Done      // the only way out of a protected block
        }
        catch [mscorlib]System.DivideByZeroException
        {
            pop             // a handler starts with the exception on the stack
            ldstr "caught a division by zero"
            call void [mscorlib]System.Console::WriteLine(string)
            leave Done
        }
    }
    finally
    {
        ldstr "finally runs either way"
        call void [mscorlib]System.Console::WriteLine(string)
        endfinally
    }
Done:
    ret
}
