package explorer

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"runtime/debug"
	"strconv"

	"github.com/cil/cil/metadata"
)

//go:embed web
var web embed.FS

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", serveAsset)
	mux.Handle("GET /api/start", answer(func(*http.Request) (start, error) { return s.shelf.start(), nil }))
	mux.Handle("GET /api/search", answer(func(r *http.Request) ([]node, error) { return s.shelf.search(r.FormValue("text")), nil }))
	mux.Handle("GET /api/children", answer(func(r *http.Request) ([]node, error) {
		it, err := s.item(r)
		if err != nil {
			return nil, err
		}
		return it.children(r.FormValue("namespace")), nil
	}))
	mux.Handle("GET /api/table", answer(func(r *http.Request) (*tablePage, error) {
		it, err := s.item(r)
		if err != nil {
			return nil, err
		}
		return it.table(r.FormValue("row"))
	}))
	mux.Handle("GET /api/item", about(s, item.describe))
	mux.Handle("GET /api/csharp", about(s, item.csharp))
	mux.Handle("GET /api/graph", about(s, item.graph))
	mux.Handle("GET /api/native", about(s, item.machineCode))
	mux.Handle("GET /api/findings", about(s, item.allFindings))
	mux.Handle("GET /api/definition", about(s, s.shelf.definition))
	mux.Handle("GET /api/uses", about(s, s.shelf.uses))
	mux.Handle("POST /api/check", withSource(s.playground.check))
	mux.Handle("POST /api/run", withSource(s.playground.run))
	mux.Handle("POST /api/trace", withSource(s.playground.trace))
	return mux
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// The system's table of types is not asked, since on Windows it can have these wrong.
	switch path.Ext(r.URL.Path) {
	case ".js":
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	case ".css":
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
	}
	http.ServeFileFS(w, r, web, path.Join("web", r.URL.Path))
}

// answer sends what a function returns as JSON, or its error as text.
func answer[T any](serve func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A referenced file is mapped, and may be rebuilt meanwhile. That must cost only one answer.
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if p := recover(); p != nil {
				http.Error(w, fmt.Sprint("internal error: ", p), http.StatusInternalServerError)
			}
		}()
		result, err := serve(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // It fails only if the page has stopped listening.
	}
}

// about answers a question about one item.
func about[T any](s *Server, serve func(item) (T, error)) http.HandlerFunc {
	return answer(func(r *http.Request) (result T, err error) {
		it, err := s.item(r)
		if err != nil {
			return result, err
		}
		return serve(it)
	})
}

// withSource answers a question about the ILAsm text in the request's body.
func withSource[T any](serve func(*http.Request, []byte) (T, error)) http.HandlerFunc {
	return answer(func(r *http.Request) (result T, err error) {
		text, err := io.ReadAll(io.LimitReader(r.Body, maxSource+1))
		if err != nil {
			return result, err
		}
		if len(text) > maxSource {
			return result, fmt.Errorf("the playground takes at most %d KB of text", maxSource>>10)
		}
		return serve(r, text)
	})
}

// item finds what a request's assembly and token name.
func (s *Server) item(r *http.Request) (item, error) {
	d := s.shelf.named(r.FormValue("assembly"))
	if d == nil {
		return item{}, fmt.Errorf("no assembly named %q is open", r.FormValue("assembly"))
	}
	token, err := d.parseToken(r.FormValue("token"))
	return item{d, token}, err
}

func (d *document) parseToken(text string) (metadata.Token, error) {
	number, err := strconv.ParseUint(text, 16, 32)
	if token := metadata.Token(number); err == nil && (token == wholeModule || d.file.Has(token)) {
		return token, nil
	}
	return 0, fmt.Errorf("%s has no token %q", d.name, text)
}

// A token is sent to the page as eight hex digits.
type token metadata.Token

func (t token) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%08X", uint32(t)), nil }
