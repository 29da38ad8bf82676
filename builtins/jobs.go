package builtins

import (
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
	"copsh/interp/proc"
	"copsh/interp/text"
)

// currentJob is the job specification for the job that fg, bg and disown act on by default.
const currentJob = ""

// findJobs returns the jobs that specifications or pids name, and prints an error for each of the others.
func findJobs(sh *interp.Shell, builtin string, specs []string) (found []*proc.Job, status int) {
	table := &sh.Process().Jobs
	for _, spec := range specs {
		j, err := table.Find(spec)
		if pid, ok := parseInt(spec); ok && err != nil {
			j = table.ByPid(pid)
		}
		if j == nil {
			status = sh.Errorf("%s: %v", builtin, err)
		} else {
			found = append(found, j)
		}
	}
	return found, status
}

// jobs lists the named jobs, or all of them.
func jobs(sh *interp.Shell, args []string) int {
	flags, specs, ok := sh.ParseFlags(args, "lnprsx")
	switch {
	case !ok:
		return statusUsage
	case flags.Has('x') && flags.Last("lnp") != 0:
		return sh.Errorf("jobs: no other options allowed with `-x'")
	case flags.Has('x'):
		return runWithJobPids(sh, specs)
	case flags.Has('n'):
		return sh.Print("jobs", sh.JobNotices())
	}
	found, status := findJobs(sh, "jobs", specs)
	if len(specs) == 0 {
		found = sh.Jobs()
		sh.AllowExitWithJobs()
	}
	// -r keeps only the running jobs, and -s only the stopped ones.
	state := flags.Last("rs")
	var out strings.Builder
	for _, j := range found {
		otherState := state == 'r' && j.State() != proc.Running || state == 's' && j.State() != proc.Stopped
		if otherState {
			continue
		}
		if flags.Last("lp") == 'p' {
			out.WriteString(strconv.Itoa(j.Pid()) + "\n")
		} else {
			out.WriteString(sh.DescribeJob(j, flags.Has('l')))
		}
	}
	return max(sh.Print("jobs", out.String()), status)
}

// runWithJobPids is jobs -x, which runs a command with a pid in place of each word that names a job.
func runWithJobPids(sh *interp.Shell, args []string) int {
	var words []string
	for _, arg := range args {
		j, err := sh.Process().Jobs.Find(arg)
		if strings.HasPrefix(arg, "%") && err == nil {
			arg = strconv.Itoa(j.Pid())
		}
		words = append(words, text.SingleQuote(arg))
	}
	return sh.Eval(strings.Join(words, " "))
}

// fgOrBg lets jobs go on: one in the foreground for fg, and any number in the background for bg.
func fgOrBg(sh *interp.Shell, args []string) int {
	name := args[0]
	if !sh.ControlsJobs() && !slices.Contains(args, "--help") {
		return sh.Errorf("%s: no job control", name)
	}
	_, specs, ok := sh.ParseFlags(args, "")
	if !ok {
		return statusUsage
	}
	if len(specs) == 0 {
		specs = []string{currentJob}
	}
	if name == "fg" {
		specs = specs[:1]
	}
	found, status := findJobs(sh, name, specs)
	for _, j := range found {
		switch {
		case !j.Grouped:
			status = sh.Errorf("%s: job %d started without job control", name, j.Number())
		case j.State() == proc.Done:
			status = sh.Errorf("%s: job has terminated", name)
		case name == "fg":
			return sh.ContinueJob(j, true)
		case j.State() == proc.Running:
			sh.Errorf("bg: job %d already in background", j.Number())
		default:
			sh.ContinueJob(j, false)
		}
	}
	return status
}

// disown takes jobs out of the table, so that they are not sent SIGHUP. With -h they get no SIGHUP but stay listed.
func disown(sh *interp.Shell, args []string) int {
	flags, specs, ok := sh.ParseFlags(args, "ahr")
	if !ok {
		return statusUsage
	}
	if len(specs) == 0 && flags.Last("ar") == 0 {
		specs = []string{currentJob}
	}
	found, status := findJobs(sh, "disown", specs)
	if len(specs) == 0 {
		found = sh.Jobs()
	}
	for _, j := range found {
		if flags.Has('r') && j.State() != proc.Running {
			continue
		}
		j.SkipHangUp()
		if !flags.Has('h') {
			sh.Process().Jobs.Remove(j)
		}
	}
	return status
}
