using System;
using System.Globalization;
using static Check;

static class Program
{
    static readonly string[] Formats =
    {
        null, "G", "g3", "G1", "G17", "R", "F", "F0", "F1", "f5", "F20", "N", "N0", "E", "e2", "E0", "P", "P0", "C", "C1", "D", "D8",
        "X", "x4", "B", "Q", "0", "0.00", "#", "#.##", "000.0#", "#,##0", "#,##0.00", "0,,", "0,.0", "0%", "0.0‰", "0.00E+00", "0e0",
        "##.#E-0", "(0);[0];zero", "0.0;;nil", "0;neg", "'#'0\\0", "00-00", ".00", "0.", "text", "00,000", "#0#.#0#",
    };

    static void Format(IFormattable value)
    {
        foreach (string format in Formats)
        {
            string text;
            try { text = value.ToString(format, CultureInfo.InvariantCulture); }
            catch (FormatException e) { text = e.Message; }
            Console.WriteLine("{0} {1} {2} {3}", value.GetType().Name, value, format, text);
        }
    }

    static void Formatting()
    {
        foreach (double x in new[]
        {
            0, -0.0, 1, -1, 0.5, 1.5, 2.5, -2.5, 0.125, 0.375, 0.05, -0.001, 0.1 + 0.2, 1.005, 9.995, 99.5, 999999.5, 1234567.891, 1e-4, 1e-5, 1e7,
            1e14, 1e15, 1e16, 1e17, 123456789012345678, 1e100, double.Epsilon, double.MaxValue, double.NaN, double.NegativeInfinity,
        })
        {
            Format(x);
            Format((float)x);
        }
        foreach (long n in new[] { 0, 5, -5, 15, 25, 100, -128, 1234567, 999999, int.MinValue, long.MinValue, long.MaxValue })
            foreach (IFormattable value in new IFormattable[] { n, (ulong)n, (int)n, (uint)n, (short)n, (sbyte)n, (byte)n, new IntPtr(n) })
                Format(value);
        var random = new Random(42);
        for (int i = 0; i < 40; i++)
        {
            Format(BitConverter.Int64BitsToDouble((long)random.Next(int.MinValue, int.MaxValue) << 32 | (long)random.Next()));
            Format(random.Next(-100000, 100000) / 64.0);
            Format((float)random.NextDouble() * random.Next(100000));
        }
    }

    static void Parsing()
    {
        foreach (string s in new[]
        {
            null, "", " 12 ", "+7", "-0", "-1", "--1", "+-1", "255", "256", "2147483648", "-2147483648", "99999999999999999999", "99999999999999999999x",
            "1_0", "0x10", "1.5", ".5", "5.", ".", "1,000.5", ",1", "1e3", "1e", "1e999", "-infinity", "NaN", "inf", " TRUE ", "x",
        })
        {
            Console.WriteLine("parse " + s);
            Show(() => int.Parse(s));
            Show(() => byte.Parse(s));
            Show(() => ulong.Parse(s));
            Show(() => double.Parse(s));
            Show(() => float.TryParse(s, out float x) + " " + x);
            Show(() => short.TryParse(s, out short n) + " " + n);
            Show(() => bool.Parse(s));
            Show(() => Convert.ToInt64(s));
            Show(() => Convert.ToChar(s));
        }
        Show(() => Convert.ToInt32("ffffffff", 16) + " " + Convert.ToInt32("101", 2) + " " + Convert.ToInt64("0x1F", 16));
        Show(() => Convert.ToInt32("z", 16));
        Show(() => Convert.ToString(-5, 2) + " " + Convert.ToString(255L, 16) + " " + Convert.ToString(-8, 10));
        Show(() => Convert.ToString(1, 3));
    }

    static void Converting()
    {
        foreach (object o in new object[] { null, true, 'a', -1, 300, uint.MaxValue, 2.5, 3.5f, -0.4, 1e30, double.NaN, "7", new object() })
        {
            Console.WriteLine("convert " + o);
            Show(() => Convert.ToBoolean(o));
            Show(() => (int)Convert.ToChar(o));
            Show(() => Convert.ToByte(o));
            Show(() => Convert.ToInt32(o));
            Show(() => Convert.ToUInt64(o));
            Show(() => Convert.ToSingle(o));
        }
        Show(() => Convert.ToInt32(2.5) + " " + Convert.ToDouble(ulong.MaxValue) + " " + Convert.ToChar(65) + Convert.ToString(1.5f));
        Show(() => BitConverter.ToInt32(BitConverter.GetBytes(1.5f), 0));
        Show(() => BitConverter.ToInt32(new byte[5], 2));
    }

    static void Arithmetic()
    {
        double[] values = { 0, -0.0, 0.5, -1.5, 2.5, 2.675, 1000, double.NaN, double.PositiveInfinity };
        foreach (double x in values)
        {
            Show(() => string.Join(" ", Math.Abs(x), Math.Round(x), Math.Round(x, 2), Math.Round(x, MidpointRounding.AwayFromZero),
                Math.Truncate(x), Math.Floor(x), Math.Ceiling(x), Math.Sqrt(x), MathF.Round((float)x), x.GetHashCode(), double.IsFinite(x)));
            Show(() => Math.Sign(x));
            foreach (double y in values)
                Show(() => string.Join(" ", Math.Max(x, y), Math.Min(x, y), x.CompareTo(y), x.Equals(y), Math.IEEERemainder(x, y)));
        }
        Show(() => Math.Abs(int.MinValue));
        Show(() => Math.Abs((sbyte)-3) + " " + Math.Max(1u, uint.MaxValue) + " " + Math.Clamp(5L, 1, 3) + " " + Math.Sign(-4L));
        Show(() => Math.Clamp(1, 3, 2));
        Show(() => string.Join(" ", 'a'.CompareTo('d'), 1u.CompareTo(uint.MaxValue), true.CompareTo(false), ((byte)9).CompareTo((byte)2), 3.CompareTo(null)));
        Show(() => 3.CompareTo(3L));
        Show(() => string.Join(" ", (-2L).GetHashCode(), 'x'.GetHashCode(), ((short)-2).GetHashCode(), true.GetHashCode(), 3.Equals(3L), 3.Equals((object)3)));
        Show(() => string.Join(" ", Math.Log10(1000), Math.Log(8, 2), Math.Pow(2, 10), Math.Log2(1024), Math.Exp(1), Math.Cos(0), Math.Atan2(1, 1)));
        Show(() => new Random(int.MinValue).Next() + " " + new Random(-7).Next(10));
    }

    static void Main()
    {
        Formatting();
        Parsing();
        Converting();
        Arithmetic();
    }
}
