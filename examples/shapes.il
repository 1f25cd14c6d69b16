// Objects: an interface, two classes that implement it, and a virtual call.
.assembly extern mscorlib {}
.assembly shapes {}

.class interface public IShape
{
    .method public abstract virtual instance int32 Area() {}
}

.class public Rectangle implements IShape
{
    .field private int32 width
    .field private int32 height

    .method public instance void .ctor(int32 width, int32 height)
    {
        ldarg.0             // argument 0 of an instance method is the object
        call instance void [mscorlib]System.Object::.ctor()
        ldarg.0
        ldarg width
        stfld int32 Rectangle::width
        ldarg.0
        ldarg height
        stfld int32 Rectangle::height
        ret
    }

    .method public virtual instance int32 Area()
    {
        ldarg.0
        ldfld int32 Rectangle::width
        ldarg.0
        ldfld int32 Rectangle::height
        mul
        ret
    }
}

.class public Square extends Rectangle
{
    .method public instance void .ctor(int32 side)
    {
        ldarg.0
        ldarg side
        dup
        call instance void Rectangle::.ctor(int32, int32)
        ret
    }
}

.method static void Describe(class IShape shape)
{
    ldstr "{0} has the area {1}"
    ldarg shape
    ldarg shape
    callvirt instance int32 IShape::Area()
    box int32               // WriteLine takes objects
    call void [mscorlib]System.Console::WriteLine(string, object, object)
    ret
}

.method static void Main()
{
    .entrypoint
    ldc.i4.2
    ldc.i4.3
    newobj instance void Rectangle::.ctor(int32, int32)
    call void Describe(class IShape)
    ldc.i4.4
    newobj instance void Square::.ctor(int32)
    call void Describe(class IShape)
    ret
}
