using System;
using System.Collections;
using System.Collections.Generic;
using static Check;

static class Program
{
    struct Point { public int X; public string Name; public override string ToString() => Name + X; }

    static string All(IEnumerable items)
    {
        string text = "[";
        foreach (object item in items) text += item + " ";
        return text + "]";
    }

    static IEnumerable<int> Squares(int count)
    {
        for (int i = 0; i < count; i++) yield return i * i;
    }

    static void Arrays()
    {
        int[] a = { 5, 3, 9, 1, 7 };
        int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
        Show(() => string.Join(" ", grid.Rank, grid.Length, grid.GetLength(1), grid.GetUpperBound(0), a.GetLowerBound(0), grid.GetValue(1, 2), All(grid)));
        Show(() => grid.GetLength(2));
        Show(() => grid.GetValue(2, 0));
        Show(() => { Array.Sort(a); return All(a) + Array.BinarySearch(a, 7) + Array.BinarySearch(a, 4) + Array.IndexOf(a, 9); });
        Show(() => { Array.Reverse(a); Array.Resize(ref a, 7); Array.Copy(a, 0, a, 2, 4); Array.Clear(a, 0, 1); return All(a); });
        Show(() => { var wide = new double[7]; a.CopyTo(wide, 0); wide.SetValue((byte)2, 0); return All(wide); });
        Show(() => { var boxes = new object[3]; Array.Copy(a, boxes, 3); Array.Copy(boxes, 1, a, 5, 2); return All(boxes) + All(a); });
        Show(() => { var made = Array.CreateInstance(typeof(string), 2, 2); made.SetValue("s", 1, 0); return made + All((Array)made.Clone()); });
        Do(() => Array.Copy(a, new int[2], 3));
        Do(() => Array.Copy(a, 6, a, 0, 3));
        Do(() => Array.Copy(a, a, -1));
        Do(() => Array.Copy(a, new string[9], 1));
        Do(() => Array.Copy(new object[] { 1 }, new string[1], 1));
        Do(() => a.SetValue("s", 0));
        Do(() => Array.Clear(a, 5, 5));
        Do(() => Array.Sort(new Point[2]));
        IList<object> view = new[] { "a", "b" };
        Show(() => view.Count + " " + view[1] + view.Contains("a") + view.IndexOf("c") + All(new List<object>(view)));
        Show(() => view[2]);
        Do(() => view[0] = 1);
        Do(() => view.Add(1));
        Do(() => view.Clear());
    }

    static void Lists()
    {
        var list = new List<int>(Squares(6));
        Show(() => { list.Insert(2, -1); list.RemoveAt(0); list.Remove(9); list.AddRange(list); return All(list) + list.Count; });
        Show(() => list.RemoveAll(n => n < 2) + All(list) + list.Find(n => n > 4) + list.Exists(n => n > 99) + All(list.GetRange(1, 2)));
        Show(() => { list.Sort((x, y) => y - x); list.Reverse(); list.RemoveRange(1, 2); return All(list.ToArray()) + list.IndexOf(25); });
        Show(() => list[9]);
        Do(() => list.Insert(9, 0));
        Do(() => list.RemoveRange(3, 3));
        Do(() => { foreach (int n in list) list.Add(n); });
        Do(() => list.ForEach(Console.Write));
        Show(() => { var names = new List<string> { "b", null, "C", "a" }; names.Sort(); return All(names) + names.Contains(null); });
        Show(() => new List<Point> { new Point { X = 1, Name = "p" } }.Contains(new Point { X = 1, Name = new string('p', 1) }));
        var random = new Random(1);
        for (int size = 0; size < 40; size += 3)
        {
            list.Clear();
            while (list.Count < size) list.Add(random.Next(30));
            list.Sort();
            Console.WriteLine(All(list));
        }
    }

    static void Dictionaries()
    {
        var random = new Random(2);
        var counts = new Dictionary<string, int>();
        for (int i = 1; i <= 2000; i++)
        {
            string key = "k" + random.Next(60);
            if (random.Next(3) == 0) counts.Remove(key);
            else counts[key] = counts.TryGetValue(key, out int n) ? n + 1 : 1;
            if (i % 250 == 0) Console.WriteLine(counts.Count + All(counts));
        }
        Show(() => All(counts.Keys) + All(counts.Values) + counts.ContainsValue(2) + counts.TryAdd("new", 0) + counts.ContainsKey("new"));
        Show(() => counts["absent"]);
        Show(() => counts[null]);
        Do(() => counts.Add("new", 1));
        Do(() => { foreach (string key in counts.Keys) counts[key + "!"] = 0; });
        Show(() => { foreach (var (key, _) in counts) counts.Remove(key); return counts.Count; });
        Show(() => new Dictionary<Point, long?> { [new Point { X = 1 }] = 5, [new Point { X = 1 }] = null, [new Point()] = 2 }.Count);
        Show(() => All(new Dictionary<double, char> { [0.0] = 'a', [-0.0] = 'b', [double.NaN] = 'c', [double.NaN] = 'd' }));
    }

    static void Main()
    {
        Arrays();
        Lists();
        Dictionaries();
    }
}
