// Delegates. The runtime knows the fields by name, and supplies each type's constructor and Invoke.

#define DELEGATE "class System.Delegate"

{{define "delegateOperators"}}
  .method public static bool op_Equality({{.}} a, {{.}} b) { ldarg a  ldarg b  call bool System.Object::Equals(object, object)  ret }
  .method public static bool op_Inequality({{.}} a, {{.}} b) {
    ldarg a  ldarg b  call bool System.Object::Equals(object, object)  ldc.i4.0  ceq  ret
  }
{{- end}}

.class public abstract System.Delegate extends System.Object implements System.ICloneable {
  .field assembly object _target
  .field assembly native int _methodPtr
  .field assembly native int _methodPtrAux

  .method public static DELEGATE Combine(DELEGATE, DELEGATE) internalcall {}
  .method public static DELEGATE Remove(DELEGATE, DELEGATE) internalcall {}
  .method public DELEGATE[] GetInvocationList() internalcall {}
  .method public object get_Target() internalcall {}
  .method public virtual bool Equals(object) internalcall {}
  .method public virtual int32 GetHashCode() {
    ldarg.0  call instance TYPE System.Object::GetType()  callvirt instance int32 System.Object::GetHashCode()  ret
  }
  .method IMPLEMENTS object Clone() { ldarg.0  call instance object System.Object::MemberwiseClone()  ret }
  {{- template "delegateOperators" "DELEGATE"}}
}

.class public abstract System.MulticastDelegate extends System.Delegate {
  .field private object _invocationList
  .field private native int _invocationCount
  {{- template "delegateOperators" "class System.MulticastDelegate"}}
}

{{/* "delegate" NAME RESULT PARAMETERS */}}
{{define "delegate"}}.class public sealed System.{{index . 0}} extends System.MulticastDelegate {
  .method public void .ctor(object, native int) runtime {}
  .method public virtual newslot {{index . 1}} Invoke({{index . 2}}) runtime {}
}{{end}}

{{template "delegate" list "Action" "void" ""}}
{{template "delegate" list "Func`1<+TResult>" "!TResult" ""}}
{{template "delegate" list "Action`1<-T>" "void" "!T"}}
{{template "delegate" list "Func`2<-T, +TResult>" "!TResult" "!T"}}
{{template "delegate" list "Predicate`1<-T>" "bool" "!T"}}
{{template "delegate" list "Comparison`1<-T>" "int32" "!T, !T"}}
{{template "delegate" list "Converter`2<-TInput, +TOutput>" "!TOutput" "!TInput"}}
{{template "delegate" list "AsyncCallback" "void" "class System.IAsyncResult"}}
{{template "delegate" list "EventHandler" "void" "object, class System.EventArgs"}}
{{template "delegate" list "EventHandler`1<-TEventArgs>" "void" "object, !TEventArgs"}}

{{$declared := "-T1, -T2"}}{{$parameters := "!T1, !T2"}}
{{- range $i := 15}}{{$count := add $i 2}}{{$next := add $i 3}}
{{template "delegate" list (printf "Action`%d<%s>" $count $declared) "void" $parameters}}
{{template "delegate" list (printf "Func`%d<%s, +TResult>" $next $declared) "!TResult" $parameters}}
{{- $declared = printf "%s, -T%d" $declared $next}}{{$parameters = printf "%s, !T%d" $parameters $next}}
{{- end}}

.class public beforefieldinit System.EventArgs extends System.Object {
  .field public static initonly class System.EventArgs Empty
  .method private static void .cctor() {
    newobj instance void System.EventArgs::.ctor()  stsfld class System.EventArgs System.EventArgs::Empty  ret
  }
  .method public void .ctor() { ret }
}
