// Package onnxproto encodes the parts of an ONNX model. Its numbers are those of onnx.proto.
package onnxproto

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Fields, named after their messages.
const (
	ModelIRVersion, ModelGraph, ModelOpset                          = 1, 7, 8
	GraphNode, GraphName, GraphInitializer, GraphInput, GraphOutput = 1, 2, 5, 11, 12
	NodeInput, NodeOutput, NodeOp, NodeAttribute, NodeDomain        = 1, 2, 4, 5, 7
	AttributeName, attributeFloat, attributeInt, AttributeInts      = 1, 2, 3, 8
	attributeType, opsetDomain, opsetVersion                        = 20, 1, 2
	tensorDims, tensorElement, tensorName, tensorRaw                = 1, 2, 8, 9
	valueName, valueType, typeTensor, typeElement                   = 1, 2, 1, 1
)

// Types of a tensor's elements.
const Float32, Int8, Int64, Float16 = 1, 3, 7, 10

// Types of an attribute.
const oneFloat, oneInt, manyInts = 1, 2, 7

// Message is an encoded protobuf message. Its methods append a field.
type Message []byte

// Bytes appends a field of bytes, or a message.
func (m Message) Bytes(field protowire.Number, value []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// Text appends the field once for each value.
func (m Message) Text(field protowire.Number, values ...string) Message {
	for _, value := range values {
		m = m.Bytes(field, []byte(value))
	}
	return m
}

// Ints appends the field once for each value.
func (m Message) Ints(field protowire.Number, values ...int) Message {
	for _, value := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
	}
	return m
}

// Opset imports a version of ONNX's own operators, or of another domain's.
func Opset(version int, domain ...string) Message {
	return Message{}.Text(opsetDomain, domain...).Ints(opsetVersion, version)
}

// Node is an operator of ONNX's own domain.
func Node(op string, inputs, outputs []string, attributes ...Message) Message {
	node := Message{}.Text(NodeInput, inputs...).Text(NodeOutput, outputs...).Text(NodeOp, op)
	for _, attribute := range attributes {
		node = node.Bytes(NodeAttribute, attribute)
	}
	return node
}

// Int is an attribute of one integer.
func Int(name string, value int) Message {
	return Message{}.Text(AttributeName, name).Ints(attributeInt, value).Ints(attributeType, oneInt)
}

// List is an attribute of several integers.
func List(name string, values ...int) Message {
	return Message{}.Text(AttributeName, name).Ints(AttributeInts, values...).Ints(attributeType, manyInts)
}

// Float is an attribute of one number.
func Float(name string, value float32) Message {
	m := Message{}.Text(AttributeName, name).Ints(attributeType, oneFloat)
	return protowire.AppendFixed32(protowire.AppendTag(m, attributeFloat, protowire.Fixed32Type), math.Float32bits(value))
}

// Tensor is a constant, whose data is little-endian.
func Tensor(name string, element int, dims []int, data []byte) Message {
	return Message{}.Ints(tensorDims, dims...).Ints(tensorElement, element).Text(tensorName, name).Bytes(tensorRaw, data)
}

// Integers is a constant list.
func Integers(name string, values ...int64) Message {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for types of no fixed size
	return Tensor(name, Int64, []int{len(values)}, data)
}

// Value declares an input or an output of any shape.
func Value(name string, element int) Message {
	return Message{}.Text(valueName, name).Bytes(valueType, Message{}.Bytes(typeTensor, Message{}.Ints(typeElement, element)))
}
