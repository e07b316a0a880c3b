package facts

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/loader/usage"
)

// AsSent is a preview, held against the listing that the agent last sent. That listing is the earlier side.
type AsSent struct {
	*usage.Sent
	*compare.Diff
	// Agent is the release that the preview is of.
	Agent loader.Agent
	// Bundled counts the agent's own skills in the log, whose text is not compared.
	Bundled int
	// Contradictions say what the log shows and the preview does not assume, each with the way to adopt it.
	Contradictions []string
	// Unexplained describes each difference that has no cause, without any name, path or text.
	Unexplained []string
}

// Evidence is what the logs say of one skill.
type Evidence struct {
	*usage.Tally
	usage.Skill
	IsNeverUsed bool
	// IsNew is true if its file has been added or edited since the last conversation.
	IsNew bool
	// Rival is a close one that was used, so many times; or "".
	Rival     string
	RivalUses int
}
