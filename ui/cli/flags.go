package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillscope/skillscope/loader/hostpath"
)

// positive is a flag's count, for which 0 stands for "not given".
type positive struct{ value *int }

func (p positive) Type() string { return "int" }

func (p positive) String() string {
	if *p.value == 0 {
		return ""
	}
	return strconv.Itoa(*p.value)
}

func (p positive) Set(typed string) error {
	n, err := strconv.ParseInt(strings.NewReplacer(",", "", "_", "").Replace(typed), 10, 32)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number above 0")
	}
	*p.value = int(n)
	return nil
}

// format is the value of --format, which --json sets too.
type format struct {
	name    string
	choices []string
}

func (f *format) Type() string   { return strings.Join(f.choices, "|") }
func (f *format) String() string { return f.name }
func (f *format) isJSON() bool   { return f.name == "json" }

func (f *format) Set(typed string) error {
	if !slices.Contains(f.choices, typed) {
		return errors.New("the formats are " + strings.Join(f.choices, ", "))
	}
	f.name = typed
	return nil
}

// addTo gives a command --json, and --format with text, json and any others.
func (f *format) addTo(cmd *cobra.Command, jsonHelp string, others ...string) {
	f.name, f.choices = "text", append([]string{"text", "json"}, others...)
	cmd.Flags().Var(f, "format", "how to print the answer")
	cmd.Flags().BoolFunc("json", jsonHelp, func(typed string) error {
		isOn, err := strconv.ParseBool(typed)
		if isOn {
			f.name = "json"
		}
		return err
	})
	complete(cmd, "format", f.choices...)
}

// neededFlags gives the shared flags that a command's job calls for. The program's own help has them all.
func neededFlags(command string) []string {
	usual := []string{"directory", "agent", "profile", "root", "demo"}
	switch command {
	case "list", "show", "inventory", "fix", "usage", "diff", "match", "try":
		return usual
	case "why", "agents":
		return append(usual, "context-window")
	case "check":
		return append(usual, "context-window", "disable")
	case "prompt":
		return append(usual, "context-window", "paths", "mount", "install", "template", "system")
	case "set":
		return []string{"directory", "agent", "context-window"}
	case "capture", "init":
		return []string{"directory", "agent", "root", "paths", "mount"}
	}
	return nil
}

// hideUnusedFlags leaves the others out of each command's help. They are still accepted, so that a script can give
// every command the same ones.
func hideUnusedFlags(root *cobra.Command) {
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		needed := neededFlags(cmd.Name())
		root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
			flag.Hidden = cmd != root && !slices.Contains(needed, flag.Name)
		})
		help(cmd, args)
		if needed != nil {
			cmd.Println("\nskillscope --help has the rarer flags, which every command takes.")
		}
	})
}

// changeFolder is -C. As in git, each one starts from the one before.
func (a *app) changeFolder(dir string) error {
	target := a.machine.Absolute(dir)
	if !hostpath.IsFolder(target) {
		return errors.New("there is no such folder")
	}
	a.machine.Dir = filepath.FromSlash(hostpath.Real(target))
	return nil
}
