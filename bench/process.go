package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
)

// tick is the unit of CPU time under /proc.
const tick = 10 * time.Millisecond

// procValue reads a "name: value" line from a file under /proc.
func procValue(path, name string) string {
	data, _ := os.ReadFile("/proc/" + path) // callers handle an empty value
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func describeMachine() string {
	parts := []string{strings.TrimSpace(procValue("cpuinfo", "model name") + " " + runtime.GOARCH)}
	for flag := range strings.FieldsSeq(procValue("cpuinfo", "flags")) {
		if flag == "avx2" || flag == "avx512f" || strings.HasSuffix(flag, "_vnni") {
			parts = append(parts, strings.ToUpper(flag))
		}
	}
	return fmt.Sprintf("%s, %d threads, Whisper `%s`", strings.Join(parts, ", "), onnx.Threads(), whisperModel)
}

// busyCores is how many cores the whole machine uses over the next half second.
func busyCores() float64 {
	ticks := func() (busy float64) {
		data, _ := os.ReadFile("/proc/stat") // without it, the machine passes for quiet
		var user, nice, system float64
		_, _ = fmt.Sscanf(string(data), "cpu %f %f %f", &user, &nice, &system)
		return user + nice + system
	}
	before, began := ticks(), time.Now()
	time.Sleep(500 * time.Millisecond)
	return (ticks() - before) * tick.Seconds() / time.Since(began).Seconds()
}

// resident is the processes' resident memory, in megabytes.
func (t *trial) resident(pids ...int) (size float64) {
	for _, pid := range pids {
		kibibytes, err := strconv.Atoi(strings.TrimSuffix(procValue(fmt.Sprint(pid, "/status"), "VmRSS"), " kB"))
		if err != nil {
			t.Fatalf("process %d has gone", pid)
		}
		size += float64(kibibytes) * 1024 / 1e6
	}
	return size
}

// cpuTime is the user and system time that the processes have used.
func (t *trial) cpuTime(pids []int) (used time.Duration) {
	for _, pid := range pids {
		data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		t.check(err)
		stat := string(data)
		afterName := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
		for _, field := range afterName[11:13] {
			ticks, err := strconv.Atoi(field)
			t.check(err)
			used += time.Duration(ticks) * tick
		}
	}
	return used
}

// cpuLoad is the per cent of one core that the processes use over the coming time.
func (t *trial) cpuLoad(pids []int, over time.Duration) float64 {
	before, began := t.cpuTime(pids), time.Now()
	time.Sleep(over)
	return 100 * (t.cpuTime(pids) - before).Seconds() / time.Since(began).Seconds()
}

func megabytes(size float64) string { return fmt.Sprintf("%.0f MB", size) }
