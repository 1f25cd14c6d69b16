// Runs one workload by name and prints its checksum; with no name, lists them.
// A second argument divides the amount of work, for tests.
using System;

static class Program
{
    static readonly (string Name, int Rounds, Func<int, long> Run)[] Workloads =
    {
        ("raytrace", 8, RayTracer.Run),
        ("sha256", 100, Hashing.Sha256),
        ("crc", 200, Hashing.Crc),
        ("lzw", 40, Compression.Lzw),
        ("huffman", 40, Compression.Huffman),
        ("parser", 2000, Parser.Run),
        ("bytecode", 60, Bytecode.Run),
        ("dijkstra", 30, Graphs.Dijkstra),
        ("maze", 40, Graphs.Maze),
        ("queens", 10, Recursion.Queens),
        ("fibonacci", 40, Recursion.Fibonacci),
        ("grid", 100, Numerics.Grid),
        ("bigint", 30, Numerics.BigIntegers),
        ("decimal", 60, Numerics.Decimals),
        ("generic-math", 3000, Numerics.Generic),
        ("enumerate", 3000, Idioms.Enumerate),
        ("records", 100, Idioms.Records),
        ("events", 400, Idioms.Events),
        ("boxing", 300, Idioms.Boxing),
        ("words", 100, Text.Words),
        ("spans", 300, Text.Spans),
        ("json", 300, Text.Json),
        ("regex", 20, Text.Regexes),
        ("async", 300, Concurrency.Async),
        ("locks", 100, Concurrency.Locks),
    };

    static void Main(string[] args)
    {
        int divisor = args.Length > 1 ? int.Parse(args[1]) : 1;
        foreach (var (name, rounds, run) in Workloads)
        {
            if (args.Length == 0) Console.WriteLine(name);
            else if (args[0] == name || args[0] == "all") Console.WriteLine(name + " " + run(Math.Max(1, rounds / divisor)));
        }
    }
}

// Noise is a small generator that gives the same numbers on every runtime.
struct Noise(uint seed)
{
    public int Next(int bound)
    {
        seed = seed * 1664525 + 1013904223;
        return (int)(seed >> 8) % bound;
    }

    // Prose returns words of uneven frequency, in lines.
    public string Prose(int words)
    {
        var text = new System.Text.StringBuilder();
        for (int i = 0; i < words; i++)
        {
            for (int word = Next(1 + Next(4000)) + 30; word > 0; word /= 11) text.Append("etaoinshrdl"[word % 11]);
            text.Append(Next(12) == 0 ? '\n' : ' ');
        }
        return text.ToString();
    }
}
