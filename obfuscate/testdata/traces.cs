// Each section carries a stack trace to where it is searched or printed, or else only logs it.
using System; using System.Collections.Generic; using System.IO; using System.Linq; using System.Text; using System.Threading.Tasks;
using System.Diagnostics; using System.Runtime.CompilerServices; using static System.Console;
static class Fault {
  [MethodImpl(MethodImplOptions.NoInlining)] static void Thrower() => throw new Exception();
  public static Exception Caught() { try { Thrower(); return null; } catch (Exception e) { return e; } }
}
// --- searched
static class P { static void Main() => WriteLine(Fault.Caught().ToString().Contains("Thrower")); }
// --- interpolated
static class P { static void Main() => WriteLine($"{1}: {Fault.Caught().StackTrace}"); }
// --- exception interpolated and searched
static class P { static void Main() => WriteLine($"{1}: {Fault.Caught()}".Contains("Thrower")); }
// --- builder in one method
static class P { static void Main() => WriteLine(new StringBuilder().Append(1).Append(Fault.Caught().StackTrace).ToString().Contains("Thrower")); }
// --- builder as an argument
static class P {
  static void Fill(StringBuilder b) => b.AppendLine("x").Append(Fault.Caught());
  static bool Search(StringBuilder b) => b.ToString().IndexOf("Thrower") >= 0;
  static void Main() { var b = new StringBuilder(); Fill(b); WriteLine(Search(b)); }
}
// --- builder in a field
class Log { readonly StringBuilder text = new(); public void Add(string s) => text.Append($"[{s}]"); public override string ToString() => text.ToString(); }
static class P { static void Main() { var log = new Log(); log.Add(Fault.Caught().StackTrace); WriteLine(log); } }
// --- string writer
static class P {
  static void Fill(TextWriter w) => w.WriteLine("{0}", Fault.Caught());
  static void Main() { var w = new StringWriter(); Fill(w); WriteLine(w.ToString().Contains("Thrower")); }
}
// --- writer over a builder
static class P { static void Main() { var b = new StringBuilder(); using (var w = new StringWriter(b)) w.Write(Fault.Caught().StackTrace); WriteLine(b); } }
// --- standard output as a writer
class Reporter(TextWriter output) { public void Report(Exception e) => output.WriteLine(e); }
static class P { static void Main() => new Reporter(Out).Report(Fault.Caught()); }
// --- captured standard error
static class P { static void Main() { var w = new StringWriter(); SetError(w); Error.WriteLine(Fault.Caught()); WriteLine(w.ToString().Contains("Thrower")); } }
// --- own writer
class Sniffer : TextWriter { public bool Seen; public override Encoding Encoding => Encoding.UTF8; public override void Write(string s) => Seen |= s.Contains("Thrower"); }
static class P { static void Main() { var s = new Sniffer(); TextWriter w = s; w.Write(Fault.Caught().StackTrace); WriteLine(s.Seen); } }
// --- memory stream
static class P { static void Main() {
  var memory = new MemoryStream(); using (var w = new StreamWriter(memory)) w.Write(Fault.Caught().StackTrace);
  WriteLine(Encoding.UTF8.GetString(memory.ToArray()).Contains("Thrower"));
} }
// --- list
static class P {
  static readonly List<string> lines = new();
  static void Note(Exception e) => lines.Add(e.StackTrace);
  static void Main() { Note(Fault.Caught()); WriteLine(lines.Any(l => l.Contains("Thrower"))); }
}
// --- dictionary of lists
static class P { static void Main() {
  var all = new Dictionary<int, List<string>> { [1] = new() }; all[1].Add(Fault.Caught().StackTrace);
  foreach (var (_, list) in all) foreach (var line in list) WriteLine(line);
} }
// --- array and out
static class P {
  static void Get(out string s) => s = Fault.Caught().StackTrace;
  static void Main() { var a = new string[1]; Get(out a[0]); var b = new string[1]; Array.Copy(a, b, 1); WriteLine(string.Join(",", b)); }
}
// --- objects
static class P { static object[] Hold(params object[] a) => a; static void Main() => Out.WriteLine("{0} {1}", Hold(1, Fault.Caught())); }
// --- list of exceptions
static class P { static void Main() => WriteLine(string.Join(",", new List<Exception> { Fault.Caught() })); }
// --- own generic
class Cell<T> { T value; public void Put(T v) => value = v; public T Get() => value; }
static class P { static T Same<T>(T x) => x; static void Main() { var c = new Cell<string>(); c.Put(Same(Fault.Caught().StackTrace)); WriteLine(c.Get().Contains("Thrower")); } }
// --- generic printer
static class P { static void Show<T>(T x) => WriteLine(x); static void Main() => Show(Fault.Caught()); }
// --- record
record Failure(int Code, Exception Cause);
static class P { static void Main() => WriteLine(new Failure(1, Fault.Caught())); }
// --- event
delegate void Heard(string text);
static class P { static event Heard Logged; static void Main() { Logged += s => WriteLine(s.Contains("Thrower")); Logged(Fault.Caught().StackTrace); } }
// --- method group
static class P { static void Main() { Action<string> log = WriteLine; log(Fault.Caught().StackTrace); } }
// --- interface
interface ISink { void Take(string s); } class Screen : ISink { void ISink.Take(string s) => WriteLine(s); }
static class P { static void Main() { ISink sink = new Screen(); sink.Take(Fault.Caught().StackTrace); } }
// --- async and iterator
static class P {
  static async Task<string> Later() { await Task.Yield(); return Fault.Caught().StackTrace; }
  static IEnumerable<string> Each() { yield return Later().Result; }
  static void Main() { foreach (var s in Each()) WriteLine(s.AsSpan().IndexOf("Thrower") > 0); }
}
// --- tuple and lazy
static class P { static (int, Lazy<string>) Get() => (1, new(() => Fault.Caught().StackTrace)); static void Main() => WriteLine(Get().Item2.Value); }
// --- in a message
static class P { static void Main() { try { throw new InvalidOperationException("because " + Fault.Caught()); } catch (Exception e) { WriteLine(e.Message); } } }
// --- regex
static class P { static void Main() => WriteLine(System.Text.RegularExpressions.Regex.IsMatch(Fault.Caught().StackTrace, "Thr.wer")); }
// --- trace object
static class P { static void Main() => WriteLine(new StackTrace(Fault.Caught())); }
// --- frame
static class P { [MethodImpl(MethodImplOptions.NoInlining)] static string Caller() => new StackFrame(1).GetMethod().Name; static void Main() => WriteLine(Caller() + "."); }
// --- serialised
class Entry { public string Trace { get; set; } }
static class P { static void Main() => WriteLine(System.Text.Json.JsonSerializer.Serialize(new Entry { Trace = Fault.Caught().StackTrace })); }
// --- trace listener
static class P { static void Main() { var l = new TextWriterTraceListener(Out); Trace.Listeners.Add(l); Trace.WriteLine(Fault.Caught()); Trace.Listeners.Remove(l); } }
// --- only logged
static class P {
  static void SecretLog(StringBuilder b, Exception e) => b.Append(e.StackTrace).Append(e);
  static void SecretGreet(StringBuilder b) => b.Append("hello");
  static void Main() {
    StringBuilder log = new(), other = new(); List<string> entries = [], names = ["a"];
    SecretLog(log, Fault.Caught()); SecretGreet(other); entries.Add(log.ToString());
    Error.WriteLine(entries[0]);
    WriteLine(other.ToString().Contains("hello") + names[0] + Fault.Caught().Message + string.IsNullOrEmpty(entries[0]));
  }
}
// --- each exception printed
static class P { static void Main() => new List<Exception> { Fault.Caught() }.ForEach(WriteLine); }
// --- exceptions as objects
static class P { static void Main() { IEnumerable<object> all = new[] { Fault.Caught() }.ToList(); foreach (var o in all) WriteLine(o); } }
// --- selected
static class P { static void Main() { foreach (var s in new AggregateException(Fault.Caught()).InnerExceptions.Select(e => e.StackTrace)) WriteLine(s); } }
// --- made by a delegate
static class P { static void Main() { Func<object> make = Fault.Caught; WriteLine(make()); } }
// --- pair
static class P { static void Main() { var all = new Dictionary<string, Exception> { ["k"] = Fault.Caught() }; foreach (var pair in all) WriteLine(pair); } }
// --- builder filled by a callback
static class P { static string Build(Action<StringBuilder> fill) { var b = new StringBuilder(); fill(b); return b.ToString(); } static void Main() => WriteLine(Build(b => b.Append(Fault.Caught()))); }
// --- builder as the state of a task
static class P { static void Main() { var b = new StringBuilder(); Task.Factory.StartNew(o => ((StringBuilder)o).Append(Fault.Caught().StackTrace), b).Wait(); WriteLine(b); } }
// --- channel
static class P { static void Main() {
  var channel = System.Threading.Channels.Channel.CreateUnbounded<string>(); channel.Writer.TryWrite(Fault.Caught().StackTrace); channel.Reader.TryRead(out var s); WriteLine(s);
} }
// --- result type
class Result<T> { public T Value; public Exception Error; public override string ToString() => $"{Value} {Error}"; }
static class P { static void Main() => WriteLine(new Result<int> { Error = Fault.Caught() }); }
// --- own collection
class Lines<T> : IEnumerable<T> { readonly List<T> all = []; public void Add(T x) => all.Add(x); public IEnumerator<T> GetEnumerator() => all.GetEnumerator(); System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() => null; }
static class P { static void Main() => WriteLine(string.Join("", new Lines<string> { Fault.Caught().StackTrace })); }
// --- derived collection
class Lines : List<string> { public void Note(Exception e) => Add(e.StackTrace); }
static class P { static void Main() { var lines = new Lines(); lines.Note(Fault.Caught()); WriteLine(lines[0]); } }
// --- generic base
abstract class Source<T> { public abstract T Get(); } class Traces : Source<string> { public override string Get() => Fault.Caught().StackTrace; }
static class P { static void Main() { Source<string> s = new Traces(); WriteLine(s.Get()); } }
// --- generic interface
interface ISink<T> { void Take(T x); } class Screen : ISink<string> { public void Take(string s) => WriteLine(s); }
static class P { static void Main() { ISink<string> s = new Screen(); s.Take(Fault.Caught().StackTrace); } }
// --- observer
class Screen<T> : IProgress<T> { public void Report(T x) => WriteLine(x); }
static class P { static void Main() { IProgress<string> p = new Screen<string>(); p.Report(Fault.Caught().StackTrace); } }
// --- observer of errors
class Screen : IProgress<Exception> { public void Report(Exception e) => WriteLine(e); }
static class P { static void Main() { IProgress<Exception> p = new Screen(); p.Report(Fault.Caught()); } }
// --- generic store
class Store { readonly Dictionary<string, object> all = []; public void Set<T>(string k, T v) => all[k] = v; public T Get<T>(string k) => (T)all[k]; public T Or<T>(string k, T other) => (T)all[k] ?? other; }
static class P { static void Main() { var s = new Store(); s.Set("k", Fault.Caught().StackTrace); WriteLine(s.Or("k", "none")); } }
// --- data of an exception
static class P { static void Main() { var e = new Exception(); e.Data["t"] = Fault.Caught().StackTrace; WriteLine(e.Data["t"]); } }
// --- own exception
class Wrapped(Exception cause) : Exception { public string Detail = cause.StackTrace; public override string Message => Detail; }
static class P { static void Main() { Exception e = new Wrapped(Fault.Caught()); WriteLine(e.Message); } }
// --- XML
static class P { static void Main() => new System.Xml.Linq.XElement("error", Fault.Caught().StackTrace).Save(Out); }
// --- JSON writer
static class P { static void Main() { var m = new MemoryStream(); using (var w = new System.Text.Json.Utf8JsonWriter(m)) w.WriteStringValue(Fault.Caught().StackTrace); WriteLine(Convert.ToBase64String(m.ToArray())); } }
// --- anonymous type
static class P { static void Main() => WriteLine(new { Fault.Caught().StackTrace }); }
// --- anonymous type serialised
static class P { static void Main() => WriteLine(System.Text.Json.JsonSerializer.Serialize(new { Fault.Caught().StackTrace })); }
// --- read by reflection
class Entry { public string Trace = Fault.Caught().StackTrace; }
static class P { static void Main() => WriteLine(typeof(Entry).GetField("Trace").GetValue(new Entry())); }
// --- property read by reflection
static class P { static void Main() => WriteLine(typeof(Exception).GetProperty("StackTrace").GetValue(Fault.Caught())); }
// --- dynamic
static class P { static void Main() { dynamic e = Fault.Caught(); WriteLine(e.StackTrace); } }
// --- compared in part
static class P { static void Main() { using var r = new StringReader(Fault.Caught().StackTrace); WriteLine(r.ReadLine().Trim() == "at Fault.Thrower()"); } }
// --- logger of a library
class Screen : Microsoft.Extensions.Logging.ILogger {
  public void Log<S>(Microsoft.Extensions.Logging.LogLevel l, Microsoft.Extensions.Logging.EventId id, S state, Exception e, Func<S, Exception, string> format) => WriteLine(format(state, e));
  public bool IsEnabled(Microsoft.Extensions.Logging.LogLevel l) => true; public IDisposable BeginScope<S>(S s) => null;
}
static class P { static void Main() => Microsoft.Extensions.Logging.LoggerExtensions.LogError(new Screen(), "at {Trace}", Fault.Caught().StackTrace); }
// --- logged to a file
static class P {
  static void SecretLog(string path, Exception e) => File.AppendAllText(path, $"{DateTime.Now}: {e}\n");
  static void Main() {
    string log = Path.GetTempFileName(), settings = Path.GetTempFileName(); SecretLog(log, Fault.Caught());
    WriteLine(File.ReadAllText(settings).Contains("x") + log[..0]); File.Delete(log); File.Delete(settings);
  }
}
// --- generic store by itself
class Store { object held; public void Set(object v) => held = v; public T Or<T>(T other) => (T)held ?? other; }
static class P { static void Main() { var s = new Store(); s.Set(Fault.Caught().StackTrace); WriteLine(s.Or("none")); } }
// --- list of builders
static class P { static List<StringBuilder> all = []; static void Main() { var b = new StringBuilder(); all.Add(b); all[0].Append(Fault.Caught()); WriteLine(b); } }
// --- generic class that makes its own text
class Attempt<T> { public List<(T, string)> All() => [(default, Fault.Caught().StackTrace)]; }
static class P { static void Main() => WriteLine(new Attempt<int>().All()[0].Item2); }
// --- generic method that makes its own text
static class P { static (T, string) Try<T>(Func<T> f) => (f(), Fault.Caught().StackTrace); static void Main() => WriteLine(Try(() => "x").Item2); }
// --- trimmed
static class P { static void Main() => WriteLine(Fault.Caught().StackTrace.Trim()); }
// --- of the thread
static class P { static void Main() => WriteLine(Environment.StackTrace.ToUpper().Contains("P.MAIN")); }
// --- frames as text
static class P { static void Main() { foreach (var f in new StackTrace(Fault.Caught()).GetFrames()) WriteLine(f.ToString().Split(' ')[0]); } }
// --- rethrown and unobserved
static class P { static async Task Run() { await Task.Yield(); throw Fault.Caught(); } static void Main() { var t = Run(); Task.WaitAny(t); WriteLine(t.Exception.Flatten().InnerException.StackTrace.Contains("P.Run")); } }
// --- extension and base call
class Oops : Exception { public string Full => base.ToString(); } static class X { public static void Dump(this Exception e) => Out.Write(((Oops)e).Full.AsSpan()); }
static class P { static void Main() { try { throw new Oops(); } catch (Exception e) { e.Dump(); } } }
// --- bytes to standard output
static class P { static void Main() { var m = new MemoryStream(); m.Write(Encoding.UTF8.GetBytes(Fault.Caught().StackTrace)); m.Position = 0; WriteLine(new StreamReader(m).ReadToEnd()); } }
// --- struct and ref local
struct Note { public string Text; }
static class P { static void Main() { var notes = new Note[1]; ref var n = ref notes[0]; n.Text += Fault.Caught().StackTrace; WriteLine(notes[0].Text); } }
// --- characters
static class P { static void Main() { foreach (char c in Fault.Caught().StackTrace.ToCharArray()) Write(c); } }
// --- characters through LINQ
static class P { static void Main() => WriteLine(Fault.Caught().StackTrace.Count(c => c == 'T')); }
// --- concurrent queue
static class P { static readonly System.Collections.Concurrent.BlockingCollection<(int, string)> queue = []; static void Main() {
  queue.Add((1, Fault.Caught().ToString())); queue.CompleteAdding(); Task.Run(() => { foreach (var (_, s) in queue.GetConsumingEnumerable()) WriteLine(s); }).Wait();
} }
// --- chunks of a builder
static class P { static void Main() { foreach (var chunk in new StringBuilder().Insert(0, Fault.Caught()).GetChunks()) Write(chunk); } }
// --- indented writer
static class P { static void Main() { var w = new System.CodeDom.Compiler.IndentedTextWriter(TextWriter.Synchronized(Out)); w.WriteLine(Fault.Caught()); } }
// --- first chance
static class P { static void Main() { EventHandler<Exception> h = (_, e) => WriteLine($"{e,5}"); h(null, Fault.Caught()); } }
// --- log argument cast back
class Row { public object[] Cells; public static string F(params object[] a) => string.Format(null, "{0}", a); }
static class P { static void Main() { typeof(P).Assembly.GetManifestResourceStream("logo.png"); var r = new Row { Cells = [Fault.Caught().StackTrace] }; WriteLine(((string)r.Cells[0]).Contains("Thrower")); } }
// --- file read back
static class P { static void Main() { var f = Path.GetTempFileName(); File.WriteAllText(f, Fault.Caught().ToString()); WriteLine(File.ReadAllText(f).Contains("Thrower")); File.Delete(f); } }
// --- length
static class P { static void Main() => WriteLine(Fault.Caught().StackTrace.Length); }
// --- compared with a variable
static class P { static bool Is(string a, string b) => a == b; static void Main() => WriteLine(Is(new StringReader(Fault.Caught().StackTrace).ReadLine().Trim(), "at Fault.Thrower()")); }
// --- in a set
static class P { static HashSet<string> known = ["at Fault.Thrower()"]; static void Main() => WriteLine(known.Contains(new StringReader(Fault.Caught().StackTrace).ReadLine().Trim())); }
// --- comparer
static class P { static void Main() => WriteLine(System.Globalization.CultureInfo.InvariantCulture.CompareInfo.IndexOf(Fault.Caught().StackTrace, "Thrower") >= 0); }
// --- hashed
static class P { static void Main() { int h = 0; foreach (var b in Encoding.UTF8.GetBytes(Fault.Caught().StackTrace)) h = h * 31 + b; WriteLine(h); } }
// --- read by the character
static class P { static void Main() { var b = new StringBuilder(Fault.Caught().StackTrace); var r = new StringReader(b.ToString()); int c; while ((c = r.Read()) >= 0) Write((char)c); } }
// --- global data
static class P { static void Main() { AppContext.SetData("last", Fault.Caught().StackTrace); WriteLine(AppContext.GetData("last")); } }
// --- log argument tested for its type
class Row { public object[] Cells = new object[1]; }
static class P { static void Main() { var r = new Row(); r.Cells[0] = Fault.Caught().StackTrace; foreach (var o in r.Cells.ToList()) WriteLine(o is string s && s.Contains("Thrower")); } }
// --- log arguments only formatted
class Entry(string template, params object[] args) { public string SecretText() => string.Format(null, template, args); }
static class P { static void Main() => WriteLine(new Entry("failed: {0}", Fault.Caught()).SecretText()[..6]); }
// --- in an object field
static class P { static object held; static void Main() { held = Fault.Caught(); WriteLine(held.ToString().Contains("Thrower")); } }
// --- length of its bytes
static class P { static void Main() => WriteLine(Encoding.UTF8.GetBytes(Fault.Caught().StackTrace).Length); }
// --- length of a builder
static class P { static void Main() => WriteLine(new StringBuilder().Append(Fault.Caught()).Length); }
// --- digest
static class P { static void Main() => WriteLine(new Guid(System.Security.Cryptography.MD5.HashData(Encoding.UTF8.GetBytes(Fault.Caught().StackTrace)))); }
// --- key of a dictionary
static class P { static void Main() => WriteLine(new Dictionary<string, string> { ["at Fault.Thrower()"] = "known" }.ContainsKey(new StringReader(Fault.Caught().StackTrace).ReadLine().Trim())); }
// --- set difference
static class P { static void Main() => WriteLine(new[] { "at Fault.Thrower()" }.Except([new StringReader(Fault.Caught().StackTrace).ReadLine().Trim()]).Count()); }
// --- pinned
static unsafe class P { static void Main() { fixed (char* p = Fault.Caught().StackTrace) WriteLine(p[6]); } }
// --- data of the domain
static class P { static void Main() { AppDomain.CurrentDomain.SetData("t", Fault.Caught().StackTrace); WriteLine(AppDomain.CurrentDomain.GetData("t")); } }
// --- environment variable
static class P { static void Main() { Environment.SetEnvironmentVariable("LAST_TRACE", Fault.Caught().StackTrace); WriteLine(Environment.GetEnvironmentVariable("LAST_TRACE")); } }
// --- searched by a library
static class P { static void Main() => WriteLine(new Microsoft.Extensions.Primitives.StringSegment(Fault.Caught().StackTrace).StartsWith("   at Fault", StringComparison.Ordinal)); }
// --- queued and logged as bytes
static class P {
  static void SecretLog(Stream to, string text) { var bytes = Encoding.UTF8.GetBytes(text); to.Seek(0, SeekOrigin.End); to.Write(bytes, 0, bytes.Length); }
  static void Main() {
    var queue = new Queue<string>(); queue.Enqueue(Fault.Caught().ToString()); WriteLine(queue.Count);
    while (queue.TryDequeue(out var text)) SecretLog(Stream.Null, text);
  }
}
