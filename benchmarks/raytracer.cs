// Ray tracing: structs of doubles, virtual calls, recursion and short-lived objects.
using System;
using System.Collections.Generic;

struct Vec
{
    public double X, Y, Z;
    public Vec(double x, double y, double z) { X = x; Y = y; Z = z; }
    public static Vec operator +(Vec a, Vec b) => new Vec(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vec operator -(Vec a, Vec b) => new Vec(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vec operator *(Vec a, double k) => new Vec(a.X * k, a.Y * k, a.Z * k);
    public double Dot(Vec b) => X * b.X + Y * b.Y + Z * b.Z;
    public Vec Unit() => this * (1 / Math.Sqrt(Dot(this)));
}

struct Ray { public Vec Origin, Direction; }

sealed class Hit { public Shape Shape; public double Distance; }

abstract class Shape
{
    public Vec Colour;
    public double Shine;
    public abstract Hit Intersect(Ray ray);
    public abstract Vec Normal(Vec at);
}

sealed class Sphere : Shape
{
    public Vec Centre;
    public double Radius;
    public override Vec Normal(Vec at) => (at - Centre).Unit();
    public override Hit Intersect(Ray ray)
    {
        Vec to = Centre - ray.Origin;
        double along = to.Dot(ray.Direction), inside = Radius * Radius - (to.Dot(to) - along * along);
        return along < 0 || inside < 0 ? null : new Hit { Shape = this, Distance = along - Math.Sqrt(inside) };
    }
}

sealed class Floor : Shape
{
    public override Vec Normal(Vec at) => new Vec(0, 1, 0);
    public override Hit Intersect(Ray ray) =>
        ray.Direction.Y >= 0 ? null : new Hit { Shape = this, Distance = -ray.Origin.Y / ray.Direction.Y };
}

static class RayTracer
{
    static readonly List<Shape> shapes = new List<Shape>();
    static readonly Vec[] lights = { new Vec(-5, 9, -3), new Vec(6, 7, 1) };

    static Hit Nearest(Ray ray)
    {
        Hit best = null;
        foreach (Shape shape in shapes)
        {
            Hit hit = shape.Intersect(ray);
            if (hit != null && hit.Distance > 1e-6 && (best == null || hit.Distance < best.Distance)) best = hit;
        }
        return best;
    }

    static Vec Trace(Ray ray, int depth)
    {
        Hit hit = Nearest(ray);
        if (hit == null) return new Vec(0.1, 0.1, 0.2);
        Vec at = ray.Origin + ray.Direction * hit.Distance, normal = hit.Shape.Normal(at), colour = new Vec();
        foreach (Vec light in lights)
        {
            Vec toLight = (light - at).Unit();
            if (Nearest(new Ray { Origin = at, Direction = toLight }) == null)
                colour += hit.Shape.Colour * Math.Max(0, normal.Dot(toLight));
        }
        if (depth == 0) return colour;
        var bounce = new Ray { Origin = at, Direction = ray.Direction - normal * (2 * normal.Dot(ray.Direction)) };
        return colour + Trace(bounce, depth - 1) * hit.Shape.Shine;
    }

    static void Main()
    {
        shapes.Add(new Floor { Colour = new Vec(0.5, 0.5, 0.5), Shine = 0.3 });
        for (int i = 0; i < 24; i++)
            shapes.Add(new Sphere { Centre = new Vec(i % 6 * 2 - 5, 0.8, i / 6 * 2.5 + 3), Radius = 0.8, Colour = new Vec(i % 3 * 0.4, 0.3, i % 2), Shine = 0.5 });
        const int size = 1700;
        long sum = 0;
        for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++)
            {
                var ray = new Ray { Origin = new Vec(0, 3, -4), Direction = new Vec(x * 1.4 / size - 0.7, 0.2 - y * 0.9 / size, 1).Unit() };
                Vec colour = Trace(ray, 4);
                sum += (long)(colour.X * 255) + (long)(colour.Y * 255) * 3 + (long)(colour.Z * 255) * 7;
            }
        Console.WriteLine(sum);
    }
}
