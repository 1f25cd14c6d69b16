// What the tests call on .NET's library.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Shop;

public enum Size : byte { Small, Large }
public record Line(string Sku, int Count, double? Weight);
public class Order { public List<Line> Lines { get; set; } = []; public Size Size; public Order Next; }
public class Animal { public virtual string Sound() => "?"; }
public class Dog(string name) : Animal, IComparable<int>
{
    public string Name { get; set; } = name;
    public override string Sound() => Name + " barks";
    int IComparable<int>.CompareTo(int other) => other;
}
public struct Counter { public int Value; public void Add(int n) => Value += n; }
public class Tracked { public static int Finalized; ~Tracked() => Interlocked.Increment(ref Finalized); }

public static class Rules
{
    [DllImport("go")] static extern Line Lookup(string sku);
    [DllImport("go")] static extern void Reenter();
    static readonly object gate = new();

    public static Order Grow(Order order) { order.Lines.Add(Lookup("new")); order.Size = Size.Large; return order; }
    public static Order Loop() { var order = new Order(); return order.Next = order; }
    public static string Which(int _) => "int";
    public static string Which(long _) => "long";
    public static string Which(double _) => "double";
    public static string Which(string _) => "string";
    public static string Which(Animal _) => "animal";
    public static string Which(IEnumerable<int> _) => "sequence";
    public static string Which(object _) => "object";
    public const int Limit = -9;
    public const string Motto = "né", Nothing = null;
    public const Size Usual = Size.Large;
    public static int Version => 1;
    public static decimal Third(decimal d) => d / 3;
    public static string Text<T>(T value, string format) where T : IFormattable => value.ToString(format, null);
    public static DateTime After(DateTime start, TimeSpan wait) => start + wait;
    public static IReadOnlyDictionary<string, decimal[]> Split(IDictionary<string, int> totals) => totals.ToDictionary(e => e.Key, e => new[] { e.Value / 4m });
    public static IEnumerable<int> Upto(int n) { for (int i = 0; i < n; i++) yield return i; }
    public static object Echo(object value) => value;
    public static T Largest<T>(IEnumerable<T> values) => values.Max();
    public static string NameOf<T>() => typeof(T).Name;
    public static int[] Map(int[] values, Func<int, int> f) => [.. values.Select(f)];
    public static string Guarded(Action body) { try { body(); return "fine"; } catch (Exception e) { return e.GetType().Name + ": " + e.Message; } }
    public static void Wrap(Action body) { try { body(); } catch (Exception e) { throw new ArgumentException("outer", "body", e); } }
    public static void Locked() { lock (gate) Reenter(); }
    public static bool HoldsLock() => Monitor.IsEntered(gate);
    public static async Task<int> Later(int n) { await Task.Delay(1); return 100 / n; }
    public static async ValueTask<string> Elsewhere(Func<string> f) => await Task.Run(f);
    public static Task Never() => Task.Delay(-1);
    public static void Crash() => new Thread(() => throw new FormatException("on a thread")).Start();
    public static void Collect() { GC.Collect(); GC.WaitForPendingFinalizers(); }
}
