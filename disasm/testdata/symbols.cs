// Has a little of all that a portable PDB can hold.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static System.Math;
using Io = System.IO;
using Names = System.Collections.Generic.List<string>;

namespace Sample;

enum NoCode { One }

interface IOnlyDeclared<T> { void Method(T item); }

class Primary(int seed)
{
    public int Next() => seed++;
}

static class Program
{
    static async void Forgotten() => await Task.Yield();

    static async Task<T> Twice<T>(Func<Task<T>> start)
    {
        T result = await start();
        for (int round = 0; round < 2; round++)
        {
            var (text, _) = (result.ToString(), round);
            result = await start();
            Console.WriteLine(text);
        }
        return result;
    }

    static IEnumerable<Func<int>> Counters(int count)
    {
        for (int i = 0; i < count; i++)
        {
            int next = i;
            yield return () => next++;
        }
    }

    static void Filtered(object item)
    {
        const dynamic unknown = null;
        const List<(int First, int)> empty = null;
        try { dynamic late = item; item = late ?? unknown ?? empty; }
        catch (Exception e) when (e.Message is { Length: var length } && length > 0) { Console.WriteLine(e.Message + length); }
    }

    static void OnlyConstants()
    {
        { const int inner = 1; Console.WriteLine(inner); }
        { const int inner = 2; Console.WriteLine(inner); }
    }

    static double NoLocals() { const double half = 0.5; return half; }

    static void Main()
    {
        const string greeting = "a text that is longer than one line of bytes", none = null;
        const DayOfWeek day = DayOfWeek.Friday;
        const decimal price = 2.5m;
        const Names nothing = null;
        (int Left, int Right) pair = (1, 2);
        for (int i = 0; i < pair.Right; i++)
        {
            const int step = 7;
            Console.WriteLine($"{greeting}{none}{day}{price}{nothing}{Abs(step * i)}{Io.Path.PathSeparator}");
        }
    }
}
