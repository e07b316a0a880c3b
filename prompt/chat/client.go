// Package chat runs a small agent loop against an OpenAI-compatible endpoint.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/skillscope/skillscope/prompt"
)

const (
	replyTimeout = 3 * time.Minute
	maxReply     = 8 << 20
)

// Client calls one model through the chat completions API.
type Client struct {
	// BaseURL ends before "/chat/completions", as in https://api.openai.com/v1.
	BaseURL string
	APIKey  string
	Model   string
}

func (c Client) encode(request prompt.Request) ([]byte, error) {
	body := struct {
		Model    string        `json:"model"`
		Messages []wireMessage `json:"messages"`
		Tools    []wireTool    `json:"tools,omitempty"`
	}{Model: c.Model}
	if request.System != "" {
		body.Messages = []wireMessage{{Role: "system", Content: content(request.System)}}
	}
	for _, message := range request.Messages {
		wire := wireMessage{Role: message.Role, Content: content(message.Content), ToolCallID: message.ToolCallID}
		wire.thoughts = unpacked(message.Opaque)
		for _, call := range message.ToolCalls {
			tool := wireTool{ID: call.ID, Type: "function", thoughts: unpacked(call.Opaque)}
			tool.Function.Name, tool.Function.Arguments = call.Name, arguments(cmp.Or(call.Arguments, "{}"))
			wire.ToolCalls = append(wire.ToolCalls, tool)
		}
		body.Messages = append(body.Messages, wire)
	}
	for _, described := range request.Tools {
		tool := wireTool{Type: "function"}
		tool.Function.Name = described.Name
		tool.Function.Description = described.Description
		tool.Function.Parameters = described.Parameters
		body.Tools = append(body.Tools, tool)
	}
	return json.Marshal(body)
}

// Complete is a prompt.Handler. Its errors never hold the key, or a credential from the URL, and its replies never the
// key.
func (c Client) Complete(ctx context.Context, request prompt.Request) (prompt.Message, error) {
	c.APIKey = strings.TrimSpace(c.APIKey)
	endpoint, err := url.Parse(c.BaseURL)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return prompt.Message{}, errors.New("the endpoint must be a URL that starts with http:// or https://")
	}
	body, err := c.encode(request)
	if err != nil {
		return prompt.Message{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	address := endpoint.JoinPath("chat/completions").String()
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return prompt.Message{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	if c.APIKey != "" {
		post.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	// A redirect would send the prompt somewhere that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(post)
	if err != nil {
		return prompt.Message{}, c.redact(fmt.Errorf("cannot reach %s: %w", endpoint.Host, errors.Unwrap(err)),
			endpoint)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return prompt.Message{}, fmt.Errorf("the reply was cut off: %w", err)
	}
	message, err := decode(response, reply)
	if err != nil {
		err = c.redact(err, endpoint)
	}
	message.Content = c.withoutKey(message.Content)
	for i := range message.ToolCalls {
		call := &message.ToolCalls[i]
		call.Name, call.Arguments = c.withoutKey(call.Name), c.withoutKey(call.Arguments)
	}
	if isQuotaSpent(response, reply) { // waiting does not help
		return message, err
	}
	if status := response.StatusCode; status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		err = busyError{err, retryAfter(response)}
	}
	return message, err
}

// withoutKey also takes out the ends of the key, where a server has shown them around a mask.
func (c Client) withoutKey(text string) string {
	const shortestSecret, shortestEnd = 8, 4
	key := c.APIKey
	if len(key) < shortestSecret { // such as "ollama", which is a word that a reply may well have
		return text
	}
	escaped := strings.ReplaceAll(key, "/", `\/`)
	text = strings.NewReplacer(key, "***", escaped, "***", url.QueryEscape(key), "***").Replace(text)
	masked := regexp.QuoteMeta(key[:shortestEnd]) + `[\w-]*(?:\*+|\.{3,}|…)[\w-]*`
	return regexp.MustCompile(strings.ToValidUTF8(masked, ".")).ReplaceAllString(text, "***")
}

// redact removes secrets that a server has echoed.
func (c Client) redact(err error, endpoint *url.URL) error {
	password, _ := endpoint.User.Password()
	text := c.withoutKey(err.Error())
	for _, secret := range []string{c.APIKey, password, endpoint.RawQuery} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return redacted{fmt.Sprintf("%.600s", text), err}
}

// redacted keeps the cause for errors.Is, and not for its words.
type redacted struct {
	text  string
	cause error
}

func (r redacted) Error() string        { return r.text }
func (r redacted) Is(target error) bool { return errors.Is(r.cause, target) }

// isQuotaSpent goes by the codes that OpenAI gives with the status of a rate limit, and by the status that others give.
func isQuotaSpent(response *http.Response, reply []byte) bool {
	return response.StatusCode == http.StatusPaymentRequired || response.StatusCode == http.StatusTooManyRequests &&
		(bytes.Contains(reply, []byte("insufficient_quota")) || bytes.Contains(reply, []byte("billing_hard_limit")))
}

func decode(response *http.Response, reply []byte) (prompt.Message, error) {
	var body struct {
		Choices []struct {
			Message      wireMessage
			FinishReason string `json:"finish_reason"`
		}
		Error struct{ Message string }
	}
	malformed := json.Unmarshal(reply, &body)
	detail := cmp.Or(body.Error.Message, strings.TrimSpace(string(reply)), "no details")
	if isQuotaSpent(response, reply) {
		return prompt.Message{}, fmt.Errorf(
			"the account's quota is spent, so waiting does not help; add credit or use another key: %s", detail)
	}
	if err := statusError(response, detail); err != nil {
		return prompt.Message{}, err
	}
	if malformed != nil || len(body.Choices) == 0 {
		return prompt.Message{}, fmt.Errorf("the reply is malformed, not a chat completion: %s", detail)
	}
	return assistantMessage(body.Choices[0].Message, body.Choices[0].FinishReason)
}

func statusError(response *http.Response, detail string) error {
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusTooManyRequests:
		return fmt.Errorf("the endpoint's rate limit was reached; try again %s: %s", retryAdvice(response), detail)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the endpoint refused the API key (%s): %s", response.Status, detail)
	}
	return fmt.Errorf("the endpoint answered %s: %s", response.Status, detail)
}

func assistantMessage(wire wireMessage, finishReason string) (prompt.Message, error) {
	if wire.Refusal != "" || finishReason == "content_filter" {
		reason := cmp.Or(wire.Refusal, "a content filter stopped the reply")
		return prompt.Message{}, fmt.Errorf("the model refused: %s", reason)
	}
	if wire.Content == "" && len(wire.ToolCalls) == 0 {
		err := fmt.Errorf("the reply has neither text nor a tool call (finish reason %q)", finishReason)
		return prompt.Message{}, err
	}
	message := prompt.Message{Role: "assistant", Content: string(wire.Content), Opaque: wire.packed()}
	for i, tool := range wire.ToolCalls {
		call := prompt.ToolCall{
			ID: cmp.Or(tool.ID, fmt.Sprint("call_", i)), Name: tool.Function.Name,
			Arguments: string(tool.Function.Arguments),
			Opaque:    tool.packed(),
		}
		message.ToolCalls = append(message.ToolCalls, call)
	}
	return message, nil
}

func retryAdvice(response *http.Response) string {
	if wait := retryAfter(response); wait >= 0 {
		return "in " + wait.Round(time.Second).String()
	}
	return "later"
}
