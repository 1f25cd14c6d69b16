using System;
using System.Collections.Generic;
using static Check;

class Broken
{
    static Broken() => throw new FormatException();
    public static void Touch() { }

    public class Nested
    {
        static Nested() => throw new FormatException();
        public static void Touch() { }
    }
}

static class Program
{
    enum Colour : sbyte { Dark = -1, Red, Green = 5 }
    [Flags] enum Access { None, Read, Write, Both, Run = 8 }
    struct Pair { public int A; public double B; }
    class Custom : Exception { }
    class Mortal { public static int Gone; ~Mortal() => Gone++; }

    static event Action<string> Said;
    static void Shout(string s) => Console.Write(s.ToUpper());
    static T Make<T>() where T : new() => new T();

    static void Enums()
    {
        foreach (Enum e in new Enum[] { Colour.Dark, Colour.Red, (Colour)3, Access.None, Access.Both, Access.Read | Access.Run, (Access)4 })
            Show(() => string.Format("{0} {0:D} {0:X} {0:F} {1} {2}", e, e.GetHashCode(), e.Equals(Access.Both)));
        Show(() => string.Join(" ", Enum.GetNames(typeof(Colour))) + string.Join(" ", Enum.GetValues<Access>()) + Enum.GetUnderlyingType(typeof(Colour)));
        Show(() => string.Join(" ", Enum.Parse(typeof(Access), "read, run", true), Enum.Parse<Colour>("-1"), Enum.TryParse("Blue", out Colour c), c));
        Show(() => Enum.Parse<Colour>("red"));
        Show(() => string.Join(" ", Enum.IsDefined(typeof(Access), 8), Enum.GetName(typeof(Colour), Colour.Green), Colour.Dark.CompareTo(Colour.Red), Access.Both.HasFlag(Access.Read)));
        Show(() => Enum.GetNames(typeof(int)));
    }

    static void Types()
    {
        foreach (Type t in new[] { typeof(int), typeof(string[,]), typeof(Colour), typeof(List<>), typeof(IDisposable), typeof(int*), typeof(Pair[]), typeof(void) })
            Show(() => string.Join(" ", t, t.Name, t.FullName, t.Namespace, t.BaseType, t.GetElementType(), t.IsValueType, t.IsClass, t.IsPrimitive, t.IsGenericType));
        Show(() => new Dictionary<string, int?[]>().ToString() + new Pair() + new object());
        Show(() => string.Join(" ", typeof(object).IsAssignableFrom(typeof(int)), typeof(Custom).IsSubclassOf(typeof(Exception)), 1.GetType() == typeof(int)));
        Show(() => Make<Custom>().Message + Make<int>());
        Show(() => Activator.CreateInstance(typeof(IDisposable)));
        Show(() => new Pair { A = 1, B = 0.0 }.Equals(new Pair { A = 1, B = -0.0 }) + " " + new Pair().Equals(new Pair { A = 1 }));
        int? none = null, some = 3;
        Show(() => string.Join(" ", none.ToString(), some.ToString(), none.GetValueOrDefault(7), some.Equals(3), none.Equals(null), some.GetHashCode()));
        Show(() => none.Value);
    }

    static void Delegates()
    {
        Action<string> echo = s => Console.Write(s);
        Said += Shout;
        Said += echo;
        Said += Shout;
        Do(() => Said("a"));
        Said -= Shout;
        Show(() => { Said("b"); return Said.GetInvocationList().Length + " " + (Said == (Action<string>)Shout + echo) + " " + (Said == echo); });
        Said -= (Action<string>)Shout + echo;
        Show(() => (Said == null) + " " + new Func<string>("text".Trim).Target + " " + (new Action<string>(Shout).Target == null));
    }

    static void Exceptions()
    {
        foreach (Type t in new[]
        {
            typeof(Exception), typeof(SystemException), typeof(ApplicationException), typeof(AccessViolationException), typeof(ArithmeticException),
            typeof(ArgumentException), typeof(ArgumentNullException), typeof(ArgumentOutOfRangeException), typeof(ArrayTypeMismatchException),
            typeof(BadImageFormatException), typeof(DivideByZeroException), typeof(DllNotFoundException), typeof(EntryPointNotFoundException),
            typeof(FieldAccessException), typeof(FormatException), typeof(IndexOutOfRangeException), typeof(InvalidCastException),
            typeof(InvalidOperationException), typeof(InvalidProgramException), typeof(MemberAccessException), typeof(MethodAccessException),
            typeof(MissingFieldException), typeof(MissingMemberException), typeof(MissingMethodException), typeof(MulticastNotSupportedException),
            typeof(NotFiniteNumberException), typeof(NotImplementedException), typeof(NotSupportedException), typeof(NullReferenceException),
            typeof(OutOfMemoryException), typeof(OverflowException), typeof(PlatformNotSupportedException), typeof(RankException),
            typeof(StackOverflowException), typeof(TypeAccessException), typeof(TypeLoadException), typeof(KeyNotFoundException),
            typeof(System.IO.IOException), typeof(System.IO.FileNotFoundException), typeof(System.Runtime.AmbiguousImplementationException),
            typeof(System.Security.SecurityException), typeof(System.Security.VerificationException), typeof(System.Threading.SynchronizationLockException),
        })
            Show(() => t.BaseType + " " + Activator.CreateInstance(t));
        Show(() => new InvalidOperationException("outer", new ArgumentOutOfRangeException("p", 4, "inner")));
        Show(() => new Exception("a", new Exception("b", new ArgumentNullException("p"))).GetBaseException().Message);
        Show(() => (string)(object)1);
        Show(() => (long)(object)1);
        Show(() => ((string)null).Length);
        Do(Broken.Touch);
        Do(Broken.Nested.Touch);
        try { throw new Custom(); }
        catch (Custom e) { Console.WriteLine(e.StackTrace.Trim()); }
    }

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    static void Abandon()
    {
        new Mortal();
        GC.SuppressFinalize(new Mortal());
    }

    static void Main(string[] args)
    {
        Enums();
        Types();
        Delegates();
        Exceptions();
        Abandon();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        lock (args) Environment.ExitCode = 40 + Mortal.Gone;
    }
}
