// Hashing: a SHA-256-like block function, a table-driven CRC and FNV, on bytes and 32-bit words.
using System;

static class Hashing
{
    static readonly uint[] constants = new uint[64], crcTable = new uint[256];

    static uint Rotate(uint x, int n) => x >> n | x << (32 - n);

    static void Compress(uint[] state, byte[] data, int offset, uint[] w)
    {
        for (int i = 0; i < 16; i++)
            w[i] = (uint)(data[offset + 4 * i] << 24 | data[offset + 4 * i + 1] << 16 | data[offset + 4 * i + 2] << 8 | data[offset + 4 * i + 3]);
        for (int i = 16; i < 64; i++)
        {
            uint x = w[i - 15], y = w[i - 2];
            w[i] = w[i - 16] + (Rotate(x, 7) ^ Rotate(x, 18) ^ x >> 3) + w[i - 7] + (Rotate(y, 17) ^ Rotate(y, 19) ^ y >> 10);
        }
        uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
        for (int i = 0; i < 64; i++)
        {
            uint first = h + (Rotate(e, 6) ^ Rotate(e, 11) ^ Rotate(e, 25)) + (e & f ^ ~e & g) + constants[i] + w[i];
            uint second = (Rotate(a, 2) ^ Rotate(a, 13) ^ Rotate(a, 22)) + (a & b ^ a & c ^ b & c);
            h = g; g = f; f = e; e = d + first; d = c; c = b; b = a; a = first + second;
        }
        state[0] += a; state[1] += b; state[2] += c; state[3] += d; state[4] += e; state[5] += f; state[6] += g; state[7] += h;
    }

    static uint Crc(byte[] data)
    {
        uint crc = ~0u;
        foreach (byte b in data) crc = crcTable[(crc ^ b) & 0xFF] ^ crc >> 8;
        return ~crc;
    }

    static ulong Fnv(byte[] data)
    {
        ulong hash = 14695981039346656037;
        for (int i = 0; i < data.Length; i++) hash = (hash ^ data[i]) * 1099511628211;
        return hash;
    }

    static void Main()
    {
        for (uint i = 0; i < 256; i++)
        {
            uint c = i;
            for (int bit = 0; bit < 8; bit++) c = (c & 1) != 0 ? 0xEDB88320 ^ c >> 1 : c >> 1;
            constants[i % 64] += crcTable[i] = c;
        }
        var data = new byte[1 << 20];
        uint[] state = new uint[8], schedule = new uint[64];
        ulong total = 0;
        for (int round = 0; round < 160; round++)
        {
            for (int i = 0; i < data.Length; i++) data[i] = (byte)(i * 31 + round ^ i >> 7);
            for (int offset = 0; offset < data.Length; offset += 64) Compress(state, data, offset, schedule);
            total = total * 3 + Crc(data) + Fnv(data) + state[round % 8];
        }
        Console.WriteLine(total);
    }
}
