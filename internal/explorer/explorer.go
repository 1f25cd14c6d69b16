// Package explorer serves a web page for browsing assemblies and trying out ILAsm.
//
// The page is the plain ES modules in web. It gets all that comes from an
// assembly as JSON, and shows it only as text. docs/explorer.md is the manual.
package explorer

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// Options says what to explore.
type Options struct {
	Files   []string // assemblies or ILAsm text; with none there is only the playground
	Port    int      // 0 means any that is free
	Command string   // the cil executable, which runs the playground's programs
	Limits  Limits   // of those programs; the zero value means the defaults
}

// A Server is one run of the explorer.
type Server struct {
	shelf      *shelf
	playground *playground
	listener   net.Listener

	token      string // the first part of every path
	ticket     string // can be exchanged for the token, once
	ticketUsed atomic.Bool
}

// Listen opens the files and a port on the loopback interface.
func Listen(options Options) (*Server, error) {
	s := &Server{shelf: new(shelf), playground: newPlayground(options), token: rand.Text(), ticket: rand.Text()}
	for _, path := range options.Files {
		if _, err := s.shelf.open(path); err != nil {
			return nil, err
		}
	}
	var err error
	if s.listener, err = net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(options.Port)); err != nil {
		return nil, err
	}
	return s, nil
}

// URL returns the address of the page. Whoever knows it can run code as this user.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// OneTimeURL returns an address that leads to the page only once. It is for a
// browser's command line, which other users of the machine can read.
func (s *Server) OneTimeURL() string { return "http://" + s.listener.Addr().String() + "/" + s.ticket }

// Serve answers requests until ctx ends, and then stops the programs that are running.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve says why it ended.
	defer s.playground.wait()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
