package locate

import "slices"

// Reference is like [Assembly], but goes on to the installed .NET, if there is one.
func Reference(name string, dirs []string) (string, error) {
	if framework, err := DotNet(); err == nil {
		dirs = append(slices.Clip(dirs), framework.Dir)
	}
	return Assembly(name, dirs)
}
