// Prints the size and field offsets of the types here and in the core library.
using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

foreach (var (name, assembly) in new[] { ("own", Assembly.GetExecutingAssembly()), ("core", typeof(object).Assembly) })
foreach (var type in assembly.GetTypes())
{
    if (type.ContainsGenericParameters || type.IsInterface || type == typeof(void)) continue;
    var line = $"{name} {type.MetadataToken}";
    if (type.IsValueType) line += $" size {RuntimeHelpers.SizeOf(type.TypeHandle)}";
    var all = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    foreach (var field in type.GetFields(all).OrderBy(f => f.MetadataToken))
        line += $" {Offset(field) - (type.IsValueType ? 0 : 8)}";
    Console.WriteLine(line);
}

// The address of the field in an imaginary instance, which is never read.
static long Offset(FieldInfo field)
{
    var method = new DynamicMethod("", typeof(long), [typeof(byte[])], typeof(Program), true);
    var il = method.GetILGenerator();
    foreach (var toField in new[] { true, false })
    {
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldc_I4_0);
        il.Emit(OpCodes.Ldelema, typeof(byte));
        if (toField) il.Emit(OpCodes.Ldflda, field);
    }
    il.Emit(OpCodes.Sub);
    il.Emit(OpCodes.Conv_I8);
    il.Emit(OpCodes.Ret);
    return method.CreateDelegate<Func<byte[], long>>()(new byte[1]);
}

[InlineArray(5)] struct Five { short element; }
[InlineArray(3)] struct Pairs { (object, byte) element; }
ref struct Cursor { byte tag; ref int at; Span<char> rest; Five five; }
ref struct Window { byte tag; Span<char> rest; short end; }
