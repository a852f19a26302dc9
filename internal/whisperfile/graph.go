package whisperfile

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// ONNX's element types.
const (
	onnxFloat32 = 1
	onnxInt8    = 3
	onnxInt64   = 7
	onnxFloat16 = 10
)

// message is an encoded protobuf message. The field numbers below are those of onnx.proto.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, values ...string) message {
	for _, value := range values {
		m = m.bytes(field, []byte(value))
	}
	return m
}

func (m message) ints(field protowire.Number, values ...int) message {
	for _, value := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
	}
	return m
}

func intAttribute(name string, value int) message {
	return message{}.text(1, name).ints(3, value).ints(20, 2)
}

func floatAttribute(name string, value float32) message {
	m := protowire.AppendTag(message{}.text(1, name).ints(20, 1), 2, protowire.Fixed32Type)
	return protowire.AppendFixed32(m, math.Float32bits(value))
}

func listAttribute(name string, values ...int) message {
	return message{}.text(1, name).ints(8, values...).ints(20, 7)
}

// graph streams an ONNX model. Protobuf merges a message that comes in pieces,
// so each node and constant is written as it is made.
type graph struct {
	w     *bufio.Writer
	names int
}

const contribDomain = "com.microsoft"

func newGraph(w *bufio.Writer) *graph {
	const irVersion, opset = 9, 17
	_, _ = w.Write(message{}.ints(1, irVersion).
		bytes(8, message{}.ints(2, opset)).
		bytes(8, message{}.text(1, contribDomain).ints(2, 1)))
	g := &graph{w: w}
	g.add(2, []byte("whisper"))
	return g
}

func (g *graph) add(field protowire.Number, part []byte) {
	_, _ = g.w.Write(message{}.bytes(7, message{}.bytes(field, part)))
}

func (g *graph) newName() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func valueInfo(name string, element int) message {
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.ints(1, element)))
}

func (g *graph) input(name string, element int) string {
	g.add(11, valueInfo(name, element))
	return name
}

// output declares a float32 value, which some node must produce under that name.
func (g *graph) output(name string) string {
	g.add(12, valueInfo(name, onnxFloat32))
	return name
}

func (g *graph) constant(element int, dims []int, data []byte) string {
	name := g.newName()
	g.add(5, message{}.ints(1, dims...).ints(2, element).text(8, name).bytes(9, data))
	return name
}

func (g *graph) floats(t tensor) string {
	return g.constant(onnxFloat32, t.dims, float32Bytes(t.values))
}

func (g *graph) integers(values ...int64) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for types of no fixed size
	return g.constant(onnxInt64, []int{len(values)}, data)
}

// node adds an operator whose outputs have the given names.
func (g *graph) node(kind string, inputs, outputs []string, attributes ...message) {
	node := message{}.text(1, inputs...).text(2, outputs...).text(4, kind)
	for _, attribute := range attributes {
		node = node.bytes(5, attribute)
	}
	switch kind {
	case "Gelu", "MultiHeadAttention", "DynamicQuantizeMatMul":
		node = node.text(7, contribDomain)
	}
	g.add(1, node)
}

// op adds an operator with one output, and returns that output's name.
func (g *graph) op(kind string, inputs []string, attributes ...message) string {
	output := g.newName()
	g.node(kind, inputs, []string{output}, attributes...)
	return output
}

func of(inputs ...string) []string { return inputs }
