// Patterns and jumps in the middle of a method, where no return can stand for a goto.
using System;
using System.Collections.Generic;

static class Patterns
{
    record Address(string Country, bool Vip);
    record Order(string Id, decimal Total, Address To);

    class Counter(int start)
    {
        public Func<int> Peek = () => start;
        public int First { get; } = start++;
        public int Next() => ++start;
    }

    static int Retry(int n)
    {
        while (true)
        {
            try
            {
                if (n == 1) throw new FormatException();
                if (n == 2) break;
                if (n == 3) return n;
            }
            catch (FormatException) { n++; continue; }
            finally { Console.Write("f"); }
            n++;
        }
        return 9;
    }

    public static void Run()
    {
        int count = 0;
        foreach (object item in new object[] { 1, -2, "s", "", null, 2.5, new[] { 1 } })
        {
            string kind = item switch { int i when i > 0 => "pos", int => "int", string { Length: > 0 } s => s, double d and > 1 => "d" + d, int[] { Length: 1 } => "one", null => "null", _ => "other" };
            if (kind.Length > 2) count++;
            Console.WriteLine(kind + count);
        }
        foreach (int[] list in new List<int[]> { null, new int[0], new[] { 1, 4 }, new[] { 1, 2, 3 }, new[] { 1, 0, 3 }, new[] { 2, 2 } })
        {
            Console.WriteLine(list switch { [] => "empty", [1, .., 4] => "ends", [1, var m, _] when m > 1 => "m" + m, [_, _] => "two", _ => "other" });
            if (list != null) count++;
        }
        foreach (Order order in new Order[] { new("a", 5, new("US", true)), new("b", 500, new("DE", false)), new("c", 50, null), new("d", 15, new("FR", false)) })
        {
            decimal rate = order switch { { Total: > 100, To.Country: "US" } => 0.1m, { Total: > 100 } or { To.Vip: true } => 0.05m, { To: null } => 0, { To.Country: "DE" or "FR", Total: >= 10 and < 20 } => 0.2m, _ => 1 };
            if (rate > 0) Console.WriteLine(rate);
        }
        var counter = new Counter(count);
        Console.WriteLine($"{counter.First} {counter.Next()} {counter.Peek()} {Retry(0)} {Retry(3)}");
    }
}
