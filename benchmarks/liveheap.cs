// A big live heap that keeps changing: a search tree and a cache, with old objects pointing at new ones.
using System;
using System.Collections.Generic;

sealed class Entry { public Entry Left, Right; public int Key; public string Name; public int[] Data; }

static class LiveHeap
{
    static Entry Insert(Entry root, int key)
    {
        Entry at = root;
        while (at.Key != key)
        {
            ref Entry next = ref key < at.Key ? ref at.Left : ref at.Right;
            at = next ??= new Entry { Key = key };
        }
        return at;
    }

    static void Main()
    {
        var random = new Random(8);
        var root = new Entry { Key = 250000 };
        var recent = new LinkedList<Entry>();
        var byName = new Dictionary<string, Entry>();
        long total = 0;
        for (int i = 0; i < 1200000; i++)
        {
            Entry entry = Insert(root, random.Next(500000));
            entry.Data = new int[4 + i % 24];
            byName[entry.Name = "entry" + entry.Key] = entry;
            recent.AddLast(entry);
            if (recent.Count <= 100000) continue;
            total += recent.First.Value.Data.Length;
            recent.RemoveFirst();
        }
        Console.WriteLine(total + byName.Count);
    }
}
