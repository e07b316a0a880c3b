package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/prompt"
)

func TestWhatEachReplyBecomes(t *testing.T) {
	const key = "sk-4/678"
	choice := func(message string) string { return `{"choices":[{"message":` + message + `}]}` }
	for _, c := range []struct {
		status     int
		wait, body string
		want       string
	}{
		{200, "", choice(`{"content":[{"text":"a"},{"type":"output_text","text":"b"},{"type":"image","text":"c"}],"reasoning_content":null}`), "{assistant ab []  }"},
		{200, "", choice(`{"tool_calls":[{"function":{"name":"f","arguments":{"a":"sk-4/678"}}}],"thought_signature":1}`), `{assistant  [{call_0 f {"a":"***"} }]  {"thought_signature":1}}`},
		{200, "", choice(`{"content":"sk-4...78"}`), "{assistant *** []  }"},
		{200, "", choice(`{"refusal":"no"}`), "the model refused: no"},
		{200, "", `{"choices":[{"finish_reason":"content_filter"}]}`, "the model refused: a content filter stopped the reply"},
		{200, "", choice(`{}`), `the reply has neither text nor a tool call (finish reason "")`},
		{200, "", `{}`, "the reply is malformed, not a chat completion: {}"},
		{200, "", `{"choices":[1]}`, `the reply is malformed, not a chat completion: {"choices":[1]}`},
		{402, "", "", "the account's quota is spent, so waiting does not help; add credit or use another key: no details"},
		{429, "", "insufficient_quota", "the account's quota is spent, so waiting does not help; add credit or use another key: insufficient_quota"},
		{429, "", "x", "busy -1ns: the endpoint's rate limit was reached; try again later: x"},
		{429, "0", "x", "busy 0s: the endpoint's rate limit was reached; try again in 0s: x"},
		{500, "Mon, 02 Jan 2006 15:04:05 GMT", "x", "busy 0s: the endpoint answered 500 Internal Server Error: x"},
		{404, "", key, "the endpoint answered 404 Not Found: ***"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.wait)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		message, err := Client{BaseURL: server.URL, APIKey: key}.Complete(t.Context(), prompt.Request{})
		server.Close()
		got := fmt.Sprint(message)
		if busy, isBusy := errors.AsType[busyError](err); isBusy {
			got = fmt.Sprintf("busy %s: %v", busy.wait, err)
		} else if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%d %s:\n got %s\nwant %s", c.status, c.body, got, c.want)
		}
	}
}

func TestAClientWithNoKeyAndNoSystemPromptSendsNeither(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		http.Error(w, fmt.Sprint(r.Header["Authorization"], string(body)), http.StatusTeapot)
	}))
	defer server.Close()
	_, err := Client{BaseURL: server.URL}.Complete(t.Context(), prompt.Request{})
	if fmt.Sprint(err) != `the endpoint answered 418 I'm a teapot: []{"model":"","messages":null}` {
		t.Error(err)
	}
	if got := (Client{APIKey: "1234567"}).withoutKey("1234567"); got != "1234567" {
		t.Errorf("a short key is taken out of a reply: %s", got)
	}
}

// The clock here is synctest's own, so nothing really waits.
func TestWhenACallIsTriedAgain(t *testing.T) {
	for wait, want := range map[time.Duration]string{
		-1: "[0s 1s 3s 7s 15s 31s]", 0: "[0s 0s 0s 0s 0s 0s]",
		2 * time.Minute: "[0s 2m0s 4m0s 6m0s 8m0s 10m0s]", 2*time.Minute + 1: "[0s]",
	} {
		synctest.Test(t, func(t *testing.T) {
			var tries []time.Duration
			start := time.Now()
			_, _ = Retrying(func(context.Context, prompt.Request) (prompt.Message, error) {
				tries = append(tries, time.Since(start))
				return prompt.Message{}, busyError{errors.New("busy"), wait}
			})(t.Context(), prompt.Request{})
			if fmt.Sprint(tries) != want {
				t.Errorf("asked to wait %s, it tries at %s", wait, tries)
			}
		})
	}
}

func TestSixteenCallsAStepAndNoMore(t *testing.T) {
	files := backend.NewMemory(map[string]string{"/s/pdf/SKILL.md": "---\nname: pdf\ndescription: Fills forms.\n---\n"})
	skills := prompt.NewMiddleware(loader.Library{Backend: files, Sources: []loader.Source{{Path: "/s"}}}, prompt.Wording{})
	for calls, want := range map[int]string{16: "the model gave no answer by step 2", 17: "the model made 17 tool calls at once, and the limit is 16"} {
		model := func(context.Context, prompt.Request) (prompt.Message, error) {
			return prompt.Message{ToolCalls: make([]prompt.ToolCall, calls)}, nil
		}
		if _, err := (Agent{Skills: skills, Model: model, MaxSteps: 2}).Run(t.Context(), &prompt.State{}, "Go."); fmt.Sprint(err) != want {
			t.Errorf("%d calls: %v", calls, err)
		}
	}
}

func TestChooseTakesACallByNameOrByPath(t *testing.T) {
	files := backend.NewMemory(map[string]string{
		"/s/pdf/SKILL.md": "---\nname: pdf\ndescription: Fills forms.\n---\n", "/s/zip/SKILL.md": "---\nname: zip\ndescription: Packs.\n---\n",
	})
	for _, c := range [][3]string{{"deepagents", "/s", "read_file zip pdf"}, {"claude", "/s", "use_skill zip pdf"}, {"claude", "/none", "read_file"}} {
		agent, _ := loader.ParseAgent(c[0])
		snapshot := loader.Load(t.Context(), loader.Library{Backend: files, Agent: agent, Sources: []loader.Source{{Path: c[1]}}})
		var got string
		chosen, err := Choose(t.Context(), func(_ context.Context, request prompt.Request) (prompt.Message, error) {
			got = request.Tools[0].Name
			return prompt.Message{ToolCalls: []prompt.ToolCall{
				{Arguments: `{"name":"zip"}`}, {Arguments: `{"file_path":"/s/./pdf/SKILL.md"}`}, {Arguments: "{"},
			}}, nil
		}, prompt.Render(snapshot, prompt.Wording{}), "Go.")
		for _, skill := range chosen {
			got += " " + skill.Name
		}
		if got != c[2] || err != nil {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
}

func TestAReplyMayHaveEightMegabytes(t *testing.T) {
	const reply = `{"choices":[{"message":{"content":"a"}}]}`
	for size, want := range map[int]string{maxReply: "a", maxReply + 1: ""} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Repeat(" ", size-len(reply)), reply)
		}))
		message, err := Client{BaseURL: server.URL}.Complete(t.Context(), prompt.Request{})
		server.Close()
		if message.Content != want || (err == nil) != (want != "") {
			t.Errorf("%d bytes: %q, %v", size, message.Content, err)
		}
	}
}
