using System;
using System.Globalization;

namespace Shop;

public record Price(double Net, double Tax);

public static class Rules
{
    public static Price Quote(string total, string country)
    {
        double net = double.Parse(total, CultureInfo.InvariantCulture);
        if (net >= 100) net *= 0.9;
        return new(net, net * country switch
        {
            "NO" => 0.25,
            "DE" => 0.19,
            _ => throw new ArgumentException("We do not deliver there."),
        });
    }
}
