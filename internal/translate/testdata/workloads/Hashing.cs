// Integer arithmetic, rotations, stack spans and static readonly tables.
using System;
using System.Buffers.Binary;
using System.Linq;
using System.Numerics;

static class Hashing
{
    static readonly uint[] RoundConstants = Enumerable.Range(2, 310).Where(n => Enumerable.Range(2, n - 2).All(d => n % d != 0))
        .Select(prime => (uint)(Math.Cbrt(prime) % 1 * 4294967296.0)).ToArray();

    static readonly uint[] CrcTable = Enumerable.Range(0, 256)
        .Select(n => Enumerable.Range(0, 8).Aggregate((uint)n, (c, _) => (c & 1) * 0xEDB88320 ^ c >> 1)).ToArray();

    static byte[] Data()
    {
        var noise = new Noise(5);
        var data = new byte[1 << 20];
        for (int i = 0; i < data.Length; i++) data[i] = (byte)noise.Next(256);
        return data;
    }

    static uint Right(uint x, int n) => BitOperations.RotateRight(x, n);

    static void Compress(uint[] state, ReadOnlySpan<byte> block)
    {
        Span<uint> w = stackalloc uint[64];
        for (int i = 0; i < 16; i++) w[i] = BinaryPrimitives.ReadUInt32BigEndian(block[(4 * i)..]);
        for (int i = 16; i < 64; i++)
            w[i] = w[i - 16] + (Right(w[i - 15], 7) ^ Right(w[i - 15], 18) ^ w[i - 15] >> 3)
                + w[i - 7] + (Right(w[i - 2], 17) ^ Right(w[i - 2], 19) ^ w[i - 2] >> 10);
        uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
        for (int i = 0; i < 64; i++)
        {
            uint first = h + (Right(e, 6) ^ Right(e, 11) ^ Right(e, 25)) + (e & f ^ ~e & g) + RoundConstants[i] + w[i];
            uint second = (Right(a, 2) ^ Right(a, 13) ^ Right(a, 22)) + (a & b ^ a & c ^ b & c);
            (h, g, f, e, d, c, b, a) = (g, f, e, d + first, c, b, a, first + second);
        }
        state[0] += a; state[1] += b; state[2] += c; state[3] += d;
        state[4] += e; state[5] += f; state[6] += g; state[7] += h;
    }

    public static long Sha256(int rounds)
    {
        byte[] data = Data();
        var state = new uint[8];
        for (int round = 0; round < rounds; round++)
            for (int at = 0; at < data.Length; at += 64) Compress(state, data.AsSpan(at, 64));
        return state.Sum(word => word);
    }

    public static long Crc(int rounds)
    {
        byte[] data = Data();
        uint crc = ~0u;
        for (int round = 0; round < rounds; round++)
            foreach (byte next in data) crc = CrcTable[(crc ^ next) & 0xFF] ^ crc >> 8;
        return crc;
    }
}
