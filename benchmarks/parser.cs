// Parsing: a scanner over a string, recursive descent into a tree, and a stack machine with a switch.
using System;
using System.Collections.Generic;
using System.Text;

enum Kind { Number, Name, Plus, Minus, Times, Less, Open, Close, End }

struct Token { public Kind Kind; public int Value; public string Text; }

abstract class Node { public abstract void Emit(List<int> code, Dictionary<string, int> names); }

sealed class Leaf : Node
{
    public Token Token;
    public override void Emit(List<int> code, Dictionary<string, int> names)
    {
        code.Add((int)Token.Kind);
        if (Token.Kind == Kind.Name && !names.TryGetValue(Token.Text, out Token.Value)) names[Token.Text] = Token.Value = names.Count;
        code.Add(Token.Value);
    }
}

sealed class Operation : Node
{
    public Kind Kind;
    public Node Left, Right;
    public override void Emit(List<int> code, Dictionary<string, int> names)
    {
        Left.Emit(code, names);
        Right.Emit(code, names);
        code.Add((int)Kind);
    }
}

sealed class Parser
{
    readonly IEnumerator<Token> tokens;
    Parser(string text) { tokens = Scan(text).GetEnumerator(); tokens.MoveNext(); }

    static IEnumerable<Token> Scan(string text)
    {
        for (int i = 0; i < text.Length;)
        {
            int start = i, value = 0;
            if (char.IsWhiteSpace(text[i])) i++;
            else if (char.IsDigit(text[i]))
            {
                while (i < text.Length && char.IsDigit(text[i])) value = value * 10 + (text[i++] - '0');
                yield return new Token { Kind = Kind.Number, Value = value };
            }
            else if (char.IsLetter(text[i]))
            {
                while (i < text.Length && char.IsLetterOrDigit(text[i])) i++;
                yield return new Token { Kind = Kind.Name, Text = text.Substring(start, i - start) };
            }
            else yield return new Token { Kind = Kind.Plus + "+-*<()".IndexOf(text[i++]) };
        }
        yield return new Token { Kind = Kind.End };
    }

    Token Take() { Token token = tokens.Current; tokens.MoveNext(); return token; }

    static int Strength(Kind kind) => kind == Kind.Times ? 3 : kind == Kind.Plus || kind == Kind.Minus ? 2 : kind == Kind.Less ? 1 : 0;

    Node Parse(int above)
    {
        Token first = Take();
        Node node = first.Kind == Kind.Open ? Parse(0) : new Leaf { Token = first };
        if (first.Kind == Kind.Open) Take();
        while (Strength(tokens.Current.Kind) > above)
        {
            Kind kind = Take().Kind;
            node = new Operation { Kind = kind, Left = node, Right = Parse(Strength(kind)) };
        }
        return node;
    }

    static long Run(int[] code, long[] variables, long[] stack)
    {
        int top = -1;
        for (int pc = 0; pc < code.Length;)
            switch ((Kind)code[pc++])
            {
                case Kind.Number: stack[++top] = code[pc++]; break;
                case Kind.Name: stack[++top] = variables[code[pc++]]; break;
                case Kind.Plus: top--; stack[top] += stack[top + 1]; break;
                case Kind.Minus: top--; stack[top] -= stack[top + 1]; break;
                case Kind.Times: top--; stack[top] *= stack[top + 1]; break;
                case Kind.Less: top--; stack[top] = stack[top] < stack[top + 1] ? 1 : 0; break;
            }
        return stack[0];
    }

    static void Write(StringBuilder text, Random random, int depth)
    {
        if (depth == 0) { text.Append(random.Next(2) == 0 ? "name" : "").Append(random.Next(50)); return; }
        Write(text.Append('('), random, depth - 1);
        Write(text.Append(' ').Append("++--**<"[random.Next(7)]).Append(' '), random, depth - 1);
        text.Append(')');
    }

    static void Main()
    {
        var random = new Random(3);
        long[] variables = new long[50], stack = new long[64];
        long total = 0;
        for (int round = 0; round < 3000; round++)
        {
            var text = new StringBuilder();
            Write(text, random, 10);
            var code = new List<int>();
            new Parser(text.ToString()).Parse(0).Emit(code, new Dictionary<string, int>());
            int[] program = code.ToArray();
            for (int i = 0; i < 30; i++) total += variables[i] = Run(program, variables, stack) % 1000 + i;
        }
        Console.WriteLine(total);
    }
}
