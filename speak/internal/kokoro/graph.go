package kokoro

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields and types in onnx.proto that a rewrite touches.
const (
	modelGraph                                            = 7
	graphNode, graphInitializer                           = 1, 5
	nodeInput, nodeOutput, nodeOp, nodeAttribute          = 1, 2, 4, 5
	attributeName, attributeFloat, attributeInts          = 1, 2, 8
	attributeType, typeFloat, typeInts                    = 20, 1, 7
	tensorDims, tensorType, tensorName, tensorRaw, int64s = 1, 2, 8, 9, 7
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

func appendBytes(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

func appendInt(message []byte, number protowire.Number, value int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, number, protowire.VarintType), uint64(value))
}

// node is one operator.
type node struct {
	op              string
	inputs, outputs []string
	// ints holds the attributes that are lists of integers.
	ints    map[string][]int64
	encoded []byte
}

func decodeNode(encoded []byte) (*node, error) {
	parts, err := fields(encoded)
	n := &node{encoded: encoded, ints: map[string][]int64{}}
	for _, part := range parts {
		switch part.number {
		case nodeInput:
			n.inputs = append(n.inputs, string(part.value))
		case nodeOutput:
			n.outputs = append(n.outputs, string(part.value))
		case nodeOp:
			n.op = string(part.value)
		case nodeAttribute:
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
		case attributeName:
			name = string(part.value)
		case attributeInts:
			value, _ := protowire.ConsumeVarint(part.value)
			n.ints[name] = append(n.ints[name], int64(value))
		}
	}
	return err
}

func intsAttribute(name string, values ...int64) []byte {
	encoded := appendInt(appendBytes(nil, attributeName, []byte(name)), attributeType, typeInts)
	for _, value := range values {
		encoded = appendInt(encoded, attributeInts, value)
	}
	return encoded
}

func floatAttribute(name string, value float32) []byte {
	encoded := appendInt(appendBytes(nil, attributeName, []byte(name)), attributeType, typeFloat)
	return protowire.AppendFixed32(protowire.AppendTag(encoded, attributeFloat, protowire.Fixed32Type), math.Float32bits(value))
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
	at := slices.IndexFunc(top, func(f field) bool { return f.number == modelGraph })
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
		if f.number != graphNode {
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
			nodes = append(nodes, appendBytes(nil, graphNode, n.encoded))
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
	header := protowire.AppendVarint(protowire.AppendTag(nil, modelGraph, protowire.BytesType), uint64(size))
	return slices.Concat(slices.Concat(g.outside, [][]byte{header}, inside)...)
}

func (g *graph) newName() string {
	g.names++
	return "rewritten_" + strconv.Itoa(g.names)
}

// add appends an operator, and returns the name of its output.
func (g *graph) add(op string, inputs ...string) string { return g.addAs(g.newName(), op, inputs) }

func (g *graph) addAs(output, op string, inputs []string, attributes ...[]byte) string {
	var encoded []byte
	for _, input := range inputs {
		encoded = appendBytes(encoded, nodeInput, []byte(input))
	}
	encoded = appendBytes(appendBytes(encoded, nodeOutput, []byte(output)), nodeOp, []byte(op))
	for _, attribute := range attributes {
		encoded = appendBytes(encoded, nodeAttribute, attribute)
	}
	g.nodes = append(g.nodes, &node{op: op, inputs: inputs, outputs: []string{output}, encoded: encoded})
	return output
}

// constant adds a list of one integer, and returns its name.
func (g *graph) constant(value int64) string {
	name := g.newName()
	tensor := appendInt(appendInt(nil, tensorDims, 1), tensorType, int64s)
	tensor = appendBytes(appendBytes(tensor, tensorName, []byte(name)), tensorRaw, binary.LittleEndian.AppendUint64(nil, uint64(value)))
	g.beside = append(g.beside, appendBytes(nil, graphInitializer, tensor))
	return name
}
