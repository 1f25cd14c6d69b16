static unsafe class MembersTests
{
    abstract class Animal
    {
        public const string Kingdom = "animalia";
        protected static int count = 7;
        public static readonly DateTime Epoch = new(2000, 1, 2);
        [ThreadStatic] public static long PerThread;
        public int? Age;
        public int* Where;
        public virtual string Name { get; set; } = "?";
        public event EventHandler Fed;
        public abstract string Speak(int times = 2, string tail = "!", decimal price = 1.5m, DayOfWeek day = DayOfWeek.Friday, object none = null);
        public virtual T Echo<T>(T value) where T : IComparable => value;
    }
    sealed class Dog : Animal
    {
        public Dog() { }
        Dog(string name, int age) { Name = name; Age = age; }
        public override string Name { get => "dog " + base.Name; }
        public int this[int i, string s] => i + s.Length;
        public override string Speak(int times, string tail, decimal price, DayOfWeek day, object none) => times + tail + price + day;
        public static void Swap(ref int a, out string b, ref Guid? c) { b = "was " + a++; c = c is null ? Guid.Empty : null; }
        public static ref int Slot(int[] a) => ref a is null ? ref Unsafe.NullRef<int>() : ref a[0];
        public static int* Next(int* p) => p + 1;
        public static double Many(byte a, float b, long c, Point d, double e, string f, short g, (long, long, long) h, char i, bool j) => a + b + c + d.X + e + f.Length + g + h.Item3 + i;
        public static void Fail() => throw new InvalidOperationException("no");
        public static int Guarded(int x) { int* p = &x; try { return 1 / x; } catch (DivideByZeroException) when (x == 0) { return 0; } finally { count++; } }
    }
    struct Point { public int X; public string Tag; public Point(int x) { X = x; } public int Move(int by) => X += by; public override string ToString() => $"P{X}{Tag}"; }
    struct Seeded { public int X; public Seeded() { X = 9; } public override string ToString() => "S" + X; }
    class Box<T> { public static T Shared; public T Value; public T Get() => Value; public (T, U) Pair<U>(U u) => (Value, u); }
    class Throws { public Throws() => throw new FormatException("ctor"); }
    class Broken { public static int X = int.Parse("x"); }
    class Hidden { Hidden() { } }
    delegate int Mover(ref Point p, int by);
    static string Twice(string s) => s + s;

    public static void Run()
    {
        foreach (var t in new[] { typeof(Animal), typeof(Dog), typeof(Point), typeof(Box<>), typeof(Box<int>), typeof(int[,]), typeof(Mover) })
            Show(() => t.GetMembers(Everything | (t.IsArray || t == typeof(Mover) ? BindingFlags.DeclaredOnly : 0)).Select(m => $"{m.DeclaringType.Name}:{m}"));
        Show(() => typeof(Animal).GetMethod("Speak").GetParameters().Select(p => $"{p} {p.Attributes} {p.DefaultValue}"));
        Show(() => typeof(Dog).GetMethod("Speak").GetBaseDefinition().DeclaringType);
        Show(() => typeof(Dog).GetEvent("Fed").AddMethod);
        var body = typeof(Dog).GetMethod("Guarded").GetMethodBody();
        Show(() => new object[] { body.GetILAsByteArray().Length, body.MaxStackSize, body.LocalVariables, body.ExceptionHandlingClauses });

        var dog = (Dog)Activator.CreateInstance(typeof(Dog), Everything, null, ["rex", 3], null);
        for (int round = 0; round < 3; round++) // later calls take another path
        {
            object Call(string name, params object[] args) => typeof(Dog).GetMethod(name).Invoke(dog, args);
            Show(() => typeof(Animal).GetMethod("Speak").Invoke(dog, [1, Type.Missing, 2m, 3, null]));
            Show(() => typeof(Animal).GetProperty("Name").GetValue(dog));
            Show(() => typeof(Dog).GetProperty("Item").GetValue(dog, [1, "abc"]));
            Show(() => { object[] args = [4, null, null]; Call("Swap", args); return args; });
            Show(() => Call("Slot", new[] { 5 }));
            Show(() => Call("Slot", [null]));
            Show(() => (nint)Pointer.Unbox(Call("Next", Pointer.Box((void*)8, typeof(int*)))));
            Show(() => Call("Many", (byte)1, 2f, 3, new Point(4), 5.5, "six", (short)-7, (0L, 0L, 8L), 'a', true));
            Show(() => Call("Fail"));
            Show(() => Call("Slot", "wrong"));
            Show(() => typeof(Animal).GetMethod("Echo").MakeGenericMethod(typeof(double)).Invoke(dog, [1.25]));
            Show(() => { object p = new Point(1); typeof(Point).GetMethod("Move").Invoke(p, [2]); return p; });
            Show(() => typeof(Point).GetConstructors()[0].Invoke([6]));
            Show(() => typeof(string).GetConstructor([typeof(char), typeof(int)]).Invoke(['x', 3]));
            Show(() => typeof(int[,]).GetConstructor([typeof(int), typeof(int)]).Invoke([1, 2]));
            Show(() => typeof(int?).GetMethod("GetValueOrDefault", []).Invoke(5, null));
            Show(() => typeof(Box<string>).GetMethod("Pair").MakeGenericMethod(typeof(int)).Invoke(new Box<string> { Value = "v" }, [1]));
            Show(() => MethodInvoker.Create(typeof(Math).GetMethod("Max", [typeof(int), typeof(int)])).Invoke(null, 1, 2));
            Show(() => ConstructorInvoker.Create(typeof(Point).GetConstructors()[0]).Invoke(2));

            object RoundTrip(Type t, string name, object target, object value) { var f = t.GetField(name, Everything); f.SetValue(target, value); return f.GetValue(target); }
            Show(() => RoundTrip(typeof(Dog), "Age", dog, round == 1 ? null : round));
            Show(() => RoundTrip(typeof(Animal), "count", null, (short)round));
            Show(() => RoundTrip(typeof(Animal), "PerThread", null, 5L));
            Show(() => RoundTrip(typeof(Animal), "Epoch", null, DateTime.MinValue));
            Show(() => (nint)Pointer.Unbox(RoundTrip(typeof(Animal), "Where", dog, (nint)16)));
            Show(() => RoundTrip(typeof(Box<Point>), "Shared", null, new Point(round) { Tag = "t" }));
            Show(() => RoundTrip(typeof(Point), "Tag", new Point(), "boxed"));
            Show(() => typeof(Animal).GetField("Kingdom").GetValue(null));
            ShowKind(() => typeof(Broken).GetField("X").GetValue(null));
        }
        Show(() => { var p = new Point(1); typeof(Point).GetField("X").SetValueDirect(__makeref(p), 8); return typeof(Point).GetField("X").GetValueDirect(__makeref(p)); });
        ShowKind(() => typeof(Animal).GetMethod("Echo").MakeGenericMethod(typeof(object)));
        Show(() => MethodBase.GetMethodFromHandle(typeof(Box<int>).GetMethod("Get").MethodHandle, typeof(Box<int>).TypeHandle));
        Show(() => FieldInfo.GetFieldFromHandle(typeof(Point).GetField("X").FieldHandle));
        Show(() => typeof(Dog).Module.ResolveMember(typeof(Box<>).GetMethod("Get").MetadataToken));
        Show(() => ((delegate*<string, string>)typeof(MembersTests).GetMethod("Twice", Everything).MethodHandle.GetFunctionPointer())("ab"));
        Console.WriteLine(MethodBase.GetCurrentMethod());

        foreach (var t in new[] { typeof(Seeded), typeof(Point), typeof(int?), typeof(Animal), typeof(IDisposable), typeof(Throws), typeof(Hidden), typeof(string), typeof(int[]), typeof(Box<>), typeof(Action), typeof(void), typeof(Span<int>) })
        {
            Show(() => Activator.CreateInstance(t));
            ShowKind(() => RuntimeHelpers.GetUninitializedObject(t));
        }
        Show(() => Activator.CreateInstance<Seeded>());
        Show(() => Activator.CreateInstance<Throws>());
        Show(() => Activator.CreateInstance<Hidden>());
        Show(() => { var a = new Seeded[2]; a.Initialize(); return a; });

        var twice = typeof(MembersTests).GetMethod("Twice", Everything);
        Show(() => twice.CreateDelegate<Func<string, object>>()("a"));
        Show(() => twice.CreateDelegate<Func<string>>("b")());
        Show(() => twice.CreateDelegate<Func<object, string>>());
        Show(() => typeof(Animal).GetProperty("Name").GetMethod.CreateDelegate<Func<Dog, string>>()(dog));
        Show(() => { var p = new Point(1); typeof(Point).GetMethod("Move").CreateDelegate<Mover>()(ref p, 4); return p; });
        Show(() => ((Func<int, int>)Delegate.CreateDelegate(typeof(Func<int, int>), new Point(1), "move", true))(2));
        Func<string, string> both = Twice; both += s => s + "!";
        Show(() => new object[] { both.DynamicInvoke("x"), both.GetInvocationList()[0].Method, both.GetInvocationList()[0].Equals(twice.CreateDelegate<Func<string, string>>()) });
        Show(() => new Func<int>(new Box<int>().Get).Method);

        Show(() => { Private(dog) = 11; return (Count(null), NewDog("fido", 1).Name); });
        Show(() => Missing(dog));
        Show(() => Capacity(NewBuilder(5)));
    }

    [UnsafeAccessor(UnsafeAccessorKind.StaticField, Name = "count")] static extern ref int Private(Animal a);
    static int Count(Animal a) => Private(a);
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)] static extern Dog NewDog(string name, int age);
    [UnsafeAccessor(UnsafeAccessorKind.Method)] static extern int Missing(Dog d);
    [UnsafeAccessor(UnsafeAccessorKind.Constructor)] [return: UnsafeAccessorType("System.Text.StringBuilder")] static extern object NewBuilder(int capacity);
    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = "get_Capacity")] static extern int Capacity([UnsafeAccessorType("System.Text.StringBuilder")] object builder);
}
