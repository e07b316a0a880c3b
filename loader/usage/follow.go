package usage

import (
	"context"
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/logs"
)

// Progress counts the logs of a read that is under way. It is safe for concurrent use, and may be nil.
type Progress struct{ read, all atomic.Int64 }

// Counts are both 0 until the logs have been found.
func (p *Progress) Counts() (read, all int) { return int(p.read.Load()), int(p.all.Load()) }

func (p *Progress) expect(all int) {
	if p != nil {
		p.read.Store(0)
		p.all.Store(int64(all))
	}
}

func (p *Progress) count() {
	if p != nil {
		p.read.Add(1)
	}
}

// Memory keeps what was read of each log. The zero value is empty, and a nil one keeps nothing.
type Memory struct {
	mutex sync.Mutex
	logs  map[string]rememberedLog
	// texts has each listing once.
	texts map[string]string
}

type rememberedLog struct {
	Log
	changed time.Time
	size    int64
}

// recall gives a copy, since a history takes a log apart. It is nil if the file has changed.
func (m *Memory) recall(file datedFile) *Log {
	if m == nil {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	known, isKnown := m.logs[file.Path]
	if !isKnown || !known.changed.Equal(file.changed) || known.size != file.size {
		return nil
	}
	return &known.Log
}

func (m *Memory) keep(ctx context.Context, file datedFile, log *Log) {
	if m == nil || ctx.Err() != nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.logs == nil {
		m.logs, m.texts = map[string]rememberedLog{}, map[string]string{}
	}
	for i, listing := range log.Listings {
		if _, isKnown := m.texts[listing.Text]; !isKnown {
			text := strings.Clone(listing.Text) // it may be a part of a whole message
			m.texts[text] = text
		}
		log.Listings[i].Text = m.texts[listing.Text]
	}
	m.logs[file.Path] = rememberedLog{*log, file.changed, file.size}
}

// Stamp is a value that changes whenever a log within the scope does. It opens none of them.
func Stamp(agent loader.Agent, env loader.Environment, scope Scope) (stamp uint64) {
	var files []logs.File
	switch {
	case env.Home == "":
	case agent.Log.Find != nil:
		files = agent.Log.Find(env)
	case agent.Log.Databases != nil:
		for _, path := range agent.Log.Databases(env) {
			files = append(files, logs.File{Path: path}, logs.File{Path: path + "-wal"})
		}
	}
	type state struct {
		path          string
		changed, size int64
	}
	for _, file := range scope.newestFirst(files) {
		stamp ^= maphash.Comparable(seed, state{file.Path, file.changed.UnixNano(), file.size})
	}
	return stamp
}
