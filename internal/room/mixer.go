package room

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/blas/blas32"
)

// The room moves in blocks of 10 ms.
const (
	blockSize = Rate / 100
	blockTime = 10 * time.Millisecond
)

// mixer makes the microphone's signal. It writes one block for each block that
// the speaker plays, so the echo's delay holds to the sample on a busy machine.
type mixer struct {
	mu     sync.Mutex
	pipe   *os.File
	random *rand.Rand
	noise  float64 // RMS
	sounds []*Sound
	echo   *echoPath
}

func newMixer() *mixer {
	return &mixer{random: rand.New(rand.NewPCG(1, 2)), noise: amplitude(DefaultNoise)}
}

func (m *mixer) connect(pipe *os.File) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pipe != nil {
		_ = m.pipe.Close()
	}
	m.pipe = pipe
}

func (m *mixer) run(speaker io.Reader, ear *ear) {
	raw := make([]byte, 4*blockSize)
	played, heard := make([]float32, blockSize), make([]float32, blockSize)
	for {
		if _, err := io.ReadFull(speaker, raw); err != nil {
			return
		}
		_, _ = binary.Decode(raw, binary.LittleEndian, played)
		pipe := m.mix(heard, played, ear.add(played))
		_, _ = binary.Encode(raw, binary.LittleEndian, heard)
		if pipe != nil {
			_, _ = pipe.Write(raw) // fails only when the microphone has just been unplugged
		}
	}
}

// mix fills heard with the block that starts at the given time, and returns where it goes.
func (m *mixer) mix(heard, played []float32, at time.Time) *os.File {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(heard)
	if m.noise > 0 {
		for i := range heard {
			heard[i] = float32(m.random.NormFloat64() * m.noise)
		}
	}
	m.sounds = slices.DeleteFunc(m.sounds, func(s *Sound) bool { return s.addTo(heard, at) })
	if m.echo != nil {
		m.echo.addTo(heard, played)
	}
	for i, sample := range heard {
		heard[i] = max(-1, min(1, sample))
	}
	return m.pipe
}

// echoPath convolves what the speaker plays with a delayed response.
type echoPath struct {
	reversed []float32 // the response, last tap first
	past     []float32 // the speaker's latest samples: the delay, the response and one block
}

func newEchoPath(response []float32, delay int) *echoPath {
	reversed := slices.Clone(response)
	slices.Reverse(reversed)
	return &echoPath{reversed: reversed, past: make([]float32, delay+len(response)-1+blockSize)}
}

func (e *echoPath) addTo(heard, played []float32) {
	copy(e.past, e.past[blockSize:])
	copy(e.past[len(e.past)-blockSize:], played)
	for i := range heard {
		heard[i] += blas32.Implementation().Sdot(len(e.reversed), e.reversed, 1, e.past[i:], 1)
	}
}
