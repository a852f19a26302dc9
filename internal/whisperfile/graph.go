package whisperfile

import (
	"bufio"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/voice-mcp/voice-mcp/internal/onnxproto"
)

// graph streams an ONNX model. Protobuf merges a message that comes in pieces,
// so each node and constant is written as it is made.
type graph struct {
	w     *bufio.Writer
	names int
}

const contribDomain = "com.microsoft"

func newGraph(w *bufio.Writer) *graph {
	const irVersion, opset = 9, 17
	_, _ = w.Write(onnxproto.Message{}.Ints(onnxproto.ModelIRVersion, irVersion).
		Bytes(onnxproto.ModelOpset, onnxproto.Opset(opset)).
		Bytes(onnxproto.ModelOpset, onnxproto.Opset(1, contribDomain)))
	g := &graph{w: w}
	g.add(onnxproto.GraphName, []byte("whisper"))
	return g
}

func (g *graph) add(field protowire.Number, part []byte) {
	_, _ = g.w.Write(onnxproto.Message{}.Bytes(onnxproto.ModelGraph, onnxproto.Message{}.Bytes(field, part)))
}

func (g *graph) newName() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func (g *graph) input(name string, element int) string {
	g.add(onnxproto.GraphInput, onnxproto.Value(name, element))
	return name
}

// output declares a float32 value, which some node must produce under that name.
func (g *graph) output(name string) string {
	g.add(onnxproto.GraphOutput, onnxproto.Value(name, onnxproto.Float32))
	return name
}

func (g *graph) constant(element int, dims []int, data []byte) string {
	name := g.newName()
	g.add(onnxproto.GraphInitializer, onnxproto.Tensor(name, element, dims, data))
	return name
}

func (g *graph) floats(t tensor) string {
	return g.constant(onnxproto.Float32, t.dims, float32Bytes(t.values))
}

func (g *graph) integers(values ...int64) string {
	name := g.newName()
	g.add(onnxproto.GraphInitializer, onnxproto.Integers(name, values...))
	return name
}

// node adds an operator whose outputs have the given names.
func (g *graph) node(kind string, inputs, outputs []string, attributes ...onnxproto.Message) {
	node := onnxproto.Node(kind, inputs, outputs, attributes...)
	switch kind {
	case "Gelu", "MultiHeadAttention", "DynamicQuantizeMatMul":
		node = node.Text(onnxproto.NodeDomain, contribDomain)
	}
	g.add(onnxproto.GraphNode, node)
}

// op adds an operator with one output, and returns that output's name.
func (g *graph) op(kind string, inputs []string, attributes ...onnxproto.Message) string {
	output := g.newName()
	g.node(kind, inputs, []string{output}, attributes...)
	return output
}

func of(inputs ...string) []string { return inputs }
