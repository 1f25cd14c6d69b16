using System.Runtime.Loader;

public static class AssembliesTests
{
    static int visits;
    public static int Visit() => ++visits;
    public static string Context() => AssemblyLoadContext.GetLoadContext(Assembly.GetExecutingAssembly()).Name;

    class Logging : AssemblyLoadContext
    {
        public readonly List<string> Asked = [];
        public Logging() : base("logging", true) { }
        protected override Assembly Load(AssemblyName name) { Asked.Add(name.Name); return null; }
    }

    static object Call(Assembly assembly, string method) => assembly.GetType(nameof(AssembliesTests)).GetMethod(method).Invoke(null, null);

    public static void Run()
    {
        var self = Assembly.GetExecutingAssembly();
        Show(() => new object[] { self.FullName, self.GetName().Version, self.Location, self.EntryPoint, self.IsDynamic, self.ImageRuntimeVersion, self == Assembly.GetEntryAssembly() });
        Show(() => new object[] { self.ManifestModule.Name, self.ManifestModule.ScopeName, self.ManifestModule.ModuleVersionId, self.GetModules().Length });
        Show(() => self.GetReferencedAssemblies());
        Show(() => self.GetExportedTypes());
        Show(() => self.GetTypes().Length);
        Show(() => new object[] { typeof(object).Assembly.FullName, typeof(Enumerable).Assembly.GetName().GetPublicKeyToken(), typeof(object).Assembly.Location });
        Show(() => Assembly.Load("system.linq") == typeof(Enumerable).Assembly);
        Show(() => Assembly.Load("System.Threading.Overlapped").GetForwardedTypes());
        Show(() => Assembly.Load("Nowhere"));
        Show(() => Assembly.Load("Nowhere, Version=1.2.3.4, Culture=neutral, PublicKeyToken=b77a5c561934e089"));
        ShowKind(() => Assembly.Load(new byte[] { 1, 2, 3 }));
        ShowKind(() => Assembly.LoadFrom("/nowhere/at/all.dll"));
        Show(() => Assembly.LoadFrom(self.Location) == self);
        Show(() => AppDomain.CurrentDomain.GetAssemblies().Contains(self));
        Show(() => new object[] { AppContext.BaseDirectory, AppDomain.CurrentDomain.FriendlyName, Environment.GetCommandLineArgs() });

        Show(() => self.GetManifestResourceNames());
        Show(() => new StreamReader(self.GetManifestResourceStream("Program.cs")).ReadLine());
        Show(() => (self.GetManifestResourceInfo("Program.cs").ResourceLocation, self.GetManifestResourceStream("none")));

        Show(() => Assembly.Load("System.Runtime, Version=99.0.0.0"));
        Show(() => new AssemblyDependencyResolver(self.Location).ResolveAssemblyToPath(self.GetName()));

        Visit();
        var context = new Logging();
        var copy = context.LoadFromAssemblyPath(self.Location);
        Show(() => new object[] { copy == self, Call(copy, "Visit"), Call(self, "Visit"), Call(copy, "Context"), Context(), copy.IsCollectible, context.Asked.Contains("System.Runtime"), context.Assemblies });
        Show(() => context.LoadFromAssemblyName(self.GetName()) == copy);
        var fromBytes = Assembly.Load(File.ReadAllBytes(self.Location));
        Show(() => new object[] { fromBytes.Location, Call(fromBytes, "Visit"), fromBytes.ManifestModule.Name });

        AppDomain.CurrentDomain.AssemblyLoad += (_, e) => { if (e.LoadedAssembly.GetName().Name == "System.Web.HttpUtility") Console.WriteLine("loaded"); };
        Assembly.Load("System.Web.HttpUtility");
        AssemblyLoadContext.Default.Resolving += (_, name) => { Console.WriteLine("resolving " + name.Name); return null; };
        AppDomain.CurrentDomain.AssemblyResolve += (_, e) => e.Name.StartsWith("Alias") ? self : null;
        Show(() => Type.GetType("Program, Alias"));
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Console.WriteLine("exit " + Environment.ExitCode);
        Environment.ExitCode = 3;
    }
}
