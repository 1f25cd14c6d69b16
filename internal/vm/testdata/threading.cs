// Threads, monitors and wait handles, with collections going on.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using static System.Console;

static class Program
{
    [ThreadStatic] static string mine;
    static volatile bool stop;

    static Thread Go(Action body) { var t = new Thread(() => body()); t.Start(); return t; }
    static void Try(Action body) { try { body(); WriteLine("fine"); } catch (Exception e) { WriteLine(e.GetType().Name); } }
    static void Deep(object gate, int n) { lock (gate) { if (n > 0) Deep(gate, n - 1); else GC.Collect(); } }

    static void Contention()
    {
        object gate = new();
        int hash = RuntimeHelpers.GetHashCode(gate);
        long total = 0;
        var spinner = Go(() => { while (!stop) { } });
        var workers = Enumerable.Range(0, 4).Select(n => Go(() =>
        {
            mine = "thread " + n;
            for (int i = 0; i < 20000; i++)
            {
                lock (gate) total += new int[4].Length;
                if (i % 5000 == 0) GC.Collect();
            }
            if (mine != "thread " + n) WriteLine("lost a thread static");
        })).ToArray();
        foreach (var worker in workers) worker.Join();
        stop = true;
        spinner.Join();
        Deep(gate, 5000);
        WriteLine($"{total} {hash == RuntimeHelpers.GetHashCode(gate)} {Monitor.IsEntered(gate)} {mine == null}");
    }

    static void Pulses()
    {
        object gate = new();
        int turn = 0;
        var players = Enumerable.Range(0, 3).Select(n => Go(() =>
        {
            for (int round = 0; round < 200; round++)
                lock (gate) lock (gate) { while (turn % 3 != n) Monitor.Wait(gate); turn++; Monitor.PulseAll(gate); }
        })).ToArray();
        foreach (var player in players) player.Join();
        lock (gate)
        {
            WriteLine($"{turn} {Monitor.Wait(gate, 5)} {Monitor.IsEntered(gate)}");
            Go(() => WriteLine($"{Monitor.TryEnter(gate)} {Monitor.TryEnter(gate, 5)}")).Join();
        }
        Try(() => Monitor.Pulse(gate));
    }

    static void States()
    {
        var sleeper = new Thread(() => Try(() => Thread.Sleep(Timeout.Infinite))) { IsBackground = true };
        WriteLine(sleeper.ThreadState);
        Try(sleeper.Join);
        sleeper.Start();
        while (!sleeper.ThreadState.HasFlag(ThreadState.WaitSleepJoin)) Thread.Yield();
        WriteLine(sleeper.Join(1));
        sleeper.Interrupt();
        sleeper.Join();
        WriteLine($"{sleeper.ThreadState} {sleeper.IsAlive} {Environment.CurrentManagedThreadId}");
        Try(sleeper.Start);
        Try(() => _ = sleeper.Priority);
    }

    static void Handles()
    {
        var auto = new AutoResetEvent(true);
        var manual = new ManualResetEvent(false);
        var slots = new Semaphore(1, 2);
        WriteLine($"{WaitHandle.WaitAll([auto, manual], 1)} {WaitHandle.WaitAny([manual, auto])} {auto.WaitOne(0)} {slots.Release()}");
        Try(() => slots.Release());
        var waiter = Go(() => WriteLine(WaitHandle.WaitAll([auto, manual, slots])));
        manual.Set();
        auto.Set();
        waiter.Join();
        var mutex = new Mutex();
        Go(() => mutex.WaitOne()).Join();
        Try(() => mutex.WaitOne());
        Try(mutex.ReleaseMutex);
        Try(mutex.ReleaseMutex);
        Try(() => WaitHandle.WaitAll([auto, auto], 0));
        WriteLine(WaitHandle.SignalAndWait(auto, auto, 0, false));
    }

    static async Task Pool()
    {
        var squares = await Task.WhenAll(Enumerable.Range(0, 50).Select(async n => { await Task.Delay(n % 3); return n * n; }));
        using var timeout = new CancellationTokenSource(5);
        try { await Task.Delay(Timeout.Infinite, timeout.Token); } catch (TaskCanceledException) { WriteLine("cancelled"); }
        var registered = new TaskCompletionSource<bool>();
        ThreadPool.RegisterWaitForSingleObject(new ManualResetEvent(true), (_, timedOut) => registered.SetResult(timedOut), null, -1, true);
        WriteLine($"{squares.Sum()} {await registered.Task}");
    }

    static void Main()
    {
        Contention(); Pulses(); States(); Handles(); Pool().Wait();
        AppDomain.CurrentDomain.ProcessExit += (_, _) => WriteLine("exit");
        new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }.Start();
        Go(() => { Thread.Sleep(20); WriteLine("after Main"); });
    }
}
