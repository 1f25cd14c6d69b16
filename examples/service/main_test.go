package main

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cil/cil/internal/testenv"
)

func TestService(t *testing.T) {
	folder := t.TempDir()
	testenv.CompileCSharp(t, filepath.Join(folder, "Rules.dll"), "-target:library", "Rules.cs")
	t.Chdir(folder)
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	os.Args = []string{"service", free.Addr().String()}
	if err := free.Close(); err != nil {
		t.Fatal(err)
	}
	go main()
	for query, want := range map[string]string{
		"total=120&country=NO": "108.00 + 27.00 tax\n",
		"total=120&country=XX": "System.ArgumentException: We do not deliver there.\n",
	} {
		got, err := get("http://" + os.Args[1] + "/?" + query)
		for tries := 0; err != nil && tries < 500; tries++ {
			time.Sleep(20 * time.Millisecond)
			got, err = get("http://" + os.Args[1] + "/?" + query)
		}
		if got != want {
			t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
		}
	}
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	return string(body), errors.Join(err, response.Body.Close())
}
