package main

import (
	"fmt"
	"time"
)

func (t *trial) idle() {
	const window = 10 * time.Second
	a := t.newAgent()
	pids := a.pids()

	call := a.listen(60)
	time.Sleep(time.Second) // past the beep's own work
	listening := t.cpuLoad(pids, window)
	if call.Finished() {
		t.Fatalf("listen ended in a quiet room: %v", call.Wait())
	}
	call.Cancel()
	t.report(cpuRow("CPU while waiting in `listen`", listening, 5))

	// The peer starts up while our devices close.
	peer := t.newVoicemode()
	a.room.WaitMic(false)
	t.report(cpuRow("CPU with no call", t.cpuLoad(pids, window), 0.5))
	t.report(row{Measure: "Resident memory of the MCP server", Ours: megabytes(t.resident(a.client.Process.Pid)), Peer: megabytes(t.resident(peer.client.Process.Pid))})
	t.report(row{Measure: "Resident memory of the process with the models", Ours: megabytes(t.resident(a.room.Hosts()...)), Peer: megabytes(t.resident(t.peer().pid))})
}

func cpuRow(measure string, load, limit float64) row {
	return row{Measure: measure, Ours: fmt.Sprintf("%.1f%% of a core", load), Target: fmt.Sprintf("at most %v%%", limit), Verdict: atMost(load, limit)}
}
