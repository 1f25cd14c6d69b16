// The process, the collector, and what compilers call for locks and events.

.class public abstract sealed System.Environment extends System.Object {
  .method public static void Exit(int32) internalcall {}
  .method public static void FailFast(string) internalcall {}
  .method public static int32 get_ExitCode() internalcall {}
  .method public static void set_ExitCode(int32) internalcall {}
  .method public static string get_NewLine() internalcall {}
  .method public static string get_StackTrace() internalcall {}
  .method public static int32 get_TickCount() { call int64 System.Environment::get_TickCount64()  conv.i4  ret }
  .method public static int64 get_TickCount64() internalcall {}
  .method public static int32 get_CurrentManagedThreadId() internalcall {}
  .method public static string[] GetCommandLineArgs() internalcall {}
  .method public static string GetEnvironmentVariable(string) internalcall {}
}

.class public abstract sealed System.GC extends System.Object {
  .method public static void Collect() { ldc.i4.2  call void System.GC::Collect(int32)  ret }
  .method public static void Collect(int32 generation) internalcall {}
  .method public static int32 CollectionCount(int32 generation) internalcall {}
  .method public static int64 GetTotalMemory(bool collectFirst) internalcall {}
  .method public static void KeepAlive(object) internalcall {}
  .method public static void SuppressFinalize(object) internalcall {}
  .method public static void ReRegisterForFinalize(object) internalcall {}
  .method public static void WaitForPendingFinalizers() internalcall {}
}

.class public abstract sealed System.Threading.Monitor extends System.Object {
  .method public static void Enter(object) internalcall {}
  .method public static void Enter(object, bool& taken) internalcall {}
  .method public static void Exit(object) internalcall {}
}

.class public sealed System.Threading.Thread extends System.Object {
  .method public static void Sleep(int32 milliseconds) internalcall {}
}

.class public abstract sealed System.Threading.Interlocked extends System.Object {
  {{- range list "int32" "int64" "object"}}
  .method public static {{.}} Exchange({{.}}&, {{.}}) internalcall {}
  .method public static {{.}} CompareExchange({{.}}&, {{.}}, {{.}} comparand) internalcall {}
  {{- end}}
  .method public static !!T CompareExchange<class T>(!!T& place, !!T item, !!T comparand) {
    ldarg place  ldarg item  box !!T  ldarg comparand  box !!T
    call object System.Threading.Interlocked::CompareExchange(object&, object, object)  unbox.any !!T  ret
  }
  {{- range $type, $convert := pairs "int32" "conv.i4" "int64" "conv.i8"}}
  .method private static {{$type}} ExchangeAdd({{$type}}&, {{$type}}) internalcall {}
  .method public static {{$type}} Add({{$type}}& place, {{$type}} amount) {
    ldarg place  ldarg amount  call {{$type}} System.Threading.Interlocked::ExchangeAdd({{$type}}&, {{$type}})  ldarg amount  add  ret
  }
  {{- range $name, $amount := pairs "Increment" "1" "Decrement" "-1"}}
  .method public static {{$type}} {{$name}}({{$type}}& place) {
    ldarg place  ldc.i4 {{$amount}}  {{$convert}}  call {{$type}} System.Threading.Interlocked::Add({{$type}}&, {{$type}})  ret
  }
  {{- end}}
  {{- end}}
}
