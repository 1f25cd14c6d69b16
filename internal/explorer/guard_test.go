package explorer_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyThePageIsAnswered(t *testing.T) {
	s := serveShop(t)
	page, run, port := s.URL(), s.URL()+"api/check", s.origin[strings.LastIndex(s.origin, ":"):]
	if !strings.HasPrefix(page, "http://127.0.0.1:") {
		t.Errorf("listening at %s", page)
	}
	for _, c := range []struct {
		name, method, url string
		headers           []string
		want              int
	}{
		{"the page", "GET", page, nil, 200},
		{"by name", "GET", page, []string{"Host", "localhost" + port}, 200},
		{"its own post", "POST", run, []string{"Origin", s.origin}, 200},
		{"no token", "GET", s.origin + "/", nil, 403},
		{"no token for the API", "GET", s.origin + "/api/start", nil, 403},
		{"no token for a script", "GET", s.origin + "/js/main.js", nil, 403},
		{"part of the token", "GET", page[:len(page)-2] + "/", nil, 403},
		{"another run's token", "GET", s.origin + "/" + strings.Split(serveShop(t).URL(), "/")[3] + "/", nil, 403},
		{"another host", "GET", page, []string{"Host", "site.example" + port}, 403},
		{"a host that starts alike", "GET", page, []string{"Host", "localhost.example" + port}, 403},
		{"another origin", "GET", page + "api/start", []string{"Origin", "http://site.example"}, 403},
		{"another port", "POST", run, []string{"Origin", "http://127.0.0.1:1"}, 403},
		{"an opaque origin", "POST", run, []string{"Origin", "null"}, 403},
		{"no origin", "POST", run, nil, 403},
		{"running by a link", "GET", page + "api/run", nil, 404},
		{"leaving the assets", "GET", page + "%2e%2e/routes.go", nil, 400},
	} {
		status, header, _ := s.send(c.method, c.url, "", c.headers...)
		if status != c.want {
			t.Errorf("%s: status %d, want %d", c.name, status, c.want)
		}
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';") {
			t.Errorf("%s: no strict policy in %v", c.name, header)
		}
	}
}

func TestTheBrowsersAddressWorksOnce(t *testing.T) {
	s := serveShop(t)
	if _, header, _ := s.send("GET", s.OneTimeURL(), ""); s.origin+header.Get("Location") != s.URL() {
		t.Errorf("it leads to %q", header.Get("Location"))
	}
	if status, _, _ := s.send("GET", s.OneTimeURL(), ""); status != http.StatusForbidden {
		t.Errorf("the second time, status %d", status)
	}
}
