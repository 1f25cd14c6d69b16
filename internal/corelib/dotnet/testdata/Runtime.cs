using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.Runtime.ExceptionServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

static unsafe class RuntimeTests
{
    struct Plain { public int A; public int B; }
    struct Padded { public byte A; public long B; }
    struct Mixed { public string S; public double D; public Plain P; }
    [InlineArray(2)] struct Two { int first; }
    class Cloner { public int[] Data = [1]; public Cloner Copy() => (Cloner)MemberwiseClone(); }
    class Source : EventSource { public void Ping(int n) => WriteEvent(1, n); }
    class Listener : EventListener { protected override void OnEventWritten(EventWrittenEventArgs e) => Console.WriteLine(e.EventName + e.Payload[0]); }

    [MethodImpl(MethodImplOptions.NoInlining)] static void Deep<T>(T value, ref int[] list) => throw new TimeoutException();
    [MethodImpl(MethodImplOptions.NoInlining)] static void Again() { try { int[] none = null; Deep(1, ref none); } catch (Exception e) { ExceptionDispatchInfo.Throw(e); } }
    [MethodImpl(MethodImplOptions.NoInlining)] static string Here() => new StackTrace().GetFrame(0).GetMethod().Name;

    [DllImport("libc")] static extern int abs(int x);
    [DllImport("libc", SetLastError = true)] static extern int close(int descriptor);
    [DllImport("libm.so.6")] static extern double ldexp(double x, int exponent);
    [DllImport("libc")] static extern int no_such_function();
    [DllImport("no_such_library")] static extern int anything();
    [DllImport("alias", EntryPoint = "labs")] static extern long Aliased(long x);

    public static void Run()
    {
        Show(() => (new Plain { A = 1 }.Equals(new Plain { A = 1 }), new Padded { B = 1 }.Equals(new Padded { B = 2 }), new Mixed { S = "a", D = 0.0 }.Equals(new Mixed { S = new('a', 1), D = -0.0 })));
        Show(() => new Mixed { D = 1 }.GetHashCode() == new Mixed { D = 1 }.GetHashCode() && new Mixed { S = "a" }.GetHashCode() != new Mixed { S = "b" }.GetHashCode());
        Show(() => new Two().Equals(new Two()));
        Show(() => (RuntimeHelpers.Equals(1, 1), RuntimeHelpers.Equals(1, 2), new Cloner() is var c && c.Copy().Data == c.Data));
        Show(() => (object)string.Intern(new string('q', 2)) == (object)"qq" && string.IsInterned(Guid.NewGuid().ToString()) == null);
        Show(() => new object[] { EqualityComparer<string>.Default, EqualityComparer<int?>.Default, EqualityComparer<DayOfWeek>.Default, EqualityComparer<Plain>.Default, Comparer<int>.Default, Comparer<int?>.Default, Comparer<DayOfWeek>.Default, Comparer<object>.Default });
        foreach (int length in new[] { 3, 100 })
        {
            var words = Enumerable.Range(0, length).Select(i => (object)i).ToArray();
            Show(() => { Array.Copy(words, 0, words, 1, length - 1); Array.Copy(words, 2, words, 0, length - 2); return words; });
        }
        Show(() => { var wide = new long[2]; Array.Copy(new[] { 1, 2 }, wide, 2); return wide; });
        Show(() => { Array.Copy(new object[] { "a", 1 }, new string[2], 2); return 0; });
        Show(() => { var bytes = new byte[9000]; bytes[1] = 1; Array.Copy(bytes, 0, bytes, 8, 8000); Array.Clear(bytes, 0, 5); return bytes.Sum(b => b); });

        Show(() => new[] { Math.Sin(1e22), Math.Pow(1.1, 300.7), Math.Exp(0.3), Math.Log10(7), Math.Cbrt(10), Math.Atan2(-1, -3), Math.SinCos(2).Cos, MathF.Tan(1), Math.Truncate(-2.5), Math.FusedMultiplyAdd(0.1, 10, -1) });
        Show(() => (abs(-3), ldexp(1.5, 4), close(-1), Marshal.GetLastPInvokeError()));
        Show(() => no_such_function());
        ShowKind(() => anything());
        NativeLibrary.SetDllImportResolver(typeof(Program).Assembly, (name, _, _) => name == "alias" ? NativeLibrary.Load("libc.so.6") : 0);
        Show(() => Aliased(-8));
        Show(() => ((delegate* unmanaged<int, int>)NativeLibrary.GetExport(NativeLibrary.Load("libc.so.6"), "toupper"))('a'));

        try { Again(); } catch (Exception e) { Show(() => new object[] { e, e.TargetSite, e.Source, e.HResult }); }
        Show(Here);
        Show(() => new Action(Again).BeginInvoke(null, null));
        Show(() => (int?)(object)DayOfWeek.Monday);
        Show(() => AvxVnniInt8.IsSupported ? throw new PlatformNotSupportedException() : AvxVnniInt8.MultiplyWideningAndAdd(default, default(Vector128<sbyte>), default(Vector128<sbyte>)));
        Show(() => int.Parse("x"));
        Show(() => new List<int>().First());
        Show(() => new Uri("::"));
        Show(() => Marshal.GetExceptionForHR(unchecked((int)0x80070057)).GetType());

        Environment.SetEnvironmentVariable("CIL_TEST", "é=1");
        Show(() => (Environment.GetEnvironmentVariable("CIL_TEST"), Environment.GetEnvironmentVariables()["CIL_TEST"], Environment.GetEnvironmentVariable("CIL_NONE"), Environment.GetEnvironmentVariable("HOME")));
        Environment.SetEnvironmentVariable("CIL_TEST", null);
        AppContext.SetData("key", 5);
        Show(() => (Environment.GetEnvironmentVariable("CIL_TEST"), AppContext.GetData("key"), AppContext.GetData("other"), RuntimeInformation.FrameworkDescription, RuntimeInformation.RuntimeIdentifier));
        Show(() => (Console.IsOutputRedirected, Console.In.ReadLine(), Debugger.IsAttached));
        Console.Error.WriteLine("to the other stream");

        using var source = new Source();
        using var listener = new Listener();
        listener.EnableEvents(source, EventLevel.Verbose);
        source.Ping(4);
        Show(() => EventSource.GetSources().Select(s => s.Name).Where(name => name.Contains("Runtime") || name.Contains("ArrayPool")).Order());

        var table = new ConditionalWeakTable<object, string> { { source, "kept" } };
        var pinned = GC.AllocateArray<int>(4, pinned: true);
        var address = (nint)Unsafe.AsPointer(ref pinned[0]);
        GC.Collect();
        Show(() => (table.TryGetValue(source, out var kept) ? kept : null, address == (nint)Unsafe.AsPointer(ref pinned[0]), GC.CollectionCount(2) > 0, GC.MaxGeneration, GC.GetGCMemoryInfo().TotalAvailableMemoryBytes > 0));
    }
}
