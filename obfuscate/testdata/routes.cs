// Each section is a program in which a value reaches its observer by a route that no instruction shows:
// through variance, a call back from the class library, or an object of that library that holds it.
using System; using System.Collections; using System.Collections.Generic; using System.Collections.Immutable;
using System.Collections.ObjectModel; using System.Diagnostics; using System.IO; using System.Linq; using System.Reflection;
using System.Linq.Expressions; using System.Runtime.InteropServices; using System.Threading; using System.Threading.Tasks;
using System.Text.Json; using System.Xml.Linq; using static System.Console;
enum K { Alpha, Beta }
static class T { public static void Try(Action a) { try { a(); } catch (Exception e) { WriteLine(e.Message); } } }
// --- covariant class
interface I<out U> { U Get(); }
class Q(K k) { public override string ToString() => k + ""; }
class B : I<Q> { public Q Get() => new(K.Beta); }
class P { static void Show(I<object> i) => WriteLine(i.Get()); static void Main() => Show(new B()); }
// --- covariant type test
interface I<out U> { U Get(); }
record Q(K Kind);
class B : I<Q> { public Q Get() => new(K.Beta); }
class P { static void Main() { object b = new B(); if (b is I<object> i) WriteLine(i.Get()); } }
// --- own formatter
class Money { public override string ToString() => "m"; }
class F : IFormatProvider, ICustomFormatter { public object GetFormat(Type t) => this; public string Format(string f, object o, IFormatProvider p) => o.GetType().Name + ":" + o; }
class P { static void Main() { WriteLine(string.Format(new F(), "{0}", new Money())); WriteLine(string.Create(new F(), $"{K.Beta}")); } }
// --- own writer
class Money { public int Cents { get; set; } }
class W : StringWriter { public override void Write(object o) => Out.Write(JsonSerializer.Serialize(o)); }
class P { static void Main() { TextWriter w = new W(); w.Write(new Money()); } }
// --- argument of Equals
class Tag { public override bool Equals(object o) => o?.ToString() == "Beta"; public override int GetHashCode() => 1; }
class P { static void Main() { WriteLine(new Tag().Equals(K.Beta)); } }
// --- Equals called by a list
class Tag(K k) { public override string ToString() => k.ToString(); public override bool Equals(object o) => o.ToString() == "Beta"; public override int GetHashCode() => 1; }
class P { static void Main() { WriteLine(new List<Tag> { new(K.Beta) }.Contains(new(K.Beta))); } }
// --- CompareTo called by a comparer
class Tag(K k, string n) : IComparable { public string N => n; public override string ToString() => k.ToString(); public int CompareTo(object o) => string.CompareOrdinal(n, o.ToString()); }
class P { static void Main() { WriteLine(Math.Sign(Comparer<Tag>.Default.Compare(new(K.Beta, "Beta"), new(K.Beta, "Beta")))); } }
// --- derived tuple
class Pair(K k) : Tuple<K, int>(k, 1);
class P { static void Main() => WriteLine(new Pair(K.Beta)); }
// --- derived lazy value
class L() : Lazy<K>(() => K.Beta);
class P { static void Main() { var l = new L(); _ = l.Value; WriteLine($"{l}"); } }
// --- own collection in XML
class Bag : IEnumerable<K> { List<K> l = [K.Beta]; public IEnumerator<K> GetEnumerator() => l.GetEnumerator(); IEnumerator IEnumerable.GetEnumerator() => l.GetEnumerator(); }
class P { static void Main() => WriteLine(new XElement("a", new Bag())); }
// --- iterator in XML
class P { static IEnumerable All() { yield return K.Beta; } static void Main() => WriteLine(new XElement("a", All())); }
// --- ordered dictionary
class Item { public int N { get; set; } }
class P { static void Main() { var b = new System.Collections.Specialized.OrderedDictionary(); b["a"] = new Item(); WriteLine(JsonSerializer.Serialize(b)); } }
// --- weak reference
class Item { public int N { get; set; } }
class P { static Item i = new(); static void Main() { WriteLine(JsonSerializer.Serialize(new WeakReference(i))); } }
// --- arguments of a change
class Item { public int N { get; set; } }
class P { static void Main() { var c = new ObservableCollection<Item>(); c.CollectionChanged += (s, e) => WriteLine(JsonSerializer.Serialize(e)); c.Add(new()); } }
// --- cloned array
class P { static void Main() { ICloneable c = new K[1]; foreach (var o in (IEnumerable)c.Clone()) WriteLine(o); } }
// --- key of a keyed collection
class C : KeyedCollection<K, int> { protected override K GetKeyForItem(int i) => K.Beta; }
class P { static void Main() => T.Try(() => { var c = new C { 1, 2 }; }); }
// --- key added as a pair
class P { static void Main() => T.Try(() => { ICollection<KeyValuePair<K, int>> c = new SortedList<K, int>(); c.Add(new(K.Beta, 1)); c.Add(new(K.Beta, 1)); }); }
// --- key in a builder
class P { static void Main() => T.Try(() => { var b = ImmutableDictionary.CreateBuilder<K, int>(); _ = b[K.Beta]; }); }
// --- key of a parallel query
class P { static void Main() => T.Try(() => new[] { 1, 2 }.AsParallel().ToDictionary(x => K.Beta)); }
// --- key of an asynchronous query
class P { static void Main() => T.Try(() => new[] { 1, 2 }.ToAsyncEnumerable().ToDictionaryAsync(x => K.Beta).AsTask().Wait()); }
// --- key of an immutable dictionary
class P { static void Main() => T.Try(() => new[] { 1, 2 }.ToImmutableDictionary(x => K.Beta)); }
// --- identifier of an attribute
class MarkAttribute : Attribute;
class P { static void Main() => WriteLine(new MarkAttribute().TypeId); }
// --- GUID of a type
class Thing;
class P { static void Main() => WriteLine(Marshal.GenerateGuidForType(typeof(Thing)) + Marshal.GenerateProgIdForType(typeof(Thing))); }
// --- field that cannot be marshalled
struct S { public List<int> Items; }
class P { [DllImport("libc")] static extern int abs(S x); static void Main() => T.Try(() => abs(default)); }
// --- covariant sequence
record Q(K Kind);
class Bag : IEnumerable<Q> { List<Q> l = [new(K.Beta)]; public IEnumerator<Q> GetEnumerator() => l.GetEnumerator(); IEnumerator IEnumerable.GetEnumerator() => throw null; }
class P { static void Main() => WriteLine(string.Join<object>(',', new Bag())); }
// --- contravariant type test
record Q(K Kind);
class P { static List<Delegate> all = []; static void On<U>(Action<U> a) => all.Add(a); static void Pub<U>(U u) { foreach (var d in all) if (d is Action<U> a) a(u); } static void Main() { On<object>(o => WriteLine(o)); Pub(new Q(K.Beta)); } }
// --- contravariant constraint
interface IH<in U> { void H(U u); }
record Q(K Kind);
class Log : IH<object> { public void H(object o) => WriteLine(o); }
class P { static void Go<X>(X x) where X : IH<Q> => x.H(new Q(K.Beta)); static void Main() => Go(new Log()); }
// --- result of DynamicInvoke
delegate K Get();
class P { static void Main() { Delegate d = new Get(() => K.Beta); WriteLine(d.DynamicInvoke()); } }
// --- expando
class P { static void Main() { var x = new System.Dynamic.ExpandoObject(); x.TryAdd("a", new Q()); WriteLine(JsonSerializer.Serialize(x)); } }
class Q { public int N { get; set; } }
// --- type argument of a base
class B<U>;
class D : B<K>;
class P { static void Main() { WriteLine((int)Enum.Parse(typeof(D).BaseType.GetGenericArguments()[0], "Beta")); } }
// --- instance of a type argument
interface IH<U>;
class Q(K k) { public Q() : this(K.Beta) { } public override string ToString() => k + ""; }
class D : IH<Q>;
class P { static void Main() { WriteLine(Activator.CreateInstance(typeof(D).GetInterfaces()[0].GetGenericArguments()[0])); } }
// --- instance of a declaring type
class O { public class I; public override string ToString() => K.Beta + ""; }
class P { static void Main() => WriteLine(Activator.CreateInstance(typeof(O.I).DeclaringType)); }
// --- invoked method of the library
class P { static void Main() => typeof(Console).GetMethod("WriteLine", [typeof(object)]).Invoke(null, [K.Beta]); }
// --- type delegator
class Q { public int X = 1; }
class P { static void Main() { WriteLine(new TypeDelegator(typeof(Q)).GetFields()[0].Name); } }
// --- type name in a debugger attribute
class Proxy;
[DebuggerTypeProxy(typeof(Proxy))] class P { static void Main() => WriteLine(typeof(P).GetCustomAttribute<DebuggerTypeProxyAttribute>().ProxyTypeName.Split(',')[0]); }
// --- invoked method of a library found by name
class Item { public int Count { get; set; } }
class P {
  static void Main() {
    var convert = Type.GetType("Newtonsoft.Json.JsonConvert, Newtonsoft.Json");
    WriteLine(convert.GetMethod("SerializeObject", [typeof(object)]).Invoke(null, [new Item()]));
  }
}
// --- collection that a library returns
class Item { public int Count { get; set; } }
class P {
  static void Main() {
    var context = new System.ComponentModel.DataAnnotations.ValidationContext("");
    context.Items["item"] = new Item();
    WriteLine(Newtonsoft.Json.JsonConvert.SerializeObject(context).Contains("Count"));
  }
}
// --- span of a base type
record R(K Kind);
class P { static void Main() { ReadOnlySpan<R> l = [new(K.Beta)]; ReadOnlySpan<object> o = l; WriteLine(o[0]); } }
// --- immutable array of a base type
record R(K Kind);
class P { static void Main() { ImmutableArray<R> l = [new(K.Beta)]; WriteLine(l.As<object>()[0]); } }
// --- cast in a parallel query
record R(K Kind);
class P { static void Main() { WriteLine(new[] { new R(K.Beta) }.AsParallel().Cast<object>().First()); } }
// --- typed handle
record R(K Kind);
class P { static void Main() { var h = new GCHandle<R>(new R(K.Beta)); WriteLine(GCHandle.FromIntPtr(GCHandle<R>.ToIntPtr(h)).Target); } }
// --- derived untyped collection
class Q { public int N { get; set; } }
class D : Hashtable;
class P { static void Main() { var d = new D(); d["a"] = new Q(); WriteLine(JsonSerializer.Serialize(d)); } }
// --- sender of an inherited event
class Q : Progress<int> { public int N { get; set; } public void Go() => OnReport(1); }
class P { static void Main() { var q = new Q(); var d = new ManualResetEvent(false); q.ProgressChanged += (s, e) => { WriteLine(JsonSerializer.Serialize(s)); d.Set(); }; q.Go(); d.WaitOne(); } }
// --- generic method of a library interface
class Prov : IQueryProvider { public IQueryable CreateQuery(Expression e) => null; public IQueryable<U> CreateQuery<U>(Expression e) => null; public object Execute(Expression e) => null; public U Execute<U>(Expression e) { WriteLine(typeof(U).Name); return default; } }
class Q;
class P { static void Main() { IQueryProvider p = new Prov(); p.Execute<Q>(null); } }
// --- dictionary made by generic code
class P { static D N<D>() where D : new() => new(); static void Main() => T.Try(() => { ICollection<KeyValuePair<K, int>> c = N<Dictionary<K, int>>(); c.Add(new(K.Beta, 1)); c.Add(new(K.Beta, 1)); }); }
// --- task given to a continuation
class Q;
class P { static void Main() => Task.FromResult(new Q()).ContinueWith((Task t) => WriteLine(t)).Wait(); }
// --- result of a task in an array
class P {
  static void Main() {
    Task[] tasks = [Task.FromResult(K.Beta)];
    WriteLine(tasks[0].GetType().GetProperty("Result").GetValue(tasks[0]));
  }
}
// --- contravariant interface of a base
interface IH<in U> { void H(U u); }
record R(K Kind);
class Log<U> : IH<U> { public void H(U o) => Write(o); }
class Any : Log<object>;
class P { static void Main() { IH<R> h = new Any(); h.H(new R(K.Beta)); } }
// --- contravariant interface of a library base
class B { }
class R(K k) : B { public override string ToString() => k + ""; }
class Cm : EqualityComparer<object> { public override bool Equals(object a, object b) => true; public override int GetHashCode(object o) { Write(o); return 0; } }
class P { static void Main() => new HashSet<R>(new Cm()).Add(new(K.Beta)); }
// --- contravariant cast in generic code
interface IH<in U> { void H(U u); }
record R(K Kind);
class Log : IH<object> { public void H(object o) => Write(o); }
class P { static X As<X>(object o) => (X)o; static void Main() => As<IH<R>>(new Log()).H(new R(K.Beta)); }
// --- trace through covariance
interface I<out U> { U Get(); }
class B(Exception e) : I<Exception> { public Exception Get() => e; }
class P { static void Main() { try { throw new Exception(); } catch (Exception e) { I<object> i = new B(e); Write(i.Get()); } } }
// --- trace given to an own formatter
class F : IFormatProvider, ICustomFormatter { public object GetFormat(Type t) => this; public string Format(string f, object o, IFormatProvider p) { Write(o); return ""; } }
class P { static void Main() { try { throw new Exception(); } catch (Exception e) { string.Format(new F(), "{0}", e); } } }
// --- trace among the data of an exception
class P { static void Main() { try { throw new Exception(); } catch (Exception e) { var i = new System.Runtime.Serialization.SerializationInfo(typeof(Exception), new System.Runtime.Serialization.FormatterConverter()); e.GetObjectData(i, default); Write(i.GetString("StackTraceString")); } } }
// --- what takes no such route
enum Quiet { SecretMember }
interface ISource<out U> { U Get(); }
class SecretType : ISource<SecretType> {
  public Quiet SecretField;
  public SecretType Get() => this;
  public override bool Equals(object o) => o is SecretType other && other.SecretField == SecretField;
  public override int GetHashCode() => 0;
}
class P {
  static void Main() {
    ISource<SecretType> source = new SecretType();
    WriteLine(new XElement("a", new object[] { K.Beta, source.Get().Equals(source), new Dictionary<Quiet, int>().Count }));
  }
}
