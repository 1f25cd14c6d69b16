package cil_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cil/cil"
)

func Example() {
	const source = `
		.method static pinvokeimpl("go") int32 Twice(int32) {}
		.method static int32 Answer(int32 n) { ldarg n  call int32 Twice(int32)  ldc.i4.2  add  ret }`

	rt, err := cil.New(cil.Options{
		Library:   cil.Builtin,
		Functions: map[string]any{"Twice": func(n int) int { return 2 * n }},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = rt.Close() }()
	program, err := rt.Load("answer.il", []byte(source))
	if err != nil {
		log.Fatal(err)
	}
	answer, err := cil.Func1[int, int](program, "Answer")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer(context.Background(), 20))
	// Output: 42 <nil>
}
