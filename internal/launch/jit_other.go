package launch

import (
	"errors"

	"github.com/cil/cil/internal/engine"
)

const hasJIT = false

func newJIT() (engine.Engine, error) { return nil, errors.ErrUnsupported }
