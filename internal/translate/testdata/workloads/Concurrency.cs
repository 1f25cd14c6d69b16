// State machines, tasks, locks and thread statics.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

static class Concurrency
{
    static async ValueTask<int> Fetch(int key)
    {
        if (key % 512 == 0) await Task.Yield();
        return key % 1000;
    }

    static async Task<int> Combine(int key) => await Fetch(key) + await Fetch(key + 1);

    static async IAsyncEnumerable<int> Stream(int count)
    {
        for (int key = 0; key < count; key++) yield return await Combine(key);
    }

    static async Task<long> Consume(int count)
    {
        long sum = 0;
        await foreach (int value in Stream(count)) sum += value;
        return sum;
    }

    public static long Async(int rounds) => Consume(rounds * 20000).Result;

    [ThreadStatic] static long mine;

    public static long Locks(int rounds)
    {
        object gate = new();
        Lock modern = new();
        var table = new ConcurrentDictionary<int, int>();
        long guarded = 0, other = 0, atomic = 0;
        Parallel.For(0, 4, _ =>
        {
            mine = 0;
            for (int i = 0; i < rounds * 15000; i++)
            {
                lock (gate) guarded += i & 3;
                lock (modern) other++;
                mine += table.GetOrAdd(i & 1023, key => key);
            }
            Interlocked.Add(ref atomic, mine);
        });
        return guarded + other + atomic;
    }
}
