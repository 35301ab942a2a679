// Package encoder turns clips into vectors with a HuBERT or wav2vec 2.0 model in ONNX format.
// The model runs only in a build with the tag onnx, which needs cgo.
package encoder

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat"

	"overtalk/audio"
)

const (
	modelRate = 16000
	// fewestSamples is what these models' convolutions need for one frame.
	fewestSamples = 400
	// longestPiece bounds memory, which attention needs in the square of the length.
	longestPiece = 30 * modelRate
	// varianceFloor is the one that the models' own feature extractor adds.
	varianceFloor = 1e-7
)

// Encoder is a loaded model. It is safe for concurrent use, until Close.
type Encoder struct {
	model
	path     string
	identity []byte
}

// model gives the frames for normalised samples, one after another, and the width of each.
type model interface {
	frames(samples []float32) (values []float32, width int, err error)
	close()
}

// Open loads a model until Close.
func Open(modelPath string) (*Encoder, error) {
	if err := startRuntime(); err != nil {
		return nil, err
	}
	identity, err := hashFile(modelPath)
	if err != nil {
		return nil, fmt.Errorf("%w: give the path of a model's .onnx file", err)
	}
	m, err := loadModel(modelPath)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", modelPath, err)
	}
	return &Encoder{m, modelPath, identity}, nil
}

// Close releases the model.
func (e *Encoder) Close() { e.close() }

// Embed is the mean of the model's frames for a clip. Results are kept in the cache folder.
func (e *Encoder) Embed(clip audio.Clip) ([]float64, error) {
	if clip.Frames() == 0 {
		clip = audio.Clip{Rate: modelRate, Channels: [][]float32{{0}}}
	}
	samples := normalised(clip.Mono().Resample(modelRate).Channels[0])
	key, _ := binary.Append(slices.Clone(e.identity), binary.LittleEndian, samples) // floats always encode
	content, err := audio.CachedByContent(key, "embedding", func() ([]byte, error) {
		vector, err := e.meanFrame(samples)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.path, err)
		}
		return binary.Append(nil, binary.LittleEndian, vector)
	})
	if err != nil {
		return nil, err
	}
	vector := make([]float64, len(content)/8)
	_, err = binary.Decode(content, binary.LittleEndian, vector)
	return vector, err
}

// normalised has a mean of 0 and a variance of 1, and is then padded with silence if it is too short.
// The clip is brought to full scale first, or the floor would hold back a quiet recording.
func normalised(samples []float32) []float32 {
	wide, peak := make([]float64, len(samples)), 0.0
	for i, sample := range samples {
		if value := float64(sample); math.Abs(value) <= math.MaxFloat32 {
			wide[i], peak = value, max(peak, math.Abs(value))
		}
	}
	scaled := make([]float32, max(len(samples), fewestSamples))
	if peak == 0 || len(samples) < 2 {
		return scaled
	}
	mean, variance := stat.PopMeanVariance(wide, nil)
	deviation := math.Sqrt(variance + varianceFloor*peak*peak)
	for i, value := range wide {
		scaled[i] = float32((value - mean) / deviation)
	}
	return scaled
}

func (e *Encoder) meanFrame(samples []float32) ([]float64, error) {
	var mean []float64
	count, pieces := 0, (len(samples)+longestPiece-1)/longestPiece
	for piece := range pieces {
		values, width, err := e.frames(samples[piece*len(samples)/pieces : (piece+1)*len(samples)/pieces])
		if err != nil {
			return nil, err
		}
		if mean == nil {
			mean = make([]float64, width)
		}
		for i, value := range values {
			mean[i%len(mean)] += float64(value)
		}
		count += len(values) / width
	}
	for i := range mean {
		if mean[i] /= float64(count); math.IsNaN(mean[i]) || math.IsInf(mean[i], 0) {
			return nil, errors.New("the model gave values that are not numbers: export it again in 32-bit precision")
		}
	}
	return mean, nil
}

// hashFile also covers weights kept beside the model, under the names that PyTorch and Optimum give them.
func hashFile(path string) ([]byte, error) {
	hash := sha256.New()
	for _, suffix := range []string{"", ".data", "_data"} {
		file, err := os.Open(path + suffix)
		if err == nil {
			_, err = io.Copy(hash, file)
			file.Close()
		}
		if err != nil && (suffix == "" || !errors.Is(err, os.ErrNotExist)) {
			return nil, err
		}
	}
	return hash.Sum(nil), nil
}
