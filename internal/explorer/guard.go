package explorer

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// contentPolicy lets the page load only its own files, and forbids turning a string into markup or code.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard lets through only requests from the page itself, and takes the token off their paths.
//
// The token is in the path because a cookie would also go to every other port of the machine.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		secret, _, more := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopbackHost(r.Host):
			http.Error(w, "The explorer answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "http://"+r.Host && (origin != "" || r.Method != http.MethodGet):
			http.Error(w, "The explorer answers only to its own page.", http.StatusForbidden)
		case equal(secret, s.token) && more:
			next.ServeHTTP(w, r)
		case equal(secret, s.token), equal(secret, s.ticket) && !s.ticketUsed.Swap(true):
			http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
		default:
			http.Error(w, "Open the whole address that cil explore printed. It changes with each run.", http.StatusForbidden)
		}
	})
}

// isLoopbackHost keeps out a site whose name has been made to resolve to this machine.
// The port is free, so that a tunnel can forward another.
func isLoopbackHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || host == "localhost"
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
