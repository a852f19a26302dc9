package whisperfile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/x448/float16"
)

// shape is the part of config.json that the converters need. Every Whisper has
// as many heads in its encoder as in its decoder.
type shape struct {
	Vocabulary    int `json:"vocab_size"`
	Width         int `json:"d_model"`
	Heads         int `json:"encoder_attention_heads"`
	EncoderLayers int `json:"encoder_layers"`
	DecoderLayers int `json:"decoder_layers"`
	MelBins       int `json:"num_mel_bins"`
}

type tensor struct {
	dims   []int
	values []float32
}

// checkpoint reads a safetensors file one tensor at a time, so that memory does
// not grow with the model.
type checkpoint struct {
	shape
	file    *os.File
	start   int64
	entries map[string]struct {
		Type    string   `json:"dtype"`
		Dims    []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	// err is the first failure. After it, read returns empty tensors.
	err error
}

func openCheckpoint(dir string) (*checkpoint, error) {
	c := new(checkpoint)
	if err := readJSON(filepath.Join(dir, configFile), &c.shape); err != nil {
		return nil, err
	}
	var err error
	if c.file, err = os.Open(filepath.Join(dir, weightsFile)); err != nil {
		return nil, err
	}
	var headerSize int64
	if err = binary.Read(c.file, binary.LittleEndian, &headerSize); err == nil {
		err = json.NewDecoder(io.LimitReader(c.file, headerSize)).Decode(&c.entries)
	}
	if err != nil {
		_ = c.file.Close()
		return nil, fmt.Errorf("read the header of %s: %w", c.file.Name(), err)
	}
	c.start = 8 + headerSize
	return c, nil
}

func (c *checkpoint) has(name string) bool {
	_, found := c.entries["model."+name]
	return found
}

func (c *checkpoint) read(name string) tensor {
	entry := c.entries["model."+name]
	if c.err == nil && entry.Type != "F32" && entry.Type != "F16" {
		c.err = fmt.Errorf("%s has no float32 or float16 tensor %s", c.file.Name(), name)
	}
	data := make([]byte, entry.Offsets[1]-entry.Offsets[0])
	if c.err == nil {
		_, c.err = c.file.ReadAt(data, c.start+entry.Offsets[0])
	}
	if c.err != nil {
		return tensor{dims: []int{0, 0}}
	}
	t := tensor{dims: entry.Dims}
	if entry.Type == "F16" {
		t.values = make([]float32, len(data)/2)
		for i := range t.values {
			t.values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
		return t
	}
	t.values = make([]float32, len(data)/4)
	for i := range t.values {
		t.values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return t
}

func float32Bytes(values []float32) []byte {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}

func float16Bytes(values ...float32) []byte {
	data := make([]byte, 0, 2*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(value).Bits())
	}
	return data
}

// quantise returns the scale that maps the largest of the values to ±limit, and
// gives put each value's index and its signed byte.
func quantise(values []float32, limit float32, put func(index int, quantised byte)) (scale float32) {
	var peak float32 = 1e-9
	for _, value := range values {
		peak = max(peak, value, -value)
	}
	scale = peak / limit
	for i, value := range values {
		put(i, byte(int8(math.Round(float64(value/scale)))))
	}
	return scale
}
