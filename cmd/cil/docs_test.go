package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cil/cil/internal/testenv"
)

// manual returns the text of the README and of each page under docs, by path from the module's root.
func manual(t *testing.T) map[string]string {
	root := testenv.ModuleRoot(t)
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.ToSlash(path[len(root)+1:])] = string(text)
	}
	return pages
}

// A shownCommand is a use of cil on a page.
type shownCommand struct {
	args   []string
	output *string // what a transcript shows after it
	inText bool
}

// shownCommands finds the commands of transcripts, of indented blocks and of code spans, in order.
func shownCommands(page string) []shownCommand {
	const (
		transcript = "^\\$ cil (.*)\n((?:(?:[^$`\n].*)?\n)*)"
		indented   = `^ {2,}(?:cil|go run \./cmd/cil)\b(.*)`
		span       = "`cil ([^`]+)`"
	)
	var found []shownCommand
	for _, match := range regexp.MustCompile("(?m)"+transcript+"|"+indented+"|"+span).FindAllStringSubmatch(page, -1) {
		line, _, _ := strings.Cut(match[1]+match[3]+match[4], " #")
		command := shownCommand{inText: match[4] != ""}
		for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1) {
			command.args = append(command.args, strings.Trim(word, "'"))
		}
		if match[1] != "" {
			command.output = &match[2]
		}
		found = append(found, command)
	}
	return found
}

// isRunnable tells a whole command from a synopsis, and from a sentence's mention of a command or flag.
func (c shownCommand) isRunnable() bool {
	if slices.ContainsFunc(c.args, regexp.MustCompile(`^\[|^[A-Z]+(\.\w+|\]|\.\.\.)*$`).MatchString) {
		return false
	}
	isFile := regexp.MustCompile(`\.(il|dll|exe)$`).MatchString
	return !c.inText || slices.ContainsFunc(c.args, isFile) || slices.Contains([]string{"explain", "completion"}, c.args[0])
}

// TestManualCommands runs the commands of each page, and the examples of each command's help, as a reader would.
func TestManualCommands(t *testing.T) {
	pages := manual(t)
	for _, command := range commands {
		pages["help/"+command().Name()] = command().Example
	}
	fixtures := docsFixtures(t)
	for name, page := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shown := shownCommands(page)
			transcripts := slices.DeleteFunc(slices.Clone(shown), func(c shownCommand) bool { return c.output == nil })
			if want := strings.Count(page, "\n$ "); len(transcripts) != want {
				t.Fatalf("only %d of %d commands with a prompt were recognised", len(transcripts), want)
			}
			folder := t.TempDir()
			if err := os.CopyFS(folder, os.DirFS(fixtures)); err != nil {
				t.Fatal(err)
			}
			for _, file := range regexp.MustCompile("(?s)Save this as `([^`]+)`:\n\n```il\n(.*?)```").FindAllStringSubmatch(page, -1) {
				save(t, filepath.Join(folder, file[1]), []byte(file[2]))
			}
			for _, command := range shown {
				if command.isRunnable() {
					command.run(t, folder)
				}
			}
		})
	}
}

// docsFixtures makes a folder with the files that the pages name.
func docsFixtures(t *testing.T) string {
	folder := t.TempDir()
	archive, err := txtar.ParseFile("testdata/docs/files.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		path := filepath.Join(folder, file.Name)
		save(t, path, file.Data)
		if !strings.HasSuffix(path, ".dll.il") {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "cil", "asm", "--dll", "--debug", path, "-o", strings.TrimSuffix(path, ".il"))
		if result := testenv.Run(t, cmd); result.Status != 0 {
			t.Fatal(result.Stderr)
		}
	}
	examples, _ := filepath.Glob(example(t, "*.il"))
	for _, path := range examples {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		save(t, filepath.Join(folder, filepath.Base(path)), text)
		save(t, filepath.Join(folder, "examples", filepath.Base(path)), text)
	}
	return folder
}

func save(t *testing.T, path string, data []byte) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// run expects the output that a transcript shows, and success of any other command.
func (c shownCommand) run(t *testing.T, folder string) {
	line := "cil " + strings.Join(c.args, " ")
	cmd := exec.CommandContext(t.Context(), "cil", c.args...)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "CIL_CACHE="+filepath.Join(folder, "cache"), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	if slices.Contains(c.args, "fill") || slices.Contains(c.args, "--record") {
		cmd.Env = append(cmd.Env, "DOTNET_ROOT="+testenv.DotnetRoot(t))
	}
	switch {
	case c.args[0] == "explore":
		expectAddress(t, cmd)
	case c.args[0] == "debug" && !slices.Contains(c.args, "--dap"):
		expectStepper(t, cmd)
	case c.output != nil:
		got, _ := cmd.CombinedOutput() // Some are there to fail.
		if diff := cmp.Diff(*c.output, string(got)); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	default:
		if got, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, got)
		}
	}
}

// expectAddress starts an explorer, and stops it once it has printed its address.
func expectAddress(t *testing.T, cmd *exec.Cmd) {
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		cmd.Stderr = cmd.Stdout
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Errorf("%v printed %q", cmd.Args, line)
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
}
