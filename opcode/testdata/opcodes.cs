// Prints what .NET knows of each instruction: name, encoding, operand size, pops and pushes.
using System;
using System.Reflection.Emit;

static int Count(StackBehaviour b) => b.ToString() switch
{
    "Varpop" or "Varpush" => -1,
    "Pop0" or "Push0" => 0,
    var name => name.Split('_').Length,
};

foreach (var field in typeof(OpCodes).GetFields())
{
    var op = (OpCode)field.GetValue(null);
    if (op.OpCodeType == OpCodeType.Nternal) continue;
    int size = op.OperandType switch
    {
        OperandType.InlineNone => 0,
        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
        OperandType.InlineVar => 2,
        OperandType.InlineI8 or OperandType.InlineR => 8,
        _ => 4,
    };
    Console.WriteLine($"{op.Name} {(ushort)op.Value:x2} {size} {Count(op.StackBehaviourPop)} {Count(op.StackBehaviourPush)}");
}
