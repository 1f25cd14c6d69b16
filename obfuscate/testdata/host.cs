// Compiles or runs many small programs in one process, which is far quicker than one each.
//   host compile REFERENCES SOURCE...   writes p.dll beside each source
//     A line "// resource NAME" embeds one, and NAME.de.resources goes in a satellite assembly.
//     What follows a line "// library" becomes lib.dll, which p.dll refers to.
//   host run ASSEMBLY...                writes what each prints to ASSEMBLY.out
using System; using System.Collections.Generic; using System.IO; using System.Linq; using System.Reflection; using System.Runtime.Loader;
using System.Text.RegularExpressions; using Microsoft.CodeAnalysis; using Microsoft.CodeAnalysis.CSharp; using Microsoft.CodeAnalysis.VisualBasic;

static class Host {
  static int Main(string[] args) {
    var folders = Environment.GetEnvironmentVariable("LIBRARIES").Split(Path.PathSeparator);
    AssemblyLoadContext.Default.Resolving += (context, name) =>
      folders.Select(f => Path.Combine(f, name.Name + ".dll")).Where(File.Exists).Select(context.LoadFromAssemblyPath).FirstOrDefault();
    if (args[0] == "compile") return Compile(args[1].Split(Path.PathSeparator), args[2..]);
    foreach (var path in args[1..]) Run(path);
    return 0;
  }

  static int Compile(string[] referencePaths, string[] sources) {
    var common = referencePaths.Select(path => MetadataReference.CreateFromFile(path)).ToList();
    int status = 0;
    foreach (var source in sources) {
      var (text, references) = (File.ReadAllText(source), common);
      if (text.Split("// library") is [var program, var library]) {
        var usings = string.Concat(Regex.Matches(program, @"(?m)^using .*\n"));
        var path = Path.Combine(Path.GetDirectoryName(source), "lib.dll");
        using (var file = File.Create(path))
          foreach (var error in CSharpCompilation.Create("lib", [CSharpSyntaxTree.ParseText(usings + library)], common, new(OutputKind.DynamicallyLinkedLibrary))
              .Emit(file).Diagnostics.Where(d => d.Severity == DiagnosticSeverity.Error)) Console.WriteLine($"{source}: {error}");
        (text, references) = (program, [.. common, MetadataReference.CreateFromFile(path)]);
      }
      Compilation compilation = source.EndsWith(".vb")
        ? VisualBasicCompilation.Create("p", [VisualBasicSyntaxTree.ParseText(text)], references,
            new(OutputKind.ConsoleApplication, optimizationLevel: OptimizationLevel.Release))
        : CSharpCompilation.Create("p", [CSharpSyntaxTree.ParseText(text)], references,
            new(OutputKind.ConsoleApplication, optimizationLevel: OptimizationLevel.Release, allowUnsafe: true));
      var resources = Regex.Matches(text, @"(?m)^// resource (\S+)").Select(m => m.Groups[1].Value).ToLookup(name => name.EndsWith(".de.resources"), Resource);
      if (resources.Any()) {
        using var satellite = File.Create(Path.Combine(Directory.CreateDirectory(Path.Combine(Path.GetDirectoryName(source), "de")).FullName, "p.resources.dll"));
        CSharpCompilation.Create("p.resources", [CSharpSyntaxTree.ParseText("[assembly: System.Reflection.AssemblyCulture(\"de\")]")], references,
          new(OutputKind.DynamicallyLinkedLibrary)).Emit(satellite, manifestResources: resources[true]);
      }
      using var image = File.Create(Path.ChangeExtension(source, ".dll"));
      foreach (var error in compilation.Emit(image, manifestResources: resources[false]).Diagnostics.Where(d => d.Severity == DiagnosticSeverity.Error)) {
        Console.WriteLine($"{source}: {error}");
        status = 1;
      }
    }
    return status;
  }

  static ResourceDescription Resource(string name) {
    var data = new MemoryStream();
    using (var writer = new System.Resources.ResourceWriter(data)) {
      writer.AddResource("greeting", name.EndsWith(".de.resources") ? "hallo" : "hello");
      writer.AddResource("label.Text", "OK");
    }
    return new(name, () => new MemoryStream(data.ToArray()), true);
  }

  static void Run(string path) {
    using var output = new StreamWriter(path + ".out");
    Console.SetOut(output);
    Console.SetError(TextWriter.Null);
    var context = new AssemblyLoadContext(path);
    var library = Path.Combine(Path.GetDirectoryName(path), "lib.dll");
    if (File.Exists(library)) context.LoadFromAssemblyPath(library);
    using var scope = context.EnterContextualReflection();
    try {
      var program = context.LoadFromAssemblyPath(path);
      Assembly.SetEntryAssembly(program);
      var main = program.EntryPoint;
      main.Invoke(null, main.GetParameters().Length == 0 ? null : [new string[0]]);
    } catch (Exception e) {
      output.WriteLine("unhandled: " + e.GetBaseException());
    }
  }
}
