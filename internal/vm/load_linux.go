package vm

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
)

// coresSuffice reports whether every thread of the machine that could run now has a core.
func coresSuffice() bool {
	const runnableField = 3 // as in "2/345"; see proc_loadavg(5)
	text, _ := os.ReadFile("/proc/loadavg")
	fields := bytes.Fields(text)
	if len(fields) <= runnableField {
		return false
	}
	count, _, _ := bytes.Cut(fields[runnableField], []byte("/"))
	runnable, err := strconv.Atoi(string(count))
	return err == nil && runnable <= runtime.NumCPU()
}
