// Safe C# that leans on what the language has gained since the standard. It must verify.
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

[InlineArray(4)] struct Four<T> { T element; }
readonly record struct Point(int X, int Y) { public int Z { get; init; } }
record Animal(string Name) { public virtual Animal Clone2() => this with { Name = "copy" }; }
record Cat(string Name) : Animal(Name) { public override Cat Clone2() => this; }
interface IShape { static abstract int Sides { get; } string Name => "shape"; }
struct Square : IShape { public static int Sides => 4; }
struct Counter { int n; [UnscopedRef] public ref int N => ref n; public readonly int Get() => n; }

class Deferred(Func<int> get) { public int Value => get(); }
class Primary(int seed, int other) : Deferred(() => seed + other)
{
    readonly Lazy<int> lazy = new(() => seed);
    readonly Func<int> mixed = () => other + seed;
    readonly int early = int.TryParse("1", out var parsed) ? new Func<int>(() => parsed + seed)() : seed switch { 0 => 1, _ => 2 };
    public int Sum => seed + lazy.Value + mixed() + early;
}

ref struct Reader(ReadOnlySpan<char> text, ref int position) : IDisposable
{
    ReadOnlySpan<char> rest = text;
    readonly ref int position = ref position;
    public bool Next(out ReadOnlySpan<char> word)
    {
        int end = rest.IndexOf(' ');
        word = end < 0 ? rest : rest[..end];
        rest = end < 0 ? default : rest[(end + 1)..];
        position += word.Length;
        return !word.IsEmpty;
    }
    public void Dispose() { }
}

static class Program
{
    static readonly Point Origin = new(0, 0) { Z = 1 };
    static readonly Guid? Id = Guid.Empty;
    static ReadOnlySpan<byte> Magic => "magic"u8;
    static ReadOnlySpan<int> Primes => [2, 3, 5];

    static ref readonly Point Nearest(in Point a, in Point b) => ref a.X < b.X ? ref a : ref b;
    static T Sum<T>(params ReadOnlySpan<T> all) where T : INumber<T> { T sum = T.Zero; foreach (ref readonly var x in all) sum += x; return sum; }
    static void Use<T>(T value) where T : IDisposable, allows ref struct { using (value) { } }
    static int Sides<T>() where T : IShape => T.Sides;
    static Span<int> Tail(Span<int> all, scoped ReadOnlySpan<int> skip) => all[skip.Length..];
    static string Describe<T>(T x) => x switch { null => "null", int i when i > 0 => $"{i,4:x}", string { Length: > 1 } s => s, _ => x.ToString() };
    static IEnumerable<int> Lazy() { try { yield return 1; } finally { Console.WriteLine(); } }

    static int Total(in Four<int> four) { int sum = four[0] + four[2] + four[1..].Length; foreach (ref readonly var x in four) sum += x; return sum; }

    static int Scratch(int n)
    {
        Span<int> few = stackalloc int[8];
        Span<long> some = n < 100 ? stackalloc long[n] : new long[n];
        var four = new Four<string>();
        four[0] = four[3] = four[n];
        foreach (var s in four) n += s.Length;
        var reader = new Reader("a b", ref n);
        while (reader.Next(out var word)) few[0] += word.Length;
        Use(reader);
        Span<int> literal = [n, 2];
        ReadOnlySpan<byte> local = [1, 2, 3];
        return Tail(few, literal).Length + some.Length + local.Length + Sum(1, n, 3);
    }

    static async Task Main()
    {
        var counter = new Counter();
        counter.N++;
        Func<int> sides = Sides<Square>;
        await Task.WhenAll(Task.Delay(1), Task.Run(sides));
        try { List<int> list = [.. Lazy(), Scratch(1), Magic[0], Primes[1], Nearest(Origin, new(1, 1)).X]; Console.WriteLine(list.Select(Describe).First()); }
        catch (Exception e) when (Id.HasValue) { Console.WriteLine($"{e} {Origin} {Id} {counter.Get()} {new Cat("c").Clone2()}"); }
    }
}
