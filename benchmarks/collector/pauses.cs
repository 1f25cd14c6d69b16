// Pauses beside a live heap of 1 GB (or as many megabytes as the argument says) that keeps changing.
// A pause is a step that took over a millisecond, so run it on an idle machine.
using System;
using System.Collections.Generic;
using System.Diagnostics;

sealed class Node
{
    public Node Left, Right;
    public long Value;

    public static Node Grow(int depth) => depth == 0 ? new Node() : new Node { Left = Grow(depth - 1), Right = Grow(depth - 1) };
}

static class Pauses
{
    const int Depth = 6, TreeBytes = 40 * 127;

    static void Main(string[] args)
    {
        var trees = new Node[((args.Length > 0 ? long.Parse(args[0]) : 1024) << 20) / TreeBytes];
        var clock = Stopwatch.StartNew();
        for (int i = 0; i < trees.Length; i++) trees[i] = Node.Grow(Depth);
        Console.WriteLine($"building {clock.ElapsedMilliseconds} ms");

        var random = new Random(1);
        var pauses = new List<double> { 0 };
        clock.Restart();
        for (int step = 0; step < 20 * trees.Length; step++)
        {
            long start = Stopwatch.GetTimestamp();
            Node tree = Node.Grow(Depth);
            if (step % 10 == 0) trees[random.Next(trees.Length)] = tree;
            double pause = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
            if (pause > 1) pauses.Add(pause);
        }
        pauses.Sort();
        Console.WriteLine($"changing {clock.ElapsedMilliseconds} ms, with {pauses.Count - 1} pauses: " +
            $"median {pauses[pauses.Count / 2]:F1} ms, 99th percentile {pauses[pauses.Count * 99 / 100]:F1} ms, longest {pauses[^1]:F1} ms");

        clock.Restart();
        GC.Collect();
        Console.WriteLine($"GC.Collect {clock.ElapsedMilliseconds} ms");
        GC.KeepAlive(trees);
    }
}
