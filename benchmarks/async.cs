// Async: calls that finish at once, calls that yield, and a channel between two tasks.
using System;
using System.Threading.Channels;
using System.Threading.Tasks;

static class Async
{
    static async ValueTask<int> Step(int n)
    {
        if (n % 64 == 0) await Task.Yield();
        return n & 15;
    }

    static async Task<long> Tree(int depth, int n) => depth == 0 ? await Step(n) : await Tree(depth - 1, 2 * n) + await Tree(depth - 1, 2 * n + 1);

    static async Task Main()
    {
        long total = await Tree(22, 1);
        var channel = Channel.CreateBounded<int>(64);
        Task producer = Task.Run(async () =>
        {
            for (int i = 0; i < 2000000; i++) await channel.Writer.WriteAsync(i);
            channel.Writer.Complete();
        });
        await foreach (int item in channel.Reader.ReadAllAsync()) total += item;
        await producer;
        Console.WriteLine(total);
    }
}
