package kokoro

import "github.com/voice-mcp/voice-mcp/internal/onnxproto"

// normEpsilon is the one that every normalisation in the vocoder uses.
const normEpsilon = 1e-5

// rewrite returns a model that makes the same sound with less work.
//
// Four fifths of a run go to the vocoder's 48 blocks, each of which normalises,
// applies Snake and convolves. As published, a block makes twelve passes over its
// data and then a 1-D convolution, for which ONNX Runtime has no fast kernel.
// Rewritten, it makes four passes and a 2-D convolution of height one.
func rewrite(model []byte) ([]byte, error) {
	g, err := decodeGraph(model)
	if err != nil {
		return nil, err
	}
	flat, height := g.constant(-1), g.constant(2)
	published := g.nodes
	g.nodes = nil
	for _, n := range published {
		b, ok := g.blockEndingIn(n)
		if !ok {
			g.nodes = append(g.nodes, n)
			continue
		}
		// Snake(y) = y + sin²(αy)/α = (z + sin²z)/α with z = αy, so α goes into the
		// normalisation before it, and 1/α into the weights after it.
		scale := g.add("Reshape", g.add("Mul", b.scale, b.alpha), flat)
		bias := g.add("Reshape", g.add("Mul", b.bias, b.alpha), flat)
		z := g.addAs(g.newName(), "InstanceNormalization", []string{b.input, scale, bias}, onnxproto.Float("epsilon", normEpsilon))
		sine := g.add("Sin", z)
		snake := g.add("Add", z, g.add("Mul", sine, sine))
		weights := g.add("Mul", n.inputs[1], b.inverseAlpha)

		inputs := []string{g.add("Unsqueeze", snake, height), g.add("Unsqueeze", weights, height), n.inputs[2]}
		dilation, pads := n.ints["dilations"][0], n.ints["pads"]
		convolved := g.addAs(g.newName(), "Conv", inputs, onnxproto.List("dilations", 1, dilation), onnxproto.List("pads", 0, pads[0], 0, pads[1]))
		g.addAs(n.outputs[0], "Squeeze", []string{convolved, height})
	}
	return g.encode(outputName), nil
}

// block names the tensors that enter one block of the vocoder.
type block struct{ input, scale, bias, alpha, inverseAlpha string }

// blockEndingIn matches Conv(y + inverseAlpha × Sin(alpha × y)²), where
// y = scale × (input − mean) ÷ deviation + bias.
func (g *graph) blockEndingIn(conv *node) (block, bool) {
	if conv.op != "Conv" || len(conv.inputs) != 3 || len(conv.ints["dilations"]) != 1 || len(conv.ints["pads"]) != 2 {
		return block{}, false
	}
	matched := true
	// operands returns the first and last inputs of the operator that makes a tensor.
	operands := func(op, tensor string) (first, last string) {
		maker := g.makers[tensor]
		if maker == nil || maker.op != op || len(maker.inputs) == 0 {
			matched = false
			return "", ""
		}
		return maker.inputs[0], maker.inputs[len(maker.inputs)-1]
	}
	y, ripple := operands("Add", conv.inputs[0])
	inverseAlpha, square := operands("Mul", ripple)
	sine, _ := operands("Pow", square)
	angle, _ := operands("Sin", sine)
	alpha, _ := operands("Mul", angle)
	scaled, bias := operands("Add", y)
	scale, normalised := operands("Mul", scaled)
	centred, _ := operands("Div", normalised)
	input, _ := operands("Sub", centred)
	return block{input, scale, bias, alpha, inverseAlpha}, matched
}
