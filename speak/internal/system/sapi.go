package system

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child"
	"github.com/voice-mcp/voice-mcp/internal/voicelist"
)

const powerShellName = "powershell.exe"

// The scripts are fixed, so no text can become code. Data crosses as Base64,
// which no console code page alters, and no file has to be visible to both systems.
const (
	sapiStart = `$ErrorActionPreference = 'Stop'
trap { [Console]::Error.WriteLine($_.Exception.Message); exit 1 }
Add-Type -AssemblyName System.Speech
$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer
`
	sapiList = sapiStart + `$rows = $speaker.GetInstalledVoices() | Where-Object { $_.Enabled } | ForEach-Object { $v = $_.VoiceInfo; $v.Culture.Name + '|' + $v.Gender + '|' + $v.Name }
[Console]::Out.Write([Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($rows -join [char]10)))`
	sapiSpeak = sapiStart + `$job = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String([Console]::In.ReadToEnd())) | ConvertFrom-Json
$speaker.SelectVoice($job.voice)
$speaker.Rate = $job.rate
$sound = New-Object IO.MemoryStream
$format = New-Object System.Speech.AudioFormat.SpeechAudioFormatInfo($job.hertz, [System.Speech.AudioFormat.AudioBitsPerSample]::Sixteen, [System.Speech.AudioFormat.AudioChannel]::Mono)
$speaker.SetOutputToAudioStream($sound, $format)
$speaker.Speak([string]$job.text)
[Console]::Out.Write([Convert]::ToBase64String($sound.ToArray()))`
)

func listSAPI(ctx context.Context) ([]Voice, error) {
	output, err := runPowerShell(ctx, sapiList, nil)
	var voices []Voice
	for line := range strings.SplitSeq(string(output), "\n") {
		if row := strings.SplitN(line, "|", 3); len(row) == 3 {
			voices = append(voices, Voice{Name: row[2], Language: row[0], Gender: voicelist.Gender(row[1]), Program: powerShellName, ID: row[2]})
		}
	}
	return voices, err
}

func speakSAPI(ctx context.Context, text, voiceID, _ string, speed float64) ([]float32, error) {
	// SAPI's rate runs from -10 to 10, a third of the usual pace to three times it.
	rate := min(max(int(math.Round(10*math.Log(speed)/math.Log(3))), -10), 10)
	job, err := json.Marshal(map[string]any{"text": text, "voice": voiceID, "rate": rate, "hertz": sampleRate})
	if err != nil {
		return nil, err
	}
	sound, err := runPowerShell(ctx, sapiSpeak, job)
	return audio.FromPCM16(sound), err
}

func runPowerShell(ctx context.Context, script string, input []byte) ([]byte, error) {
	output, err := child.Run(ctx, speakTimeout, base64.StdEncoding.AppendEncode(nil, input),
		powerShellName, "-NoProfile", "-NonInteractive", "-Command", strings.ReplaceAll(script, "\n", "; "))
	if err != nil {
		return nil, err
	}
	decoded, err := base64.StdEncoding.AppendDecode(nil, output)
	if err != nil {
		return nil, fmt.Errorf("%s gave an unreadable answer: %w", powerShellName, err)
	}
	return decoded, nil
}
