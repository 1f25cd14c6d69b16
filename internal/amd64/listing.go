package amd64

import (
	"fmt"

	"github.com/cil/cil/internal/engine"
)

func methodName(o *engine.Object) string {
	for _, site := range o.Sites {
		if site.Method != nil && site.Caller == 0 {
			return fmt.Sprint(site.Method)
		}
	}
	return "stub"
}

func dump(o *engine.Object) string { return fmt.Sprintf("%x", o.Body) }
