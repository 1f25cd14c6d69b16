// The two passes of exception dispatch, type initialisers and delegates, also across calls from the runtime.
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using static System.Console;

class Outer { public class Broken { public static int Value = Fail(); static Broken() { } static int Fail() { try { throw new FormatException("bad"); } finally { WriteLine("finally in initialiser"); } } } }
class Egg { public static int Value = Hen.Value + 1; static Egg() { } }
class Hen { public static int Value = Egg.Value + 10; static Hen() { } }
class Left { public static int Value; static Left() { Program.Both.SignalAndWait(); Value = Right.Value * 0 + 1; } }
class Right { public static int Value; static Right() { Program.Both.SignalAndWait(); Value = Left.Value * 0 + 2; } }
struct Wide { public long A, B, C, D, E; public string Name; public override string ToString() => Name + (A + E); public Wide Twice() => new() { A = 2 * A, E = 2 * E, Name = Name }; }
class Animal { public virtual string Sound(int n) => "?" + n; }
class Dog : Animal { public override string Sound(int n) => "woof" + n; }

static class Program
{
    public static Barrier Both = new(2);
    static bool Log(string text, bool verdict) { WriteLine(text); return verdict; }
    static bool Explode() { try { throw new NotSupportedException(); } finally { WriteLine("finally in filter"); } }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Thrower() { try { throw new InvalidOperationException("first"); } finally { WriteLine("inner finally"); } }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Rethrower() { try { Thrower(); } catch { throw; } }
    static string Shout(this string s, int n) => s + new string('!', n);
    static Wide Echo(Wide w, double d) { w.A += (long)d; return w; }

    static void Filters()
    {
        try
        {
            try { Thrower(); }
            catch when (Log("declines", false)) { }
            catch when (Explode()) { }
            finally { WriteLine("middle finally"); }
        }
        catch (Exception e) when (Log("accepts", true)) { WriteLine(e.Message); }
    }

    static void Replaced()
    {
        try { try { Thrower(); } finally { throw new ArgumentException("second"); } }
        catch (Exception e) { WriteLine(e.Message); }

        var shared = new Exception("shared");
        try { try { throw shared; } finally { try { try { throw shared; } finally { WriteLine("nested"); } } catch { WriteLine("caught inside"); } } }
        catch (Exception e) { WriteLine(e.Message); }
    }

    static void ThroughTheRuntime()
    {
        var method = typeof(Program).GetMethod(nameof(Thrower), BindingFlags.NonPublic | BindingFlags.Static);
        try { method.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null); }
        catch (InvalidOperationException e) { WriteLine(e.Message); }

        Exception first = null;
        for (int i = 0; i < 2; i++)
            try { WriteLine(Outer.Broken.Value); }
            catch (TypeInitializationException e) { WriteLine($"{e.Message} {e.TypeName} {e.InnerException.Message} {e == (first ??= e)}"); }
    }

    static void Traces()
    {
        ExceptionDispatchInfo captured = null;
        try { Rethrower(); } catch (Exception e) { WriteLine(e.StackTrace); captured = ExceptionDispatchInfo.Capture(e); }
        try { captured.Throw(); } catch (Exception e) { WriteLine(e.StackTrace); }
    }

    static void Traps(object text, int zero, int[] none)
    {
        Action[] traps =
        [
            () => WriteLine((Animal)text), () => WriteLine((IDisposable)text), () => WriteLine((int)text), () => WriteLine(1 / zero),
            () => WriteLine(none.Length), () => WriteLine((new int[zero])[zero]), () => WriteLine(new int[zero - 1]),
            () => ((object[])new Dog[1])[0] = text, () => WriteLine(new long[int.MaxValue + zero]), () => Monitor.Exit(text),
        ];
        foreach (var trap in traps)
            try { trap(); } catch (Exception e) { WriteLine($"{e.GetType()}: {e.Message}"); }
    }

    static void Initialisers()
    {
        WriteLine($"{Egg.Value} {Hen.Value}");
        var other = new Thread(() => _ = Left.Value);
        other.Start();
        _ = Right.Value;
        other.Join();
        WriteLine(Left.Value + Right.Value);
    }

    static void Delegates()
    {
        var wide = new Wide { A = 1, E = 2, Name = "w" };
        Func<Wide, double, Wide> open = Echo;
        Func<Wide> boxed = wide.Twice;
        Func<int, string> closedStatic = "hey".Shout, all = closedStatic + new Dog().Sound + (n => Log("last", true) + "" + n);
        var openVirtual = typeof(Animal).GetMethod("Sound").CreateDelegate<Func<Animal, int, string>>();
        WriteLine($"{open(wide, 4)} {(open + open)(wide, 5)} {boxed()} {closedStatic(2)} {all(3)} {openVirtual(new Dog(), 4)}");
        WriteLine($"{open.Method.Name} {boxed.Method.Name} {openVirtual.Method.Name} {open.Target == null} {boxed.Target}");
    }

    static void Main() { Filters(); Replaced(); ThroughTheRuntime(); Traces(); Traps("text", 0, null); Initialisers(); Delegates(); }
}
