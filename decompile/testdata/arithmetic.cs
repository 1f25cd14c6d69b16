// Signs, sizes, overflow, unordered comparisons, enums, pointers and order of evaluation.
using System;
using System.Runtime.CompilerServices;

static unsafe class Arithmetic
{
    [Flags] enum Access : byte { None = 0, Read = 1, Write = 2, Run = 128 }
    enum Big : long { Low = long.MinValue, High = 1L << 40 }
    enum Signed : sbyte { Minus = -1, Plus = 1 }
    struct Pair { public int A; public long B; public fixed byte Raw[4]; }
    struct Money(decimal amount)
    {
        public decimal Amount = amount;
        public static Money operator +(Money a, Money b) => new(a.Amount + b.Amount);
        public static Money operator checked +(Money a, Money b) => new(a.Amount + b.Amount + 1000);
        public static Money operator ++(Money a) => new(a.Amount + 1);
        public static Money operator -(Money a) => new(-a.Amount);
        public static implicit operator Money(int n) => new(n);
        public static explicit operator int(Money m) => (int)m.Amount;
        public static bool operator true(Money m) => m.Amount != 0;
        public static bool operator false(Money m) => m.Amount == 0;
        public static Money operator |(Money a, Money b) => b;
        public override string ToString() => "$" + Amount;
    }
    const decimal Rate = 1.250m;
    static volatile int flag;
    static int calls;
    static int Next() => ++calls;
    [MethodImpl(MethodImplOptions.NoInlining)] static T Id<T>(T x) => x;
    static void Show(params object[] all) => Console.WriteLine(string.Join(" ", all));
    static string Pick(int x) => "int";
    static string Pick(uint x) => "uint";
    static string Pick(long x) => "long";
    static string Pick(byte x) => "byte";
    static string Pick(char x) => "char";
    static string Pick(double x) => "double";
    static string Pick(object x) => "object";
    static string Pick(string x) => "string";
    static string Pick(int? x) => "int?";
    static string Try(Func<object> f) { try { return f().ToString(); } catch (Exception e) { return e.GetType().Name; } }

    static void Integers(int i, uint u, long l, ulong ul, byte b, sbyte sb, short s, ushort us, char c, nint n, nuint nu)
    {
        Show(i / 3, u / 3, i % 7, u % 7, i >> 3, u >> 3, i >>> 3, l >> i, ul >> i, l >>> 60, i << 33, (int)u >> 2, (uint)i / 5);
        Show(i + u, u + l, ul + u, (ulong)i, (long)u, (ulong)(uint)i, (long)(int)u, (ulong)sb, (uint)sb, (char)sb + 0, (byte)s, (short)us, (sbyte)b);
        Show((i < u), ((uint)i < u), ((int)u < i), ul > (ulong)l, b > sb, c > 'a', (uint)(c - '0') <= 9, u > 0, ul != 0, -u, ~u, ~b, -sb, ~l);
        Show((double)u, (float)ul, (double)ul, (float)i / 3, (double)(float)l, n + i, nu + u, (nint)u, (nuint)i, (long)n, (ulong)nu, n * 3 / 2, nu >> 1);
        Show(Try(() => checked(i * i)), Try(() => checked((uint)i)), Try(() => checked((int)u)), Try(() => checked(u - 5000)), Try(() => checked((byte)(i + unchecked(i * i)))));
        Show(Try(() => checked((long)ul)), Try(() => checked((ulong)sb)), Try(() => checked(-i)), Try(() => checked((char)s)), Try(() => { byte x = b; checked { x += 200; x++; } return x; }));
        b += 200; sb -= 100; s *= 3; us >>= 1; c++; u >>= 1; i >>>= 1; l <<= 3; ul /= 3; b |= 1; c += (char)2;
        Show(b, sb, s, us, (int)c, u, i, l, ul, b++, --sb, Pick(b), Pick((int)b), Pick(c), Pick((long)i), Pick((object)"s"), Pick((string)null), Pick((int?)1), Pick((byte)1), Pick(1u), Pick(s));
    }

    static void Floats(double x, double y, float f)
    {
        Show((x < y), !(x < y), x >= y, !(x >= y), x == y, x != y, x <= y ? 1 : 2, f * x, f * f, (float)x, -0.0, 1e300, 0.1f, float.MaxValue, double.Epsilon, x % 2);
        if (!(x > y)) Show("not greater");
        if (x <= y || !(f < 1)) Show("either");
        while (!(x >= y) && calls++ < 2) Show("loop");
    }

    static void Enums(Access a, Big big, Signed s)
    {
        Show(a | Access.Write, a & ~Access.Read, (a & Access.Run) != 0, a > Access.Write, a + 1, a - Access.Read, (Access)77, big < Big.High, (int)big, s < Signed.Plus, (Signed)(-5), (long)s);
        a ^= Access.Read; a++; big |= Big.High;
        Show(a, big, a.HasFlag(Access.Run), s.ToString(), s.CompareTo(Signed.Plus), s switch { Signed.Minus => "m", Signed.Plus => "p", _ => "?" });
    }

    static void Order()
    {
        int[] a = [10, 20, 30, 40, 50, 60];
        int i = 0;
        a[i++] = a[i++] + i++;
        a[i] += i = 1;
        a[Next() % 2] *= Next();
        int x = 1;
        x += x++ + ++x;
        Show(string.Join(",", a), i, x, x + (x = 5) + x, Named(second: Next(), first: Next()));
        (a[0], a[1], i) = (a[1], i, a[0]);
        int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
        grid[1, i % 3] += 7;
        foreach (int cell in grid) x = x * 2 + cell;
        ref int r = ref (x > 0 ? ref a[2] : ref x);
        r++;
        r = ref grid[0, 0];
        r = flag = 9;
        bool p = x > 3, q = i > 100;
        p &= q | !p; q ^= true;
        Show(a[0], a[1], a[2], x, grid[0, 0], flag, p, q, p == q, p ? 1 : 0, Rate * x, a[^1], a[1..3].Length);
        Money m = 5;
        m++;
        Show(m + 1, checked(m + 1), -m, (int)m, m ? "yes" : "no", m || 3);
        int? some = Id<int?>(3), none = null;
        Show(some + 1, none * some, some > 2, none == null, none ?? some ?? 0, (long?)some, some is > 1 and < 5);
    }

    static int Named(int first, int second) => first * 100 + second;

    static void Pointers(int[] values, string text)
    {
        fixed (int* p = values)
        fixed (char* t = text)
        {
            int* end = p + values.Length;
            long sum = 0;
            for (int* q = p; q < end; q++) sum += *q;
            Show(sum, end - p, p == null, t == null ? '-' : t[1], p != null ? ((byte*)p)[4] : 0);
        }
        Pair pair = default;
        Pair* pp = &pair;
        pp->A = 3; pp->B = pp->A << 2; pp->Raw[2] = 7; pair.Raw[1]++;
        long* cells = stackalloc long[] { 1, 2, 3 };
        cells[2] += *cells;
        Span<int> span = values == null || values.Length < 9 ? stackalloc int[4] : new int[4];
        span[1] = sizeof(Pair);
        fixed (int* first = &span[1]) fixed (int* all = span) Show(pair.B, pair.Raw[2], cells[2], *first, all[1]);
        delegate*<int, int, int> named = &Named;
        Show(named(Next(), Next()));
    }

    public static void Run()
    {
        Integers(-123456, 4000000000, -5, ulong.MaxValue - 9, 200, -100, -3, 65000, 'z', -7, 7);
        Integers(7, 3, long.MaxValue, 2, 1, 1, 1, 1, '5', 0, nuint.MaxValue);
        Floats(double.NaN, 1, 2);
        Floats(1.5, 2.5, float.NaN);
        Enums(Access.Read | Access.Run, Big.Low, Signed.Minus);
        Order();
        Pointers([1, 2, 3], "abc");
        Pointers([], "xy");
    }
}
