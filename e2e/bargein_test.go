package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

const longAnswer = "I looked through the whole project, and found four places where the old parser is used. " +
	"The first is in the command line tool. The second is in the server. The last two are in examples."

var roomEcho = &room.Echo{Gain: -10, Delay: 20 * time.Millisecond}

// talkOver starts a long answer, and returns once it has been sounding for a while.
func talkOver(r *room.Room, env ...string) *room.Call {
	agent := r.Serve("claude-code", append(env, "VOICE_ENGINE=piper")...)
	call := agent.Start("converse", room.Args{"text": longAnswer, "timeout_seconds": 1})
	waitForSomeWords(r, call.Began)
	return call
}

func TestTheUserCanBargeIn(t *testing.T) {
	for mode, echo := range map[string]*room.Echo{"headphones": nil, "speakers": roomEcho} {
		t.Run(mode, func(t *testing.T) {
			r := newRoom(t)
			const words = "Wait, please don't change anything yet."
			speech := testvoice.SayAs(t, "am_michael", words)
			r.SetEcho(echo)
			call := talkOver(r, "VOICE_BARGE_IN="+mode)
			r.Say(speech, room.Normal)
			reply := call.Wait()
			wantSaid(t, reply, words)
			if heard := reply.Field("Heard up to"); !strings.Contains(heard, "looked") || strings.Contains(heard, "examples") {
				t.Errorf("want only the opening to have been heard:\n%v", reply)
			}
		})
	}
}

func TestNeitherNoiseNorEchoBargesIn(t *testing.T) {
	r := newRoom(t)
	r.SetEcho(roomEcho)
	call := talkOver(r, "VOICE_BARGE_IN=speakers")
	r.Play(testvoice.Cough()).Wait()
	r.Play(testvoice.Typing(2 * time.Second)).Wait()
	if reply := call.Wait(); reply.FirstLine() != "No speech." || reply.Field("Heard up to") != "" {
		t.Errorf("want the whole answer, and then no speech:\n%v", reply)
	}
}

func TestHeadphonesModeEndsWithAnotherOutput(t *testing.T) {
	r := newRoom(t)
	speech := testvoice.Say(t, "Please show me the change.")
	speakers := r.StereoDevice(48000)
	ask := func(env ...string) room.Reply {
		agent := r.Serve("claude-code", append(env, "VOICE_BARGE_IN=headphones", "VOICE_ENGINE=piper")...)
		defer agent.Close()
		return agent.Answer("converse", room.Args{"text": "What next?"}, speech)
	}
	if reply := ask(); strings.Contains(reply.Text, "Barge-in is off") {
		t.Errorf("with the first output:\n%v", reply)
	}
	r.SetEcho(roomEcho)
	reply := ask("VOICE_OUTPUT_DEVICE=" + speakers)
	if wantSaid(t, reply, "Please show me the change."); !strings.Contains(reply.Text, "Barge-in is off") {
		t.Errorf("with another output:\n%v", reply)
	}
}

func TestCalibrationMeasuresRoomVoiceAndEcho(t *testing.T) {
	r := newRoom(t)
	speech := testvoice.Say(t, "Please show me the change.")
	r.SetEcho(roomEcho)
	r.Setenv("VOICE_ENGINE", "piper")
	cmd := r.Command("test-vad", "--calibrate", "--json")
	var out strings.Builder
	cmd.Stdout = &out
	instructions, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(instructions); lines.Scan(); {
		if strings.Contains(lines.Text(), "Now talk") {
			r.WaitMic(true)
			r.Say(speech, room.Normal)
		}
	}
	var report struct {
		Room    float64 `json:"room_dbfs"`
		Voice   float64 `json:"voice_dbfs"`
		BargeIn string  `json:"barge_in"`
	}
	if err := errors.Join(cmd.Wait(), json.Unmarshal([]byte(out.String()), &report)); err != nil {
		t.Fatalf("%v: %s", err, &out)
	}
	if math.Abs(report.Room-room.DefaultNoise) > 3 || math.Abs(report.Voice-room.Normal) > 4 || report.BargeIn != "speakers" {
		t.Errorf("report: %s", &out)
	}

	meter := r.Run("test-vad", "--file", saveWAV(t, r, "speech.wav", slices.Concat(room.Silence(time.Second), speech)))
	if first, _, _ := strings.Cut(meter.Stdout, "\n"); meter.Code != 0 || strings.Contains(first, "SPEECH") || !strings.Contains(meter.Stdout, "SPEECH") {
		t.Errorf("the meter of a file: %+v", meter)
	}
}
