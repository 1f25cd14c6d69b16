// Regular expressions, interpreted and compiled: counting, capturing and replacing.
using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

static class Patterns
{
    static void Main()
    {
        var random = new Random(7);
        var builder = new StringBuilder();
        for (int i = 0; i < 20000; i++)
            builder.Append(random.Next(6) switch
            {
                0 => $"user{random.Next(999)}@example.org ",
                1 => $"{random.Next(1900, 2100)}-{random.Next(1, 13):D2}-{random.Next(1, 29):D2} ",
                2 => "Running and jumping, ",
                _ => "the quick brown fox ",
            });
        string text = builder.ToString();
        long total = 0;
        foreach (RegexOptions options in new[] { RegexOptions.None, RegexOptions.Compiled })
        {
            Regex mail = new(@"[\w.]+@\w+\.\w+", options), date = new(@"(\d{4})-(\d\d)-(\d\d)", options), word = new(@"(?i)\b\w+ing\b|brown", options);
            for (int round = 0; round < 30; round++)
                total += mail.Count(text) + date.Matches(text).Sum(match => int.Parse(match.Groups[2].ValueSpan)) + word.Replace(text, "[$0]").Length;
        }
        Console.WriteLine(total);
    }
}
