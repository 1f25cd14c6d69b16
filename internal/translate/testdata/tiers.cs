// Loops that move into optimised code while they run, and calls whose profile turns out wrong.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;

unsafe class Tiers
{
    const int Long = 30000;
    static int* stashed;

    struct Wide { public long A, B, C, D, E; public string Name; }

    ref struct Cursor
    {
        public ref int At;
        public void Point(ref int at) => At = ref Unsafe.AsRef(in at);
    }

    static long HeldAddresses()
    {
        int byRef = 0, bySpan = 0, byPointer = 0, byField = 0, late = 0, free = 0;
        ref int alias = ref byRef;
        var span = new Span<int>(ref bySpan);
        stashed = &byPointer;
        Cursor cursor = default;
        cursor.Point(ref byField);
        for (int i = 0; i < Long; i++)
        {
            alias++; span[0] += 2; *stashed += 3; cursor.At += 4;
            Bump(ref free);
            if (i == Long - 9) alias = ref late;
            byRef += bySpan % 3 + byPointer % 5 + byField % 7;
        }
        for (int i = 0; i < Long; i++) alias += late & 1;
        return byRef + 3L * bySpan + 5L * byPointer + 7L * byField + 11L * late + 13L * free;
    }

    static void Bump(ref int n) => n++;

    static Wide Nested(Wide wide, byte small, float step)
    {
        for (int i = 0; i < 5; i++)
        {
            for (int j = 0; j < Long; j++) (wide.A, small) = (wide.A + small, (byte)(small + 7));
            wide.Name += i;
            for (int j = 0; j < Long; j++)
                for (int k = j & 3; k > 0; k--) wide.E += (long)(step += 0.25f);
            if (i == 3) return wide;
        }
        return default;
    }

    static string Handlers()
    {
        string log = "";
        int i = 0, caught = 0;
        try
        {
            try
            {
                foreach (int n in Enumerable.Range(0, Long))
                {
                    try { if ((i = n) % 7001 == 7000) throw new ArgumentException(); }
                    catch (ArgumentException) { caught++; }
                    finally { if (n % 10000 == 0) log += "f"; }
                }
                for (; ; i++) if (i == 3 * Long) throw new InvalidOperationException();
            }
            finally { for (int j = 0; j < Long; j++) caught += j & 1; }
        }
        catch (Exception e) when ((log += " " + i + " " + caught) != null)
        {
            log += " " + string.Join(",", new StackTrace(e).GetFrames().Select(frame => frame.GetMethod().Name));
        }
        return log + " " + caught;
    }

    static int ManyExits(int n)
    {
        int state = 0;
        for (int i = 0; i < n; i++)
            try
            {
                try
                {
                    if (i % 3 == 0) continue;
                    if (i == 20002) break;
                    if (i == 50) throw new FormatException();
                    if (state == -1) return -2;
                }
                finally
                {
                    try { state = state * 31 + i.ToString().Length + Math.Abs(state % 11); }
                    finally { state ^= state >> 5 ^ i * 7 ^ state.GetHashCode() << 2 ^ Math.Sign(state); }
                }
            }
            catch (FormatException) { state++; }
        return state;
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    string Locked()
    {
        int held = 0;
        for (int i = 0; i < Long; i++) held += System.Threading.Monitor.IsEntered(this) ? 1 : 0;
        return held.ToString();
    }

    static int Allocating()
    {
        int sum = 0;
        int* first = null;
        for (int i = 0; i < 5000; i++)
        {
            int* cell = stackalloc int[1] { i };
            if (i == 4500) first = cell;
        }
        for (int i = 0; i < Long; i++) sum += *first + Noisy(i);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Noisy(int n) => (stackalloc int[] { n, n, n, n, n, n, n, n })[n & 7] & 1;

    interface IShape { double Area(); }
    class Square : IShape { public virtual double Area() => 4; }
    class Cube : Square { public override double Area() => 24; }
    struct Counter : IShape { int calls; public double Area() => ++calls; }

    static string Phases()
    {
        double sum = 0;
        int nulls = 0;
        foreach (IShape shape in new IShape[] { new Square(), new Counter(), new Cube(), null, new Counter() })
            try { for (int i = 0; i < Long; i++) sum += Measure(shape); }
            catch (NullReferenceException) { nulls++; }
        Func<int, int> both = Twice;
        both += n => n + nulls;
        foreach (Func<int, int> f in new[] { Twice, n => n + 1, "abc".PlusLength, 7.CompareTo, both, null })
            try { for (int i = 0; i < Long; i++) sum += Apply(f, i); }
            catch (NullReferenceException) { nulls++; }
        return sum + " " + nulls;
    }

    static Func<int, int> chosen;

    static long Closures(int n)
    {
        long sum = 0;
        for (int i = 0; i < n; i++)
        {
            sum += Apply(x => x + i, 1) + Apply(Twice, i) + Apply("ab".PlusLength, i) + Apply(chosen ??= x => -x, i);
            if (i == n - 100) chosen = Twice;
            try { sum += Apply((i == n - 1 ? null : "abc").PlusLengthOrZero, i) + new Func<string>((i == n - 1 ? null : "ab").Trim)().Length; }
            catch (ArgumentException) { sum++; }
        }
        chosen = null;
        return sum;
    }

    static double Measure(IShape shape) => shape.Area();
    static int Twice(int n) => 2 * n;
    static int Apply(Func<int, int> f, int n) => f(n);

    static long Total(IEnumerable<int> values)
    {
        long sum = 0;
        foreach (int value in values) sum += value;
        return sum;
    }

    static long Enumerators()
    {
        long sum = 0;
        int[] few = { 1, 2, 3 };
        foreach (var values in new IEnumerable<int>[] { few.ToList(), few, new List<int>(), few.ToHashSet(), few.Select(Twice) })
            for (int i = 0; i < Long; i++) sum += Total(values);
        return sum;
    }

    // The offset comes first, and is zero, while the displacement is far from it.
    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    static unsafe int AroundPointer(long offset, long address) => *(int*)(offset + address - 4) + *(int*)(offset + address + 80_000);

    static unsafe void Main()
    {
        fixed (int* numbers = Enumerable.Range(1, 30_000).ToArray()) Console.WriteLine(AroundPointer(0, (long)(numbers + 1)));
        for (int round = 0; round < 3; round++)
        {
            Wide wide = Nested(new Wide { Name = "n" }, 3, 0);
            var tiers = new Tiers();
            Console.WriteLine($"{HeldAddresses()} {wide.A} {wide.E} {wide.Name} {Handlers()} {ManyExits(Long)}");
            Console.WriteLine($"{tiers.Locked()} {System.Threading.Monitor.IsEntered(tiers)} {Allocating()} {Phases()} {Enumerators()} {Closures(Long)}");
        }
    }
}

static class Extensions
{
    public static int PlusLength(this string text, int n) => text.Length + n;
    public static int PlusLengthOrZero(this string text, int n) => (text?.Length ?? 0) + n;
}
