package cli

import (
	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rules",
		Short:   "List the rules",
		Example: "  skillscope rules",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { a.printRules() },
	}
}

func (a *app) printRules() {
	w := a.writer(project.Reporting{})
	for _, rule := range rules.All() {
		_, style := w.Severity(rule.Severity())
		severity := style.Render(text.Fit(string(rule.Severity()), 8))
		a.print(severity + w.Strong.Render(text.Fit(string(rule), 24)) + text.Hang + rule.Summary())
	}
}

func ruleNames() (names []string) {
	for _, rule := range rules.All() {
		names = append(names, string(rule))
	}
	return names
}
