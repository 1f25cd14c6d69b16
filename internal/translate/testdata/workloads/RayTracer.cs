// Small structs by value, virtual calls, nullable results and recursion.
using System;
using System.Collections.Generic;

static class RayTracer
{
    readonly record struct Vec(double X, double Y, double Z)
    {
        public static Vec operator +(Vec a, Vec b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec operator -(Vec a, Vec b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec operator *(Vec a, double k) => new(a.X * k, a.Y * k, a.Z * k);
        public double Dot(Vec b) => X * b.X + Y * b.Y + Z * b.Z;
        public Vec Unit => this * (1 / Math.Sqrt(Dot(this)));
    }

    readonly record struct Ray(Vec Origin, Vec Direction);

    sealed record Hit(Shape Shape, Ray Ray, double Distance);

    abstract class Shape
    {
        public Func<Vec, Vec> Colour;
        public abstract double? Intersect(Ray ray);
        public abstract Vec Normal(Vec at);
    }

    sealed class Sphere(Vec centre, double radius) : Shape
    {
        public override double? Intersect(Ray ray)
        {
            Vec offset = centre - ray.Origin;
            double along = offset.Dot(ray.Direction), inside = radius * radius - (offset.Dot(offset) - along * along);
            return along < 0 || inside < 0 ? null : along - Math.Sqrt(inside);
        }

        public override Vec Normal(Vec at) => (at - centre).Unit;
    }

    sealed class Floor : Shape
    {
        public override double? Intersect(Ray ray) => ray.Direction.Y >= 0 ? null : -ray.Origin.Y / ray.Direction.Y;
        public override Vec Normal(Vec at) => new(0, 1, 0);
    }

    static Hit Nearest(List<Shape> scene, Ray ray)
    {
        Hit nearest = null;
        foreach (Shape shape in scene)
            if (shape.Intersect(ray) is double distance && distance > 1e-6 && (nearest == null || distance < nearest.Distance))
                nearest = new Hit(shape, ray, distance);
        return nearest;
    }

    static Vec Trace(List<Shape> scene, Ray ray, int depth)
    {
        if (Nearest(scene, ray) is not Hit hit) return new Vec(0.1, 0.1, 0.2);
        Vec at = ray.Origin + ray.Direction * hit.Distance, normal = hit.Shape.Normal(at), light = (new Vec(5, 9, -4) - at).Unit;
        Vec colour = Nearest(scene, new Ray(at, light)) == null ? hit.Shape.Colour(at) * Math.Max(0, normal.Dot(light)) : default;
        if (depth == 0) return colour;
        return colour + Trace(scene, new Ray(at, ray.Direction - normal * (2 * normal.Dot(ray.Direction))), depth - 1) * 0.5;
    }

    public static long Run(int rounds)
    {
        var scene = new List<Shape> { new Floor { Colour = p => (Math.Floor(p.X) + Math.Floor(p.Z)) % 2 == 0 ? new Vec(1, 1, 1) : default } };
        for (int i = 0; i < 12; i++) scene.Add(new Sphere(new Vec(i % 4 * 2 - 3, 0.8, i / 4 * 2 + 3), 0.8) { Colour = _ => new Vec(0.9, 0.4, 0.2) });
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            for (int y = 0; y < 400; y++)
                for (int x = 0; x < 600; x++)
                {
                    Vec colour = Trace(scene, new Ray(new Vec(round * 0.1, 2, -2), new Vec(x / 600.0 - 0.5, 0.2 - y / 600.0, 1).Unit), 4);
                    sum += (int)(Math.Min(colour.X + colour.Y + colour.Z, 3) * 85);
                }
        return sum;
    }
}
