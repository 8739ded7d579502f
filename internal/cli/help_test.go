package cli_test

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pkgdiff/internal/cli"
	"pkgdiff/internal/fixture"
)

func TestHelpListsEveryFlagOnceAndSwitchesPlainly(t *testing.T) {
	w := newWorld(t)
	var visit func(command *cobra.Command)
	visit = func(command *cobra.Command) {
		got := w.run(append(strings.Fields(command.CommandPath())[1:], "--help")...)
		w.want(got, 0, "\nOutput:\n      --format format ")
		_, flags, _ := strings.Cut(got.stdout, "\nUsage:\n")
		listedOnce := func(flag *pflag.Flag) {
			count := strings.Count("\n"+flags, "\n      --"+flag.Name+" ") + strings.Count(flags, ", --"+flag.Name+" ")
			if count != 1 {
				t.Errorf("%s lists --%s %d times", command.CommandPath(), flag.Name, count)
			}
		}
		command.LocalFlags().VisitAll(listedOnce)
		command.InheritedFlags().VisitAll(listedOnce)
		if strings.Contains(got.stdout, "true|false") {
			t.Errorf("%s shows a switch with a value", command.CommandPath())
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(cli.Commands())
}

func TestASwitchStillTakesAValue(t *testing.T) {
	w := newWorld(t)
	w.publish("1.0.0", fixture.Files{"a.js": "old\n"})
	w.publish("1.0.1", fixture.Files{"a.js": "new\n"})
	w.want(w.run("npm", "sdk", "--exit-code=true"), 1, "+new")
	w.want(w.run("npm", "sdk", "--exit-code=false", "--stat=false"), 0, "+new")
}
