using System;
using System.Collections.Generic;
using System.Text;
using static Check;

static class Program
{
    struct Money : IFormattable
    {
        public string ToString(string format, IFormatProvider provider) => "money:" + (format ?? "null");
    }

    static string List(string[] parts) => "<" + string.Join("|", parts) + ">";

    static void Strings()
    {
        const string s = "  Hello, wörld 😀 ";
        foreach (int i in new[] { -1, 0, 4, s.Length, s.Length + 1 })
        {
            Show(() => s.Substring(i));
            Show(() => s.Substring(2, i));
            Show(() => s.Insert(i, "+"));
            Show(() => s.Remove(i));
            Show(() => s.Remove(2, i));
            Show(() => s.IndexOf('l', i));
            Show(() => "ab".PadLeft(i) + "ab".PadRight(i, '.'));
            Show(() => s[i]);
            Show(() => new string('x', i));
            Show(() => new string(s.ToCharArray(), i, 2));
        }
        foreach (string t in new[] { null, "", "l", "HELLO", "  H", " ", "zz" })
        {
            Show(() => string.Join(" ", s.Contains(t), s.StartsWith(t), s.EndsWith(t), s.IndexOf(t), s.LastIndexOf(t)));
            Show(() => s.IndexOf(t, StringComparison.OrdinalIgnoreCase));
            Show(() => s.Replace(t, "_"));
            Show(() => List(s.Split(t, StringSplitOptions.None)));
            Show(() => string.Join(" ", string.Compare("hello", t), string.Compare("hello", t, true), string.CompareOrdinal(t, "l"),
                string.IsNullOrEmpty(t), string.IsNullOrWhiteSpace(t), "hello".Equals(t, StringComparison.OrdinalIgnoreCase), t == "l"));
        }
        Show(() => s.Trim() + "|" + s.TrimStart() + "|" + s.TrimEnd(' ') + "|" + s.Trim(' ', 'H') + "|" + s.ToUpper() + s.ToLower() + s.Replace('l', 'L'));
        Show(() => List(s.Split()) + List(s.Split(',', ' ')) + List("a, b,,".Split(',', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)));
        Show(() => List("a::b;c".Split(new[] { "::", ";" }, StringSplitOptions.None)) + List("".Split(',')) + s.IndexOfAny(new[] { 'w', ',' }));
        Show(() => string.Concat(1, null, 2.5) + string.Concat(new List<string> { "a", "b" }) + string.Join(", ", new[] { 1, 2 }) + string.Join('-', "abc".ToCharArray()));
        Show(() => ReferenceEquals(string.Intern(new string('a', 2)), "aa") + " " + (new string('a', 2).GetHashCode() == "aa".GetHashCode()));
        foreach (char c in (IEnumerable<char>)"aZ5 .é+\n")
            Show(() => string.Join(" ", char.IsLetter(c), char.IsDigit(c), char.IsUpper(c), char.IsWhiteSpace(c), char.IsPunctuation(c), char.IsSymbol(c), char.ToUpper(c)));
    }

    static void Formats()
    {
        foreach (string format in new[]
        {
            null, "{0}{1}{2}", "{{{0}}}", "{0,6:F1}|{1,-4}|", "{0 , 5 :0.0}", "{2:abc}{2}", "{3}", "{", "}", "a}b", "{0", "{a}", "{0,}", "{0:{}", "{0x}", "{-1}",
        })
            Show(() => string.Format(format, 1.25, null, new Money()));
        double x = Math.PI;
        Show(() => $"{x:F2} {42,5} {"left",-6}| {x,8:0.0} {null} {new Money():m} {'c'} {"s"}");
        Console.Write(true);
        Console.Write('c');
        Console.Write(1.5f);
        Console.Write(ulong.MaxValue);
        Console.Write(new[] { 'a', 'b' });
        Console.WriteLine((object)null);
        Console.WriteLine("{0}");
        Console.Out.WriteLine("{0} {1} {2} {3}", 1, 2, 3, 4);
        Console.Error.Write("to the other stream");
        Show(() => Console.ReadLine() == null && Console.Read() == -1);
        Do(() => Console.ReadKey());
    }

    static void Builders()
    {
        var b = new StringBuilder("x");
        for (int i = 0; i < 30; i++) b.Append(i).Append(',').Append("ab").Append(i / 4.0);
        Show(() => b.Length + " " + b);
        Show(() => b.Remove(3, 100).Insert(1, true).Replace("ab", "").Replace(',', ';').Append('-', 3).AppendFormat("{0:X}", 255).AppendLine("."));
        Show(() => b.Append(b).Append((string)null).Append(new[] { 'q' }));
        Show(() => { b.Length = 3; b[0] = 'y'; b.Length = 4; return b.ToString().Replace('\0', '0') + b[1]; });
        Show(() => b[4]);
        Do(() => b[4] = 'a');
        Show(() => b.Insert(5, "a"));
        Show(() => b.Remove(2, 3));
        Show(() => b.Clear().Length);
    }

    static void Main()
    {
        Strings();
        Formats();
        Builders();
    }
}
