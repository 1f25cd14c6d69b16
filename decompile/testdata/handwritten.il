// Shapes of code and names that no C# compiler produces.
.assembly extern mscorlib {}
.assembly handwritten {}

.method static void Print(int64 n) { ldarg.0 call void [mscorlib]System.Console::WriteLine(int64) ret }

.class public Odd
{
  .field static int32 'class'
  .field static uint8 'two words'

  .method public static int32 Sum(int32 count)
  {
    .locals init (int32 total)
  test:
    ldarg count  ldc.i4.0  ble done
    ldloc total  ldarg count  dup  ldc.i4.1  sub  starg count  add  stloc total
    br test
  done:
    ldloc total  ret
  }

  // A loop with two ways in.
  .method static int32 Tangled(int32 n)
  {
    ldarg n  ldc.i4.1  and  brtrue odd
  even:
    ldarg n  ldc.i4.3  mul  starg n
  odd:
    ldarg n  ldc.i4.1  add  dup  starg n  ldc.i4 100  blt even
    ldarg n  ret
  }

  // Two values go round the loop on the stack.
  .method static int32 Fibonacci(int32 n)
  {
    .locals init (int32 b)
    ldc.i4.0  ldc.i4.1
  again:
    stloc b  ldloc b  add  ldloc b  stsfld int32 Odd::'class'  stloc b  ldsfld int32 Odd::'class'  ldloc b
    ldarg n  ldc.i4.1  sub  dup  starg n  brtrue again
    pop  ret
  }

  .method static void Inexpressible(int64 n) { jmp void Print(int64) }

  .method static void Main()
  {
    .entrypoint
    .locals init (int8 small, bool truth)
    ldc.i4.4  call int32 Odd::Sum(int32)  conv.i8  call void Print(int64)
    ldc.i4.4  call int32 Odd::Tangled(int32)  conv.i8  call void Print(int64)
    ldc.i4.7  call int32 Odd::Tangled(int32)  conv.i8  call void Print(int64)
    ldc.i4.s 10  call int32 Odd::Fibonacci(int32)  conv.i8  call void Print(int64)
    ldc.i4 200  stloc small  ldloc small  conv.u8  call void Print(int64)
    ldc.i4.m1  stsfld uint8 Odd::'two words'  ldsflda uint8 Odd::'two words'  ldind.i1  conv.i8  call void Print(int64)
    ldloc truth  ldc.i4.0  ceq  ldc.i4.5  add  conv.i8  call void Print(int64)
    ldc.i4 0x7FFFFFFF  ldc.i4.2  mul  ldc.i4.3  div.un  conv.u8  call void Print(int64)
    .try { ldc.i4.1  ldc.i4.0  div  pop  leave out }
    catch [mscorlib]System.Object { pop  ldc.i8 -1  call void Print(int64)  leave out }
  out:
    .try { .try { ldnull  throw } fault { ldc.i8 -2  call void Print(int64)  endfault } }
    catch [mscorlib]System.Object { pop  leave end }
  end:
    ldc.r8 2.5  ckfinite  conv.i8  call void Print(int64)
    ret
  }
}
