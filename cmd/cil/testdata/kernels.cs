// Loops of the kinds that are vectorised, over many lengths, and with arrays that overlap.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

static class Kernels
{
    const MethodImplOptions Alone = MethodImplOptions.NoInlining;
    [MethodImpl(Alone)] static int Sum(int[] a) { int s = 1; foreach (int x in a) s += x; return s; }
    [MethodImpl(Alone)] static long WideSum(int[] a) { long s = 0; for (int i = 0; i < a.Length; i++) s -= a[i]; return s; }
    [MethodImpl(Alone)] static int Dot(int[] a, int[] b, int n) { int s = 0; for (int i = 0; i <= n; i++) s += a[i] * b[i]; return s; }
    [MethodImpl(Alone)] static int Greatest(int[] a) { int m = -5; foreach (int x in a) if (x > m) m = x; return m; }
    [MethodImpl(Alone)] static int Least(Span<short> a) { int m = 99; foreach (int x in a) m = Math.Min(m, x); return m; }
    [MethodImpl(Alone)] static int Count(byte[] a, int k) { int n = 0; foreach (byte x in a) if (x > k) n++; return n; }
    [MethodImpl(Alone)] static int Flags(bool[] a) { int n = 0; for (int i = 2; i < a.Length; i++) if (!a[i]) n++; return n; }
    [MethodImpl(Alone)] static int Vowels(string s) { int n = 0; foreach (char c in s) n ^= c == 'e' ? 3 : c; return n; }
    [MethodImpl(Alone)] static int Listed(List<int> a) { int s = 0; for (int i = 0; i < a.Count; i++) s += a[i]; return s; }
    [MethodImpl(Alone)] static double Series(int n) { double s = 0; for (int i = 1; i <= n; i++) s += 1.0 / (i * i); return s; }
    [MethodImpl(Alone)] static float Norms(float[] a) { float s = 0; foreach (float x in a) s += MathF.Sqrt(x * x + 1); return s; }
    [MethodImpl(Alone)] static void Scale(double[] a, double[] b, double k) { for (int i = 0; i < a.Length; i++) a[i] += k * b[i]; }
    [MethodImpl(Alone)] static void Shift(int[] a, int[] b, int by) { for (int i = 5; i < a.Length - 5; i++) a[i + by] = b[i] + 1; }
    [MethodImpl(Alone)] static void Slide(Span<byte> a, Span<byte> b) { for (int i = 0; i < a.Length; i++) a[i] ^= b[i]; }
    [MethodImpl(Alone)] static void Blend(byte[] a, short[] b) { for (int i = 0; i < a.Length; i++) a[i] = (byte)((a[i] * 3 + b[i]) >> 2); }
    [MethodImpl(Alone)] static void Clamp(float[] a) { for (int i = 0; i < a.Length; i++) a[i] = a[i] < 0 ? 0 : a[i] * 2; }
    [MethodImpl(Alone)] static void Rows(int[,] a, int k) { for (int j = 0; j < a.GetLength(1); j++) a[0, j] = Math.Min(a[0, j], a[1, j] + k); }

    static void Main()
    {
        var random = new Random(1);
        for (int n = 1; n < 300; n += 1 + n / 8)
        {
            T[] Make<T>(Func<int, T> convert) => Enumerable.Range(0, n).Select(_ => convert(random.Next(-9999, 9999))).ToArray();
            int[] a = Make(x => x * 99991), b = Make(x => x);
            byte[] bytes = Make(x => (byte)x);
            short[] shorts = Make(x => (short)x);
            float[] floats = Make(x => x / 7f);
            double[] doubles = Make(x => x / 7.0);
            var rows = new int[2, n];
            for (int i = 0; i < n; i++) (rows[0, i], rows[1, i]) = (a[i] % 999, b[i]);
            Console.WriteLine($"{Sum(a)} {WideSum(a)} {Dot(a, b, n - 1)} {Greatest(a)} {Least(shorts)} {Count(bytes, 99)} {Flags(Make(x => x > 0))}");
            Console.WriteLine($"{Vowels(new string(Make(x => (char)('e' + x % 3))))} {Listed([.. a])} {Series(n)} {Norms(floats)}");
            Scale(doubles, doubles, 1.5);
            for (int by = -5; by <= 5; by++) Shift(b, b, by);
            Slide(bytes.AsSpan(n / 9), bytes);
            Slide(bytes.AsSpan(0, n - n / 9), bytes.AsSpan(n / 9));
            Blend(bytes, shorts);
            Clamp(floats);
            Rows(rows, n);
            Console.WriteLine(string.Join(" ", [.. doubles, .. b, .. bytes, .. floats, .. rows.Cast<object>()]));
        }
    }
}
