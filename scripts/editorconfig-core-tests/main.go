// Editorconfig-core-tests runs EditorConfig's own test suite on our reader. It needs cmake and ctest.
//
//	go run ./scripts/editorconfig-core-tests CHECKOUT
//
// CHECKOUT is a clone of github.com/editorconfig/editorconfig-core-test. The suite tests a command,
// so this program calls itself to play that command.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

// underTest is set in the environment of the calls that the suite makes.
const underTest = "MAPPER_EDITORCONFIG_UNDER_TEST"

func main() {
	run := runSuite
	if os.Getenv(underTest) != "" {
		run = printProperties
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "editorconfig-core-tests:", err)
		os.Exit(1)
	}
}

func runSuite() error {
	if len(os.Args) != 2 {
		return errors.New("give the folder of a clone of editorconfig-core-test")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	build, err := os.MkdirTemp("", "editorconfig-core-tests")
	if err != nil {
		return err
	}
	defer os.RemoveAll(build)
	for _, step := range []*exec.Cmd{
		exec.Command("cmake", "-S", os.Args[1], "-B", build, "-DEDITORCONFIG_CMD="+self),
		exec.Command("ctest", "--test-dir", build, "--output-on-failure"),
	} {
		step.Env = append(os.Environ(), underTest+"=1")
		step.Stdout, step.Stderr = os.Stdout, os.Stderr
		if err := step.Run(); err != nil {
			return fmt.Errorf("%s: %w", step.Args[0], err)
		}
	}
	return nil
}

func printProperties() error {
	name := pflag.StringP("file", "f", editorconfig.Name, "the name of EditorConfig files")
	behaviour := pflag.StringP("behave", "b", "", "the version to behave as")
	version := pflag.BoolP("version", "v", false, "print the version of the specification")
	pflag.Parse()
	if *version {
		fmt.Println("EditorConfig Specification Version 0.17.2")
	}
	resolver := editorconfig.NewResolver(*name, func(path string) (string, bool) {
		data, err := os.ReadFile(path)
		return string(data), err == nil
	})
	for _, path := range pflag.Args() {
		if pflag.NArg() > 1 {
			fmt.Printf("[%s]\n", path)
		}
		properties := editorconfig.Merge(resolver.Assignments(filepath.ToSlash(path)))
		if !strings.HasPrefix(*behaviour, "0.8.") {
			properties = editorconfig.Imply(properties)
		}
		for _, property := range properties {
			fmt.Printf("%s=%s\n", property.Name, property.Value)
		}
	}
	return nil
}
