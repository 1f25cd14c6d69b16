using System.Diagnostics;
using System.Threading;

static class ProcessesTests
{
    [DllImport("libc")] static extern int kill(int process, int signal);

    static void Raise(int signal) => kill(Environment.ProcessId, signal);

    public static void Run()
    {
        Environment.SetEnvironmentVariable("GREETING", "inherited");
        using (var shell = Process.Start(new ProcessStartInfo("sh", ["-c", "read line; echo $GREETING $line; pwd >&2; exit 3"])
            { RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true, WorkingDirectory = "/" }))
        {
            shell.StandardInput.WriteLine("typed");
            Show(() => (shell.StandardOutput.ReadToEnd().Trim(), shell.StandardError.ReadToEnd().Trim(), shell.WaitForExit(10_000), shell.ExitCode));
        }
        using (var sleeper = Process.Start("sleep", "60"))
        {
            sleeper.Kill();
            sleeper.WaitForExitAsync().Wait();
            Show(() => sleeper.ExitCode);
        }
        ShowKind(() => Process.Start("/nowhere/at/all"));
        Show(() => (Process.GetCurrentProcess().Id == Environment.ProcessId, Process.GetCurrentProcess().WorkingSet64 > 0));

        using var heard = new SemaphoreSlim(0);
        Console.CancelKeyPress += (_, e) => { Console.WriteLine(e.SpecialKey); e.Cancel = true; heard.Release(); };
        Raise(3);
        heard.Wait();
        using (PosixSignalRegistration.Create(PosixSignal.SIGTERM, context => { Console.WriteLine(context.Signal); context.Cancel = true; heard.Release(); }))
        {
            Raise(15);
            heard.Wait();
        }
        using var ignored = PosixSignalRegistration.Create(PosixSignal.SIGTERM, context => Console.WriteLine("and now it ends"));
        Raise(15);
        Thread.Sleep(10_000);
        Console.WriteLine("still here");
    }
}
