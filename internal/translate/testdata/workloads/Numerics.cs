// Two-dimensional arrays, the library's number types, and static abstract members.
using System;
using System.Linq;
using System.Numerics;

static class Numerics
{
    public static long Grid(int rounds)
    {
        double[,] heat = new double[300, 300], next = new double[300, 300];
        heat[150, 150] = 1e12;
        for (int step = 0; step < rounds * 20; step++)
        {
            for (int i = 1; i < heat.GetLength(0) - 1; i++)
                for (int j = 1; j < heat.GetLength(1) - 1; j++)
                    next[i, j] = 1 + 0.2 * (heat[i, j] + heat[i - 1, j] + heat[i + 1, j] + heat[i, j - 1] + heat[i, j + 1]);
            (heat, next) = (next, heat);
        }
        return (long)heat[149, 152];
    }

    public static long BigIntegers(int rounds)
    {
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            BigInteger factorial = 1;
            for (int i = 2; i < 5000 + round; i++) factorial *= i;
            sum += factorial.ToString().Sum(digit => digit - '0');
            sum += (long)(BigInteger.ModPow(3 + round, factorial >> 53000, BigInteger.Pow(2, 1279) - 1) & 0xFFFF);
        }
        return sum;
    }

    public static long Decimals(int rounds)
    {
        decimal total = 0;
        for (int i = 0; i < rounds * 100000; i++)
        {
            decimal price = (i % 9973) / 100m;
            total += Math.Round(price * 1.175m, 2, MidpointRounding.AwayFromZero) - price / 3;
        }
        return (long)total;
    }

    static T Spread<T>(ReadOnlySpan<T> values) where T : INumber<T>
    {
        T sum = T.Zero, most = values[0];
        foreach (T value in values) (sum, most) = (sum + T.Abs(value), T.Max(most, value));
        return sum / T.CreateChecked(values.Length) + most;
    }

    public static long Generic(int rounds)
    {
        var noise = new Noise(4);
        int[] ints = Enumerable.Range(0, 30000).Select(_ => noise.Next(2000) - 1000).ToArray();
        long[] longs = Array.ConvertAll(ints, n => (long)n);
        double[] doubles = Array.ConvertAll(ints, n => n / 4.0);
        long sum = 0;
        for (int round = 0; round < rounds; round++) sum += Spread<int>(ints) + Spread<long>(longs) + (long)Spread<double>(doubles);
        return sum;
    }
}
