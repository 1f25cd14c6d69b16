using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

static class Values
{
    // Prints each value as the trace should show it.
    static void Show<T>(T value, string text) => Console.WriteLine("want " + text);

    static void Main()
    {
        foreach (var d in new[] { 0m, 1.50m, -0.001m, decimal.MaxValue, decimal.MinValue / 1000 })
            Show(d, d.ToString());
        foreach (var t in new[] { TimeSpan.Zero, TimeSpan.FromMinutes(-90), TimeSpan.MinValue, TimeSpan.MaxValue })
            Show(t, t.ToString());
        foreach (var d in new[] { DateTime.MinValue, DateTime.MaxValue, new DateTime(2020, 2, 29, 1, 2, 3, 40, DateTimeKind.Utc) })
            Show(d, d.ToString("yyyy-MM-ddTHH:mm:ss.FFFFFFFK"));
        const string id = "00112233-4455-6677-8899-aabbccddeeff";
        Show(new Guid(id), id);

        Show(new StringBuilder(), "\"\"");
        Show(new StringBuilder(2).Append("ab").Append("cde").Insert(0, "<"), "\"<abcde\"");
        Show(new StringBuilder(80).Append('x', 80).Append('y', 20000), "\"" + new string('x', 80) + "\"…");

        var stock = new Dictionary<string, int> { ["a"] = 1, ["b"] = 2, ["c"] = 3 };
        stock.Remove("b");
        Show(stock, "{\"a\": 1, \"c\": 3}");
        Show(new Dictionary<int, int>(), "{}");
        Show(new HashSet<char>("abba"), "{'a', 'b'}");
        Show(Enumerable.Range(100, 20).ToHashSet(), "{" + string.Join(", ", Enumerable.Range(100, 13)) + ", … 7 more}");
    }

    static async Task<int> Later(int n) { await Task.Delay(1); return n; }
    static async ValueTask<decimal> Half(int n) { await Task.Delay(1); return n / 2m; }
    static async Task Fail() { await Task.Delay(1); throw new FormatException("late"); }
}
