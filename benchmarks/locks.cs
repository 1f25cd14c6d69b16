// Locks, free and contended, with atomics and a concurrent dictionary.
using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Threading;

static class Locks
{
    static readonly object gate = new object();
    static readonly ConcurrentDictionary<int, int> counts = new ConcurrentDictionary<int, int>();
    static long guarded, atomic;

    static void Work(int turns)
    {
        for (int i = 0; i < turns; i++)
        {
            lock (gate) guarded += i & 3;
            if (i % 4 == 0) Interlocked.Increment(ref atomic);
            if (i % 8 == 0) counts.AddOrUpdate(i % 1000, 1, (_, n) => n + 1);
        }
    }

    static void Main()
    {
        Work(20000000);
        var threads = Enumerable.Range(0, 4).Select(_ => new Thread(() => Work(3000000))).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        Console.WriteLine($"{guarded} {atomic} {counts.Values.Sum()}");
    }
}
