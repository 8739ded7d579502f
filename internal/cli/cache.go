package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/render"
)

func (a *app) cacheCommand() *cobra.Command {
	actions := []string{"dir", "list", "prune", "clean"}
	return &cobra.Command{
		Use: "cache dir|list|prune|clean", Short: "Show the cache, cut it to its size limit, or empty it", ValidArgs: actions,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("expected cache dir, list, prune or clean")
			}
			store, err := a.cache()
			if err := cmp.Or(err, a.checkOutput(), oneOf("the action", args[0], actions...)); err != nil {
				return err
			}
			var freed int64
			switch args[0] {
			case "dir":
				return a.answer(command, "dir", store.Dir, store.Dir)
			case "list":
				entries, err := store.List()
				if err != nil {
					return err
				}
				return a.show(command.Context(), entries, render.Options{})
			case "prune":
				freed, err = store.Prune(a.Now())
			default:
				freed, err = store.Clean()
			}
			if err != nil {
				return fmt.Errorf("cannot %s the cache: %w", args[0], err)
			}
			return a.answer(command, "freed", freed, "freed "+bytesize.Format(freed))
		},
	}
}

// answer prints one value, as a line or as JSON.
func (a *app) answer(command *cobra.Command, key string, value any, text string) error {
	if a.shared.format == render.JSON {
		return a.show(command.Context(), map[string]any{key: value}, render.Options{})
	}
	_, err := fmt.Fprintln(a.Stdout, text)
	return err
}
