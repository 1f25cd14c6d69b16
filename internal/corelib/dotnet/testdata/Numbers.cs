using System.Numerics;

// What the runtime does in place of the library must give the library's results.
static class NumbersTests
{
    static readonly Random random = new(1);

    static string Digest(IEnumerable<string> lines) => lines.Aggregate(17UL, (hash, line) => line.Aggregate(hash * 31, (h, c) => h * 1099511628211 + c)).ToString();

    static bool Sorts<T>(int length, int bits) where T : IBinaryInteger<T>
    {
        var offset = random.NextInt64() - long.MaxValue / 2;
        var keys = Enumerable.Range(0, length).Select(_ => T.CreateTruncating(offset + ((random.NextInt64() << 1 ^ random.Next()) >> 64 - bits))).ToArray();
        var sorted = keys.ToArray();
        Array.Sort(sorted);
        Array.Sort(keys, (a, b) => a.CompareTo(b));
        return sorted.SequenceEqual(keys);
    }

    public static void Run()
    {
        double[] values = [.. Enumerable.Range(0, 1500).SelectMany(i => new[] {
            i / 8.0, -i / 1000.0, i * 0.005, random.NextDouble() * Math.Pow(10, random.Next(-25, 25)), BitConverter.Int64BitsToDouble(random.NextInt64()) }),
            double.Epsilon, double.MaxValue, 0.95, 9.5, 99.995, 999999.9999999];
        foreach (var format in new[] { "F0", "F1", "F2", "N3", "F17", "F400", "E0", "E2", "E16", "E40", "G3", "G17", "P1", "C", "R", "0.00", "#.#e+0" })
            Show(() => Digest(values.SelectMany(v => new[] { v.ToString(format), ((float)v).ToString(format), ((Half)v).ToString(format) })));

        foreach (var length in new[] { 2, 17, 95, 96, 1000, 70_000 })
            Show(() => new[] { 1, 9, 64 }.Select(bits => Sorts<sbyte>(length, bits) && Sorts<char>(length, bits) && Sorts<int>(length, bits)
                && Sorts<uint>(length, bits) && Sorts<long>(length, bits) && Sorts<nuint>(length, bits)));
    }
}
