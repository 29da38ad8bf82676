package copsh

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var errBadWhen = errors.New(`WHEN is a length of time such as 2h, 3d or "2 weeks ago", today, yesterday, ` +
	`or a date or time such as 2025-03-31, "2025-03-31 14:00" or 14:00`)

// parseWhen returns the moment that the value of --since stands for. A date or a time with no zone is in that of now.
func parseWhen(when string, now time.Time) (time.Time, error) {
	when = strings.Join(strings.Fields(strings.ToLower(when)), " ")
	if moment, ok := parseDate(when, now); ok {
		return moment, nil
	}
	if moment, ok := parseAge(when, now); ok {
		return moment, nil
	}
	return time.Time{}, errBadWhen
}

// parseDate reads a day, a time of day, or both. A time alone is the last one that has come.
func parseDate(when string, now time.Time) (moment time.Time, ok bool) {
	today := now.Format(time.DateOnly)
	yesterday := now.AddDate(0, 0, -1).Format(time.DateOnly)
	when = strings.NewReplacer("today", today, "yesterday", yesterday, "t", " ").Replace(when)
	when = strings.ToUpper(when)
	layouts := []string{
		time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02 3PM", "2006-01-02 3:04PM",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05 Z0700",
	}
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, when, now.Location()); err == nil {
			return moment, true
		}
		for _, day := range []string{today, yesterday} {
			moment, err := time.ParseInLocation(layout, day+" "+when, now.Location())
			if err == nil && when != "" && !moment.After(now) {
				return moment, true
			}
		}
	}
	return time.Time{}, false
}

// parseAge reads a length of time before now: 90m, 1h30m, 1.5h, "2 days ago", "an hour ago" or "last week".
func parseAge(when string, now time.Time) (moment time.Time, ok bool) {
	part := regexp.MustCompile(`^(\d+(?:\.\d+)?|an? |last ) ?([a-z]+) ?`)
	rest := strings.TrimSuffix(when, " ago")
	seconds := 0.0
	for rest != "" {
		match := part.FindStringSubmatch(rest)
		if match == nil || unitLength(match[2]) == 0 {
			return time.Time{}, false
		}
		count, err := strconv.ParseFloat(match[1], 64)
		if errors.Is(err, strconv.ErrSyntax) {
			count = 1
		}
		seconds += count * unitLength(match[2]).Seconds()
		rest = rest[len(match[0]):]
	}
	// No line is older than Unix time, and a much longer time would overflow.
	seconds = min(seconds, float64(now.Unix()))
	return now.Add(-time.Duration(seconds * float64(time.Second))), when != ""
}

// unitLength returns the length of a unit of time, or 0 if there is no such unit.
func unitLength(name string) time.Duration {
	const day = 24 * time.Hour
	switch name {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	case "w", "week", "weeks":
		return 7 * day
	case "mo", "month", "months":
		return 30 * day
	case "y", "year", "years":
		return 365 * day
	}
	return 0
}
