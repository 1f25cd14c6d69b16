// Calls every method of the instruction sets up to AVX2 on seeded operands, and prints a digest for each.
using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

static unsafe class Program
{
    static readonly Random random = new(1);
    static readonly byte* memory = (byte*)NativeMemory.AlignedAlloc(512, 64);
    static readonly double[] floats = [0, -0.0, 1, -1, 2.5, -3.5, 0.3, 3e9, -1e19, 1e-40, double.PositiveInfinity, double.NaN];

    static long Integer() => random.Next(3) switch { 0 => random.Next(-2, 40), 1 => random.NextInt64() << random.Next(64), _ => ~random.NextInt64() };

    static object Make(Type type, string name)
    {
        if (type.IsPointer) return Pointer.Box(memory + 256, type);
        if (type.IsEnum) return Enum.ToObject(type, random.Next(32));
        if (name == "scale") return (byte)(random.Next(9) == 0 ? 3 : 1 << random.Next(4));
        var lane = type.IsGenericType ? type.GetGenericArguments()[0] : type;
        int size = RuntimeHelpers.SizeOf(lane.TypeHandle);
        var bytes = new byte[40];
        for (int at = 0; at < 32; at += size)
        {
            if (lane == typeof(float)) BitConverter.TryWriteBytes(bytes.AsSpan(at), (float)floats[random.Next(floats.Length)]);
            else if (lane == typeof(double)) BitConverter.TryWriteBytes(bytes.AsSpan(at), floats[random.Next(floats.Length)]);
            else BitConverter.TryWriteBytes(bytes.AsSpan(at), name == "index" && type.IsGenericType ? random.Next(-20, 20) : Integer());
        }
        if (name == "count" && type.IsGenericType && random.Next(2) == 0) bytes.AsSpan(1, 7).Clear();
        return RuntimeHelpers.Box(ref bytes[0], type.TypeHandle);
    }

    static string Call(MethodInfo method)
    {
        var area = new Span<byte>(memory, 512);
        random.NextBytes(area);
        var arguments = method.GetParameters().Select(p => Make(p.ParameterType, p.Name)).ToArray();
        try { return method.Invoke(null, arguments) + Convert.ToHexString(area[256..296]); }
        catch (TargetInvocationException e) { return e.InnerException is ArithmeticException ? "arithmetic" : e.InnerException.GetType().Name; }
    }

    static void Main()
    {
        if (!Avx2.IsSupported) { Console.WriteLine("no AVX2"); return; }
        Type[] sets = [typeof(X86Base), typeof(Sse), typeof(Sse2), typeof(Sse3), typeof(Ssse3), typeof(Sse41), typeof(Sse42), typeof(Avx), typeof(Avx2),
            typeof(Fma), typeof(Bmi1), typeof(Bmi2), typeof(Lzcnt), typeof(Popcnt)];
        foreach (var set in sets.SelectMany(s => new[] { s, s.GetNestedType("X64") }))
            foreach (var method in set.GetMethods(BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly).Where(m => m.Name != "CpuId"))
            {
                string results = string.Concat(Enumerable.Range(0, 24).Select(_ => Call(method)));
                string signature = string.Join(",", method.GetParameters().Select(p => p.ParameterType.Name + p.ParameterType.GenericTypeArguments.FirstOrDefault()?.Name));
                Console.WriteLine($"{set.Name}.{method.Name}({signature}) {results.Aggregate(0u, (sum, c) => BitOperations.Crc32C(sum, c))}");
            }
        Console.WriteLine(X86Base.CpuId(0, 0));

        // Immediates that are constants, in a loop that gets optimised.
        var v = Vector256.Create(1, 2, 3, 4, 5, 6, 7, 8);
        for (int i = 0; i < 100_000; i++)
        {
            v = Avx2.Add(Avx2.Shuffle(v, 0x1B), Avx2.ShiftLeftLogical(Avx2.Permute2x128(v, v, 1), 3));
            Avx.Store((int*)memory, v);
            v ^= Avx2.GatherVector256((int*)memory, v & Vector256.Create(7), 4) + Avx2.MaskLoad((int*)memory, v) + Vector256.Create(i);
        }
        Console.WriteLine(v);
    }
}
