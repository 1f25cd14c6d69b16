// Each section is a program that hands its objects to a library which goes by their names.
using System; using System.Collections.Generic; using System.ComponentModel; using System.IO; using System.Linq; using System.Reflection;
using System.Runtime.CompilerServices; using System.Runtime.Serialization; using System.Text.Json; using System.Text.Json.Serialization;
using System.Linq.Expressions; using System.Diagnostics.Tracing; using Microsoft.Extensions.DependencyInjection; using static System.Console;
// --- JSON records
enum Size { Small, Large } record Line(string Item, Size Size); record Order(int Id, Line[] Lines, Dictionary<Size, int> Stock); class SecretType { public int SecretField; }
static class P { static void Main() {
  var options = new JsonSerializerOptions { Converters = { new JsonStringEnumConverter() } };
  var order = JsonSerializer.Deserialize<Order>("""{"Id":1,"Lines":[{"Item":"a","Size":"Large"}],"Stock":{"Small":2}}""", options);
  WriteLine(JsonSerializer.Serialize(order, options) + new SecretType().SecretField);
} }
// --- JSON polymorphism
[JsonDerivedType(typeof(Cat), "cat")] class Pet { } class Cat : Pet { [JsonInclude] internal int Lives = 9; [JsonConverter(typeof(Upper))] public string Name { get; set; } = "tom"; }
class Upper : JsonConverter<string> {
  public override string Read(ref Utf8JsonReader r, Type t, JsonSerializerOptions o) => r.GetString();
  public override void Write(Utf8JsonWriter w, string s, JsonSerializerOptions o) => w.WriteStringValue(s.ToUpper());
}
static class P { static void Main() => WriteLine(JsonSerializer.Serialize<Pet>(new Cat())); }
// --- JSON through helpers
class A { public int X { get; set; } } class B { public int Y { get; set; } } class C { public int Z { get; set; } }
static class P {
  static string Json<T>(T x) => JsonSerializer.Serialize(x);
  static IEnumerable<object> Each() { yield return new B(); }
  static void Main() => WriteLine(Json(new A()) + Json(Each()) + Json(new Dictionary<string, object> { ["c"] = new List<C> { new() } }));
}
// --- JSON of an own collection
class Item { public int Weight { get; set; } }
class Bag : System.Collections.IEnumerable { public System.Collections.IEnumerator GetEnumerator() { yield return new Item(); } }
static class P { static void Main() => WriteLine(JsonSerializer.Serialize(new Bag())); }
// --- JSON by another serialiser
class Shape { public int Sides = 3; public Shape Next; [Newtonsoft.Json.JsonProperty] int hidden = 1; public bool ShouldSerializeNext() => false; } class Square : Shape { }
static class P { static void Main() => WriteLine(Newtonsoft.Json.JsonConvert.SerializeObject(new List<Shape> { new Square() },
  new Newtonsoft.Json.JsonSerializerSettings { TypeNameHandling = Newtonsoft.Json.TypeNameHandling.All })); }
// --- type named by the data
class Square { public int Side = 1; }
static class P { static void Main() => WriteLine(Newtonsoft.Json.JsonConvert.DeserializeObject("""{"$type":"Square, p","Side":4}""",
  new Newtonsoft.Json.JsonSerializerSettings { TypeNameHandling = Newtonsoft.Json.TypeNameHandling.All, SerializationBinder = new Newtonsoft.Json.Serialization.DefaultSerializationBinder() }) is Square { Side: 4 }); }
// --- XML
public enum Kind { Plain } [System.Xml.Serialization.XmlInclude(typeof(Sub))] public class Node { [System.Xml.Serialization.XmlAttribute] public Kind Kind; public int Size; public bool SizeSpecified; }
public class Sub : Node { public List<Node> Children = new(); }
static class P { static void Main() => new System.Xml.Serialization.XmlSerializer(typeof(Node)).Serialize(Out, new Sub { Children = { new() } }); }
// --- XML elements
enum A { One } enum B { Two } enum C { Three }
static class P { static void Main() {
  var e = new System.Xml.Linq.XElement("e", new System.Xml.Linq.XAttribute("a", A.One), new[] { B.Two }); e.SetElementValue("c", C.Three); WriteLine(e);
} }
// --- data contract
namespace Shop { [DataContract, KnownType("Known")] class Cart { [DataMember] object item = new Item(); [DataMember] State state; static Type[] Known() => [typeof(Item)];
  [OnSerializing] void Before(StreamingContext c) => state = State.Paid; } public class Item { public int Price { get; set; } } enum State { Open, Paid } }
static class P { static void Main() { using var w = System.Xml.XmlWriter.Create(Out); new DataContractSerializer(typeof(Shop.Cart)).WriteObject(w, new Shop.Cart()); } }
// --- dependency injection
interface IClock { int Now { get; } } class Clock : IClock { public int Now => 5; } interface IRepo<T> { string Name { get; } } class Repo<T> : IRepo<T> { public string Name => typeof(T).Name; }
class User { } class Service(IClock clock, IRepo<User> users) { public string Run() => clock.Now + users.Name; } class Absent { }
static class P { static void Main() {
  var provider = new ServiceCollection().AddSingleton<IClock, Clock>().AddTransient(typeof(IRepo<>), typeof(Repo<>)).AddTransient<Service>().BuildServiceProvider();
  WriteLine(provider.GetRequiredService<Service>().Run());
  try { provider.GetRequiredService<Absent>(); } catch (InvalidOperationException e) { WriteLine(e.Message); }
} }
// --- own container
interface IA { } class A : IA { } class B(IA a) { public IA Got => a; }
static class P {
  static readonly Dictionary<Type, Type> map = new() { [typeof(IA)] = typeof(A), [typeof(B)] = typeof(B) };
  static object Make(Type t) { var c = map[t].GetConstructors()[0]; return c.Invoke(c.GetParameters().Select(p => { Write(p.Name); return Make(p.ParameterType); }).ToArray()); }
  static void Main() => WriteLine(((B)Make(typeof(B))).Got);
}
// --- logging
namespace App { class Worker { } enum Phase { Start }
class Screen : Microsoft.Extensions.Logging.ILoggerProvider, Microsoft.Extensions.Logging.ILogger {
  public Microsoft.Extensions.Logging.ILogger CreateLogger(string category) { WriteLine(category); return this; }
  public void Log<S>(Microsoft.Extensions.Logging.LogLevel l, Microsoft.Extensions.Logging.EventId id, S state, Exception e, Func<S, Exception, string> format) => WriteLine(format(state, e));
  public bool IsEnabled(Microsoft.Extensions.Logging.LogLevel l) => true; public IDisposable BeginScope<S>(S s) => null; public void Dispose() { }
}
static class P { static void Main() {
  var logger = Microsoft.Extensions.Logging.LoggerFactoryExtensions.CreateLogger<Worker>(new Microsoft.Extensions.Logging.LoggerFactory([new Screen()]));
  Microsoft.Extensions.Logging.LoggerExtensions.LogInformation(logger, "at {Phase}", Phase.Start);
} } }
// --- configuration
class Settings { public int Port { get; set; } public Mode Mode { get; set; } } enum Mode { Slow, Fast }
static class P { static void Main() {
  var builder = new Microsoft.Extensions.Configuration.ConfigurationBuilder();
  Microsoft.Extensions.Configuration.MemoryConfigurationBuilderExtensions.AddInMemoryCollection(builder, new Dictionary<string, string> { ["port"] = "80", ["mode"] = "fast" });
  var s = Microsoft.Extensions.Configuration.ConfigurationBinder.Get<Settings>(builder.Build()); WriteLine(s.Port + (int)s.Mode);
} }
// --- logger by class
class Log<T> { public static readonly string Name = typeof(T).FullName; } abstract class Part { protected string Name => GetType().Name; }
namespace App { class Wheel : Part { public string Say() => Name + Log<Axle>.Name; } class Axle { } }
static class P { static void Main() => WriteLine(new App.Wheel().Say()); }
// --- type converters
[TypeConverter("PointConverter")] class Point { public int X; } enum Colour { Red, Green }
class PointConverter : TypeConverter { public override object ConvertFrom(ITypeDescriptorContext c, System.Globalization.CultureInfo i, object v) => new Point { X = int.Parse((string)v) }; }
static class P { static void Main() {
  WriteLine(((Point)TypeDescriptor.GetConverter(typeof(Point)).ConvertFrom("4")).X + (int)TypeDescriptor.GetConverter(typeof(Colour)).ConvertFrom("Green"));
} }
// --- descriptions of an enum
enum State { [Description("on hold")] Held }
static class P { static string Describe(Enum e) => e.GetType().GetField(e.ToString()).GetCustomAttribute<DescriptionAttribute>().Description; static void Main() => WriteLine(Describe(State.Held)); }
// --- validation
class EvenAttribute : System.ComponentModel.DataAnnotations.ValidationAttribute { public override bool IsValid(object v) => (int)v % 2 == 0; }
class Form { [System.ComponentModel.DataAnnotations.Required] public string Name { get; set; } [Even] public int Count { get; set; } = 1; }
static class P { static void Main() {
  var form = new Form(); var results = new List<System.ComponentModel.DataAnnotations.ValidationResult>();
  System.ComponentModel.DataAnnotations.Validator.TryValidateObject(form, new(form), results, true); results.ForEach(WriteLine);
} }
// --- change notification
class Model : INotifyPropertyChanged {
  public event PropertyChangedEventHandler PropertyChanged; int age;
  public int Age { get => age; set { age = value; Changed(); } }
  void Changed([CallerMemberName] string name = null) => PropertyChanged?.Invoke(this, new(name));
}
static class P { static void Main() {
  var m = new Model(); m.PropertyChanged += (sender, e) => WriteLine(sender.GetType().GetProperty(e.PropertyName).GetValue(sender)); m.Age = 3;
} }
// --- binding list
class Row : INotifyPropertyChanged { public event PropertyChangedEventHandler PropertyChanged; public int Cell { get => 0; set => PropertyChanged(this, new(nameof(Cell))); } }
static class P { static void Main() { var list = new BindingList<Row> { new() }; list.ListChanged += (_, e) => WriteLine(e.PropertyDescriptor?.Name); list[0].Cell = 1; } }
// --- data table
enum Grade { Good } class Tag { }
static class P { static void Main() {
  var table = new System.Data.DataTable(); table.Columns.Add("g"); table.Columns.Add("t", typeof(object)); table.Rows.Add(Grade.Good, new Tag());
  WriteLine(string.Join(",", table.Rows[0].ItemArray));
} }
// --- event source
enum Cause { Timer } class Shop : EventSource { public static Shop Log = new(); [Event(1)] public void Sold(int count, Cause cause) => WriteEvent(1, count, cause); }
class Ear : EventListener { protected override void OnEventWritten(EventWrittenEventArgs e) => WriteLine(e.EventSource.Name + e.EventName + string.Join(",", e.PayloadNames)); }
static class P { static void Main() {
  using var ear = new Ear(); using var log = Shop.Log; ear.EnableEvents(log, EventLevel.Verbose); log.Sold(1, Cause.Timer);
  WriteLine(EventSource.GenerateManifest(typeof(Shop), "").Contains("Timer"));
} }
// --- self-describing events
[EventData] class Sale { public int Count { get; set; } }
class Ear : EventListener { protected override void OnEventWritten(EventWrittenEventArgs e) => WriteLine(e.EventName + string.Join(",", e.PayloadNames)); }
static class P { static void Main() { using var ear = new Ear(); using var log = new EventSource("s"); ear.EnableEvents(log, EventLevel.Verbose); log.Write(null, new Sale()); } }
// --- diagnostic source
class Payload { public int Size { get; set; } = 2; }
class Watcher : IObserver<KeyValuePair<string, object>> { public void OnCompleted() { } public void OnError(Exception e) { }
  public void OnNext(KeyValuePair<string, object> e) => WriteLine(e.Value.GetType().GetProperties()[0].Name); }
static class P { static void Main() { using var source = new System.Diagnostics.DiagnosticListener("s"); source.Subscribe(new Watcher()); source.Write("e", new Payload()); } }
// --- tags of an activity
class Tag { public int Size { get; set; } public override string ToString() => "tag"; }
static class P { static void Main() { var a = new System.Diagnostics.Activity("a").SetTag("t", new Tag()); WriteLine(a.GetTagItem("t").GetType().Name); } }
// --- proxy
interface IGreeter { string Greet(string whom); } class Spy : DispatchProxy { protected override object Invoke(MethodInfo m, object[] args) => m.DeclaringType + m.Name + m.GetParameters()[0].Name; }
static class P { static void Main() => WriteLine(DispatchProxy.Create<IGreeter, Spy>().Greet("x")); }
// --- emitted method
class A { int hidden = 7; public static void Show(object o) => WriteLine(o); } class Made { }
static class P { static void Main() {
  var method = new System.Reflection.Emit.DynamicMethod("m", typeof(int), [typeof(A)], typeof(A)); var il = method.GetILGenerator();
  il.Emit(System.Reflection.Emit.OpCodes.Newobj, typeof(Made).GetConstructor([])); il.Emit(System.Reflection.Emit.OpCodes.Call, typeof(A).GetMethod("Show"));
  il.Emit(System.Reflection.Emit.OpCodes.Ldarg_0); il.Emit(System.Reflection.Emit.OpCodes.Ldfld, typeof(A).GetField("hidden", (BindingFlags)60)); il.Emit(System.Reflection.Emit.OpCodes.Ret);
  WriteLine(method.CreateDelegate<Func<A, int>>()(new A()));
} }
// --- emitted type
public interface IAnswer { int Get(); }
static class P { static void Main() {
  var type = System.Reflection.Emit.AssemblyBuilder.DefineDynamicAssembly(new("d"), System.Reflection.Emit.AssemblyBuilderAccess.Run).DefineDynamicModule("d").DefineType("T");
  type.AddInterfaceImplementation(typeof(IAnswer));
  var il = type.DefineMethod("Get", MethodAttributes.Public | MethodAttributes.Virtual, typeof(int), []).GetILGenerator();
  il.Emit(System.Reflection.Emit.OpCodes.Ldc_I4_7); il.Emit(System.Reflection.Emit.OpCodes.Ret);
  WriteLine(((IAnswer)Activator.CreateInstance(type.CreateType())).Get());
} }
// --- built expression
class Row { public int Age { get; set; } = 4; } struct Money { public int Cents; public static Money operator +(Money a, Money b) => new() { Cents = 9 }; }
static class P {
  static Func<T, object> Getter<T>(string name) { var x = Expression.Parameter(typeof(T)); return Expression.Lambda<Func<T, object>>(Expression.Convert(Expression.Property(x, name), typeof(object)), x).Compile(); }
  static void Main() {
    WriteLine(Getter<Row>("AGE".ToLower())(new Row()));
    WriteLine(Expression.Lambda<Func<Money>>(Expression.Add(Expression.Constant(new Money()), Expression.Constant(new Money()))).Compile()().Cents);
  }
}
// --- query
class Row { public int Age { get; set; } public Kind Kind; } enum Kind { Odd }
static class P { static void Main() => WriteLine(new[] { new Row() }.AsQueryable().Where(r => r.Kind == Kind.Odd).Select(r => new { r.Age, r.Kind }).Expression); }
// --- mapper
class From { public int Size { get; set; } = 3; } class To { public int Size { get; set; } }
static class P {
  static T Map<T>(object from) where T : new() { var to = new T(); foreach (var p in from.GetType().GetProperties()) typeof(T).GetProperty(p.Name)?.SetValue(to, p.GetValue(from)); return to; }
  static void Main() => WriteLine(Map<To>(new From()).Size);
}
// --- commands by attribute
class CommandAttribute : Attribute { } static class Commands { [Command] static void Start(int times = 2) => WriteLine(times); }
static class P { static void Main() {
  foreach (var m in AppDomain.CurrentDomain.GetAssemblies().Where(a => a == typeof(P).Assembly).SelectMany(a => a.GetTypes()).SelectMany(t => t.GetMethods((BindingFlags)60)))
    if (m.IsDefined(typeof(CommandAttribute))) { Write(m.Name); m.Invoke(null, [Type.Missing]); }
} }
// --- handler by its parameters
static class P { static int Add(int left) => left; static void Main() => WriteLine(Expression.Constant(new Func<int, int>(Add)).Value is Delegate d ? d.Method.GetParameters()[0].Name : ""); }
// --- dynamic object
class Bag : System.Dynamic.DynamicObject { public int Real = 1; public override bool TryGetMember(System.Dynamic.GetMemberBinder b, out object r) { r = b.Name; return true; } } class Held { public int Depth = 2; }
static class P { static void Main() { dynamic bag = new Bag(), open = new System.Dynamic.ExpandoObject(); open.Held = new Held(); WriteLine(bag.Real + bag.Other + open.Held.Depth); } }
// --- regular expression
enum Token { Word, Number }
static class P { static void Main() {
  var match = System.Text.RegularExpressions.Regex.Match("12", @"(?<Word>[a-z]+)|(?<Number>\d+)");
  foreach (var t in Enum.GetValues<Token>()) WriteLine(match.Groups[t.ToString()].Success);
} }
// --- records
abstract record Shape; record Circle(double Radius) : Shape; record struct Pair<T>(T Left, Mode Mode); [Flags] enum Mode { A = 1, B = 2 } record Quiet(int SecretCount);
static class P { static void Main() { Shape s = new Circle(1); WriteLine(new Pair<Shape>(s, (Mode)3)); WriteLine(new Quiet(1) == new Quiet(1) with { }); } }
// --- marshalling
class Shout : System.Runtime.InteropServices.ICustomMarshaler {
  static System.Runtime.InteropServices.ICustomMarshaler GetInstance(string cookie) => new Shout();
  public nint MarshalManagedToNative(object o) => System.Runtime.InteropServices.Marshal.StringToHGlobalAnsi(o + "!");
  public object MarshalNativeToManaged(nint p) => null; public void CleanUpNativeData(nint p) { } public void CleanUpManagedData(object o) { } public int GetNativeDataSize() => -1;
}
enum Word { Seventy } struct Header { public byte Tag; public long Size; }
static class P {
  [System.Runtime.InteropServices.DllImport("libc")] static extern nint strlen(
    [System.Runtime.InteropServices.MarshalAs(System.Runtime.InteropServices.UnmanagedType.CustomMarshaler, MarshalTypeRef = typeof(Shout))] object s);
  static void Main() { WriteLine(System.Runtime.InteropServices.Marshal.OffsetOf(typeof(Header), nameof(Header.Size))); if (!OperatingSystem.IsWindows()) WriteLine(strlen(Word.Seventy)); }
}
// --- content of a request
class Body { public int Id { get; set; } }
static class P { static void Main() => WriteLine(System.Net.Http.Json.JsonContent.Create(new Body()).ReadAsStringAsync().Result); }
// --- serialization info
[Serializable] class Old : ISerializable { public void GetObjectData(SerializationInfo i, StreamingContext c) => i.AddValue("kind", Kind.First); } enum Kind { First }
static class P { static void Main() {
  var info = new SerializationInfo(typeof(Old), new FormatterConverter()); new Old().GetObjectData(info, default); WriteLine(info.FullTypeName + info.GetString("kind"));
} }
