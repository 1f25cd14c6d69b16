static class StreamsTests
{
    public static void Run()
    {
        while (Console.ReadLine() is { } line) Console.WriteLine(line.ToUpperInvariant());
        Console.Error.WriteLine(Environment.GetEnvironmentVariable("WHO") + " é");
        Environment.Exit(4);
    }
}
