//go:build onnx

package encoder

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// Element types, and the tiny model's shape: the real models' window and hop, with few channels.
const (
	float32Type, int32Type, int64Type = 1, 6, 7
	window, hop, width                = 400, 320, 5
)

// tinyModel is tanh of one convolution, with the signature of a HuBERT export.
type tinyModel struct {
	input, output string
	maskType      uint64 // 0 for no mask
	weights       []float32
}

func newTinyModel(seed, maskType uint64) tinyModel {
	random, weights := rand.New(rand.NewPCG(seed, 0)), make([]float32, width*window)
	for i := range weights {
		weights[i] = float32(random.NormFloat64() / 20)
	}
	return tinyModel{"input_values", "last_hidden_state", maskType, weights}
}

// expected does the model's arithmetic, and the normalising, without the code under test.
func (m tinyModel) expected(samples []float32) []float64 {
	var sum, squares float64
	for _, s := range samples {
		sum, squares = sum+float64(s), squares+float64(s)*float64(s)
	}
	mean := sum / float64(len(samples))
	deviation := math.Sqrt(squares/float64(len(samples)) - mean*mean)
	vector, frames := make([]float64, width), max(0, len(samples)-window)/hop+1
	for frame := range frames {
		for channel := range vector {
			total := 0.0
			for i, s := range samples[frame*hop : min(frame*hop+window, len(samples))] {
				total += float64(m.weights[channel*window+i]) * (float64(s) - mean) / deviation
			}
			vector[channel] += math.Tanh(total) / float64(frames)
		}
	}
	return vector
}

// The field numbers below are those of onnx.proto.

func nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func text(field protowire.Number, value string) []byte { return nested(field, []byte(value)) }

func numbers(field protowire.Number, values ...uint64) (encoded []byte) {
	for _, value := range values {
		encoded = protowire.AppendVarint(protowire.AppendTag(encoded, field, protowire.VarintType), value)
	}
	return encoded
}

func node(operation, input, output string, more ...[]byte) []byte {
	return nested(1, text(1, input), text(2, output), text(4, operation), slices.Concat(more...))
}

func listAttribute(name string, values ...uint64) []byte {
	return nested(5, text(1, name), numbers(8, values...), numbers(20, 7))
}

func port(field protowire.Number, name string, element uint64, axes ...string) []byte {
	var shape []byte
	for _, axis := range axes {
		shape = append(shape, nested(1, text(2, axis))...)
	}
	return nested(field, text(1, name), nested(2, nested(1, numbers(1, element), nested(2, shape))))
}

func (m tinyModel) save(t *testing.T) string {
	t.Helper()
	weights, _ := binary.Append(nil, binary.LittleEndian, m.weights)
	graph, heard := port(11, m.input, float32Type, "batch", "samples"), m.input
	if m.maskType != 0 {
		toFloat := nested(5, text(1, "to"), numbers(3, float32Type), numbers(20, 2))
		graph, heard = slices.Concat(graph, port(11, "attention_mask", m.maskType, "batch", "samples"),
			node("Cast", "attention_mask", "mask", toFloat), node("Mul", m.input, "masked", text(1, "mask"))), "masked"
	}
	graph = slices.Concat(graph, text(2, "tiny"),
		nested(5, numbers(1, width, 1, window), numbers(2, float32Type), text(8, "weights"), nested(9, weights)),
		node("Unsqueeze", heard, "channel", listAttribute("axes", 1)),
		node("Conv", "channel", "sums", text(1, "weights"), listAttribute("strides", hop)),
		node("Tanh", "sums", "units"),
		node("Transpose", "units", m.output, listAttribute("perm", 0, 2, 1)),
		port(12, m.output, float32Type, "batch", "frames", "width"))
	return saveFile(t, slices.Concat(numbers(1, 7), nested(7, graph), nested(8, numbers(2, 12))))
}

func saveFile(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.onnx")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
