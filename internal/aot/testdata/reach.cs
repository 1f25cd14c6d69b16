// Paths that a build must find without running anything, and generics that have no end.
using System;
using System.Collections.Generic;
using System.Diagnostics.Tracing;
using System.Linq;
using System.Text.Json;

record Line(string Sku, int Count);
class Order { public List<Line> Lines { get; set; } = new(); public DayOfWeek? Day { get; set; } }
struct Wrap<T> { }

[AttributeUsage(AttributeTargets.Class)]
class NoteAttribute(string text) : Attribute { public string Text => text; }

class Listener : EventListener
{
    public static bool Heard;
    protected override void OnEventSourceCreated(EventSource source)
    {
        if (source.Name.Contains("ArrayPool"))
            EnableEvents(source, EventLevel.Verbose);
    }
    protected override void OnEventWritten(EventWrittenEventArgs e) => Heard = true;
}

[Note("noted")]
static class Program
{
    static event Action<int> Happened;

    static int Deepen<T>(int n) => n == 0 ? typeof(T).ToString().Length : Deepen<Wrap<T>>(n - 1) + Deepen<T[]>(0);

    static void Main(string[] args)
    {
        switch (args[0])
        {
            case "rare":
                try { Console.WriteLine(10 / (args.Length - 1)); }
                catch (Exception e) { Console.WriteLine(e.Message); }
                try { DateTime.Parse(args[0]); }
                catch (FormatException e) { Console.WriteLine(e.Message); }
                Happened += Console.WriteLine;
                Happened += n => Console.WriteLine(-n);
                Happened(4);
                Console.WriteLine(string.Join(",", new[] { 3L, 1, 2 }.OrderDescending()));
                Console.WriteLine(((NoteAttribute)Attribute.GetCustomAttribute(typeof(Program), typeof(NoteAttribute))).Text);
                Console.WriteLine(typeof(Math).GetMethod("Cbrt").Invoke(null, [8.0]));
                break;
            case "deep":
                Console.WriteLine(Deepen<int>(20));
                break;
            case "events":
                using (new Listener())
                    System.Buffers.ArrayPool<long>.Shared.Rent(5);
                Console.WriteLine(Listener.Heard);
                break;
            case "json":
                Console.WriteLine(Activator.CreateInstance(typeof(UriBuilder)));
                Console.WriteLine(JsonSerializer.Serialize(new Order { Lines = { new("pen", 2) }, Day = DayOfWeek.Monday }));
                break;
        }
    }
}
