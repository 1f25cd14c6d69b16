// Whether a long run grows: a cache whose items change size from phase to phase, while a few of each phase stay.
using System;
using System.Collections.Generic;

static class Footprint
{
    static void Main()
    {
        var random = new Random(1);
        var cache = new byte[100_000][];
        var kept = new Queue<byte[]>();
        for (int phase = 0; phase < 36; phase++)
        {
            int size = 16 << phase % 6;
            for (int i = 0; i < 500_000; i++)
            {
                byte[] item = cache[random.Next(cache.Length)] = new byte[i % 20_000 == 0 ? random.Next(200_000) : size + random.Next(size)];
                if (i % 100 == 1) kept.Enqueue(item);
                if (kept.Count > 30_000) kept.Dequeue();
            }
            if (phase % 6 == 5) Report($"phase {phase}");
        }
        Array.Clear(cache);
        for (int i = 0; i < 3; i++) GC.Collect();
        Report("emptied");
        GC.KeepAlive(kept);
    }

    static void Report(string when) => Console.WriteLine($"{when}: {Environment.WorkingSet >> 20} MB resident");
}
