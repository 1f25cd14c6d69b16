//go:build !race

package vm

func (rt *Runtime) raceAcquire() {}
func (rt *Runtime) raceRelease() {}
