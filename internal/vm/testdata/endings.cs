// The ways in which a run can end. The argument chooses one.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using static System.Console;

class Doomed { ~Doomed() => throw new InvalidOperationException("in a finalizer"); }
class Rude : Exception { public override string ToString() => throw new FormatException(); }

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)] static void Drop() => _ = new Doomed();
    static int Down(int n) => Down(n + 1) + 1;
    static int Careful(int n) { RuntimeHelpers.EnsureSufficientExecutionStack(); return Careful(n + 1) + 1; }
    static void OnThread(Action body, int stack = 0) { var t = new Thread(() => body(), stack); t.Start(); t.Join(); }

    static void Main(string[] args)
    {
        AppDomain.CurrentDomain.UnhandledException += (_, e) => WriteLine("unhandled " + e.ExceptionObject.GetType());
        AppDomain.CurrentDomain.ProcessExit += (_, _) => WriteLine("exit " + Environment.ExitCode);
        switch (args[0])
        {
            case "thread": OnThread(() => { try { throw new FormatException(); } finally { WriteLine("finally"); } }); break;
            case "pool": ThreadPool.QueueUserWorkItem(_ => throw new FormatException()); Thread.Sleep(-1); break;
            case "finalizer": Drop(); GC.Collect(); GC.WaitForPendingFinalizers(); Thread.Sleep(-1); break;
            case "rude": throw new Rude();
            case "forgiven":
                ExceptionHandling.SetUnhandledExceptionHandler(e => { WriteLine("forgiven " + e.Message); return true; });
                OnThread(() => throw new FormatException("on a thread"));
                Drop(); GC.Collect(); GC.WaitForPendingFinalizers();
                break;
            case "exit": try { OnThread(() => Environment.Exit(3)); } finally { WriteLine("finally"); } break;
            case "code": Environment.ExitCode = 4; break;
            case "handler": AppDomain.CurrentDomain.ProcessExit += (_, _) => Environment.ExitCode = 5; break;
            case "failfast": try { Environment.FailFast("enough"); } finally { WriteLine("finally"); } break;
            case "overflow": OnThread(() => { try { Down(0); } finally { WriteLine("finally"); } }, 1 << 18); break;
            case "careful": OnThread(() => { try { Careful(0); } catch (InsufficientExecutionStackException) { WriteLine("stopped"); } }, 1 << 18); break;
            case "first-chance":
                AppDomain.CurrentDomain.FirstChanceException += (_, e) => WriteLine("first " + e.Exception.GetType());
                try { try { _ = args[1]; } catch { throw; } } catch (Exception e) { WriteLine("caught " + e.GetType()); }
                break;
            case "memory":
                var hoard = new List<byte[]>();
                try { while (true) hoard.Add(new byte[100_000]); } catch (OutOfMemoryException) { hoard.Clear(); WriteLine("recovered " + new byte[1_000_000].Length); }
                break;
            case "named":
                using (var a = new Mutex(true, "cil-test-" + Environment.ProcessId, out bool made)) using (var b = new Mutex(false, "cil-test-" + Environment.ProcessId, out bool again))
                { WriteLine($"{made} {again}"); OnThread(() => WriteLine(b.WaitOne(5))); a.ReleaseMutex(); OnThread(() => { WriteLine(b.WaitOne(5)); b.ReleaseMutex(); }); }
                WriteLine(Mutex.TryOpenExisting("cil-test-" + Environment.ProcessId, out _));
                break;
        }
    }
}
