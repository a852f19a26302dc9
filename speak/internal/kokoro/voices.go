package kokoro

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// Voices names every voice, each language's best first, by its author's grades.
// The first letter is the language and the second the gender.
func Voices() []string {
	return strings.Fields(`
		af_heart af_bella af_nicole af_aoede af_kore af_sarah am_michael am_fenrir am_puck af_alloy
		af_nova af_sky af_jessica af_river am_echo am_eric am_liam am_onyx am_santa am_adam
		bf_emma bf_isabella bm_george bm_fable bm_lewis bf_alice bf_lily bm_daniel
		ef_dora em_alex em_santa ff_siwis hf_alpha hf_beta hm_omega hm_psi if_sara im_nicola
		jf_alpha jf_gongitsune jf_tebukuro jf_nezumi jm_kumo pf_dora pm_alex pm_santa
		zf_xiaoxiao zf_xiaobei zf_xiaoni zf_xiaoyi zm_yunxi zm_yunjian zm_yunxia zm_yunyang`)
}

// Language returns the language of one of Voices.
func Language(voice string) lang.Tag {
	switch voice[0] {
	case 'a':
		return lang.Tag{Base: "en", Region: "US"}
	case 'b':
		return lang.Tag{Base: "en", Region: "GB"}
	case 'p':
		return lang.Tag{Base: "pt", Region: "BR"}
	}
	return lang.Tag{Base: map[byte]string{'e': "es", 'f': "fr", 'h': "hi", 'i': "it", 'j': "ja", 'z': "zh"}[voice[0]]}
}

// Gender returns "f" or "m" for one of Voices.
func Gender(voice string) string { return voice[1:2] }

// Share is one voice's part in a Blend.
type Share struct {
	Voice  string
	Weight float64
}

// Blend is one or more voices, the heaviest first, whose weights add up to 1.
type Blend []Share

// ParseBlend reads a name, or a blend such as "af_heart:2+af_bella:1".
func ParseBlend(written string) (Blend, error) {
	var blend Blend
	var total float64
	for part := range strings.SplitSeq(strings.ToLower(written), "+") {
		name, number, weighted := strings.Cut(part, ":")
		share := Share{Voice: strings.TrimSpace(name), Weight: 1}
		if !slices.Contains(Voices(), share.Voice) {
			return nil, fmt.Errorf("there is no voice %.40q; the nearest is %s, and `voice-mcp voices` lists them all", share.Voice, suggest.Nearest(share.Voice, Voices()))
		}
		if weighted {
			var err error
			share.Weight, err = strconv.ParseFloat(strings.TrimSpace(number), 32)
			if err != nil || share.Weight <= 0 || math.IsNaN(share.Weight) || math.IsInf(share.Weight, 0) {
				return nil, fmt.Errorf("the weight of %s must be a number over 0, not %q; write a blend as af_heart:2+af_bella:1", share.Voice, number)
			}
		}
		blend, total = append(blend, share), total+share.Weight
	}
	for i := range blend {
		blend[i].Weight /= total
	}
	slices.SortStableFunc(blend, func(a, b Share) int { return cmp.Compare(b.Weight, a.Weight) })
	return blend, nil
}

const styleWidth = 256

// Style is a voice as the model takes it: one row for each number of phonemes.
type Style []float32

func (s Style) row(phonemes int) []float32 { return s[(phonemes-1)*styleWidth:][:styleWidth] }

// Style reads and mixes the blend's voices, whose files locate finds.
func (b Blend) Style(locate func(voice string) (string, error)) (Style, error) {
	style := make(Style, MaxPhonemes*styleWidth)
	for _, share := range b {
		path, err := locate(share.Voice)
		if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read the voice %s: %w", share.Voice, err)
		}
		if len(data) != 4*len(style) {
			return nil, fmt.Errorf("%s is damaged; run `voice-mcp setup-models` to replace it", path)
		}
		for i := range style {
			style[i] += float32(share.Weight) * math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
	return style, nil
}
