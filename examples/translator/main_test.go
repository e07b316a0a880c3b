package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/prompt/chat"
)

type countingBackend struct {
	loader.Backend
	scans atomic.Int32
}

func (c *countingBackend) List(ctx context.Context, dir string) (loader.Dir, error) {
	c.scans.Add(1)
	return c.Backend.List(ctx, dir)
}

// The model is scripted: it reads the skill, then answers.
func TestTheBodyArrivesOnlyWhenItIsRead(t *testing.T) {
	const description, body = "把中文诗词译成英文", "先读懂全诗"
	type sent struct {
		Messages []struct{ Role, Content string }
	}
	requests := make(chan sent, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var got sent
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			t.Error(err)
		}
		requests <- got
		if len(got.Messages) == 2 {
			fmt.Fprintf(w, `{"choices":[{"message":{"tool_calls":[{"id":"1","function":{"name":"read_file","arguments":%q}}]}}]}`, `{"file_path":"`+skillPath+`"}`)
		} else {
			fmt.Fprint(w, `{"choices":[{"message":{"content":"Moonlight lies before my bed"}}]}`)
		}
	}))
	defer server.Close()

	counted := &countingBackend{Backend: files()}
	answer, err := translate(t.Context(), counted, chat.Client{BaseURL: server.URL, Model: "scripted"}.Complete)
	if err != nil || answer != "Moonlight lies before my bed" || len(requests) != 2 {
		t.Fatalf("answer %q, error %v, after %d requests", answer, err, len(requests))
	}
	for _, wantBodies := range []int{0, 1} {
		got, bodies := <-requests, 0
		if system := got.Messages[0]; system.Role != "system" || strings.Count(system.Content, description) != 1 {
			t.Errorf("the system prompt should have the description once: %q", system.Content)
		}
		for _, message := range got.Messages {
			if strings.Contains(message.Content, body) {
				bodies++
				if message.Role != "tool" {
					t.Errorf("the body came in a %s message", message.Role)
				}
			}
		}
		if bodies != wantBodies {
			t.Errorf("the body came %d times, want %d", bodies, wantBodies)
		}
	}
	if scans := counted.scans.Load(); scans != 1 {
		t.Errorf("the source was scanned %d times over two model calls", scans)
	}
}
