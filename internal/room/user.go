package room

import (
	"math"
	"time"
)

// Levels, in dBFS.
const (
	DefaultNoise = -60.0 // a real microphone in a quiet room
	Normal       = -26.0 // ordinary speech
	Faint        = -45.0 // speech far from the microphone
)

// Span is a stretch of wall-clock time.
type Span struct{ Began, Ended time.Time }

// Duration is the span's length.
func (s Span) Duration() time.Duration { return s.Ended.Sub(s.Began) }

// SetNoise sets the level of the white noise that the microphone always hears.
func (r *Room) SetNoise(dBFS float64) {
	r.mixer.mu.Lock()
	defer r.mixer.mu.Unlock()
	r.mixer.noise = amplitude(dBFS)
}

// SetZeros removes the noise floor, so that the microphone gives exact zeros between sounds.
func (r *Room) SetZeros() { r.SetNoise(math.Inf(-1)) }

// Echo is the way from the speaker back to the microphone.
type Echo struct {
	// Gain is in decibels, for white noise: Response is scaled to unit energy first.
	Gain float64
	// Response is the room's impulse response; nil is a single tap.
	Response []float32
	// Delay comes on top of the devices' own buffers.
	Delay time.Duration
}

// SetEcho feeds the speaker into the microphone; nil stops it.
func (r *Room) SetEcho(echo *Echo) {
	var path *echoPath
	if echo != nil {
		response := echo.Response
		if len(response) == 0 {
			response = []float32{1}
		}
		gain := amplitude(echo.Gain) / (rms(response) * math.Sqrt(float64(len(response))))
		path = newEchoPath(scaled(response, gain), Samples(echo.Delay))
	}
	r.mixer.mu.Lock()
	defer r.mixer.mu.Unlock()
	r.mixer.echo = path
}

// Say plays speech with its voiced part at the given level. It returns once all
// of it has been played, with when the voiced part began and ended.
func (r *Room) Say(samples []float32, dBFS float64) Span {
	r.t.Helper()
	return r.Play(AtLevel(samples, dBFS)).Wait()
}

// Play starts playing samples into the microphone as they are. Sounds that overlap are mixed.
func (r *Room) Play(samples []float32) *Sound {
	s := &Sound{room: r, samples: samples}
	s.from, s.to = Voiced(samples)
	r.mixer.mu.Lock()
	defer r.mixer.mu.Unlock()
	r.mixer.sounds = append(r.mixer.sounds, s)
	return s
}

// Sound is something that is being played into the microphone.
type Sound struct {
	room     *Room
	from, to int // the voiced part

	// The mixer's lock guards these.
	samples []float32
	played  int
	began   time.Time
}

// Wait waits for the sound's end, and returns when its voiced part began and ended.
func (s *Sound) Wait() Span {
	s.room.t.Helper()
	span := s.Span()
	for time.Until(span.Ended) > 0 && !s.Done() { // Patience does not bound a long sound
		time.Sleep(blockTime)
	}
	s.room.WaitFor("a sound to end", s.Done)
	return span
}

// Span says when the voiced part begins and ends, without waiting for either.
func (s *Sound) Span() Span {
	s.room.t.Helper()
	var began time.Time
	s.room.WaitFor("a sound to start", func() bool {
		s.room.mixer.mu.Lock()
		defer s.room.mixer.mu.Unlock()
		began = s.began
		return !began.IsZero()
	})
	return Span{began.Add(Duration(s.from)), began.Add(Duration(s.to))}
}

// Done reports whether all of the sound has been played.
func (s *Sound) Done() bool {
	s.room.mixer.mu.Lock()
	defer s.room.mixer.mu.Unlock()
	return s.played == len(s.samples)
}

// Stop cuts the sound short.
func (s *Sound) Stop() {
	s.room.mixer.mu.Lock()
	defer s.room.mixer.mu.Unlock()
	s.samples = s.samples[:s.played]
}

func (s *Sound) addTo(block []float32, at time.Time) (done bool) {
	if s.began.IsZero() {
		s.began = at
	}
	next := s.samples[s.played:min(s.played+len(block), len(s.samples))]
	for i, sample := range next {
		block[i] += sample
	}
	s.played += len(next)
	return s.played == len(s.samples)
}
