package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/testenv"
)

// TestManualFlags checks each command and flag that a page names, in a synopsis, a sentence or a table.
func TestManualFlags(t *testing.T) {
	root := &cobra.Command{Use: "cil"}
	for _, command := range commands {
		root.AddCommand(command())
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for name, page := range manual(t) {
		var named []*cobra.Command
		for _, shown := range shownCommands(page) {
			command, _, err := root.Find(shown.args)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			named = append(named, command)
			for _, flag := range flagsIn(strings.Join(shown.args, " ")) {
				if !hasFlag(command, flag) {
					t.Errorf("%s: %s has no flag %s", name, command.CommandPath(), flag)
				}
			}
		}
		for _, span := range regexp.MustCompile("[ (\n]`(--[a-z][^`]*)`").FindAllStringSubmatch(page, -1) {
			for _, flag := range flagsIn(span[1]) {
				if len(named) > 0 && !slices.ContainsFunc(named, func(c *cobra.Command) bool { return hasFlag(c, flag) }) {
					t.Errorf("%s: none of the page's commands has the flag %s", name, flag)
				}
			}
		}
	}
}

func flagsIn(line string) (flags []string) {
	for _, match := range regexp.MustCompile(`(?:^|[ \[])(--?[A-Za-z][\w-]*)`).FindAllStringSubmatch(line, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

func hasFlag(command *cobra.Command, flag string) bool {
	if command.DisableFlagParsing {
		return true // ilasm and ildasm read options of their own kind.
	}
	command.InitDefaultHelpFlag()
	if name, long := strings.CutPrefix(flag, "--"); long {
		return command.Flag(name) != nil || name == "version" && !command.HasParent()
	}
	return command.Flags().ShorthandLookup(flag[1:2]) != nil
}

// TestManualLinks follows each relative link to its file, and to its heading.
func TestManualLinks(t *testing.T) {
	pages := manual(t)
	for name, page := range pages {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(page, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if _, err := os.Stat(filepath.Join(testenv.ModuleRoot(t), target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s links to %s, which has no heading %s", name, target, link[2])
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\pL\d_ -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
