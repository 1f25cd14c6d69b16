package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestTutorial saves the tutorial's files, runs its commands, and expects what it shows.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for _, file := range regexp.MustCompile("(?s)Save this as `([^`]+)`:\n\n```il\n(.*?)```").FindAllSubmatch(page, -1) {
		if err := os.WriteFile(filepath.Join(folder, string(file[1])), file[2], 0o644); err != nil {
			t.Fatal(err)
		}
	}
	commands := regexp.MustCompile("(?m)^\\$ cil (.*)\n((?:(?:[^$`\n].*)?\n)*)").FindAllStringSubmatch(string(page), -1)
	if len(commands) == 0 || len(commands) != strings.Count(string(page), "\n$ ") {
		t.Fatalf("only %d commands were recognised", len(commands))
	}
	for _, command := range commands {
		cmd := exec.CommandContext(t.Context(), "cil", strings.Fields(command[1])...)
		cmd.Dir = folder
		got, _ := cmd.CombinedOutput() // One command is there to fail.
		if diff := cmp.Diff(command[2], string(got)); diff != "" {
			t.Errorf("cil %s:\n%s", command[1], diff)
		}
	}
}
