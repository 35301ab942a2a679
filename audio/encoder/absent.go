//go:build !onnx

package encoder

import "errors"

var errAbsent = errors.New("this build cannot run ONNX models: with a C compiler installed, run " +
	"`CGO_ENABLED=1 go install -tags onnx ./cmd/overtalk` in overtalk's source folder, and install ONNX Runtime 1.22 or later; " +
	"or compute the vectors elsewhere and give them with --embeddings")

func startRuntime() error { return errAbsent }

func loadModel(string) (model, error) { return nil, errAbsent }
