// Each section is a program that finds a resource. Those called Secret must follow their types.
using System; using System.ComponentModel; using System.Globalization; using System.Reflection; using System.Resources; using static System.Console;
static class Both { public static void Greet(ResourceManager m) => WriteLine(m.GetString("greeting") + m.GetString("greeting", new CultureInfo("de"))); }
// --- by type
// resource App.SecretType.resources
// resource App.SecretType.de.resources
namespace App { class SecretType { } static class P { static void Main() => Both.Greet(new ResourceManager(typeof(SecretType))); } }
// --- by the type of an instance
// resource App.SecretType.resources
// resource App.SecretType.de.resources
namespace App { class Page { public void Load() => Both.Greet(new ComponentResourceManager(GetType())); } class SecretType : Page { } static class P { static void Main() => new SecretType().Load(); } }
// --- as the designer writes it
// resource App.SecretType.resources
// resource App.SecretType.de.resources
namespace App {
  class SecretType { static ResourceManager m; public static ResourceManager Manager => m ??= new ResourceManager("App.SecretType", typeof(SecretType).Assembly); }
  static class P { static void Main() => Both.Greet(SecretType.Manager); }
}
// --- applied to a component
// resource App.SecretType.resources
namespace App { class SecretType { } class Label { public string Text { get; set; } }
static class P { static void Main() { var label = new Label(); new ComponentResourceManager(typeof(SecretType)).ApplyResources(label, "label"); WriteLine(label.Text); } } }
// --- stream in a namespace
// resource SecretSpace.data.bin
namespace SecretSpace { class SecretType { } static class P { static void Main() => WriteLine(typeof(P).Assembly.GetManifestResourceStream(typeof(SecretType), "data.bin").Length); } }
// --- streams in two namespaces
// resource A.data.bin
// resource B.other.bin
namespace A { class X { } } namespace B { class Y { public class Inner { } } }
static class P { static void Main() {
  foreach (var t in new[] { typeof(A.X), typeof(B.Y.Inner) }) WriteLine(t.Assembly.GetManifestResourceStream(t, "data.bin")?.Length + "," + t.Assembly.GetManifestResourceStream(t, "other.bin")?.Length);
} }
// --- stream by both names
// resource A.data.bin
namespace A { class X { static void Main() => WriteLine(typeof(X).Assembly.GetManifestResourceStream(typeof(X), "data.bin").Length + typeof(X).Assembly.GetManifestResourceStream("A.data.bin").Length); } }
// --- stream by a computed name
// resource A.data.bin
namespace A { class X { static void Main() => WriteLine(typeof(X).Assembly.GetManifestResourceStream(typeof(X), "data" + ".bin".Trim()).Length); } }
// --- manager's resource as a stream
// resource App.Texts.resources
namespace App { class Texts { static void Main() {
  Both.Greet(new ResourceManager(typeof(Texts))); WriteLine(typeof(Texts).Assembly.GetManifestResourceStream("App.Texts.resources").Length);
} } }
// --- listed
// resource App.Texts.resources
// resource App.Texts.de.resources
namespace App { class Texts { static void Main() { Both.Greet(new ResourceManager(typeof(Texts))); WriteLine(typeof(Texts).Assembly.GetManifestResourceNames()[0]); } } }
// --- base name
// resource App.Texts.resources
namespace App { class Texts { static void Main() => WriteLine(new ResourceManager(typeof(Texts)).BaseName); } }
// --- literal with two uses
// resource App.Texts.resources
namespace App { class Texts { static void Main() { var name = "App.Texts"; Both.Greet(new ResourceManager(name, typeof(Texts).Assembly)); WriteLine(name); } } }
// --- literal in another case
// resource App.Texts.resources
namespace App { class Texts { static void Main() => Both.Greet(new ResourceManager("app.texts", typeof(Texts).Assembly)); } }
// --- computed from the type
// resource App.Texts.resources
namespace App { class Texts { static void Main() => Both.Greet(new ResourceManager(typeof(Texts).FullName, typeof(Texts).Assembly)); } }
// --- only in a satellite
// resource App.Texts.de.resources
namespace App { class Texts { static void Main() => WriteLine(new ResourceManager(typeof(Texts)).GetString("greeting", new CultureInfo("de"))); } }
// --- nested type
// resource App.Inner.resources
namespace App { class Texts { class Inner { } static void Main() => Both.Greet(new ResourceManager(typeof(Inner))); } }
// --- manager of its own class
// resource App.SecretType.resources
namespace App { class SecretType { } class Own() : ResourceManager(typeof(SecretType)) { static void Main() => Both.Greet(new Own()); } }
// --- manager that tells its name
// resource App.Texts.resources
namespace App { class Texts { } class Own() : ResourceManager(typeof(Texts)) { static void Main() => WriteLine(new Own().GetResourceFileName(CultureInfo.InvariantCulture)); } }
