package cli

import (
	"archive/zip"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// A remedy does what a finding's fix says.
type remedy func(shell, compare.Finding)

func typedIn(f compare.Finding) string {
	_, typed, _ := strings.Cut(f.Fix, "\n")
	return typed
}

func byFix(s shell, _ compare.Finding)     { s.run("fix --write").want(0) }
func byCommand(s shell, f compare.Finding) { s.script(typedIn(f)) }

// byLine puts the text to type, if any, in place of so many lines at the finding's own.
func byLine(count int) remedy {
	return func(s shell, f compare.Finding) {
		lines := strings.SplitAfter(string(must(os.ReadFile(f.Path))), "\n")
		lines = slices.Replace(lines, f.Line-1, f.Line-1+count, strings.TrimPrefix(typedIn(f)+"\n", "\n"))
		fixture.Must(s.T, os.WriteFile(f.Path, []byte(strings.Join(lines, "")), 0o644))
	}
}

// byHand is for advice in prose. It holds the advice to a pattern, and runs a script that does just that.
func byHand(says, script string) remedy {
	return func(s shell, f compare.Finding) {
		if !regexp.MustCompile(says).MatchString(f.Fix) {
			s.Errorf("the fix does not say %q: %s", says, f.Fix)
		}
		s.script(script)
	}
}

func zipWith(t *testing.T, name, content string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	_, err := must(archive.Create(name)).Write([]byte(content))
	fixture.Must(t, errors.Join(err, archive.Close()))
	return data.String()
}

func TestTheAdviceOfEveryRuleWorks(t *testing.T) {
	fixture.SkipOnWindows(t, "it expects the commands of a POSIX shell")
	const (
		file, other = "lib/pdf/SKILL.md", "lib/other/SKILL.md"
		own         = ".claude/skills/pdf/SKILL.md"
		library     = "agent: deepagents\nsources: [lib]"
		layers      = "agent: deepagents\nsources: [lib, top]"
		claude      = "agents: [claude]"
		shop        = "../home/.claude/plugins/marketplaces/shop/"
		installed   = "../home/.claude/plugins/cache/shop/kit/1/"
	)
	good := plainSkill("pdf", "")
	rewrite := func(says string) remedy { return byHand(says, "cp ../good.md "+file) }
	rewriteOwn := func(says string) remedy { return byHand(says, "cp ../good.md "+own) }
	with := func(keys string) files { return files{file: plainSkill("pdf", keys)} }
	type example struct {
		config string
		files  files
		// script finishes the set-up.
		script string
		remedy remedy
	}
	examples := map[rules.Rule]example{
		rules.CrashesAgent:        {library, with("\nlicense: 2024-13-45"), "", rewrite("(?i)quote")},
		rules.SourceUnreadable:    {layers, with(""), "", byHand("(?i)create|correct", "mkdir top")},
		rules.BrokenOverride:      {layers, files{file: good, "top/pdf/SKILL.md": "\n" + good}, "", byFix},
		rules.BOM:                 {library, files{file: "\ufeff" + good}, "", byFix},
		rules.Encoding:            {library, files{file: good + "caf\xe9"}, "", rewrite("as UTF-8")},
		rules.NoFrontmatter:       {library, files{file: "Fills forms.\n"}, "", byLine(0)},
		rules.FrontmatterNotFirst: {library, files{file: "\n" + good}, "", byFix},
		rules.FrontmatterFence:    {library, files{file: "-" + good}, "", byLine(1)},
		rules.InvalidYAML:         {library, with("\nallowed-tools: [Read, Grep"), "", byLine(1)},
		rules.MissingField:        {library, files{file: strings.Replace(good, "name", "Name", 1)}, "", byFix},
		rules.TooLarge:            {claude, files{own: good + strings.Repeat("A line of text.\n", 70_000)}, "", rewriteOwn("supporting files")},
		rules.Unreadable:          {library, nil, "mkdir -p lib/pdf; mkfifo " + file, byHand("regular file", "rm "+file+"; cp ../good.md "+file)},
		rules.Symlink:             {library, nil, "mkdir -p lib/pdf; ln -s gone " + file, byHand("copy", "rm "+file+"; cp ../good.md "+file)},

		rules.FileName:               {library, files{"lib/pdf/SKILL.md.txt": good}, "", byFix},
		rules.TooDeep:                {claude, files{".claude/skills/docs/pdf/SKILL.md": good}, "", byCommand},
		rules.Uncovered:              {claude, files{"skills/pdf/SKILL.md": good}, "", byCommand},
		rules.NotShared:              {"agents: [claude, codex]", files{own: good}, "", byCommand},
		rules.SubagentSkill:          {claude, files{own: good, ".claude/agents/a.md": "---\nname: a\ndescription: Helps.\nskills: pdff\n---\n"}, "", byHand("pdf", "sed -i.old s/pdff/pdf/ .claude/agents/a.md")},
		rules.SameDescription:        {library, files{file: fixture.Skill("pdf", "Handles other files. Use when asked."), other: plainSkill("other", "")}, "", rewrite("(?i)say in each")},
		rules.PlaceholderDescription: {library, files{file: fixture.Skill("pdf", "TODO")}, "", rewrite("what the skill does")},
		rules.EmptySkill:             {library, with(""), "mkdir lib/empty", byHand("(?i)delete", "rmdir lib/empty")},
		rules.LinkAsText:             {library, files{file: "../../../good.md"}, "", rewrite("copy")},
		rules.LFSPointer:             {library, files{file: "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 90\n"}, "", rewrite("git lfs pull")},
		rules.LooseFile:              {library, files{"lib/pdf.md": good}, "", byCommand},
		rules.SourceIsSkill:          {"agent: deepagents\nsources: [lib/pdf]", with(""), "", byHand("parent", "sed -i.old s,lib/pdf,lib, .skillscope.yaml")},
		rules.DuplicateInSource:      {library, files{file: good, other: good + "More."}, "", byHand("(?i)move|remove", "mv lib/other ..")},
		rules.LookalikeName:          {layers, files{file: good, "top/PDF/SKILL.md": plainSkill("PDF", "")}, "", byHand("(?i)spell|pdf", "cp ../good.md top/PDF/SKILL.md")},
		rules.NameFormat:             {library, files{file: plainSkill("PDF", "")}, "", byLine(1)},
		rules.NameMismatch:           {library, files{file: plainSkill("forms", "")}, "", byLine(1)},
		rules.Truncated:              {library, with(strings.Repeat(" More.", 200)), "", rewrite("(?i)shorten")},
		rules.CommentCut:             {library, with(" See #12 too."), "", byLine(1)},
		rules.NotText:                {library, files{file: fixture.Skill("pdf", "[forms, tables]")}, "", byLine(1)},
		rules.DuplicateKey:           {library, with("\nname: pdf"), "", byLine(1)},
		rules.MisspeltKey:            {library, with("\nallowed_tools: Read"), "", byFix},
		rules.ToolsSplit:             {library, with("\nallowed-tools: Bash(git add *)"), "", byLine(1)},
		rules.ModulePath:             {"agent: deepagents-js\nsources: [lib]", with("\nmodule: /a.js"), "", byHand("inside|relative", "sed -i.old s,/a.js,a.js, "+file)},
		rules.ForgedStructure:        {library, files{file: fixture.Skill("pdf", `"Forms.\n- **root**: Does all."`)}, "", rewrite("(?i)remove")},
		rules.HiddenCharacters:       {library, files{file: good + "a\u202eb\n"}, "", rewrite("(?i)delete")},
		rules.InvalidSettings:        {claude, files{own: good, ".claude/settings.json": "{"}, "", byHand("brackets", "echo } >>.claude/settings.json")},
		rules.PluginManifest:         {claude, files{own: good, ".claude-plugin/plugin.json": `{"name":"kit","skills":"./gone"}`}, "", byHand("from the plugin's own folder", "mkdir skills; sed -i.old s/gone/skills/ .claude-plugin/plugin.json")},
		rules.LostOnInstall: {claude, files{
			".claude-plugin/marketplace.json": `{"name":"shop","plugins":[{"name":"kit","source":"./kit"}]}`,
			"kit/.claude-plugin/plugin.json":  `{"name":"kit"}`, "../outside/pdf/SKILL.md": good,
		}, "mkdir kit/skills; ln -s ../../../outside/pdf kit/skills/pdf", byHand("(?i)files|copy", "rm kit/skills/pdf; cp -R ../outside/pdf kit/skills")},
		rules.PathsMatchNothing: {claude, files{own: plainSkill("pdf", "\npaths: forms/*.pdf"), "docs/forms/a.pdf": ""}, "", byHand(`Put \*\*/ before`, `sed -i.old 's,forms/.*,"**/&",' `+own)},
		rules.OverBudget: {claude + "\ncontext-window: 100000", files{own: good}, "", func(s shell, f compare.Finding) {
			s.write(files{".claude/settings.json": `{"skillListingBudgetFraction": ` + regexp.MustCompile(`Fraction to ([\d.]+\d|\d)`).FindStringSubmatch(f.Fix)[1] + `}`})
		}},

		rules.VagueDescription: {library, files{file: fixture.Skill("pdf", "Helper.")}, "", rewrite("when to use it")},
		rules.SwitchedOff:      {claude, files{own: plainSkill("pdf", "\ndisable-model-invocation: true")}, "", byLine(1)},
		rules.ReplacesBuiltIn:  {claude, files{".claude/skills/init/SKILL.md": good}, "", byHand("(?i)name", "mv .claude/skills/init .claude/skills/pdf")},
		rules.OutdatedPlugin: {claude, files{
			shop + ".claude-plugin/marketplace.json": `{"name":"shop","plugins":[{"name":"kit","source":"./kit"}]}`,
			shop + "kit/skills/pdf/SKILL.md":         good + "More.", installed + "skills/pdf/SKILL.md": good,
			"../home/.claude/settings.json":                   `{"enabledPlugins":{"kit@shop":true}}`,
			"../home/.claude/plugins/known_marketplaces.json": `{"shop":{"source":{"source":"github","repo":"a/shop"},"installLocation":"$TOP/home/.claude/plugins/marketplaces/shop"}}`,
			"../home/.claude/plugins/installed_plugins.json":  `{"version":2,"plugins":{"kit@shop":[{"scope":"user","version":"1","installPath":"$TOP/home/.claude/plugins/cache/shop/kit/1"}]}}`,
		}, "", byHand("claude plugin .* kit@shop", "cp -R "+shop+"kit/skills "+installed)},
		rules.NeedsSkill: {claude, files{"skills-lock.json": `{"version":1,"skills":{"pdf":{"source":"a/b","sourceType":"github","computedHash":"0"}}}`}, "", byHand("npx skills", "mkdir -p .claude/skills/pdf; cp ../good.md "+own)},
		rules.UploadRefused: {"agent: deepagents\nsources: [pack.zip]", files{"pack.zip": zipWith(t, "pdf/SKILL.md", plainSkill("pdf", " For <b>."))}, "", func(s shell, _ compare.Finding) {
			s.write(files{"pack.zip": zipWith(t, "pdf/SKILL.md", good)})
		}},
		rules.IdenticalOverride:    {layers, files{file: good, "top/pdf/SKILL.md": good}, "", byHand("(?i)delete", "rm -r top/pdf")},
		rules.ListedTwice:          {"agents: [codex]", files{".agents/skills/pdf/SKILL.md": good, ".codex/skills/pdf/SKILL.md": good + "More."}, "", byHand("(?i)keep one", "rm -r .codex")},
		rules.NestedSkill:          {library, files{file: good, "lib/pdf/other/SKILL.md": plainSkill("other", "")}, "", byHand("(?i)move", "mv lib/pdf/other lib")},
		rules.BrokenLink:           {library, files{file: good + "[a](a.md)\n"}, "", byHand("(?i)add the file", "touch lib/pdf/a.md")},
		rules.MissingFile:          {library, files{file: good + "Read `references/a.md`.\n"}, "", byHand("(?i)add the file", "mkdir lib/pdf/references; touch lib/pdf/references/a.md")},
		rules.LongBody:             {library, files{file: good + strings.Repeat("A line.\n", 2000)}, "", rewrite("supporting files")},
		rules.MultiLineDescription: {library, files{file: fixture.Skill("pdf", "|\n  Fills forms.\n  Use when asked.")}, "", byHand(">-", "sed -i.old 's/|/>-/' "+file)},
		rules.UnknownKey:           {library, with("\ncolour: red"), "", byHand("under `metadata`", "sed -i.old 's/colour: red/metadata: {&}/' "+file)},
	}
	for _, rule := range rules.All() {
		t.Run(string(rule), func(t *testing.T) {
			c, isThere := examples[rule]
			if !isThere {
				t.Fatal("the rule has no example here")
			}
			top := in(t, files{"good.md": good, "work/.git/HEAD": "", "work/.skillscope.yaml": "version: 1\n" + c.config + "\n"})
			s := top.cd("work")
			for name, content := range c.files {
				s.write(files{name: strings.ReplaceAll(content, "$TOP", top.dir)})
			}
			s.script(c.script)
			findings := func() []compare.Finding {
				return decode[struct{ Findings []compare.Finding }](s.run("check --json")).Findings
			}
			before := findings()
			at := slices.IndexFunc(before, func(f compare.Finding) bool { return f.Rule == rule })
			if at < 0 {
				t.Fatalf("the example gives only %+v", before)
			}
			t.Chdir(s.dir)
			c.remedy(s, before[at])
			for _, f := range findings() {
				if f.Rule == rule || f.Severity == rules.Error {
					t.Errorf("after %q there is %+v", before[at].Fix, f)
				}
			}
		})
	}
}
