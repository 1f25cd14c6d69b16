static unsafe class TypesTests
{
    public class Outer<T> where T : IComparable<T>, new() { public class Inner<U> { } public enum Mode : short { A = -1, B = 3 } }
    [Guid("0f8fad5b-d9cb-469f-a165-70867728950e")] interface IShape { int Sides { get; } string Name() => "shape"; static abstract int Zero(); }
    struct Square : IShape { public int Sides => 4; public static int Zero() => 0; }
    [Flags] enum Bits : ulong { None, One = 1, High = 1UL << 63 }
    [StructLayout(LayoutKind.Explicit, Pack = 2, Size = 24)] struct Laid { [FieldOffset(4)] public int X; }
    class Constrained<T> where T : struct { }
    static volatile int flag;
    static delegate* unmanaged[Cdecl]<int, ref long, void> pointer;

    public static void Run()
    {
        foreach (var t in new[] {
            typeof(int), typeof(void), typeof(string), typeof(object), typeof(int?), typeof(int[]), typeof(int[,]), typeof(int).MakeArrayType(1),
            typeof(int*), typeof(int).MakeByRefType(), typeof(List<>), typeof(Dictionary<string, int[]>), typeof(Outer<>.Inner<>),
            typeof(Outer<int>.Inner<string>[]), typeof(Outer<int>.Mode), typeof(Outer<>).GetGenericArguments()[0], typeof(IShape), typeof(Square),
            typeof(Action<int>), typeof(Span<byte>), typeof(TypedReference), typeof(delegate*<int, string>), typeof(Enum), typeof(nint),
            typeof(List<>).GetInterfaces()[0], typeof(Array).GetMethod("Empty").GetGenericArguments()[0], typeof(List<>).MakeArrayType() })
        {
            Show(() => new object[] { t.Name, t.ToString(), t.FullName, t.AssemblyQualifiedName, t.Namespace, t.BaseType, t.DeclaringType });
            Show(() => new object[] { t.Attributes, t.IsValueType, t.IsPrimitive, t.IsEnum, t.IsClass, t.IsInterface, t.IsVisible, t.IsByRefLike });
            Show(() => new object[] { t.IsGenericType, t.IsGenericTypeDefinition, t.ContainsGenericParameters, t.GetGenericArguments(), t.GetElementType() });
            Show(() => new object[] { Type.GetTypeCode(t), t.MetadataToken, t.Module.Name, t.IsSZArray, t.IsCollectible });
            Show(() => t.GetInterfaces());
        }
        Show(() => typeof(Outer<>).GetGenericArguments()[0].GetGenericParameterConstraints());
        Show(() => typeof(Outer<>).GetGenericArguments()[0].GenericParameterAttributes);
        Show(() => typeof(Array).GetMethod("Empty").GetGenericArguments()[0].DeclaringMethod);
        Show(() => typeof(IShape).GUID);
        Show(() => typeof(Square).GetInterfaceMap(typeof(IShape)).TargetMethods.Select(m => m.DeclaringType + "." + m.Name));
        Show(() => typeof(Square).GetInterfaceMap(typeof(IDisposable)));
        Show(() => typeof(StringComparer).GetInterfaceMap(typeof(IComparer<string>)).TargetMethods);
        Show(() => typeof(TypesTests).GetNestedTypes(Everything).Where(t => t.Name[0] != '<'));
        Show(() => (typeof(Laid).StructLayoutAttribute.Pack, typeof(Laid).StructLayoutAttribute.Size, typeof(Laid).GetField("X").GetCustomAttribute<FieldOffsetAttribute>().Value));
        Show(() => typeof(TypesTests).GetField(nameof(flag), Everything).GetRequiredCustomModifiers());
        var modified = typeof(TypesTests).GetField(nameof(pointer), Everything).GetModifiedFieldType();
        Show(() => new object[] { modified.IsUnmanagedFunctionPointer, modified.GetFunctionPointerCallingConventions(), modified.GetFunctionPointerParameterTypes() });

        Show(() => typeof(Dictionary<,>).MakeGenericType(typeof(int), typeof(Square)));
        ShowKind(() => typeof(Constrained<>).MakeGenericType(typeof(string)));
        ShowKind(() => typeof(Outer<>).MakeGenericType(typeof(object)));
        ShowKind(() => typeof(List<>).MakeGenericType(typeof(Span<int>)));
        Show(() => typeof(List<>).MakeGenericType(typeof(int*)));
        ShowKind(() => typeof(int).MakeByRefType().MakeByRefType());
        ShowKind(() => typeof(int).MakeByRefType().MakeArrayType());
        ShowKind(() => typeof(Span<int>).MakeArrayType());
        ShowKind(() => typeof(int).MakeArrayType(33));

        foreach (var name in new[] { "System.Int32", "System.Int32[,][]", "TypesTests+Outer`1+Inner`1[[System.Int32],[System.Uri, System.Runtime]]",
            "System.Collections.Generic.List`1[System.String], mscorlib", "Nope", "Nope, Nowhere", "TypesTests+Nope", "System.Linq.Enumerable, System.Linq" })
        {
            Show(() => Type.GetType(name));
            Show(() => Type.GetType(name, true));
        }
        Show(() => Type.GetType("typestests+SQUARE", true, true));

        var all = new[] { typeof(object), typeof(int), typeof(uint), typeof(int?), typeof(int[]), typeof(uint[]), typeof(string[]), typeof(IList<object>), typeof(IEnumerable<string>),
            typeof(IEnumerable<object>), typeof(Array), typeof(ValueType), typeof(IComparable), typeof(Bits), typeof(int*), typeof(uint*), typeof(Outer<>).GetGenericArguments()[0] };
        foreach (var to in all) Show(() => string.Concat(all.Select(from => to.IsAssignableFrom(from) ? '1' : '0')));

        Show(() => Enum.GetNames<Bits>());
        Show(() => Enum.GetValues<Outer<int>.Mode>());
        Show(() => (Bits.One | Bits.High, Enum.Parse<Bits>("high", true), (Outer<int>.Mode)(-1), Enum.GetUnderlyingType(typeof(Bits))));
        Show(() => Array.CreateInstance(typeof(string), [2], [5]).GetType());
        Show(() => Array.CreateInstance(typeof(Bits), 2, 1));
        Show(() => Array.CreateInstanceFromArrayType(typeof(int[,]), [1, 2], [3, 4]).GetUpperBound(1));
        Show(() => Array.CreateInstance(typeof(void), 1));
        Show(() => Array.CreateInstance(typeof(List<>), 1));
        Show(() => RuntimeHelpers.SizeOf(typeof(Laid).TypeHandle));
    }
}
