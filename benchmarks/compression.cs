// Compression: match finding by hash chains, a bit stream in an object's fields, and a Huffman tree.
using System;
using System.Collections.Generic;

sealed class BitWriter
{
    public readonly List<byte> Bytes = new List<byte>();
    ulong pending;
    int count;

    public void Write(uint bits, int length)
    {
        pending |= (ulong)bits << count;
        for (count += length; count >= 8; count -= 8, pending >>= 8) Bytes.Add((byte)pending);
    }
}

sealed class BitReader
{
    readonly byte[] bytes;
    int position;
    public BitReader(byte[] bytes) { this.bytes = bytes; }
    public int ReadBit() => bytes[position >> 3] >> (position++ & 7) & 1;

    public int Read(int length)
    {
        int value = 0;
        for (int i = 0; i < length; i++) value |= ReadBit() << i;
        return value;
    }
}

sealed class Tree { public Tree Zero, One; public int Symbol, Weight; }

static class Compression
{
    const int Window = 1 << 14, Match = 256;

    static List<int> FindMatches(byte[] text)
    {
        var tokens = new List<int>();
        int[] heads = new int[1 << 15], earlier = new int[text.Length];
        for (int i = 0; i < text.Length;)
        {
            int length = 0, distance = 0;
            if (i + 3 < text.Length)
            {
                int hash = (text[i] << 10 ^ text[i + 1] << 5 ^ text[i + 2]) & 0x7FFF;
                for (int at = heads[hash], tries = 0; at > 0 && i - at < Window && tries < 16; at = earlier[at], tries++)
                {
                    int n = 0;
                    while (n < 63 && i + n < text.Length && text[at + n] == text[i + n]) n++;
                    if (n > length) { length = n; distance = i - at; }
                }
                earlier[i] = heads[hash];
                heads[hash] = i;
            }
            tokens.Add(length >= 4 ? Match + length | distance << 9 : text[i]);
            i += length >= 4 ? length : 1;
        }
        return tokens;
    }

    static Tree BuildTree(List<int> tokens)
    {
        var trees = new List<Tree>();
        for (int i = 0; i < Match + 64; i++) trees.Add(new Tree { Symbol = i, Weight = 16 });
        foreach (int token in tokens) trees[token & 511].Weight++;
        while (trees.Count > 1)
        {
            trees.Sort((a, b) => a.Weight != b.Weight ? b.Weight - a.Weight : a.Symbol - b.Symbol);
            Tree zero = trees[trees.Count - 1], one = trees[trees.Count - 2];
            trees.RemoveRange(trees.Count - 2, 2);
            trees.Add(new Tree { Zero = zero, One = one, Weight = zero.Weight + one.Weight, Symbol = zero.Symbol });
        }
        return trees[0];
    }

    static void AssignCodes(Tree tree, uint code, int length, uint[] codes, int[] lengths)
    {
        if (tree.Zero == null) { codes[tree.Symbol] = code; lengths[tree.Symbol] = length; return; }
        AssignCodes(tree.Zero, code, length + 1, codes, lengths);
        AssignCodes(tree.One, code | 1u << length, length + 1, codes, lengths);
    }

    static byte[] Expand(BitReader reader, Tree root, int size)
    {
        var text = new byte[size];
        for (int i = 0; i < size;)
        {
            Tree tree = root;
            while (tree.Zero != null) tree = reader.ReadBit() == 0 ? tree.Zero : tree.One;
            if (tree.Symbol < Match) text[i++] = (byte)tree.Symbol;
            else for (int distance = reader.Read(14), n = tree.Symbol - Match; n > 0; n--, i++) text[i] = text[i - distance];
        }
        return text;
    }

    static void Main()
    {
        var random = new Random(5);
        var text = new byte[1 << 20];
        long total = 0;
        for (int round = 0; round < 30; round++)
        {
            for (int i = 0; i < text.Length;)
                for (int word = random.Next(1 + random.Next(3000)) * 7919 + 1; word > 0 && i < text.Length; word /= 11)
                    text[i++] = (byte)(word < 11 ? ' ' : 'a' + word % 23);
            List<int> tokens = FindMatches(text);
            Tree tree = BuildTree(tokens);
            var codes = new uint[512];
            var lengths = new int[512];
            AssignCodes(tree, 0, 0, codes, lengths);
            var writer = new BitWriter();
            foreach (int token in tokens)
            {
                writer.Write(codes[token & 511], lengths[token & 511]);
                if (token >= Match) writer.Write((uint)token >> 9, 14);
            }
            writer.Write(0, 8);
            byte[] again = Expand(new BitReader(writer.Bytes.ToArray()), tree, text.Length);
            for (int i = 0; i < text.Length; i++) total += again[i] == text[i] ? 0 : 1000000;
            total += writer.Bytes.Count;
        }
        Console.WriteLine(total);
    }
}
