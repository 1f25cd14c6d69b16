using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Zoo;

public enum Small : short { Low = -2 }

public class NoteAttribute(Small size, string[] tags, object any) : Attribute
{
    public Type Kind;
    public AttributeTargets Targets { get; set; }
}

public class TypedAttribute<T>(T value) : Attribute;

[Note(Small.Low, new[] { "a", null }, 1.5, Kind = typeof(Cage<>), Targets = AttributeTargets.Field)]
[Typed<long>(-7)]
public class Cage<T> : IDisposable where T : IComparable
{
    public const int Bars = 12;
    public class Door { public class Hinge; }
    public event Action Opened;
    public int Size { get; set; }
    void IDisposable.Dispose() { }
}

public static class Keeper
{
    [DllImport("libzoo", EntryPoint = "feed")]
    static extern void Feed([MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.I2, SizeParamIndex = 1)] short[] food, int n);

    public static int Count(List<int[,]> cages)
    {
        int total = 0;
        try { total = cages.Count; }
        catch (NullReferenceException) { total = -1; }
        return total;
    }
}
