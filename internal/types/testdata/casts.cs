// Prints which sample types cast to which, and then which method each call of Who runs.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

var types = typeof(Samples).GetFields().OrderBy(f => f.MetadataToken).Select(f => f.FieldType).ToArray();
foreach (var from in types)
    Console.WriteLine($"{from} {string.Concat(types.Select(to => to.IsAssignableFrom(from) ? '1' : '0'))}");
for (int i = 0; i < types.Length; i++)
for (int j = 0; j < types.Length; j++)
{
    var who = types[j].GetMethod("Who", BindingFlags.Instance | BindingFlags.Public | BindingFlags.DeclaredOnly);
    if (who != null && !types[i].IsAbstract && types[j].IsAssignableFrom(types[i]))
        Console.WriteLine($"{i} {j} {who.Invoke(Activator.CreateInstance(types[i]), null)}");
}

class Samples
{
    public object o; public string s; public ValueType vt; public Enum e; public Array a; public int i; public int? ni; public DayOfWeek day;
    public int[] ai; public uint[] au; public DayOfWeek[] ad; public bool[] ab; public byte[] ay; public char[] ac; public ushort[] aw;
    public long[] al; public nint[] an; public object[] ao; public string[] @as; public string[,] as2; public object[,] ao2; public int[][] aai; public Array[] aa;
    public IComparable[] aic; public ValueType[] avt; public IList il; public ICloneable ic; public IComparable<int> ici; public IComparable<string> ics;
    public IList<int> li; public IList<uint> lu; public IList<object> lo; public IEnumerable<object> eo; public IEnumerable<int> ei; public IEnumerable<uint> eu;
    public IEnumerable<string> es; public IReadOnlyList<IEnumerable<char>> rec; public IEnumerable<uint[]> eau; public List<string> ls; public List<int> lsi; public List<int[]> lai;
    public Func<string> fs; public Func<object> fo; public Func<int> fi; public Action<object> aco; public Action<string> acs; public Action<Action<string>> aas; public Action<Action<object>> aao; public Delegate d;

    public IWho who; public ILoud loud; public IOut<object> outO; public IOut<string> outS; public IOut<IComparable> outC;
    public Plain plain; public Loud loudClass; public Base b; public Overrides over; public Hides hides; public Again again; public Inherits inherits;
    public Explicit ex; public AfterExplicit after; public Both both; public Later later; public Value value; public Wide wide; public Narrow narrow; public Narrowest narrowest;
}

interface IWho { string Who() => "IWho.Who"; }
interface ILoud : IWho { string IWho.Who() => "ILoud.IWho.Who"; }
interface IOut<out T> { string Who(); }

class Plain : IWho { }
class Loud : Plain, ILoud { }
class Base : IWho { public virtual string Who() => "Base.Who"; }
class Overrides : Base { public override string Who() => "Overrides.Who"; }
class Hides : Overrides { public new virtual string Who() => "Hides.Who"; }
class Again : Overrides, IWho { public new virtual string Who() => "Again.Who"; }
class Inherits : Overrides, IOut<string> { }
class Explicit : Base, IWho { string IWho.Who() => "Explicit.IWho.Who"; }
class AfterExplicit : Explicit { public override string Who() => "AfterExplicit.Who"; }
class Both : IOut<string>, IOut<object> { string IOut<string>.Who() => "Both.IOut<System.String>.Who"; public string Who() => "Both.Who"; }
class Later : Both, IOut<Version> { public new string Who() => "Later.Who"; }
struct Value : IWho, IOut<string> { public string Who() => "Value.Who"; }
class Wide { public virtual object Who() => "Wide.Who"; }
class Narrow : Wide { public override IComparable Who() => "Narrow.Who"; }
class Narrowest : Narrow { public override string Who() => "Narrowest.Who"; }
