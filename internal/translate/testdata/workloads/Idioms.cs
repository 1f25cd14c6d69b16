// Everyday C# that only a good compiler makes cheap: interfaces, records, delegates and boxes.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

static class Idioms
{
    static long Total(IEnumerable<int> values)
    {
        long total = 0;
        foreach (int value in values) total += value;
        return total;
    }

    static int Rises(IList<int> values)
    {
        int rises = 0;
        for (int i = 1; i < values.Count; i++) if (values[i] > values[i - 1]) rises++;
        return rises;
    }

    public static long Enumerate(int rounds)
    {
        List<int>[] lists = Enumerable.Range(0, 500).Select(n => Enumerable.Range(n, n % 40).ToList()).ToArray();
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            foreach (List<int> list in lists)
                sum += Total(list) + Rises(list) + list.Count(n => n > round) + (list.Exists(n => n == round) ? 1 : 0);
        return sum;
    }

    enum Status { Open, Paid, Void }

    sealed record Invoice(int Number, string Customer, Status Status, DateTime Due, double? Discount);

    public static long Records(int rounds)
    {
        var noise = new Noise(6);
        Invoice[] invoices = Enumerable.Range(0, 20000).Select(_ => new Invoice(noise.Next(300), "c" + noise.Next(10),
            (Status)noise.Next(3), new DateTime(2020, 1, 1).AddDays(noise.Next(4) * 30), noise.Next(2) == 0 ? null : 0.1)).ToArray();
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            var distinct = new HashSet<Invoice>(invoices);
            foreach (Invoice invoice in invoices)
                if (distinct.Contains(invoice with { Status = Status.Paid })) sum += invoice.Due.Month + (int)(10 * (invoice.Discount ?? 1));
        }
        return sum;
    }

    sealed class Sensor
    {
        int level;
        public event EventHandler<int> Changed;

        public int Level
        {
            get => level;
            set { if (level != value) Changed?.Invoke(this, level = value); }
        }
    }

    static T Apply<T>(T seed, int times, Func<T, T> step)
    {
        for (int i = 0; i < times; i++) seed = step(seed);
        return seed;
    }

    public static long Events(int rounds)
    {
        long sum = 0, peaks = 0;
        var sensor = new Sensor();
        sensor.Changed += (_, level) => sum += level;
        sensor.Changed += (_, level) => peaks += level > 900 ? 1 : 0;
        for (int i = 0; i < rounds * 50000; i++)
            sensor.Level = (Apply(i, 4, n => n * 3 + 1) ^ Apply(i, 4, n => n >> 1) ^ Apply(i, 4, n => n + 7)) & 1023;
        return sum + peaks;
    }

    static object Add(object a, object b) => (a, b) switch
    {
        (int x, int y) => (object)(x + y),
        (double x, int y) => x + y,
        _ => Convert.ToDouble(a) + Convert.ToDouble(b),
    };

    public static long Boxing(int rounds)
    {
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            var values = new ArrayList();
            var table = new Hashtable();
            for (int i = 0; i < 30000; i++) values.Add(i == 20000 ? 0.5 : (object)(i & 255));
            object total = 0;
            foreach (object value in values) table[value] = total = Add(total, value);
            sum += Convert.ToInt64(total) + table.Count;
        }
        return sum;
    }
}
