// More safe C#: each member is one thing that the compiler lowers in its own way. It must verify.
using System;
using System.Buffers;
using System.Buffers.Binary;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Linq.Expressions;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Texts = System.Collections.Generic.List<string>;

[InlineArray(8)] struct Eight<T> { T element; }
enum Colour : byte { Red, Green }
record struct Pair(int A, long B);
record Base(int X) { public int Y { get; init; } }
record Derived(int X, string S) : Base(X) { public int Z { get => Y; init => Y = value; } }
class Options { public required string Name { get; init; } public Options Inner { get; init; } public int[] Data { get; init; } = []; public int this[int i] { get => i; init { } } public Options() { Inner = null; } }
class MoreOptions : Options { public MoreOptions() { Name = "x"; base.Data = [1]; } }
interface INamed { string Name { get; init; } }
struct Named : INamed { public string Name { get; init; } public Named(int x) { Name = "n"; } }
class Bag : IEnumerable<int> { public int P { get; init; } public void Add(int x) { } public IEnumerator<int> GetEnumerator() => null; IEnumerator IEnumerable.GetEnumerator() => null; }
[StructLayout(LayoutKind.Explicit)] struct Bits { [FieldOffset(0)] public float F; [FieldOffset(0)] public int I; }
class Fields { public int P { get => field; set => field = Math.Max(0, value); } public event Action E; public volatile int V; public readonly Pair Fixed; public static readonly Eight<int> Table; public Eight<long> Buffer; public void operator +=(int x) => V += x; }
ref struct Builder(Span<char> initial) { Span<char> chars = initial; int n; public void Append(scoped ReadOnlySpan<char> s) { s.CopyTo(chars[n..]); n += s.Length; } public void Append(char c) => chars[n++] = c; public readonly ReadOnlySpan<char> Text => chars[..n]; public void Grow() => chars = new char[chars.Length * 2]; [UnscopedRef] public ref Builder Self() => ref this; }
ref struct Walker<T>(Span<T> all) : IEnumerator<T> { readonly Span<T> all = all; int i = -1; public T Current => all[i]; object IEnumerator.Current => Current; public bool MoveNext() => ++i < all.Length; public void Reset() { } public void Dispose() { } public Walker<T> GetEnumerator() => this; }
[InterpolatedStringHandler] ref struct Handler { Span<char> to; public Handler(int a, int b, Span<char> to) => this.to = to; public void AppendLiteral(string s) { } public void AppendFormatted<T>(T x) { } public void AppendFormatted(scoped ReadOnlySpan<char> x) { } }
delegate ref int Picker(ref int a, in int b);
delegate int Measure(scoped ReadOnlySpan<char> s, out int n);
static class Extensions
{
    extension<T>(ReadOnlySpan<T> s) { public T Head => s[0]; public ReadOnlySpan<T> Rest() => s[1..]; }
    extension(ref Pair p) { public void Bump() => p.A++; }
    public static int Twice(this in Pair p) => p.A * 2;
    public static int Len(this string s) => s.Length;
}

static class Stack
{
    static int Ints(int n) { Span<int> s = stackalloc int[] { 1, 2, n }; return s[0]; }
    static int Constants() { Span<int> s = stackalloc int[] { 1, 2, 3, 4 }; return s[0]; }
    static int Bytes() { Span<byte> s = stackalloc byte[] { 1, 2, 3, 4, 5 }; return s[0]; }
    static int Same() { Span<byte> s = stackalloc byte[] { 7, 7, 7, 7, 7 }; return s[0]; }
    static int Zeros() { Span<long> s = stackalloc long[] { 0, 0, 0 }; return s.Length; }
    static int Mixed(byte b) { Span<byte> s = stackalloc byte[] { 1, 2, b, 4, 5, 6 }; return s[0]; }
    static int ReadOnly(char c) { ReadOnlySpan<char> s = stackalloc[] { 'a', c }; ReadOnlySpan<double> d = stackalloc[] { 1.0, 2.0 }; return s[0] + d.Length; }
    static int Structs(int n) { Span<Pair> s = stackalloc Pair[] { new(1, 2), new(n, n > 0 ? 1 : 2), default, new() { A = 1 } }; return s[0].A; }
    static int Decimals(int n) { Span<decimal> s = stackalloc[] { 1m, n, 2.5m }; Span<Colour> c = stackalloc[] { Colour.Red, (Colour)n }; Span<nint> p = stackalloc nint[] { 1, n, 3 }; return s.Length + c.Length + p.Length; }
    static T Generic<T>(T a, T b) where T : unmanaged { Span<T> s = stackalloc T[] { a, b, a }; Span<T> t = stackalloc T[4]; return s[1]; }
    static int Branches(int n) { Span<int> s = stackalloc int[] { n > 0 ? 1 : 2, n switch { 1 => 2, 2 => 5, _ => 3 }, Ints(n) }; return s[0]; }
    static int Nested(int n) => n + Sum(stackalloc int[] { n, Sum(stackalloc int[] { 1, n }) }) + Sum(stackalloc int[n + 1]);
    static int Sized(string s, int n) { Span<char> c = stackalloc char[s.Length * 2]; Span<byte> b = stackalloc byte[n]; Span<Pair> p = stackalloc Pair[3]; Span<bool> f = stackalloc bool[256]; Span<int> z = stackalloc int[0]; return c.Length + b.Length + p.Length + f.Length + z.Length; }
    static int Pooled(int n) { byte[] rented = null; Span<byte> b = n < 9 ? stackalloc byte[9] : (rented = ArrayPool<byte>.Shared.Rent(n)); try { BinaryPrimitives.WriteInt32BigEndian(b, n); return b[0]; } finally { if (rented != null) ArrayPool<byte>.Shared.Return(rented); } }
    static int Sum(ReadOnlySpan<int> s) => s is [var a, .. var rest] ? a + Sum(rest) : 0;
    static string Built(int n) { var b = new Builder(stackalloc char[32]); b.Append("a"); Span<char> t = stackalloc char[8]; n.TryFormat(t, out int w); b.Append(t[..w]); b.Self().Self().Append('c'); b.Grow(); return b.Text.ToString(); }
    static string Formatted(int n) { Span<char> t = stackalloc char[32]; t.TryWrite($"{n} x", out int w); Log(t, $"a{n}{(ReadOnlySpan<char>)t}"); return $"{t[..w]} {string.Create(null, stackalloc char[64], $"{n}")}"; }
    static void Log(Span<char> to, [InterpolatedStringHandlerArgument("to")] Handler h) { }
    static int Split(string s) { Span<Range> r = stackalloc Range[4]; int n = s.AsSpan().Split(r, ','); foreach (var part in s.AsSpan().Split(',')) n++; foreach (var line in s.AsSpan().EnumerateLines()) n += line.Length; return n; }
    static void Swap(ref Span<int> a, ref Span<int> b) { var t = a; a = b; b = t; }
    static int Swapped() { Span<int> a = stackalloc int[2], b = stackalloc int[3]; Swap(ref a, ref b); foreach (var x in new Walker<int>(a)) b[0] += x; return a.Length; }
    static async Task<int> InAsync() { await Task.Yield(); Span<int> s = stackalloc int[] { 1, Environment.TickCount }; int n = s[1]; ref int r = ref s[0]; r++; await Task.Yield(); return n; }
    static Span<int> Reused(int[] heap, bool b) { if (b) { Span<int> s = stackalloc int[2]; heap[0] = s[1]; } Span<int> t = heap; return t; }
    static ReadOnlySpan<char> Trimmed(ReadOnlySpan<char> s) { s = s.TrimStart([' ', '\t']); return s.Trim(); }
}

static class Inline
{
    static IEnumerable<int> Iterator(Eight<int> all) { foreach (var x in all) yield return x; }
    static IEnumerable<long> OfField(Fields f) { foreach (var x in f.Buffer) { if (x == 0) continue; foreach (var y in Fields.Table) { yield return x + y; if (y > 3) break; } } }
    static IEnumerable<T> InTry<T>(Eight<T> all) { try { foreach (var x in all) { try { yield return x; } finally { Console.WriteLine(); } } } finally { Console.WriteLine(); } }
    static async Task<int> Async(Eight<int> all) { int n = 0; foreach (var x in all) n += await Task.FromResult(x); foreach (var x in all) n += x; return n; }
    static async IAsyncEnumerable<int> Both(Eight<int> all) { foreach (var x in all) { await Task.Yield(); yield return x; } }
    static async Task<int> Index(Fields f, int i) { f.Buffer[2] = await Task.FromResult(2); return (int)f.Buffer[^1]; }
    static int Slices(ref Eight<int> e, int i, Index j, Range r) { Span<int> s = e; ReadOnlySpan<int> t = Fields.Table; foreach (ref var x in e) x++; foreach (var x in Make()) i += x; return e[i] + e[j] + e[r].Length + e[..3].Length + e[2..5].Length + e[..i].Length + e[^2] + s.Length + t.Length + Make()[3]; }
    static int Jumps(Eight<Eight<int>> e) { int n = 0; foreach (var row in e) foreach (var x in row) { try { if (x == 1) continue; if (x == 2) goto done; n += x; } catch (Exception) { break; } } done: return n + e[1][2]; }
    static int First(Eight<int> e) { foreach (var x in e) return x; return 0; }
    static int Once(Eight<int> e) { int n = 0; foreach (var x in e) { n = x; break; } return n; }
    static IEnumerable<int> Stop(Eight<int> e) { foreach (var x in e) { yield return x; yield break; } }
    static int Find(Eight<int> e, int n) { foreach (var x in e) if (x == n) return x; while (n-- > 0) foreach (var x in e) switch (x) { case 1: continue; case 2: throw null; } return 0; }
    static int Captured(Eight<int> e, List<Func<int>> l) { foreach (var x in e) l.Add(() => x); foreach (var (a, b) in default(Eight<(int, int)>)) using (var d = (IDisposable)null) lock (l) l.Add(() => a); return 0; }
    static Eight<int> Make() => default;
    static string Params(int a, string b) => string.Format("{0}{1}{2}{3}", a, b, a, b) + string.Join(",", b, b, b) + string.Concat(b, b, b, b, b) + b + 'c';
    static async Task<int> Literal(int n) => Count(1, await Task.FromResult(n), 3);
    static int Count(params ReadOnlySpan<int> all) => all.Length;
    static int Collections(int[] a, List<int> l, IEnumerable<int> e) { ImmutableArray<int> i = [1, a[0]]; ImmutableList<string> s = ["a", "b"]; List<int> m = [.. a, 1, .. l]; Span<int> p = [.. a, .. l]; IReadOnlyList<int> r = [1, .. e]; IEnumerable<int> one = [1]; HashSet<int> h = [1, 2]; ReadOnlySpan<string> t = ["x"]; ReadOnlySpan<long> big = [1, 2, 3]; ReadOnlySpan<Colour> c = [Colour.Red, Colour.Green]; return i.Length + s.Count + m.Count + p.Length + r.Count + t.Length + big.Length + c.Length; }
}

static class Library
{
    static int Reinterpret(float f, object o, int[] a, Span<byte> b) => Unsafe.As<float, int>(ref f) + Unsafe.As<string>(o).Length + Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(a), 1) + Unsafe.ReadUnaligned<int>(ref MemoryMarshal.GetReference(b)) + Unsafe.BitCast<float, int>(f) + MemoryMarshal.Cast<byte, int>(b)[0] + MemoryMarshal.CreateSpan(ref f, 1).Length;
    static void Skip(out Pair p, in int x) { Unsafe.SkipInit(out p); Unsafe.AsRef(in x) = 1; }
    static ref int Slot(Dictionary<int, int> d) => ref CollectionsMarshal.GetValueRefOrAddDefault(d, 1, out _);
    static int Vectors(int[] a) => Vector.Sum(new Vector<int>(a) + Vector<int>.One) + (int)(Int128.One << 3) + (int)Vector3.Dot(Vector3.One, new(1, 2, 3));
    static int Dynamic(dynamic d) { d.X += 1; int n = 0; d.M(ref n, out int k); return d[1] + n; }
    static Expression<Func<Base, bool>> Tree(int n) => b => b.X > n && new Base(1) { Y = 2 }.Y == new[] { 1, 2 }.Length;
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "x")] static extern ref int Hidden(Base b);
    [DllImport("libc")] static extern int getpid();
}

static class Language
{
    const string Greeting = "hi";
    static readonly Lock gate = new();
    static readonly Pair Fixed = new(1, 2);
    static readonly (int A, string B) Tuple = (1, "");
    static readonly DateTime Start = DateTime.Now;
    static readonly SpinLock Spin;
    static readonly KeyValuePair<int, int> Entry;
    static readonly Colour Tint;
    static readonly ImmutableArray<int> Frozen = [1];
    static readonly List<int>.Enumerator Cursor;
    static int Constants() { const int k = 5; const string s = "text"; const double d = 1.5; const decimal m = 2.5m; const Colour c = Colour.Green; const object o = null; Texts t = [s]; return k + t.Count + (int)d + (int)m + (int)c + (o == null ? 1 : 0); }
    static object Inits<T>(Derived d, Named n, T t, bool b) where T : INamed, new() => (new Options { Name = b ? "a" : "b", Inner = new() { Name = "c", [1] = 2 } }, d with { X = 1, Z = b switch { true => 1, _ => 2 } }, n with { Name = "m" }, new Named { Name = "x" }, new T { Name = "t" }, new Bag { P = 1 }, new Pair(1, 2) with { A = 2 }, new { A = 1 } with { A = 2 });
    static T WithStruct<T>(T t) where T : struct, INamed => t with { Name = "s" };
    static T WithRecord<T>(T t) where T : Base => t with { Y = 1 };
    static async Task<object> InitsAsync(Derived d) => (new Options { Name = await Task.FromResult("a"), Data = [await Task.FromResult(1)] }, d with { Y = await Task.FromResult(1) }, new Named { Name = await Task.FromResult("n") });
    static string ReadOnlyFields(Fields f) { lock (gate) return $"{Fixed.Twice()}{Fixed}{Tuple.A}{Tuple.ToString()}{Start.Year}{Spin.IsHeld}{Entry.Key}{Tint.ToString()}{Tint.HasFlag(Colour.Red)}{Frozen.Length}{Cursor.Current}{f.Fixed.GetHashCode()}{f.Fixed.A.ToString()}{Volatile.Read(in Tuple.A)}"; }
    static string InGeneric<T>(in T x, T[] a) where T : IComparable<T> => x.ToString() + x?.GetHashCode() + a[0].CompareTo(x) + a[0]?.ToString();
    static ref readonly T Element<T>(T[] a) => ref a[0];
    static int PassIn<T>(T[] a, T[,] b, string[] s) where T : IComparable<T> => InGeneric(in a[0], a).Length + InGeneric(in b[0, 0], a).Length + InGeneric(s[0], s).Length;
    static int Natives(nint a, nuint b, int[] x, long l, ulong u, uint w) => (int)(a + 1 << 2) + (int)(b * 2) + x[a] + x[l] + x[u] + x[w] + new int[l].Length + (a == 0 ? 1 : 0) + (a switch { 1 => 1, 2 => 2, 3 => 4, _ => 0 }) + checked((int)(a * w));
    static int Delegates(Pair p, int? n) { Picker k = (ref a, in b) => ref a; Measure m = (scoped s, out x) => x = s.Length; Func<string> f = p.ToString, g = n.ToString, h = Tint.ToString; Func<int> e = "s".Len; Func<object> co = f; Func<ReadOnlySpan<char>, int> r = s => s.Length; var d = (int x = 1, params int[] y) => x; return k(ref Cell, 2) + m("a", out _) + e() + r("x") + d(); }
    static int Cell;
    static int Patterns(object o, ReadOnlySpan<char> s, int[] a) => o switch { (int x, _) => x, Pair { A: > 1 and < 5 } p => p.A, Base(var x) => x, int[] and [_, .., 3] => 1, Colour.Red => 2, _ => s switch { "a" => 1, "bc" => 2, ['x', ..] => 3, _ => a[1..].Length } };
    static IEnumerable<int> Merge(bool b, int[] a, List<int> l, IComparable c) { IComparable x = b ? "s" : 1; c = c ?? (b ? 1.0 : (IComparable)'c'); object[] y = b ? new string[0] : new Base[0]; return b ? a : l ?? (IEnumerable<int>)new HashSet<int>(); }
    static T Cast<T, U>(U u) where U : T => u;
    static T Coalesce<T>(T a, T b, T? c) where T : class => a ?? b ?? c;
    static T Any<T>(T a, T b) { a ??= b; return a is null ? b : a is int i ? (T)(object)(i + 1) : default; }
    static void Latest(Fields f, ReadOnlySpan<int> s, string[] a) { f?.P = 1; f += 2; f.E += () => { }; f.P = s.Head + s.Rest().Length; var p = new Pair(); p.Bump(); ReadOnlySpan<object> o = a; Interlocked.Increment(ref f.V); }
    static int Typed(int x) { var r = __makeref(x); return __refvalue(r, int) + __reftype(r).Name.Length; }
    static async Task Cleanup(IAsyncEnumerable<int> e, IAsyncDisposable d) { await using (d) { try { await foreach (var x in e) if (x > 0) return; } catch (Exception x) when (x.Message != "") { await Task.Yield(); throw; } finally { await Task.Yield(); } } }
    static int Local(int n) { int k = 0; Add(); return k; void Add() { k += n; if (k < 9) Add(); } }
    static int Json(ReadOnlySpan<byte> b) { var r = new System.Text.Json.Utf8JsonReader(b); Read(ref r); return r.ValueSpan.Length; static void Read(ref System.Text.Json.Utf8JsonReader r) { var copy = r; copy.Read(); r = copy; } }
}
