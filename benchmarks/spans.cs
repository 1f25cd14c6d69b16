// Spans: slicing, searching, parsing and formatting UTF-8 and UTF-16 with no allocation.
using System;
using System.Buffers.Binary;
using System.Buffers.Text;
using System.Text;

static class Spans
{
    static int WriteLine(Span<byte> to, int n)
    {
        Span<char> line = stackalloc char[80];
        line.TryWrite($"GET /items/{n}?page={n % 97} size={n * 31 % 10007}\n", out int length);
        return Encoding.UTF8.GetBytes(line[..length], to);
    }

    static long Read(ReadOnlySpan<byte> log)
    {
        long total = 0;
        for (int end; (end = log.IndexOf((byte)'\n')) >= 0; log = log[(end + 1)..])
        {
            ReadOnlySpan<byte> line = log[..end];
            if (line.StartsWith("GET "u8) && Utf8Parser.TryParse(line[(line.LastIndexOf((byte)'=') + 1)..], out int size, out _)) total += size;
            total += line.IndexOf("page=7"u8) + line.IndexOfAny((byte)'?', (byte)'#') + BinaryPrimitives.ReadInt32BigEndian(line[8..]) % 5;
            foreach (byte b in line) total += b >> 6;
        }
        return total;
    }

    static void Main()
    {
        var log = new byte[1 << 18];
        long total = 0;
        for (int round = 0; round < 1200; round++)
        {
            int length = 0;
            for (int n = round; length < log.Length - 80; n += 3) length += WriteLine(log.AsSpan(length), n);
            total += Read(log.AsSpan(0, length));
        }
        Console.WriteLine(total);
    }
}
