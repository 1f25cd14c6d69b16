// Shared by the programs here, which must print the same on the built-in library as on .NET.
using System;

static class Check
{
    // Show prints a result, or the exception that came instead.
    public static void Show<T>(Func<T> compute, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
    {
        string text;
        try { text = string.Concat((object)compute()); }
        catch (Exception e) { text = e.GetType().Name + ": " + e.Message; }
        Console.WriteLine("{0}: {1}", line, text);
    }

    public static void Do(Action act, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0) =>
        Show(() => { act(); return "done"; }, line);
}
