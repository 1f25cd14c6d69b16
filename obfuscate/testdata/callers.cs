// Each section is a program and a library. The library is obfuscated alone, with no sight of the program.
using System; using System.Collections; using System.Collections.Generic; using System.ComponentModel; using System.Diagnostics; using System.IO;
using System.Linq; using System.Reflection; using System.Text.Json; using static System.Console;
// --- listener
Net.L.Subscribe(new O()); Net.Get();
class O:IObserver<KeyValuePair<string,object>>{public void OnNext(KeyValuePair<string,object> o)=>WriteLine(o.Value.GetType().GetProperty("Url")?.GetValue(o.Value)); public void OnError(Exception e){} public void OnCompleted(){}}
// library
class Start{public string Url{get;set;}="u";}
public static class Net{public static DiagnosticListener L=new("net"); public static void Get()=>L.Write("start",new Start());}
// --- data of an exception
try{Ini.Parse();}catch(Exception e){WriteLine(e.GetType().Name+e.GetType().GetProperty("Line")?.GetValue(e));}
// library
class ParseError:FormatException{public int Line{get;}=3;}
public static class Ini{public static void Parse()=>throw new ParseError();}
// --- sender and arguments of an event
var d=new Dl(); d.Changed+=(s,e)=>WriteLine(s+JsonSerializer.Serialize((object)e)); d.Go();
// library
class Progress:EventArgs{public int Percent{get;set;}}
public class Dl{public event EventHandler Changed; public void Go()=>Changed?.Invoke(new Worker(),new Progress());}
class Worker{}
// --- message of an exception
try{new Port().Read();}catch(Exception e){WriteLine(e.Message);}
// library
enum State{Closed}
public class Port{Dictionary<State,int> d=new(); public int Read()=>d[State.Closed];}
// --- method of a delegate
foreach(var s in new Pipe().Steps)WriteLine(s.Method.Name+s(" a"));
// library
public class Pipe{public List<Func<string,string>> Steps{get;}=new(){Std.Trim,Std.Upper};}
static class Std{public static string Trim(string s)=>s.Trim(); public static string Upper(string s)=>s.ToUpper();}
// --- implementations found by a search
foreach(var t in typeof(IPlugin).Assembly.GetTypes().Where(t=>t.IsClass&&t.IsAssignableTo(typeof(IPlugin))))WriteLine(t.Name+((IPlugin)Activator.CreateInstance(t)).Run());
// library
public interface IPlugin{string Run();}
class Zip:IPlugin{public string Run()=>"z";}
class Tar:IPlugin{public string Run()=>"t";}
// --- what a constructor needs
Mod.Load(new R());
class R:IReg{public void Add(Type s,Type i){foreach(var p in i.GetConstructors()[0].GetParameters())WriteLine(i.Name+" needs "+p.Name+" "+p.ParameterType.Name);}}
// library
public interface IReg{void Add(Type s,Type i);}
public interface IMail{void Send();}
class Smtp(Opt o):IMail{public void Send()=>WriteLine("sent");}
class Opt{public int Port{get;set;}}
public static class Mod{public static void Load(IReg r)=>r.Add(typeof(IMail),typeof(Smtp));}
// --- serialiser of the caller
WriteLine(new Api(new S()).Go());
class S:ISer{public string Write<T>(T v)=>JsonSerializer.Serialize(v); public T Read<T>(string s)=>JsonSerializer.Deserialize<T>(s);}
// library
public interface ISer{string Write<T>(T v); T Read<T>(string s);}
class Token{public string Access{get;set;}}
class Login{public string User{get;set;}}
public class Api(ISer s){public string Go()=>s.Write(new Login{User="u"})+s.Read<Token>("{\"Access\":\"t\"}").Access;}
// --- array that is filled
var l=new object[1]; Db.GetValues(l); WriteLine(JsonSerializer.Serialize(l));
// library
class Row{public int N{get;set;}}
public static class Db{public static void GetValues(object[] l)=>l[0]=new Row();}
// --- list that is filled
var l=new ArrayList(); Db.Fill(l); WriteLine(JsonSerializer.Serialize(l));
// library
class Row{public int N{get;set;}}
public static class Db{public static void Fill(IList l)=>l.Add(new Row());}
// --- subscriber found by a cast
var b=new Bus(); b.On<object>(e=>WriteLine(JsonSerializer.Serialize(e))); b.Go();
// library
public interface IEvt{}
class Saved:IEvt{public int Id{get;set;}}
class Raw{public int Z{get;set;}}
public class Bus{List<Delegate> h=new(); public void On<T>(Action<T> a)=>h.Add(a); void Pub<T>(T e){foreach(var a in h.OfType<Action<T>>())a(e);} public void Go(){Pub(new Saved());Pub(new Raw());}}
// --- cast to a type argument
WriteLine(JsonSerializer.Serialize(A.Get<object>("a")));
// library
class Opt{public int N{get;set;}}
public static class A{static Dictionary<string,Opt> d=new(){["a"]=new()}; public static T Get<T>(string k)=>(T)(object)d[k];}
// --- type with a public attribute
foreach(var t in typeof(JobAttribute).Assembly.GetTypes().Where(m=>m.IsDefined(typeof(JobAttribute))))t.GetMethod("Run").Invoke(Activator.CreateInstance(t),null);
// library
public class JobAttribute:Attribute{} [Job]class Cleanup{public void Run()=>WriteLine("c");}
// --- member with a public attribute
foreach(var m in typeof(User).GetMembers((BindingFlags)52).Where(m=>m.IsDefined(typeof(ColumnAttribute))))WriteLine(m.Name);
// library
public class ColumnAttribute:Attribute{}
public class User{[Column]int age=3; [Column]internal string Nick{get;set;}="n";}
// --- array of callbacks
A.Fan(o=>WriteLine(JsonSerializer.Serialize(o)));
// library
class Msg{public int N{get;set;}}
public static class A{public static void Fan(params Action<object>[] hs){foreach(var h in hs)h(new Msg());}}
// --- sequence of callbacks
A.Fan([o=>WriteLine(JsonSerializer.Serialize(o))]);
// library
class Msg{public int N{get;set;}}
public static class A{public static void Fan(IEnumerable<Action<object>> hs){foreach(var h in hs)h(new Msg());}}
// --- proxy made by the caller
WriteLine(A.Go(new R()));
class R:IRpc{public T Client<T>()=>DispatchProxy.Create<T,X>();}
class X:DispatchProxy{protected override object Invoke(MethodInfo m,object[] a){WriteLine(m.Name+m.GetParameters()[0].Name);return 1;}}
// library
public interface IRpc{T Client<T>();}
interface IUsers{int Count(string group);}
public static class A{public static int Go(IRpc r)=>r.Client<IUsers>().Count("g");}
// --- script engine of the caller
A.Install(new E());
class E:IEngine{public void Expose(string n,object h)=>WriteLine(h.GetType().GetMethod("Read")?.Invoke(h,["x"]));}
// library
public interface IEngine{void Expose(string n,object host);}
class Fs{public string Read(string p)=>p;}
public static class A{public static void Install(IEngine e)=>e.Expose("fs",new Fs());}
// --- names that follow from a property
const BindingFlags F=(BindingFlags)36; var t=typeof(Order); WriteLine(t.GetConstructors(F)[0].GetParameters()[0].Name+t.GetField("_items",F)+t.GetField("<Id>k__BackingField",F));
// library
public class Order{readonly List<string> _items=new(); Order(int id){Id=id;} public int Id{get;} public IReadOnlyList<string> Items=>_items;}
// --- untyped delegate
A.Go((object e)=>WriteLine(JsonSerializer.Serialize(e)));
// library
class Raw{public int Z{get;set;}}
public static class A{public static void Go(Delegate d)=>d.DynamicInvoke(new Raw());}
// --- container of the caller
A.Go(new P());
class P:IServiceProvider{public object GetService(Type t){WriteLine(t);return null;}}
// library
interface IClock{}
public static class A{public static void Go(IServiceProvider p)=>p.GetService(typeof(IClock));}
// --- static abstract serialiser
WriteLine(A.Go<J>());
class J:ICodec{public static string Enc<T>(T t)=>JsonSerializer.Serialize(t);}
// library
class St{public int N{get;set;}}
public interface ICodec{static abstract string Enc<T>(T t);}
public static class A{public static string Go<C>()where C:ICodec=>C.Enc(new St());}
// --- failed initialiser
try{A.Go();}catch(Exception e){WriteLine(e.Message);}
// library
static class Boot{public static int V=int.Parse("x");}
public static class A{public static int Go()=>Boot.V;}
// --- settings that a container binds
var p=A.Impl.GetConstructors()[0].GetParameters()[0].ParameterType; WriteLine(((ISvc)Activator.CreateInstance(A.Impl,Activator.CreateInstance(typeof(O<>).MakeGenericType(p.GenericTypeArguments)))).Go());
class O<T>:IOpt<T>{public T Value=>JsonSerializer.Deserialize<T>("{\"Port\":8}");}
// library
public interface IOpt<T>{T Value{get;}}
public interface ISvc{int Go();}
class Settings{public int Port{get;set;}}
class Svc(IOpt<Settings> o):ISvc{public int Go()=>o.Value.Port;}
public static class A{public static Type Impl=>typeof(Svc);}
// --- handler with named parameters
A.Go(new R());
class R:IRouter{public void Map(string p,Delegate h){foreach(var x in h.Method.GetParameters())WriteLine(x.Name+x.ParameterType.GetProperty("Id"));}}
// library
public interface IRouter{void Map(string p,Delegate h);}
class Req{public int Id{get;set;}}
public static class A{public static void Go(IRouter r){r.Map("/a",(int id,string name)=>id+name); r.Map("/b",Post);} static Req Post(Req body)=>body;}
// --- type for the caller to run
foreach(var t in A.Controllers())WriteLine(t.GetMethod("Index")?.Invoke(Activator.CreateInstance(t),[1]));
// library
class Ctl{public string Index(int page)=>"i";}
public static class A{public static IEnumerable<Type> Controllers(){yield return typeof(Ctl);}}
// --- value of a backing field
WriteLine(JsonSerializer.Serialize(typeof(Order).GetField("_total",(BindingFlags)36).GetValue(new Order())));
// library
public class Order{public Order(){} Money _total=new(); internal List<Line> Lines{get;}=new(); public decimal Total=>_total.V;}
class Money{public decimal V{get;set;}}
class Line{}
// --- assembly in a field
WriteLine(X.Assembly.GetTypes().Count(t=>t.Name.EndsWith("Repository")));
// library
public static class X{public static readonly Assembly Assembly=typeof(X).Assembly;}
class OrderRepository{}
// --- assembly for the caller to search
X.Go(new S());
class S:IScanner{public void Scan(Assembly a){foreach(var t in a.GetTypes().Where(t=>t.Name.EndsWith("Handler")))t.GetMethod("Handle").Invoke(Activator.CreateInstance(t),null);}}
// library
public interface IScanner{void Scan(Assembly a);}
class FooHandler{public void Handle()=>WriteLine("h");}
public static class X{public static void Go(IScanner s)=>s.Scan(typeof(X).Assembly);}
// --- method given to the caller
new S(new T()).Go();
class T:ITracer{public void Enter(MethodBase m)=>WriteLine(m);}
// library
public interface ITracer{void Enter(MethodBase m);}
public class S(ITracer t){public void Go()=>Step(1); void Step(int n)=>t.Enter(MethodBase.GetCurrentMethod());}
// --- what stays inside goes
WriteLine(new Till().Total(3));
// library
class SecretType { public int SecretRate { get; set; } = 2; public int SecretApply(int n) => n * SecretRate; }
public class Till {
  readonly List<SecretType> SecretRules = [new()];
  public int Total(int n) => SecretRules.Where(rule => rule.SecretRate > 0).Sum(rule => rule.SecretApply(n));
}
