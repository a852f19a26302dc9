package kokoro

import (
	"errors"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/voice-mcp/voice-mcp/internal/onnxproto"
)

var errNotONNX = errors.New("it is not an ONNX model")

// field is one field of a protobuf message, still encoded.
type field struct {
	number protowire.Number
	// whole includes the tag; value has neither tag nor length.
	whole, value []byte
}

func fields(message []byte) ([]field, error) {
	var all []field
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil, errNotONNX
		}
		value := message[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		all, message = append(all, field{number, message[:size], value}), message[size:]
	}
	return all, nil
}

// node is one operator.
type node struct {
	op              string
	inputs, outputs []string
	// ints holds the attributes that are lists of integers.
	ints    map[string][]int
	encoded []byte
}

func decodeNode(encoded []byte) (*node, error) {
	parts, err := fields(encoded)
	n := &node{encoded: encoded, ints: map[string][]int{}}
	for _, part := range parts {
		switch part.number {
		case onnxproto.NodeInput:
			n.inputs = append(n.inputs, string(part.value))
		case onnxproto.NodeOutput:
			n.outputs = append(n.outputs, string(part.value))
		case onnxproto.NodeOp:
			n.op = string(part.value)
		case onnxproto.NodeAttribute:
			err = errors.Join(err, n.decodeAttribute(part.value))
		}
	}
	return n, err
}

func (n *node) decodeAttribute(encoded []byte) error {
	parts, err := fields(encoded)
	var name string
	for _, part := range parts {
		switch part.number {
		case onnxproto.AttributeName:
			name = string(part.value)
		case onnxproto.AttributeInts:
			value, _ := protowire.ConsumeVarint(part.value)
			n.ints[name] = append(n.ints[name], int(value))
		}
	}
	return err
}

// graph is a model whose operators can be replaced. The weights are never decoded.
type graph struct {
	// outside and beside are the encoded fields of the model, and of its graph, that stay as they are.
	outside, beside [][]byte
	nodes           []*node
	makers          map[string]*node
	names           int
}

func decodeGraph(model []byte) (*graph, error) {
	g := &graph{makers: map[string]*node{}}
	top, err := fields(model)
	at := slices.IndexFunc(top, func(f field) bool { return f.number == onnxproto.ModelGraph })
	if err != nil || at < 0 {
		return nil, errNotONNX
	}
	inside, err := fields(top[at].value)
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Delete(top, at, at+1) {
		g.outside = append(g.outside, f.whole)
	}
	for _, f := range inside {
		if f.number != onnxproto.GraphNode {
			g.beside = append(g.beside, f.whole)
			continue
		}
		n, err := decodeNode(f.value)
		if err != nil {
			return nil, err
		}
		g.nodes = append(g.nodes, n)
		for _, output := range n.outputs {
			g.makers[output] = n
		}
	}
	return g, nil
}

// encode returns the model with only the nodes that its output needs.
func (g *graph) encode(output string) []byte {
	needed := map[string]bool{output: true}
	var nodes [][]byte
	for _, n := range slices.Backward(g.nodes) {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return needed[name] }) {
			nodes = append(nodes, onnxproto.Message{}.Bytes(onnxproto.GraphNode, n.encoded))
			for _, input := range n.inputs {
				needed[input] = input != ""
			}
		}
	}
	slices.Reverse(nodes)
	inside, size := slices.Concat(nodes, g.beside), 0
	for _, part := range inside {
		size += len(part)
	}
	header := protowire.AppendVarint(protowire.AppendTag(nil, onnxproto.ModelGraph, protowire.BytesType), uint64(size))
	return slices.Concat(slices.Concat(g.outside, [][]byte{header}, inside)...)
}

func (g *graph) newName() string {
	g.names++
	return "rewritten_" + strconv.Itoa(g.names)
}

// add appends an operator, and returns the name of its output.
func (g *graph) add(op string, inputs ...string) string { return g.addAs(g.newName(), op, inputs) }

func (g *graph) addAs(output, op string, inputs []string, attributes ...onnxproto.Message) string {
	encoded := onnxproto.Node(op, inputs, []string{output}, attributes...)
	g.nodes = append(g.nodes, &node{op: op, inputs: inputs, outputs: []string{output}, encoded: encoded})
	return output
}

// constant adds a list of one integer, and returns its name.
func (g *graph) constant(value int64) string {
	name := g.newName()
	g.beside = append(g.beside, onnxproto.Message{}.Bytes(onnxproto.GraphInitializer, onnxproto.Integers(name, value)))
	return name
}
