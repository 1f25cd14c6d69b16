using System.Linq.Expressions;
using System.Reflection.Emit;

public static class EmitTests
{
    public interface IGreeter { string Greet(string name); T Echo<T>(T value); }
    public class Recorder : DispatchProxy { protected override object Invoke(MethodInfo method, object[] args) => method.Name == "Echo" ? args[0] : "hi " + args[0]; }
    interface IHidden { int Secret(); }
    public class Counter : DispatchProxy { protected override object Invoke(MethodInfo method, object[] args) => 7; }
    static int secret = 5;

    static DynamicMethod Parity(string name) => new(name, typeof(bool), [typeof(int)], typeof(EmitTests));

    static void CountDown(DynamicMethod method, bool atZero, MethodInfo next)
    {
        var il = method.GetILGenerator();
        var more = il.DefineLabel();
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Brtrue, more);
        il.Emit(OpCodes.Ldc_I4, atZero ? 1 : 0); il.Emit(OpCodes.Ret);
        il.MarkLabel(more);
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Ldc_I4_1); il.Emit(OpCodes.Sub); il.EmitCall(OpCodes.Call, next, null); il.Emit(OpCodes.Ret);
    }

    static void Methods()
    {
        DynamicMethod even = Parity("Even"), odd = Parity("Odd"), self = Parity("Self");
        CountDown(even, true, odd);
        var isEven = even.CreateDelegate<Func<int, bool>>();
        CountDown(odd, false, even);
        CountDown(self, true, self);
        Show(() => (isEven(100), isEven(7), self.Invoke(null, [3]), self.Invoke(null, [4]), self.Invoke(null, [5]), isEven.Method.Name));

        var guarded = new DynamicMethod("Guarded", typeof(string), [typeof(string), typeof(int)], true);
        var il = guarded.GetILGenerator();
        var result = il.DeclareLocal(typeof(string));
        il.BeginExceptionBlock();
        il.Emit(OpCodes.Ldsfld, typeof(EmitTests).GetField(nameof(secret), Everything)); il.Emit(OpCodes.Ldarg_1); il.Emit(OpCodes.Div);
        il.Emit(OpCodes.Box, typeof(int)); il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Call, typeof(string).GetMethod("Concat", [typeof(object), typeof(object)])); il.Emit(OpCodes.Stloc, result);
        il.BeginCatchBlock(typeof(ArithmeticException)); il.Emit(OpCodes.Callvirt, typeof(Exception).GetProperty("StackTrace").GetMethod); il.Emit(OpCodes.Stloc, result);
        il.BeginFinallyBlock(); il.EmitWriteLine("finally");
        il.EndExceptionBlock();
        il.Emit(OpCodes.Ldloc, result); il.Emit(OpCodes.Ret);
        var bound = guarded.CreateDelegate<Func<int, string>>(" bound");
        Show(() => new[] { bound(2), bound(0) });

        var invalid = new DynamicMethod("Invalid", typeof(int), []);
        invalid.GetILGenerator().Emit(OpCodes.Ret);
        ShowKind(() => invalid.CreateDelegate<Func<int>>()());

        var raw = new DynamicMethod("Raw", typeof(string), []);
        var info = raw.GetDynamicILInfo();
        info.SetLocalSignature(SignatureHelper.GetLocalVarSigHelper().GetSignature());
        info.SetCode([0x72, .. BitConverter.GetBytes(info.GetTokenFor("raw")), 0x2A], 1);
        Show(() => raw.Invoke(null, null));

        Expression<Func<int, Func<decimal?, string>>> tree = n => d => $"{(d + n) ?? 0} {new List<int> { n }.Select(x => x * n).Single()}";
        Show(() => tree.Compile()(3)(1.5m));
        Show(() => { dynamic bag = new System.Dynamic.ExpandoObject(); bag.N = 2; bag.F = (Func<int, int>)(n => n * 21); return bag.F(bag.N) + "!".Length; });
    }

    static void Types()
    {
        var assembly = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Made, Version=1.2.0.0"), AssemblyBuilderAccess.Run);
        var module = assembly.DefineDynamicModule("Made");
        var colour = module.DefineEnum("N.Colour", TypeAttributes.Public, typeof(byte));
        colour.DefineLiteral("Red", (byte)1);
        var box = module.DefineType("N.Box`1", TypeAttributes.Public, null, [typeof(IDisposable)]);
        var inner = box.DefineNestedType("Inner", TypeAttributes.NestedPublic | TypeAttributes.Sealed | TypeAttributes.ExplicitLayout, typeof(ValueType));
        var t = box.DefineGenericParameters("T")[0];
        var value = box.DefineField("Value", t, FieldAttributes.Public);
        inner.DefineField("X", typeof(int), FieldAttributes.Public).SetOffset(4);
        var items = box.DefineField("Items", typeof(List<>).MakeGenericType(t), FieldAttributes.Public);
        colour.DefineLiteral("Blue", (byte)2);

        var get = box.DefineMethod("get_Item", MethodAttributes.Public | MethodAttributes.SpecialName, t, [typeof(int)]);
        get.DefineParameter(1, ParameterAttributes.Optional, "index").SetConstant(3);
        var il = get.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Ldfld, value); il.Emit(OpCodes.Ret);
        box.DefineProperty("Item", 0, t, [typeof(int)]).SetGetMethod(get);
        var dispose = box.DefineMethod("Close", MethodAttributes.Private | MethodAttributes.Virtual | MethodAttributes.Final);
        il = dispose.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Newobj, TypeBuilder.GetConstructor(items.FieldType, typeof(List<>).GetConstructor([]))); il.Emit(OpCodes.Stfld, items); il.Emit(OpCodes.Ret);
        box.DefineMethodOverride(dispose, typeof(IDisposable).GetMethod("Dispose"));
        box.SetCustomAttribute(new CustomAttributeBuilder(typeof(ObsoleteAttribute).GetConstructor([typeof(string)]), ["old"]));
        box.SetCustomAttribute(new CustomAttributeBuilder(typeof(SerializableAttribute).GetConstructor([]), []));
        assembly.SetCustomAttribute(new CustomAttributeBuilder(typeof(AssemblyTitleAttribute).GetConstructors()[0], ["title"]));

        Show(() => module.GetType("N.Box`1") is TypeBuilder);
        Type made = box.CreateType(), colours = colour.CreateType();
        Show(() => Marshal.SizeOf(inner.CreateType()));
        Show(() => new object[] { made.AssemblyQualifiedName, made.Assembly.IsDynamic, made.Assembly.Location, made.GetCustomAttributes(), made.Assembly.GetCustomAttributes(), Enum.GetNames(colours), made.Assembly.GetTypes() });
        Show(() => made.GetMembers(Everything | BindingFlags.DeclaredOnly).Select(m => m.ToString()).Order());
        Show(() => made.GetMethod("get_Item").GetParameters()[0].DefaultValue);
        Show(() => { dynamic instance = Activator.CreateInstance(made.MakeGenericType(colours)); ((IDisposable)instance).Dispose(); return new object[] { instance.Value, instance.Items.GetType() }; });

        var data = module.DefineInitializedData("Data", [1, 2, 3, 4], FieldAttributes.Static);
        var global = module.DefineGlobalMethod("Read", MethodAttributes.Public | MethodAttributes.Static, typeof(int), []);
        il = global.GetILGenerator();
        il.Emit(OpCodes.Ldsflda, data); il.Emit(OpCodes.Ldind_I4); il.Emit(OpCodes.Ret);
        module.CreateGlobalFunctions();
        Show(() => module.GetMethod("Read").Invoke(null, null));

        var other = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Other"), AssemblyBuilderAccess.RunAndCollect).DefineDynamicModule("Other");
        var derived = other.DefineType("Derived", TypeAttributes.Public, made.MakeGenericType(typeof(string)));
        derived.DefinePInvokeMethod("abs", "libc", MethodAttributes.Public | MethodAttributes.Static, CallingConventions.Standard, typeof(int), [typeof(int)], CallingConvention.Cdecl, CharSet.Ansi)
            .SetImplementationFlags(MethodImplAttributes.PreserveSig);
        Show(() => (Activator.CreateInstance(derived.CreateType()), derived.CreateType().GetMethod("abs").Invoke(null, [-4])));
        ShowKind(() => other.DefineType("Lacking", TypeAttributes.Public, null, [typeof(IDisposable)]).CreateType());

        TypeBuilder late = other.DefineType("Late", TypeAttributes.Public | TypeAttributes.Sealed, typeof(ValueType)), holder = other.DefineType("Holder");
        holder.DefineField("Value", late, FieldAttributes.Public);
        AppDomain.CurrentDomain.TypeResolve += (_, e) => { late.DefineField(e.Name, typeof(Guid), FieldAttributes.Public); return late.CreateType().Assembly; };
        Show(() => holder.CreateType().GetField("Value").FieldType is var held ? (held.GetFields()[0], RuntimeHelpers.SizeOf(held.TypeHandle)) : null);

        var greeter = DispatchProxy.Create<IGreeter, Recorder>();
        Show(() => (greeter.Greet("you"), greeter.Echo(2.5), DispatchProxy.Create<IHidden, Counter>().Secret()));
    }

    public static void Run()
    {
        Methods();
        Types();
    }
}
