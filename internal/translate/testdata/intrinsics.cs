// What the translation does in place of the library's own code, and the struct shapes that it takes apart.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

unsafe class Intrinsics
{
    [Flags] enum Small : sbyte { Low = 1, High = -128 }
    enum Large : ulong { One = 1, Top = ulong.MaxValue }
    struct Narrow { public sbyte A; public short B; public bool C; }
    struct Mixed { public Narrow Inner; public string Text; }
    struct Buffer { public fixed byte Bytes[7]; }
    [StructLayout(LayoutKind.Explicit)] struct Union { [FieldOffset(0)] public float F; [FieldOffset(0)] public int I; [FieldOffset(11)] public byte Last; }
    [InlineArray(3)] struct Three { string first; }
    class Holder { public int Low, High; public Guid Id; }

    static readonly Narrow Constant = new() { A = -3, B = -300, C = true };
    static readonly int[] Table = { 5, 6, 7 };
    static readonly string Text = new('x', 3);
    static readonly object Nothing = null;

    static void Show(params object[] values) => Console.WriteLine(string.Join(" ", values));

    static void Try(Func<object> action)
    {
        try { Show(action() ?? "null"); }
        catch (Exception e) { Show(e.GetType().Name); }
    }

    [MethodImpl(MethodImplOptions.NoInlining)] static T Hide<T>(T value) => value;

    static void Facts<T>(T value)
    {
        Show(typeof(T).IsValueType, typeof(T).IsEnum, typeof(T).IsPrimitive, typeof(T).IsGenericType, Type.GetTypeCode(typeof(T)),
            typeof(IComparable).IsAssignableFrom(typeof(T)), RuntimeHelpers.IsReferenceOrContainsReferences<T>(), Unsafe.SizeOf<T>(),
            value is null, value is int, value is IComparable, value is int n ? n : -1, value?.GetType() == typeof(int),
            EqualityComparer<T>.Default.Equals(value, default), Hide((object)value)?.GetType().Name, Equals((T)Hide((object)value), value));
        Try(() => (int)(object)value);
        Try(() => (int?)(object)value);
    }

    static void Numbers(double x, double y)
    {
        Show(Math.Round(x), Math.Floor(x), Math.Ceiling(x), Math.Truncate(x), Math.Abs(x), Math.Sqrt(x), MathF.Round((float)x),
            Math.Min(x, y), Math.Max(x, y), MathF.Min((float)x, (float)y), MathF.Max((float)x, (float)y), Math.CopySign(x, y),
            Math.FusedMultiplyAdd(x, y, 1), BitConverter.DoubleToInt64Bits(y), double.IsNaN(x), (Half)x);
    }

    static void Bits(long n)
    {
        Show(BitOperations.PopCount((ulong)n), BitOperations.LeadingZeroCount((uint)n), BitOperations.TrailingZeroCount(n),
            BitOperations.Log2((ulong)n), BitOperations.Log2((uint)n), BitOperations.RotateRight((uint)n, 33), BitOperations.RotateLeft((ulong)n, -3),
            BinaryPrimitives.ReverseEndianness(n), BinaryPrimitives.ReverseEndianness((short)n), Math.BigMul(n, -7L, out long low), low,
            Math.BigMul((ulong)n, ulong.MaxValue, out _), Math.Min((uint)n, 5u), Math.Max((sbyte)n, (sbyte)-2), Math.Min(n, 3));
        Try(() => Math.Abs(n));
        Try(() => Math.Abs((int)n));
    }

    static void Atomics()
    {
        sbyte tiny = -5; ushort half = 65535; long wide = long.MaxValue; float real = 1.5f; string text = "a"; Small flags = Small.High;
        Show(Interlocked.Exchange(ref tiny, -9), tiny, Interlocked.CompareExchange(ref half, 7, 65535), half, Interlocked.Increment(ref wide),
            Interlocked.Add(ref wide, -2), Interlocked.Exchange(ref real, 2), Interlocked.CompareExchange(ref text, "b", "a"), Volatile.Read(ref text),
            Interlocked.CompareExchange(ref flags, Small.Low, Small.High), flags, Volatile.Read(ref tiny));
        Try(() => Interlocked.Increment(ref Unsafe.NullRef<int>()));
    }

    struct Wide { public long A, B, C, D, E; }

    static Wide Count(Wide from, int step)
    {
        Wide next = default;
        next.A = from.A + 1;
        if (step == 1) next.E = from.A++ + next.A;
        return next;
    }

    static void Structs()
    {
        Mixed mixed = Hide(new Mixed { Inner = Constant, Text = Text });
        Buffer buffer = default;
        buffer.Bytes[6] = 9;
        buffer = Hide(buffer);
        Three three = default;
        three[2] = "z";
        Union union = Hide(new Union { F = 1, Last = 4 });
        Show(Hide(mixed).Inner.A, Hide(mixed).Inner.B, mixed.Inner.C, mixed.Text, buffer.Bytes[6], union.I, union.Last, ((Span<string>)three)[2]);
        var holder = Hide(new Holder { Low = 1, High = 2 });
        Unsafe.As<int, long>(ref holder.Low) = 0x500000006;
        Unsafe.Add(ref Unsafe.As<Guid, byte>(ref holder.Id), 15) = 1;
        Show(holder.Low, holder.High, Hide(holder.Id), Unsafe.BitCast<Narrow, Narrow>(Constant).B, Unsafe.BitCast<float, uint>(-1));
        Show(Table.Length, Table[2], Text.Length, Nothing == null, (Small.High | Small.Low).HasFlag(Small.High), Small.High.GetHashCode(),
            Comparer<Large>.Default.Compare(Large.Top, Large.One), Comparer<Small>.Default.Compare(Small.High, Small.Low), Small.Low.Equals(Small.Low));
        Try(() => Table[Hide(3)]);
        foreach (object box in new object[] { Small.High, (sbyte)1, (byte)1, DayOfWeek.Friday, DateTimeKind.Utc, new sbyte[1], (Action)Main })
        {
            Try(() => (sbyte)box);
            Try(() => (Small)box);
            Try(() => (DayOfWeek)box);
        }
        Wide last = default;
        for (int i = 0; i < 3; i++)
        {
            Wide first = Count(last, i), second = Count(first, i);
            Show(first.A, first.E, second.A, second.E, last.A);
            last = second;
        }
        int[] shifted = { 1, 2, 3, 4, 5 };
        Array.Copy(shifted, 0, shifted, 1, 4);
        shifted.AsSpan(3, 1).Clear();
        Span<int>.Empty.CopyTo(shifted);
        Show(string.Concat(shifted));
    }

    struct Particle { public byte Tag; public Vector4 At; public Quaternion Turn; }

    static void Geometry()
    {
        var particles = Hide(new Particle[2]);
        particles[1] = new Particle { Tag = 3, At = new Vector4(1, 2, 3, 4), Turn = Quaternion.Identity };
        Vector4 at = particles[1].At * 2;
        at.Y += particles[1].Turn.W;
        Matrix4x4 move = Hide(Matrix4x4.CreateTranslation(1, 2, 3)) * Matrix4x4.CreateScale(2);
        move.M21 = at.Z;
        Show(at, Vector4.Transform(at, move), Matrix4x4.Transpose(move), Hide(particles[1]).At.W, new Plane(1, 2, 3, 4).Normal, Hide<Vector4?>(at), particles[1].Tag);
    }

    static void Arrays()
    {
        var grid = (int[,])Array.CreateInstance(typeof(int), new[] { 2, 3 }, new[] { -1, 10 });
        grid[0, 12] = 4;
        Show(grid[0, 12], grid.GetLength(1), grid.GetLowerBound(0), grid.GetUpperBound(1), grid.Rank, grid.Length, new[,] { { 1, 2 }, { 3, 4 } }[1, 0],
            Table.GetLength(0), Table.GetUpperBound(0), Hide((object)Table) is uint[]);
        Try(() => grid[1, 10]);
        Try(() => grid[0, 9]);
        Try(() => grid.GetLength(2));
        Try(() => Hide<int[,]>(null).GetLength(0));
        object[] covariant = Hide(new string[1]);
        Try(() => covariant[0] = 1);
        Try(() => Interlocked.Exchange(ref covariant[0], "s"));
        Try(() => ((object[,])new string[1, 1])[0, 0] = 1);
        Try(() => Text[Hide(-1)]);
        Try(() => Table.AsSpan(1)[Hide(2)]);
    }

    static void Strings(string text)
    {
        Show(text == "", text == "a", text == "ab", text == "abc", "abcdefghi" == text, text != "abcd", string.Equals(text, "abcde"),
            text.AsSpan() is "abc", text.AsSpan().StartsWith("ab"), text?.StartsWith("abcd", StringComparison.Ordinal), text?.Equals("abc"));
    }

    static void Main()
    {
        for (int round = 0; round < 3; round++)
        {
            Facts(5); Facts<int?>(null); Facts<int?>(6); Facts("s"); Facts<object>(7); Facts(Small.High); Facts((1, "t")); Facts(2.5m); Facts<nint>(1);
            double[] reals = { 2.5, -0.5, -0.0, 0, double.NaN, double.NegativeInfinity };
            foreach (double x in reals)
                foreach (double y in reals) Numbers(x, y);
            foreach (long n in new[] { 0, 1, -1, 0x80000000, long.MinValue, 0x123456789ABC }) Bits(n);
            foreach (string text in new[] { null, "", "a", "ab", "abc", "abd", "abcd", "abcde", "abcdefghi", "abcdefghj" }) Strings(text);
            Atomics();
            Structs();
            Geometry();
            Arrays();
        }
    }
}
