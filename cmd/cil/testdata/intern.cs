// Who comes first, String.Intern or a literal, decides which object is the interned one.
using System;
using System.Runtime.CompilerServices;

static class Program
{
    static string Make(char c, int count) => new string(c, count);

    static void Main(string[] args)
    {
        if (args.Length > 0)
            Console.WriteLine(Early().Length);
        string s = Make('q', 3);
        Console.WriteLine(string.IsInterned(s) == null);
        Console.WriteLine((object)string.Intern(s) == s);
        GC.Collect();
        Console.WriteLine((object)string.Intern(Make('q', 3)) == s);
        Console.WriteLine((object)string.IsInterned(Make('q', 3)) == s);
        Console.WriteLine(Count(s, string.IsInterned(s)));

        Console.WriteLine(ReferenceEquals(string.Intern(Make('z', 2)), "zz"));
        Console.WriteLine(ReferenceEquals(string.Intern(Make('z', 0)), ""));
        int hash = InternAndDrop();
        GC.Collect();
        Console.WriteLine(RuntimeHelpers.GetHashCode(string.IsInterned(Make('w', 4))) == hash);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Early() => "qqq";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int InternAndDrop()
    {
        string s = Make('w', 4);
        string.Intern(s);
        return RuntimeHelpers.GetHashCode(s);
    }

    // The loop gets hot, and allocates enough for collections.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Count(string mine, string interned)
    {
        int asMine = 0, asInterned = 0;
        var kept = new object[64];
        for (int i = 0; i < 300_000; i++)
        {
            kept[i % 64] = new object[] { "qqq" };
            object literal = ((object[])kept[i % 64])[0];
            asMine += literal == (object)mine ? 1 : 0;
            asInterned += literal == (object)interned ? 1 : 0;
        }
        return asMine + " " + asInterned;
    }
}
