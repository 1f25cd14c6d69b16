// C that gives up ends the process by its signal, with nothing more printed.
static class AbortTests
{
    [DllImport("libc")] static extern int setrlimit(int resource, in Int128 limits);
    [DllImport("libc")] static extern void abort();

    public static void Run()
    {
        const int coreDumpSize = 4;
        Console.WriteLine(setrlimit(coreDumpSize, 0));
        abort();
    }
}
