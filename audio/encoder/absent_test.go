//go:build !onnx

package encoder

import (
	"strings"
	"testing"
)

func TestOpenSaysHowToBuild(t *testing.T) {
	if _, err := Open("model.onnx"); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1 go install -tags onnx") {
		t.Errorf("got %v", err)
	}
}
