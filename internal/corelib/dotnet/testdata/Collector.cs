using System.Runtime;

static class CollectorTests
{
    static object kept;

    static int[] Ages(params int[] collections)
    {
        kept = new int[3];
        return [Age(), .. collections.Select(generation => { GC.Collect(generation); return Age(); })];
    }

    [MethodImpl(MethodImplOptions.NoInlining)] static int Age() => GC.GetGeneration(kept);

    static int[] Counts() => [GC.CollectionCount(0), GC.CollectionCount(1), GC.CollectionCount(2)];

    public static void Run()
    {
        GC.Collect();
        Show(() => Ages(2, 2, 2));
        Show(() => Ages(0, 0, 1));
        Show(() => (GC.GetGeneration(new byte[100_000]), GC.GetGeneration("literal")));
        Show(() => { var before = Counts(); GC.Collect(1); return Counts().Zip(before, (a, b) => a - b); });
        Show(() => { GC.Collect(); return (GC.GetGCMemoryInfo().Generation, GC.GetGCMemoryInfo().PromotedBytes > 0); });
        Show(() =>
        {
            bool started = GC.TryStartNoGCRegion(32 << 20);
            int before = GC.CollectionCount(0);
            for (int i = 0; i < 20_000; i++) kept = new byte[1000];
            var during = (GC.CollectionCount(0) - before, GCSettings.LatencyMode);
            GC.EndNoGCRegion();
            return (started, during, GCSettings.LatencyMode);
        });
        Show(() => { GC.EndNoGCRegion(); return 0; });
        Show(() => { GC.TryStartNoGCRegion(1000); GC.Collect(); GC.EndNoGCRegion(); return 0; });
    }
}
