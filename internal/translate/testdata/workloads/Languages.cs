// What a compiler writer runs: an iterator for a lexer, a tree of records, pattern matching, and a dispatch loop.
using System;
using System.Collections.Generic;

static class Parser
{
    enum Kind { Number, Name, Symbol, End }

    readonly record struct Token(Kind Kind, string Text);

    abstract record Expr;
    sealed record Number(long Value) : Expr;
    sealed record Name(string Text) : Expr;
    sealed record Binary(char Operator, Expr Left, Expr Right) : Expr;

    static IEnumerable<Token> Lex(string source)
    {
        for (int i = 0; i < source.Length;)
        {
            int start = i;
            if (char.IsWhiteSpace(source[i++])) continue;
            Kind kind = char.IsDigit(source[start]) ? Kind.Number : char.IsLetter(source[start]) ? Kind.Name : Kind.Symbol;
            while (kind != Kind.Symbol && i < source.Length && char.IsLetterOrDigit(source[i])) i++;
            yield return new Token(kind, source[start..i]);
        }
        yield return new Token(Kind.End, "");
    }

    static Expr Parse(IEnumerator<Token> tokens, int least)
    {
        tokens.MoveNext();
        Expr left = tokens.Current switch
        {
            { Kind: Kind.Number, Text: var digits } => new Number(long.Parse(digits)),
            { Kind: Kind.Name, Text: var name } => new Name(name),
            _ => Parse(tokens, 0),
        };
        for (tokens.MoveNext(); ;)
        {
            int power = tokens.Current.Text switch { "+" or "-" => 1, "*" => 2, _ => 0 };
            if (power <= least) return left;
            left = new Binary(tokens.Current.Text[0], left, Parse(tokens, power));
        }
    }

    static long Evaluate(Expr expr, IReadOnlyDictionary<string, long> scope) => expr switch
    {
        Number(var value) => value,
        Name(var name) => scope[name],
        Binary('+', var a, var b) => Evaluate(a, scope) + Evaluate(b, scope),
        Binary('-', var a, var b) => Evaluate(a, scope) - Evaluate(b, scope),
        Binary(_, var a, var b) => Evaluate(a, scope) * Evaluate(b, scope),
        _ => throw new ArgumentException("unknown expression"),
    };

    static string Generate(ref Noise noise, int depth) => depth == 0
        ? (noise.Next(2) == 0 ? "var" + noise.Next(3) : noise.Next(1000).ToString())
        : $"({Generate(ref noise, depth - 1)} {"+-*"[noise.Next(3)]} {Generate(ref noise, depth - 1)})";

    public static long Run(int rounds)
    {
        var noise = new Noise(3);
        string source = Generate(ref noise, 11);
        long sum = 0;
        for (int round = 0; round < rounds; round++)
        {
            using var tokens = Lex(source).GetEnumerator();
            sum += Evaluate(Parse(tokens, 0), new Dictionary<string, long> { ["var0"] = round, ["var1"] = 7, ["var2"] = -3 });
        }
        return sum;
    }
}

static class Bytecode
{
    enum Op : byte { Push, Load, Store, Add, Multiply, Remainder, Less, JumpIf, Halt }

    readonly record struct Instruction(Op Op, int Operand = 0);

    sealed class Machine
    {
        readonly Stack<long> stack = new();
        readonly long[] variables = new long[2];

        public long Run(Instruction[] code)
        {
            for (int next = 0; ;)
            {
                var (op, operand) = code[next++];
                switch (op)
                {
                    case Op.Push: stack.Push(operand); break;
                    case Op.Load: stack.Push(variables[operand]); break;
                    case Op.Store: variables[operand] = stack.Pop(); break;
                    case Op.Add: stack.Push(stack.Pop() + stack.Pop()); break;
                    case Op.Multiply: stack.Push(stack.Pop() * stack.Pop()); break;
                    case Op.Remainder: stack.Push(stack.Pop() % operand); break;
                    case Op.Less: stack.Push(stack.Pop() < operand ? 1 : 0); break;
                    case Op.JumpIf: if (stack.Pop() != 0) next = operand; break;
                    default: return variables[1];
                }
            }
        }
    }

    public static long Run(int rounds)
    {
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            sum += new Machine().Run([
                new(Op.Load, 1), new(Op.Push, 31 + round), new(Op.Multiply), new(Op.Load, 0), new(Op.Add), new(Op.Remainder, 1000003), new(Op.Store, 1),
                new(Op.Load, 0), new(Op.Push, 1), new(Op.Add), new(Op.Store, 0), new(Op.Load, 0), new(Op.Less, 200000), new(Op.JumpIf, 0), new(Op.Halt)]);
        return sum;
    }
}
