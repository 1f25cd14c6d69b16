// Types as values, and enums. There is no reflection over members.

.class public abstract System.Reflection.MemberInfo extends System.Object {
  .method public string get_Name() internalcall {}
}

.class public abstract System.Type extends System.Reflection.MemberInfo {
  .method public static TYPE GetTypeFromHandle(valuetype System.RuntimeTypeHandle handle) {
    ldarga handle  ldfld class System.RuntimeType System.RuntimeTypeHandle::m_type  ret
  }
  .method public valuetype System.RuntimeTypeHandle get_TypeHandle() {
    .locals init (valuetype System.RuntimeTypeHandle handle)
    ldloca handle  ldarg.0  castclass System.RuntimeType  stfld class System.RuntimeType System.RuntimeTypeHandle::m_type
    ldloc handle  ret
  }
  .method public static bool op_Equality(TYPE a, TYPE b) { ldarg a  ldarg b  ceq  ret }
  .method public static bool op_Inequality(TYPE a, TYPE b) { ldarg a  ldarg b  ceq  ldc.i4.0  ceq  ret }
  .method public bool Equals(TYPE other) { ldarg.0  ldarg other  ceq  ret }
  .method public virtual string ToString() internalcall {}
  .method public string get_FullName() internalcall {}
  .method public string get_Namespace() internalcall {}
  .method public TYPE get_BaseType() internalcall {}
  .method public TYPE GetElementType() internalcall {}
  .method public TYPE MakeArrayType() internalcall {}
  .method public TYPE[] GetGenericArguments() internalcall {}
  {{- range list "Abstract" "Array" "ByRef" "Class" "Enum" "GenericType" "Interface" "Pointer" "Primitive" "Sealed" "ValueType"}}
  .method public bool get_Is{{.}}() internalcall {}
  {{- end}}
  .method public bool IsAssignableFrom(TYPE) internalcall {}
  .method public bool IsSubclassOf(TYPE) internalcall {}
  .method public bool IsInstanceOfType(object) internalcall {}
}

.class private sealed System.RuntimeType extends System.Type {
  .field private native int m_handle
}

.class public abstract sealed System.Activator extends System.Object {
  .method public static object CreateInstance(TYPE) internalcall {}
  .method public static !!T CreateInstance<T>() {
    ldtoken !!T  call TYPE System.Type::GetTypeFromHandle(valuetype System.RuntimeTypeHandle)
    call object System.Activator::CreateInstance(TYPE)  unbox.any !!T  ret
  }
}

#define ENUM_PARAMETER "valuetype .ctor (System.Enum) TEnum"

// Where a member comes in two forms, one takes the enum's type as an argument and the other as TEnum.
.class public abstract System.Enum extends System.ValueType implements System.IComparable, System.IFormattable {
  .method public virtual string ToString() internalcall {}
  .method public string ToString(string) internalcall {}
  .method IMPLEMENTS string ToString(string, PROVIDER) internalcall {}
  .method public virtual bool Equals(object) internalcall {}
  .method public virtual int32 GetHashCode() internalcall {}
  .method IMPLEMENTS int32 CompareTo(object) internalcall {}
  .method public bool HasFlag(class System.Enum) internalcall {}

  .method public static TYPE GetUnderlyingType(TYPE) internalcall {}
  .method public static string GetName(TYPE, object) internalcall {}
  .method public static bool IsDefined(TYPE, object) internalcall {}
  .method public static string[] GetNames(TYPE) internalcall {}
  .method public static string[] GetNames<ENUM_PARAMETER>() internalcall {}
  .method public static ARRAY GetValues(TYPE) internalcall {}
  .method public static !!TEnum[] GetValues<ENUM_PARAMETER>() internalcall {}
  {{- range list "" ", bool ignoreCase"}}
  .method public static object Parse(TYPE, string{{.}}) internalcall {}
  .method public static !!TEnum Parse<valuetype .ctor TEnum>(string{{.}}) internalcall {}
  .method public static bool TryParse<valuetype .ctor TEnum>(string{{.}}, !!TEnum&) internalcall {}
  {{- end}}
}
