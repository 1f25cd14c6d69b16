static class AttributesTests
{
    [AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    class NoteAttribute : Attribute
    {
        readonly object[] given = [];
        public object Any;
        public DayOfWeek Day { get; set; }
        public Type[] Kinds { get; set; }
        public string Text { get; set; }
        public NoteAttribute() { }
        public NoteAttribute(sbyte a, float b, double c, char d, long e, DayOfWeek f, string g, Type h, object i, short[] j) { given = [a, b, c, d, e, f, g, h, i, j]; }
        public object[] Everything => [given, Any, Any?.GetType(), Day, Kinds, Text];
    }
    [AttributeUsage(AttributeTargets.Class, Inherited = false)] class OnceAttribute : Attribute { }
    class TypedAttribute<T>(T value) : Attribute { public T Value => value; }

    [Note(-1, 1.5f, 2.25, 'é', long.MinValue, DayOfWeek.Monday, "s", typeof(List<int>), new object[] { 1, "two", ConsoleColor.Red, null }, new short[] { 1, -2 }, Text = "named")]
    [Note(0, 0, 0, 'x', 0, 0, null, null, null, null), Once, Serializable]
    class Base { [Note(Any = 5u)] public virtual void Act([Note(Any = typeof(int))] int x, [Optional, MarshalAs(UnmanagedType.LPArray, SizeConst = 3)] int[] y) { } }

    [Note(Day = DayOfWeek.Sunday, Kinds = [typeof(Uri), null], Any = new[] { DayOfWeek.Friday }, Text = null), Typed<long>(7)]
    class Derived : Base { public override void Act(int x, int[] y) { } }

    [DllImport("libc", EntryPoint = "getpid", SetLastError = true)] static extern int Pid();

    static object Open(object attribute) => attribute is NoteAttribute note ? note.Everything : attribute;

    public static void Run()
    {
        Show(() => typeof(Base).GetCustomAttributes(false).Select(Open));
        Show(() => typeof(Derived).GetCustomAttributes(true).Select(Open));
        Show(() => typeof(Derived).GetCustomAttribute<TypedAttribute<long>>().Value);
        Show(() => typeof(Derived).GetMethod("Act").GetCustomAttributes(true).Select(Open));
        Show(() => typeof(Base).GetMethod("Act").GetParameters().Select(p => p.GetCustomAttributes().Select(Open)));
        Show(() => typeof(Base).GetMethod("Act").GetParameters()[1].GetCustomAttribute<MarshalAsAttribute>() is var m ? (m.Value, m.SizeConst, m.ArraySubType) : null);
        Show(() => typeof(Base).GetCustomAttributesData());
        Show(() => typeof(Derived).GetCustomAttributesData());
        Show(() => typeof(AttributesTests).GetMethod("Pid", Everything).GetCustomAttributesData());
        Show(() => typeof(Program).Assembly.GetCustomAttributes());
        Show(() => (typeof(Derived).IsDefined(typeof(OnceAttribute), true), typeof(Base).IsSerializable));
        Show(() => typeof(object).Assembly.GetCustomAttribute<AssemblyProductAttribute>().Product);
    }
}
