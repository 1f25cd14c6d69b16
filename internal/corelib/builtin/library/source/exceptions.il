// Exceptions. The runtime knows Exception's fields by name.

.class public System.Exception extends System.Object {
  .field assembly string _message
  .field private EXCEPTION _innerException
  .field private object _stackTrace

  .method public void .ctor() { ret }
  .method public void .ctor(string message) { ldarg.0  ldarg message  stfld string System.Exception::_message  ret }
  .method public void .ctor(string message, EXCEPTION inner) {
    ldarg.0  ldarg message  stfld string System.Exception::_message
    ldarg.0  ldarg inner  stfld EXCEPTION System.Exception::_innerException
    ret
  }
  .method public virtual newslot string get_Message() {
    ldarg.0  ldfld string System.Exception::_message  dup  brtrue done
    pop  ldstr "Exception of type '{0}' was thrown."  ldarg.0  call instance TYPE System.Object::GetType()
    call string System.String::Format(string, object)
  done:
    ret
  }
  {{template "getter" list "EXCEPTION" "InnerException" "System.Exception::_innerException"}}
  .method public virtual newslot EXCEPTION GetBaseException() {
    ldarg.0
  next:
    dup  ldfld EXCEPTION System.Exception::_innerException  brfalse done
    ldfld EXCEPTION System.Exception::_innerException  br next
  done:
    ret
  }
  .method public virtual newslot string get_StackTrace() internalcall {}
  .method public virtual string ToString() internalcall {}
  .method public TYPE GetType() { ldarg.0  call instance TYPE System.Object::GetType()  ret }
}

{{/* "constructors" BASE MESSAGE: those that every exception has. A null message means the usual one. */}}
{{define "constructors"}}{{$base := index . 0 -}}
  .method public void .ctor() { ldarg.0  ldnull  ldnull  call instance void .this::.ctor(string, EXCEPTION)  ret }
  .method public void .ctor(string message, EXCEPTION inner) {
    ldarg.0  ldarg message  dup  brtrue given
    pop  ldstr "{{index . 1}}"
  given:
    ldarg inner  call instance void System.{{$base}}::.ctor(string, EXCEPTION)  ret
  }
{{- end}}

{{define "messageConstructor" -}}
  .method public void .ctor(string message) { ldarg.0  ldarg message  ldnull  call instance void .this::.ctor(string, EXCEPTION)  ret }
{{- end}}

{{range list
  (list "SystemException" "Exception" "System error.")
  (list "ApplicationException" "Exception" "Error in the application.")
  (list "AccessViolationException" "SystemException" "Attempted to read or write protected memory. This is often an indication that other memory is corrupt.")
  (list "ArithmeticException" "SystemException" "Overflow or underflow in the arithmetic operation.")
  (list "ArrayTypeMismatchException" "SystemException" "Attempted to access an element as a type incompatible with the array.")
  (list "BadImageFormatException" "SystemException" "Format of the executable (.exe) or library (.dll) is invalid.")
  (list "DivideByZeroException" "ArithmeticException" "Attempted to divide by zero.")
  (list "DllNotFoundException" "TypeLoadException" "Dll was not found.")
  (list "EntryPointNotFoundException" "TypeLoadException" "Entry point was not found.")
  (list "FieldAccessException" "MemberAccessException" "Attempted to access a field that is not accessible by the caller.")
  (list "FormatException" "SystemException" "One of the identified items was in an invalid format.")
  (list "IndexOutOfRangeException" "SystemException" "Index was outside the bounds of the array.")
  (list "InvalidCastException" "SystemException" "Specified cast is not valid.")
  (list "InvalidOperationException" "SystemException" "Operation is not valid due to the current state of the object.")
  (list "InvalidProgramException" "SystemException" "Common Language Runtime detected an invalid program.")
  (list "MemberAccessException" "SystemException" "Cannot access member.")
  (list "MethodAccessException" "MemberAccessException" "Attempt to access the method failed.")
  (list "MissingFieldException" "MissingMemberException" "Attempted to access a non-existing field.")
  (list "MissingMemberException" "MemberAccessException" "Attempted to access a missing member.")
  (list "MissingMethodException" "MissingMemberException" "Attempted to access a missing method.")
  (list "MulticastNotSupportedException" "SystemException" "Attempted to add multiple callbacks to a delegate that does not support multicast.")
  (list "NotFiniteNumberException" "ArithmeticException" "Number encountered was not a finite quantity.")
  (list "NotImplementedException" "SystemException" "The method or operation is not implemented.")
  (list "NotSupportedException" "SystemException" "Specified method is not supported.")
  (list "NullReferenceException" "SystemException" "Object reference not set to an instance of an object.")
  (list "OutOfMemoryException" "SystemException" "Insufficient memory to continue the execution of the program.")
  (list "OverflowException" "ArithmeticException" "Arithmetic operation resulted in an overflow.")
  (list "PlatformNotSupportedException" "NotSupportedException" "Operation is not supported on this platform.")
  (list "RankException" "SystemException" "Attempted to operate on an array with the incorrect number of dimensions.")
  (list "StackOverflowException" "SystemException" "Operation caused a stack overflow.")
  (list "TypeAccessException" "TypeLoadException" "Attempt to access the type failed.")
  (list "TypeLoadException" "SystemException" "Failure has occurred while loading a type.")
  (list "Collections.Generic.KeyNotFoundException" "SystemException" "The given key was not present in the dictionary.")
  (list "IO.IOException" "SystemException" "I/O error occurred.")
  (list "IO.FileNotFoundException" "IO.IOException" "Unable to find the specified file.")
  (list "Runtime.AmbiguousImplementationException" "Exception" "Ambiguous implementation found.")
  (list "Security.SecurityException" "SystemException" "Security error.")
  (list "Security.VerificationException" "SystemException" "Operation could destabilize the runtime.")
  (list "Threading.SynchronizationLockException" "SystemException" "Object synchronization method was called from an unsynchronized block of code.")}}
.class public System.{{index . 0}} extends System.{{index . 1}} {
  {{template "constructors" slice . 1}}
  {{template "messageConstructor"}}
}
{{end}}

#define PARAMETER_NAME "string System.ArgumentException::_paramName"

.class public System.ArgumentException extends System.SystemException {
  .field assembly string _paramName
  {{template "constructors" list "SystemException" "Value does not fall within the expected range."}}
  {{template "messageConstructor"}}
  .method public void .ctor(string message, string name) {
    ldarg.0  ldarg message  call instance void System.ArgumentException::.ctor(string)
    ldarg.0  ldarg name  stfld PARAMETER_NAME
    ret
  }
  {{template "getter" list "string" "ParamName" "System.ArgumentException::_paramName"}}
  .method public virtual string get_Message() {
    ldarg.0  call instance string System.Exception::get_Message()
    ldarg.0  ldfld PARAMETER_NAME  call bool System.String::IsNullOrEmpty(string)  brtrue done
    ldstr " (Parameter '"  ldarg.0  ldfld PARAMETER_NAME  ldstr "')"
    call string System.String::Concat(string, string, string, string)
  done:
    ret
  }
}

{{define "nameConstructors" -}}
  .method public void .ctor(string name) { ldarg.0  ldarg name  ldnull  call instance void .this::.ctor(string, string)  ret }
  .method public void .ctor(string name, string message) {
    ldarg.0  ldarg message  ldnull  call instance void .this::.ctor(string, EXCEPTION)
    ldarg.0  ldarg name  stfld PARAMETER_NAME
    ret
  }
{{- end}}

.class public System.ArgumentNullException extends System.ArgumentException {
  {{template "constructors" list "ArgumentException" "Value cannot be null."}}
  {{template "nameConstructors"}}
  .method public static void ThrowIfNull(object argument, string name) {
    ldarg argument  ldarg name  call void System.Throw::IfNull(object, string)  ret
  }
}

.class public System.ArgumentOutOfRangeException extends System.ArgumentException {
  .field private object _actualValue
  {{template "constructors" list "ArgumentException" "Specified argument was out of the range of valid values."}}
  {{template "nameConstructors"}}
  .method public void .ctor(string name, object actual, string message) {
    ldarg.0  ldarg name  ldarg message  call instance void .this::.ctor(string, string)
    ldarg.0  ldarg actual  stfld object .this::_actualValue
    ret
  }
  {{template "getter" list "object" "ActualValue" ".this::_actualValue"}}
  .method public virtual string get_Message() {
    ldarg.0  call instance string System.ArgumentException::get_Message()
    ldarg.0  ldfld object .this::_actualValue  brfalse done
    ldstr "{0}Actual value was {1}."  call string System.Environment::get_NewLine()  ldarg.0  ldfld object .this::_actualValue
    call string System.String::Format(string, object, object)  call string System.String::Concat(string, string)
  done:
    ret
  }
}

.class public sealed System.TypeInitializationException extends System.SystemException {
  .field private string _typeName
  .method public void .ctor(string name, EXCEPTION inner) {
    ldarg.0  ldstr "The type initializer for '{0}' threw an exception."  ldarg name  call string System.String::Format(string, object)
    ldarg inner  call instance void System.SystemException::.ctor(string, EXCEPTION)
    ldarg.0  ldarg name  stfld string .this::_typeName
    ret
  }
  {{template "getter" list "string" "TypeName" ".this::_typeName"}}
}

.class public sealed System.Reflection.TargetInvocationException extends System.ApplicationException {
  .method public void .ctor(string message, EXCEPTION inner) {
    ldarg.0  ldarg message  ldarg inner  call instance void System.ApplicationException::.ctor(string, EXCEPTION)  ret
  }
}

// What a handler sees of a thrown object that is no Exception, in an assembly that asks for this.
.class public sealed System.Runtime.CompilerServices.RuntimeWrappedException extends System.Exception {
  .field private object _wrappedException
  .method public void .ctor(object thrown) {
    ldarg.0  ldstr "An object that does not derive from System.Exception has been wrapped in a RuntimeWrappedException."
    call instance void System.Exception::.ctor(string)
    ldarg.0  ldarg thrown  stfld object .this::_wrappedException
    ret
  }
  {{template "getter" list "object" "WrappedException" ".this::_wrappedException"}}
}
