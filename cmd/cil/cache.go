package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/codecache"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/progress"
)

func cacheCommand() *cobra.Command {
	withCache := func(do func(codecache.Folder, []string) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			cache, err := codecache.Default()
			if err != nil {
				return err
			}
			return do(cache, args)
		}
	}
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show, fill or clear the cache of compiled code",
		Long: `Show the cache in which cil run keeps compiled code.

CIL_CACHE names another folder for it, and CIL_CACHE_MB bounds its size.`,
		Example: "  cil cache\n  cil cache fill app.dll\n  cil cache clear",
		Args:    cobra.NoArgs,
		RunE:    withCache(showCache),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "fill FILE...",
		Short: "Compile programs into the cache, without running them",
		Args:  cobra.MinimumNArgs(1),
		RunE:  withCache(fillCache),
	}, &cobra.Command{
		Use:   "clear",
		Short: "Remove all of the cache's entries",
		Args:  cobra.NoArgs,
		RunE:  withCache(func(cache codecache.Folder, _ []string) error { return cache.Clear() }),
	})
	return cmd
}

func showCache(cache codecache.Folder, _ []string) error {
	entries, err := cache.Entries()
	if err != nil {
		return err
	}
	megabytes := func(size int64) float64 { return float64(size) / (1 << 20) }
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	var total int64
	for _, entry := range entries {
		total += entry.Size
		fmt.Fprintf(table, "%s\t%6.1f MB\t%s\n", diag.Printable(entry.Name), megabytes(entry.Size), entry.LastUsed.Format(time.DateOnly))
	}
	fmt.Fprintf(table, "%.1f MB of at most %d MB, in %s\n", megabytes(total), cache.Limit>>20, cache.Path)
	return table.Flush()
}

func fillCache(cache codecache.Folder, programs []string) error {
	growing := deferGoCollections()
	growing()
	for _, program := range programs {
		bar := progress.New("compiling")
		err := aot.Fill(cache, aot.Options{Program: program, Warnings: os.Stderr, Progress: bar.Set})
		if bar.Clear(); err != nil {
			return runStatus(0, err)
		}
	}
	return nil
}
