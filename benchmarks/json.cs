// System.Text.Json: serialising by reflection, deserialising, and walking a document.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

record Line(string Product, int Count, double Price);

record Order(int Id, string Customer, DateTime Placed, List<Line> Lines, Dictionary<string, string> Notes);

static class Json
{
    static void Main()
    {
        List<Order> orders = Enumerable.Range(0, 300).Select(i => new Order(i, "customer " + i, new DateTime(2020, 1, 1).AddHours(i),
            Enumerable.Range(0, i % 9).Select(j => new Line("product " + j, i * j, i / 8.0)).ToList(), new() { ["gift"] = "é" + i })).ToList();
        long total = 0;
        for (int round = 0; round < 600; round++)
        {
            string text = JsonSerializer.Serialize(orders);
            total += JsonSerializer.Deserialize<List<Order>>(text).Sum(order => order.Lines.Count);
            using JsonDocument document = JsonDocument.Parse(text);
            total += document.RootElement.EnumerateArray().Sum(order => order.GetProperty("Id").GetInt32());
        }
        Console.WriteLine(total);
    }
}
