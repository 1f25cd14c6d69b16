Arithmetic.Run();
await Statements.Run();
Other.Declarations.Run();
await Modern.Run();
await Corners.Run();
Patterns.Run();
