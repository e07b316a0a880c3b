package rules

type definition struct {
	rule     Rule
	severity Severity
	summary  string
	remedy   string
}

var definitions = []definition{
	{
		CrashesAgent, Error,
		"The agent raises an exception or hangs while loading, so it runs with no skills or not at all.",
		"Correct the value, link or path that is named.",
	},
	{
		SourceUnreadable, Error,
		"A source is missing, is not a folder, or could not be read in full.",
		"Correct the path, or restore access to it.",
	},
	{
		BrokenOverride, Error,
		"A dropped or ignored copy would have won, so an earlier copy is live.",
		"Mend the later copy, or delete it.",
	},
	{
		BOM, Error,
		"A byte order mark stands before the opening fence.",
		"Save the file as UTF-8 without a BOM.",
	},
	{
		Encoding, Error,
		"The file is not wholly valid UTF-8.",
		"Save the file as UTF-8.",
	},
	{
		NoFrontmatter, Error,
		"The file has no YAML frontmatter.",
		"Start it with a name and a description between two `---` lines.",
	},
	{
		FrontmatterNotFirst, Error,
		"Blank lines or text stand above the frontmatter.",
		"Make `---` the first line.",
	},
	{
		FrontmatterFence, Error,
		"A `---` line is missing, malformed or has no line feed after it.",
		"Put `---` alone on a line above and below the fields.",
	},
	{
		InvalidYAML, Error,
		"The frontmatter is not a YAML mapping that the agent's parser accepts.",
		"Use the corrected line; most often the value needs quotes.",
	},
	{
		MissingField, Error,
		"The name or the description is absent or blank.",
		"Add it, with the key in lower case.",
	},
	{
		TooLarge, Error,
		"The file is over the agent's size limit, or its frontmatter is over ours.",
		"Move the bulk to supporting files.",
	},
	{
		Unreadable, Error,
		"`SKILL.md` is not a regular file, may not be read, or has a path that the agent refuses.",
		"Make it a readable file at a plain path.",
	},
	{
		Symlink, Error,
		"A link dangles, loops, leaves the root or is refused.",
		"Repair the link, or replace it with a copy.",
	},

	{
		FileName, Warning,
		"The file has another name, such as `README.md`, or `skill.md`, which loads only on a disk that ignores case.",
		"Rename it to `SKILL.md`.",
	},
	{
		TooDeep, Warning,
		"A skill lies in a folder that the agent does not search.",
		"Move it up or link to it; where you choose the sources, add its parent as one.",
	},
	{
		Uncovered, Warning,
		"A skill in the project lies where no configured source reaches, or where none of the project's agents " +
			"looks. It is a note where the agents were only guessed.",
		"Add its parent to the sources, link it into a folder that the agent reads, or remove the skill.",
	},
	{
		NotShared, Warning,
		"One of the project's agents offers a project skill to its model, and another does not. " +
			"It is a note where the agents were only guessed.",
		"Link the skill into the other agent's folder, or name it under `only-for` in the configuration.",
	},
	{
		SubagentSkill, Warning,
		"A sub-agent names a skill that it will not get.",
		"Correct the name, or let the model have the skill.",
	},
	{
		SameDescription, Warning,
		"Nothing in the listed descriptions of several skills tells them apart.",
		"Say in each what only that skill does, and when to use it.",
	},
	{
		PlaceholderDescription, Warning,
		"The description is a template's text.",
		"Write what the skill does, and when to use it.",
	},
	{
		EmptySkill, Warning,
		"A child of a source is an empty folder, or a submodule whose files are absent.",
		"Fetch the submodule, or delete the folder.",
	},
	{
		LinkAsText, Warning,
		"Git checked a link out as a file that holds its target, as it does on Windows by default.",
		"Clone with `core.symlinks=true`, or replace the link with a copy.",
	},
	{
		LFSPointer, Warning,
		"A skill's file is a Git LFS pointer, and not its content.",
		"Run `git lfs pull` where the agent runs.",
	},
	{
		LooseFile, Warning,
		"A Markdown file with a skill's frontmatter has no folder of its own, or a skill lies in a source as a zip.",
		"Move it to `NAME/SKILL.md`, or unpack it.",
	},
	{
		SourceIsSkill, Warning,
		"A source points at a skill and not at the folder that holds skills.",
		"Use the parent folder as the source.",
	},
	{
		DuplicateInSource, Warning,
		"Two folders in one source have the same skill name, so sort order picks the winner.",
		"Rename one, or move it out of the source.",
	},
	{
		LookalikeName, Warning,
		"Two names differ only by case or Unicode form, so neither overrides the other.",
		"Spell both alike.",
	},
	{
		NameFormat, Warning,
		"The name is not 1 to 64 lower-case letters or digits with single inner hyphens. " +
			"It is a note for a coding agent that loads the skill.",
		"Rename the skill.",
	},
	{
		NameMismatch, Warning,
		"The name differs from the folder's. It is a note for a coding agent, which lists the skill all the same.",
		"Make them equal.",
	},
	{
		Truncated, Warning,
		"A value is longer than the agent passes on.",
		"Shorten it.",
	},
	{
		CommentCut, Warning,
		"A space and `#` started a comment and cut a value short.",
		"Quote the value.",
	},
	{
		NotText, Warning,
		"A value is empty, a list, a number or a boolean where text is expected. It is a note for `metadata`.",
		"Write it as quoted text, or remove the key.",
	},
	{
		DuplicateKey, Warning,
		"A key appears twice, and the last value wins.",
		"Keep one.",
	},
	{
		MisspeltKey, Warning,
		"A key is nearly one that the agent reads, such as `allowed_tools`.",
		"Correct its spelling.",
	},
	{
		ToolsSplit, Warning,
		"A space or comma splits one allowed tool into several.",
		"Write the tools as a YAML list.",
	},
	{
		ModulePath, Warning,
		"`module` is not a relative path to a JavaScript or TypeScript file.",
		"Point it at a file inside the skill's folder.",
	},
	{
		ForgedStructure, Warning,
		"A value imitates a skill entry, a heading or one of the prompt's tags.",
		"Remove that part, and review where the skill came from.",
	},
	{
		HiddenCharacters, Warning,
		"The file holds control, bidirectional, zero-width or tag characters, which the model reads and people " +
			"do not see.",
		"Delete them.",
	},
	{
		InvalidSettings, Warning,
		"A settings file of the agent's is damaged, or has a value that the agent refuses.",
		"Correct the line that is named.",
	},
	{
		PluginManifest, Warning,
		"A plugin's manifest names skills that are not there, or cannot be read.",
		"Correct the manifest, or add what it names.",
	},
	{
		LostOnInstall, Warning,
		"The agent's installer will not copy something that a plugin needs, such as a link out of its folder.",
		"Put the files themselves into the plugin.",
	},
	{
		PathsMatchNothing, Warning,
		"No file of the project matches `paths`, so the skill is never listed. It is a note for a skill that is not " +
			"the project's.",
		"Correct the pattern, or delete the key.",
	},
	{
		OverBudget, Warning,
		"The agent's budget for the listing cuts or removes descriptions.",
		"Run `skillscope set --fit`, or shorten descriptions.",
	},

	{
		VagueDescription, Note,
		"A description gives the model nothing to go by.",
		"Say what the skill does, and when to use it, in the words that a request would have.",
	},
	{
		SwitchedOff, Note,
		"A setting or a key keeps a valid skill, or its description, from the model.",
		"Remove that setting or key if the model should choose the skill.",
	},
	{
		ReplacesBuiltIn, Note,
		"A skill takes the place of the agent's own skill or command.",
		"Give it another name if you want both.",
	},
	{
		OutdatedPlugin, Note,
		"The marketplace's copy on disk is not the one that is installed.",
		"Run the agent's own command, which the finding gives. diff --updates shows what that brings.",
	},
	{
		NeedsSkill, Note,
		"Instructions or a lock file name a skill that is absent, or that is kept from the model.",
		"Install that skill or switch it on, or stop naming it.",
	},
	{
		UploadRefused, Note,
		"A skill in a zip has something that the upload to claude.ai or the Claude API is documented to refuse.",
		"Change it, if the zip is meant for that upload.",
	},
	{
		IdenticalOverride, Note,
		"A copy overrides another with the same `SKILL.md`.",
		"Delete one, unless their supporting files differ.",
	},
	{
		ListedTwice, Note,
		"The agent lists two copies of a name, leaves the choice between them to chance, " +
			"or lists a skill inside a skill.",
		"Keep one copy, or give each a name of its own.",
	},
	{
		NestedSkill, Note,
		"A `SKILL.md` lies inside another skill's folder, so it is not listed.",
		"Move it up if it should be a skill of its own.",
	},
	{
		BrokenLink, Note,
		"The body links to a supporting file that does not exist.",
		"Add the file, or correct the link.",
	},
	{
		MissingFile, Note,
		"The instructions name a supporting file, in a link or in backticks, that the skill's folder lacks.",
		"Add the file, or correct the path.",
	},
	{
		LongBody, Note,
		"The file is longer than the agent's release reads at once, or else than the specification's 500 lines.",
		"Move detail to supporting files.",
	},
	{
		MultiLineDescription, Note,
		"The description keeps its line breaks in the prompt.",
		"Fold it with `>-`.",
	},
	{
		UnknownKey, Note,
		"The frontmatter has keys that this agent does not read.",
		"Leave them if another agent needs them, or move them under `metadata`.",
	},
}
