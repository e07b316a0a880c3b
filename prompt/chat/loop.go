package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt"
)

const (
	defaultSteps    = 8
	maxCallsPerStep = 16
)

// Agent answers a request with skills and read_file, and nothing else. Where the listing has no paths, the model gets
// a second tool, which reads a skill by its name.
type Agent struct {
	Skills *prompt.Middleware
	Model  prompt.Handler
	System string
	// MaxSteps bounds the model calls of one Run; 0 means 8.
	MaxSteps int
	// OnRead, if set, is told of each tool call.
	OnRead func(Read)
}

// Read is one tool call and its outcome.
type Read struct {
	Args   prompt.ReadFileArgs
	Result prompt.FileText
	Err    error
}

// Run asks the model until it answers without calling a tool.
func (a Agent) Run(ctx context.Context, state *prompt.State, question string) (answer string, err error) {
	if err := a.Skills.BeforeAgent(ctx, state); err != nil {
		return "", err
	}
	request := prompt.Request{
		System:   a.System,
		Tools:    []prompt.Tool{prompt.ReadFileTool()},
		Messages: []prompt.Message{{Role: "user", Content: question}},
	}
	if !strings.Contains(strings.Join(state.Snapshot().Agent.Listing.Entry, ""), "{path}") {
		request.Tools = append(request.Tools, skillTool)
	}
	steps := cmp.Or(a.MaxSteps, defaultSteps)
	for range steps {
		reply, err := a.Skills.WrapModelCall(ctx, state, request, a.Model)
		if err != nil || len(reply.ToolCalls) == 0 {
			return reply.Content, err
		}
		if calls := len(reply.ToolCalls); calls > maxCallsPerStep {
			return "", fmt.Errorf("the model made %d tool calls at once, and the limit is %d", calls, maxCallsPerStep)
		}
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.ToolCalls {
			result := prompt.Message{Role: "tool", ToolCallID: call.ID, Content: a.answer(ctx, state, call)}
			request.Messages = append(request.Messages, result)
		}
	}
	return "", fmt.Errorf("the model gave no answer by step %d", steps)
}

// answer runs a tool call. A failure goes back to the model, which may try again.
func (a Agent) answer(ctx context.Context, state *prompt.State, call prompt.ToolCall) string {
	var read Read
	if call.Name == skillTool.Name {
		read.Args, read.Err = findSkill(state.Snapshot(), call)
		if read.Err == nil {
			read.Result, read.Err = a.Skills.ReadFile(ctx, state, read.Args)
			read.Result.Text = "This is " + read.Args.Path + "\n" + read.Result.Text
		}
	} else if call.Name != prompt.ReadFileTool().Name {
		read.Err = fmt.Errorf("there is no tool named %q", call.Name)
	} else {
		read.Args, read.Err = parseReadFile(call)
		if read.Err == nil {
			read.Result, read.Err = a.Skills.ReadFile(ctx, state, read.Args)
		}
	}
	if a.OnRead != nil {
		a.OnRead(read)
	}
	if read.Err != nil {
		return "Error: " + read.Err.Error()
	}
	return read.Result.Text
}

// findSkill turns a call of the skill tool into a read of the whole file.
func findSkill(snapshot *loader.Snapshot, call prompt.ToolCall) (prompt.ReadFileArgs, error) {
	var args struct{ Name string }
	if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
		return prompt.ReadFileArgs{}, fmt.Errorf("the arguments are not a JSON object with a name: %w", err)
	}
	for _, skill := range snapshot.Listed {
		if skill.Name == args.Name && skill.Refusal() == nil {
			return prompt.ReadFileArgs{Path: skill.Path, Limit: math.MaxInt32}, nil
		}
	}
	return prompt.ReadFileArgs{}, fmt.Errorf("%q is not a skill that may be used", args.Name)
}
