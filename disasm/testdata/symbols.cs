// Has a little of all that a portable PDB can hold.
using System;
using static System.Math;
using Io = System.IO;
using Names = System.Collections.Generic.List<string>;

namespace Sample;

static class Program
{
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
