package ui

import "slices"

// sourceOrder is an order of the sources that the user is trying out. The zero value is the real order.
type sourceOrder struct {
	// sequence has every source, as indexes into the set-up's, or is nil.
	sequence []int
	off      []int
}

// all returns the sources in order, with those that are switched off.
func (o sourceOrder) all(count int) []int {
	if len(o.sequence) == count {
		return o.sequence
	}
	sequence := make([]int, count)
	for i := range sequence {
		sequence[i] = i
	}
	return sequence
}

// custom returns the sources that are on, in order; or nil if that is the real order.
func (o sourceOrder) custom() []int {
	if len(o.off) == 0 && slices.IsSorted(o.sequence) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.sequence), func(source int) bool { return slices.Contains(o.off, source) })
}

// swapped exchanges the sources at two places, of count.
func (o sourceOrder) swapped(a, b, count int) sourceOrder {
	o.sequence = slices.Clone(o.all(count))
	o.sequence[a], o.sequence[b] = o.sequence[b], o.sequence[a]
	return o
}

// toggled switches the source at a place off or on.
func (o sourceOrder) toggled(at, count int) sourceOrder {
	o.sequence, o.off = o.all(count), slices.Clone(o.off)
	if found := slices.Index(o.off, o.sequence[at]); found >= 0 {
		o.off = slices.Delete(o.off, found, found+1)
	} else {
		o.off = append(o.off, o.sequence[at])
	}
	return o
}
