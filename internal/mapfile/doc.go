// Package mapfile gives the contents of a file without copying them, where the system allows.
package mapfile
