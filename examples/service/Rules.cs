using System;

namespace Shop;

public record Price(decimal Net, decimal Tax);

public static class Rules
{
    public static Price Quote(decimal total, string country)
    {
        decimal net = total >= 100 ? total * 0.9m : total;
        return new(net, net * country switch
        {
            "NO" => 0.25m,
            "DE" => 0.19m,
            _ => throw new ArgumentException("We do not deliver there."),
        });
    }
}
