package whisperonnx

import (
	"math"

	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
)

const (
	// groups is enough to hear as well as with every silent position.
	groups = 64
	width  = whisperfile.HeadWidth
)

// silentHead is one attention head's silent positions, gathered into groups of
// similar keys. A group acts as its mean, and its score is raised by the
// logarithm of the number of positions that it stands for.
type silentHead struct {
	keys, values []float32 // [groups, width]
	groupOf      []int     // for each position from leastPositions on
}

// gather reads a head's rows, which begin stride numbers apart, from a whole window.
func gather(keys, values []float32, stride int) silentHead {
	silentRows := func(all []float32) (rows []float32) {
		for position := leastPositions; position < whisperfile.AudioPositions; position++ {
			rows = append(rows, all[position*stride:][:width]...)
		}
		return rows
	}
	keys, values = silentRows(keys), silentRows(values)
	groupOf := cluster(keys)
	return silentHead{means(keys, groupOf), means(values, groupOf), groupOf}
}

// biases returns what to add to each group's score, when the first positions were really heard.
func (h silentHead) biases(positions int) []float32 {
	biases := make([]float32, groups)
	for _, group := range h.groupOf[positions-leastPositions:] {
		biases[group]++
	}
	for i, members := range biases {
		biases[i] = float32(math.Log(max(float64(members), 1e-30)))
	}
	return biases
}

// cluster groups rows around centres, each chosen as the row farthest from the
// ones before, so that an unusual position gets a group of its own.
func cluster(rows []float32) []int {
	count := len(rows) / width
	groupOf, distances := make([]int, count), make([]float32, count)
	centre := 0
	for group := range groups {
		at, farthest := (*[width]float32)(rows[centre*width:]), 0
		for i := range count {
			var distance float32
			for j, value := range (*[width]float32)(rows[i*width:]) {
				distance += (value - at[j]) * (value - at[j])
			}
			if group == 0 || distance < distances[i] {
				groupOf[i], distances[i] = group, distance
			}
			if distances[i] > distances[farthest] {
				farthest = i
			}
		}
		centre = farthest
	}
	return groupOf
}

func means(rows []float32, groupOf []int) []float32 {
	sums, members := make([]float32, groups*width), make([]float32, groups)
	for i, group := range groupOf {
		members[group]++
		for j, value := range rows[i*width : (i+1)*width] {
			sums[group*width+j] += value
		}
	}
	for i := range sums {
		sums[i] /= max(1, members[i/width])
	}
	return sums
}
