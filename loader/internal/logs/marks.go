package logs

import "bytes"

// commonness ranks the bytes that fill a line of JSON. Those that it leaves out, at 0, are the rarest.
var commonness = func() (ranks [256]uint8) {
	const rarestFirst = `kwv}{yg/h.bf_mp9876540321ulcd ,:-nrisoate"`
	for i := range len(rarestFirst) {
		ranks[rarestFirst[i]] = uint8(i + 1)
	}
	return ranks
}()

// holds reports whether any of the marks is in the data.
func holds(data []byte, marks []string) bool {
	for _, mark := range marks {
		if holdsMark(data, mark) {
			return true
		}
	}
	return false
}

// holdsMark goes from one of the mark's rarest byte to the next. bytes.Contains goes by the first, which is mostly a
// quote, and then takes a quarter of the time that reading the logs does.
func holdsMark(data []byte, mark string) bool {
	if mark == "" {
		return true
	}
	rarest, lowest := 0, commonness[mark[0]]
	for i := range len(mark) {
		if rank := commonness[mark[i]]; rank < lowest {
			rarest, lowest = i, rank
		}
	}
	for len(data) >= len(mark) {
		start := bytes.IndexByte(data[rarest:len(data)-len(mark)+rarest+1], mark[rarest])
		if start < 0 {
			return false
		}
		if string(data[start:start+len(mark)]) == mark {
			return true
		}
		data = data[start+1:]
	}
	return false
}
