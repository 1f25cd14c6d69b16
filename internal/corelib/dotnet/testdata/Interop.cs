using System.Threading;
using Microsoft.Win32.SafeHandles;

static unsafe class InteropTests
{
    const string C = "libc";
    delegate int Compare(ref int a, ref int b);
    delegate nint Start(nint argument);
    struct Quotient { public long Whole, Rest; }
    struct Mixed { public float X, Y; public int N; }
    struct Big { public long A, B, C; public double D; }
    struct Flagged { public bool On; public double Weight; }
    [StructLayout(LayoutKind.Sequential)] class Clock { public long Seconds, Nanoseconds; }
    [StructLayout(LayoutKind.Sequential)] class Names { [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 65)] public string System; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 325)] public byte[] Rest; }
    [StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode, Pack = 2)]
    struct Record
    {
        public byte Tag;
        [MarshalAs(UnmanagedType.U1)] public bool Small;
        public bool Wide;
        public char Letter;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string Text;
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 4)] public string Short;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] public Flagged[] Pair;
        public Clock When;
        public DateTime Day;
        public Compare Callback;
    }
    [StructLayout(LayoutKind.Explicit)] struct Overlay { [FieldOffset(0)] public bool Flag; [FieldOffset(8)] public char Letter; }
    class Stream : SafeHandleZeroOrMinusOneIsInvalid { public Stream() : base(true) { } protected override bool ReleaseHandle() { Console.WriteLine("closed " + fclose(handle)); return true; } }
    class Shouting : ICustomMarshaler
    {
        public static ICustomMarshaler GetInstance(string cookie) => new Shouting();
        public nint MarshalManagedToNative(object value) => Marshal.StringToHGlobalAnsi(value + "!!!");
        public object MarshalNativeToManaged(nint value) => Marshal.PtrToStringAnsi(value);
        public void CleanUpNativeData(nint value) => Marshal.FreeHGlobal(value);
        public void CleanUpManagedData(object value) { }
        public int GetNativeDataSize() => -1;
    }

    [DllImport(C)] static extern nint strlen(string s);
    [DllImport(C, EntryPoint = "strlen")] static extern nint Shout([MarshalAs(UnmanagedType.CustomMarshaler, MarshalTypeRef = typeof(Shouting))] string s);
    [DllImport(C)] static extern string strdup(string s);
    [DllImport(C)] static extern void strcat(StringBuilder to, string from);
    [DllImport(C, CharSet = CharSet.Unicode)] static extern void memcpy(StringBuilder to, string from, nint size);
    [DllImport(C)] static extern void memcpy([Out] bool[] to, int[] from, nint size);
    [DllImport(C)] static extern void memcpy(out Flagged to, in Flagged from, nint size);
    [DllImport(C)] static extern void memcpy(byte[,] to, [MarshalAs(UnmanagedType.LPStruct)] Guid from, nint size);
    [DllImport(C)] static extern bool isdigit(char c);
    [DllImport(C)] static extern Quotient ldiv(long a, long b);
    [DllImport(C)] static extern int clock_gettime(int clock, Clock time);
    [DllImport(C)] static extern int uname([In, Out] Names names);
    [DllImport(C)] static extern void qsort(int[] items, nint count, nint size, Compare compare);
    [DllImport(C)] static extern void qsort([In, Out] string[] items, nint count, nint size, delegate* unmanaged<byte**, byte**, int> compare);
    [DllImport(C, SetLastError = true)] static extern Stream fopen(string path, string mode);
    [DllImport(C)] static extern int fgetc(Stream stream);
    [DllImport(C)] static extern int fclose(nint stream);
    [DllImport(C, EntryPoint = "atoi", PreserveSig = false)] static extern void Succeed(string hresult);
    [DllImport(C, EntryPoint = "abs")] static extern int Unmarshalable(List<int> list);
    [DllImport(C)] static extern int pthread_create(out nint thread, nint attributes, Start start, nint argument);
    [DllImport(C)] static extern int pthread_join(nint thread, out nint result);

    [UnmanagedCallersOnly] static int FirstLetters(byte** a, byte** b) => **a - **b;
    [UnmanagedCallersOnly] static Big Spread(Mixed m, Big b, float f, Quotient q, long i, long j, long k, sbyte l) => new() { A = b.A + q.Rest + i + j + k + l, B = m.N, C = b.C, D = m.X + m.Y + f + b.D };
    [UnmanagedCallersOnly] static Mixed Flip(Mixed m) => new() { X = m.Y, Y = m.X, N = -m.N };
    delegate Flagged Rich(string text, ref string reply, Flagged value, int count, [MarshalAs(UnmanagedType.LPArray, SizeParamIndex = 3)] double[] items, out bool done);
    [UnmanagedCallersOnly] static long Raw(byte* text) => *text;
    delegate long Narrow(string text);

    public static void Run()
    {
        Show(() => (strlen("héllo"), Shout("a"), strdup("dûp"), isdigit('7'), isdigit('x'), ldiv(17, 5).Rest));
        Show(() => { var text = new StringBuilder("é", 20); strcat(text, "tail"); return text; });
        Show(() => { var text = new StringBuilder(8); memcpy(text, "wide", 10); return text; });
        Show(() => { var flags = new bool[3]; memcpy(flags, [0, 7, 1], 12); return flags; });
        Show(() => { memcpy(out var copy, new Flagged { On = true, Weight = 2.5 }, 16); return (copy.On, copy.Weight); });
        Show(() => { var bytes = new byte[2, 2]; memcpy(bytes, Guid.Parse("01020304-0000-0000-0000-000000000000"), 4); return bytes; });
        Show(() => { var time = new Clock(); clock_gettime(0, time); return time.Seconds > 1e9; });
        Show(() => { var names = new Names(); uname(names); return (names.System, names.Rest.Length); });
        Show(() => { int[] items = [3, 1, 2]; qsort(items, 3, 4, (ref int a, ref int b) => { GC.Collect(); return a - b; }); return items; });
        Show(() => { string[] items = ["pear", "fig", "apple"]; qsort(items, 3, 8, &FirstLetters); return items; });
        Show(() => { using var stream = fopen(typeof(Program).Assembly.Location, "r"); return (char)fgetc(stream); });
        Show(() => (fopen("/nowhere/at/all", "r").IsInvalid, Marshal.GetLastPInvokeError()));
        ShowKind(() => fgetc(null));
        ShowKind(() => { Succeed("0"); Succeed("-2147024809"); return 0; });
        ShowKind(() => Unmarshalable([]));

        Show(() => { Start start = n => { GC.Collect(); return Thread.CurrentThread.IsBackground ? n + 1 : 0; }; pthread_create(out var thread, 0, start, 41); pthread_join(thread, out var result); GC.KeepAlive(start); return result; });
        nint Export(string name) => NativeLibrary.GetExport(NativeLibrary.Load("libc.so.6"), name);
        Show(() => (((delegate* unmanaged<string, nint>)Export("strlen"))("héllo"), ((delegate* unmanaged<char, bool>)Export("isdigit"))('1')));
        var mixed = new Mixed { X = 1, Y = 2, N = 3 };
        Show(() => ((delegate* unmanaged<Mixed, Big, float, Quotient, long, long, long, sbyte, Big>)&Spread)(mixed, new() { A = 1, C = 9, D = 0.5 }, 4, new() { Rest = 10 }, 100, 200, 300, -1) is var b ? (b.A, b.B, b.C, b.D) : null);
        Show(() => ((delegate* unmanaged<Mixed, Mixed>)&Flip)(mixed) is var m ? (m.X, m.Y, m.N) : null);
        Show(() => Marshal.GetDelegateForFunctionPointer<Narrow>((nint)(delegate* unmanaged<byte*, long>)&Raw)("A"));
        Rich rich = (string text, ref string reply, Flagged value, int count, double[] items, out bool done) => { reply += text + items.Sum(); done = value.On; return value with { Weight = -value.Weight }; };
        var function = Marshal.GetFunctionPointerForDelegate(rich);
        Show(() => (function == Marshal.GetFunctionPointerForDelegate(rich), Marshal.GetDelegateForFunctionPointer<Rich>(function) == rich));
        Show(() =>
        {
            nint reply = Marshal.StringToCoTaskMemUTF8("re:"); int done = 0; var items = stackalloc[] { 1.5, 2, 99 };
            var direct = (delegate* unmanaged<nint, nint*, KeyValuePair<long, double>, int, double*, int*, KeyValuePair<long, double>>)function;
            var value = direct(Marshal.StringToCoTaskMemUTF8("x"), &reply, new(1, 4.0), 2, items, &done);
            return (Marshal.PtrToStringUTF8(reply), done, (int)value.Key, value.Value);
        });
        Show(() => { long total = 0; for (int i = 0; i < 3000; i++) { int n = i; int[] two = [1, 0]; qsort(two, 2, 4, (ref int a, ref int b) => { total += n; return 0; }); if (i % 500 == 0) GC.Collect(); } return total; });

        foreach (var t in new[] { typeof(Record), typeof(Overlay), typeof(Names), typeof(Mixed), typeof(bool), typeof(char), typeof(Guid), typeof(decimal), typeof(int*), typeof(string), typeof(DayOfWeek), typeof(Stream) })
            Show(() => Marshal.SizeOf(t));
        Show(() => typeof(Record).GetFields().Select(f => Marshal.OffsetOf<Record>(f.Name)));
        var memory = Marshal.AllocHGlobal(200);
        Show(() =>
        {
            Compare compare = (ref int a, ref int b) => 0;
            Marshal.StructureToPtr(new Record { Tag = 1, Wide = true, Letter = 'ж', Text = "tëxt", Short = "toolong", Pair = [default, new() { On = true }], When = new() { Seconds = 5 }, Day = new(2020, 1, 2), Callback = compare }, memory, false);
            var r = Marshal.PtrToStructure<Record>(memory);
            Marshal.DestroyStructure<Record>(memory);
            return new object[] { r.Tag, r.Small, r.Wide, r.Letter, r.Text, r.Short, r.Pair[1].On, r.When.Seconds, r.Day, r.Callback == compare };
        });
        Show(() => { Marshal.StructureToPtr(new Record { Pair = [default] }, memory, false); return 0; });
    }
}
