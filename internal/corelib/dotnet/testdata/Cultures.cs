static class CulturesTests
{
    public static void Run()
    {
        var moment = new DateTime(2024, 3, 9, 14, 5, 6, DateTimeKind.Utc);
        foreach (var name in new[] { "de-DE", "ja-JP", "ar-SA", "tr-TR" })
        {
            var culture = CultureInfo.GetCultureInfo(name);
            Show(() => new[] { culture.NativeName, 1234567.891.ToString("C", culture), moment.ToString("F", culture), "title İI".ToLower(culture) });
            Show(() => new[] { "ä", "z", "A", "ı", "b" }.Order(StringComparer.Create(culture, true)));
        }
        CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = new CultureInfo("fr-FR");
        Show(() => $"{1.5} {double.Parse("2,25")} {moment:D}");
        Show(() => int.Parse("x"));
        Show(() => ("e\u0301".Normalize().Length, "Straße".IndexOf("SS", StringComparison.CurrentCultureIgnoreCase), new IdnMapping().GetAscii("bücher.example")));
        Show(() => TimeZoneInfo.ConvertTimeBySystemTimeZoneId(moment, "UTC").Kind);
    }
}
