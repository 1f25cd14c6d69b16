// Dictionaries with tuple keys, lists, a priority queue, streams and bit twiddling.
using System.Collections.Generic;
using System.IO;
using System.Text;

static class Compression
{
    static byte[] Sample() => Encoding.ASCII.GetBytes(new Noise(9).Prose(100000));

    public static long Lzw(int rounds)
    {
        byte[] input = Sample();
        long total = 0;
        for (int round = 0; round < rounds; round++)
        {
            var phrases = new Dictionary<(int Prefix, byte Next), int>();
            var output = new List<int>();
            int current = input[round];
            for (int i = round + 1; i < input.Length; i++)
            {
                if (phrases.TryGetValue((current, input[i]), out int longer)) { current = longer; continue; }
                output.Add(current);
                if (phrases.Count < 30000) phrases.Add((current, input[i]), 256 + phrases.Count);
                current = input[i];
            }
            total += output.Count + output[^1];
        }
        return total;
    }

    sealed record Node(int Count, byte Symbol, Node Zero = null, Node One = null);

    static void Assign(Node node, uint code, int length, (uint Code, int Length)[] codes)
    {
        if (node.Zero == null) { codes[node.Symbol] = (code, length); return; }
        Assign(node.Zero, code, length + 1, codes);
        Assign(node.One, code | 1u << length, length + 1, codes);
    }

    static Node Tree(byte[] input)
    {
        var counts = new int[256];
        foreach (byte next in input) counts[next]++;
        var queue = new PriorityQueue<Node, int>();
        for (int i = 0; i < 256; i++) if (counts[i] > 0) queue.Enqueue(new Node(counts[i], (byte)i), counts[i]);
        while (queue.Count > 1)
        {
            Node a = queue.Dequeue(), b = queue.Dequeue();
            queue.Enqueue(new Node(a.Count + b.Count, 0, a, b), a.Count + b.Count);
        }
        return queue.Dequeue();
    }

    public static long Huffman(int rounds)
    {
        byte[] input = Sample();
        long total = 0;
        for (int round = 0; round < rounds; round++)
        {
            Node root = Tree(input), node = root;
            var codes = new (uint Code, int Length)[256];
            Assign(root, 0, 0, codes);
            using Stream stream = new MemoryStream();
            ulong pending = 0;
            int bits = 0;
            foreach (byte next in input)
            {
                pending |= (ulong)codes[next].Code << bits;
                for (bits += codes[next].Length; bits >= 8; bits -= 8, pending >>= 8) stream.WriteByte((byte)pending);
            }
            stream.Position = 0;
            for (int next; (next = stream.ReadByte()) >= 0;)
                for (int bit = 0; bit < 8; bit++)
                {
                    node = (next >> bit & 1) == 0 ? node.Zero : node.One;
                    if (node.Zero == null) (total, node) = (total * 31 + node.Symbol, root);
                }
        }
        return total;
    }
}
