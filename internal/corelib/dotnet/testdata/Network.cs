using System.Net;
using System.Net.Http;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Threading.Tasks;

// Everything stays on the loopback interface.
static class NetworkTests
{
    public static void Run() => RunAsync().Wait();

    static async Task RunAsync()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        using var certificate = new CertificateRequest("CN=localhost", key, HashAlgorithmName.SHA256)
            .CreateSelfSigned(DateTimeOffset.UtcNow.AddDays(-1), DateTimeOffset.UtcNow.AddDays(1));
        using var handler = new SocketsHttpHandler { UseProxy = false };
        handler.SslOptions.RemoteCertificateValidationCallback = (_, presented, _, _) => presented.GetCertHashString() == certificate.GetCertHashString();
        using var client = new HttpClient(handler);
        foreach (var scheme in new[] { "http", "https" })
        {
            using var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            var serving = Serve(listener, scheme == "https" ? certificate : null);
            Console.WriteLine(await client.GetStringAsync($"{scheme}://{listener.LocalEndpoint}/path?q=1"));
            await serving;
        }

        using var udp = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        await udp.SendAsync("datagram"u8.ToArray(), (IPEndPoint)udp.Client.LocalEndPoint);
        Console.WriteLine(Encoding.ASCII.GetString((await udp.ReceiveAsync()).Buffer));
    }

    static async Task Serve(TcpListener listener, X509Certificate2 certificate)
    {
        using var connection = await listener.AcceptTcpClientAsync();
        Stream stream = connection.GetStream();
        if (certificate != null)
        {
            var secure = new SslStream(stream);
            await secure.AuthenticateAsServerAsync(certificate);
            stream = secure;
        }
        var reader = new StreamReader(stream);
        var request = await reader.ReadLineAsync();
        while (await reader.ReadLineAsync() != "") { }
        await stream.WriteAsync(Encoding.ASCII.GetBytes($"HTTP/1.1 200 OK\r\nContent-Length: {request.Length}\r\n\r\n{request}"));
    }
}
