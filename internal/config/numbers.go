package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// decimal reads a number with a point or a comma, but not one such as "1,000",
// which means two different things.
func decimal(text string) (float64, error) {
	plain := strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	if whole, fraction, ok := strings.Cut(plain, ","); ok {
		if len(fraction) == 3 && whole != "0" {
			return 0, fmt.Errorf("%.40q could be a thousands or a decimal comma; leave the comma out, or write a point", text)
		}
		plain = whole + "." + fraction
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return value, nil
}

func within(text string, value, least, most float64, unit string) error {
	if value < least || value > most {
		plain := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
		return fmt.Errorf("%.40s is out of range; use %s to %s%s", text, plain(least), plain(most), unit)
	}
	return nil
}

func number(least, most float64) format[float64] {
	return scalar(func(text string) (float64, error) {
		value, err := decimal(text)
		if err != nil {
			return 0, err
		}
		return value, within(text, value, least, most, "")
	}, nil)
}

func whole(least, most float64) format[int] {
	return scalar(func(text string) (int, error) {
		value, err := number(least, most).parse(written{raw: text})
		if err == nil && value != math.Trunc(value) {
			err = fmt.Errorf("%.40s is not a whole number", text)
		}
		return int(value), err
	}, nil)
}

// factor reads "1.2", "1.2x", "120", "120%" and "+20%" alike.
func factor(least, most float64) format[float64] {
	return scalar(func(text string) (float64, error) {
		digits, percent := strings.CutSuffix(text, "%")
		digits, times := strings.CutSuffix(strings.ToLower(digits), "x")
		value, err := decimal(digits)
		if err != nil {
			return 0, fmt.Errorf("%.40q is not a factor such as 1.2, or a percentage such as 120 or +20%%", text)
		}
		if percent || (!times && math.Abs(value) > 2) {
			if value < 0 || strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
				value += 100
			}
			value /= 100
		}
		return value, within(text, value, least, most, fmt.Sprintf(" (%g%% to %g%%)", least*100, most*100))
	}, nil)
}

// level reads "auto", a linear level, or decibels below full scale.
func level() format[*float64] {
	return scalar(func(text string) (*float64, error) {
		if isWord(text, "auto", "") {
			return nil, nil
		}
		digits, decibels := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(text), "fs"), "db")
		value, err := decimal(digits)
		if err != nil {
			return nil, fmt.Errorf(`%.40q is not "auto" or a level from 0 to 1`, text)
		}
		if decibels {
			value = math.Pow(10, value/20)
		}
		return &value, within(text, value, 0, 1, `, or decibels with their unit ("-50 dB")`)
	}, func(value *float64) any {
		if value == nil {
			return "auto"
		}
		return *value
	}, "auto")
}

// seconds reads a number of seconds, or a duration with its unit ("800ms", "2 min").
func seconds(least, most float64) format[time.Duration] {
	return scalar(func(text string) (time.Duration, error) {
		value, err := decimal(text)
		if err != nil {
			units := strings.NewReplacer(" ", "", "milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
				"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h")
			duration, err := time.ParseDuration(units.Replace(strings.ToLower(text)))
			if err != nil {
				return 0, fmt.Errorf(`%.40q is not a time; write seconds (1.5), or a unit ("800ms", "2m")`, text)
			}
			value = duration.Seconds()
		}
		return time.Duration(math.Round(value * float64(time.Second))), within(text, value, least, most, " seconds")
	}, func(d time.Duration) any { return d.Seconds() })
}

// orAuto lets "auto" stand for a zero duration.
func orAuto(f format[time.Duration]) format[time.Duration] {
	return scalar(func(text string) (time.Duration, error) {
		if isWord(text, "auto", "") {
			return 0, nil
		}
		return f.parse(written{raw: text})
	}, func(d time.Duration) any {
		if d == 0 {
			return "auto"
		}
		return f.show(d)
	}, "auto")
}

// quietHours reads "22:00-07:00", "22-7" and "10pm to 7am" alike.
func quietHours() format[QuietHours] {
	return scalar(func(text string) (QuietHours, error) {
		if text == "" || meansOff(text) {
			return QuietHours{}, nil
		}
		span := strings.NewReplacer(" ", "", "to", "-", "–", "-", "—", "-", "..", "-", ".", ":").Replace(strings.ToLower(text))
		first, last, _ := strings.Cut(span, "-")
		from, fromOK := clockTime(first)
		to, toOK := clockTime(last)
		switch {
		case !fromOK || !toOK:
			return QuietHours{}, fmt.Errorf(`%.40q is not a span such as "22:00-07:00", or "off"`, text)
		case strings.HasSuffix(first, "m") != strings.HasSuffix(last, "m"):
			return QuietHours{}, fmt.Errorf("%.40q needs am or pm on both ends, or on neither", text)
		case from == to:
			return QuietHours{}, fmt.Errorf(`%.40q ends as it starts; write "off", or set mute for silence all day`, text)
		}
		return QuietHours{from, to}, nil
	}, func(q QuietHours) any {
		if q.From == q.To {
			return "off"
		}
		return time.Time{}.Add(q.From).Format("15:04") + "-" + time.Time{}.Add(q.To).Format("15:04")
	}, "off")
}

func clockTime(text string) (time.Duration, bool) {
	if isWord(text, "24", "24:00", "2400") {
		return 0, true
	}
	for _, layout := range []string{"15:04", "15", "1504", "15:04:05", "3pm", "3:04pm"} {
		if t, err := time.Parse(layout, text); err == nil {
			return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute, true
		}
	}
	return 0, false
}
