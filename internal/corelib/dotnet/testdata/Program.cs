global using System;
global using System.Collections.Generic;
global using System.Globalization;
global using System.IO;
global using System.Linq;
global using System.Reflection;
global using System.Runtime.CompilerServices;
global using System.Runtime.InteropServices;
global using System.Text;
global using static Program;

// Runs the class that the argument names. Each prints what .NET prints.
static class Program
{
    static void Main(string[] args) => Type.GetType(args[0] + "Tests", true).GetMethod("Run").CreateDelegate<Action>()();

    // Prints a value, or the type and message of what was thrown.
    public static void Show(Func<object> compute, [CallerLineNumber] int line = 0) => Report(compute, line, e => e.Message);

    // The same, where the wording of a message is the runtime's own.
    public static void ShowKind(Func<object> compute, [CallerLineNumber] int line = 0) => Report(compute, line, e => "");

    static void Report(Func<object> compute, int line, Func<Exception, string> detail)
    {
        string text;
        try { text = Describe(compute()); }
        catch (Exception e) { text = $"{e.GetType()} {detail(e)} {e.InnerException?.GetType()}"; }
        Console.WriteLine($"{line}: {text}");
    }

    static string Describe(object value) => value switch
    {
        null => "null",
        string s => s,
        System.Collections.IEnumerable items => "[" + string.Join("; ", items.Cast<object>().Select(Describe)) + "]",
        _ => value.ToString(),
    };

    public const BindingFlags Everything = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
}
