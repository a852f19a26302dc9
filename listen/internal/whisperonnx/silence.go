package whisperonnx

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

const (
	// groups is enough to hear as well as with every silent position.
	groups = 64
	width  = whisperfile.HeadWidth
)

// crossCache is what the decoder attends to.
type crossCache struct {
	length        int
	keysAndValues [][]float32 // each [heads, length, width]
	biases        [][]float32 // for each layer, [heads, length]
}

// silence stands in for the part of the 30 s window that was not encoded.
//
// A decoder that sees only the speech loops, because its heads rest their
// attention on the silence that follows. Attending to all of that silence would
// be half the cost of each token, so each head's silent positions are gathered
// into a few groups of similar keys. A group acts as its mean, and its score is
// raised by the logarithm of the number of positions that it stands for.
type silence [][]silentHead // by layer and head

type silentHead struct {
	keys, values []float32 // [groups, width]
	groupOf      []int     // for each position from leastPositions on
}

func (n *network) learnSilence() (silence, error) {
	// Whisper's features are relative to the loudest moment, so the window needs one.
	hiss, random := make([]float32, whisper.Rate), rand.New(rand.NewPCG(0, 0))
	for i := range hiss {
		hiss[i] = float32(random.NormFloat64() * 0.05)
	}
	encoded, err := n.encode(context.Background(), hiss, whisperfile.AudioPositions)
	if err != nil {
		return nil, err
	}
	defer onnx.Free(encoded...)
	cache, s := dataOf(encoded), make(silence, n.rules.DecoderLayers)
	for layer := range s {
		for head := range n.rules.Heads {
			from, to := (head*whisperfile.AudioPositions+leastPositions)*width, (head+1)*whisperfile.AudioPositions*width
			keys, values := cache[2*layer][from:to], cache[2*layer+1][from:to]
			groupOf := cluster(keys)
			s[layer] = append(s[layer], silentHead{means(keys, groupOf), means(values, groupOf), groupOf})
		}
	}
	return s, nil
}

// after returns a copy of the cache of the first positions, followed by the silence of the rest.
func (s silence) after(heard [][]float32, positions int) crossCache {
	cache := crossCache{length: positions + groups}
	for layer, heads := range s {
		size := len(heads) * cache.length
		keys, values, bias := make([]float32, 0, size*width), make([]float32, 0, size*width), make([]float32, size)
		for h, head := range heads {
			from, to := h*positions*width, (h+1)*positions*width
			keys = append(append(keys, heard[2*layer][from:to]...), head.keys...)
			values = append(append(values, heard[2*layer+1][from:to]...), head.values...)
			weights := bias[h*cache.length+positions : (h+1)*cache.length]
			for _, group := range head.groupOf[positions-leastPositions:] {
				weights[group]++
			}
			for i, members := range weights {
				weights[i] = float32(math.Log(max(float64(members), 1e-30)))
			}
		}
		cache.keysAndValues, cache.biases = append(cache.keysAndValues, keys, values), append(cache.biases, bias)
	}
	return cache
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
