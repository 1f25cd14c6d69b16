// Every operation on vectors, for every lane, with the optimiser and without.
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

static class Vectors
{
    static ulong hash;

    static void Mix<T>(T value) where T : struct
    {
        foreach (byte b in MemoryMarshal.AsBytes(new Span<T>(ref value))) hash = hash * 1000003 + b;
    }

    static void Report(string what)
    {
        Console.WriteLine(what + " " + hash);
        hash = 0;
    }

    static void TestVector128<T>(T[] data, int n) where T : struct
    {
        Vector128<T> a = Vector128.LoadUnsafe(ref data[0]), b = Vector128.LoadUnsafe(ref data[n]);
        Mix(a + b); Mix(a - b); Mix(a * b); Mix(a & b); Mix(a ^ b); Mix(~a); Mix(-a); Mix(a << 3); Mix(a >> 5);
        Mix(a >>> 9); Mix(a << n); Mix(a >> n); Mix(a * b[1]); Mix(Vector128.AndNot(a, b)); Mix(Vector128.Min(a, b));
        Mix(Vector128.Max(a, b)); Mix(Vector128.Abs(a)); Mix(Vector128.Sqrt(Vector128.Abs(a)));
        Mix(Vector128.Equals(a, b)); Mix(Vector128.LessThan(a, b)); Mix(Vector128.LessThanOrEqual(a, b));
        Mix(Vector128.GreaterThan(a, b)); Mix(Vector128.GreaterThanOrEqual(a, b));
        Mix(Vector128.ConditionalSelect(a, b, ~b)); Mix(Vector128.AddSaturate(a, b));
        Mix(Vector128.SubtractSaturate(a, b)); Mix(Vector128.Create(a[1])); Mix(Vector128.CreateScalar(b[0]));
        Mix(Vector128.WithElement(a, 1, b[0])); Mix(Vector128<T>.Indices); Mix(Vector128<T>.One);
        Mix(Vector128.LoadUnsafe(ref data[1], 2)); Mix(a == b); Mix(a != a); Mix(Vector128.EqualsAny(a, b));
        Mix(Vector128.LessThanAll(a, b)); Mix(Vector128.GreaterThanOrEqualAny(a, b)); Mix(Vector128.Sum(a));
        Mix(Vector128.ToScalar(a)); Mix(Vector128.GetElement(a, 1)); Mix(Vector128.Dot(a, b));
        Mix(a.ExtractMostSignificantBits()); Mix(a.GetLower()); Mix(a.GetUpper());
        Vector128.StoreUnsafe(a, ref data[40], 1);
        Mix(data[42]);
    }

    static void TestVector256<T>(T[] data, int n) where T : struct
    {
        Vector256<T> a = Vector256.LoadUnsafe(ref data[0]), b = Vector256.LoadUnsafe(ref data[n]);
        Mix(a + b); Mix(a - b); Mix(a * b); Mix(a & b); Mix(a ^ b); Mix(~a); Mix(-a); Mix(a << 3); Mix(a >> 5);
        Mix(a >>> 9); Mix(a << n); Mix(a >> n); Mix(a * b[1]); Mix(Vector256.AndNot(a, b)); Mix(Vector256.Min(a, b));
        Mix(Vector256.Max(a, b)); Mix(Vector256.Abs(a)); Mix(Vector256.Sqrt(Vector256.Abs(a)));
        Mix(Vector256.Equals(a, b)); Mix(Vector256.LessThan(a, b)); Mix(Vector256.LessThanOrEqual(a, b));
        Mix(Vector256.GreaterThan(a, b)); Mix(Vector256.GreaterThanOrEqual(a, b));
        Mix(Vector256.ConditionalSelect(a, b, ~b)); Mix(Vector256.AddSaturate(a, b));
        Mix(Vector256.SubtractSaturate(a, b)); Mix(Vector256.Create(a[1])); Mix(Vector256.CreateScalar(b[0]));
        Mix(Vector256.WithElement(a, 1, b[0])); Mix(Vector256<T>.Indices); Mix(Vector256<T>.One);
        Mix(Vector256.LoadUnsafe(ref data[1], 2)); Mix(a == b); Mix(a != a); Mix(Vector256.EqualsAny(a, b));
        Mix(Vector256.LessThanAll(a, b)); Mix(Vector256.GreaterThanOrEqualAny(a, b)); Mix(Vector256.Sum(a));
        Mix(Vector256.ToScalar(a)); Mix(Vector256.GetElement(a, 1)); Mix(Vector256.Dot(a, b));
        Mix(a.ExtractMostSignificantBits()); Mix(a.GetLower()); Mix(a.GetUpper());
        Vector256.StoreUnsafe(a, ref data[40], 1);
        Mix(data[42]);
    }

    static void TestVector<T>(T[] data, int n) where T : struct
    {
        Vector<T> a = Vector.LoadUnsafe(ref data[0]), b = Vector.LoadUnsafe(ref data[n]);
        Mix(a + b); Mix(a - b); Mix(a * b); Mix(a & b); Mix(a ^ b); Mix(~a); Mix(-a); Mix(a << 3); Mix(a >> 5);
        Mix(a >>> 9); Mix(a << n); Mix(a >> n); Mix(a * b[1]); Mix(Vector.AndNot(a, b)); Mix(Vector.Min(a, b));
        Mix(Vector.Max(a, b)); Mix(Vector.Abs(a)); Mix(Vector.SquareRoot(Vector.Abs(a))); Mix(Vector.Equals(a, b));
        Mix(Vector.LessThan(a, b)); Mix(Vector.LessThanOrEqual(a, b)); Mix(Vector.GreaterThan(a, b));
        Mix(Vector.GreaterThanOrEqual(a, b)); Mix(Vector.ConditionalSelect(a, b, ~b)); Mix(Vector.AddSaturate(a, b));
        Mix(Vector.SubtractSaturate(a, b)); Mix(Vector.Create(a[1])); Mix(Vector.CreateScalar(b[0]));
        Mix(Vector.WithElement(a, 1, b[0])); Mix(Vector<T>.Indices); Mix(Vector<T>.One);
        Mix(Vector.LoadUnsafe(ref data[1], 2)); Mix(a == b); Mix(a != a); Mix(Vector.EqualsAny(a, b));
        Mix(Vector.LessThanAll(a, b)); Mix(Vector.GreaterThanOrEqualAny(a, b)); Mix(Vector.Sum(a));
        Mix(Vector.ToScalar(a)); Mix(Vector.GetElement(a, 1)); Mix(Vector.Dot(a, b));
        Vector.StoreUnsafe(a, ref data[40], 1);
        Mix(data[42]);
    }

    static void Test<T>() where T : struct, INumber<T>
    {
        var random = new Random(1);
        var data = new T[80];
        for (int round = 0; round < 300; round++)
        {
            for (int i = 0; i < data.Length; i++) data[i] = T.CreateTruncating(random.Next(4) == 0 ? 7 : random.NextInt64() * 2 >> random.Next(64) | 1);
            TestVector128(data, round % 37);
            TestVector256(data, round % 37);
            TestVector(data, round % 37);
        }
        Report(typeof(T).Name);
    }

    static void Conversions(byte[] bytes)
    {
        var x = Vector128.Create(bytes);
        Mix(Vector128.WidenLower(x)); Mix(Vector128.WidenUpper(x.AsSByte())); Mix(Vector128.WidenUpper(x.AsUInt16()));
        Mix(Vector128.WidenLower(x.AsInt32())); Mix(Vector128.WidenUpper(Vector128.ConvertToSingle(x.AsInt32())));
        Mix(Vector128.Narrow(x.AsUInt16(), ~x.AsUInt16())); Mix(Vector128.Narrow(x.AsInt32(), ~x.AsInt32()));
        Mix(Vector128.Narrow(x.AsInt64(), ~x.AsInt64()));
        Mix(Vector128.Shuffle(x, x >> 2)); Mix(Vector128.Shuffle(x.AsInt16(), x.AsInt16() >> 10));
        Mix(Vector128.Shuffle(x.AsInt32(), x.AsInt32() >> 27)); Mix(Vector128.Shuffle(x.AsUInt64(), x.AsUInt64() >> 61));
        var xf = Vector128.ConvertToSingle(x.AsInt32() >> 9) / 7f;
        Mix(Vector128.Floor(xf)); Mix(Vector128.Round(xf)); Mix(Vector128.FusedMultiplyAdd(xf, xf, -xf)); Mix(Vector128.ConvertToInt32(xf));
        var y = Vector256.Create(bytes);
        Mix(Vector256.WidenLower(y)); Mix(Vector256.WidenUpper(y.AsSByte())); Mix(Vector256.WidenUpper(y.AsUInt16()));
        Mix(Vector256.WidenLower(y.AsInt32())); Mix(Vector256.WidenUpper(Vector256.ConvertToSingle(y.AsInt32())));
        Mix(Vector256.Narrow(y.AsUInt16(), ~y.AsUInt16())); Mix(Vector256.Narrow(y.AsInt32(), ~y.AsInt32()));
        Mix(Vector256.Narrow(y.AsInt64(), ~y.AsInt64()));
        Mix(Vector256.Shuffle(y, y >> 2)); Mix(Vector256.Shuffle(y.AsInt16(), y.AsInt16() >> 10));
        Mix(Vector256.Shuffle(y.AsInt32(), y.AsInt32() >> 27)); Mix(Vector256.Shuffle(y.AsUInt64(), y.AsUInt64() >> 61));
        var yf = Vector256.ConvertToSingle(y.AsInt32() >> 9) / 7f;
        Mix(Vector256.Floor(yf)); Mix(Vector256.Round(yf)); Mix(Vector256.FusedMultiplyAdd(yf, yf, -yf)); Mix(Vector256.ConvertToInt32(yf));
        Mix(Vector256.Create(x, ~x)); Mix(x.ToVector256()); Mix(Vector128.Create(1, 2, bytes[0], 4)); Mix(Vector256.Create(1.5, 2, 3, bytes[1]));
        Vector3 p = xf.AsVector3(), q = new Vector3(bytes[0], 2, bytes[2]);
        Mix(Vector3.Cross(p, q) + p * 2); Mix(Vector3.Dot(p, q)); Mix(Vector3.Normalize(q)); Mix(new Vector4(q, 1) / 3);
        Mix(Vector3.Transform(q, Matrix4x4.CreateTranslation(p) * Matrix4x4.CreateScale(q))); Mix(new Vector2(q.X, p.Y).Length());
    }

    static void Main()
    {
        Test<byte>(); Test<sbyte>(); Test<short>(); Test<ushort>(); Test<int>(); Test<uint>();
        Test<long>(); Test<ulong>(); Test<nint>(); Test<float>(); Test<double>();
        var random = new Random(2);
        var bytes = new byte[32];
        for (int round = 0; round < 300; round++)
        {
            random.NextBytes(bytes);
            Conversions(bytes);
        }
        Report("conversions");
    }
}
