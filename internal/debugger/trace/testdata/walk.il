.class Walker {
  .field public float64 x
  .field public string name
  .field public int32[] path
  .method public specialname rtspecialname instance void .ctor() {
    ldarg.0  ldstr "walker"  stfld string Walker::name
    ldarg.0  ldc.i4 100  newarr int32  stfld int32[] Walker::path
    ret
  }
  .method public instance void Move(int32 by) {
    ldarg.0  dup  ldfld float64 Walker::x  ldarg by  conv.r8  ldc.r8 7.0  div  add  stfld float64 Walker::x
    ret
  }
}
.method static void Main() {
  .entrypoint
  .locals init (class Walker w, int32 i)
  newobj instance void Walker::.ctor()  stloc w
Again:
  ldloc w  ldloc i  call instance void Walker::Move(int32)
  ldloc i  ldc.i4.1  add  stloc i
  br Again
}
