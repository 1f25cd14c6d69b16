// Combinations in which one construct gets in the way of another.
#define CORNERS
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

static class Corners
{
    sealed class Secret { public int N = 2; }
    struct Ticker : INotifyCompletion
    {
        public Ticker GetAwaiter() => this;
        public bool IsCompleted => false;
        public void OnCompleted(Action next) => next();
        public int GetResult() => 3;
    }
    struct Account(int start)
    {
        public int Balance = start;
        public async Task<int> Grow() { await Task.Yield(); return Balance += start; }
        public IEnumerable<int> Steps() { for (; Balance > 0; Balance--) yield return Balance; }
    }
    class Bank<T> where T : IComparable<T>
    {
        static readonly Dictionary<string, Func<T, T, bool>> rules = new() { ["less"] = (a, b) => a.CompareTo(b) < 0 };
        static readonly int[] squares = [.. Enumerable.Range(0, 3).Select(n => n * n)];
        [ThreadStatic] static int depth;
        public static event Action<T> Seen;
        readonly object gate = new();
        T best;
        public async Task<T> Best(IEnumerable<Task<T>> all)
        {
            foreach (Task<T> task in all)
            {
                T item;
                try { item = await task.ConfigureAwait(false); }
                catch (TimeoutException) { await Task.Yield(); continue; }
                catch (FormatException e) { await Task.Yield(); if (e.Message == "fatal") throw; break; }
                lock (gate) if (best == null || rules["less"](best, item)) best = item;
                Seen?.Invoke(item);
                depth += squares[^1];
            }
            return best;
        }
        public IEnumerable<U> Locked<U>(Func<T, U> map) { lock (gate) { yield return map(best); Func<U> later = () => map(best); yield return later(); } }
    }

    [Conditional("CORNERS")] static void Trace(string text) => Say(text);
    static void Say(object what, [CallerMemberName] string who = null) => Console.WriteLine($"{who}: {what}");
    static async void Forget(TaskCompletionSource<int> done) => done.SetResult(await new Ticker());
    static Task<int> Fail(Exception e) => Task.FromException<int>(e);

    static IEnumerable<string> Machine(int n)
    {
        while (true)
            switch (n++ % 4)
            {
                case 0: yield return "zero"; goto case 2;
                case 1: continue;
                case 2: try { try { yield return "two"; } finally { Say("inner"); } if (n > 5) yield break; } finally { Say("outer"); } break;
                default: foreach (char c in "ab") { if (c == 'b') break; yield return c.ToString(); } break;
            }
    }

    static int Search(int[,] grid, int wanted)
    {
        bool found = false;
        int row = 0;
        for (; row < grid.GetLength(0) && !found; row++)
            for (int column = 0; column < grid.GetLength(1); column++)
                if (grid[row, column] == wanted) { found = true; break; } else if (grid[row, column] < 0) return -1;
        string line;
        var lines = new Queue<string>(["a", "", "#", "b", null]);
        while ((line = lines.Dequeue()) != null) { if (line.Length == 0 || line[0] == '#') continue; row += line.Length; }
        return row;
    }

    public static async Task Run()
    {
        Trace("traced");
        int total = await new Ticker();
        unsafe { int cell = 4; int* p = &cell; *p += total; total = cell + sizeof(Account); }
        static unsafe int First(byte* p) => *p;
        static unsafe int Peek(byte b) => First(&b);
        var secret = new Secret();
        Expression<Func<int>> tree = () => secret.N + total;
        var done = new TaskCompletionSource<int>();
        Forget(done);
        Say((tree.Compile()(), Peek(9), await done.Task));
        await Rest();
    }

    static async Task Rest()
    {
        var account = new Account(2);
        Say($"{await account.Grow()} {account.Balance} {account.Steps().Sum()}");
        var bank = new Bank<int>();
        Bank<int>.Seen += n => Say(n);
        Say(await bank.Best([Task.FromResult(4), Fail(new TimeoutException()), Task.FromResult(9), Fail(new FormatException()), Task.FromResult(99)]));
        try { await bank.Best([Fail(new FormatException("fatal"))]); } catch (FormatException e) { Say(e.Message); }
        Say(string.Join(",", bank.Locked(n => n * 1.5)) + string.Join(",", Machine(0)) + Search(new[,] { { 1, 2 }, { 3, -4 } }, 3));
        var counts = new ConcurrentDictionary<string, int>();
        long sum = 0;
        Parallel.For(0, 10, () => 0L, (i, _, local) => local + i, local => Interlocked.Add(ref sum, local));
        await Task.WhenAll(from n in Enumerable.Range(0, 4) select Task.Run(() => counts.AddOrUpdate(n % 2 == 0 ? "even" : "odd", 1, (_, old) => old + 1)));
        var pairs = counts.OrderBy(p => p.Key).Select((p, i) => (Index: i, p.Key, p.Value)).Zip("xy", (a, b) => (a, b)).ToList();
        foreach (var ((index, key, value), letter) in pairs) Say($"{index}{key}{value}{letter}{sum}");
        object boxed = account;
        IComparable<int> number = 5;
        Func<object, string> describe = Convert.ToString;
        Action both = () => Say(1);
        both += () => Say(2);
        both();
        Say((((Account)boxed).Balance, number.CompareTo(6), describe(null), both.GetInvocationList().Length, new[] { 1.5, 2 }.Max(), Array.ConvertAll([1, 2], n => (byte)n)[1], (1, 2, 3, 4, 5, 6, 7, 8, 9).Item9));
    }
}
