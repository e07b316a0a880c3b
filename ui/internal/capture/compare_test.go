package capture

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
)

// previewWith has a skill in each of the folders, and their parents as its sources.
func previewWith(t *testing.T, name, folders string) Preview {
	agent, err := loader.ParseAgent(name)
	fixture.Must(t, err)
	files, library := map[string]string{}, loader.Library{Agent: agent}
	for dir := range strings.FieldsSeq(folders) {
		cut := strings.LastIndexByte(dir, '/')
		files[dir+"/SKILL.md"] = fixture.Skill(dir[cut+1:], "Does it.")
		if count := len(library.Sources); count == 0 || library.Sources[count-1].Path != dir[:cut] {
			library.Sources = append(library.Sources, loader.Source{Path: dir[:cut]})
		}
	}
	library.Backend = backend.NewMemory(files)
	snapshot := loader.Load(t.Context(), library)
	return Preview{Snapshot: snapshot, Text: prompt.Render(snapshot, prompt.Wording{}).Text}
}

func sentAs(p Preview, senders ...string) Section {
	return Section{Format: Format(p.Agent.Layout.Format), Text: p.Text, Senders: senders}
}

func TestEachDifferenceHasItsCause(t *testing.T) {
	python := func(folders string) Preview { return previewWith(t, "deepagents", folders) }
	claude := func(folders string) Preview { return previewWith(t, "claude", folders) }
	edited := func(p Preview, old, new string) Section {
		p.Text = strings.Replace(p.Text, old, new, 1)
		return sentAs(p)
	}
	plain, worded := python("/a/x"), python("/a/x")
	worded.HasWording = true
	library := plain.Library()
	library.Backend = backend.NewMemory(map[string]string{"/a/x/SKILL.md": "No frontmatter."})
	dropping := Preview{Snapshot: loader.Load(t.Context(), library)}
	dropping.Text = prompt.Render(dropping.Snapshot, prompt.Wording{}).Text
	catalogue := findSections("system", plain.Text, 1)[0]
	otherProse := catalogue
	otherProse.OtherProse = true
	var out golden.File
	for _, c := range []struct {
		name    string
		sent    Section
		preview Preview
	}{
		{"the same catalogue", sentAs(plain), plain},
		{"the same text", sentAs(plain), worded},
		{"only the catalogue was kept", catalogue, worded},
		{"the prose was another", otherProse, worded},
		{"other prose", edited(plain, "\n", "\nMore.\n"), worded},
		{"another description", edited(plain, "Does it.", "Did it."), plain},
		{"load warnings", sentAs(Preview{Snapshot: plain.Snapshot, Text: warningsTag + "\n" + plain.Text}), plain},
		{"the agent lacks a source", sentAs(plain), python("/a/x /b/y")},
		{"the agent lacks a file", sentAs(plain), python("/a/x /a/y")},
		{"the preview lacks a source", sentAs(python("/a/x /b/y")), plain},
		{"the preview lacks a file", sentAs(python("/a/x /a/y")), plain},
		{"another order", sentAs(python("/a/x /b/x")), python("/b/x /a/x")},
		{"a longer root", sentAs(python("/r/a/x")), plain},
		{"a shorter root", sentAs(plain), python("/r/a/x")},
		{"another agent", sentAs(plain), previewWith(t, "spec", "/a/x")},
		{"another agent that lists nothing", sentAs(claude("/a/x")), previewWith(t, "spec", "")},
		{"an agent that names no sources", sentAs(claude("/a/x")), claude("/a/x /b/y")},
		{"its prose is never compared", sentAs(claude("/a/x")), Preview{Snapshot: claude("/a/x").Snapshot, Text: claude("/a/x").Text, HasWording: true}},
		{"the preview drops the file", sentAs(python("/a/x")), dropping},
		{"a description that looks like a source", edited(plain, "Does it.", "Does it.\n**B Skills**: `/b`"), plain},
		{"a bundled skill", edited(claude("/a/x"), "- x:", "- "+claude("").Bundled[0].Name+": Its own.\n- x:"), claude("/a/x")},
	} {
		out.Case(c.name, "")
		diff := Compare(c.sent, c.preview)
		out.Add("the texts differ:", diff.Unified != "", "uncompared:", diff.Uncompared)
		for _, change := range diff.Changes {
			out.Add(change.Kind, change.Name+":", change.Cause)
		}
	}
	out.Check(t)
}

func TestEachSectionMeetsItsOwnPreview(t *testing.T) {
	profile := func(name, agent, folders string) Preview {
		p := previewWith(t, agent, folders)
		p.Profile = name
		return p
	}
	app, twin, legal := profile("app", "deepagents", "/a/x"), profile("twin", "deepagents", "/a/x"), profile("legal", "deepagents", "/b/y")
	previews := []Preview{profile("coding", "spec", "/a/x"), legal, app, twin, profile("idle", "deepagents", "/c/z"), profile("mute", "deepagents", "/c/z")}
	file := &File{Sections: []Section{sentAs(app, "", "legal", "other")}, WithoutSection: []string{"mute"}}
	review := Review(file, previews)
	var got []string
	for _, sent := range review.Sections {
		got = append(got, fmt.Sprintf("%q %s %v", sent.Senders, sent.Profile, sent.Empty()))
	}
	fixture.Equal(t, "senders, profile and agreement", got, []string{`["legal"] legal false`, `["" "other"] app true`})
	fixture.Equal(t, "unread", review.Unread, []string{"no section was sent for the profile idle"})
	fixture.Equal(t, "differences", review.Differences(), 2)

	file = &File{Sections: []Section{sentAs(legal, "other"), sentAs(app, ""), sentAs(app, "legal")}}
	const prose, other = "the prose around the catalogue", "the section of other, which has no profile"
	for _, c := range []struct {
		Preview
		profiles   []string
		isSame     bool
		uncompared []string
	}{
		{app, []string{"app", "legal"}, true, []string{prose, other}},
		{legal, []string{"app", "legal"}, false, []string{prose, other}},
		{legal, []string{"legal"}, false, []string{prose, other, "the section of main, which has no profile"}},
		{profile("", "deepagents", "/b/y"), []string{"app", "legal"}, true, []string{prose}},
	} {
		diff := file.Against(c.Preview, c.profiles)
		fixture.Equal(t, c.Profile+" agrees", diff.Empty(), c.isSame)
		fixture.Equal(t, c.Profile+" leaves uncompared", diff.Uncompared, c.uncompared)
	}
}

func TestProseIsKeptOnlyWhereItIsTheMiddlewares(t *testing.T) {
	p := previewWith(t, "deepagents", "/a/x")
	whole := strings.Trim(p.Text, "\n")
	catalogue := findSections("system", whole, 1)[0].Text
	for _, c := range []struct {
		sent, want          string
		hasWording, isOther bool
	}{
		{"Mine. " + whole + " Mine.", whole, true, false}, {whole, catalogue, false, false},
		{whole[1:], catalogue, true, true}, {whole[:len(whole)-1], catalogue, true, true},
	} {
		p.HasWording = c.hasWording
		file := &File{Sections: findSections("system", c.sent, 1)}
		file.AddProse([]Preview{p})
		fixture.Equal(t, "text", file.Sections[0].Text, c.want)
		fixture.Equal(t, "other prose", file.Sections[0].OtherProse, c.isOther)
	}
}

func TestSavedCapturesThatAreRefused(t *testing.T) {
	const head, unknown = `{"skillscope_capture": 1, "sections": `, "the capture has a section with no sender, or in the unknown format "
	for text, want := range map[string]string{
		`{"schema": 1}`:                                   ErrNotCapture.Error(),
		`{"skillscope_capture": 2}`:                       "the capture has version 2, and this skillscope reads 1",
		head + `[]}`:                                      "the capture has no skills section",
		head + `[{"format": "claude"}]}`:                  unknown + `"claude"`,
		head + `[{"format": "x", "senders": [""]}]}`:      unknown + `"x"`,
		head + `[{"format": "claude", "senders": [""]}]}`: "<nil>",
	} {
		_, err := Parse([]byte(text))
		fixture.Equal(t, text, fmt.Sprint(err), want)
	}
}

func TestTheSectionOfASubagentIsItsOwnThoughAnotherIsNearer(t *testing.T) {
	p := previewWith(t, "deepagents", "/a/x")
	p.Profile = "legal"
	file := &File{Sections: []Section{sentAs(previewWith(t, "deepagents", "/b/y"), "legal"), sentAs(p, "")}}
	fixture.Equal(t, "agrees", file.Against(p, nil).Empty(), false)
}

func TestWhoSentAFormat(t *testing.T) {
	for _, c := range [][3]string{{"claude", "codex", "claude"}, {"codex", "codex", "codex"}, {"xml", "claude", "claude"}} {
		fixture.Equal(t, c[0], Format(c[0]).Agent(previewWith(t, c[1], "").Agent).Name, c[2])
	}
}
