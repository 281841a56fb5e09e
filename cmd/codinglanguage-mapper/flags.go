package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
)

// choicesKey is the annotation under which a flag lists its values for shell completion.
const choicesKey = "choices"

// choiceFlag declares a flag that takes one of choices. An empty initial value means that it was not given.
func choiceFlag[T ~string](flags *pflag.FlagSet, name string, initial T, choices []T, usage string) *T {
	value := initial
	declare(flags, name, choices, usage, string(initial), func(text string) (err error) {
		value, err = choose("value", text, choices)
		return err
	})
	return &value
}

// choicesFlag declares a flag that takes any of choices, repeated or joined by commas.
func choicesFlag[T ~string](flags *pflag.FlagSet, name string, choices []T, usage string) *[]T {
	var values []T
	declare(flags, name, choices, usage, "", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			value, err := choose("value", text, choices)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		return nil
	})
	return &values
}

// formatFlag declares --format, whose default is the first of formats.
func formatFlag(flags *pflag.FlagSet, formats ...string) *string {
	return choiceFlag(flags, "format", formats[0], formats, "the `FORMAT` of the output")
}

func declare[T ~string](flags *pflag.FlagSet, name string, choices []T, usage, initial string, set func(string) error) {
	flags.Func(name, usage+": "+spelling.Either(choices), set)
	flag := flags.Lookup(name)
	flag.DefValue = initial
	flag.Annotations = map[string][]string{choicesKey: spelling.Strings(choices)}
}

func choose[T ~string](noun, text string, choices []T) (T, error) {
	if value := T(strings.ToLower(strings.TrimSpace(text))); slices.Contains(choices, value) {
		return value, nil
	}
	return "", errors.New(spelling.Unknown(noun, text, choices))
}

func explainFlagError(flags *pflag.FlagSet, err error) string {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if _, ok := errors.AsType[*strconv.NumError](err); ok {
			return fmt.Sprintf("--%s cannot be %s", invalid.GetFlag().Name, spelling.Quote(invalid.GetValue()))
		}
		return fmt.Sprintf("--%s: %v", invalid.GetFlag().Name, invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err.Error()
	}
	name, written := unknown.GetSpecifiedName(), "--"+unknown.GetSpecifiedName()
	if short := unknown.GetSpecifiedShortnames(); short != "" {
		name, written = short, "-"+short
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near, found := spelling.Nearest(name, append(names, "help")); found {
		return fmt.Sprintf("unknown flag %s: did you mean --%s?", written, near)
	}
	return "unknown flag " + written
}

// boundFlag declares a positive number. It stays zero, which stands for the default, unless it is given.
func boundFlag(flags *pflag.FlagSet, value *int, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		if *value, err = strconv.Atoi(text); err != nil || *value < 1 {
			return fmt.Errorf("%s is not a positive whole number", spelling.Quote(text))
		}
		return nil
	})
}
