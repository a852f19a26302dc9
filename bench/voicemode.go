package main

import (
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// voicemode is the peer MCP server, in a room of its own.
type voicemode struct {
	*trial
	room   *room.Room
	client *room.Client
}

// newVoicemode starts it at its defaults, with the peers' server in place of every service.
// It returns when the models have been loaded and used once.
func (t *trial) newVoicemode() *voicemode {
	t.table.Peer = "voicemode"
	greeting := clip{samples: testvoice.Say(t, "Are you ready?")}
	v, api := &voicemode{trial: t, room: room.New(t)}, t.peer().url+"/v1"
	cmd := v.room.Program(t.peer().path("venv/bin/voicemode"))
	cmd.Env = append(cmd.Env,
		"VOICEMODE_STT_BASE_URLS="+api, "VOICEMODE_TTS_BASE_URLS="+api,
		"VOICEMODE_MLX_AUDIO_BASE_URL="+api, "OPENAI_BASE_URL="+api,
		"VOICEMODE_VOICES="+kokoroVoice, "VOICEMODE_AUTO_START_KOKORO=false", "FASTMCP_CHECK_FOR_UPDATES=off", "DO_NOT_TRACK=1")
	v.client = v.room.Connect(clientName, cmd, nil)
	v.speak("Ready.")
	for range 3 { // its detector can take the room's noise for a turn
		if v.hear(greeting).heard != "" {
			return v
		}
	}
	log := v.client.Stderr()
	t.Fatalf("voicemode hears nothing; its log ends:\n%s", log[max(0, len(log)-1000):])
	return nil
}

func (v *voicemode) speak(text string) room.Span {
	return v.succeed(v.client.Call("converse", room.Args{"message": text, "wait_for_response": false})).Span
}

func (v *voicemode) hear(c clip) *turn {
	// It records for 2 s at least, so a word is said late enough for that to cost it nothing.
	from, to := spokenPart(c.samples)
	speech := withLead(c.samples, max(reaction, time.Second-room.Duration(to-from)))
	// Where its detector misses the speech, it would wait for two minutes.
	limit := room.Duration(len(speech)) + 4*time.Second
	call := v.client.Start("converse", room.Args{"message": "Go on.", "skip_tts": true, "listen_duration_max": limit.Seconds()})
	v.room.WaitSound(call.Began)
	opened := v.room.WaitMic(true)
	sound, spoken := play(v.room, room.AtLevel(speech, room.Normal))
	defer sound.Stop()
	reply := v.succeed(call.Wait())

	u := &turn{clip: c, wait: reply.Ended.Sub(spoken.Ended)}
	// It chimes as soon as it has stopped recording.
	chimes := v.room.Heard(spoken.Began).Sounds(0)
	if len(chimes) > 0 && chimes[0].Began.Before(opened.Add(limit-time.Second)) {
		u.cut = chimes[0].Began.Before(spoken.Ended)
		u.heard = transcriptOnly(reply.Field("Voice response"))
	}
	return u
}

func transcriptOnly(response string) string {
	for _, suffix := range []string{" | Timing:", " (STT:"} {
		response, _, _ = strings.Cut(response, suffix)
	}
	return response
}
