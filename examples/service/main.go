// Service answers "/?total=120&country=NO" with a price from the rules in Rules.dll.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/cil/cil"
)

func main() {
	rt := must(cil.New(cil.Options{}))
	rules := must(must(rt.LoadFile("Rules.dll")).Type("Shop.Rules"))
	quote := must(cil.Func2[string, string, struct{ Net, Tax float64 }](rules, "Quote"))
	log.Fatal(http.ListenAndServe(os.Args[1], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		price, err := quote(context.WithoutCancel(r.Context()), r.FormValue("total"), r.FormValue("country"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, "%.2f + %.2f tax\n", price.Net, price.Tax)
	})))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
