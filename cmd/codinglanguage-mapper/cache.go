package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func cacheCommand() command {
	return command{
		name:    "cache",
		summary: "Find or empty the cache of outlines",
		details: "The variable CODINGLANGUAGE_MAPPER_CACHE names the cache folder, or is off.",
		example: "cache dir",
		subcommands: []command{
			{name: "dir", summary: "Print the cache folder", example: "cache dir", setup: noFlags(printCacheDir)},
			{name: "clean", summary: "Remove the cache's files", example: "cache clean", setup: noFlags(cleanCache)},
		},
	}
}

func printCacheDir(_ context.Context, out *console, _ []string) error {
	dir := workspace.CacheDir()
	if dir == "" {
		return errors.New("the cache is off: set CODINGLANGUAGE_MAPPER_CACHE to a folder")
	}
	fmt.Fprintln(out, dir)
	return nil
}

func cleanCache(context.Context, *console, []string) error { return workspace.CleanCache() }
