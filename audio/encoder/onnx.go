//go:build onnx

package encoder

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

const (
	samplesInput = "input_values"
	maskInput    = "attention_mask"
	framesOutput = "last_hidden_state"
	howToExport  = "export a HuBERT or wav2vec 2.0 model with `optimum-cli export onnx --task feature-extraction --model NAME FOLDER`"
)

var startRuntime = sync.OnceValue(func() error {
	names := map[string]string{"darwin": "libonnxruntime.dylib", "windows": "onnxruntime.dll"}
	library := cmp.Or(os.Getenv("ONNXRUNTIME_LIB"), names[runtime.GOOS], "libonnxruntime.so")
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(); err != nil {
		return fmt.Errorf("cannot load ONNX Runtime (%w): install version 1.22 or later, such as conda-forge's onnxruntime-cpp, "+
			"and set ONNXRUNTIME_LIB to the path of its library file", err)
	}
	return ort.DisableTelemetry()
})

type onnxModel struct {
	session *ort.DynamicAdvancedSession
	inputs  []ort.InputOutputInfo
}

func loadModel(path string) (model, error) {
	inputs, outputs, err := ort.GetInputOutputInfo(path)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot read it (%w): %s", err, howToExport)
	}
	if err := checkSignature(namesOf(inputs), namesOf(outputs)); err != nil {
		return nil, fmt.Errorf("%w: %s", err, howToExport)
	}
	session, err := ort.NewDynamicAdvancedSession(path, namesOf(inputs), []string{framesOutput}, nil)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot load it (%w): %s", err, howToExport)
	}
	return onnxModel{session, inputs}, nil
}

func namesOf(ports []ort.InputOutputInfo) (names []string) {
	for _, port := range ports {
		names = append(names, port.Name)
	}
	return names
}

func checkSignature(inputs, outputs []string) error {
	needed := slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return name == maskInput })
	switch {
	case !slices.Equal(needed, []string{samplesInput}):
		return fmt.Errorf("it takes %q, not %s and an optional %s", inputs, samplesInput, maskInput)
	case slices.Contains(outputs, framesOutput):
		return nil
	case slices.Contains(outputs, "logits"):
		return fmt.Errorf("it gives the logits of a CTC or classifier head, which score letters or classes, and not %s", framesOutput)
	}
	return fmt.Errorf("it gives %q, not %s", outputs, framesOutput)
}

func (m onnxModel) frames(samples []float32) ([]float32, int, error) {
	var inputs []ort.Value
	for _, port := range m.inputs {
		tensor, err := inputTensor(port, samples)
		if err != nil {
			return nil, 0, err
		}
		defer release(tensor)
		inputs = append(inputs, tensor)
	}
	outputs := []ort.Value{nil}
	if err := m.session.Run(inputs, outputs); err != nil {
		return nil, 0, fmt.Errorf("the model failed on %d samples (%w): it must take 32-bit samples of any length; %s", len(samples), err, howToExport)
	}
	defer release(outputs[0])
	frames, ok := outputs[0].(*ort.Tensor[float32])
	shape := outputs[0].GetShape()
	if !ok || len(shape) != 3 || shape.FlattenedSize() == 0 {
		return nil, 0, fmt.Errorf("its %s, of shape %v, is not 32-bit numbers by batch, frame and width: %s", framesOutput, shape, howToExport)
	}
	return slices.Clone(frames.GetData()), int(shape[2]), nil
}

// inputTensor gives the samples, or a mask that hides none. Exporters differ on the mask's type.
func inputTensor(port ort.InputOutputInfo, samples []float32) (ort.Value, error) {
	shape := ort.NewShape(1, int64(len(samples)))
	switch {
	case port.Name == samplesInput:
		return ort.NewTensor(shape, samples)
	case port.DataType == ort.TensorElementDataTypeInt32:
		return ort.NewTensor(shape, slices.Repeat([]int32{1}, len(samples)))
	}
	return ort.NewTensor(shape, slices.Repeat([]int64{1}, len(samples)))
}

func (m onnxModel) close() { release(m.session) }

// release frees the runtime's memory. Nothing can be done about a failure.
func release(held interface{ Destroy() error }) { _ = held.Destroy() }
