package main

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// choiceFlag declares a flag that takes one of choices. value points to a kind of string, which is its default,
// or to a slice of them. Then the flag takes any number, repeated or joined by commas.
func choiceFlag(c *cobra.Command, value any, name string, choices []string, usage string) {
	field := reflect.ValueOf(value).Elem()
	isList := field.Kind() == reflect.Slice
	completedFlag(c, name, choices, usage, func(written string) error {
		texts := []string{written}
		if isList {
			texts = strings.Split(written, ",")
		}
		for _, text := range texts {
			choice, err := choose("value", text, choices)
			if err != nil {
				return err
			}
			set(field, choice)
		}
		return nil
	})
	if !isList {
		c.Flags().Lookup(name).DefValue = field.String()
	}
}

// set adds words to a slice of strings, or makes them the value of a string.
func set(field reflect.Value, words ...string) {
	if field.Kind() != reflect.Slice {
		field.SetString(strings.Join(words, " "))
		return
	}
	for _, word := range words {
		field.Set(reflect.Append(field, reflect.ValueOf(word).Convert(field.Type().Elem())))
	}
}

// formatFlag declares --format, whose default is the first of formats.
func formatFlag(c *cobra.Command, value *string, formats ...string) {
	*value = formats[0]
	choiceFlag(c, value, "format", formats, "the `FORMAT` of the output")
}

// completedFlag declares a flag whose choices help lists, and a shell completes.
func completedFlag(c *cobra.Command, name string, choices []string, usage string, parse func(string) error) {
	c.Flags().Func(name, usage+": "+plain.Either(choices), parse)
	complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(c.RegisterFlagCompletionFunc(name, complete))
}

func choose(noun, text string, choices []string) (string, error) {
	if value := strings.ToLower(strings.TrimSpace(text)); slices.Contains(choices, value) {
		return value, nil
	}
	return "", errors.New(plain.Unknown(noun, text, choices))
}

func explainFlagError(c *cobra.Command, err error) string {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if _, ok := errors.AsType[*strconv.NumError](err); ok {
			return fmt.Sprintf("--%s cannot be %s", invalid.GetFlag().Name, plain.Quote(invalid.GetValue()))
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
	c.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near, found := plain.Nearest(name, names); found {
		return fmt.Sprintf("unknown flag %s: did you mean --%s?", written, near)
	}
	return "unknown flag " + written
}

// boundFlag declares a positive number. It stays zero, which stands for the default, unless it is given.
func boundFlag(c *cobra.Command, value *int, name, usage string) {
	c.Flags().Func(name, usage, func(text string) (err error) {
		*value, err = strconv.Atoi(text)
		if err != nil || *value < 1 {
			return fmt.Errorf("%s is not a positive whole number", plain.Quote(text))
		}
		return nil
	})
}
