using System.Buffers;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Immutable;
using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Data;
using System.Diagnostics;
using System.Diagnostics.Metrics;
using System.Numerics;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime.Intrinsics;
using System.Runtime.Serialization;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.RegularExpressions;
using System.Threading.Channels;
using System.Threading.Tasks;
using System.Threading.Tasks.Dataflow;
using System.Xml.Linq;
using System.Xml.Serialization;
using System.Xml.XPath;

// A little of many of the library's namespaces.
public static class LibrariesTests
{
    [DataContract]
    public record Order
    {
        [DataMember, Range(1, 9)] public int Count { get; set; }
        [DataMember, Required, DefaultValue("x")] public string Name { get; set; }
        [DataMember, JsonConverter(typeof(JsonStringEnumConverter))] public DayOfWeek Day { get; set; }
        [DataMember] public List<decimal> Prices { get; set; }
    }

    static T Total<T>(params ReadOnlySpan<T> values) where T : INumber<T> { var sum = T.Zero; foreach (var v in values) sum += v; return sum; }

    public static void Run()
    {
        var order = new Order { Count = 12, Name = "<é>", Day = DayOfWeek.Friday, Prices = [1.50m, 2m] };
        Show(() => JsonSerializer.Serialize(JsonSerializer.Deserialize<Order>(JsonSerializer.Serialize(order))));
        Show(() => { var text = new StringWriter(); new XmlSerializer(typeof(Order)).Serialize(text, order); return text; });
        Show(() => { var data = new MemoryStream(); new DataContractSerializer(typeof(Order)).WriteObject(data, order); return Encoding.UTF8.GetString(data.ToArray()); });
        Show(() => XDocument.Parse("<a><b n='1'/><b n='2'>t</b></a>").XPathSelectElement("//b[@n>1]"));
        Show(() => { var results = new List<ValidationResult>(); Validator.TryValidateObject(order, new(order), results, true); return results; });
        Show(() => TypeDescriptor.GetProperties(order).Cast<PropertyDescriptor>().Select(p => p.Converter.ConvertToInvariantString(p.GetValue(order))));
        Show(() => { var table = new DataTable { Columns = { { "n", typeof(int) } }, Rows = { 1, 5, 9 } }; return table.Compute("Avg(n)", "n > 1"); });
        Show(() => new[] { RegexOptions.None, RegexOptions.NonBacktracking, RegexOptions.Compiled }.Select(o => Regex.Replace("ab12 cd345", @"(\p{L}+)(\d+)", "$2$1", o)));

        Show(() => new object[] { BigInteger.ModPow(7, BigInteger.Pow(10, 40), BigInteger.Parse("1000000000000000000000007")), Complex.Sqrt(-4), Total<Half>((Half)1, (Half)0.5), Total<Int128>(long.MaxValue, long.MaxValue), Total(0.1m, 0.2m) });
        Show(() => new object[] { Vector3.Transform(Vector3.UnitX, Matrix4x4.CreateScale(2) * Matrix4x4.CreateTranslation(1, 2, 3)), Vector128.Create(1, 2, 3, 4) * 3, Vector256.Sum(Vector256.Create(1.5)), BitOperations.PopCount(255u) });
        Show(() => new object[] { ImmutableSortedDictionary<int, string>.Empty.Add(2, "b").Add(1, "a"), new[] { "x", "yy" }.ToFrozenSet().Contains("yy"), new PriorityQueue<string, int>([("p", 2), ("q", 1)]).Dequeue() });
        Show(() => "find the needle".AsSpan().IndexOfAny(SearchValues.Create(["needle", "hay"], StringComparison.OrdinalIgnoreCase)));
        Show(() => { Encoding.RegisterProvider(CodePagesEncodingProvider.Instance); return Encoding.GetEncoding("shift_jis").GetBytes("日本"); });
        Show(() => new object[] { new Random(4).Next(), DateOnly.Parse("2020-02-29").AddYears(1), TimeSpan.Parse("1.02:03:04") * 1.5, new Uri("http://a.example/b/../c d?e#f").AbsoluteUri, Guid.CreateVersion7().Version });
        Show(() => { using var image = new PEReader(File.OpenRead(typeof(Program).Assembly.Location)); return image.GetMetadataReader().TypeDefinitions.Count; });
        Show(() => Enumerable.Range(1, 6).AsQueryable().Where(n => n % 2 == 0).GroupBy(n => n > 2).Select(g => g.Sum()));

        Show(() => Enumerable.Range(0, 1000).AsParallel().Where(n => n % 3 == 0).OrderBy(n => -n).Take(3));
        Show(() => { var counts = new ConcurrentDictionary<int, int>(); Parallel.For(0, 999, i => counts.AddOrUpdate(i % 3, 1, (_, n) => n + 1)); return counts.OrderBy(p => p.Key); });
        Show(() => { var channel = Channel.CreateBounded<int>(1); Task.Run(async () => { for (int i = 0; i < 4; i++) await channel.Writer.WriteAsync(i); channel.Writer.Complete(); }); return channel.Reader.ReadAllAsync().ToListAsync().AsTask().Result; });
        Show(() => { var block = new TransformBlock<int, int>(n => n * n); block.Post(7); return block.Receive(); });
        Show(() =>
        {
            long total = 0;
            using var meter = new Meter("test");
            using var listener = new MeterListener { InstrumentPublished = (i, l) => { if (i.Meter == meter) l.EnableMeasurementEvents(i); } };
            listener.SetMeasurementEventCallback<long>((_, n, _, _) => total += n);
            listener.Start();
            meter.CreateCounter<long>("hits").Add(3);
            using var activity = new Activity("work").Start();
            return (total, Activity.Current.OperationName);
        });
    }
}
