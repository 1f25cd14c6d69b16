// Strings and spans, and the library's JSON and regular expressions.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;

static class Text
{
    public static long Words(int rounds)
    {
        string prose = new Noise(7).Prose(50000);
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            var counts = new Dictionary<string, int>(round % 2 == 0 ? StringComparer.OrdinalIgnoreCase : null);
            foreach (string word in prose.Split([' ', '\n'], StringSplitOptions.RemoveEmptyEntries)) counts[word] = counts.GetValueOrDefault(word) + 1;
            foreach (var (word, count) in counts.OrderByDescending(pair => pair.Value).ThenBy(pair => pair.Key, StringComparer.Ordinal))
                sum += $"{word,-8}{count:D4}".Length + (word.EndsWith("ea", StringComparison.Ordinal) ? count : 0);
        }
        return sum;
    }

    public static long Spans(int rounds)
    {
        var noise = new Noise(8);
        string table = string.Concat(Enumerable.Range(0, 10000).Select(i => $"{i}, {noise.Next(100000)},{noise.Prose(1).Trim()} ,{noise.Next(50)}\n"));
        Span<char> buffer = stackalloc char[64];
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            foreach (ReadOnlySpan<char> line in table.AsSpan().EnumerateLines())
                foreach (Range range in line.Split(','))
                {
                    ReadOnlySpan<char> field = line[range].Trim();
                    if (int.TryParse(field, out int number) && (number + round).TryFormat(buffer, out int written)) sum += buffer[..written].Count('7');
                    else if (field is "tea" || field.StartsWith("no")) sum++;
                }
        return sum;
    }

    public sealed record Item(int Id, string Title, double Weight, bool Sold, List<string> Tags);

    public static long Json(int rounds)
    {
        var noise = new Noise(10);
        List<Item> items = Enumerable.Range(0, 1000)
            .Select(i => new Item(i, noise.Prose(4), noise.Next(1000) / 8.0, i % 3 == 0, [.. noise.Prose(3).Split(' ')])).ToList();
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            byte[] json = JsonSerializer.SerializeToUtf8Bytes(items);
            items = JsonSerializer.Deserialize<List<Item>>(json);
            sum += json.Length + items[round].Tags.Count;
        }
        return sum;
    }

    public static long Regexes(int rounds)
    {
        string prose = new Noise(11).Prose(40000);
        Regex[] patterns = [new(@"\b(\w)\w*\1\b"), new(@"(ta|ne)[a-o]+\s", RegexOptions.Compiled), new(@"^s.*?d$", RegexOptions.Multiline)];
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            foreach (Regex pattern in patterns) sum += pattern.Count(prose) + pattern.Replace(prose, match => match.Value.ToUpperInvariant()).Count(char.IsUpper);
        return sum;
    }
}
