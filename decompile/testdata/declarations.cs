// Types, members, hiding, initialisers, attributes and expression trees.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace Shapes
{
    [AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    sealed class NoteAttribute(object value, params Type[] types) : Attribute
    {
        public DayOfWeek Day;
        public override string ToString() => $"{value}:{value?.GetType().Name} {string.Join(",", types.Select(t => t.Name))} {Day}";
    }
    interface IShape<out T> { T Value { get; } event Action Changed; int this[int i] { get; set; } string Describe() => "shape"; }
    delegate ref T Finder<T>(T[] items, in int index, out bool found) where T : unmanaged;

    [Note((byte)3, typeof(List<>), typeof(Dictionary<int, string[]>), Day = DayOfWeek.Friday), Note(null)]
    abstract class Base
    {
        protected static int made = 10;
        protected readonly string tag = "t" + made++;
        public int Hidden = 1;
        protected Base() : this(made > 11 ? "late" : "early") { }
        protected Base(string name) { Name = name ?? throw new ArgumentNullException(nameof(name)); }
        ~Base() { made--; }
        public string Name { get; }
        public virtual string Who() => "base";
        public string Plain() => "base plain";
        public abstract int Size { get; protected set; }
    }

    class Derived : Base, IShape<string>, IEnumerable<int>
    {
        readonly List<int> items = [1, 2];
        public new int Hidden = 2;
        public Derived Child { get; set; }
        public List<string> Tags { get; } = new();
        public event EventHandler<int> Moved;
        event Action IShape<string>.Changed { add => value(); remove { } }
        string IShape<string>.Value => tag;
        public int this[int i] { get => items[i]; set { items[i] = value; Moved?.Invoke(this, i); } }
        public override int Size { get; protected set; } = 4;
        public sealed override string Who() => "derived+" + base.Who() + base.Plain() + base.Hidden;
        public new string Plain() => "derived plain";
        public void Add(int n) => items.Add(n);
        public IEnumerator<int> GetEnumerator() { foreach (int n in items) yield return n + Size; }
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
        public Func<string> Later() => () => base.Who() + tag;
    }

    class Outer<T> { public class Inner<U> { public static string Name => typeof(T).Name + typeof(U).Name; } public enum Mode { On } }
    struct Cell { public int N; public int Bump() => ++N; public readonly int Peek => N; public Cell(int n) : this() { N += n; } }
    record Animal(string Name) { public virtual int Legs { get; init; } = 4; }
    record Bird(string Name, bool Flies = true) : Animal(Name.ToUpper()) { public override int Legs { get; init; } = 2; }
    record struct Spot(int X, int Y);
    static class Extensions
    {
        public static string Twice(this string s, string separator = "-", int? times = 2, decimal d = 1.5m) => s + separator + s + times + d;
        public static void Bump(this ref Cell cell) => cell.N += 100;
    }
}

namespace Other
{
    using Shapes;
    class List { public override string ToString() => "my list"; }
    class Timer { }
    static class Declarations
    {
        static readonly Cell frozen = new(5);
        static Cell loose;
        static string cache;
        static ref int Find(int[] items, in int index, out bool found) { found = true; return ref items[index]; }
        static string Kind<T>(T x) => x is int n ? "int" + n : x is string { Length: > 1 } s ? s : x == null ? "null" : (x as IComparable)?.GetType().Name ?? "?";
        static T Make<T>() where T : Derived, new() => new T { Hidden = 7 };
        static void Say(params object[] all) => Console.WriteLine(string.Join(" ", all));

        public static void Run()
        {
            var d = new Derived { Hidden = 3, Child = new Derived { 5, 6 }, Tags = { "a" }, [0] = 9 };
            EventHandler<int> handler = (_, i) => Say("moved", i);
            d.Moved += handler; d[1]++; d.Moved -= handler; d[1] += 2;
            IShape<object> shape = d;
            shape.Changed += () => Say("added");
            Say(d.Who(), d.Plain(), ((Base)d).Plain(), ((Base)d).Hidden, d.Hidden, shape.Value, shape.Describe(), d.Child.Sum(), d.Later()(), d.Name);
            Say(d.Child?.Child?.Size, d.Child?.Tags.Count ?? -1, d.Child?[0], d.Child.Child?.Who().Length > 0, cache ??= "set", Make<Derived>().Hidden);
            Say(typeof(Base).GetCustomAttributes<NoteAttribute>().Select(a => a.ToString()).Order().ToArray());
            Say(Outer<int>.Inner<string>.Name, Outer<byte>.Mode.On, typeof(Outer<>.Inner<>).Name, new List(), new Timer(), typeof(System.Threading.Timer));
            Cell copy = frozen;
            Say(frozen.Bump(), frozen.Bump(), loose.Bump(), loose.Bump(), copy.Bump(), copy.Peek, new Cell(2).Bump());
            Extensions.Bump(ref copy);
            Animal a = new Bird("tit") with { Flies = false };
            Spot spot = new(1, 2);
            Say(copy.N, a, a with { Legs = 1 }, a == new Bird("tit", false), spot with { Y = 5 }, spot, "x".Twice(), "y".Twice(times: null));
            Finder<int> finder = Find;
            int[] numbers = [1, 2, 3];
            finder(numbers, 1, out bool found) = 8;
            Func<string, int?, decimal, string> bound = "z".Twice;
            Say(numbers[1], found, Kind(1), Kind("ab"), Kind<string>(null), Kind(2.5), bound("+", 1, 2), (object)"a" == (object)new string('a', 1), "\u2028\ud800\"\\\0é".Length);
            Trees(4);
            Dynamic(3);
        }

        static void Trees(int offset)
        {
            Expression<Func<string, int>> tree = s => s.Length + Math.Abs(offset) + new List<int> { 1 }.Count;
            Say(tree.Compile()("abc"), new[] { 3, 1 }.AsQueryable().Where(n => n > 1).Count());
        }

        static void Dynamic(dynamic x) => Console.WriteLine(x + 1);
    }
}
