// Each section is a program and a library, of which only one is obfuscated at a time.
using System; using System.Collections.Generic; using System.Linq; using System.Reflection; using System.Threading.Tasks;
using System.Runtime.CompilerServices; using System.Text.Json; using static System.Console;
// --- internal subtypes
static class P { static void Main() => WriteLine(JsonSerializer.Serialize<object>(Api.Make()) + JsonSerializer.Serialize<object>(Api.Shared) + Api.Make()); }
// library
public interface IShape {} public abstract class Base {} class Centre { public int X { get; set; } }
class Circle : IShape { public Centre At { get; set; } = new(); int SecretField; } class Square : Base { public int Side { get; set; } }
public static class Api { public static IShape Make() => new Circle(); public static Base Shared = new Square(); static void SecretWork() {} }
// --- type arguments and out
static class P { static void Main() { Api.Find(out var o); WriteLine(JsonSerializer.Serialize(new[] { Api.Get().Result, o }) + Api.Info()["state"]); } }
// library
class Counted { public int Count { get; set; } } class Sized { public int Size { get; set; } } enum State { Open, Closed } class SecretType {}
public static class Api {
  public static Task<object> Get() => Task.FromResult<object>(new Counted()); public static void Find(out object o) => o = new Sized();
  public static Dictionary<string, object> Info() => new() { ["state"] = State.Closed };
}
// --- event
static class P { static void Main() { Api.Moved += WriteLine; Api.Move(); } }
// library
enum Way { Up } public static class Api { public static event Action<object> Moved; public static void Move() => Moved(Way.Up); }
// --- override
class Printer : Visitor { protected override void Visit(INode n) => WriteLine(n); } static class P { static void Main() => new Printer().Run(); }
// library
public interface INode {} class Leaf : INode {} public abstract class Visitor { protected abstract void Visit(INode n); public void Run() => Visit(new Leaf()); }
// --- exception of the library
static class P { static void Main() { try { Api.Fail(); } catch (Exception e) { WriteLine(e.GetType().Name + e.TargetSite.Name); } } }
// library
class Refused : Exception {} public static class Api { public static void Fail() => Inner(); [MethodImpl(MethodImplOptions.NoInlining)] static void Inner() => throw new Refused(); }
// --- message of a failed cast
static class P { static void Main() { try { Api.Fail(); } catch (Exception e) { WriteLine(e.Message); } } }
// library
class Have {} class Want {} public static class Api { public static void Fail() { object o = new Have(); GC.KeepAlive((Want)o); } }
// --- trace of the library
static class P { static void Main() { try { Api.Fail(); } catch (Exception e) { WriteLine(e.StackTrace.Contains("Inner")); } } }
// library
public static class Api { public static void Fail() => Inner(); [MethodImpl(MethodImplOptions.NoInlining)] static void Inner() => throw new Exception(); }
// --- trace of the library only logged
static class P { static void Main() { try { Api.Fail(); } catch (Exception e) { Error.WriteLine(e.StackTrace); } } }
// library
public static class Api { public static void Fail() => SecretInner(); static void SecretInner() => throw new Exception(); }
// --- found by name
static class P {
  [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "size")] static extern ref int Size(Api a);
  static void Main() => WriteLine($"{Size(new Api())} {Type.GetType("Plug, lib") != null} {typeof(Api).GetField("count", (BindingFlags)36)?.GetValue(new Api())}");
}
// library
class Plug {} public class Api { int count = 3, size = 4, SecretField; }
// --- only named in a literal
static class P { static void Main() => WriteLine(Type.GetType("Plug, lib") != null); }
// library
class Plug {} class SecretType {}
// --- listed by the program
static class P { static void Main() => WriteLine(typeof(Api).GetFields((BindingFlags)36)[0].Name + typeof(Api).Assembly.GetTypes().Count(t => t.Name == "Plug")); }
// library
class Plug {} public class Api { int count; }
// --- convention
class OrderHandler { public static void Handle() => SecretWork(); static void SecretWork() => WriteLine("handled"); } static class P { static void Main() => Api.Run(); }
// library
public static class Api { public static void Run() {
  foreach (var t in Assembly.GetEntryAssembly().GetTypes()) if (t.Name.EndsWith("Handler")) t.GetMethod("Handle").Invoke(null, null);
} }
// --- exception of the program
class Boom : Exception {} static class P { static void SecretThrow() => throw new Boom(); static void Main() => Api.Try(SecretThrow); }
// library
public static class Api { public static void Try(Action a) { try { a(); } catch (Exception e) { WriteLine(e.GetType().Name); } } }
// --- frame of the caller
static class P { [MethodImpl(MethodImplOptions.NoInlining)] static void Save() => WriteLine(Api.Caller()); static void Main() => Save(); }
// library
public static class Api { [MethodImpl(MethodImplOptions.NoInlining)] public static string Caller() => new System.Diagnostics.StackFrame(1).GetMethod().Name; }
// --- trace searched by the library
static class P { static void Main() => WriteLine(Api.Has(Environment.StackTrace, "P.Main")); }
// library
public static class Api { public static bool Has(string text, string word) => text.Contains(word); }
// --- exception printed by the library
static class P { static void Main() { try { throw new Exception(); } catch (Exception e) { Api.Show(e); } } }
// library
public static class Api { public static void Show(Exception e) => WriteLine(e); }
