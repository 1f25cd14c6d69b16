// Object, the other roots of the type system, and the runtime's handles.

.class public System.Object {
  .method public void .ctor() { ret }
  .method public virtual newslot string ToString() {
    ldarg.0  call instance TYPE System.Object::GetType()
    callvirt instance string System.Object::ToString()  ret
  }
  .method public virtual newslot bool Equals(object other) { ldarg.0  ldarg other  ceq  ret }
  .method public virtual newslot int32 GetHashCode() {
    ldarg.0  call int32 System.Runtime.CompilerServices.RuntimeHelpers::GetHashCode(object)  ret
  }
  .method family virtual newslot void Finalize() { ret }
  .method public TYPE GetType() internalcall {}
  .method famorassem object MemberwiseClone() internalcall {}
  .method public static bool ReferenceEquals(object a, object b) { ldarg a  ldarg b  ceq  ret }
  .method public static bool Equals(object a, object b) {
    ldarg a  ldarg b  beq same
    ldarg a  brfalse differ
    ldarg b  brfalse differ
    ldarg a  ldarg b  callvirt instance bool System.Object::Equals(object)  ret
  same:
    ldc.i4.1  ret
  differ:
    ldc.i4.0  ret
  }
}

.class public abstract System.ValueType extends System.Object {
  .method family void .ctor() { ret }
  .method public virtual bool Equals(object) internalcall {}
  .method public virtual int32 GetHashCode() internalcall {}
  .method public virtual string ToString() { ldarg.0  call instance string System.Object::ToString()  ret }
}

.class public sequential sealed System.Void extends System.ValueType {}

.class public sequential sealed System.TypedReference extends System.ValueType {
  .custom instance void System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
  .field private uint8& _value
  .field private native int _type
}

.class public sequential sealed System.RuntimeTypeHandle extends System.ValueType {
  .field assembly class System.RuntimeType m_type
  .method public native int get_Value() internalcall {}
  .method public bool Equals(valuetype System.RuntimeTypeHandle other) {
    ldarg.0  ldfld class System.RuntimeType System.RuntimeTypeHandle::m_type
    ldarga other  ldfld class System.RuntimeType System.RuntimeTypeHandle::m_type
    ceq  ret
  }
}

{{range list "Method" "Field"}}
.class public sequential sealed System.Runtime{{.}}Handle extends System.ValueType {
  .field private native int m_value
  {{template "getter" list "native int" "Value" (print "System.Runtime" . "Handle::m_value")}}
}
{{end}}

.class public sequential sealed System.RuntimeArgumentHandle extends System.ValueType {
  .custom instance void System.Runtime.CompilerServices.IsByRefLikeAttribute::.ctor()
  .field private native int m_ptr
}

.class public abstract sealed System.Runtime.CompilerServices.RuntimeHelpers extends System.Object {
  .method public static int32 GetHashCode(object) internalcall {}
  .method public static void InitializeArray(ARRAY, valuetype System.RuntimeFieldHandle) internalcall {}
  .method public static object GetObjectValue(object) internalcall {}
  .method public static void RunClassConstructor(valuetype System.RuntimeTypeHandle) internalcall {}
  .method public static int32 get_OffsetToStringData() { ldc.i4 12  ret }
}

// The runtime knows attributes and custom modifiers by name. These are the ones that programs also resolve.
.class public abstract System.Attribute extends System.Object {
  .method family void .ctor() { ret }
}

{{range list "FlagsAttribute" "ThreadStaticAttribute" "STAThreadAttribute" "ParamArrayAttribute"
    "Runtime.CompilerServices.IsByRefLikeAttribute" "Runtime.CompilerServices.IsReadOnlyAttribute"
    "Runtime.CompilerServices.CompilerGeneratedAttribute"
    "Runtime.InteropServices.InAttribute" "Runtime.InteropServices.OutAttribute"}}
.class public sealed System.{{.}} extends System.Attribute {
  .method public void .ctor() { ret }
}
{{end}}

{{range list "CallConvCdecl" "CallConvStdcall" "CallConvThiscall" "CallConvFastcall" "IsBoxed" "IsByValue"
    "IsConst" "IsCopyConstructed" "IsExplicitlyDereferenced" "IsExternalInit" "IsImplicitlyDereferenced"
    "IsLong" "IsSignUnspecifiedByte" "IsUdtReturn" "IsVolatile"}}
.class public abstract sealed System.Runtime.CompilerServices.{{.}} extends System.Object {}
{{end}}
