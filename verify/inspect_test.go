package verify_test

import (
	"fmt"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/verify"
)

func ExampleInspector_Check() {
	const text = `.assembly extern mscorlib {} .assembly example {}
		.method static object Pick(bool b) {
			ldarg.0
			brtrue.s Text
			ldnull
			br.s Join
		Text:
			ldstr "text"
		Join:
			add
			ret
		}`
	inspector, err := verify.Inspect("example.il", []byte(text), verify.Options{})
	if err != nil {
		panic(err)
	}
	defer inspector.Close()
	findings, stacks := inspector.Check(metadata.TableMethodDef.Token(1))
	fmt.Println(stacks[0].After, stacks[3].After, stacks[11].Before, stacks[11].Broken, findings[0].Code)
	// Output: [int32] [null] [string] true StackUnderflow
}
