// Control flow that no C# compiler writes.
.assembly extern mscorlib {}
.assembly flow {}

.class sequential sealed Wide extends [mscorlib]System.ValueType {
  .field public int64 a .field public int64 b .field public int64 c .field public int64 d .field public int64 e
}

.method static void Print(int64) { ldarg.0 call void [mscorlib]System.Console::WriteLine(int64) ret }

// Two values go round on the stack, changing places.
.method static int64 StackLoop(int32 n) {
  .locals init (int64 t, int64 u)
  ldc.i8 1 ldc.i8 1
again:
  stloc t stloc u ldloc t ldloc t ldloc u add
  ldarg n ldc.i4.1 sub dup starg n brtrue again
  xor ret
}

.method static int64 WidenedAtJoin(int32 n) {
  ldarg n brtrue wide
  ldc.i4.m1 br join
wide:
  ldc.i8 0x100000000 conv.i
join:
  conv.i8 ret
}

.method static float64 WidenedByLoop(int32 n) {
  ldc.r4 1
again:
  ldc.r8 0.1 add
  ldarg n ldc.i4.1 sub dup starg n brtrue again
  ret
}

// A loop with two ways in, and a variable that is stored on only one of them.
.method static int64 TwoEntries(int32 n) {
  .locals init (int64 sum, int32 once)
  ldarg n ldc.i4.1 and brtrue second
  ldc.i4.7 stloc once
first:
  ldloc sum ldloc once conv.i8 add stloc sum
second:
  ldloc sum ldc.i8 3 mul ldc.i8 1 add stloc sum
  ldarg n ldc.i4.1 sub dup starg n brtrue first
  ldloc sum ret
}

// The first way into the loop is dead.
.method static int64 DeadEntry(int32 n) {
  .locals init (int64 sum)
  ldc.i4.1 brtrue second
first:
  ldloc sum ldc.i8 5 add stloc sum
second:
  ldarg n ldc.i4.1 sub dup starg n brtrue first
  ldloc sum ret
}

// A catch goes back into its try block, as Visual Basic's Resume does.
.method static int64 Resume(int32 n) {
  .locals init (int64 caught)
  .try {
  start:
    ldarg n brfalse done
    ldnull throw
  done:
    leave out
  } catch [mscorlib]System.NullReferenceException {
    pop
    ldarg n ldc.i4.1 sub starg n
    ldloc caught ldc.i8 1 add stloc caught
    leave start
  }
out:
  ldloc caught ret
}

// Tail calls that pass and return a large struct must not grow the stack.
.method static valuetype Wide Ping(int32 n, valuetype Wide w) {
  ldarg n brtrue more
  ldarg w ret
more:
  ldarga w ldarg w ldfld int64 Wide::e ldarg n conv.i8 add stfld int64 Wide::e
  ldarg n ldc.i4.1 sub ldarg w tail. call valuetype Wide Pong(int32, valuetype Wide) ret
}

.method static valuetype Wide Pong(int32 n, valuetype Wide w) { jmp valuetype Wide Ping(int32, valuetype Wide) }

// Only one of these two is given a struct.
.method static int64 Pack(int32 n, int64 sum) {
  .locals init (valuetype Wide w)
  ldarg n brtrue more
  ldarg sum ret
more:
  ldloca w ldarg sum stfld int64 Wide::c
  ldloc w ldarg n tail. call int64 Unpack(valuetype Wide, int32) ret
}

.method static int64 Unpack(valuetype Wide w, int32 n) {
  ldarg n ldc.i4.1 sub ldarg w ldfld int64 Wide::c ldarg n conv.i8 add
  tail. call int64 Pack(int32, int64) ret
}

.method static int64 CountDown(int32 n, int64 sum) {
  .locals init (int64 fresh)
  ldarg n brtrue more
  ldarg sum ret
more:
  ldloc fresh ldarg n conv.i8 add stloc fresh
  ldarg n ldc.i4.1 sub ldarg sum ldloc fresh add tail. call int64 CountDown(int32, int64) ret
}

.method static int64 SwitchOnNative(native int n) {
  ldarg n switch (zero, one)
  ldc.i8 -1 ret
zero: ldc.i8 10 ret
one: ldc.i8 11 ret
}

.method static int64 Verdict(int32 n) {
  .locals init (int64 which)
  .try {
    .try { ldnull throw } filter { pop ldarg n endfilter } { pop ldc.i8 1 stloc which leave done }
  } catch object { pop ldc.i8 2 stloc which leave done }
done:
  ldloc which ret
}

.method static void Strays() {
  .locals init (typedref unset)
  ldloc unset refanytype call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
  ldnull ceq conv.i8 call void Print(int64)
  .try { ldstr "" callvirt instance void [mscorlib]System.IDisposable::Dispose() leave done }
  catch [mscorlib]System.EntryPointNotFoundException { pop ldc.i8 3 call void Print(int64) leave done }
done:
  ret
}

.method static void Main() {
  .entrypoint
  .locals init (valuetype Wide w)
  ldc.i4.1 call int64 Verdict(int32) call void Print(int64)
  ldc.i4.2 call int64 Verdict(int32) call void Print(int64)
  call void Strays()
  ldc.i4 60 call int64 StackLoop(int32) call void Print(int64)
  ldc.i4.0 call int64 WidenedAtJoin(int32) call void Print(int64)
  ldc.i4.1 call int64 WidenedAtJoin(int32) call void Print(int64)
  ldc.i4.5 call float64 WidenedByLoop(int32) call void [mscorlib]System.Console::WriteLine(float64)
  ldc.i4 20000 call int64 TwoEntries(int32) call void Print(int64)
  ldc.i4 20001 call int64 TwoEntries(int32) call void Print(int64)
  ldc.i4 20000 call int64 DeadEntry(int32) call void Print(int64)
  ldc.i4 9 call int64 Resume(int32) call void Print(int64)
  ldc.i4 3000000 ldloc w call valuetype Wide Ping(int32, valuetype Wide) ldfld int64 Wide::e call void Print(int64)
  ldc.i4 3000000 ldc.i8 0 call int64 Pack(int32, int64) call void Print(int64)
  ldc.i4 3000000 ldc.i8 0 call int64 CountDown(int32, int64) call void Print(int64)
  ldc.i8 1 conv.i call int64 SwitchOnNative(native int) call void Print(int64)
  ldc.i8 0x100000001 conv.i call int64 SwitchOnNative(native int) call void Print(int64)
  ret
}
