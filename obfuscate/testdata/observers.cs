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
// --- iterators of LINQ
class A { } class B { } class C { }
static class P {
  static IEnumerable<int> Sizes() => new List<B> { new() }.Select(b => 1);
  static void Main() { WriteLine(new[] { new A() }.Select(a => 1)); WriteLine(Sizes().GetType().FullName.Contains("[B,")); WriteLine(new[] { 1, 2 }.OrderBy(i => new C())); }
}
// --- enumerators
class A { } class B { }
static class P { static void Main() {
  IDictionary<A, int> d = new Dictionary<A, int> { [new()] = 1 }; WriteLine(d.Values);
  IEnumerable<int> values = new Dictionary<B, int> { [new()] = 1 }.Values; WriteLine(values.GetEnumerator());
} }
// --- boxes of tasks
static class P {
  static async System.Threading.Tasks.Task Wait(System.Threading.Tasks.Task t) { await t; }
  static void Main() => WriteLine(Wait(new System.Threading.Tasks.TaskCompletionSource().Task));
}
// --- comparers
class A { } enum B { }
static class P { static void Main() { IComparer c = Comparer<A>.Default; WriteLine(c); WriteLine(new HashSet<B>().Comparer); } }
// --- own delegate
enum A { One } delegate void Take(object o);
static class P { static void Main() { Take take = o => WriteLine(o); take(A.One); } }
// --- cast to a type parameter
class A { }
static class P { static T As<T>(object o) => (T)o; static U Again<U>(object o) => As<U>(o); static void Main() => WriteLine(Again<object>(new A())); }
// --- copied array
enum A { One }
static class P { static void Main() { var to = new object[1]; new[] { A.One }.CopyTo((Array)to, 0); WriteLine(to[0]); } }
// --- made from a type
struct A { public int X; }
static class P { static unsafe void Main() { int x = 1; WriteLine(System.Runtime.InteropServices.Marshal.PtrToStructure((nint)(&x), typeof(A))); } }
// --- types of values
class A { }
static class P { static void Main() => WriteLine(Type.GetTypeArray([new A()])[0].Name); }
// --- filtered interfaces
interface IA { } class A : IA { }
static class P { static void Main() => WriteLine(typeof(A).FindInterfaces((t, _) => t.Name == "IA", null).Length); }
// --- type extensions
class A { public int X { get; set; } }
static class P { static void Main() => WriteLine(TypeExtensions.GetProperty(typeof(A), "X") != null); }
// --- state machine of a method
static class P {
  public static IEnumerable<int> Count() { yield return 1; }
  static void Main() => WriteLine(typeof(P).GetMethod("Count").GetCustomAttribute<IteratorStateMachineAttribute>().StateMachineType.Name);
}
// --- message of a printed exception
enum A { One }
static class P { static void Main() { try { _ = new Dictionary<A, int>()[A.One]; } catch (Exception e) { object o = e; WriteLine(o.ToString().Split('\n')[0]); } } }
// --- more complaints
class A { public A(int x) { } } struct B { public string S; } class C { } class D { } enum E { One } enum F { Two } class G { public override string ToString() => ""; } enum H { Three }
static class P {
  static void Try(Action action) { try { action(); } catch (Exception e) { WriteLine(e.Message); } }
  static void Main() {
    Try(() => Activator.CreateInstance<A>());
    Try(() => RuntimeHelpers.GetUninitializedObject(typeof(IShape)));
    Try(() => Convert.ChangeType(1, typeof(C)));
    Try(() => Convert.ToInt32(new G()));
    Try(() => new[] { E.One, E.One }.ToDictionary(e => e));
    Try(() => new SortedList<F, int> { { F.Two, 1 }, { F.Two, 2 } }.Clear());
    Try(() => new Dictionary<H, int>([new(H.Three, 1), new(H.Three, 1)]));
    Try(() => System.Runtime.InteropServices.MemoryMarshal.AsBytes(new Span<B>(new B[1])));
    Try(() => typeof(Nullable<>).MakeGenericType(typeof(D)));
  }
}
interface IShape { }
// --- bound receivers
class A { } class B { } static class X { public static void Show(this object o) => WriteLine(o); }
static class P { static void Main() { Action show = new A().Show; show(); Func<string> text = new B().ToString; WriteLine(text()); } }
// --- target of a delegate
class A { public void M() { } }
static class P { static void Main() { Action a = new A().M; WriteLine(a.Target); } }
// --- dynamic arguments
class A { public string Take(int i) => "int"; public string Take(string s) => "string"; }
static class P { static void Main() { dynamic d = 1; WriteLine((string)new A().Take(d)); } }
// --- nested ToString
enum A { One } enum B { Two } enum Quiet { SecretMember }
class Inner { public override string ToString() => A.One.ToString(); } struct Outer { public Inner I; public override string ToString() => $"{I}"; }
class Formatted : IFormattable { public string ToString(string f, IFormatProvider p) => B.Two.ToString(); }
class Unprinted { public override string ToString() => Quiet.SecretMember.ToString(); }
static class P { static void Main() { WriteLine((1, new Outer { I = new() })); WriteLine($"{new Formatted():x}"); GC.KeepAlive(new Unprinted()); } }
// --- inherited ToString
enum A { One } abstract class Base { public override string ToString() => A.One.ToString(); } class Leaf : Base { }
static class P { static void Main() => WriteLine(new Leaf()); }
// --- ToString of an exception
enum A { One } class Oops : Exception { public override string ToString() => A.One.ToString(); }
static class P { static void Main() => WriteLine(new Exception("x", new Oops()).ToString()); }
// --- computed type name
namespace Steps { class Wash { public override string ToString() => "wash"; public class Rinse { } } }
static class P { static void Main(string[] args) {
  Func<int> secretCapture = () => args.Length;
  WriteLine(Activator.CreateInstance(typeof(P).Assembly.GetType("Steps." + "Wash".Substring(secretCapture()))));
  WriteLine(Type.GetType("Steps.Wash+" + "Rinse".Trim()) != null);
  WriteLine(Type.GetType(secretCapture.Target.GetType().FullName) != null);
} }
// --- overloaded slots
interface SecretI { string Equals(int x); } class Base : IComparable<Base> { public virtual int CompareTo(Base o) => 1; public virtual int CompareTo(int o) => 2; }
class Leaf : Base, SecretI { public override int CompareTo(Base o) => 3; public override int CompareTo(int o) => 4; public string Equals(int x) => "own"; public override bool Equals(object o) => true; }
class Mid<T> { public virtual string SecretM(T x) => "T"; public virtual string SecretM(List<T> x) => "list"; }
class Low : Mid<int[]> { public override string SecretM(int[] x) => "low"; public override string SecretM(List<int[]> x) => "low list"; }
static class P { static void Main() {
  Base b = new Leaf(); Mid<int[]> m = new Low();
  WriteLine($"{Comparer<Base>.Default.Compare(b, new Base())} {b.CompareTo(1)} {((SecretI)b).Equals(1)} {b.Equals(null)} {m.SecretM(new int[0])} {m.SecretM(new List<int[]>())}");
} }
// --- default and covariant methods
interface SecretI { string SecretM() => "default"; static virtual string SecretS() => "static"; } interface SecretJ : SecretI { string SecretI.SecretM() => "derived"; }
class SecretA : SecretJ { public virtual SecretA SecretClone() => null; } class SecretB : SecretA { public override SecretB SecretClone() => this; } class SecretC : SecretB { public override SecretC SecretClone() => new(); }
static class P {
  static string SecretCall<T>() where T : SecretI => T.SecretS();
  static void Main() { SecretA a = new SecretC(); WriteLine(((SecretI)a).SecretM() + SecretCall<SecretB>() + (a.SecretClone() == a) + (a.SecretClone() is SecretC)); }
}
// --- identity of strings
static class P {
  const string Const = "same"; static string SecretOther() => "same"; static string SecretDefault(string s = "same") => s;
  static void Main() {
    WriteLine($"{ReferenceEquals(Const, SecretOther())} {ReferenceEquals(SecretDefault(), Const)} {ReferenceEquals("", string.Empty)} {(object)true.ToString() == (object)"True"}");
    lock ("gate") WriteLine(System.Threading.Monitor.IsEntered("gate"));
    WriteLine(new string("same") switch { "a" => 1, "b" => 2, "c" => 3, "d" => 4, "e" => 5, "f" => 6, "same" => 7, _ => 0 });
  }
}
// --- interning
static class P { static void Main() { var made = new string('a', 3); WriteLine(string.IsInterned(made) != null); WriteLine("aaa"); } }
// --- constants
class A { const string Key = "value"; }
static class P { static void Main() => WriteLine(typeof(A).GetField("Key", (BindingFlags)60).GetRawConstantValue()); }
// --- members of a found member
class A { public B Get() => new(); } class B { public int Depth = 1; }
static class P { static void Main() { var b = typeof(A).GetMethod("Get").Invoke(new A(), null); WriteLine(b.GetType().GetFields()[0].Name); } }
// --- arguments of a found method
enum A { One } class Host { public static void Show(object o) => WriteLine(o); public static string Name<T>() => typeof(T).Name; } class B { }
static class P { static void Main() {
  typeof(Host).GetMethod("Show").Invoke(null, [A.One]);
  WriteLine(typeof(Host).GetMethod("Name").MakeGenericMethod(typeof(B)).Invoke(null, null));
} }
// --- generic type made at run time
class Namer<T> { public override string ToString() => typeof(T).Name; } class A { }
static class P { static void Main() => WriteLine(Activator.CreateInstance(typeof(Namer<>).MakeGenericType(typeof(A)))); }
// --- enum as the argument of a type made at run time
enum A { One } interface IShow { void Show(); } class Shower<T> : IShow { public void Show() => WriteLine(default(T)); }
static class P { static void Main() => ((IShow)Activator.CreateInstance(Type.GetType("Shower`1[A]"))).Show(); }
// --- created object
class A { } class B { }
static class P { static T Make<T>() where T : new() => new(); static void Main() {
  WriteLine(Make<A>()); WriteLine(Activator.CreateInstance("p", "B").Unwrap());
} }
// --- delegate by name
class A { string Hello() => "hello"; }
static class P { static void Main() => WriteLine(((Func<string>)Delegate.CreateDelegate(typeof(Func<string>), new A(), "Hello"))()); }
// --- invoked by name
class A { public int Add(int left, int right) => left - right; public int this[int i] => i; }
static class P { static void Main() {
  WriteLine(typeof(A).InvokeMember("Add", BindingFlags.InvokeMethod, null, new A(), [1, 2], null, null, ["right", "left"]));
  WriteLine(typeof(A).InvokeMember("", BindingFlags.GetProperty, null, new A(), [5]));
} }
// --- declaring type
class Outer { public class Inner { } public int Field; }
static class P { static void Main() => WriteLine(typeof(Outer.Inner).DeclaringType.GetField("Fi" + "eld".Trim()) != null); }
// --- member of a base or argument
class Base { public int Deep; } class Leaf : Base { } class Arg { public int Wide; }
static class P { static void Main() {
  WriteLine(typeof(Leaf).BaseType.GetFields()[0].Name + new List<Arg>().GetType().GetGenericArguments()[0].GetFields()[0].Name);
} }
// --- attribute as text
class MarkAttribute : Attribute { public Level Level { get; set; } } enum Level { Low, High } [Mark(Level = Level.High)] class A { }
static class P { static void Main() { foreach (var a in typeof(A).GetCustomAttributes(false)) WriteLine(a + " " + ((MarkAttribute)a).Level); } }
// --- attribute data
class MarkAttribute(Level level) : Attribute { } enum Level { Low, High } [Mark(Level.High)] class A { }
static class P { static void Main() => WriteLine(typeof(A).CustomAttributes.First()); }
// --- generic attribute
class UseAttribute<T> : Attribute { public string Name => typeof(T).Name; } class B { } [Use<B>] class A { }
static class P { static void Main() => WriteLine(typeof(A).GetCustomAttribute<UseAttribute<B>>().Name); }
// --- attribute that names a member
class CallAttribute(string name) : Attribute { public string Name => name; } [Call(nameof(Run))] class A { public static int Run() => 4; }
static class P { static void Main() => WriteLine(typeof(A).GetMethod(typeof(A).GetCustomAttribute<CallAttribute>().Name).Invoke(null, null)); }
// --- accessors
class A { A(int x) { } static int Count = 2; string Hide<T>(T x) => "hidden"; int Size { get; } = 3; class Inner { static int Get() => 5; } }
static class P {
  [UnsafeAccessor(UnsafeAccessorKind.Constructor)] static extern A Make(int x);
  [UnsafeAccessor(UnsafeAccessorKind.StaticField)] static extern ref int Count(A a);
  [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern string Hide<T>(A a, T x);
  [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "<Size>k__BackingField")] static extern ref int Size(A a);
  [UnsafeAccessor(UnsafeAccessorKind.StaticMethod)] static extern int Get([UnsafeAccessorType("A+Inner")] object o);
  static void Main() { var a = Make(1); WriteLine(Count(null) + Hide(a, 1) + Size(a) + Get(null)); }
}
// --- objects through an accessor
enum E { One } class A { void Show(object o) => WriteLine(o); }
static class P { [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern void Show(A a, object o); static void Main() => Show(new A(), E.One); }
// --- function pointer
enum A { One } class B { }
static unsafe class P { static void Show(object o) => WriteLine(o); static object Make() => new B(); static void Main() {
  delegate*<object, void> show = &Show; show(A.One); delegate*<object> make = &Make; WriteLine(make());
} }
// --- spans and inline arrays
enum A { One } enum B { Two }
static class P { static void All(params ReadOnlySpan<object> all) { foreach (var o in all) WriteLine(o); } static void Main() {
  All(A.One, 2); WriteLine(string.Format("{0}{1}{2}{3}", 1, 2, 3, B.Two));
} }
// --- references
enum A { One } class B { }
static class P { static object slot; static ref object Slot() => ref slot; static void Main() {
  Slot() = A.One; WriteLine(slot); object o = null; System.Threading.Interlocked.Exchange(ref o, new B()); WriteLine(o);
} }
// --- state of a callback
enum A { One } enum B { Two }
static class P { static void Main() {
  System.Threading.Tasks.Task.Factory.StartNew(o => WriteLine(o), A.One).Wait();
  var e = new Exception(); e.Data["k"] = B.Two; foreach (DictionaryEntry entry in e.Data) WriteLine(entry.Value);
} }
// --- second argument of a variant type
class A { }
static class P { static void Main() { Func<Type, object> f = new Func<Type, A>(t => new A()); WriteLine(f(null)); } }
// --- formattable string
enum A { One } enum B { Two }
static class P { static void Main() { FormattableString f = $"{A.One}"; WriteLine(f.ToString()); Span<char> s = new char[9]; s.TryWrite($"{B.Two}", out int n); WriteLine(s[..n].ToString()); } }
// --- span of objects as text
class A { } class B { }
static class P { static void Main() { WriteLine(new Span<A>(new A[1]).ToString() + new Memory<B>(new B[1])); } }
// --- parameters of a delegate type
delegate void Handler(int count);
static class P { static void Main() => WriteLine(typeof(Handler).GetMethod("Invoke").GetParameters()[0].Name); }
// --- names of type parameters
class A<TKey> { } static class P { static void M<TItem>() { } static void Main() {
  WriteLine(typeof(A<>).GetGenericArguments()[0].Name + new Action(M<int>).Method.GetGenericMethodDefinition());
} }
// --- entry point
namespace App { static class P { static void Main() => WriteLine(Assembly.GetEntryAssembly().EntryPoint.DeclaringType.Namespace); } }
// --- target site
static class P { [MethodImpl(MethodImplOptions.NoInlining)] static void Fail() => throw new Exception(); static void Main() { try { Fail(); } catch (Exception e) { WriteLine(e.TargetSite); } } }
// --- native code
struct SecretPair { public int SecretQuotient, SecretRest; }
static class P {
  [System.Runtime.InteropServices.DllImport("libc")] static extern int abs(int x);
  [System.Runtime.InteropServices.DllImport("libc", EntryPoint = "div")] static extern SecretPair SecretDivide(int a, int b);
  static void Main() { if (!OperatingSystem.IsWindows()) WriteLine(abs(-3) + SecretDivide(7, 2).SecretRest); }
}
// --- new enum
enum A { Zero, SecretOne } enum B { Zero, One } struct Holder<T> { public override string ToString() => Enum.ToObject(typeof(T), 1).ToString(); }
static class P { static void Main() { WriteLine(Activator.CreateInstance(typeof(A))); WriteLine(Activator.CreateInstance(typeof(Holder<B>))); } }
// --- type of an enum
enum A { SecretOne } enum B { Two } enum C { Three }
static class P { static void Main() {
  WriteLine($"{typeof(A)} {A.SecretOne.GetType()} {Enum.GetUnderlyingType(typeof(A))} {Convert.ToInt32(A.SecretOne)}");
  var types = new List<Type> { typeof(B) }; WriteLine(Enum.GetName(typeof(C), 0) + typeof(B).GetEnumValues().GetValue(0));
} }
// --- enum by a stored type
enum A { One } enum B { Two }
static class P { static void Main() {
  foreach (var t in new List<Type> { typeof(A) }) WriteLine(Enum.GetNames(t)[0]);
  WriteLine(Enum.ToObject(Nullable.GetUnderlyingType(typeof(B?)), 0));
} }
// --- interface that repeats a method of the library
interface ICloseable { void Dispose(); string ToString(); } class File : IDisposable, ICloseable { public void Dispose() => WriteLine("closed"); public override string ToString() => "file"; }
static class P { static void Main() { using IDisposable f = new File(); WriteLine(f); } }
// --- ToString through generics and interfaces
enum A { One } enum B { Two } enum C { Three } enum D { Four } interface IThing { }
struct S { public override string ToString() => A.One.ToString(); } class T1 : IThing { public override string ToString() => B.Two.ToString(); }
class T2 { public override string ToString() => C.Three.ToString(); } struct S2 { public override string ToString() => D.Four.ToString(); }
static class P { static string Show<T>(T x) => x.ToString(); static void Main() { IThing t = new T1(); WriteLine(Show(new S()) + t + string.Join(",", new[] { new T2() }) + new S2().ToString()); } }
// --- ToString called by a library
enum A { One } enum B { Two } class Key { public override string ToString() => A.One.ToString(); } class Gone { public override string ToString() => B.Two.ToString(); }
static class P { static void Main() {
  try { _ = new Dictionary<Key, int>()[new Key()]; } catch (KeyNotFoundException e) { WriteLine(e.Message); }
  try { throw new ArgumentOutOfRangeException("p", new Gone(), "m"); } catch (Exception e) { WriteLine(e.Message); }
} }
// --- sealed override and explicit interface
enum A { One } enum B { Two } interface IShow { void Show(); } class Base : IShow { void IShow.Show() => Hook(); protected virtual void Hook() { } }
class Leaf : Base { protected sealed override void Hook() => WriteLine(A.One); } class Old { public void Show() => WriteLine(B.Two); } class Adapted : Old, IShow { }
static class P { static void Main() { foreach (IShow s in new IShow[] { new Leaf(), new Adapted() }) s.Show(); } }
// --- override of an explicit body
enum A { One } class Base { public virtual Base Copy() => null; } class Mid : Base { public override Mid Copy() => null; } class Low : Mid { public override Mid Copy() { WriteLine(A.One); return null; } }
static class P { static void Main() { Base b = new Low(); b.Copy(); } }
// --- static abstract
enum A { One } interface INamed { static abstract string Name(); } class N : INamed { public static string Name() => A.One.ToString(); }
static class P { static string Of<T>() where T : INamed => T.Name(); static void Main() => WriteLine(Of<N>()); }
// --- finaliser and module initialiser
enum A { One } static class Start { [ModuleInitializer] internal static void Run() => WriteLine(A.One); }
static class P { static void Main() { } }
// --- property of an attribute set by name
enum A { One } class MarkAttribute : Attribute { public int Size { set => WriteLine(A.One); get => 0; } } [Mark(Size = 1)] class Host { }
static class P { static void Main() => typeof(Host).GetCustomAttribute<MarkAttribute>(); }
// --- boxed argument of an attribute
enum A { One } class B { } class MarkAttribute(params object[] all) : Attribute { public object[] All => all; } [Mark(A.One, typeof(B))] class Host { }
static class P { static void Main() => WriteLine(string.Join(",", typeof(Host).GetCustomAttribute<MarkAttribute>().All)); }
// --- enum named in an attribute
enum A { One } class NamesAttribute(Type t) : Attribute { public string[] All => Enum.GetNames(t); } [Names(typeof(A))] class Host { }
static class P { static void Main() => WriteLine(typeof(Host).GetCustomAttribute<NamesAttribute>().All[0]); }
// --- enum parsed by a generic helper
enum A { One, Two } enum B { Three, Four } enum C { Five }
static class P {
  static T Parse<T>(string s) => (T)Enum.Parse(typeof(T), s);
  static int Other(object sample, string s) => (int)Enum.Parse(sample.GetType(), s);
  static void Main() => WriteLine((int)Parse<A>("Two") + Other(B.Three, "Four") + " " + typeof(C).IsEnumDefined("Five"));
}
// --- enum through a type in an object
enum A { One } enum B { Two }
static class P { static void Main() { object o = typeof(A); WriteLine(Enum.GetNames((Type)o)[0]); foreach (var t in new ArrayList { typeof(B) }.Cast<Type>()) WriteLine(Enum.GetName(t, 0)); } }
// --- enum through a found member
enum A { One } enum B { Two } class Host { public A Field; public List<B> List; }
static class P { static void Main() => WriteLine(Enum.GetNames(typeof(Host).GetField("Field").FieldType)[0] + Enum.GetNames(typeof(Host).GetField("List").FieldType.GetGenericArguments()[0])[0]); }
// --- enum through an element type
enum A { One } enum B { Two }
static class P { static void Main() => WriteLine(Enum.GetNames(new A[0].GetType().GetElementType())[0] + Enum.GetNames(typeof(List<B>).GenericTypeArguments[0])[0]); }
// --- enum converted
enum A { One } enum B { Two } enum C { Three }
static class P { static void Main() => WriteLine(Convert.ToString(A.One) + Convert.ChangeType(B.Two, typeof(string)) + ((IConvertible)C.Three).ToType(typeof(string), null)); }
// --- enum among all types
enum A { One }
static class P { static void Main() { foreach (var t in typeof(P).Assembly.GetTypes().Where(t => t.IsEnum)) WriteLine(Enum.GetValues(t).GetValue(0)); } }
// --- enum by a computed name
enum A { One, Two }
static class P { static void Main() => WriteLine(Enum.ToObject(Type.GetType("A".Trim()), 1)); }
// --- computed generic type
enum A { One, Two } class Shower<T> { public override string ToString() => Enum.ToObject(typeof(T), 1).ToString(); }
static class P { static void Main() => WriteLine(Activator.CreateInstance(Type.GetType("Shower`1[" + "A]".Trim()))); }
// --- interface by name
interface IA { } class A : IA { public class Inner { } }
static class P { static void Main() => WriteLine((typeof(A).GetInterface("IA") != null) + " " + (typeof(A).GetNestedType("Inner") != null) + (typeof(A).GetInterface("I" + "A".Trim()) != null)); }
// --- sorted by name
class Zebra { } class Ant { } class Moth { }
static class P { static void Main() => WriteLine(Array.FindIndex(new object[] { new Zebra(), new Ant(), new Moth() }.OrderBy(o => o.GetType().Name).ToArray(), o => o is Ant)); }
// --- type as a key
class A { }
static class P { static void Main() { try { _ = new Dictionary<Type, int>()[typeof(A)]; } catch (Exception e) { WriteLine(e.Message); } } }
// --- closed stream
class Own : System.IO.MemoryStream { } class Handle() : Microsoft.Win32.SafeHandles.SafeHandleZeroOrMinusOneIsInvalid(true) { protected override bool ReleaseHandle() => true; }
static class P { static void Main() { var h = new Handle(); h.Dispose(); bool b = false; try { h.DangerousAddRef(ref b); } catch (Exception e) { WriteLine(e.Message); } } }
// --- array of the wrong type
class A { } class B { } struct S { }
static class P { static void Try(Action a) { try { a(); } catch (Exception e) { WriteLine(e.Message); } } static void Main() {
  Try(() => { object o = new List<A>(); _ = (List<B>)o; }); Try(() => { object o = 1; _ = (S)o; }); Try(() => _ = new ArrayList { new A() }.ToArray(typeof(B)));
} }
// --- generic exception
class Oops<T> : Exception { } class A { }
static class P { static void Main() { try { throw new Oops<A>(); } catch (Exception e) { WriteLine(e.Message); } } }
// --- exception by its type
class Oops : Exception { }
static class P { static void Main() { try { System.Threading.Tasks.Task.Run(() => throw new Oops()).Wait(); } catch (Exception e) when (e.InnerException.GetType().Name == "Oops") { WriteLine("yes"); } } }
// --- exception as an event's object
class Oops : Exception { }
static class P { static void Main() { object o = new UnhandledExceptionEventArgs(new Oops(), false).ExceptionObject; WriteLine(o.GetType().Name); } }
// --- sender of an event
class Button { public event EventHandler Click; public void Press() => Click(this, new Pressed()); } class Pressed : EventArgs { }
static class P { static void Main() { var b = new Button(); b.Click += (s, e) => WriteLine(s + " " + e); b.Press(); } }
// --- async enumerator
enum A { One } class B { }
static class P {
  static async IAsyncEnumerable<object> All() { await System.Threading.Tasks.Task.Yield(); yield return A.One; yield return new B(); }
  static async System.Threading.Tasks.Task Show() { await foreach (var o in All()) WriteLine(o); }
  static void Main() => Show().Wait();
}
// --- own iterator as text
static class P { static IEnumerable<int> Count() { yield return 1; } static void Main() { WriteLine(Count()); WriteLine(Count().GetEnumerator()); } }
// --- collection expression as text
class A { }
static class P { static void Main() { IReadOnlyList<A> all = [new(), new()]; WriteLine(all); } }
// --- local types
file class Hidden { } 
static class P { static void Main() { WriteLine(new Hidden().GetType().Name.EndsWith("__Hidden")); } }
// --- closure as text
static class P { static void Main(string[] args) { Func<int> f = () => args.Length; WriteLine(f.Target + " " + f.Method); } }
// --- weak and lazy holders
class A { } class B { } class C { } enum D { Four }
static class P { static void Main() {
  var a = new A(); WriteLine(new WeakReference(a).Target); GC.KeepAlive(a);
  var h = System.Runtime.InteropServices.GCHandle.Alloc(new B()); WriteLine(h.Target);
  AppContext.SetData("k", new C()); WriteLine(AppContext.GetData("k"));
  WriteLine(new System.Threading.AsyncLocal<object> { Value = D.Four }.Value);
} }
// --- reinterpreted
class A { } enum B { Two }
static class P { static void Main() { var a = new A(); WriteLine(Unsafe.As<A, object>(ref a)); int i = 0; WriteLine(Unsafe.As<int, B>(ref i)); } }
// --- untyped collections
enum A { One } enum B { Two } enum C { Three } class D { }
static class P { static void Main() {
  WriteLine(new Hashtable(new Dictionary<int, A> { [1] = A.One })[1]);
  foreach (var o in new[] { B.Two }.Cast<object>()) WriteLine(o);
  var grid = new C[1, 1]; foreach (var o in (IEnumerable)grid) WriteLine(o);
  IEnumerator e = new List<D> { new() }.GetEnumerator(); e.MoveNext(); WriteLine(e.Current);
} }
// --- changes of a collection
class A { }
static class P { static void Main() { var all = new System.Collections.ObjectModel.ObservableCollection<A>(); all.CollectionChanged += (_, e) => WriteLine(e.NewItems[0]); all.Add(new()); } }
// --- target of a generic delegate
enum A { One }
static class P { static void Main() { var all = new List<object>(); Action<object> add = all.Add; add(A.One); WriteLine(all[0]); } }
// --- invoker of a method
enum A { One } class Host { public static object Get() => A.One; }
static class P { static void Main() => WriteLine(MethodInvoker.Create(typeof(Host).GetMethod("Get")).Invoke(null)); }
// --- accessor of a found property
class Host { public int Size { get; set; } public event Action Done; }
static class P { static void Main() => WriteLine(typeof(Host).GetProperty("Size").SetMethod.GetParameters()[0].Name + typeof(Host).GetEvent("Done").AddMethod.Name); }
// --- base definition
class Base { public virtual void M(int first) { } } class Leaf : Base { public override void M(int second) { } }
static class P { static void Main() { var m = new Action<int>(new Leaf().M).Method; WriteLine(m.GetParameters()[0].Name + m.DeclaringType + m.GetBaseDefinition().GetParameters()[0].Name); } }
// --- default value of a parameter
enum A { One, Two } class Host { public static void M(A a = A.Two) { } }
static class P { static void Main() => WriteLine(typeof(Host).GetMethod("M").GetParameters()[0].DefaultValue); }
// --- constructor by its parameters
class Host(int size) { }
static class P { static void Main() => WriteLine(typeof(Host).GetConstructor([typeof(int)]).GetParameters()[0].Name); }
// --- private constructor
enum A { One } class Host { Host(object o) => WriteLine(o); }
static class P { static void Main() => Activator.CreateInstance(typeof(Host), (BindingFlags)60, null, [A.One], null); }
// --- names of a tuple
class Host { public static (int Left, int Right) Pair; }
static class P { static void Main() => WriteLine(typeof(Host).GetField("Pair").GetCustomAttribute<TupleElementNamesAttribute>().TransformNames[0]); }
// --- extension members
enum A { One } static class X { extension(A a) { public string Text => a.ToString(); } extension(int) { public static int SecretZero => 0; } }
static class P { static void Main() => WriteLine(A.One.Text + int.SecretZero); }
// --- fixed buffers and layout
unsafe struct SecretType { public fixed byte SecretBytes[4]; } [InlineArray(3)] struct Three { int SecretFirst; }
[System.Runtime.InteropServices.StructLayout(System.Runtime.InteropServices.LayoutKind.Explicit)] struct Union { [System.Runtime.InteropServices.FieldOffset(0)] public int SecretI; [System.Runtime.InteropServices.FieldOffset(0)] public float SecretF; }
static class P { static unsafe void Main() { var t = new Three(); t[2] = 4; ReadOnlySpan<int> data = [1, 2, 3]; WriteLine(sizeof(SecretType) + t[2] + new Union { SecretF = 1 }.SecretI + data[1]); } }
// --- castable at run time
interface IA { string Say(); } [System.Runtime.InteropServices.DynamicInterfaceCastableImplementation] interface IAImpl : IA { string IA.Say() => GetType().Name; }
class Any : System.Runtime.InteropServices.IDynamicInterfaceCastable {
  public bool IsInterfaceImplemented(RuntimeTypeHandle t, bool fail) => true; public RuntimeTypeHandle GetInterfaceImplementation(RuntimeTypeHandle t) { WriteLine(Type.GetTypeFromHandle(t)); return typeof(IAImpl).TypeHandle; }
}
static class P { static void Main() => WriteLine(((IA)(object)new Any()).Say()); }
// --- type resolved by an event
static class P { class A { } static void Main() => WriteLine(Type.GetType("P+A", null, (_, name, _) => typeof(P).Assembly.GetType(name)) != null); }
// --- name set by reflection
class Config { public string Column = "Alpha"; } class Data { public int Alpha = 1, Beta = 2; }
static class P { static void Main() { var c = new Config(); foreach (var f in typeof(Config).GetFields()) f.SetValue(c, "Be" + "ta".ToString()); WriteLine(typeof(Data).GetField(c.Column)?.GetValue(new Data()) ?? "missing"); } }
// --- name set by a serialiser
class Config { public string Handler { get; set; } = "Alpha"; } class Alpha {} class Beta {}
static class P { static void Main() { var d = new Config { Handler = "Alpha" }; var c = System.Text.Json.JsonSerializer.Deserialize<Config>("{\"Handler\":\"Beta\"}"u8); WriteLine(Type.GetType(c.Handler) != null); } }
// --- computed name of a closure
static class P { static void Main() { Func<int> f = () => 1; f(); WriteLine(Type.GetType(nameof(P) + "+<>c".ToString()) != null); } }
// --- ambiguous match
class T { public void M() {} public void M(int x) {} } static class P { static void Main() { try { typeof(T).GetMethod("M"); } catch (Exception e) { WriteLine(e.Message); } } }
// --- ambiguous match with parameters
class Item {} class Shelf { public void Put(Item a) {} public void Put(Item a, Item b) {} }
static class P { static void Main() { try { typeof(Shelf).GetMethod("Put"); } catch (Exception e) { WriteLine(e.Message); } } }
// --- duplicate keys of old collections
enum K1 { A } enum K2 { B } enum K3 { C } enum K4 { D }
static class P {
  static void Twice(Action add) { try { add(); add(); } catch (Exception e) { WriteLine(e.Message); } }
  static void Main() {
    var (a, b) = (new System.Collections.Hashtable(), new System.Collections.SortedList());
    var (c, d) = (new System.Collections.Specialized.HybridDictionary(), new System.Collections.Specialized.OrderedDictionary());
    Twice(() => a.Add(K1.A, 1)); Twice(() => b.Add(K2.B, 1)); Twice(() => c.Add(K3.C, 1)); Twice(() => d.Add(K4.D, 1));
  }
}
// --- types filtered by name
class Other {} static class P { static void Main() => WriteLine(typeof(P).Module.FindTypes(System.Reflection.Module.FilterTypeName, "Oth*").Length); }
// --- algorithm by name
public class Digest { } static class P { static void Main() => WriteLine(System.Security.Cryptography.CryptoConfig.CreateFromName("Digest, p") != null); }
// --- progress through a context
enum Step { One } class Printing : System.Threading.SynchronizationContext { public override void Post(System.Threading.SendOrPostCallback d, object state) => WriteLine(state); }
static class P { static void Main() {
  System.Threading.SynchronizationContext.SetSynchronizationContext(new Printing()); ((IProgress<Step>)new Progress<Step>(_ => {})).Report(Step.One);
  System.Threading.SynchronizationContext.SetSynchronizationContext(null);
} }
