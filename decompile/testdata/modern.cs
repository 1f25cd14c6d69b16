// Patterns, tuples, spans, nullable values, static abstract members and other recent syntax.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading.Tasks;

static class Modern
{
    enum Token { Number, Plus, Minus, Star, Open, Close, End }
    interface IZero<T> where T : IZero<T> { static abstract T Zero { get; } static abstract T operator +(T a, T b); }
    readonly record struct Meters(double Value) : IZero<Meters>
    {
        public static Meters Zero => default;
        public static Meters operator +(Meters a, Meters b) => new(a.Value + b.Value);
        public static implicit operator Meters(int n) => new(n);
    }
    [InlineArray(3)] struct Three { int first; }
    struct Mutable : IEnumerator<int>
    {
        public int Current { get; private set; }
        object System.Collections.IEnumerator.Current => Current;
        public bool MoveNext() => ++Current < 3;
        public void Reset() { }
        public void Dispose() => Say("done");
        public Mutable GetEnumerator() => this;
    }
    class Node<T>(T value, Node<T> next = null)
    {
        public T Value { get => field; set => field = value ?? field; } = value;
        public Node<T> Next = next;
        public required string Label { get; init; }
        public List<int> Items { get; init; } = [1, .. Enumerable.Range(0, 2)];
        public Func<T> Getter = () => value;
        public Spot Where;
        public override string ToString() => $"{Label}={Value}{Next?.ToString()}";
    }
    struct Spot { public int X; public int? Y; public string Name { get; set; } }
    class Child(int n) : Node<string>(n switch { 0 => "zero", > 5 and < 9 => "mid", _ => int.TryParse("4", out int k) ? "k" + k : null });
    class Holder { public Spot Inner { get; init; } public Node<int> Node { get; } = new(1) { Label = "x" }; public int Late { get; init; } }

    static void Say(params object[] all) => Console.WriteLine(string.Join(" ", all));
    static T Total<T>(params IEnumerable<T> all) where T : IZero<T> { T sum = T.Zero; foreach (T x in all) sum += x; return sum; }
    static int Drain<T>(T e) where T : IEnumerator<int> { int n = 0; using (e) while (e.MoveNext()) n += e.Current; return n; }
    static string Name<T>(T x) => x?.ToString() ?? "none";
    static (int Min, int Max, string Text) Range(ReadOnlySpan<int> xs) => xs switch { [] => (0, 0, "empty"), [var x] => (x, x, "one"), [var a, .., var z] => (a, z, "many") };
    static Token Lex(char c) => c switch { >= '0' and <= '9' => Token.Number, '+' => Token.Plus, '-' => Token.Minus, '*' => Token.Star, '(' or '[' => Token.Open, ')' or ']' => Token.Close, _ => Token.End };
    static int Keyword(ReadOnlySpan<char> s) => s switch { "if" => 1, "else" => 2, "for" => 3, "do" => 4, "try" => 5, "new" => 6, "int" => 7, "while" => 8, _ => 0 };
    static int Op(string s) => s switch { "+" => 1, "-" => 2, "*" => 3, "/" => 4, "<" => 5, "<=" => 6, "==" => 7, "&&" => 8, "" => 9, _ => 0 };
    static string Fizz(int n) => (n % 3, n % 5) switch { (0, 0) => "FizzBuzz", (0, _) => "Fizz", (_, 0) => "Buzz", _ => n.ToString() };

    static void Classify(object o, StringBuilder log)
    {
        switch (o)
        {
            case int n when n < 0: log.Append($"negative {n,4};"); break;
            case int or long: log.Append("whole;"); break;
            case string { Length: > 2 } s when s[0] == 'a': log.Append(s[^2..]); break;
            case Spot { X: 1, Y: null or 2 } spot: log.Append(spot.Name ?? "unnamed"); break;
            case IList<int> { Count: var count } when count > 1: for (int i = 0; i < count; i++) log.Append(i); break;
            case null: return;
            default: log.Append('?'); break;
        }
        log.Append('|');
    }

    public static async Task Run()
    {
        var log = new StringBuilder();
        foreach (object o in (object[])[-1, 2L, "abcd", "b", new Spot { X = 1 }, new[] { 1, 2 }, null]) Classify(o, log);
        var (min, max, text) = Range([3, 1, 4]);
        Say(log, min, max, text, Range([]) == (0, 0, "empty"), string.Concat("1+(]x".Select(Lex)), Keyword("try"), Op("<="), Op("*"), Op(""), Op("?"), Fizz(15) + Fizz(9) + Fizz(2));
        Meters? far = 3, none = null;
        Say(Total<Meters>(1, 2), far + far, far + none, far?.Value, Drain(new Mutable()), Name<int?>(null), Name(4), new Child(6) { Label = "c" }, new Child(1) { Label = "d" });
        foreach (int n in new Mutable()) Say(n);
        var node = new Node<string>("a", new("b") { Label = "next" }) { Where = { X = 1, Y = 2 }, Label = min > 1 ? await Task.FromResult("late") : "", Items = [min, max] };
        node.Value = null;
        node.Next?.Value = "set";
        node.Where.Y += 3;
        node.Next.Next ??= new("c") { Label = text switch { "many" => "m", "one" => "o", _ => throw new Exception() } };
        var holder = new Holder { Node = { Value = 5, Items = { 7 } }, Inner = new() { Name = "n" }, Late = far is { Value: > 1 } f ? (int)f.Value : 0 };
        Say(node, node.Getter(), node.Where.Y, node.Items.Count, holder.Node, holder.Late, holder.Inner with { X = 4 } is { X: 4, Name: "n" });
        Spans();
        ImmutableArray<int> frozen = [1, 2, .. node.Items];
        var groups = frozen.GroupBy(n => n % 2, (key, all) => new { Key = key, Sum = all.Sum() }).ToDictionary(g => g.Key);
        if (groups.TryGetValue(1, out var odd)) Say(odd, odd with { Sum = 0 });
        var optional = (int n = 4, params string[] rest) => n + rest.Length;
        Say(optional(), optional(1, "a"), $"{(min > 0 ? "pos" : "neg")} {max:X2} {null}{'c'}", FormattableString.Invariant($"{1.5:F1}"));
    }

    static void Spans()
    {
        Span<byte> bytes = stackalloc byte[] { 1, 2, 3, 4, 5 };
        Span<int> ints = stackalloc[] { bytes[0], bytes.Length };
        Three three = default;
        three[1] = 5;
        foreach (ref int cell in three) cell++;
        ReadOnlySpan<char> word = "hello world".AsSpan()[6..];
        foreach (ref readonly byte b in (ReadOnlySpan<byte>)bytes) ints[1] += b;
        (ints[0], ints[1]) = (ints[1], ints[0]);
        bytes[^1] <<= 2;
        Say(ints[0], bytes[4], three[1] + three[2], word.ToString(), word is "world", "abc"u8.Length, new string(word[..2]));
    }
}
