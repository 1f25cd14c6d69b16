package vm

import (
	"fmt"
	"strconv"
	"strings"
)

// Debug holds the switches for finding faults in the runtime itself.
type Debug struct {
	GCStress   int  // collect and move at every n-th allocation
	Optimize   bool // compile everything with the optimiser at once
	Quick      bool // never use the optimiser
	Eager      bool // optimise each method on its second call and each loop on its second round, and wait for that
	Ahead      Ahead
	Check      bool   // check the IR between passes
	Methods    bool   // list each method as it is compiled
	Exceptions bool   // list each exception as it is thrown
	Dump       string // print the IR of methods whose names contain this
}

// Ahead says when methods are compiled before they are called.
type Ahead uint8

// The choices of Ahead.
const (
	AheadIfIdle  Ahead = iota
	AheadAlways        // however busy the machine is
	AheadAndWait       // and threads wait for that, and for the optimiser
)

// ParseDebug reads a list such as "gcstress=10,optimize,dump=Main".
func ParseDebug(list string) (Debug, error) {
	var d Debug
	for item := range strings.SplitSeq(list, ",") {
		switch name, value, hasValue := strings.Cut(item, "="); {
		case item == "":
		case item == "gcstress":
			d.GCStress = 1
		case name == "gcstress":
			n, err := strconv.Atoi(value)
			if err != nil || n < 1 {
				return d, fmt.Errorf("gcstress takes a positive number, not %q", value)
			}
			d.GCStress = n
		case item == "optimize":
			d.Optimize = true
		case item == "quick":
			d.Quick = true
		case item == "eager":
			d.Eager = true
		case item == "ahead":
			d.Ahead = AheadAlways
		case item == "ahead=wait":
			d.Ahead = AheadAndWait
		case item == "check":
			d.Check = true
		case item == "methods":
			d.Methods = true
		case item == "exceptions":
			d.Exceptions = true
		case name == "dump" && hasValue:
			d.Dump = value
		default:
			return d, fmt.Errorf("unknown switch %q; there are gcstress[=N], optimize, quick, eager, ahead[=wait], check, methods, exceptions and dump=NAME", item)
		}
	}
	return d, nil
}
