package capture

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const answer = `"Done."`

// call is a call of the task tool, with both fields as JSON.
type call struct{ id, arguments string }

func quote(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

func callsTo(subagents []string, serial int) (calls []call) {
	for i, name := range subagents {
		arguments := `{"description":` + quote(errand+name) + `,"subagent_type":` + quote(name) + `}`
		calls = append(calls, call{id: fmt.Sprintf(`"call_%d_%d"`, serial, i), arguments: arguments})
	}
	return calls
}

// reply is one answer of the model: the calls, or without any a word that ends the turn.
type reply struct {
	out               io.Writer
	stream, wantsJSON bool
	// model is as JSON, and serial makes the ids differ, since a framework may merge messages by id.
	model  string
	serial int
	calls  []call
	events int
}

// event writes a server-sent event whose data starts with its type.
func (r *reply) event(kind, fields string) {
	fmt.Fprintf(r.out, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
}

func (r *reply) chatCompletions() {
	message, finish := `{"role":"assistant","content":`+answer+`}`, "stop"
	if r.calls != nil {
		var calls []string
		for i, c := range r.calls {
			calls = append(calls, fmt.Sprintf(`{"index":%d,"id":%s,"type":"function",`+
				`"function":{"name":"task","arguments":%s}}`, i, c.id, quote(c.arguments)))
		}
		message = `{"role":"assistant","content":null,"tool_calls":[` + strings.Join(calls, ",") + `]}`
		finish = "tool_calls"
	}
	head := fmt.Sprintf(`{"id":"chatcmpl-%d","created":1,"model":%s,`, r.serial, r.model)
	end := `"finish_reason":"` + finish + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`
	if !r.stream {
		fmt.Fprint(r.out, head+`"object":"chat.completion","choices":[{"index":0,"message":`+message+","+end)
		return
	}
	chunk := "data: " + head + `"object":"chat.completion.chunk","choices":[{"index":0,"delta":`
	fmt.Fprint(r.out, chunk+message+`,"finish_reason":null}]}`+"\n\n", chunk+"{},"+end+"\n\ndata: [DONE]\n\n")
}

func (r *reply) messages() {
	blocks, stop := []string{`{"type":"text","text":` + answer + `}`}, "end_turn"
	starts, deltas := []string{`{"type":"text","text":""}`}, []string{`{"type":"text_delta","text":` + answer + `}`}
	if r.calls != nil {
		blocks, starts, deltas, stop = nil, nil, nil, "tool_use"
	}
	for _, c := range r.calls {
		opening := `{"type":"tool_use","id":` + c.id + `,"name":"task","input":`
		blocks, starts = append(blocks, opening+c.arguments+"}"), append(starts, opening+"{}}")
		deltas = append(deltas, `{"type":"input_json_delta","partial_json":`+quote(c.arguments)+`}`)
	}
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	message := func(content, stop string) string {
		return fmt.Sprintf(`{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[%s],`+
			`"stop_reason":%s,"stop_sequence":null,%s}`, r.serial, r.model, content, stop, usage)
	}
	if !r.stream {
		fmt.Fprint(r.out, message(strings.Join(blocks, ","), quote(stop)))
		return
	}
	r.event("message_start", `,"message":`+message("", "null"))
	for i := range blocks {
		index := `,"index":` + strconv.Itoa(i)
		r.event("content_block_start", index+`,"content_block":`+starts[i])
		r.event("content_block_delta", index+`,"delta":`+deltas[i])
		r.event("content_block_stop", index)
	}
	r.event("message_delta", `,"delta":{"stop_reason":"`+stop+`","stop_sequence":null},`+usage)
	r.event("message_stop", "")
}

// outputItem is an item of the responses API: as it starts, as it ends, and the events between.
type outputItem struct {
	id, begun, done string
	steps           [][2]string
}

func (r *reply) outputItems() (items []outputItem) {
	for i, c := range r.calls {
		id := fmt.Sprintf(`"fc_%d_%d"`, r.serial, i)
		head := `{"type":"function_call","id":` + id + `,"call_id":` + c.id + `,"name":"task","arguments":`
		items = append(items, outputItem{
			id: id, begun: head + `"","status":"in_progress"}`,
			done: head + quote(c.arguments) + `,"status":"completed"}`,
			steps: [][2]string{
				{"function_call_arguments.delta", `"delta":` + quote(c.arguments)},
				{"function_call_arguments.done", `"name":"task","arguments":` + quote(c.arguments)},
			},
		})
	}
	if items != nil {
		return items
	}
	id := fmt.Sprintf(`"msg_%d"`, r.serial)
	head := `{"type":"message","id":` + id + `,"role":"assistant","content":[`
	part := func(text string) string { return `{"type":"output_text","annotations":[],"text":` + text + `}` }
	return []outputItem{{
		id: id, begun: head + `],"status":"in_progress"}`, done: head + part(answer) + `],"status":"completed"}`,
		steps: [][2]string{
			{"content_part.added", `"content_index":0,"part":` + part(`""`)},
			{"output_text.delta", `"content_index":0,"logprobs":[],"delta":` + answer},
			{"output_text.done", `"content_index":0,"logprobs":[],"text":` + answer},
			{"content_part.done", `"content_index":0,"part":` + part(answer)},
		},
	}}
}

func (r *reply) responses() {
	items := r.outputItems()
	var done []string
	for _, item := range items {
		done = append(done, item.done)
	}
	response := func(status, output string) string {
		return fmt.Sprintf(`{"id":"resp_%d","object":"response","created_at":1,"model":%s,"status":%q,"output":[%s],`+
			`"parallel_tool_calls":true,"tool_choice":"auto","tools":[],"usage":{"input_tokens":1,"output_tokens":1,`+
			`"total_tokens":2,"input_tokens_details":{"cached_tokens":0},`+
			`"output_tokens_details":{"reasoning_tokens":0}}}`,
			r.serial, r.model, status, output)
	}
	if !r.stream {
		fmt.Fprint(r.out, response("completed", strings.Join(done, ",")))
		return
	}
	event := func(kind, fields string) {
		r.event("response."+kind, fmt.Sprintf(`,"sequence_number":%d,%s`, r.events, fields))
		r.events++
	}
	event("created", `"response":`+response("in_progress", ""))
	for i, item := range items {
		index := `"output_index":` + strconv.Itoa(i) + ","
		event("output_item.added", index+`"item":`+item.begun)
		for _, step := range item.steps {
			event(step[0], index+`"item_id":`+item.id+","+step[1])
		}
		event("output_item.done", index+`"item":`+item.done)
	}
	event("completed", `"response":`+response("completed", strings.Join(done, ",")))
}
