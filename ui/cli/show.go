package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/ui/internal/explain"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/markdown"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show NAME [SOURCE...]",
		Short:             "Show one skill: its problems, its fields and its instructions",
		Example:           "  skillscope show pdf --demo",
		Args:              needs("NAME"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.show(cmd.Context(), args[0], args[1:])
		},
	}
}

func (a *app) show(ctx context.Context, name string, sources []string) error {
	setup, snapshot, err := a.openAndLoad(ctx, sources, project.Checksums)
	if err != nil {
		return err
	}
	groups := snapshot.Find(name)
	if groups == nil {
		return a.unknownName(ctx, setup, snapshot, name)
	}
	if err := a.printSkill(ctx, setup, snapshot, meant(groups[0], name)); err != nil {
		return err
	}
	a.noteIncomplete(snapshot)
	return nil
}

func (a *app) printSkill(ctx context.Context, setup *project.Setup, snapshot *loader.Snapshot, c *loader.Copy) error {
	writer := a.writer(setup.Reporting)
	a.print(writer.Title.Render(report.Name(c.Name)))
	if problems := writer.Problems(snapshot, c); problems != nil {
		a.print(append(problems, "")...)
	}
	a.print(writer.Fields(snapshot, c)...)
	data, unreadable := setup.Read(ctx, c.Path)
	if unreadable != nil {
		a.print("", writer.Warning.Render("The file cannot be shown: "+text.Line(unreadable.Error())))
		return ctx.Err()
	}
	document := loader.Read(data)
	overview, err := explain.New(setup).Overview(ctx, snapshot, setup.Section(snapshot), match.NewIndex(snapshot), c,
		document.Text)
	if err != nil {
		return err
	}
	a.print(append(writer.Overview(c, overview), "")...)
	if text.IsBinary(data) {
		a.print(writer.Warning.Render("The file is binary data."))
	} else {
		a.printBody(ctx, writer, document.Body)
	}
	return nil
}

func (a *app) printBody(ctx context.Context, writer report.Writer, body string) {
	if a.terminal != nil {
		lines, err := markdown.Render(ctx, body, cmp.Or(a.width, 80), writer.Theme)
		if err == nil {
			a.print(lines...)
			return
		}
		a.print(writer.Warning.Render("Shown as source, because "+err.Error()+"."), "")
	}
	// A piece at a time, since each control character is shown as ten bytes.
	lines := text.Index(strings.Trim(body, "\n"))
	for i := range lines.Len() {
		if _, startsLine := lines.Number(i); startsLine && i > 0 {
			fmt.Fprintln(a.out)
		}
		fmt.Fprint(a.out, inert(text.Safe(lines.Piece(i))))
	}
	fmt.Fprintln(a.out)
}
