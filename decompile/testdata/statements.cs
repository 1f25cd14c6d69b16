// Branches, loops, switches, handlers, iterators and async methods.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

static class Statements
{
    sealed class Log(string name) : IDisposable, IAsyncDisposable
    {
        public void Dispose() => Say("dispose " + name);
        public async ValueTask DisposeAsync() { await Task.Yield(); Say("async dispose " + name); }
    }
    struct Counter : IDisposable { public int N; public void Dispose() => Say("counter " + N); }
    static readonly object gate = new();
    static readonly Lock modern = new();
    static void Say(object what) => Console.WriteLine(what);

    static int Words(string s)
    {
        switch (s)
        {
            case "alpha": case "beta": return 1;
            case "gamma": Say("g"); goto case "delta";
            case "delta": return 2;
            case "epsilon": case "zeta": case "eta": break;
            case "theta": case "iota": return 4;
            case null: return -1;
            default: return 0;
        }
        return 3;
    }

    static string Numbers(long n, char c)
    {
        string result = "";
        switch (n) { case 1: case 2: result = "low"; break; case 3: result = "three"; break; case 100: case 1L << 40: result = "far"; break; case -7: return "neg"; }
        switch (c) { case 'a': case 'e': case 'i': result += "vowel"; break; case >= '0' and <= '9': result += "digit"; break; case '\n': goto default; default: result += "?"; break; }
        return result;
    }

    static int Loops(int[][] rows, List<string> names, IEnumerable untyped)
    {
        int total = 0;
        foreach (int[] row in rows)
        {
            if (row == null) continue;
            for (int i = 0, j = row.Length - 1; i <= j; i++, j--)
            {
                if (row[i] < 0) goto done;
                if (row[i] == 0) { if (j > 2) continue; total--; }
                if (row[j] > 50) break;
                total += row[i] * row[j];
            }
        }
    done:
        do { total /= 2; if (total % 3 == 0) continue; total--; } while (total > 10);
        foreach (string name in names) foreach (char c in name) { if (c == 'x') return -total; total += c; }
        foreach (int n in untyped) total += n;
        foreach (var (key, value) in new Dictionary<int, int> { { 1, 2 }, { 3, 4 } }) total += key * value;
        while (true) { switch (total % 4) { case 0: total++; continue; case 1: total += 2; break; case 2: return total; default: total += 3; break; } if (total > 9000) break; }
        return total;
    }

    static int Handlers(int mode)
    {
        int state = 0;
        try
        {
            using var log = new Log("h");
            using (var counter = new Counter { N = mode })
            lock (gate)
            {
                state = 1;
                if (mode == 0) return state;
                lock (modern) state = 2;
                if (mode == 1) throw new ArgumentException("a", new FormatException());
                state = 10 / (mode - 2);
            }
        }
        catch (ArgumentException e) when (e.InnerException is FormatException inner && int.TryParse("4", out int four) && inner.Message.Length > four) { return four + state; }
        catch (Exception e) when (e is DivideByZeroException or OverflowException) { state += 100; }
        catch { throw; }
        finally { if (state > 50) Say("big"); else for (int i = 0; i < state; i++) if (i == 1) break; state++; }
        return state;
    }

    static IEnumerable<T> Walk<T>(IEnumerable<T> items, int limit)
    {
        try
        {
            foreach (T item in items)
            {
                if (limit-- == 0) yield break;
                using (new Log("w" + limit)) yield return item;
                try { Say(1 / limit); } catch (DivideByZeroException) { Say("zero"); }
            }
            yield return default;
        }
        finally { Say("walked"); }
    }

    static IEnumerator Nothing() { yield break; }

    static async IAsyncEnumerable<int> Stream(int count, [EnumeratorCancellation] CancellationToken token = default)
    {
        await using var log = new Log("s");
        for (int i = 0; i < count; i++)
        {
            await Task.Delay(1, token);
            if (i == 3) yield break;
            try { yield return i; } finally { Say("step"); }
        }
    }

    static async Task<int> Awaits(int mode)
    {
        int[] cells = [1, 2];
        try
        {
            cells[await Task.FromResult(1)] += await Task.FromResult(5);
            if (mode == 0) return cells[1];
            if (mode == 1) throw new InvalidOperationException("one");
            await foreach (int n in Stream(mode)) { if (n == 1 && mode == 9) break; if (mode == 8) return -8; cells[0] += n; }
        }
        catch (InvalidOperationException e) when (mode > 0) { await Task.Yield(); Say(e.Message); }
        finally { await Task.Yield(); Say("finally " + cells[0]); }
        return cells[0] > 1 && await Task.FromResult(true) ? await Task.FromResult(7) : 8;
    }

    static void Closures<T>(T seed) where T : struct
    {
        var actions = new List<Action>();
        for (int i = 0; i < 2; i++)
        {
            int copy = i, unset;
            foreach (string s in new[] { "a", "b" }) actions.Add(() => { unset = copy++; Say($"{i} {unset} {s} {seed}"); });
        }
        actions.ForEach(a => a());
        int depth = 0;
        int Fib(int n) { depth++; return n < 2 ? n : Fib(n - 1) + Other(n - 2); int Other(int k) => Fib(k) + n - n; }
        U Twice<U>(U x, Func<U, T, U> f) => f(f(x, seed), seed);
        IEnumerable<int> Depths() { yield return depth; yield return ++depth; }
        Func<int, Func<int, int>> add = a => b => a + b + depth;
        Say($"{Fib(6)} {depth,5:D3} {Twice("", (s, t) => s + t)} {Depths().Sum()} {add(1)(2)} {{}}");
        var query = from a in Enumerable.Range(1, 3) from b in "xy" let c = a + b where c % 2 == 0 orderby c descending select new { a, b };
        foreach (var row in query) Say(row);
    }

    public static async Task Run()
    {
        foreach (string s in new[] { "beta", "gamma", "eta", "iota", null, "nope" }) Say(Words(s));
        Say(Numbers(2, 'e') + Numbers(1L << 40, '7') + Numbers(-7, 'x') + Numbers(4, '\n'));
        Say(Loops([[1, 0, 3, 4, 5], null, [60, 70], [-1]], ["ab"], new ArrayList { 1, 2 }) + " " + Loops([], ["x"], null));
        for (int mode = 0; mode < 4; mode++) Say(Handlers(mode));
        Say(string.Join(",", Walk("abc", 2)) + Walk([1, 2], 5).First() + Walk([1], 5).Count() + Nothing().MoveNext());
        foreach (int mode in new[] { 0, 1, 2, 5, 8, 9 }) Say(await Awaits(mode));
        Closures(1.5);
    }
}
