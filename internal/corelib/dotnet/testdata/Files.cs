using System.Formats.Tar;
using System.IO.Compression;
using System.IO.MemoryMappedFiles;
using System.IO.Pipes;
using System.Security.Cryptography;
using System.Threading.Tasks;

static class FilesTests
{
    public static void Run()
    {
        var folder = Directory.CreateTempSubdirectory().FullName;
        try { RunIn(folder).Wait(); } finally { Directory.Delete(folder, true); }
    }

    static async Task RunIn(string folder)
    {
        var text = string.Concat(Enumerable.Repeat("héllo wörld\n", 500));
        var inner = Directory.CreateDirectory(Path.Combine(folder, "inner")).FullName;
        var path = Path.Combine(inner, "a.txt");
        await File.WriteAllTextAsync(path, text);
        File.Copy(path, path + ".copy");
        File.CreateSymbolicLink(Path.Combine(folder, "link"), path);
        File.SetUnixFileMode(path, UnixFileMode.UserRead | UnixFileMode.UserWrite);
        Show(() => Directory.EnumerateFileSystemEntries(folder, "*", SearchOption.AllDirectories).Select(Path.GetFileName).Order());
        Show(() => (new FileInfo(path).Length, File.GetUnixFileMode(path), File.ReadLines(Path.Combine(folder, "link")).Last()));
        Show(() => File.ReadAllText("/nowhere/at/all"));
        ShowKind(() => { using var first = File.Open(path, FileMode.Open, FileAccess.Write, FileShare.None); return File.OpenRead(path); });
        using (var map = MemoryMappedFile.CreateFromFile(path))
        using (var view = map.CreateViewAccessor()) Show(() => view.ReadInt32(0));

        var zip = Path.Combine(folder, "all.zip");
        ZipFile.CreateFromDirectory(inner, zip);
        using (var archive = ZipFile.OpenRead(zip)) Show(() => archive.Entries.Select(e => (e.Name, e.Crc32, e.CompressedLength)).Order());
        var packed = new MemoryStream();
        using (var brotli = new BrotliStream(packed, CompressionLevel.Optimal, true)) await TarFile.CreateFromDirectoryAsync(inner, brotli, false);
        packed.Position = 0;
        Show(() => new TarReader(new BrotliStream(packed, CompressionMode.Decompress)).GetNextEntry().Length);

        using var server = new AnonymousPipeServerStream();
        using var client = new AnonymousPipeClientStream(PipeDirection.In, server.ClientSafePipeHandle);
        await server.WriteAsync("piped\n"u8.ToArray());
        Console.WriteLine(await new StreamReader(client).ReadLineAsync());

        var bytes = Encoding.UTF8.GetBytes(text);
        Show(() => new[] { SHA256.HashData(bytes), MD5.HashData(bytes), HMACSHA512.HashData(bytes, bytes) }.Select(Convert.ToHexString));
        using var aes = Aes.Create();
        using var rsa = RSA.Create(1024);
        Show(() => aes.DecryptCbc(aes.EncryptCbc(bytes, aes.IV), aes.IV).SequenceEqual(bytes));
        Show(() => rsa.VerifyData(bytes, rsa.SignData(bytes, HashAlgorithmName.SHA256, RSASignaturePadding.Pss), HashAlgorithmName.SHA256, RSASignaturePadding.Pss));
        Show(() => DriveInfo.GetDrives().Length > 0);
    }
}
