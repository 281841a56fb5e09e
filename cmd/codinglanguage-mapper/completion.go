package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// completeWord is the hidden command through which the scripts below ask the command table what may come next.
// When it prints nothing, the shell offers file names.
const completeWord = "__complete"

var completionScripts = map[string]string{
	"bash": `_codinglanguage_mapper() {
    local IFS=$'\n'
    COMPREPLY=($(codinglanguage-mapper __complete "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _codinglanguage_mapper codinglanguage-mapper
`,
	"zsh": `#compdef codinglanguage-mapper
_codinglanguage_mapper() {
    local -a candidates
    candidates=(${(f)"$(codinglanguage-mapper __complete "${(@)words[2,CURRENT]}")"})
    if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _codinglanguage-mapper ]]; then
    _codinglanguage_mapper
else
    compdef _codinglanguage_mapper codinglanguage-mapper
fi
`,
	"fish": `function __codinglanguage_mapper
    set -l current (commandline -ct)
    codinglanguage-mapper __complete (commandline -opc)[2..-1] "$current" | string match '*'
    or __fish_complete_path "$current"
end
complete -c codinglanguage-mapper -f -a '(__codinglanguage_mapper)'
`,
}

func completionCommand() command {
	shells := []string{"bash", "zsh", "fish"}
	return command{
		name:    "completion",
		args:    "SHELL",
		choices: shells,
		summary: "Print a completion script for bash, zsh or fish",
		example: "completion bash > ~/.local/share/bash-completion/completions/codinglanguage-mapper",
		setup: noFlags(func(_ context.Context, out *console, args []string) error {
			shell, err := choose("shell", args[0], shells)
			fmt.Fprint(out, completionScripts[shell])
			return err
		}),
	}
}

// complete returns what the last of words may become.
func (c command) complete(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	if i := slices.Index(c.subcommandNames(), words[0]); i >= 0 && len(words) > 1 {
		return c.subcommands[i].complete(words[1:])
	}
	flags, _ := c.flags()
	current, earlier := words[len(words)-1], words[:len(words)-1]
	var candidates []string
	if name, _, joined := strings.Cut(current, "="); joined && valuedFlag(flags, name) != nil {
		for _, value := range valuedFlag(flags, name).Annotations[choicesKey] {
			candidates = append(candidates, name+"="+value)
		}
	} else if flag := pendingFlag(flags, earlier); flag != nil {
		candidates = flag.Annotations[choicesKey]
	} else if strings.HasPrefix(current, "-") {
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				candidates = append(candidates, "--"+flag.Name)
			}
		})
		candidates = append(candidates, "--help")
	} else if flags.Parse(earlier) == nil && flags.NArg() == 0 {
		candidates = append(c.subcommandNames(), c.choices...)
	}
	return slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, current) })
}

// pendingFlag returns the flag whose value comes after words. Bash makes a word of the = in --flag=value.
func pendingFlag(flags *pflag.FlagSet, words []string) *pflag.Flag {
	for _, word := range slices.Backward(words) {
		if word != "=" {
			return valuedFlag(flags, word)
		}
	}
	return nil
}

func valuedFlag(flags *pflag.FlagSet, word string) *pflag.Flag {
	name, isFlag := strings.CutPrefix(word, "--")
	if flag := flags.Lookup(name); isFlag && flag != nil && flag.NoOptDefVal == "" {
		return flag
	}
	return nil
}
