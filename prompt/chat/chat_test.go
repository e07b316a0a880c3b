package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
)

func serve(t *testing.T, handler http.HandlerFunc) Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{BaseURL: server.URL + "/v1/", APIKey: "hunter2", Model: "scripted"}
}

func TestARequestAndItsReply(t *testing.T) {
	var sent struct {
		Model    string
		Messages []wireMessage
		Tools    []wireTool
	}
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer hunter2" {
			t.Errorf("%s with %v", r.URL, r.Header)
		}
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
			t.Error(err)
		}
		fmt.Fprint(w, `{"choices":[{"message":{"tool_calls":[{"id":"2","function":{"name":"f","arguments":"[]"}}]}}]}`)
	})
	reply, err := client.Complete(t.Context(), prompt.Request{
		System: "Be brief.",
		Tools:  []prompt.Tool{prompt.ReadFileTool()},
		Messages: []prompt.Message{
			{Role: "assistant", ToolCalls: []prompt.ToolCall{{ID: "1", Name: "read_file"}}},
			{Role: "tool", ToolCallID: "1", Content: "Text."},
		},
	})
	if err != nil || !slices.Equal(reply.ToolCalls, []prompt.ToolCall{{ID: "2", Name: "f", Arguments: "[]"}}) {
		t.Fatalf("%+v, %v", reply, err)
	}
	if sent.Model != "scripted" || sent.Messages[0].Role != "system" || sent.Tools[0].Function.Name != "read_file" {
		t.Errorf("%+v", sent)
	}
	if sent.Messages[1].ToolCalls[0].Function.Arguments != "{}" || sent.Messages[2].ToolCallID != "1" {
		t.Errorf("%+v", sent.Messages)
	}
}

func TestAFailureNamesItsCauseAndNoSecret(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":{"message":"Bad key hunter2."}}`, "refused the API key (401 Unauthorized): Bad key ***."},
		{429, `{"error":{"message":"Slow down."}}`, "try again in 7s: Slow down."},
		{500, "", "answered 500 Internal Server Error: no details"},
		{307, "", "answered 307"},
		{200, "<html>", "malformed"},
		{200, `{"choices":[{"message":{"refusal":"No."}}]}`, "the model refused: No."},
		{200, `{"choices":[{"finish_reason":"content_filter"}]}`, "a content filter"},
		{200, `{"choices":[{"finish_reason":"length"}]}`, `finish reason "length"`},
	} {
		client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := client.Complete(t.Context(), prompt.Request{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// run gives an agent a model that makes the same calls until it has made so many rounds of them.
func run(t *testing.T, rounds int, calls ...prompt.ToolCall) (results []string, err error) {
	return runAs(t, "", rounds, calls...)
}

func runAs(t *testing.T, name string, rounds int, calls ...prompt.ToolCall) (results []string, err error) {
	files := backend.NewMemory(map[string]string{
		"/lib/a/SKILL.md": "---\nname: a\ndescription: x\n---\nThe steps.\n",
		"/private.txt":    "Private.",
	})
	library := loader.Library{Backend: files, Sources: []loader.Source{{Path: "/lib"}}}
	library.Agent, _ = loader.ParseAgent(name)
	agent := Agent{Skills: prompt.NewMiddleware(library, prompt.Wording{}), MaxSteps: 3}
	agent.Model = func(_ context.Context, request prompt.Request) (prompt.Message, error) {
		if hasPaths := strings.Contains(request.System, "/lib/a"); hasPaths != (len(request.Tools) == 1) {
			t.Errorf("%d tools go with:\n%s", len(request.Tools), request.System)
		}
		if rounds > 0 {
			rounds--
			return prompt.Message{Role: "assistant", ToolCalls: calls}, nil
		}
		for _, message := range request.Messages {
			if message.Role == "tool" {
				results = append(results, message.Content)
			}
		}
		return prompt.Message{Content: "Done."}, nil
	}
	_, err = agent.Run(t.Context(), &prompt.State{}, "Help.")
	return results, err
}

func TestEveryCallGetsAResult(t *testing.T) {
	results, err := run(t, 1,
		prompt.ToolCall{Name: "read_file", Arguments: `{"file_path": "/lib/a/SKILL.md"}`},
		prompt.ToolCall{Name: "read_file", Arguments: `{"file_path": "/private.txt"}`},
		prompt.ToolCall{Name: "read_file", Arguments: `{`},
		prompt.ToolCall{Name: "shell"},
	)
	want := []string{"The steps.", "not a file of a listed skill", "arguments are malformed", `no tool named "shell"`}
	if err != nil || !slices.EqualFunc(results, want, strings.Contains) {
		t.Errorf("%q, %v", results, err)
	}
}

func TestTheLoopIsBounded(t *testing.T) {
	if _, err := run(t, 2, prompt.ToolCall{}); err != nil {
		t.Errorf("an answer at the last step: %v", err)
	}
	if _, err := run(t, 3, prompt.ToolCall{}); !strings.Contains(fmt.Sprint(err), "by step 3") {
		t.Errorf("no answer: %v", err)
	}
	_, err := run(t, 1, make([]prompt.ToolCall, maxCallsPerStep+1)...)
	if !strings.Contains(fmt.Sprint(err), "17 tool calls at once") {
		t.Errorf("too many calls: %v", err)
	}
}

func TestWithoutPathsASkillIsAskedForByName(t *testing.T) {
	results, err := runAs(t, "claude", 1,
		prompt.ToolCall{Name: "use_skill", Arguments: `{"name": "a"}`}, prompt.ToolCall{Name: "use_skill", Arguments: `{"name": "b"}`})
	if err != nil || !slices.EqualFunc(results, []string{"The steps.", `"b" is not a skill`}, strings.Contains) {
		t.Errorf("%q, %v", results, err)
	}
}
