// Nullable<T>. The runtime relies on the order of its fields.

#define NULLABLE "valuetype System.Nullable`1<!T>"

.class public sequential sealed System.Nullable`1<valuetype .ctor (System.ValueType) T> extends System.ValueType {
  .field private bool hasValue
  .field private !T 'value'

  .method public void .ctor(!T item) {
    ldarg.0  ldc.i4.1  stfld bool NULLABLE::hasValue
    ldarg.0  ldarg item  stfld !0 NULLABLE::'value'
    ret
  }
  {{template "getter" list "bool" "HasValue" "NULLABLE::hasValue"}}
  .method public !T get_Value() {
    ldarg.0  ldfld bool NULLABLE::hasValue  brfalse none
    ldarg.0  ldfld !0 NULLABLE::'value'  ret
  none:
    ldstr "Nullable object must have a value."
    newobj instance void System.InvalidOperationException::.ctor(string)  throw
  }
  .method public !T GetValueOrDefault() { ldarg.0  ldfld !0 NULLABLE::'value'  ret }
  .method public !T GetValueOrDefault(!T fallback) {
    ldarg.0  ldfld bool NULLABLE::hasValue  brfalse none
    ldarg.0  ldfld !0 NULLABLE::'value'  ret
  none:
    ldarg fallback  ret
  }
  .method public virtual bool Equals(object other) {
    ldarg.0  ldobj NULLABLE  box NULLABLE  ldarg other  call bool System.Object::Equals(object, object)  ret
  }
  .method public virtual int32 GetHashCode() {
    ldarg.0  ldfld bool NULLABLE::hasValue  brfalse none
    ldarg.0  ldflda !0 NULLABLE::'value'  constrained. !T  callvirt instance int32 System.Object::GetHashCode()  ret
  none:
    ldc.i4.0  ret
  }
  .method public virtual string ToString() {
    ldarg.0  ldobj NULLABLE  box NULLABLE  call string System.String::Concat(object)  ret
  }
  .method public static NULLABLE op_Implicit(!T item) { ldarg item  newobj instance void NULLABLE::.ctor(!0)  ret }
  .method public static !T op_Explicit(NULLABLE item) { ldarga item  call instance !0 NULLABLE::get_Value()  ret }
}
