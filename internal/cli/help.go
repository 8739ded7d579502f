package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading of --help, with its flags in the order shown.
type flagGroup struct {
	title string
	names []string
}

// flagGroups lists the flags that commands share or have many of. Any other flag goes under "Flags".
func flagGroups() []flagGroup {
	return []flagGroup{
		{"What to compare", []string{"against", "each", "old-version", "new-version", "only", "symbol", "api", "deps", "exclude", "ignore-all-space", "no-renames"}},
		{"What to show", []string{"stat", "numstat", "name-only", "name-status", "unified", "all"}},
		{"Gate", []string{"fail-on", "min-age", "accept", "write-accepts", "used-by", "config", "exit-code"}},
		{"Output", []string{"format", "json", "output", "color", "no-pager", "verbose"}},
		{"Where packages come from", []string{"registry", "old-registry", "new-registry", "dist", "tag", "offline", "timeout", "max-size"}},
		{"Help", []string{"help", "version"}},
	}
}

// printUsage writes the part of --help that follows a command's description.
func printUsage(command *cobra.Command) error {
	out := tabwriter.NewWriter(command.OutOrStderr(), 0, 0, 3, ' ', 0)
	section := func(title string, lines ...string) {
		if text := strings.Join(lines, "\n"); text != "" {
			fmt.Fprintf(out, "\n%s:\n%s\n", title, text)
		}
	}
	fmt.Fprintln(out, "Usage:")
	if command.Runnable() {
		fmt.Fprintln(out, " ", command.UseLine())
	}
	if command.HasAvailableSubCommands() {
		fmt.Fprintln(out, " ", command.CommandPath(), "COMMAND")
	}
	section("Examples", command.Example)
	section("Commands", commandLines(command)...)
	flags := command.Flags()
	section("Flags", flagLines(flags, ungrouped(flags))...)
	for _, group := range flagGroups() {
		section(group.title, flagLines(flags, group.names)...)
	}
	if command.HasAvailableSubCommands() {
		fmt.Fprintf(out, "\nSee %s COMMAND --help for more about a command.\n", command.CommandPath())
	}
	return out.Flush()
}

func commandLines(parent *cobra.Command) (lines []string) {
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() || command.Name() == "help" {
			lines = append(lines, "  "+command.Name()+"\t"+command.Short)
		}
	}
	return lines
}

func ungrouped(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		lists := func(group flagGroup) bool { return slices.Contains(group.names, flag.Name) }
		if !slices.ContainsFunc(flagGroups(), lists) {
			names = append(names, flag.Name)
		}
	})
	return names
}

// flagLines describes those of the named flags that a command has.
func flagLines(flags *pflag.FlagSet, names []string) (lines []string) {
	for _, name := range names {
		if flag := flags.Lookup(name); flag != nil && !flag.Hidden {
			lines = append(lines, flagLine(flag))
		}
	}
	return lines
}

// flagLine shows a switch by its name alone, though it also takes =true and =false.
func flagLine(flag *pflag.Flag) string {
	spelling := "    --" + flag.Name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", --" + flag.Name
	}
	value, usage := pflag.UnquoteUsage(flag)
	if flag.Value.Type() != "bool" {
		spelling += " " + value
	}
	if !slices.Contains([]string{"", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return "  " + spelling + "\t" + usage
}
