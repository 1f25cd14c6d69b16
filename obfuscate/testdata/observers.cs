// Each section is a program of its own, so that what one keeps cannot cover for another.
// Names that start with Secret must be gone afterwards.
using System; using System.Collections; using System.Collections.Generic; using System.Linq; using System.Reflection;
using System.Runtime.CompilerServices; using static System.Console;
// --- enums
enum A { One } enum B { Two } enum C { Three } enum D { Four } enum E { Five } enum F { Six } enum G { Seven } enum H { Eight }
enum I { Nine } enum J { Ten } enum K { Eleven } enum L { Twelve } enum Quiet { SecretMember }
class Box<T> { public T SecretValue; public override string ToString() => "" + SecretValue; }
record R(K Kind);
static class P {
  static string SecretShow<T>(T x) => x.ToString();
  static void Main() {
    WriteLine($"{A.One} {Enum.Parse<B>("Two") == 0} {SecretShow(C.Three)} {(D.Four, 1)} {new Box<E>()} {(F?)F.Six}");
    WriteLine(string.Join(",", new List<G> { G.Seven }) + Enum.GetNames(typeof(H))[0] + new R(K.Eleven));
    foreach (object o in new ArrayList { I.Nine }) WriteLine(o);
    try { _ = new Dictionary<J, int>()[J.Ten]; } catch (Exception e) { WriteLine(e.Message); }
    Action<object> print = WriteLine; print(L.Twelve);
    WriteLine((int)Quiet.SecretMember);
  }
}
// --- types
namespace N { class Plain { } class Outer { public struct Inner { } } class Arg { } class Oops : Exception { } class Cast { } class Base { } class Derived : Base { }
class Gen<TItem> { } class Up { public override string ToString() => base.ToString() + "!"; } class SecretType { public int SecretField; } class Elem { }
static class P { static void Main() {
  WriteLine(new Plain()); WriteLine(new Outer.Inner().ToString()); WriteLine(new List<Arg>()); WriteLine(new Oops().Message);
  try { object o = new Cast(); _ = (string)o; } catch (InvalidCastException e) { WriteLine(e.Message); }
  WriteLine(typeof(Derived).BaseType.Name + typeof(Gen<>) + new Up() + new Elem[0] + new SecretType().SecretField);
} } }
// --- hidden arguments
class Base { } class Derived<T> : Base { } class Arg { } class Gone : IDisposable { public void Dispose() { } public override string ToString() => "gone"; }
class Static { public static int X = int.Parse("x"); } class Unsorted { } enum Mode { Odd } struct Pair { } class Wrapped { } class Tasked { } enum Lazily { Late }
static class P { static void Main() {
  Base b = new Derived<Arg>(); WriteLine(b);
  try { ObjectDisposedException.ThrowIf(true, new Gone()); } catch (Exception e) { WriteLine(e.Message); }
  try { WriteLine(Static.X); } catch (Exception e) { WriteLine(e.Message); }
  try { WriteLine(Mode.Odd switch { (Mode)1 => 1 }); } catch (Exception e) { WriteLine(e.Message); }
  WriteLine(KeyValuePair.Create(1, new Pair())); WriteLine(Tuple.Create(new Wrapped()));
  WriteLine(System.Threading.Tasks.Task.FromResult(new Tasked())); WriteLine(new Lazy<Lazily>(() => 0).Value);
} }
// --- lookups
class T1 { int count = 3; static string Find(int x) => "found"; public int Size { get; set; } = 4; int SecretOther() => 1; }
class T2 { public string Ab = "computed"; } class Plug { public override string ToString() => "plug"; } class Hid { int inner = 9; }
struct Lay { public int First, Second; }
static class P {
  const BindingFlags All = (BindingFlags)60;
  [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "inner")] static extern ref int Inner(Hid h);
  static object SecretGet(object o, string name) => o.GetType().GetField(name, All).GetValue(o);
  static void Main() {
    WriteLine(SecretGet(new T1(), "count") + " " + typeof(T1).GetMethod("Find", All).Invoke(null, [1]) + typeof(T1).GetProperty("Size").GetValue(new T1()));
    WriteLine(typeof(T2).GetField("A" + (char)98).GetValue(new T2()));
    WriteLine(Activator.CreateInstance(Type.GetType("Plug")).ToString() + Inner(new Hid()) + System.Runtime.InteropServices.Marshal.OffsetOf<Lay>("Second"));
  }
}
// --- slots
interface SecretI<T> { string SecretM(T x); static abstract int SecretS(); string SecretG<U>(); }
class SecretBase { public virtual string SecretM(int x) => "base"; }
class SecretMid<T> : SecretBase { public virtual string SecretV(T x) => "mid"; public void Dispose() => WriteLine("disposed"); }
class SecretLeaf : SecretMid<long>, SecretI<int> { public override string SecretV(long x) => "leaf"; public static int SecretS() => 5; public string SecretG<U>() => typeof(U).Name; }
class Shown { }
static class P {
  static int SecretCall<T>() where T : SecretI<int> => T.SecretS();
  static IEnumerable<int> SecretCount() { try { for (int i = 0; i < 3; i++) yield return i > 1 ? i : -i; } finally { WriteLine("end"); } }
  static void Main() {
    SecretI<int> i = new SecretLeaf();
    WriteLine(i.SecretM(1) + ((SecretMid<long>)i).SecretV(1) + SecretCall<SecretLeaf>() + i.SecretG<Shown>() + SecretCount().Sum());
    WriteLine(ReferenceEquals("Secret text", string.Intern(new string("Secret text".ToCharArray()))) + "" + (int)"\ud800"[0]);
  }
}
// --- serialisers
public enum Mode { Fast } public class Part { public Mode Mode { get; set; } } public class Doc { public List<Part> Parts { get; set; } = [new()]; public object Extra { get; set; } }
class Late { public int Depth { get; set; } = 2; } public class X { public int Wide = 1; } class Comp { public int Seen { get; set; } }
static class P { static void Main() {
  WriteLine(System.Text.Json.JsonSerializer.Serialize(new Doc { Extra = new Late() }) + new { Anon = 1 });
  new System.Xml.Serialization.XmlSerializer(typeof(X)).Serialize(Out, new X());
  WriteLine(System.ComponentModel.TypeDescriptor.GetProperties(new Comp())[0].Name);
} }
// --- dynamic
class Duck { public string Quack(int times = 1, int loud = 0) => "q" + times + loud; public static int operator +(Duck a, int b) => b; public int this[int i] => i; public Egg Egg = new(); }
class Egg { public int Mass = 7; }
static class P { static void Main() { dynamic d = new Duck(); WriteLine(d.Quack(loud: 2) + (d + 1) + d[3] + d.Egg.Mass); } }
// --- expressions
class Row { public int Age { get; set; } public string Nick; public bool Ok(int n) => true; }
static class P { static void Target(int amount) { } static void Main() {
  int limit = 3; System.Linq.Expressions.Expression<Func<Row, bool>> e = r => r.Age > limit && r.Nick == null && r.Ok(1);
  WriteLine(e); Action<int> a = Target; WriteLine(a.Method.Name + a.Method.GetParameters()[0].Name + MethodBase.GetCurrentMethod().Name);
} }
// --- attributes
enum SecretLevel { Low, High } class SecretArg<T> { public class SecretNested { } }
class SecretMark(Type t, object o) : Attribute { public Type SecretType => t; public object SecretBoxed => o; public int Named { get; set; } }
[SecretMark(typeof(SecretArg<SecretLevel[]>.SecretNested), SecretLevel.High, Named = 4)] class SecretHost { }
static class P { static void Main() {
  var m = typeof(SecretHost).GetCustomAttribute<SecretMark>();
  WriteLine((m.SecretType == typeof(SecretArg<SecretLevel[]>.SecretNested)) + " " + (m.SecretBoxed is SecretLevel.High) + m.Named);
} }
// --- frames
static class P {
  [MethodImpl(MethodImplOptions.NoInlining)] static void Thrower(int code) => throw new Exception();
  static void Main() { try { Thrower(1); } catch (Exception e) { WriteLine(e.ToString().Contains("Thrower")); } }
}
// --- listing
class Item { public int Weight = 1; public Sub Sub = new(); } class Sub { public string Label = "x"; } interface IStep { } class Wash : IStep { }
static class P {
  static void Dump(object o) { foreach (var f in o.GetType().GetFields()) { WriteLine(f.Name); if (f.GetValue(o) is { } v and not (string or int)) Dump(v); } }
  static void Main() {
    Dump(new Item());
    WriteLine(string.Join(",", Assembly.GetExecutingAssembly().GetTypes().Where(t => t.IsAssignableTo(typeof(IStep))).Select(t => t.Name)));
  }
}
// --- indirect
enum A { One } enum B { Two } enum C { Three } enum D { Four } enum E { Five } class Key { } class Held { } class Awaited { } class Got { }
delegate object Make(); class Holder { public object Slot; public void Get(out object o) => o = B.Two; }
static class P {
  static async System.Threading.Tasks.Task<object> Later() { await System.Threading.Tasks.Task.Yield(); return new Awaited(); }
  static IEnumerable Each() { yield return C.Three; }
  static void Main() {
    Make make = () => A.One; WriteLine(make()); new Holder().Get(out var o); WriteLine(o);
    foreach (var x in Each()) WriteLine(x);
    WriteLine(Later().Result); WriteLine(new Holder { Slot = new Held() }.Slot);
    foreach (var pair in new Dictionary<Type, int> { [typeof(Key)] = 1 }) WriteLine(pair.Key.Name);
    IEnumerable<object> all = new List<Got> { new() }; WriteLine(all.First());
    WriteLine(new System.Text.StringBuilder().Append(D.Four).AppendFormat("{0}{1}{2}{3}", 1, 2, 3, E.Five));
  }
}
// --- variance
class A { } class B { } class C { } class D { } class E { } class SecretType { }
static class P {
  static void SecretShow(object o) => WriteLine(o);
  static void Main() {
    new List<A> { new() }.ForEach(WriteLine);
    new List<B> { new() }.ForEach(SecretShow);
    Func<object> make = new Func<C>(() => new C()); WriteLine(make());
    Action<object> any = o => WriteLine(o); Action<D> some = any; some(new D());
    IEnumerable<object> all = new List<E> { new() }; foreach (var x in all) WriteLine(x);
  }
}
// --- untyped views
enum A { One } enum B { Two } enum C { Three } enum D { Four } enum E { Five } enum Quiet { SecretMember }
interface IShow { void Show(object o); static abstract void Print(object o); }
class Shower : IShow { void IShow.Show(object o) => WriteLine(o); public static void Print(object o) => WriteLine(o); }
class Hider { public new virtual string ToString() => ""; } class Hidden : Hider { public override string ToString() => ""; }
static class P {
  static void Both<T>(T t) where T : IShow { t.Show(D.Four); T.Print(E.Five); }
  static void Main() {
    foreach (var v in Enum.GetValues(typeof(A))) WriteLine(v);
    Array array = new[] { B.Two }; WriteLine(array.GetValue(0));
    ITuple tuple = (C.Three, 1); WriteLine(tuple[0]);
    Both(new Shower());
    WriteLine(new Hidden());
    WriteLine((int)Quiet.SecretMember);
  }
}
// --- complaints of the runtime
enum A { One } enum B { Two } enum C { Three } enum D { Four } class E { } class F { } class G { } class H { }
static class P {
  static void Try(Action action) { try { action(); } catch (Exception e) { WriteLine(e.Message); } }
  static void Main() {
    Try(() => A.One.HasFlag(B.Two));
    Try(() => ((IList)new List<E>()).Add(C.Three));
    Try(() => new Action<F>(f => { }).DynamicInvoke(new G()));
    Try(() => System.Runtime.InteropServices.Marshal.SizeOf(typeof(H)));
    Try(() => _ = new System.Collections.ObjectModel.ReadOnlyDictionary<D, int>(new Dictionary<D, int>())[D.Four]);
  }
}
// --- an interpolated stack trace
static class P {
  [MethodImpl(MethodImplOptions.NoInlining)] static void Fail() => throw new Exception();
  static void Main() { try { Fail(); } catch (Exception e) { WriteLine($"{1}: {e.StackTrace}"); } }
}
// --- base types that hide type arguments
enum A { One } enum B { Two } enum C { Three } class D { } class E : Exception { } enum Quiet { SecretMember }
class Bag : List<C> { public Bag() => Add(C.Three); }
interface IShow<in T> { void Show(T t); } class Shower : IShow<object> { public void Show(object o) => WriteLine(o); }
static class P {
  static void SecretCall(Delegate d) => WriteLine(d.DynamicInvoke());
  static void SecretRead(IStrongBox box) => WriteLine(box.Value);
  static void Main() {
    SecretCall(new Func<A>(() => A.One));
    SecretRead(new StrongBox<B>());
    object bag = new Bag(); foreach (var x in (IEnumerable)bag) WriteLine(x);
    IShow<D> shower = new Shower(); shower.Show(new D());
    WriteLine(new AggregateException(new E()).Message);
    WriteLine((int)Quiet.SecretMember);
  }
}
// --- a stack trace searched after building
static class P {
  [MethodImpl(MethodImplOptions.NoInlining)] static void Fail() => throw new Exception();
  static void Main() {
    try { Fail(); } catch (Exception e) { WriteLine(new System.Text.StringBuilder().Append(1).Append(e.StackTrace).ToString().Contains("Fail")); }
  }
}
