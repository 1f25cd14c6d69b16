// Uses each part of a runtime's state that a linked image restores.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Threading;

interface IShape { double Area { get; } T Pick<T>(T a, T b); }

record struct Square(double Side) : IShape
{
    public double Area => Side * Side;
    public T Pick<T>(T a, T b) => a;
}

class Circle : IShape
{
    public virtual double Area => 3;
    public T Pick<T>(T a, T b) => b;
}

class Ring : Circle { public override double Area => 2; }

class Holder<T> { public override string ToString() => typeof(T).Name; }

static class Settings
{
    // An optimiser would take this for a constant, but it differs from run to run.
    public static readonly int Process = Environment.ProcessId;
    public static readonly List<string> Kept = ["kept"];
    [ThreadStatic] public static int Mine;
}

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Process() => Settings.Process;

    static int Fail(int by) => 1 / by;

    static int Twice(int n) => 2 * n;

    static void Main()
    {
        IShape[] shapes = [new Square(2), new Circle(), new Ring()];
        Console.WriteLine(string.Join(" ", shapes.Select(s => s.Area + s.Pick("a", "b"))));
        Console.WriteLine((object)"literal" == string.IsInterned(new string("literal".AsSpan())));
        Console.WriteLine(Type.GetType("Ring") == typeof(Ring) && shapes[2].GetType() == typeof(Ring));
        Console.WriteLine(Activator.CreateInstance(typeof(Holder<>).MakeGenericType(typeof(Square))));

        Settings.Mine = 1;
        var thread = new Thread(() => Console.WriteLine(Settings.Mine));
        thread.Start();
        thread.Join();
        Console.WriteLine(typeof(Settings).GetField("Mine").GetValue(null));

        Settings.Kept.Add(42.ToString());
        GC.Collect();
        Console.WriteLine(string.Join(",", Settings.Kept));

        try { Fail(0); }
        catch (ArithmeticException e) when (e.Message != "") { Console.WriteLine(e.GetType().Name + " " + e.TargetSite.Name); }

        Func<int, int> twice = Twice;
        Console.WriteLine((twice + twice)(4) + " " + twice.Method.Name);

        var emitted = new DynamicMethod("Seven", typeof(int), []);
        var il = emitted.GetILGenerator();
        il.Emit(OpCodes.Ldc_I4_7);
        il.Emit(OpCodes.Ret);
        Console.WriteLine(emitted.CreateDelegate<Func<int>>()());

        long wrong = 0, area = 0;
        for (int i = 0; i < 3_000_000; i++)
        {
            wrong += Process() == Environment.ProcessId ? 0 : 1;
            area += (long)shapes[i % 3].Area;
        }
        Console.WriteLine(wrong + " " + area);
    }
}
