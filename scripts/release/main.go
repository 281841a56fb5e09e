// Release builds a static archive for each system and a file of their checksums,
// then tries the archive for this machine in an empty folder.
//
//	go run ./scripts/release [--version VERSION] [--output FOLDER] [--targets linux/amd64,...]
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

const program = "codinglanguage-mapper"

var (
	version = pflag.String("version", "0.1.0", "the version that the binaries report")
	output  = pflag.String("output", "dist", "the folder for the archives")
	targets = pflag.StringSlice("targets", []string{
		"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
	}, "the systems to build for")
)

func main() { script.Main(run) }

func run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var checksums strings.Builder
	for _, target := range *targets {
		name, archive, err := build(ctx, target, scratch)
		if err != nil {
			return err
		}
		if err := script.WriteFile(filepath.Join(*output, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println("built", name)
		if target == runtime.GOOS+"/"+runtime.GOARCH {
			if err := try(ctx, archive, filepath.Join(scratch, "trial")); err != nil {
				return fmt.Errorf("%s does not work: %w", name, err)
			}
			fmt.Println("tried", name)
		}
	}
	return script.WriteFile(filepath.Join(*output, "checksums.txt"), []byte(checksums.String()))
}

func binaryName(system string) string {
	if system == "windows" {
		return program + ".exe"
	}
	return program
}

func build(ctx context.Context, target, scratch string) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	binary := filepath.Join(scratch, binaryName(system))
	_, err = script.RunWith(ctx, "", []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor},
		"go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+*version, "-o", binary, "./cmd/"+program)
	if err != nil {
		return "", nil, err
	}
	var members []member
	for _, path := range []string{binary, "LICENSE", "README.md"} {
		data, err := os.ReadFile(path)
		if err != nil {
			return "", nil, err
		}
		members = append(members, member{filepath.Base(path), data, path == binary})
	}
	name = fmt.Sprintf("%s_%s_%s_%s", program, *version, system, processor)
	if system == "windows" {
		archive, err = packZip(members)
		return name + ".zip", archive, err
	}
	archive, err = packTar(members)
	return name + ".tar.gz", archive, err
}

// try runs the main job from the archive alone, and has it write the files that are embedded in it.
func try(ctx context.Context, archive []byte, folder string) error {
	binary := filepath.Join(folder, binaryName(runtime.GOOS))
	if err := script.WriteFile(filepath.Join(folder, "shop.py"), []byte("def price(): pass\ndef total(): price()\n")); err != nil {
		return err
	}
	if err := extract(archive, binary); err != nil {
		return err
	}
	for _, step := range []struct{ command, prints string }{
		{"version", *version},
		{"trace callers price", "shop.py:2"},
		{"opencode install --target .", "codebase_map.ts"},
	} {
		printed, err := script.RunWith(ctx, folder, []string{"CODINGLANGUAGE_MAPPER_CACHE=off"}, append([]string{binary}, strings.Fields(step.command)...)...)
		if err != nil {
			return err
		}
		if !strings.Contains(printed, step.prints) {
			return fmt.Errorf("%q prints %q, which lacks %q", step.command, printed, step.prints)
		}
	}
	for _, path := range []string{
		".agents/skills/agent-codinglanguage-mapper/SKILL.md", ".opencode/agents/agent-codinglanguage-mapper.md", ".opencode/plugins/codebase_map.ts",
	} {
		if data, _ := os.ReadFile(filepath.Join(folder, path)); len(data) == 0 {
			return fmt.Errorf("%s was not installed", path)
		}
	}
	return nil
}
