package explorer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/internal/explorer"
)

// command is the cil executable.
var command string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "cil-test-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	command = filepath.Join(folder, "cil.exe")
	if output, err := exec.Command("go", "build", "-o", command, "../../cmd/cil").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	m.Run()
}

// A site is a running explorer.
type site struct {
	*explorer.Server
	t      testing.TB
	origin string
}

func serve(t testing.TB, options explorer.Options) *site {
	t.Helper()
	options.Command = command
	server, err := explorer.Listen(options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return &site{server, t, strings.Join(strings.Split(server.URL(), "/")[:3], "/")}
}

func serveShop(t testing.TB) *site {
	return serve(t, explorer.Options{Files: []string{filepath.Join("testdata", "shop.il")}})
}

// send makes one request, and follows no redirect. The headers are pairs of a name and a value.
func (s *site) send(method, url, body string, headers ...string) (status int, header http.Header, text string) {
	s.t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(data)
}

// ask calls the API as the page does. A body makes it a POST.
func ask[T any](s *site, path, body string) (result T) {
	s.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	status, _, text := s.send(method, s.URL()+"api/"+path, body, "Origin", s.origin)
	if err := json.Unmarshal([]byte(text), &result); status != http.StatusOK || err != nil {
		s.t.Fatalf("%s: status %d, %v: %s", path, status, err, text)
	}
	return result
}

// program returns a whole program with this code in Main.
func program(code string) string {
	return ".assembly extern mscorlib {}\n.assembly p {}\n.method static void Main() { .entrypoint\n" + code + "\nret }\n"
}
