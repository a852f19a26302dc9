package whisperonnx

import (
	"errors"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
)

// tensors collects a graph's inputs, and any failure to make one.
type tensors struct {
	values []ort.Value
	err    error
}

// add wraps data without copying it.
func add[T ort.TensorData](to *tensors, data []T, dims ...int) {
	shape := make(ort.Shape, len(dims))
	for i, size := range dims {
		shape[i] = int64(size)
	}
	tensor, err := ort.NewTensor(shape, data)
	if err != nil {
		to.err = errors.Join(to.err, err)
		return
	}
	to.values = append(to.values, tensor)
}

func (t *tensors) free() {
	onnx.Free(t.values...)
	t.values = nil
}

func dataOf(values []ort.Value) [][]float32 {
	data := make([][]float32, len(values))
	for i, value := range values {
		data[i] = value.(*ort.Tensor[float32]).GetData()
	}
	return data
}

func countFrom(first, count int) []int64 {
	numbers := make([]int64, count)
	for i := range numbers {
		numbers[i] = int64(first + i)
	}
	return numbers
}
