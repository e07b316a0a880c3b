//go:build conformance && linux

package programs

import (
	"fmt"
	"strings"
)

// These are the replies of a model, in each program's protocol: a call of a tool, or a word that ends the turn.

// stream writes server-sent events. Those that have a type are named by it.
func stream(events ...string) (body string) {
	for _, event := range events {
		if kind, isTyped := strings.CutPrefix(event, `{"type":"`); isTyped {
			body += "event: " + kind[:strings.IndexByte(kind, '"')] + "\n"
		}
		body += "data: " + event + "\n\n"
	}
	return body
}

func chatCall(tool, arguments string) string {
	return stream(fmt.Sprintf(`{"id":"rSERIAL","choices":[{"index":0,"finish_reason":"tool_calls","delta":{"role":"assistant",`+
		`"tool_calls":[{"index":0,"id":"cSERIAL","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`, tool, arguments))
}

// chatDone claims so many tokens of input, since a full context makes a program compact it.
func chatDone(tokens int) string {
	return stream(fmt.Sprintf(`{"id":"rSERIAL","choices":[{"index":0,"finish_reason":"stop","delta":{"role":"assistant",`+
		`"content":"Done."}}],"usage":{"prompt_tokens":%d,"completion_tokens":1,"total_tokens":%[1]d}}`, tokens), "[DONE]")
}

func message(block, delta, stop string) string {
	return stream(
		`{"type":"message_start","message":{"id":"mSERIAL","type":"message","role":"assistant","model":"m","content":[],`+
			`"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":`+block+`}`,
		`{"type":"content_block_delta","index":0,"delta":`+delta+`}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`)
}

func messagesCall(tool, arguments string) string {
	return message(fmt.Sprintf(`{"type":"tool_use","id":"tSERIAL","name":%q,"input":{}}`, tool),
		fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, arguments), "tool_use")
}

var messagesDone = message(`{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn")

func response(item string, tokens int) string {
	return stream(`{"type":"response.output_item.done","item":`+item+`}`, fmt.Sprintf(`{"type":"response.completed",`+
		`"response":{"id":"rSERIAL","usage":{"input_tokens":%d,"output_tokens":1,"total_tokens":%[1]d}}}`, tokens))
}

func responsesCall(namespace, tool, arguments string) string {
	return response(fmt.Sprintf(`{"type":"function_call","call_id":"cSERIAL","namespace":%q,"name":%q,"arguments":%q}`,
		namespace, tool, arguments), 1)
}

func responsesDone(tokens int) string {
	return response(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`, tokens)
}

func geminiReply(part string) string {
	return stream(`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[` + part + `]}}]}`)
}

func geminiCall(tool, arguments string) string {
	return geminiReply(fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, arguments))
}
