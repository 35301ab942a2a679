//go:build onnx

package encoder

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"overtalk/audio"
)

func openTiny(t *testing.T, m tinyModel) *Encoder {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	e, err := Open(m.save(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// noise is quiet and off centre, so that it needs normalising.
func noise(seed uint64, frames int) []float32 {
	random, samples := rand.New(rand.NewPCG(seed, 1)), make([]float32, frames)
	for i := range samples {
		samples[i] = random.Float32() / 1000
	}
	return samples
}

func clipOf(rate int, channels ...[]float32) audio.Clip {
	return audio.Clip{Rate: rate, Channels: channels}
}

func checkEmbedding(t *testing.T, e *Encoder, clip audio.Clip, want []float64) {
	t.Helper()
	if got, err := e.Embed(clip); err != nil || !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("%d samples at %d Hz: got %v, %v; want %v", clip.Frames(), clip.Rate, got, err, want)
	}
}

func TestEmbedMatchesPlainArithmetic(t *testing.T) {
	for _, maskType := range []uint64{0, int32Type, int64Type} {
		m := newTinyModel(maskType, maskType)
		e := openTiny(t, m)
		var all sync.WaitGroup
		for _, frames := range []int{50, 400, 719, 720, 16000, 16000} {
			samples := noise(1, frames)
			all.Go(func() { checkEmbedding(t, e, clipOf(16000, samples), m.expected(samples)) })
		}
		all.Wait()
		stereo := clipOf(44100, noise(2, 9000), noise(3, 9000))
		checkEmbedding(t, e, stereo, m.expected(stereo.Mono().Resample(16000).Channels[0]))
		checkEmbedding(t, e, clipOf(16000, make([]float32, 900)), make([]float64, width))
		checkEmbedding(t, e, audio.Clip{}, make([]float64, width))
	}
}

func TestLongClipIsEmbeddedInPieces(t *testing.T) {
	m, half := newTinyModel(1, 0), noise(1, 20*16000+7)
	checkEmbedding(t, openTiny(t, m), clipOf(16000, slices.Concat(half, half)), m.expected(half))
}

type countedModel struct {
	model
	runs int
}

func (c *countedModel) frames(samples []float32) ([]float32, int, error) {
	c.runs++
	return c.model.frames(samples)
}

func TestEmbeddingsAreCachedOnDisk(t *testing.T) {
	m := newTinyModel(99, 0)
	e := openTiny(t, m)
	counted := &countedModel{model: e.model}
	e.model = counted
	const clips = 100 // more than memory keeps
	for i := range uint64(2 * clips) {
		samples := noise(i%clips, 500)
		checkEmbedding(t, e, clipOf(16000, samples), m.expected(samples))
	}
	if counted.runs != clips {
		t.Errorf("the model ran %d times for %d clips", counted.runs, clips)
	}
}

func TestUnfitModelsAreRefused(t *testing.T) {
	broken := newTinyModel(1, 0)
	broken.weights[0] = float32(math.NaN())
	if _, err := openTiny(t, broken).Embed(clipOf(16000, noise(1, 500))); err == nil || !strings.Contains(err.Error(), "not numbers") {
		t.Errorf("NaN weights: got %v", err)
	}
	weights := newTinyModel(1, 0).weights
	for path, want := range map[string]string{
		tinyModel{"input_values", "logits", 0, weights}.save(t):              "CTC",
		tinyModel{"input_values", "other", 0, weights}.save(t):               `gives ["other"]`,
		tinyModel{"input_features", "last_hidden_state", 0, weights}.save(t): `takes ["input_features"]`,
		saveFile(t, []byte("not a model")):                                   "--task feature-extraction",
		filepath.Join(t.TempDir(), "absent.onnx"):                            "give the path",
	} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
