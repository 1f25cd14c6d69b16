.assembly extern mscorlib {}
.assembly extern stock {}
.assembly shop {}

.class public Shop.Till extends [stock]Stock.Base
{
  .field public class [stock]Stock.Shelf`1<int32> shelf

  .method public static int32 Sum(int32 n)
  {
    .locals init (int32 total)
    br.s Test
  Step:
    ldloc.0
    ldarg.0
    add
    stloc.0
    ldarg.0
    ldc.i4.1
    sub
    starg.s n
  Test:
    ldarg.0
    brtrue.s Step
    ldloc.0
    ret
  }

  .method public static void Main()
  {
    .entrypoint
    .try
    {
      ldc.i4.3
      call int32 Shop.Till::Sum(int32)
      call !0 class [stock]Stock.Shelf`1<int32>::Take(!0)
      call void [mscorlib]System.Console::WriteLine(int32)
      leave.s Done
    }
    finally { endfinally }
  Done:
    ret
  }

  .method public static int32 Broken()
  {
    ldstr "a needle"
    ret
  }

  .method public static void '<img src=x onerror=alert(1)>\033[2J'()
  {
    ldstr "<script>alert(1)</script> /*06000001*/"
    pop
    call void Shop.Till::'<img src=x onerror=alert(1)>\033[2J'()
    ret
  }
}
